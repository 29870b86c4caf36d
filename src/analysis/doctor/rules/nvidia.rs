//! NVIDIA's kernel modules.

use crate::analysis::doctor::case::Case;
use crate::analysis::doctor::finding::Draft;
use crate::analysis::doctor::fix::Step;
use crate::analysis::doctor::gpus::Loss;
use crate::model::{Runtime, Vendor};

const UVM: &str = "/dev/nvidia-uvm";

pub fn version_mismatch(case: &Case) -> Vec<Draft> {
    let draft = |loss: Loss| {
        let module = case.host.nvidia_module.as_ref()?;
        let in_use = case
            .loaded(Runtime::Nvidia)
            .and_then(|driver| driver.path.as_ref());
        let path = in_use.or_else(|| Some(&case.installed(Runtime::Nvidia)?.target))?;
        let version = path
            .rsplit_once(".so.")
            .map(|(_, end)| end)
            .filter(|end| end.contains('.') && end != module)?;
        let advice = match case.host.sandbox {
            Some(_) => {
                "Remove the driver's libraries from the image, so that the host's are used, or restart it."
            }
            None => {
                "Reboot, so that the module of the last update is loaded. If they still differ, reinstall the driver."
            }
        };
        let draft = loss.blame(
            path,
            format!("NVIDIA's kernel module is {module}, and its library is {version}"),
        );
        Some(
            draft
                .evidence(format!("The library is {path}."))
                .fix(Step::new(advice)),
        )
    };
    Vec::from_iter(case.total_loss(Vendor::Nvidia).and_then(draft))
}

pub fn uvm(case: &Case) -> Vec<Draft> {
    let host = case.host;
    let Some(loss) = case.total_loss(Vendor::Nvidia) else {
        return Vec::new();
    };
    if host.node(UVM).is_none() {
        let load = Step::nvidia_nodes(
            "Load the module and create its node, on the host if this is a container.",
            host,
        );
        let draft = loss.blame(
            UVM,
            "NVIDIA's nvidia_uvm module is not loaded, or has no node",
        );
        let pass_in = host
            .sandbox
            .map(|sandbox| Step::pass_in(sandbox, Vendor::Nvidia));
        vec![
            draft
                .evidence(format!("{UVM} is absent."))
                .fix(load)
                .fixes(pass_in),
        ]
    } else if host.suspends > 0 && case.loaded(Runtime::Nvidia).is_some() {
        let reload =
            Step::new("Close the programs that compute on the GPU, and reload the module.")
                .run_as_root(
                    host,
                    "sudo rmmod nvidia_uvm && sudo modprobe nvidia_uvm",
                    &[],
                );
        let draft = loss.blame(
            UVM,
            "NVIDIA's nvidia_uvm module has probably not survived a suspend",
        );
        vec![
            draft
                .evidence("The driver loads, its nodes are there, and the machine has slept since it started.")
                .fix(reload),
        ]
    } else {
        Vec::new()
    }
}
