//! Device nodes: whether they are there, and whether the user may open them.

use crate::analysis::doctor::case::Case;
use crate::analysis::doctor::finding::{Draft, Severity, Topic};
use crate::analysis::doctor::fix::Step;
use crate::analysis::doctor::gpus::{Loss, is_nvidia_gpu};
use crate::analysis::doctor::wording;
use crate::model::{Access, DeviceNode, Runtime, Sandbox, Vendor, mesa_driver};

const GROUP_READ_WRITE: u32 = 0o060;

/// Whether the drivers of the lost GPUs open this node.
fn serves(case: &Case, node: &DeviceNode, loss: &Loss) -> bool {
    let renders = loss
        .gpus
        .iter()
        .any(|gpu| node.gpu.as_ref() == Some(&gpu.address));
    match loss.vendor {
        Vendor::Nvidia => node.path.starts_with("/dev/nvidia"),
        Vendor::Amd => renders || (node.path == "/dev/kfd" && case.is_registered(Runtime::Rocm)),
        Vendor::Intel => renders,
    }
}

pub fn permission(case: &Case) -> Vec<Draft> {
    let losses = &case.losses;
    let is_on_chip = |node: &DeviceNode| {
        node.gpu.is_none()
            && (node.path.starts_with("/dev/mali")
                || node
                    .kernel_driver
                    .as_deref()
                    .and_then(mesa_driver)
                    .is_some())
    };
    let matters = |node: &&DeviceNode| {
        losses.iter().any(|loss| serves(case, node, loss)) || is_on_chip(node) && !case.lists_gpu()
    };
    let nodes: Vec<_> = case
        .host
        .nodes
        .iter()
        .filter(|node| node.access == Access::Denied)
        .filter(matters)
        .collect();
    if nodes.is_empty() {
        return Vec::new();
    }
    let struck = losses
        .iter()
        .filter(|loss| nodes.iter().any(|node| serves(case, node, loss)));
    let weight = |loss: &Loss| {
        if case.is_registered(loss.vendor.runtime()) {
            loss.severity()
        } else {
            Severity::Warning
        }
    };
    let severity = case.unless_gpu(struck.clone().map(weight).min().unwrap_or(Severity::Error));
    let paths = wording::list(nodes.iter().map(|node| &node.path));
    let owner = |node: &DeviceNode| {
        node.group
            .clone()
            .unwrap_or_else(|| node.group_id.to_string())
    };
    let mut fixes: Vec<_> = nodes.iter().map(|node| join_group(case, node)).collect();
    fixes.dedup();
    let draft = Draft::new(severity, &paths, format!("This user may not open {paths}"))
        .evidences(struck.clone().map(Loss::sentence))
        .evidences(nodes.iter().map(|node| {
            format!(
                "{} has mode {:04o} and group {}.",
                node.path,
                node.mode,
                owner(node)
            )
        }));
    vec![
        draft
            .fixes(fixes)
            .explains(struck.map(|loss| Topic::Gpus(loss.vendor))),
    ]
}

fn join_group(case: &Case, node: &DeviceNode) -> Step {
    match (&node.group, case.host.sandbox) {
        _ if node.group_id == 0 || node.mode & GROUP_READ_WRITE != GROUP_READ_WRITE => Step::new(
            "No group that you could join may use it. The udev rule that sets its mode is missing or overridden.",
        ),
        (_, Some(Sandbox::Podman)) => Step::new(
            "Join its group on the host, and start the container with --group-add keep-groups.",
        ),
        (_, Some(Sandbox::Docker)) => Step::new(format!(
            "Start the container with --group-add {}.",
            node.group_id
        )),
        (Some(group), _) => Step::new(format!(
            "Join the group {group}, then log out and in again."
        ))
        .run(r#"sudo usermod -aG {} "$USER""#, &[group]),
        (None, _) => Step::new(format!(
            "Run the program as a member of group {}.",
            node.group_id
        )),
    }
}

pub fn missing(case: &Case) -> Vec<Draft> {
    let draft = |loss: Loss| {
        let (host, maker) = (case.host, loss.vendor.name());
        let has = |test: &dyn Fn(&DeviceNode) -> bool| {
            host.nodes
                .iter()
                .any(|node| node.access != Access::Filtered && test(node))
        };
        let mut absent = Vec::new();
        if loss.vendor == Vendor::Nvidia {
            absent
                .extend((!has(&|node| node.path == "/dev/nvidiactl")).then_some("/dev/nvidiactl"));
            absent.extend((!has(&is_nvidia_gpu)).then_some("/dev/nvidia0"));
        } else {
            // Where sysfs does not tell whose a render node is, it may be this GPU's.
            let is_own = |node: &DeviceNode| {
                node.path.contains("renderD") && (node.gpu.is_none() || serves(case, node, &loss))
            };
            absent.extend((!has(&is_own)).then_some("/dev/dri/renderD*"));
            let needs_kfd =
                loss.vendor == Vendor::Amd && case.loaded(loss.vendor.runtime()).is_some();
            absent
                .extend((needs_kfd && !has(&|node| node.path == "/dev/kfd")).then_some("/dev/kfd"));
        }
        let absent = wording::any(absent)?;
        let (place, fix) = match (host.sandbox, &host.scheduler) {
            (Some(sandbox), _) => (sandbox.name(), Step::pass_in(sandbox, loss.vendor)),
            (None, Some(scheduler)) => {
                ("this job", Step::new(format!("Ask {scheduler} for a GPU.")))
            }
            (None, None) if loss.vendor == Vendor::Nvidia => (
                "this system",
                Step::nvidia_nodes("Have NVIDIA's tools create the nodes.", host),
            ),
            (None, None) => (
                "this system",
                Step::kernel_log("Look for the kernel driver's errors.", host),
            ),
        };
        let is_confined = host.sandbox.is_some() || host.scheduler.is_some();
        let draft = loss
            .blame(
                &absent,
                format!("The {maker} GPU is out of reach in {place}"),
            )
            .evidence(format!("Absent, or barred by a device filter: {absent}."))
            .fix(fix);
        // Whoever passed in one GPU left out the others on purpose.
        Some(draft.at_most(case.unless_gpu(if is_confined {
            Severity::Note
        } else {
            Severity::Warning
        })))
    };
    case.losses()
        .filter(|loss| !loss.partial)
        .filter_map(draft)
        .collect()
}
