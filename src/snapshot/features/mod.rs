//! Whether a device has an optional feature of OpenCL C.
//!
//! OpenCL 3.0 brought a list of features. An older device has no list, and a report from an older
//! tool lacks it even for a newer device. The answer then comes from the queries and extensions
//! that the specification ties to each feature.
//!
//! Every answer here is an `Option<bool>`, in which `None` means that too little was recorded.

use super::{Answer, Device};
use crate::catalog::{QueryId, Version, query};

const OPENCL_1_1: Version = Version::new(1, 1, 0);
const OPENCL_1_2: Version = Version::new(1, 2, 0);
const OPENCL_2_0: Version = Version::new(2, 0, 0);
const OPENCL_3_0: Version = Version::new(3, 0, 0);

/// What shows that a device has a feature, when it has no list of features.
#[derive(Clone, Copy)]
enum FeatureSign {
    /// The feature comes with this extension.
    Extension(&'static str),
    /// The feature comes with this bit of a query, in every version of OpenCL.
    Bit(QueryId, u64),
    /// It is part of OpenCL C 2.0. From OpenCL 3.0 on, this bit of the atomic capabilities tells.
    Atomics(u64),
    /// It is part of OpenCL C 2.0. From OpenCL 3.0 on, this query is true or not zero.
    Language(QueryId),
    /// It is part of OpenCL C 2.0, and also needs the runtime, whose limit must not be zero.
    Runtime(QueryId),
    /// The feature has a rule of its own.
    Rule(fn(&Device) -> Option<bool>),
}

const DOT_PRODUCTS: QueryId = query!("CL_DEVICE_INTEGER_DOT_PRODUCT_CAPABILITIES_KHR");
const CLOCKS: QueryId = query!("CL_DEVICE_KERNEL_CLOCK_CAPABILITIES_KHR");
const HALF_ATOMICS: QueryId = query!("CL_DEVICE_HALF_FP_ATOMIC_CAPABILITIES_EXT");
const FLOAT_ATOMICS: QueryId = query!("CL_DEVICE_SINGLE_FP_ATOMIC_CAPABILITIES_EXT");
const DOUBLE_ATOMICS: QueryId = query!("CL_DEVICE_DOUBLE_FP_ATOMIC_CAPABILITIES_EXT");

// The bits of `cl_device_atomic_capabilities`.
const ACQUIRE_RELEASE: u64 = 1 << 1;
const SEQUENTIALLY_CONSISTENT: u64 = 1 << 2;
const ATOMIC_DEVICE_SCOPE: u64 = 1 << 5;
const ATOMIC_ALL_DEVICES_SCOPE: u64 = 1 << 6;

// The bits of `cl_device_integer_dot_product_capabilities_khr`.
const PACKED_BYTES: u64 = 1 << 0;
const BYTE_VECTORS: u64 = 1 << 1;

// The bits of `cl_device_kernel_clock_capabilities_khr`.
const DEVICE_CLOCK: u64 = 1 << 0;
const WORK_GROUP_CLOCK: u64 = 1 << 1;
const SUB_GROUP_CLOCK: u64 = 1 << 2;

// The bits of `cl_device_fp_atomic_capabilities_ext`.
const GLOBAL_LOAD_STORE: u64 = 1 << 0;
const GLOBAL_ADD: u64 = 1 << 1;
const GLOBAL_MIN_MAX: u64 = 1 << 2;
const LOCAL_LOAD_STORE: u64 = 1 << 16;
const LOCAL_ADD: u64 = 1 << 17;
const LOCAL_MIN_MAX: u64 = 1 << 18;

/// A row for each feature in the catalog, without the `__opencl_c_` that starts its name.
#[rustfmt::skip]
const SIGNS: &[(&str, FeatureSign)] = {
    use FeatureSign::{Atomics, Bit, Extension, Language, Rule, Runtime};
    &[
        ("3d_image_writes", Rule(Device::writes_3d_images)),
        ("atomic_order_acq_rel", Atomics(ACQUIRE_RELEASE)),
        ("atomic_order_seq_cst", Atomics(SEQUENTIALLY_CONSISTENT)),
        ("atomic_scope_all_devices", Atomics(ATOMIC_ALL_DEVICES_SCOPE)),
        ("atomic_scope_device", Atomics(ATOMIC_DEVICE_SCOPE)),
        ("device_enqueue", Runtime(query!("CL_DEVICE_MAX_ON_DEVICE_QUEUES"))),
        ("fp64", Rule(Device::has_doubles)),
        ("generic_address_space", Language(query!("CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT"))),
        ("images", Rule(Device::has_images)),
        ("int64", Rule(Device::has_64_bit_integers)),
        ("integer_dot_product_input_4x8bit", Bit(DOT_PRODUCTS, BYTE_VECTORS)),
        ("integer_dot_product_input_4x8bit_packed", Bit(DOT_PRODUCTS, PACKED_BYTES)),
        ("kernel_clock_scope_device", Bit(CLOCKS, DEVICE_CLOCK)),
        ("kernel_clock_scope_sub_group", Bit(CLOCKS, SUB_GROUP_CLOCK)),
        ("kernel_clock_scope_work_group", Bit(CLOCKS, WORK_GROUP_CLOCK)),
        ("pipes", Runtime(query!("CL_DEVICE_MAX_PIPE_ARGS"))),
        ("program_scope_global_variables", Language(query!("CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE"))),
        ("read_write_images", Rule(Device::has_read_write_images)),
        ("subgroups", Rule(Device::has_sub_groups)),
        ("work_group_collective_functions", Language(query!("CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT"))),
        ("ext_image_raw10_raw12", Extension("cl_ext_image_raw10_raw12")),
        ("ext_image_unorm_int_2_101010", Extension("cl_ext_image_unorm_int_2_101010")),
        ("ext_image_unsigned_10x6_12x4_14x2", Extension("cl_ext_image_unsigned_10x6_12x4_14x2")),
        ("ext_fp16_global_atomic_add", Bit(HALF_ATOMICS, GLOBAL_ADD)),
        ("ext_fp16_global_atomic_load_store", Bit(HALF_ATOMICS, GLOBAL_LOAD_STORE)),
        ("ext_fp16_global_atomic_min_max", Bit(HALF_ATOMICS, GLOBAL_MIN_MAX)),
        ("ext_fp16_local_atomic_add", Bit(HALF_ATOMICS, LOCAL_ADD)),
        ("ext_fp16_local_atomic_load_store", Bit(HALF_ATOMICS, LOCAL_LOAD_STORE)),
        ("ext_fp16_local_atomic_min_max", Bit(HALF_ATOMICS, LOCAL_MIN_MAX)),
        ("ext_fp32_global_atomic_add", Bit(FLOAT_ATOMICS, GLOBAL_ADD)),
        ("ext_fp32_global_atomic_min_max", Bit(FLOAT_ATOMICS, GLOBAL_MIN_MAX)),
        ("ext_fp32_local_atomic_add", Bit(FLOAT_ATOMICS, LOCAL_ADD)),
        ("ext_fp32_local_atomic_min_max", Bit(FLOAT_ATOMICS, LOCAL_MIN_MAX)),
        ("ext_fp64_global_atomic_add", Bit(DOUBLE_ATOMICS, GLOBAL_ADD)),
        ("ext_fp64_global_atomic_min_max", Bit(DOUBLE_ATOMICS, GLOBAL_MIN_MAX)),
        ("ext_fp64_local_atomic_add", Bit(DOUBLE_ATOMICS, LOCAL_ADD)),
        ("ext_fp64_local_atomic_min_max", Bit(DOUBLE_ATOMICS, LOCAL_MIN_MAX)),
    ]
};

fn sign_of(feature: &str) -> Option<FeatureSign> {
    let short_name = feature.strip_prefix("__opencl_c_")?;
    let (_, sign) = SIGNS.iter().find(|(name, _)| *name == short_name)?;
    Some(*sign)
}

impl Device {
    /// Whether it has a feature such as `__opencl_c_fp64`, if enough was recorded to tell.
    pub fn has_feature(&self, name: &str) -> Option<bool> {
        match self.lists(query!("CL_DEVICE_OPENCL_C_FEATURES"), name) {
            Some(true) => Some(true),
            // An older driver need not fill the list in, even if it answers the query.
            Some(false) if self.is_older_than(OPENCL_3_0) != Some(true) => Some(false),
            _ => self.shows(sign_of(name)?),
        }
    }

