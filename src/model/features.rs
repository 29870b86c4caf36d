//! Whether a device has an optional feature of OpenCL C.
//!
//! OpenCL 3.0 brought a list of features. An older device has no list, so the answer comes from
//! the queries and extensions that stood for each feature then.

use super::{Device, Subject};
use crate::catalog::{Version, query};

/// The features that are optional in OpenCL C 3.0, and that every compiler for 2.0 has.
const PART_OF_OPENCL_C_2: [&str; 9] = [
    "__opencl_c_atomic_order_acq_rel",
    "__opencl_c_atomic_order_seq_cst",
    "__opencl_c_atomic_scope_all_devices",
    "__opencl_c_atomic_scope_device",
    "__opencl_c_device_enqueue",
    "__opencl_c_generic_address_space",
    "__opencl_c_pipes",
    "__opencl_c_program_scope_global_variables",
    "__opencl_c_work_group_collective_functions",
];

impl Device {
    /// Whether it has a feature such as `__opencl_c_fp64`, if enough was recorded to tell.
    pub fn has_feature(&self, name: &str) -> Option<bool> {
        if let Some(listed) = self.lists(query!("CL_DEVICE_OPENCL_C_FEATURES"), name) {
            return Some(listed);
        }
        if self.version()? >= Version::new(3, 0, 0) {
            return None;
        }
        match name {
            "__opencl_c_fp64" => self.has_extension("cl_khr_fp64"),
            "__opencl_c_3d_image_writes" => self.has_extension("cl_khr_3d_image_writes"),
            "__opencl_c_images" => Some(self.number(query!("CL_DEVICE_IMAGE_SUPPORT"))? != 0),
            _ if PART_OF_OPENCL_C_2.contains(&name) => self.compiles_opencl_c_2(),
            _ => None,
        }
    }

    fn compiles_opencl_c_2(&self) -> Option<bool> {
        let version = Version::in_text(self.text(query!("CL_DEVICE_OPENCL_C_VERSION"))?)?;
        Some(version >= Version::new(2, 0, 0))
    }
}
