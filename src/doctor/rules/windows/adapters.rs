//! Display adapters whose GPU OpenCL does not list.

use crate::doctor::advice::windows;
use crate::doctor::code::FindingCode;
use crate::doctor::facts::{Facts, Symptom};
use crate::doctor::finding::Severity;
use crate::doctor::rules::draft::FindingDraft;
use crate::doctor::wording;
use crate::snapshot::{DisplayAdapter, Driver, IgnoreReason, Vendor};

/// The adapters of those makers that offer OpenCL, and of which no GPU is listed.
fn missing<'a>(facts: &Facts<'a>) -> Vec<&'a DisplayAdapter> {
    let is_listed = |adapter: &DisplayAdapter| {
        let mut gpus = facts.listed.iter().filter(|device| device.gpu);
        gpus.any(|gpu| Vendor::with_pci_id(gpu.vendor_id) == adapter.vendor())
    };
    let adapters = facts.host.display_adapters.iter().flatten();
    adapters
        .take(wording::LONGEST_LIST)
        .filter(|adapter| adapter.vendor().is_some() && !is_listed(adapter))
        .collect()
}

fn names(adapter: &DisplayAdapter, driver: &Driver) -> bool {
    let library = adapter.library.as_deref();
    library.is_some_and(|library| library.eq_ignore_ascii_case(&driver.library))
}

/// The adapter that is lost because this driver fails, if there is one.
pub fn lost_with<'a>(facts: &Facts<'a>, driver: &Driver) -> Option<&'a DisplayAdapter> {
    missing(facts)
        .into_iter()
        .find(|adapter| names(adapter, driver))
}

/// A missing GPU matters less beside one that works.
pub fn weight_of_loss(facts: &Facts) -> Severity {
    if facts.lists_gpu {
        Severity::Warning
    } else {
        Severity::Error
    }
}

pub fn not_listed(facts: &Facts) -> Vec<FindingDraft> {
    // Without a loader, or before a restart that is due, nothing is known of their drivers.
    let mut ignored = facts.loader.ignored_drivers.iter();
    let awaits_restart = ignored.any(|entry| entry.reason == IgnoreReason::AwaitsRestart);
    if facts.loader.error.is_some() || awaits_restart {
        return Vec::new();
    }
    let explain = |adapter| explain(facts, adapter);
    missing(facts).into_iter().map(explain).collect()
}

fn explain(facts: &Facts, adapter: &DisplayAdapter) -> FindingDraft {
    let name = match adapter.vendor() {
        Some(vendor) => format!("the {} GPU \"{}\"", vendor.name(), adapter.name),
        None => adapter.name.clone(),
    };
    let summary = format!("OpenCL does not list {name}");
    let draft = |code| FindingDraft::new(code, weight_of_loss(facts), &adapter.name, summary);
    let own_driver = facts.drivers().find(|(_, driver)| names(adapter, driver));
    let draft = match own_driver {
        Some((index, driver)) => draft(FindingCode::GpuNotListed)
            .evidence(format!(
                "Its OpenCL driver, {}, gives no GPU.",
                driver.library
            ))
            .log(&driver.output)
            .about([Symptom::Driver(index)]),
        // A software component may be this adapter's, and nothing recorded says whose it is.
        None if facts.drivers().any(|(_, driver)| is_idle(facts, driver)) => {
            draft(FindingCode::GpuNotListed)
                .evidence("Its own registry key names no OpenCL library.")
                .unless_error_found()
        }
        None => draft(FindingCode::NoRuntime)
            .evidence("Its graphics driver names no OpenCL library in the registry."),
    };
    draft.fix(windows::install_graphics_driver(adapter.vendor()))
}

fn is_idle(facts: &Facts, driver: &Driver) -> bool {
    driver.is_of_display_adapter() && !facts.has_devices(driver)
}
