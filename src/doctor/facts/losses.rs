//! How much it matters that a GPU is missing.
//!
//! Many healthy machines have a GPU that OpenCL does not list. Beside a device that works, such a GPU
//! is an error only if its owner would expect it to be there.

use super::symptom::Symptom;
use crate::doctor::finding::Severity;
use crate::doctor::gpus::MissingGpus;
use crate::snapshot::{Access, DeviceSummary, Host, NodeKind, Runtime, Snapshot, Vendor};

/// The kernel drivers that hold a device for a virtual machine.
const PASSTHROUGH_DRIVERS: [&str; 4] = ["vfio-pci", "pci-stub", "pciback", "xen-pciback"];

/// Missing GPUs of one kind, and the weight of a finding that explains them.
pub struct Loss<'a> {
    pub gpus: MissingGpus<'a>,
    pub symptom: Symptom,
    pub severity: Severity,
    /// Whether a virtual machine, a container or a scheduler keeps them away.
    pub is_deliberate: bool,
}

pub fn find<'a>(snapshot: &Snapshot, host: &'a Host, listed: &[DeviceSummary]) -> Vec<Loss<'a>> {
    let mut losses = Vec::new();
    for (index, gpus) in MissingGpus::find(snapshot, host).into_iter().enumerate() {
        let is_deliberate = is_kept_away(&gpus, host);
        losses.push(Loss {
            severity: severity(&gpus, is_deliberate, listed),
            symptom: Symptom::MissingGpus(index),
            is_deliberate,
            gpus,
        });
    }
    losses
}

fn severity(gpus: &MissingGpus, is_deliberate: bool, listed: &[DeviceSummary]) -> Severity {
    let lists_gpu = listed.iter().any(|device| device.gpu);
    let is_obsolete = gpus.family().is_some_and(|family| family.is_obsolete());
    if listed.is_empty() {
        Severity::Error
    } else if is_deliberate && lists_gpu {
        Severity::Note
    } else if is_deliberate || gpus.others_are_listed || gpus.is_integrated() || is_obsolete {
        Severity::Warning
    } else {
        Severity::Error
    }
}

fn is_kept_away(gpus: &MissingGpus, host: &Host) -> bool {
    if is_passed_through(gpus) {
        return true;
    }
    let hiding_variables = gpus
        .own_runtime()
        .map_or(&[][..], Runtime::hiding_variables);
    let is_hidden = hiding_variables
        .iter()
        .any(|name| host.variable(name).is_some());

    (host.is_confined() && !absent_nodes(gpus, host).is_empty())
        || (host.scheduler.is_some() && is_hidden)
}

fn is_passed_through(gpus: &MissingGpus) -> bool {
    let driver = gpus.kernel_driver();
    driver.is_some_and(|driver| PASSTHROUGH_DRIVERS.contains(&driver))
}

/// The nodes that any driver needs for these GPUs and that are absent or barred by a device filter.
fn absent_nodes<'a>(gpus: &MissingGpus<'a>, host: &Host) -> Vec<&'a str> {
    let mut reachable = Vec::from_iter(&host.nodes);
    reachable.retain(|node| node.access != Access::Filtered);
    let has = |kind| reachable.iter().any(|node| node.kind() == Some(kind));

    let mut absent = Vec::new();
    if gpus.vendor == Vendor::Nvidia && gpus.kernel_driver() != Some("nouveau") {
        if !has(NodeKind::NvidiaControl) {
            absent.push("/dev/nvidiactl");
        }
        if !has(NodeKind::NvidiaGpu) {
            absent.push("/dev/nvidia0");
        }
    } else if !reachable.iter().any(|node| gpus.may_have_node(node)) {
        absent.push(gpus.board_node().unwrap_or("/dev/dri/renderD*"));
    }
    absent
}

impl<'a> Loss<'a> {
    pub fn is_passed_through(&self) -> bool {
        is_passed_through(&self.gpus)
    }

    pub fn absent_nodes(&self, host: &Host) -> Vec<&'a str> {
        absent_nodes(&self.gpus, host)
    }
}
