//! The queries of a built kernel on one device, which `clGetKernelWorkGroupInfo` answers.
//!
//! They are in no section of the catalog, because a snapshot does not store them. The preferred
//! size multiple is the exception: that of a small test kernel is stored with each device.

use super::Combine::{Highest, Lowest, Same};
use super::Width::Pointer;
use super::query::row;
use super::{Kind, Query, QueryId, Unit};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum KernelQuery {
    WorkGroupSize,
    CompileWorkGroupSize,
    PreferredWorkGroupSizeMultiple,
    LocalMemSize,
    PrivateMemSize,
}

impl KernelQuery {
    /// In the order of display.
    pub const ALL: [Self; 5] = [
        Self::WorkGroupSize,
        Self::CompileWorkGroupSize,
        Self::PreferredWorkGroupSizeMultiple,
        Self::LocalMemSize,
        Self::PrivateMemSize,
    ];

    /// The query with exactly this `CL_KERNEL_` name.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|query| query.row().name == name)
    }

    pub fn row(self) -> &'static Query {
        match self {
            Self::WorkGroupSize => &WORK_GROUP_SIZE,
            Self::CompileWorkGroupSize => &COMPILE_WORK_GROUP_SIZE,
            Self::PreferredWorkGroupSizeMultiple => QueryId::OF_KERNEL.row(),
            Self::LocalMemSize => &LOCAL_MEM_SIZE,
            Self::PrivateMemSize => &PRIVATE_MEM_SIZE,
        }
    }
}

#[rustfmt::skip]
static WORK_GROUP_SIZE: Query =
    row(0x11B0, "CL_KERNEL_WORK_GROUP_SIZE", Kind::SIZE, Lowest, "Largest work-group",
        "The largest work-group that this kernel can run in; it may be below the device's limit.").since(1, 0);

#[rustfmt::skip]
static COMPILE_WORK_GROUP_SIZE: Query =
    row(0x11B1, "CL_KERNEL_COMPILE_WORK_GROUP_SIZE", Kind::Numbers(Pointer), Same, "Required work-group",
        "The size that the kernel demands with reqd_work_group_size, or three zeros.").since(1, 0);

#[rustfmt::skip]
static LOCAL_MEM_SIZE: Query =
    row(0x11B2, "CL_KERNEL_LOCAL_MEM_SIZE", Kind::ULONG, Highest, "Local memory used",
        "What one work-group uses; a __local argument counts only once its size is set.").since(1, 0).unit(Unit::Bytes);

#[rustfmt::skip]
static PRIVATE_MEM_SIZE: Query =
    row(0x11B4, "CL_KERNEL_PRIVATE_MEM_SIZE", Kind::ULONG, Highest, "Private memory used",
        "The least private memory that each work-item of the kernel uses.").since(1, 0).unit(Unit::Bytes);
