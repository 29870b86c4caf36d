//! GPUs that have no OpenCL driver, and those whose absence nothing explains.

use super::draft::FindingDraft;
use super::{clues, rusticl, unregistered};
use crate::doctor::advice::drivers;
use crate::doctor::advice::place::SoftwareSource;
use crate::doctor::code::FindingCode;
use crate::doctor::facts::{Facts, Loss};
use crate::doctor::finding::Severity;
use crate::doctor::{advice, wording};
use crate::snapshot::{NodeKind, Runtime};

/// Whether there is any sign of a driver that is meant for these GPUs, be it broken or set aside.
fn has_a_driver(facts: &Facts, loss: &Loss) -> bool {
    let has_makers = loss
        .gpus
        .vendor
        .runtime()
        .is_some_and(|runtime| facts.is_present(runtime));
    // Many desktops have Mesa's drivers anyway, so they count only where they are all there is.
    let has_mesas = loss.gpus.own_runtime().is_none() && facts.is_present(Runtime::Rusticl);
    let mut drivers = facts.drivers_for(loss).into_iter();
    let has_other = drivers.any(|(_, driver)| driver.runtime().is_none() || driver.failed());
    has_makers || has_mesas || has_other || rusticl::lists(facts, loss).is_some()
}

pub fn no_runtime(facts: &Facts, loss: &Loss) -> Option<FindingDraft> {
    if loss.gpus.others_are_listed || !facts.is_awaited(loss) || has_a_driver(facts, loss) {
        return None;
    }
    let maker = loss.gpus.vendor.name();
    let summary = match facts.host.sandbox {
        Some(sandbox) => format!(
            "Inside {} there is no OpenCL driver for the {maker} GPU",
            sandbox.name()
        ),
        None if facts.is_present(Runtime::Rusticl) => {
            format!("No OpenCL driver that lists the {maker} GPU is installed")
        }
        None => format!("No OpenCL driver is installed for the {maker} GPU"),
    };
    let runtime = loss.gpus.own_runtime().unwrap_or(Runtime::Rusticl);
    let draft = unregistered::that_does_not_load(facts, loss, runtime).unwrap_or_else(|| {
        let library = runtime.library();
        FindingDraft::for_loss(facts, loss, FindingCode::NoRuntime, summary).evidence(format!(
            "{library} is not registered, and a search found no copy that works."
        ))
    });
    let draft = draft.fixes(drivers::for_gpus(&loss.gpus, facts.host));
    // Many a laptop leaves its second GPU without a driver, and many an image is for the CPU alone.
    let gravest = if facts.host.is_confined() {
        facts.error_unless_usable(Severity::Warning)
    } else {
        facts.error_unless_gpu(Severity::Warning)
    };
    Some(draft.at_most(gravest))
}

pub fn unexplained(facts: &Facts, loss: &Loss) -> Option<FindingDraft> {
    let awaits_registration =
        |runtime| facts.installed(runtime).is_some() && !facts.is_registered(runtime);
    if let Some(draft) = rusticl::for_gpus(facts, loss) {
        Some(draft)
    } else if loss.gpus.others_are_listed {
        Some(only_some(facts, loss))
    } else if loss.gpus.own_runtime().is_some_and(awaits_registration) {
        None
    } else {
        Some(no_known_cause(facts, loss))
    }
}

fn only_some(facts: &Facts, loss: &Loss) -> FindingDraft {
    let summary = format!(
        "OpenCL lists only some of the {} GPUs",
        loss.gpus.vendor.name()
    );
    let draft = FindingDraft::for_loss(facts, loss, FindingCode::GpuNotListed, summary);
    if loss.severity != Severity::Error {
        return draft.at_most(Severity::Note);
    }
    let advice = "The card may have failed. Look for its address in the kernel's log.";
    let draft = draft
        .evidence("No container, scheduler or variable was found to keep it away.")
        .fix(advice::read_kernel_log(advice, facts.host));
    clues::add_for_loss(draft, facts, loss)
}

fn no_known_cause(facts: &Facts, loss: &Loss) -> FindingDraft {
    let summary = format!("The {} GPU is missing", loss.gpus.vendor.name());
    let draft = FindingDraft::for_loss(facts, loss, FindingCode::GpuNotListed, summary);
    let mut drivers = facts.drivers_for(loss).into_iter();
    let mut draft = match drivers.find(|(_, driver)| !driver.output.trim().is_empty()) {
        Some((_, driver)) => clues::lead_with(draft, &driver.output),
        None => draft.continuing(", and no known cause fits"),
    };
    let advice =
        "Check that this release of the driver supports this GPU, and read the kernel's log.";
    draft = draft.fix(advice::read_kernel_log(advice, facts.host));
    draft = clues::add_for_loss(draft, facts, loss);
    if SoftwareSource::of(facts.host).is_sealed() {
        return draft.fixes(drivers::for_gpus(&loss.gpus, facts.host));
    }
    draft.fixes(drivers::use_rusticl(&loss.gpus, facts.host))
}

/// Said only where someone may be wondering why there is no GPU.
pub fn display_only(facts: &Facts) -> Option<FindingDraft> {
    let host = facts.host;
    let is_wsl = host.wsl.is_some() || host.has_node(NodeKind::Dxg);
    // Where there is no device at all, the finding on that tells of these GPUs.
    if facts.lists_gpu || facts.listed.is_empty() || !facts.losses.is_empty() || is_wsl {
        return None;
    }
    let displays = host.gpus.iter().flatten().filter(|gpu| !gpu.can_compute());
    let names = wording::list_if_any(displays.map(wording::gpu))?;
    let summary = format!("No OpenCL driver is expected for {names}");
    let evidence = "It is a virtual display, a server's console, or a chip that the common \
                    drivers do not cover.";
    Some(
        FindingDraft::new(FindingCode::DisplayOnly, Severity::Note, names, summary)
            .evidence(evidence),
    )
}
