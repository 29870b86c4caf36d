//! Answers for a device that is older than a query.
//!
//! OpenCL 3.0 added queries for things that older devices already had. That such a query does not
//! apply to a 2.0 device does not mean that the device lacks the thing, so it must not count as
//! "no". The answer is worked out from the older queries, or else it stays unknown.

use super::{Answer, Owner};
use crate::catalog::extensions::FEATURES;
use crate::catalog::{QueryId, Version, query};
use crate::snapshot::{Device, NameVersion, Subject, Value};

const OPENCL_C_VERSIONS: [Version; 4] = [
    Version::new(1, 0, 0),
    Version::new(1, 1, 0),
    Version::new(1, 2, 0),
    Version::new(2, 0, 0),
];

/// How an answer follows from what an older platform or device does say.
enum Implication {
    OfSubject(fn(&Subject) -> Answer),
    OfDevice(fn(&Device) -> Answer),
    /// The query says whether the device has this feature of OpenCL C.
    Feature(&'static str),
    /// The device may have something of the kind, and no older query tells.
    Unknown,
}

/// Any query that is not here describes something that a device lacks if it does not know the query.
#[rustfmt::skip]
const IMPLICATIONS: &[(QueryId, Implication)] = {
    use Implication::{Feature, OfDevice, OfSubject, Unknown};
    &[
        (query!("CL_PLATFORM_NUMERIC_VERSION"), OfSubject(numeric_version)),
        (query!("CL_PLATFORM_EXTENSIONS_WITH_VERSION"), OfSubject(extensions)),
        (query!("CL_DEVICE_NUMERIC_VERSION"), OfSubject(numeric_version)),
        (query!("CL_DEVICE_EXTENSIONS_WITH_VERSION"), OfSubject(extensions)),
        (query!("CL_DEVICE_ILS_WITH_VERSION"), OfDevice(intermediate_languages)),
        (query!("CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION"), OfDevice(built_in_kernels)),
        (query!("CL_DEVICE_OPENCL_C_NUMERIC_VERSION_KHR"), OfDevice(numeric_opencl_c_version)),
        (query!("CL_DEVICE_OPENCL_C_ALL_VERSIONS"), OfDevice(all_opencl_c_versions)),
        (query!("CL_DEVICE_OPENCL_C_FEATURES"), OfDevice(features)),
        (query!("CL_DEVICE_PIPE_SUPPORT"), Feature("__opencl_c_pipes")),
        (query!("CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT"), Feature("__opencl_c_generic_address_space")),
        (query!("CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT"), Feature("__opencl_c_work_group_collective_functions")),
        (query!("CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT"), OfDevice(non_uniform_work_groups)),
        (query!("CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES"), OfDevice(device_enqueue)),
        (query!("CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES"), Unknown),
        (query!("CL_DEVICE_ATOMIC_FENCE_CAPABILITIES"), Unknown),
        (query!("CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE"), Unknown),
    ]
};

fn implication_of(id: QueryId) -> Option<&'static Implication> {
    let (_, implication) = IMPLICATIONS.iter().find(|(newer, _)| *newer == id)?;
    Some(implication)
}

/// Whether the owner is too old for the query, and may have what it describes all the same.
pub fn predates(id: QueryId, owner: Owner) -> bool {
    let is_too_old = |subject: &Subject| {
        subject.value(id).is_none()
            && subject.failures.get(id).is_none()
            && subject.advertises(id) == Some(false)
    };
    implication_of(id).is_some() && owner.subject(id.scope()).is_some_and(is_too_old)
}

/// What an owner that [`predates`] the query would answer if it knew it.
pub fn implied_answer(id: QueryId, owner: Owner) -> Answer {
    let answer = match implication_of(id) {
        Some(Implication::OfSubject(imply)) => owner.subject(id.scope()).map(imply),
        Some(Implication::OfDevice(imply)) => owner.device.map(imply),
        Some(Implication::Feature(name)) => {
            owner.device.map(|device| device.has_feature(name).into())
        }
        Some(Implication::Unknown) | None => None,
    };
    answer.unwrap_or(Answer::Unknown)
}

fn numeric_version(subject: &Subject) -> Answer {
    subject.version().map(Value::Version).into()
}

/// The names alone, since their versions are not known.
fn extensions(subject: &Subject) -> Answer {
    unless_failed(subject.reply(subject.identity().extensions))
}

/// The failure of an older query is no failure of the one that was never asked.
fn unless_failed(answer: Answer) -> Answer {
    match answer {
        Answer::Failed(_) => Answer::Unknown,
        answer => answer,
    }
}

fn built_in_kernels(device: &Device) -> Answer {
    match device.reply(query!("CL_DEVICE_BUILT_IN_KERNELS")) {
        Answer::NotSupported => Answer::Value(Value::Names(Vec::new())),
        answer => unless_failed(answer),
    }
}

/// The older list has the version in each name, as in `SPIR-V_1.2`.
fn intermediate_languages(device: &Device) -> Answer {
    let with_versions = |list: &Value| {
        let items: Option<Vec<_>> = list.names().map(split_version).collect();
        items.map_or_else(|| list.clone(), Value::NameVersions)
    };
    match device.reply(query!("CL_DEVICE_IL_VERSION")) {
        Answer::NotSupported => Answer::Value(Value::NameVersions(Vec::new())),
        Answer::Value(list) => Answer::Value(with_versions(&list)),
        Answer::Partial(list) => Answer::Partial(with_versions(&list)),
        _ => Answer::Unknown,
    }
}

fn split_version(item: &str) -> Option<NameVersion> {
    let (name, version) = item.rsplit_once('_')?;
    Some(NameVersion {
        name: name.to_owned(),
        version: Version::in_text(version)?,
    })
}

fn features(device: &Device) -> Answer {
    let mut names = Vec::new();
    let mut is_whole = true;
    for feature in FEATURES {
        match device.has_feature(feature.name) {
            Some(true) => names.push(feature.name.to_owned()),
            Some(false) => {}
            None => is_whole = false,
        }
    }
    if is_whole {
        Answer::Value(Value::Names(names))
    } else {
        Answer::Partial(Value::Names(names))
    }
}

fn non_uniform_work_groups(device: &Device) -> Answer {
    device.compiles_opencl_c_2().into()
}

fn device_enqueue(device: &Device) -> Answer {
    match device.has_feature("__opencl_c_device_enqueue") {
        Some(true) => {
            let supported = "CL_DEVICE_QUEUE_SUPPORTED".to_owned();
            Answer::Partial(Value::Names(vec![supported]))
        }
        Some(false) => Answer::Value(Value::Names(Vec::new())),
        None => Answer::Unknown,
    }
}

fn opencl_c_version(device: &Device) -> Option<Version> {
    Version::in_text(device.text(query!("CL_DEVICE_OPENCL_C_VERSION"))?)
}

fn numeric_opencl_c_version(device: &Device) -> Answer {
    opencl_c_version(device).map(Value::Version).into()
}

/// A compiler takes every version of OpenCL C up to the one that it names.
pub fn all_opencl_c_versions(device: &Device) -> Answer {
    let Some(highest) = opencl_c_version(device) else {
        return Answer::Unknown;
    };
    // OpenCL C 3.0 made most of 2.0 optional, so it does not bring that version with it.
    let is_implied =
        |version: &Version| *version < highest && (highest.major < 3 || version.major < 2);
    let versions = OPENCL_C_VERSIONS.into_iter().filter(is_implied);
    let items = versions.chain([highest]).map(|version| NameVersion {
        name: "OpenCL C".to_owned(),
        version,
    });
    Answer::Value(Value::NameVersions(items.collect()))
}
