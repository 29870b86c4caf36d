//! Device nodes: whether they are there, and whether the user may open them.

use super::draft::FindingDraft;
use crate::doctor::advice::access;
use crate::doctor::code::FindingCode;
use crate::doctor::facts::{Facts, Loss, Symptom};
use crate::doctor::finding::{FixStep, Severity};
use crate::doctor::{advice, wording};
use crate::snapshot::{Access, DeviceNode, NodeKind, Runtime, Vendor};

/// Whether ROCm is the driver that is to list these GPUs. It needs `/dev/kfd` beside their own nodes.
fn depends_on_rocm(facts: &Facts, loss: &Loss) -> bool {
    loss.gpus.own_runtime() == Some(Runtime::Rocm) && facts.is_registered(Runtime::Rocm)
}

fn is_needed(facts: &Facts, node: &DeviceNode, loss: &Loss) -> bool {
    let has_a_driver = loss.gpus.own_runtime().is_some() || loss.gpus.mesa_driver().is_some();
    let is_kfd = node.kind() == Some(NodeKind::Kfd);
    has_a_driver && (loss.gpus.has_node(node) || (is_kfd && depends_on_rocm(facts, loss)))
}

pub fn permission(facts: &Facts) -> Option<FindingDraft> {
    let mut nodes = Vec::from_iter(&facts.host.nodes);
    nodes.retain(|node| node.access == Access::Denied);
    nodes.retain(|node| facts.losses.iter().any(|loss| is_needed(facts, node, loss)));
    if nodes.is_empty() {
        return None;
    }
    let paths = wording::list(nodes.iter().map(|node| &node.path));
    let summary = format!("This user may not open {paths}");
    let mut draft = FindingDraft::new(
        FindingCode::NodePermission,
        Severity::Warning,
        paths,
        summary,
    );
    for loss in &facts.losses {
        if !nodes.iter().any(|node| is_needed(facts, node, loss)) {
            continue;
        }
        let drivers = facts.drivers_for(loss);
        if !drivers.is_empty() || !facts.lists_gpu {
            draft = draft.at_least(loss.severity);
        }
        let names = wording::missing_gpus(&loss.gpus);
        draft = draft.evidence(format!("OpenCL does not list {names}."));
        // Where a driver or another node is lacking too, that is a second cause.
        if !drivers.is_empty() && absent_nodes(facts, loss).is_empty() {
            let idle = drivers.iter().filter(|(_, driver)| !driver.failed());
            draft = draft
                .explains([loss.symptom])
                .explains(idle.map(|(index, _)| Symptom::Driver(*index)));
        }
    }
    for node in nodes.into_iter().take(wording::LONGEST_LIST) {
        draft = draft
            .evidence(mode_and_group(node))
            .fix(access::open_up(node, facts.host).afterwards());
    }
    Some(draft)
}

pub fn mode_and_group(node: &DeviceNode) -> String {
    let group = node.group.clone().unwrap_or(node.group_id.to_string());
    format!(
        "{} has mode {:04o} and group {group}.",
        node.path, node.mode
    )
}

fn absent_nodes<'a>(facts: &Facts, loss: &Loss<'a>) -> Vec<&'a str> {
    let mut absent = loss.absent_nodes(facts.host);
    let mut nodes = facts.host.nodes.iter();
    let has_kfd =
        nodes.any(|node| node.kind() == Some(NodeKind::Kfd) && node.access != Access::Filtered);
    if depends_on_rocm(facts, loss) && !has_kfd {
        absent.push("/dev/kfd");
    }
    absent
}

pub fn missing_nodes(facts: &Facts, loss: &Loss) -> Option<FindingDraft> {
    if loss.gpus.others_are_listed || !facts.is_awaited(loss) {
        return None;
    }
    let (host, vendor) = (facts.host, loss.gpus.vendor);
    let absent = absent_nodes(facts, loss);
    let paths = wording::list_if_any(&absent)?;

    let (place, fix) = match (host.sandbox, &host.scheduler) {
        (Some(sandbox), _) => (sandbox.name(), access::pass_in(sandbox, vendor, &absent)),
        (None, Some(scheduler)) => (
            "this job",
            FixStep::new(format!("Ask {scheduler} for a GPU.")),
        ),
        (None, None) if vendor == Vendor::Nvidia => {
            // With -u, the tool makes the nodes of the UVM module and no others.
            let step = FixStep::new("Have NVIDIA's tool create the nodes.")
                .run_as_root(host, "sudo nvidia-modprobe -c 0", &[])
                .run_as_root(host, "sudo nvidia-modprobe -c 0 -u", &[]);
            ("this system", step)
        }
        (None, None) => (
            "this system",
            advice::read_kernel_log("Look for the kernel driver's errors.", host),
        ),
    };
    // Whoever passes in one GPU, or none, leaves out the others on purpose.
    let gravest = match (facts.host.is_confined(), facts.lists_gpu) {
        (true, true) => Severity::Note,
        (true, false) => facts.error_unless_usable(Severity::Warning),
        (false, _) => facts.error_unless_gpu(Severity::Warning),
    };
    let summary = format!("The {} GPU is out of reach in {place}", vendor.name());
    let draft = FindingDraft::for_loss(facts, loss, FindingCode::NodeMissing, summary)
        .evidence(format!(
            "These device nodes are absent, or barred by a device filter: {paths}."
        ))
        .culprit(paths)
        .fix(fix);
    Some(draft.at_most(gravest))
}
