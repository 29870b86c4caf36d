//! The extensions that a device must list because its version of OpenCL includes them.

use super::device::AuditedDevice;
use super::violation::{REQUIRED_EXTENSIONS, Violation};
use super::words::listing;
use crate::catalog::{Prerequisite, Profile, query};

const ATOMICS: [&str; 4] = [
    "cl_khr_global_int32_base_atomics",
    "cl_khr_global_int32_extended_atomics",
    "cl_khr_local_int32_base_atomics",
    "cl_khr_local_int32_extended_atomics",
];

const IMAGES_OF_VERSION_2: [&str; 3] = [
    "cl_khr_3d_image_writes",
    "cl_khr_depth_images",
    "cl_khr_image2d_from_buffer",
];

const SINCE_3_1: [&str; 9] = [
    "cl_khr_device_uuid",
    "cl_khr_extended_bit_ops",
    "cl_khr_integer_dot_product",
    "cl_khr_spirv_queries",
    "cl_khr_subgroup_extended_types",
    "cl_khr_subgroup_rotate",
    "cl_khr_subgroup_shuffle",
    "cl_khr_subgroup_shuffle_relative",
    "cl_khr_suggested_local_work_size",
];

pub fn violations(audited: AuditedDevice) -> Option<Violation> {
    let mut missing = required(audited);
    missing.retain(|name| audited.device.has_extension(name) == Some(false));
    if missing.is_empty() {
        return None;
    }
    let violation = Violation::new(
        "required-extension",
        &[query!("CL_DEVICE_EXTENSIONS")],
        format!("the list lacks {}", listing(&missing)),
        audited.requires(if missing.len() == 1 { "it" } else { "them" }),
    );
    Some(violation.stated_in(REQUIRED_EXTENSIONS))
}

fn required(audited: AuditedDevice) -> Vec<&'static str> {
    let is_full_profile = audited.profile() == Some(Profile::Full);
    let mut required = Vec::new();
    if audited.is_at_least(1, 1) {
        required.push("cl_khr_byte_addressable_store");
    }
    // The specifications of 1.1 to 2.0 made atomics optional in the embedded profile.
    if audited.is_at_least(3, 0) || (audited.is_at_least(1, 1) && is_full_profile) {
        required.extend(ATOMICS);
    }
    if audited.is_version_2() && audited.has(Prerequisite::Images) == Some(true) {
        required.extend(IMAGES_OF_VERSION_2);
    }
    if audited.is_at_least(3, 1) {
        required.extend(SINCE_3_1);
    }
    required
}
