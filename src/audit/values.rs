//! Rules on single values that are not minimums, each in a function of its own.

use super::device::AuditedDevice;
use super::violation::Violation;
use super::words::{amount, listing};
use crate::catalog::{Prerequisite, QueryId, query};
use crate::snapshot::{ErrorCode, Failure, Origin, Platform, Subject, Value};

/// Khronos gives out its own vendor numbers one by one from 0x10000, and has given out few.
const VENDOR_IDS: std::ops::RangeInclusive<u64> = 1..=0x100ff;
const INVALID_VALUE: ErrorCode = ErrorCode(-30);

pub fn violations(audited: AuditedDevice) -> Vec<Violation> {
    let found = [
        one_of(
            audited,
            "profile-name",
            query!("CL_DEVICE_PROFILE"),
            ["FULL_PROFILE", "EMBEDDED_PROFILE"],
        ),
        one_of(
            audited,
            "local-memory-type",
            query!("CL_DEVICE_LOCAL_MEM_TYPE"),
            ["CL_LOCAL", "CL_GLOBAL"],
        ),
        address_bits(audited),
        single_type(audited),
        vendor_id(audited),
        work_item_sizes(audited),
        sub_devices(audited),
        image_alignment(audited, query!("CL_DEVICE_IMAGE_PITCH_ALIGNMENT")),
        image_alignment(audited, query!("CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT")),
        node_mask(audited),
        semaphore_handles(audited),
        linear_image_handles(audited),
        allocation_above_memory(audited),
    ];
    found.into_iter().flatten().collect()
}

fn one_of(
    audited: AuditedDevice,
    rule: &'static str,
    id: QueryId,
    allowed: [&str; 2],
) -> Option<Violation> {
    let text = audited
        .device
        .text(id)
        .filter(|text| !allowed.contains(text))?;
    Some(Violation::new(
        rule,
        &[id],
        format!("\"{text}\""),
        audited.requires(allowed.join(" or ")),
    ))
}

fn address_bits(audited: AuditedDevice) -> Option<Violation> {
    let id = query!("CL_DEVICE_ADDRESS_BITS");
    let bits = audited
        .device
        .number(id)
        .filter(|bits| ![32, 64].contains(bits))?;
    Some(Violation::new(
        "address-bits",
        &[id],
        amount(id, bits),
        audited.requires("32 or 64 bits"),
    ))
}

/// The specifications before 3.0 allow a combination of types.
fn single_type(audited: AuditedDevice) -> Option<Violation> {
    let id = query!("CL_DEVICE_TYPE");
    let types = audited.device.value(id)?;
    let is_single = types.names().count() == 1 && !types.lists("CL_DEVICE_TYPE_DEFAULT");
    if is_single || !audited.is_at_least(3, 0) {
        return None;
    }
    let required = audited.requires("one type, which is not CL_DEVICE_TYPE_DEFAULT");
    Some(Violation::new(
        "single-type",
        &[id],
        listing(types.names()),
        required,
    ))
}

/// The specifications before 3.0 allow any unique number. Arm's and Mesa's drivers still give one.
fn vendor_id(audited: AuditedDevice) -> Option<Violation> {
    let id = query!("CL_DEVICE_VENDOR_ID");
    let vendor = audited.device.number(id)?;
    if VENDOR_IDS.contains(&vendor) || !audited.is_at_least(3, 0) {
        return None;
    }
    let required = audited.requires("a PCI vendor ID or one from Khronos");
    Some(Violation::new("vendor-id", &[id], amount(id, vendor), required).into_note())
}

fn work_item_sizes(audited: AuditedDevice) -> Option<Violation> {
    let queries = [
        query!("CL_DEVICE_MAX_WORK_ITEM_SIZES"),
        query!("CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS"),
    ];
    let Some(Value::Numbers(sizes)) = audited.device.value(queries[0]) else {
        return None;
    };
    let dimensions = audited.device.number(queries[1])?;
    if sizes.len() as u64 == dimensions {
        return None;
    }
    let required = audited.requires(format!("one for each of the {dimensions} dimensions"));
    Some(Violation::new(
        "work-item-sizes-count",
        &queries,
        format!("{} sizes", sizes.len()),
        required,
    ))
}

fn sub_devices(audited: AuditedDevice) -> Option<Violation> {
    let queries = [
        query!("CL_DEVICE_PARTITION_MAX_SUB_DEVICES"),
        query!("CL_DEVICE_MAX_COMPUTE_UNITS"),
    ];
    let sub_devices = audited.device.number(queries[0])?;
    let units = audited.device.number(queries[1])?;
    if sub_devices <= units || !audited.is_at_least(1, 2) {
        return None;
    }
    let required = audited.requires(format!("no more than the {units} compute units"));
    Some(Violation::new(
        "sub-devices-maximum",
        &queries,
        sub_devices.to_string(),
        required,
    ))
}