    /// Whether the compiler takes OpenCL C 2.0, in which none of that version's features is optional.
    pub fn compiles_opencl_c_2(&self) -> Option<bool> {
        // The version of OpenCL does not settle this, since ROCm pairs OpenCL 1.2 with OpenCL C 2.0.
        match self.text(query!("CL_DEVICE_OPENCL_C_VERSION")) {
            Some(text) => Some(Version::in_text(text)? >= OPENCL_2_0),
            None if self.is_older_than(OPENCL_1_1)? => Some(false),
            None => None,
        }
    }

    fn shows(&self, sign: FeatureSign) -> Option<bool> {
        match sign {
            FeatureSign::Extension(name) => self.has_extension(name),
            FeatureSign::Bit(id, bit) => self.has_bit(id, bit),
            FeatureSign::Rule(rule) => rule(self),
            FeatureSign::Runtime(limit) => self.has_runtime_feature(limit),
            FeatureSign::Atomics(_) | FeatureSign::Language(_)
                if self.is_older_than(OPENCL_3_0)? =>
            {
                self.compiles_opencl_c_2()
            }
            FeatureSign::Atomics(bit) => {
                self.has_bit(query!("CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES"), bit)
            }
            FeatureSign::Language(id) => self.is_nonzero(id),
        }
    }

