//! A device whose version is known, with the questions that many rules ask of it.
//!
//! Each answer is `None` where the snapshot does not tell.

use crate::catalog::{Prerequisite, Profile, QueryId, Version, query};
use crate::snapshot::{Answer, Device, Value};

#[derive(Clone, Copy)]
pub struct AuditedDevice<'a> {
    pub device: &'a Device,
    pub version: Version,
}

impl<'a> AuditedDevice<'a> {
    pub fn of(device: &'a Device) -> Option<Self> {
        let version = device.version()?;
        Some(Self { device, version })
    }

    pub fn is_at_least(self, major: u32, minor: u32) -> bool {
        self.version >= Version::new(major, minor, 0)
    }

    /// OpenCL 2.0 to 2.2 demand much that came later than 1.2 and became optional in 3.0.
    pub fn is_version_2(self) -> bool {
        self.version.major == 2
    }

    /// Starts a clause such as `OpenCL 3.0 requires 32 KiB`.
    pub fn requires(self, what: impl std::fmt::Display) -> String {
        format!("OpenCL {} requires {what}", self.version.short())
    }

    pub fn profile(self) -> Option<Profile> {
        match self.device.text(query!("CL_DEVICE_PROFILE"))? {
            "FULL_PROFILE" => Some(Profile::Full),
            "EMBEDDED_PROFILE" => Some(Profile::Embedded),
            _ => None,
        }
    }

    /// Whether a value is true, not zero or not empty. A query that does not apply is not set.
    pub fn is_set(self, id: QueryId) -> Option<bool> {
        match self.device.reply(id) {
            Answer::Value(Value::Bool(set)) => Some(set),
            Answer::Value(Value::Number(number)) | Answer::Rounded { number, .. } => {
                Some(number != 0)
            }
            Answer::Value(list) => Some(list.names().next().is_some()),
            Answer::NotSupported => Some(false),
            Answer::Failed(_) | Answer::Partial(_) | Answer::Unknown => None,
        }
    }

    /// The least and the most that a number can be, given that a report may have rounded it.
    pub fn bounds(self, id: QueryId) -> Option<(u64, u64)> {
        let number = self.device.number(id)?;
        let margin = self.device.rounding_margin(id).unwrap_or(0);
        Some((number.saturating_sub(margin), number.saturating_add(margin)))
    }

    pub fn has_compiler(self) -> bool {
        self.is_set(query!("CL_DEVICE_COMPILER_AVAILABLE")) == Some(true)
    }

    pub fn has_64_bit_integers(self) -> Option<bool> {
        match self.profile()? {
            Profile::Full => Some(true),
            Profile::Embedded => self.device.has_extension("cles_khr_int64"),
        }
    }

    /// Whether it has any kind of double precision, be it a vendor's subset.
    ///
    /// The extensions decide where the configuration was not recorded, because a device with doubles
    /// must list one of them.
    pub fn has_any_doubles(self) -> Option<bool> {
        let config = query!("CL_DEVICE_DOUBLE_FP_CONFIG");
        if self.is_set(config) == Some(true) {
            return Some(true);
        }
        for extension in config.extensions {
            if self.device.has_extension(extension)? {
                return Some(true);
            }
        }
        Some(false)
    }

    /// Whether it has an optional part of OpenCL, or must have it because of its version.
    pub fn has(self, prerequisite: Prerequisite) -> Option<bool> {
        let since_2_0 = |id| {
            if self.is_version_2() {
                Some(true)
            } else {
                self.is_set(id)
            }
        };
        match prerequisite {
            Prerequisite::None => Some(true),
            Prerequisite::Images => self.is_set(query!("CL_DEVICE_IMAGE_SUPPORT")),
            Prerequisite::ReadWriteImages => Some(
                self.has(Prerequisite::Images)?
                    && since_2_0(query!("CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS"))?,
            ),
            Prerequisite::GlobalVariables => {
                since_2_0(query!("CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE"))
            }
            Prerequisite::Pipes => since_2_0(query!("CL_DEVICE_PIPE_SUPPORT")),
            Prerequisite::DeviceQueues => {
                since_2_0(query!("CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES"))
            }
            Prerequisite::Doubles if self.is_at_least(1, 2) => {
                self.is_set(query!("CL_DEVICE_DOUBLE_FP_CONFIG"))
            }
            // Before OpenCL 1.2, a vendor's own subset of doubles fills in the same query.
            Prerequisite::Doubles => self.device.has_extension("cl_khr_fp64"),
            Prerequisite::Extension(name) => self.device.has_extension(name),
        }
    }
}