fn image_alignment(audited: AuditedDevice, id: QueryId) -> Option<Violation> {
    const EXTENSION: &str = "cl_khr_image2d_from_buffer";
    let alignment = audited.device.number(id)?;
    if !audited.has(Prerequisite::Images)? {
        return None;
    }
    let has_images_from_buffers =
        audited.is_version_2() || audited.device.has_extension(EXTENSION)?;
    let required = if has_images_from_buffers && !alignment.is_power_of_two() {
        "a power of 2 where 2D images can be made from buffers".to_owned()
    } else if !has_images_from_buffers && alignment != 0 && audited.is_at_least(3, 0) {
        format!("0 without {EXTENSION}")
    } else {
        return None;
    };
    Some(Violation::new(
        "image-alignment",
        &[id],
        amount(id, alignment),
        audited.requires(required),
    ))
}

fn node_mask(audited: AuditedDevice) -> Option<Violation> {
    let queries = [
        query!("CL_DEVICE_NODE_MASK_KHR"),
        query!("CL_DEVICE_LUID_VALID_KHR"),
    ];
    let mask = audited.device.number(queries[0])?;
    if mask.is_power_of_two() || !audited.is_set(queries[1])? {
        return None;
    }
    let required = "it must have exactly one bit when the LUID is valid";
    Some(Violation::new(
        "node-mask",
        &queries,
        amount(queries[0], mask),
        required,
    ))
}

fn semaphore_handles(audited: AuditedDevice) -> Option<Violation> {
    let queries = [
        query!("CL_DEVICE_SEMAPHORE_IMPORT_HANDLE_TYPES_KHR"),
        query!("CL_DEVICE_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR"),
    ];
    let has_extension = audited.device.has_extension("cl_khr_external_semaphore")?;
    if !has_extension || audited.is_set(queries[0])? || audited.is_set(queries[1])? {
        return None;
    }
    let reported = "no type of handle can be imported or exported";
    Some(Violation::new(
        "semaphore-handles",
        &queries,
        reported,
        "cl_khr_external_semaphore requires one",
    ))
}

fn linear_image_handles(audited: AuditedDevice) -> Option<Violation> {
    let queries = [
        query!("CL_DEVICE_EXTERNAL_MEMORY_IMPORT_ASSUME_LINEAR_IMAGES_HANDLE_TYPES_KHR"),
        query!("CL_DEVICE_EXTERNAL_MEMORY_IMPORT_HANDLE_TYPES_KHR"),
    ];
    let importable: std::collections::HashSet<_> =
        audited.device.value(queries[1])?.names().collect();
    let mut linear = audited.device.value(queries[0])?.names();
    let stray = linear.find(|name| !importable.contains(name))?;
    let required = format!("each handle must also be in {}", queries[1].name);
    Some(Violation::new(
        "linear-image-handles",
        &queries,
        stray,
        required,
    ))
}

fn allocation_above_memory(audited: AuditedDevice) -> Option<Violation> {
    let queries = [
        query!("CL_DEVICE_MAX_MEM_ALLOC_SIZE"),
        query!("CL_DEVICE_GLOBAL_MEM_SIZE"),
    ];
    let (allocation, _) = audited.bounds(queries[0])?;
    let (_, memory) = audited.bounds(queries[1])?;
    if allocation <= memory {
        return None;
    }
    let required = format!(
        "it should fit in the {} of global memory",
        amount(queries[1], memory)
    );
    let violation = Violation::new(
        "allocation-above-memory",
        &queries,
        amount(queries[0], allocation),
        required,
    );
    Some(
        violation
            .stated_in("no rule of the specification, which leaves this open")
            .into_note(),
    )
}

pub fn host_timer(platform: &Platform) -> Option<Violation> {
    let id = query!("CL_PLATFORM_HOST_TIMER_RESOLUTION");
    let version = platform.version()?;
    if platform.number(id)? != 0 || !matches!((version.major, version.minor), (2, 1 | 2)) {
        return None;
    }
    let required = format!("OpenCL {} requires a host timer", version.short());
    Some(Violation::new("host-timer", &[id], "0", required))
}

/// The queries that a driver promises and then says that it does not know.
///
/// Only clexplore's own probe is trusted here: old versions of clinfo get the same error by asking
/// for an empty list in the wrong way.
pub fn refused_queries(subject: &Subject, origin: Origin) -> Vec<Violation> {
    if origin != Origin::Clexplore {
        return Vec::new();
    }
    let failures = subject.failures.iter();
    failures
        .filter_map(|(id, failure)| refusal(subject, id, failure))
        .collect()
}

fn refusal(subject: &Subject, id: QueryId, failure: &Failure) -> Option<Violation> {
    // The kernel's query can fail in many calls. The extension for terminating contexts has two
    // numbers for one query, of which a driver needs to know only one.
    let is_excused = id.needs_kernel() || id.extensions.contains(&"cl_khr_terminate_context");
    if is_excused || failure.code != Some(INVALID_VALUE) || !subject.meets_condition(id)? {
        return None;
    }
    let required_by = |what: &str| {
        Violation::new(
            "query-answered",
            &[id],
            failure.detail.as_str(),
            format!("{what} requires an answer"),
        )
    };
    let version = subject.version()?;
    if id.since.is_some_and(|since| since <= version) {
        return Some(required_by(&format!("OpenCL {}", version.short())));
    }
    // Extensions gain queries after drivers have begun to list them, so this is only a note.
    let mut khronos = id
        .extensions
        .iter()
        .filter(|name| name.starts_with("cl_khr_"));
    let extension = khronos.find(|name| subject.has_extension(name) == Some(true))?;
    Some(required_by(extension).into_note())
}
