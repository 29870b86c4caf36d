//! GPUs that have no OpenCL driver, and those whose absence nothing explains.

use super::dependencies::failed_opens;
use super::draft::FindingDraft;
use crate::doctor::advice::drivers;
use crate::doctor::advice::place::SoftwareSource;
use crate::doctor::code::FindingCode;
use crate::doctor::facts::{Facts, Loss};
use crate::doctor::finding::{FixStep, Severity};
use crate::doctor::{advice, wording};
use crate::snapshot::{Driver, NodeKind, Runtime, TrialKind};

/// Whether there is any sign of a driver that is meant for these GPUs, be it broken or set aside.
fn has_a_driver(facts: &Facts, loss: &Loss) -> bool {
    let mut with_rusticl = facts.improvements(TrialKind::RusticlEnabled);
    let rusticl_lists_them = with_rusticl.any(|improvement| {
        improvement
            .devices
            .iter()
            .any(|(device, _)| loss.gpus.could_be(device))
    });
    let has_own_kind = match loss.gpus.own_runtime() {
        // Many desktops have Mesa's drivers anyway, so they count only where they are all there is.
        Some(runtime) => facts.is_present(runtime),
        None => facts.is_present(Runtime::Rusticl),
    };
    let has_unknown_kind = facts
        .drivers_for(loss)
        .iter()
        .any(|(_, driver)| driver.runtime().is_none());
    rusticl_lists_them || has_own_kind || has_unknown_kind
}

pub fn no_runtime(facts: &Facts) -> Vec<FindingDraft> {
    let mut drafts = Vec::new();
    for loss in &facts.losses {
        if loss.gpus.others_are_listed || has_a_driver(facts, loss) {
            continue;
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
        let library = loss
            .gpus
            .own_runtime()
            .unwrap_or(Runtime::Rusticl)
            .library();
        let draft = FindingDraft::for_loss(facts, loss, FindingCode::NoRuntime, summary)
            .evidence(format!(
                "{library} is neither registered nor in the usual folders."
            ))
            .fixes(drivers::for_gpus(&loss.gpus, facts.host));
        // Many a laptop leaves its second GPU without a driver, and many an image is for the CPU alone.
        let gravest = if facts.host.is_confined() {
            facts.error_unless_usable(Severity::Warning)
        } else {
            facts.error_unless_gpu(Severity::Warning)
        };
        drafts.push(draft.at_most(gravest));
    }
    drafts
}

pub fn unexplained(facts: &Facts) -> Vec<FindingDraft> {
    let mut drafts = Vec::new();
    for loss in &facts.losses {
        let awaits_registration = loss.gpus.own_runtime().is_some_and(|runtime| {
            facts.installed(runtime).is_some() && !facts.is_registered(runtime)
        });
        if loss.gpus.others_are_listed {
            // Containers and batch jobs see the whole bus and are given a part of it.
            let summary = format!(
                "OpenCL lists only some of the {} GPUs",
                loss.gpus.vendor.name()
            );
            let draft = FindingDraft::for_loss(facts, loss, FindingCode::GpuNotListed, summary);
            drafts.push(draft.at_most(Severity::Note));
        } else if !awaits_registration {
            drafts.push(no_known_cause(facts, loss));
        }
    }
    drafts
}

fn no_known_cause(facts: &Facts, loss: &Loss) -> FindingDraft {
    let summary = format!(
        "The {} GPU is missing, and no known cause fits",
        loss.gpus.vendor.name()
    );
    let mut draft = FindingDraft::for_loss(facts, loss, FindingCode::GpuNotListed, summary);
    let mut has_message = false;
    for (_, driver) in facts.drivers_for(loss) {
        draft = draft.all_evidence(clues(facts, driver));
        has_message |= !driver.output.is_empty();
    }
    if has_message {
        draft = draft.fix(FixStep::new("Start from what the driver said."));
    }
    let advice =
        "Check that this release of the driver supports this GPU, and read the kernel's log.";
    draft = draft.fix(advice::read_kernel_log(advice, facts.host));
    if SoftwareSource::of(facts.host).is_sealed() {
        return draft.fixes(drivers::for_gpus(&loss.gpus, facts.host));
    }
    draft.fixes(drivers::use_rusticl(&loss.gpus, facts.host))
}

/// What is known about a driver that lists nothing, for whoever takes the search further.
fn clues(facts: &Facts, driver: &Driver) -> Vec<String> {
    let mut clues = vec![format!(
        "{} loads, and offers no device for it.",
        driver.library
    )];
    if let Some(runtime) = driver.runtime() {
        let releases = facts.releases(runtime);
        clues.extend(
            releases
                .first()
                .map(|release| format!("It is release {release}.")),
        );
        let settings = runtime.tuning_variables().iter();
        clues.extend(settings.filter_map(|name| wording::setting_on(facts.host, name)));
    }
    let failures = failed_opens(facts, driver);
    if let Some(names) = wording::list_if_any(failures.iter().map(|failure| &failure.library)) {
        clues.push(format!("It fails to open {names}, which it may not need."));
    }
    clues
}

/// Said only where someone may be wondering why there is no GPU.
pub fn display_only(facts: &Facts) -> Vec<FindingDraft> {
    let host = facts.host;
    let is_wsl = host.wsl.is_some() || host.has_node(NodeKind::Dxg);
    // Where there is no device at all, the finding on that tells of these GPUs.
    if facts.lists_gpu || facts.listed.is_empty() || !facts.losses.is_empty() || is_wsl {
        return Vec::new();
    }
    let displays = host.gpus.iter().flatten().filter(|gpu| !gpu.can_compute());
    let Some(names) = wording::list_if_any(displays.map(wording::gpu)) else {
        return Vec::new();
    };
    let summary = format!("No OpenCL driver is expected for {names}");
    let evidence = "It is a virtual display, a server's console, or a chip that the common \
                    drivers do not cover.";
    vec![
        FindingDraft::new(FindingCode::DisplayOnly, Severity::Note, names, summary)
            .evidence(evidence),
    ]
}
