//! One thing that a device says about itself, which other things that it says must agree with.

use super::device::AuditedDevice;
use super::words::{amount, listing};
use crate::catalog::{Kind, Profile, QueryId, query};
use crate::snapshot::Value;

#[derive(Clone, Copy, Debug)]
pub enum Claim {
    /// The query's value is true, not zero or not empty.
    IsSet(QueryId),
    HasBit(QueryId, &'static str),
    ListsExtension(&'static str),
    ListsFeature(&'static str),
    IsFullProfile,
    /// It is of the full profile, or lists `cles_khr_int64`.
    Has64BitIntegers,
    /// It has `cl_khr_fp64`, a vendor's subset of it, or a configuration for doubles.
    HasAnyDoubles,
}

impl Claim {
    pub fn holds_for(self, audited: AuditedDevice) -> Option<bool> {
        match self {
            Self::IsSet(id) => audited.is_set(id),
            Self::HasBit(id, bit) => audited.device.lists(id, bit),
            Self::ListsExtension(name) => audited.device.has_extension(name),
            Self::ListsFeature(name) => audited.device.lists(self.query(), name),
            Self::IsFullProfile => Some(audited.profile()? == Profile::Full),
            Self::Has64BitIntegers => audited.has_64_bit_integers(),
            Self::HasAnyDoubles => audited.has_any_doubles(),
        }
    }

    pub fn is_number(self) -> bool {
        matches!(self, Self::IsSet(id) if matches!(id.kind, Kind::Number(_)))
    }

    /// The query that the claim mainly rests on.
    pub fn query(self) -> QueryId {
        match self {
            Self::IsSet(id) | Self::HasBit(id, _) => id,
            Self::ListsExtension(_) => query!("CL_DEVICE_EXTENSIONS"),
            Self::ListsFeature(_) => query!("CL_DEVICE_OPENCL_C_FEATURES"),
            Self::IsFullProfile | Self::Has64BitIntegers => query!("CL_DEVICE_PROFILE"),
            Self::HasAnyDoubles => query!("CL_DEVICE_DOUBLE_FP_CONFIG"),
        }
    }

    /// A clause that says that the claim holds, or that it does not.
    pub fn describe(self, holds: bool) -> String {
        let choose = |yes: &'static str, no: &'static str| if holds { yes } else { no };
        match self {
            Self::IsSet(id) if matches!(id.kind, Kind::Bool) => format!("{} is {holds}", id.name),
            Self::IsSet(id) => format!("{} is {}", id.name, choose("not 0", "0")),
            Self::HasBit(id, bit) => format!("{} {} {bit}", id.name, choose("has", "lacks")),
            Self::ListsExtension(name) | Self::ListsFeature(name) => {
                format!("{name} is {}", choose("listed", "not listed"))
            }
            Self::IsFullProfile => format!("the profile is {}", choose("full", "embedded")),
            Self::Has64BitIntegers => choose(
                "the device has 64-bit integers",
                "the profile is embedded without cles_khr_int64",
            )
            .to_owned(),
            Self::HasAnyDoubles => format!("the device has {}", choose("doubles", "no doubles")),
        }
    }

    /// The same clause, with the device's own value where that says more.
    pub fn describe_on(self, audited: AuditedDevice, holds: bool) -> String {
        match (self, audited.device.value(self.query())) {
            (Self::IsSet(id), Some(Value::Number(number))) => {
                format!("{} is {}", id.name, amount(id, *number))
            }
            (Self::IsSet(id), Some(Value::Names(names))) if holds => {
                format!("{} has {}", id.name, listing(names))
            }
            _ => self.describe(holds),
        }
    }
}
