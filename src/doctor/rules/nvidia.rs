//! NVIDIA's kernel modules.

use super::draft::FindingDraft;
use super::{clues, releases};
use crate::doctor::advice::access;
use crate::doctor::code::FindingCode;
use crate::doctor::facts::{Facts, Loss};
use crate::doctor::finding::FixStep;
use crate::snapshot::{NodeKind, Runtime, Sandbox, Vendor};

const UVM: &str = "/dev/nvidia-uvm";
pub const OTHERS_DEPEND_ON_IT: &str =
    "One module drives all NVIDIA GPUs, so first make sure that it has those that work now.";

/// The NVIDIA GPUs, if none at all is listed. A fault of the modules strikes them all.
fn total_losses<'a>(facts: &'a Facts) -> Vec<&'a Loss<'a>> {
    let mut losses = facts.losses_of_runtime(Runtime::Nvidia);
    losses.retain(|loss| !loss.gpus.others_are_listed);
    losses
}

/// The library's file, whose name ends in its version.
fn library_path<'a>(facts: &Facts<'a>) -> Option<&'a String> {
    let in_use = facts
        .loaded(Runtime::Nvidia)
        .and_then(|driver| driver.path.as_ref());
    in_use.or(facts
        .installed(Runtime::Nvidia)
        .map(|library| &library.target))
}

pub fn version_mismatch(facts: &Facts) -> Vec<FindingDraft> {
    let (Some(module), Some(path)) = (&facts.host.nvidia_module, library_path(facts)) else {
        return Vec::new();
    };
    let version = path.rsplit_once(".so.").map_or("", |(_, version)| version);
    if !version.contains('.') || version == module {
        return Vec::new();
    }
    let fix = match facts.host.sandbox {
        None => FixStep::new(
            "Reboot, so that the module of the last update is loaded. If they still differ, \
             reinstall the driver.",
        ),
        Some(Sandbox::Flatpak) => {
            FixStep::new("Fetch Flatpak's copy of the driver anew, on the host.")
                .run("flatpak update", &[])
        }
        Some(Sandbox::Lxc) => FixStep::new(
            "Inside the container, install NVIDIA's libraries in exactly the host's version.",
        ),
        Some(_) => FixStep::new(
            "Remove the driver's libraries from the image, so that the host's are used, or \
             restart the container.",
        ),
    };
    let summary = format!("NVIDIA's kernel module is {module}, and its library is {version}");
    let draft = |loss| {
        FindingDraft::for_loss(facts, loss, FindingCode::NvidiaVersionMismatch, &summary)
            .culprit(path)
            .evidence(format!("The library is {path}."))
            .fix(fix.clone())
    };
    total_losses(facts).into_iter().map(draft).collect()
}

/// NVIDIA has two modules, and only the generations from Turing to Ada and Hopper run on both.
pub fn wrong_module(facts: &Facts) -> Vec<FindingDraft> {
    let losses = facts.losses_of_runtime(Runtime::Nvidia).into_iter();
    losses
        .filter_map(|loss| needs_other_module(facts, loss))
        .collect()
}

fn needs_other_module(facts: &Facts, loss: &Loss) -> Option<FindingDraft> {
    let family = loss
        .gpus
        .family()
        .filter(|_| loss.gpus.vendor == Vendor::Nvidia)?;
    let needs_open = family.needs_open_module()?;
    if facts.host.nvidia_module_is_open? == needs_open || releases::of_nvidia(facts, loss).is_some()
    {
        return None;
    }
    let (needed, loaded) = if needs_open {
        ("open", "proprietary")
    } else {
        ("proprietary", "open")
    };
    let summary =
        format!("This GPU needs NVIDIA's {needed} kernel module, and the {loaded} one is loaded");
    let mut fix = FixStep::new(format!(
        "Install the {needed} module of the same series, and reboot."
    ));
    if loss.gpus.others_are_listed {
        fix = fix.adding(OTHERS_DEPEND_ON_IT);
    }
    let draft = FindingDraft::for_loss(facts, loss, FindingCode::WrongKernelDriver, summary);
    Some(
        draft
            .evidence(format!("Its generation is {}.", family.name))
            .fix(fix),
    )
}

pub fn uvm(facts: &Facts) -> Vec<FindingDraft> {
    let draft = |loss| {
        // A module that lacks the GPU has no use for the node.
        if releases::of_nvidia(facts, loss).is_some() {
            None
        } else if !facts.host.has_node(NodeKind::NvidiaUvm) {
            Some(uvm_absent(facts, loss))
        } else if facts.host.suspends > 0 && facts.loaded(Runtime::Nvidia).is_some() {
            Some(clues::add_for_loss(
                uvm_after_suspend(facts, loss),
                facts,
                loss,
            ))
        } else {
            None
        }
    };
    total_losses(facts).into_iter().filter_map(draft).collect()
}

fn uvm_absent(facts: &Facts, loss: &Loss) -> FindingDraft {
    let host = facts.host;
    let summary = "NVIDIA's nvidia_uvm module is not loaded, or has no node";
    let load =
        FixStep::new("Load the module and create its node, on the host if this is a container.")
            .run_as_root(host, "sudo nvidia-modprobe -c 0 -u", &[]);
    FindingDraft::for_loss(facts, loss, FindingCode::NvidiaUvm, summary)
        .culprit(UVM)
        .evidence(format!("{UVM} is absent."))
        .fix(load)
        .fixes(
            host.sandbox
                .map(|sandbox| access::pass_in(sandbox, Vendor::Nvidia, &[UVM]).afterwards()),
        )
}

fn uvm_after_suspend(facts: &Facts, loss: &Loss) -> FindingDraft {
    let summary = "NVIDIA's nvidia_uvm module has probably not survived a suspend";
    let reload = FixStep::new("Close the programs that compute on the GPU, and reload the module.")
        .run_as_root(
            facts.host,
            "sudo rmmod nvidia_uvm && sudo modprobe nvidia_uvm",
            &[],
        );
    FindingDraft::for_loss(facts, loss, FindingCode::NvidiaUvm, summary)
        .culprit(UVM)
        .evidence(
            "The driver loads, its nodes are there, and the machine has slept since it started.",
        )
        .fix(reload)
}