    fn has_runtime_feature(&self, limit: QueryId) -> Option<bool> {
        if !self.is_older_than(OPENCL_3_0)? {
            return self.is_nonzero(limit);
        }
        let runtime_has_it = match self.number(limit) {
            Some(number) => Some(number != 0),
            // OpenCL 2.x demands it. An older runtime with a newer compiler may or may not have it.
            None if self.is_older_than(OPENCL_2_0)? => None,
            None => Some(true),
        };
        both(self.compiles_opencl_c_2(), runtime_has_it)
    }

    fn has_doubles(&self) -> Option<bool> {
        let by_extension = self.has_extension("cl_khr_fp64");
        let by_query = self
            .value(query!("CL_DEVICE_DOUBLE_FP_CONFIG"))
            .map(|bits| bits.names().next().is_some());
        let query_is_core = self.is_older_than(OPENCL_1_2) == Some(false);
        if by_extension == Some(true) || (by_query == Some(true) && query_is_core) {
            return Some(true);
        }
        // These extensions bring the type `double` with only some of its functions.
        let has_some_doubles = ["cl_amd_fp64", "cl_APPLE_fp64_basic_ops"]
            .iter()
            .any(|name| self.has_extension(name) == Some(true));
        if has_some_doubles || by_query == Some(true) {
            return None;
        }
        by_extension.or(by_query)
    }

    fn has_images(&self) -> Option<bool> {
        self.is_nonzero(query!("CL_DEVICE_IMAGE_SUPPORT"))
    }

    fn has_64_bit_integers(&self) -> Option<bool> {
        let is_full_profile = match self.text(query!("CL_DEVICE_PROFILE")) {
            Some("FULL_PROFILE") => Some(true),
            Some("EMBEDDED_PROFILE") => Some(false),
            _ => None,
        };
        // A device with doubles must have them in either profile.
        if self.has_doubles() == Some(true) {
            return Some(true);
        }
        either(is_full_profile, self.has_extension("cles_khr_int64"))
    }

    fn writes_3d_images(&self) -> Option<bool> {
        let by_extension = self.has_extension("cl_khr_3d_image_writes");
        if by_extension == Some(true) && self.has_images() != Some(false) {
            return Some(true);
        }
        let by_language = both(self.is_older_than(OPENCL_3_0), self.compiles_opencl_c_2());
        both(self.has_images(), either(by_extension, by_language))
    }

    fn has_read_write_images(&self) -> Option<bool> {
        let limit = query!("CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS");
        both(self.has_images(), self.has_runtime_feature(limit))
    }

    fn has_sub_groups(&self) -> Option<bool> {
        let by_query = self.is_nonzero(query!("CL_DEVICE_MAX_NUM_SUB_GROUPS"));
        let by_extension = self.has_extension("cl_khr_subgroups");
        if by_extension == Some(true) || by_query == Some(true) {
            return Some(true);
        }
        if !self.is_older_than(OPENCL_3_0)? {
            return by_query;
        }
        // Intel's extension brings most of the functions of sub-groups, but not all.
        if self.has_extension("cl_intel_subgroups") == Some(true) {
            return None;
        }
        either(by_query, by_extension)
    }

    fn is_older_than(&self, version: Version) -> Option<bool> {
        Some(self.version()? < version)
    }

    fn is_nonzero(&self, id: QueryId) -> Option<bool> {
        match self.unmet(id) {
            Some(_) => Some(false),
            None => Some(self.number(id)? != 0),
        }
    }

    /// Bits are compared by value, since one that became part of OpenCL has two names.
    fn has_bit(&self, id: QueryId, bit: u64) -> Option<bool> {
        match self.reply(id) {
            Answer::Value(bits) => {
                let mut constants = bits.names().filter_map(|name| id.constant(name));
                Some(constants.any(|constant| constant.value == bit))
            }
            Answer::NotSupported => Some(false),
            _ => None,
        }
    }
}

/// "And" for answers that may be unknown: one "no" settles it.
fn both(left: Option<bool>, right: Option<bool>) -> Option<bool> {
    match (left, right) {
        (Some(false), _) | (_, Some(false)) => Some(false),
        (Some(true), Some(true)) => Some(true),
        _ => None,
    }
}

/// "Or" for answers that may be unknown: one "yes" settles it.
pub(super) fn either(left: Option<bool>, right: Option<bool>) -> Option<bool> {
    match (left, right) {
        (Some(true), _) | (_, Some(true)) => Some(true),
        (Some(false), Some(false)) => Some(false),
        _ => None,
    }
}

#[cfg(test)]
mod tests;
