//! Checks a device against the catalog's minimum values and required bits.

use super::device::AuditedDevice;
use super::violation::{DEVICE_QUERIES, EMBEDDED_PROFILE, Violation};
use super::words::{alternatives, amount, listing};
use crate::catalog::minimums::MINIMUMS;
use crate::catalog::{Demand, Minimum, Profile, QueryId, query};
use crate::snapshot::Value;

const GLOBAL_MEMORY: QueryId = query!("CL_DEVICE_GLOBAL_MEM_SIZE");

pub fn violations(audited: AuditedDevice) -> Vec<Violation> {
    MINIMUMS
        .iter()
        .filter_map(|minimum| violation(audited, minimum))
        .collect()
}

/// What the specification demands of this very device, if that is known.
pub fn demand_on(audited: AuditedDevice, minimum: &Minimum) -> Option<Demand> {
    let applies =
        audited.has(minimum.prerequisite)? && audited.device.meets_condition(minimum.query)?;
    if !applies {
        return None;
    }
    let demand = minimum
        .step_for(audited.version, audited.profile()?)?
        .demand;
    match demand {
        Demand::LargestType(size) if audited.has_64_bit_integers() == Some(true) => {
            Some(Demand::AtLeast(size))
        }
        Demand::LargestType(size) => Some(Demand::AtLeast(size / 2)),
        _ => Some(demand),
    }
}

fn violation(audited: AuditedDevice, minimum: &Minimum) -> Option<Violation> {
    let violation = match demand_on(audited, minimum)? {
        Demand::Nothing => None,
        Demand::AtLeast(least) | Demand::LargestType(least) => too_low(audited, minimum, least),
        Demand::QuarterOfMemory { floor, cap } => too_small_a_share(audited, minimum, floor, cap),
        Demand::Bits(sets) => missing_bits(audited, minimum, sets),
    }?;
    Some(violation.stated_in(source(audited, minimum)))
}

fn too_low(audited: AuditedDevice, minimum: &Minimum, least: u64) -> Option<Violation> {
    let id = minimum.query;
    let reported = match audited.device.value(id)? {
        Value::Numbers(numbers) => *numbers.iter().min()?,
        _ => audited.device.number(id)?,
    };
    let margin = audited.device.rounding_margin(id).unwrap_or(0);
    if reported.saturating_add(margin) >= least {
        return None;
    }
    let about = if margin > 0 { "about " } else { "" };
    let words = format!("{about}{}", amount(id, reported));
    let violation = Violation::new(
        minimum.rule,
        &[id],
        words,
        audited.requires(amount(id, least)),
    );
    if minimum
        .tolerated_from
        .is_some_and(|tolerated| reported >= tolerated)
    {
        return Some(violation.into_note());
    }
    Some(violation)
}

fn too_small_a_share(
    audited: AuditedDevice,
    minimum: &Minimum,
    floor: u64,
    cap: Option<u64>,
) -> Option<Violation> {
    // Without the size of global memory, only the floor is certain.
    let (memory, _) = audited.bounds(GLOBAL_MEMORY).unwrap_or((0, 0));
    let quarter = memory / 4;
    let least = quarter.min(cap.unwrap_or(u64::MAX)).max(floor);
    let mut violation = too_low(audited, minimum, least)?;
    if least > floor {
        violation.queries.push(GLOBAL_MEMORY);
        violation.required += &format!(" with {} of global memory", amount(GLOBAL_MEMORY, memory));
    }
    Some(violation)
}

fn missing_bits(audited: AuditedDevice, minimum: &Minimum, sets: &[&[&str]]) -> Option<Violation> {
    let value = audited.device.value(minimum.query)?;
    if sets
        .iter()
        .any(|bits| bits.iter().all(|bit| value.lists(bit)))
    {
        return None;
    }
    let required = audited.requires(alternatives(sets));
    Some(Violation::new(
        minimum.rule,
        &[minimum.query],
        listing(value.names()),
        required,
    ))
}

/// Today's specification has only the newest demand. An older one is in its own version's document.
fn source(audited: AuditedDevice, minimum: &Minimum) -> String {
    let profile = audited.profile().unwrap_or(Profile::Full);
    let has_own_table =
        profile == Profile::Embedded && minimum.embedded_profile != minimum.full_profile;
    let mut later_steps = minimum
        .steps(profile)
        .iter()
        .filter(|step| step.since > audited.version);
    let was_changed = audited.version.major == 1 && later_steps.next().is_some();
    let version = audited.version.short();
    match (was_changed, has_own_table) {
        (true, true) => format!("OpenCL {version} specification, section 10"),
        (true, false) => format!("OpenCL {version} specification, table 4.3"),
        (false, true) => EMBEDDED_PROFILE.to_owned(),
        (false, false) => DEVICE_QUERIES.to_owned(),
    }
}
