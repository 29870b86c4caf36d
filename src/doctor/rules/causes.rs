//! What can be seen to hold a driver back, whether it then crashes, lists nothing or runs no kernel.

use super::draft::FindingDraft;
use super::{dependencies, writable_folders};
use crate::doctor::advice::access;
use crate::doctor::code::FindingCode;
use crate::doctor::facts::{Facts, Symptom};
use crate::doctor::rules::access::mode_and_group;
use crate::snapshot::{DeviceNode, Driver};

/// `log` is what the driver printed. The caller adds what followed, and which symptom that is.
pub fn find(facts: &Facts, driver: &Driver, log: &str) -> Option<FindingDraft> {
    let draft = writable_folders::behind(facts, Some(driver), log)
        .or_else(|| closed_file(facts, driver, log))
        .or_else(|| dependencies::behind(facts, driver, log))?;
    Some(draft.log(log))
}

pub fn of_idle_drivers(facts: &Facts, index: usize, driver: &Driver) -> Option<FindingDraft> {
    if !facts.is_oddly_idle(driver) {
        return None;
    }
    let outcome = format!("{} lists no device.", driver.name());
    let draft = find(facts, driver, &driver.output)?;
    Some(draft.evidence(outcome).about([Symptom::Driver(index)]))
}

fn closed_file(facts: &Facts, driver: &Driver, log: &str) -> Option<FindingDraft> {
    let calls = facts.refused_calls(driver).unwrap_or_default();
    let is_node = |file: &DeviceNode| file.path.starts_with("/dev/");
    let is_needed = |file: &&DeviceNode| {
        // Drivers try many files that they can do without, and the nodes of other makers' GPUs.
        let is_refused = is_node(file) && calls.iter().any(|call| call.contains(&file.path));
        match file.kind() {
            Some(_) => facts.losses.is_empty() && log.contains(&file.path),
            None => is_refused || log.contains(&file.path),
        }
    };
    let mut files = facts
        .host
        .closed_files
        .iter()
        .take(super::clues::MOST_FILES);
    let file = files.find(is_needed)?;
    let (code, fix) = if is_node(file) {
        (
            FindingCode::NodePermission,
            access::open_up(file, facts.host),
        )
    } else {
        (
            FindingCode::FilePermission,
            access::let_read(&file.path, facts.host),
        )
    };
    let summary = format!(
        "{} needs {}, which this user has no permission to open",
        driver.name(),
        file.path
    );
    let losses = facts.losses_of(driver);
    let draft = FindingDraft::for_broken_driver(facts, &losses, code, &file.path, summary);
    Some(
        draft
            .evidence(mode_and_group(file))
            .refused_calls(calls)
            .fix(fix),
    )
}
