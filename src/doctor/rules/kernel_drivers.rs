//! GPUs that are bound to no kernel driver, or to one that is of no use to OpenCL.

use super::draft::FindingDraft;
use super::{releases, rusticl};
use crate::doctor::advice;
use crate::doctor::advice::drivers;
use crate::doctor::code::FindingCode;
use crate::doctor::facts::{Facts, Loss};
use crate::doctor::finding::{FixStep, Severity};
use crate::snapshot::{BlockedModule, NodeKind, Release, Runtime, Vendor};

/// The kernel drivers under which a maker's cards can compute, the usual one first.
fn usable_modules(vendor: Vendor) -> &'static [&'static str] {
    match vendor {
        Vendor::Nvidia => &["nvidia"],
        Vendor::Amd => &["amdgpu", "radeon"],
        _ => &["i915", "xe"],
    }
}

/// The module that ought to drive these cards.
fn module_for(loss: &Loss) -> &'static str {
    let usual = usable_modules(loss.gpus.vendor)[0];
    loss.gpus
        .family()
        .map_or(usual, |family| family.kernel_driver)
}

pub fn not_bound(facts: &Facts, loss: &Loss) -> Option<FindingDraft> {
    let draft = if !facts.is_awaited(loss) {
        return None;
    } else if loss.is_passed_through() {
        passed_through(facts, loss)
    } else if loss.gpus.card().is_some_and(|card| card.is_powered_off) {
        powered_off(facts, loss)
    } else if is_driven(facts, loss) {
        return None;
    } else if facts.host.sandbox.is_some() && loss.gpus.kernel_driver().is_none() {
        blame(facts, loss).fix(FixStep::new(
            "Install or load the GPU's kernel driver on the host. That cannot be done from in \
                 here.",
        ))
    } else {
        why_not_loaded(facts, loss)
    };
    let gravest = loss.gravest_if_chosen(facts.error_unless_gpu(Severity::Warning));
    Some(draft.at_most(gravest))
}

fn powered_off(facts: &Facts, loss: &Loss) -> FindingDraft {
    let summary = format!("The {} GPU is powered off", loss.gpus.vendor.name());
    let draft = FindingDraft::for_loss(facts, loss, FindingCode::GpuPoweredOff, summary)
        .evidence("It does not answer on the PCI bus.");
    if loss.gpus.kernel_driver().is_some() || loss.gpus.listed_twins > 0 {
        let advice = "It has probably fallen off the bus. Shut the machine down, check the card's \
                      power and seat, and start again. The kernel's log says when it went.";
        return draft.fix(advice::read_kernel_log(advice, facts.host));
    }
    let switch_on = "Switch it on in the laptop's GPU switcher, such as bbswitch, prime-select or \
                     supergfxctl, or in the firmware's settings.";
    draft
        .fix(FixStep::new(switch_on))
        .fix(FixStep::new(
            "Start the program through the switcher's launcher, such as optirun.",
        ))
        .at_most(facts.error_unless_usable(Severity::Warning))
}

fn is_driven(facts: &Facts, loss: &Loss) -> bool {
    let (host, vendor) = (facts.host, loss.gpus.vendor);
    if loss.gpus.card().is_none() {
        return true;
    }
    match loss.gpus.kernel_driver() {
        // rusticl can drive a card on nouveau, and a trial has shown that it does.
        Some("nouveau") if !facts.is_present(Runtime::Nvidia) => {
            rusticl::lists(facts, loss).is_some()
        }
        Some(module) => usable_modules(vendor).contains(&module),
        // A sandbox can show the bus without the links to its drivers.
        None => {
            vendor == Vendor::Nvidia
                && host.nvidia_module.is_some()
                && host.has_node(NodeKind::NvidiaControl)
        }
    }
}

fn blame(facts: &Facts, loss: &Loss) -> FindingDraft {
    let maker = loss.gpus.vendor.name();
    let summary = match loss.gpus.kernel_driver() {
        None => format!("No kernel driver is bound to the {maker} GPU"),
        Some("nouveau") => {
            "The NVIDIA GPU is bound to nouveau, which NVIDIA's OpenCL cannot use".to_owned()
        }
        Some(other) => format!(
            "The {maker} GPU is bound to {other}, not to {}",
            module_for(loss)
        ),
    };
    FindingDraft::for_loss(facts, loss, FindingCode::NoKernelDriver, summary)
}

fn passed_through(facts: &Facts, loss: &Loss) -> FindingDraft {
    let holder = loss.gpus.kernel_driver().unwrap_or_default();
    blame(facts, loss).fix(FixStep::new(format!(
        "Unless it is kept for a virtual machine, take it out of the settings of {holder}, on the \
         kernel's command line or in /etc/modprobe.d, and reboot."
    )))
}

