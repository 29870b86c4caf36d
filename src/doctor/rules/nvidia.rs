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

/// A fault of the modules strikes all NVIDIA GPUs, so it fits only where none is listed.
fn is_total(loss: &Loss) -> bool {
    loss.gpus.vendor == Vendor::Nvidia && !loss.gpus.others_are_listed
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

pub fn version_mismatch(facts: &Facts, loss: &Loss) -> Option<FindingDraft> {
    let (module, path) = (facts.host.nvidia_module.as_ref()?, library_path(facts)?);
    let version = path.rsplit_once(".so.").map_or("", |(_, version)| version);
    if !is_total(loss) || !version.contains('.') || version == module {
        return None;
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
    let draft = FindingDraft::for_loss(facts, loss, FindingCode::NvidiaVersionMismatch, summary)
        .culprit(path)
        .evidence(format!("The library is {path}."));
    Some(draft.fix(fix))
}

/// NVIDIA has two modules, and only the generations from Turing to Ada and Hopper run on both.
pub fn wrong_module(facts: &Facts, loss: &Loss) -> Option<FindingDraft> {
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

pub fn uvm(facts: &Facts, loss: &Loss) -> Option<FindingDraft> {
    // A module that lacks the GPU has no use for the node.
    if !is_total(loss) || releases::of_nvidia(facts, loss).is_some() {
        None
    } else if !facts.host.has_node(NodeKind::NvidiaUvm) {
        Some(uvm_absent(facts, loss))
    } else if facts.host.suspends > 0 && facts.loaded(Runtime::Nvidia).is_some() {
        let draft = uvm_after_suspend(facts, loss);
        Some(clues::add_for_loss(draft, facts, loss))
    } else {
        None
    }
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
