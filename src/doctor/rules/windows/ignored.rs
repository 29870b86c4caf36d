//! Drivers that are registered, and that the loader does not try.

use super::adapters;
use crate::doctor::advice::windows;
use crate::doctor::code::FindingCode;
use crate::doctor::facts::Facts;
use crate::doctor::finding::{FixStep, Severity};
use crate::doctor::rules::draft::FindingDraft;
use crate::doctor::wording;
use crate::snapshot::{IgnoreReason, IgnoredDriver, file_name};

/// As many as a snapshot can have drivers.
const MOST_ENTRIES: usize = 256;

pub fn entries(facts: &Facts) -> Vec<FindingDraft> {
    let entries = facts.loader.ignored_drivers.iter().take(MOST_ENTRIES);
    entries.filter_map(|entry| explain(facts, entry)).collect()
}

fn explain(facts: &Facts, entry: &IgnoredDriver) -> Option<FindingDraft> {
    match entry.reason {
        IgnoreReason::Disabled => Some(disabled(facts, entry)),
        IgnoreReason::NotADword => Some(of_wrong_type(facts, entry)),
        IgnoreReason::OversizedValue => {
            Some(of_wrong_type(facts, entry).all_evidence(hidden_entries(facts)))
        }
        IgnoreReason::Elevated => Some(elevated(facts, entry)),
        IgnoreReason::AwaitsRestart => Some(awaits_restart(facts, entry)),
        // The finding on the oversized value names these.
        IgnoreReason::AfterOversizedValue | IgnoreReason::Unknown => None,
    }
}

/// Someone may have meant it, and the driver was not loaded, so nothing is known of its devices.
fn disabled(facts: &Facts, entry: &IgnoredDriver) -> FindingDraft {
    let (library, key) = (&entry.library, &entry.registration);
    let severity = if facts.usable_devices == 0 {
        Severity::Warning
    } else {
        Severity::Note
    };
    let summary = format!("{} is disabled in the registry", file_name(library));
    FindingDraft::new(
        FindingCode::RegistryEntryIgnored,
        severity,
        library,
        summary,
    )
    .evidence(format!(
        "Under {key}, the value of {library} is not 0, so the loader does not load it."
    ))
    .fix(windows::enable(
        "Unless it was disabled for a reason, enable it.",
        library,
    ))
}

fn of_wrong_type(facts: &Facts, entry: &IgnoredDriver) -> FindingDraft {
    let (library, key) = (&entry.library, &entry.registration);
    let severity = facts.error_unless_usable(Severity::Warning);
    let summary = format!(
        "The registry entry of {} has the wrong type",
        file_name(library)
    );
    FindingDraft::new(
        FindingCode::RegistryEntryIgnored,
        severity,
        library,
        summary,
    )
    .evidence(format!(
        "Under {key}, the value of {library} is no DWORD, so the loader does not load it."
    ))
    .fix(windows::enable("Make it a DWORD of 0.", library))
    .fix(windows::remove_entry(
        "Remove it, if it names no driver.",
        library,
    ))
}

fn awaits_restart(facts: &Facts, entry: &IgnoredDriver) -> FindingDraft {
    let summary = format!(
        "The loader skips {} until Windows is restarted",
        file_name(&entry.library)
    );
    let severity = adapters::weight_of_loss(facts);
    FindingDraft::new(
        FindingCode::RegistryEntryIgnored,
        severity,
        &entry.library,
        summary,
    )
    .evidence("Windows says that its device needs a restart, as after an update of its driver.")
    .fix(FixStep::new("Restart Windows."))
}

fn hidden_entries(facts: &Facts) -> Option<String> {
    let entries = facts.loader.ignored_drivers.iter();
    let hidden = entries.filter(|entry| entry.reason == IgnoreReason::AfterOversizedValue);
    let names = wording::list_if_any(hidden.map(|entry| &entry.library))?;
    Some(format!(
        "The loader stops reading at that value, so it also misses {names}."
    ))
}

fn elevated(facts: &Facts, entry: &IgnoredDriver) -> FindingDraft {
    let (library, variable) = (&entry.library, &entry.registration);
    let severity = facts.error_unless_usable(Severity::Warning);
    let summary =
        format!("The loader ignores {variable} in a program that runs as an administrator");
    FindingDraft::new(
        FindingCode::LoaderIgnoresVariable,
        severity,
        variable,
        summary,
    )
    .evidence(format!(
        "It names {library}, which is therefore not loaded."
    ))
    .fix(FixStep::new(
        "Start the program from a terminal without an administrator's rights.",
    ))
    .fix(windows::enable(
        "Register the driver for every program.",
        library,
    ))
}
