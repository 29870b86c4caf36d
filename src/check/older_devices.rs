//! Answers for a device that is older than a query.
//!
//! OpenCL 3.0 added queries for things that older devices already had. That such a query does not
//! apply to a 2.0 device does not mean that the device lacks the thing, so it must not count as
//! "no". The answer is worked out from the older queries, or else it stays unknown.

use crate::catalog::extensions::FEATURES;
use crate::catalog::{QueryId, Version, query};
use crate::snapshot::{DeviceAt, NameVersion, Value};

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

type Derivation = fn(DeviceAt) -> ImpliedAnswer;

/// Any query that is not here describes something that a device lacks if it does not know the query.
#[rustfmt::skip]
const DERIVATIONS: &[(QueryId, Derivation)] = &[
    (query!("CL_PLATFORM_NUMERIC_VERSION"), |at| numeric(at.platform.version())),
    (query!("CL_PLATFORM_EXTENSIONS_WITH_VERSION"), |at| whole(at.platform.extensions().cloned())),
    (query!("CL_DEVICE_NUMERIC_VERSION"), |at| numeric(at.device.version())),
    (query!("CL_DEVICE_EXTENSIONS_WITH_VERSION"), |at| whole(at.device.extensions().cloned())),
    (query!("CL_DEVICE_ILS_WITH_VERSION"), |at| plain_list(at, query!("CL_DEVICE_IL_VERSION"))),
    (query!("CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION"), |at| plain_list(at, query!("CL_DEVICE_BUILT_IN_KERNELS"))),
    (query!("CL_DEVICE_OPENCL_C_NUMERIC_VERSION_KHR"), |at| numeric(opencl_c_version(at))),
    (query!("CL_DEVICE_OPENCL_C_ALL_VERSIONS"), |at| whole(opencl_c_version(at).map(versions_up_to))),
    (query!("CL_DEVICE_OPENCL_C_FEATURES"), implied_features),
    (query!("CL_DEVICE_PIPE_SUPPORT"), |at| feature(at, "__opencl_c_pipes")),
    (query!("CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT"), |at| feature(at, "__opencl_c_generic_address_space")),
    (query!("CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT"), |at| feature(at, "__opencl_c_work_group_collective_functions")),
    (query!("CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT"), |at| whole(at.device.compiles_opencl_c_2().map(Value::Bool))),
    (query!("CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES"), implied_device_enqueue),
    (query!("CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES"), |_| ImpliedAnswer::Unknown),
    (query!("CL_DEVICE_ATOMIC_FENCE_CAPABILITIES"), |_| ImpliedAnswer::Unknown),
    (query!("CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE"), |_| ImpliedAnswer::Unknown),
];

/// Gives `None` for a query whose absence does mean that the device lacks what it describes.
pub fn implied_answer(id: QueryId, at: DeviceAt) -> Option<ImpliedAnswer> {
    let (_, derive) = DERIVATIONS.iter().find(|(newer, _)| *newer == id)?;
    Some(derive(at))
}

fn whole(value: Option<Value>) -> ImpliedAnswer {
    value.map_or(ImpliedAnswer::Unknown, ImpliedAnswer::Whole)
}

fn numeric(version: Option<Version>) -> ImpliedAnswer {
    whole(version.map(Value::Version))
}

fn feature(at: DeviceAt, name: &str) -> ImpliedAnswer {
    whole(at.device.has_feature(name).map(Value::Bool))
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
fn plain_list(at: DeviceAt, id: QueryId) -> ImpliedAnswer {
    match at.device.advertises(id) {
        Some(false) => ImpliedAnswer::Whole(Value::Names(Vec::new())),
        _ => whole(at.device.value(id).cloned()),
    }
}

fn opencl_c_version(at: DeviceAt) -> Option<Version> {
    Version::in_text(at.device.text(query!("CL_DEVICE_OPENCL_C_VERSION"))?)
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
