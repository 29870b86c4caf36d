//! Answers for a device that is older than a query.
//!
//! OpenCL 3.0 added queries for things that older devices already had. That such a query does not
//! apply to a 2.0 device does not mean that the device lacks the thing, so it must not count as
//! "no". The answer is worked out from the older queries, or else it stays unknown.

use crate::catalog::extensions::FEATURES;
use crate::catalog::{QueryId, Version, query};
use crate::model::{DeviceAt, NameVersion, Subject, Value};

const OPENCL_C_VERSIONS: [Version; 4] = [
    Version::new(1, 0, 0),
    Version::new(1, 1, 0),
    Version::new(1, 2, 0),
    Version::new(2, 0, 0),
];

/// What an older device would answer if it knew the query.
pub enum ImpliedAnswer {
    Whole(Value),
    /// These items are in the list, and others may be.
    SomeItems(Value),
    Unknown,
}

/// Gives `None` for a query whose absence does mean that the device lacks what it describes.
pub fn implied_answer(id: QueryId, at: DeviceAt) -> Option<ImpliedAnswer> {
    let device = at.device;
    let subject = at.subject(id.scope());
    let feature = |name| device.has_feature(name).map(Value::Bool);
    let value = match id.name {
        "CL_DEVICE_OPENCL_C_FEATURES" => return Some(implied_features(at)),
        "CL_DEVICE_NUMERIC_VERSION" | "CL_PLATFORM_NUMERIC_VERSION" => {
            subject.version().map(Value::Version)
        }
        "CL_DEVICE_EXTENSIONS_WITH_VERSION" | "CL_PLATFORM_EXTENSIONS_WITH_VERSION" => {
            subject.extensions().cloned()
        }
        "CL_DEVICE_ILS_WITH_VERSION" => plain_list(query!("CL_DEVICE_IL_VERSION"), subject),
        "CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION" => {
            plain_list(query!("CL_DEVICE_BUILT_IN_KERNELS"), subject)
        }
        "CL_DEVICE_OPENCL_C_ALL_VERSIONS" => opencl_c_version(subject).map(versions_up_to),
        "CL_DEVICE_OPENCL_C_NUMERIC_VERSION_KHR" => opencl_c_version(subject).map(Value::Version),
        "CL_DEVICE_PIPE_SUPPORT" => feature("__opencl_c_pipes"),
        "CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT" => feature("__opencl_c_generic_address_space"),
        "CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT" => {
            feature("__opencl_c_work_group_collective_functions")
        }
        "CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT" => device.compiles_opencl_c_2().map(Value::Bool),
        "CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES" => return Some(implied_device_enqueue(at)),
        "CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES"
        | "CL_DEVICE_ATOMIC_FENCE_CAPABILITIES"
        | "CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE" => None,
        _ => return None,
    };
    Some(value.map_or(ImpliedAnswer::Unknown, ImpliedAnswer::Whole))
}

fn implied_features(at: DeviceAt) -> ImpliedAnswer {
    let mut names = Vec::new();
    let mut is_whole = true;
    for feature in FEATURES {
        match at.device.has_feature(feature.name) {
            Some(true) => names.push(feature.name.to_owned()),
            Some(false) => {}
            None => is_whole = false,
        }
    }
    if is_whole {
        ImpliedAnswer::Whole(Value::Names(names))
    } else {
        ImpliedAnswer::SomeItems(Value::Names(names))
    }
}

fn implied_device_enqueue(at: DeviceAt) -> ImpliedAnswer {
    match at.device.has_feature("__opencl_c_device_enqueue") {
        Some(true) => {
            let supported = "CL_DEVICE_QUEUE_SUPPORTED".to_owned();
            ImpliedAnswer::SomeItems(Value::Names(vec![supported]))
        }
        Some(false) => ImpliedAnswer::Whole(Value::Names(Vec::new())),
        None => ImpliedAnswer::Unknown,
    }
}

/// The list without versions. It is empty on a device that is too old even for that.
fn plain_list(id: QueryId, subject: &dyn Subject) -> Option<Value> {
    match subject.advertises(id) {
        Some(false) => Some(Value::Names(Vec::new())),
        _ => subject.value(id).cloned(),
    }
}

fn opencl_c_version(device: &dyn Subject) -> Option<Version> {
    Version::in_text(device.text(query!("CL_DEVICE_OPENCL_C_VERSION"))?)
}

/// Before OpenCL 3.0, a compiler takes every version of OpenCL C up to the one that it names.
fn versions_up_to(highest: Version) -> Value {
    let items = OPENCL_C_VERSIONS
        .into_iter()
        .filter(|version| *version <= highest)
        .map(|version| NameVersion {
            name: "OpenCL C".to_owned(),
            version,
        });
    Value::NameVersions(items.collect())
}
