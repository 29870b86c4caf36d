//! NVIDIA's kernel modules.

use super::draft::FindingDraft;
use crate::doctor::advice::access;
use crate::doctor::code::FindingCode;
use crate::doctor::facts::{Facts, Loss};
use crate::doctor::finding::FixStep;
use crate::snapshot::{NodeKind, Runtime, Sandbox, Vendor};

const UVM: &str = "/dev/nvidia-uvm";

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

pub fn uvm(facts: &Facts) -> Vec<FindingDraft> {
    let draft = |loss| {
        if !facts.host.has_node(NodeKind::NvidiaUvm) {
            Some(uvm_absent(facts, loss))
        } else if facts.host.suspends > 0 && facts.loaded(Runtime::Nvidia).is_some() {
            Some(uvm_after_suspend(facts, loss))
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
                .map(|sandbox| access::pass_in(sandbox, Vendor::Nvidia, &[UVM])),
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
