//! Drivers' DLLs that are absent, that Windows refuses, or that the loader passes over.

use super::adapters;
use crate::doctor::advice::windows;
use crate::doctor::code::FindingCode;
use crate::doctor::facts::{Facts, Symptom};
use crate::doctor::finding::FixStep;
use crate::doctor::rules::draft::FindingDraft;
use crate::doctor::rules::proof;
use crate::snapshot::loader_rules::KHRONOS_KEY;
use crate::snapshot::{Driver, LoadError, LoadErrorKind, TrialKind};

pub fn not_loaded(facts: &Facts, index: usize, driver: &Driver) -> Option<FindingDraft> {
    let draft = explain(facts, driver, driver.error.as_ref()?);
    Some(draft.about([Symptom::Driver(index)]))
}

fn explain(facts: &Facts, driver: &Driver, error: &LoadError) -> FindingDraft {
    let (code, what) = match error.kind {
        LoadErrorKind::LibraryMissing => (
            FindingCode::LibraryMissing,
            "is registered, and is not there",
        ),
        LoadErrorKind::DependencyMissing => (
            FindingCode::DependencyMissing,
            "needs a DLL that is not there",
        ),
        LoadErrorKind::NoEntryPoint => (
            FindingCode::IcdNotADriver,
            "is registered, and is no OpenCL driver",
        ),
        LoadErrorKind::PassedOver => (
            FindingCode::LibraryNotLoaded,
            "offers a platform that the loader does not list",
        ),
        _ => (FindingCode::LibraryNotLoaded, "does not load"),
    };
    let summary = format!("{} {what}", driver.name());
    let mut draft = FindingDraft::for_broken_driver(facts, &[], code, &driver.library, summary)
        .evidence(&error.message)
        .evidence(format!("Registered in {}.", driver.registration));

    let adapter = adapters::lost_with(facts, driver);
    if let Some(adapter) = adapter {
        draft = draft
            .evidence(format!(
                "OpenCL does not list {}, whose driver this is.",
                adapter.name
            ))
            .at_least(adapters::weight_of_loss(facts));
    }
    let mut improvements = facts.improvements(TrialKind::Alone);
    if let Some(improvement) = improvements.find(|found| found.library() == driver.library) {
        let condition = "When it is asked directly and alone";
        draft = proof::back_up(draft, facts, improvement).evidence(proof::outcome_when(
            facts,
            improvement,
            condition,
        ));
    }

    if error.kind == LoadErrorKind::PassedOver {
        draft = draft.fix(check_the_loader(facts));
    }
    if driver.is_of_display_adapter() {
        let vendor = adapter.and_then(|adapter| adapter.vendor());
        draft.fix(windows::install_graphics_driver(vendor))
    } else {
        draft.fix(mend_or_remove(driver, error))
    }
}

fn check_the_loader(facts: &Facts) -> FixStep {
    let loader = facts.loader.path.as_deref().unwrap_or("OpenCL.dll");
    let advice = format!(
        "See whether {loader} is old, since an old loader misses newer drivers. This lists the \
         copies of the loader. A graphics driver's installer renews the one in System32."
    );
    FixStep::new(advice).run("where.exe OpenCL.dll", &[])
}

fn mend_or_remove(driver: &Driver, error: &LoadError) -> FixStep {
    let is_useless = matches!(
        error.kind,
        LoadErrorKind::LibraryMissing | LoadErrorKind::NoEntryPoint
    );
    if is_useless && driver.registration == KHRONOS_KEY {
        windows::remove_entry(
            "Install the driver again, or remove its entry.",
            &driver.library,
        )
    } else {
        windows::disable("Install the driver again, or", driver)
    }
}
