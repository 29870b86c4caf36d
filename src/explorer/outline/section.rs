//! The few sections that the left pane lists. Each holds one or more headings of the table.

use crate::catalog::{QueryId, Scope, query};
use crate::document::rows::RowSection;

/// In the order of the table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Section {
    Kernels,
    Platform,
    Summary,
    Speed,
    WorkGroups,
    Memory,
    Arithmetic,
    Images,
    Queues,
    Compiler,
    Extensions,
    Identity,
}

/// A query of each of the catalog's sections, in the order in which the table has them.
#[rustfmt::skip]
static PLACES: [(QueryId, Section); 17] = [
    (query!("CL_PLATFORM_NAME"), Section::Platform),
    (query!("CL_DEVICE_MAX_WORK_GROUP_SIZE"), Section::WorkGroups),
    (query!("CL_DEVICE_MAX_COMPUTE_UNITS"), Section::WorkGroups),
    (query!("CL_DEVICE_PARTITION_PROPERTIES"), Section::WorkGroups),
    (query!("CL_DEVICE_GLOBAL_MEM_SIZE"), Section::Memory),
    (query!("CL_DEVICE_SVM_CAPABILITIES"), Section::Memory),
    (query!("CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES"), Section::Memory),
    (query!("CL_DEVICE_SINGLE_FP_CONFIG"), Section::Arithmetic),
    (query!("CL_DEVICE_NATIVE_VECTOR_WIDTH_INT"), Section::Arithmetic),
    (query!("CL_DEVICE_IMAGE_SUPPORT"), Section::Images),
    (query!("CL_DEVICE_QUEUE_ON_HOST_PROPERTIES"), Section::Queues),
    (query!("CL_DEVICE_PREFERRED_INTEROP_USER_SYNC"), Section::Queues),
    (query!("CL_DEVICE_COMPILER_AVAILABLE"), Section::Compiler),
    (query!("CL_DEVICE_OPENCL_C_FEATURES"), Section::Compiler),
    (query!("CL_DEVICE_EXTENSIONS"), Section::Extensions),
    (query!("CL_PLATFORM_EXTENSIONS"), Section::Extensions),
    (query!("CL_DEVICE_NAME"), Section::Identity),
];

impl Section {
    /// The sections that the table of any device may have.
    pub const OF_DEVICE: [Self; 10] = [
        Self::Summary,
        Self::Speed,
        Self::WorkGroups,
        Self::Memory,
        Self::Arithmetic,
        Self::Images,
        Self::Queues,
        Self::Compiler,
        Self::Extensions,
        Self::Identity,
    ];

    /// Where rows under this heading belong, and the heading's rank within that section.
    pub fn of(heading: &RowSection) -> (Self, usize) {
        let last = PLACES.len();
        match heading {
            RowSection::Kernels { .. } => (Self::Kernels, 0),
            RowSection::Summary => (Self::Summary, 0),
            RowSection::ImageFormats { .. } => (Self::Images, last),
            RowSection::OtherLines => (Self::Identity, last),
            RowSection::Catalog(own) => {
                let mut places = PLACES.iter();
                match places.position(|(id, _)| std::ptr::eq(id.section(), *own)) {
                    Some(rank) => (PLACES[rank].1, rank),
                    None if own.scope == Scope::Platform => (Self::Platform, last),
                    None => (Self::Identity, last),
                }
            }
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Kernels => "Kernels",
            Self::Platform => "Platform",
            Self::Summary => "Summary",
            Self::Speed => "Speed",
            Self::WorkGroups => "Work-groups",
            Self::Memory => "Memory",
            Self::Arithmetic => "Arithmetic",
            Self::Images => "Images",
            Self::Queues => "Queues",
            Self::Compiler => "Compiler",
            Self::Extensions => "Extensions",
            Self::Identity => "Identity",
        }
    }
}
