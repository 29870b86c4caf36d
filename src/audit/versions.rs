//! Rules on the versions of OpenCL, of OpenCL C and of SPIR-V, and on how they are written.

use super::device::AuditedDevice;
use super::violation::Violation;
use super::words::listing;
use crate::catalog::{Prerequisite, QueryId, Scope, Version, query};
use crate::snapshot::{Subject, Value};

const C_VERSION: QueryId = query!("CL_DEVICE_OPENCL_C_VERSION");
const ALL_C_VERSIONS: QueryId = query!("CL_DEVICE_OPENCL_C_ALL_VERSIONS");
const FEATURES: QueryId = query!("CL_DEVICE_OPENCL_C_FEATURES");
const LANGUAGES: QueryId = query!("CL_DEVICE_IL_VERSION");

const RELEASED: [(u32, u32); 8] = [
    (1, 0),
    (1, 1),
    (1, 2),
    (2, 0),
    (2, 1),
    (2, 2),
    (3, 0),
    (3, 1),
];

/// What OpenCL C 2.0 always has, and OpenCL C 3.0 made optional.
const FEATURES_OF_2_0: [&str; 9] = [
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
const IMAGE_FEATURES_OF_2_0: [&str; 2] =
    ["__opencl_c_3d_image_writes", "__opencl_c_read_write_images"];

/// The rules on a platform's or a device's own version.
pub fn of_version_text(subject: &Subject) -> Vec<Violation> {
    let text_query = subject.identity().version;
    let numeric_query = match subject.scope {
        Scope::Platform => query!("CL_PLATFORM_NUMERIC_VERSION"),
        Scope::Device => query!("CL_DEVICE_NUMERIC_VERSION"),
    };
    let found = [
        malformed(subject, text_query, "OpenCL "),
        unreleased(subject, text_query),
        numeric_mismatch(subject, numeric_query, text_query),
    ];
    found.into_iter().flatten().collect()
}

/// The rules on the languages that a device takes.
pub fn of_languages(audited: AuditedDevice) -> Vec<Violation> {
    let mut found = vec![malformed_languages(audited), spirv_too_old(audited)];
    if audited.has_compiler() && audited.is_at_least(1, 1) {
        let numeric = query!("CL_DEVICE_OPENCL_C_NUMERIC_VERSION_KHR");
        found.push(malformed(audited.device, C_VERSION, "OpenCL C "));
        found.push(numeric_mismatch(audited.device, numeric, C_VERSION));
        found.push(c_version_too_old(audited));
    }
    if audited.has_compiler() && audited.is_at_least(3, 0) {
        found.push(misnamed_c_versions(audited));
        found.push(missing_c_versions(audited));
        found.push(c_version_without_its_features(audited));
    }
    found.into_iter().flatten().collect()
}

/// Reads exactly `MAJOR.MINOR`.
fn major_and_minor(text: &str) -> Option<(u32, u32)> {
    let (major, minor) = text.split_once('.')?;
    Some((major.parse().ok()?, minor.parse().ok()?))
}

/// The version in a text that reads `PREFIX MAJOR.MINOR`, with anything after a further space.
fn version_after(prefix: &str, text: &str) -> Option<(u32, u32)> {
    major_and_minor(text.strip_prefix(prefix)?.split(' ').next()?)
}

fn malformed(subject: &Subject, id: QueryId, prefix: &str) -> Option<Violation> {
    let text = subject.text(id)?;
    if version_after(prefix, text).is_some() {
        return None;
    }
    let required =
        format!("it must read \"{prefix}MAJOR.MINOR\", then a space and the vendor's own text");
    Some(Violation::new(
        "version-format",
        &[id],
        format!("\"{text}\""),
        required,
    ))
}

fn unreleased(subject: &Subject, id: QueryId) -> Option<Violation> {
    let text = subject.text(id)?;
    let version = version_after("OpenCL ", text)?;
    if RELEASED.contains(&version) {
        return None;
    }
    let released = listing(RELEASED.map(|(major, minor)| format!("{major}.{minor}")));
    let violation = Violation::new(
        "version-released",
        &[id],
        format!("\"{text}\""),
        format!("the known versions are {released}"),
    );
    // A later version may have been released since this program was written.
    let is_later = RELEASED.iter().all(|known| *known < version);
    Some(if is_later {
        violation.into_note()
    } else {
        violation
    })
}

fn numeric_mismatch(
    subject: &Subject,
    numeric_query: QueryId,
    text_query: QueryId,
) -> Option<Violation> {
    let Some(Value::Version(numeric)) = subject.value(numeric_query) else {
        return None;
    };
    let in_text = Version::in_text(subject.text(text_query)?)?;
    if (numeric.major, numeric.minor) == (in_text.major, in_text.minor) {
        return None;
    }
    let required = format!(
        "it must match the {} of {}",
        in_text.short(),
        text_query.name
    );
    Some(Violation::new(
        "numeric-version",
        &[numeric_query, text_query],
        numeric.to_string(),
        required,
    ))
}

fn c_version(audited: AuditedDevice) -> Option<Version> {
    Version::in_text(audited.device.text(C_VERSION)?)
}

fn c_version_too_old(audited: AuditedDevice) -> Option<Violation> {
    let needed = match audited.version.major {
        1 => Version::new(1, audited.version.minor, 0),
        2 => Version::new(2, 0, 0),
        _ => Version::new(1, 2, 0),
    };
    let reported = c_version(audited).filter(|version| *version < needed)?;
    let required = audited.requires(format!("OpenCL C {}", needed.short()));
    Some(Violation::new(
        "c-version-minimum",
        &[C_VERSION],
        format!("OpenCL C {}", reported.short()),
        required,
    ))
}

fn misnamed_c_versions(audited: AuditedDevice) -> Option<Violation> {
    let names = audited.device.value(ALL_C_VERSIONS)?.names();
    let wrong = names.into_iter().find(|name| *name != "OpenCL C")?;
    let required = audited.requires("the name \"OpenCL C\"");
    Some(Violation::new(
        "c-versions-list",
        &[ALL_C_VERSIONS],
        format!("an entry is named \"{wrong}\""),
        required,
    ))
}

fn missing_c_versions(audited: AuditedDevice) -> Option<Violation> {
    let Some(Value::NameVersions(listed)) = audited.device.value(ALL_C_VERSIONS) else {
        return None;
    };
    let mut missing = vec![(1, 0), (1, 1), (1, 2), (3, 0)];
    if audited.is_at_least(3, 1) {
        missing.push((3, 1));
    }
    if let Some(version) = c_version(audited) {
        missing.push((version.major, version.minor));
    }
    missing.sort_unstable();
    missing.dedup();
    missing.retain(|needed| {
        !listed
            .iter()
            .any(|item| (item.version.major, item.version.minor) == *needed)
    });
    if missing.is_empty() {
        return None;
    }
    let names = listing(
        missing
            .iter()
            .map(|(major, minor)| format!("{major}.{minor}")),
    );
    let required = audited.requires(if missing.len() == 1 { "it" } else { "them" });
    Some(Violation::new(
        "c-versions-list",
        &[ALL_C_VERSIONS],
        format!("the list lacks OpenCL C {names}"),
        required,
    ))
}

/// The version text promises that older kernels build, so above 1.2 it promises all of OpenCL C 2.0.
fn c_version_without_its_features(audited: AuditedDevice) -> Option<Violation> {
    let version = c_version(audited).filter(|version| version.major >= 2)?;
    let mut missing = FEATURES_OF_2_0.to_vec();
    if audited.has(Prerequisite::Images) == Some(true) {
        missing.extend(IMAGE_FEATURES_OF_2_0);
    }
    missing.retain(|name| audited.device.lists(FEATURES, name) == Some(false));
    if missing.is_empty() {
        return None;
    }
    let reported = format!("OpenCL C {} without {}", version.short(), listing(missing));
    let required = audited.requires("all features of OpenCL C 2.0 for a version above 1.2");
    Some(Violation::new(
        "c-version-features",
        &[C_VERSION, FEATURES],
        reported,
        required,
    ))
}

/// Splits `SPIR-V_1.2`.
fn language_and_version(item: &str) -> Option<(&str, (u32, u32))> {
    let (language, version) = item.rsplit_once('_')?;
    Some((language, major_and_minor(version)?))
}

fn malformed_languages(audited: AuditedDevice) -> Option<Violation> {
    let items = audited.device.value(LANGUAGES)?.names();
    let wrong: Vec<_> = items
        .filter(|item| language_and_version(item).is_none())
        .collect();
    if wrong.is_empty() {
        return None;
    }
    Some(Violation::new(
        "il-format",
        &[LANGUAGES],
        listing(wrong),
        "each item must read PREFIX_MAJOR.MINOR",
    ))
}

/// Drivers often list only their newest SPIR-V, so a newer one stands for the older ones.
fn spirv_too_old(audited: AuditedDevice) -> Option<Violation> {
    let (needed, reason) = match (audited.version.major, audited.version.minor) {
        _ if audited.is_at_least(3, 1) => ((1, 4), ""),
        (2, 2) => ((1, 2), ""),
        (2, 1) => ((1, 0), ""),
        _ if audited.device.has_extension("cl_khr_il_program")? => {
            ((1, 0), " with cl_khr_il_program")
        }
        _ => return None,
    };
    let list = audited.device.value(LANGUAGES)?;
    let mut languages = list.names().filter_map(language_and_version);
    if languages.any(|(language, version)| language == "SPIR-V" && version >= needed) {
        return None;
    }
    let (major, minor) = needed;
    let required = audited.requires(format!("SPIR-V {major}.{minor}{reason}"));
    Some(Violation::new(
        "spirv-minimum",
        &[LANGUAGES],
        listing(list.names()),
        required,
    ))
}