/// The first reason that fits, from the plainest to the least certain.
fn why_not_loaded(facts: &Facts, loss: &Loss) -> FindingDraft {
    let host = facts.host;
    let module = module_for(loss);
    let lacks_nvidias_module = loss.gpus.vendor == Vendor::Nvidia && host.nvidia_module.is_none();
    let mut blocked_modules = host.blocked_modules.iter();

    if lacks_nvidias_module && !facts.is_present(Runtime::Nvidia) {
        nvidia_not_installed(facts, loss)
    } else if let Some(blocked) = blocked_modules.find(|blocked| blocked.module == module) {
        blocked_by_a_setting(blame(facts, loss), blocked)
            .at_most(facts.error_unless_usable(Severity::Warning))
    } else if let Some(draft) = releases::of_nvidia(facts, loss) {
        // NVIDIA's module does not bind to a GPU that it lacks.
        draft
    } else if let Some(draft) = kernel_too_old(facts, loss) {
        draft
    } else if host.absent_modules.iter().any(|absent| absent == module) {
        module_not_installed(facts, loss)
    } else if lacks_nvidias_module && host.signed_modules_only {
        secure_boot(facts, loss)
    } else if loss.gpus.kernel_driver() == Some("nouveau") {
        let advice = "NVIDIA's driver is installed, and nouveau took the GPU first. Blacklist \
                      nouveau in /etc/modprobe.d, rebuild the initramfs, and reboot.";
        blame(facts, loss).fix(FixStep::new(advice))
    } else {
        for_no_known_reason(facts, loss)
    }
}

fn nvidia_not_installed(facts: &Facts, loss: &Loss) -> FindingDraft {
    let advice = "Install NVIDIA's driver, with its kernel module, in the way that your \
                  distribution describes.";
    let opencl = drivers::install(Runtime::Nvidia, "Install its part for OpenCL", facts.host);
    blame(facts, loss)
        .evidence("NVIDIA's driver is not installed.")
        .fix(FixStep::new(advice))
        .fixes(opencl.map(FixStep::afterwards))
        .fixes(drivers::use_rusticl(&loss.gpus, facts.host))
}

fn kernel_too_old(facts: &Facts, loss: &Loss) -> Option<FindingDraft> {
    let kernel = facts.host.kernel.as_deref()?;
    let first = loss.gpus.family()?.first_kernel?;
    if !Release::at_start_of(kernel)?.is_before(first) {
        return None;
    }
    let evidence = format!("The kernel is {kernel}, and this GPU needs Linux {first} or later.");
    let fix = FixStep::new("Install a newer kernel, with the firmware that goes with it.");
    Some(blame(facts, loss).evidence(evidence).fix(fix))
}

fn module_not_installed(facts: &Facts, loss: &Loss) -> FindingDraft {
    let kernel = facts.host.kernel.as_deref().unwrap_or_default();
    let module = module_for(loss);
    let advice = if loss.gpus.vendor == Vendor::Nvidia {
        "Install the headers of the running kernel and reinstall NVIDIA's driver, so that its \
         module is built for this kernel."
    } else {
        "Install the kernel's package of further modules, which Ubuntu calls linux-modules-extra, \
         or boot a kernel that has this one."
    };
    let evidence = format!("The running kernel, {kernel}, has no {module} module.");
    blame(facts, loss)
        .evidence(evidence)
        .fix(FixStep::new(advice))
}

fn for_no_known_reason(facts: &Facts, loss: &Loss) -> FindingDraft {
    let module = module_for(loss);
    let load = FixStep::new(format!("Load the {module} module."));
    let advice = "If it is loaded already or fails, the kernel's log says why. Missing firmware \
                  is a common reason.";
    blame(facts, loss)
        .fix(load.run_as_root(facts.host, "sudo modprobe {}", &[module]))
        .fix(advice::read_kernel_log(advice, facts.host).afterwards())
}

fn blocked_by_a_setting(draft: FindingDraft, blocked: &BlockedModule) -> FindingDraft {
    let place = blocked
        .file
        .as_deref()
        .unwrap_or("the kernel's command line");
    let (setting, module) = (&blocked.setting, &blocked.module);
    draft
        .culprit(format!("{setting}, in {place}"))
        .evidence(format!(
            "`{setting}` in {place} keeps the {module} module from loading."
        ))
        .fix(FixStep::new(
            "Unless the GPU is meant to be off, take that setting out, and reboot. If a GPU \
             switcher such as prime-select wrote it, switch there.",
        ))
}

fn secure_boot(facts: &Facts, loss: &Loss) -> FindingDraft {
    let host = facts.host;
    let summary = "Secure Boot probably keeps NVIDIA's kernel module from loading";
    let confirm =
        FixStep::new("Try to load the module. \"Key was rejected by service\" confirms the cause.");
    let enrol = "Enrol the key that the module is signed with, using `mokutil --import`, and \
                 accept it at the next boot. Or install your distribution's signed build of the \
                 module, or switch Secure Boot off.";
    FindingDraft::for_loss(facts, loss, FindingCode::SecureBoot, summary)
        .culprit("Secure Boot")
        .evidence("NVIDIA's driver is installed, and its module is not loaded.")
        .evidence("The kernel takes only modules that are signed with a key that it knows.")
        .fix(confirm.run_as_root(host, "sudo modprobe nvidia", &[]))
        .fix(FixStep::new(enrol).afterwards())
}
