//! How much it matters that a GPU is missing.
//!
//! Many healthy machines have a GPU that OpenCL does not list. Beside a device that works, such a GPU
//! is an error only if its owner would expect it to be there.

use super::symptom::Symptom;
use crate::doctor::finding::Severity;
use crate::doctor::gpus::MissingGpus;
use crate::snapshot::{
    Access, DeviceSummary, Host, NodeKind, Runtime, Snapshot, TrialKind, Vendor,
};

/// The kernel drivers that hold a device for a virtual machine.
const PASSTHROUGH_DRIVERS: [&str; 4] = ["vfio-pci", "pci-stub", "pciback", "xen-pciback"];

/// Missing GPUs of one kind, and the weight of a finding that explains them.
pub struct Loss<'a> {
    pub gpus: MissingGpus<'a>,
    pub symptom: Symptom,
    pub severity: Severity,
    /// Whether a virtual machine, a container, a scheduler or a variable keeps them away.
    pub is_deliberate: bool,
}

pub fn find<'a>(snapshot: &Snapshot, host: &'a Host, listed: &[DeviceSummary]) -> Vec<Loss<'a>> {
    let mut losses = Vec::new();
    for (index, gpus) in MissingGpus::find(snapshot, host).into_iter().enumerate() {
        let is_deliberate = is_kept_away(&gpus, snapshot, host);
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
    let is_unwanted = gpus.is_integrated() || is_obsolete;
    if listed.is_empty() {
        Severity::Error
    } else if is_deliberate && lists_gpu {
        Severity::Note
    } else if is_deliberate || (is_unwanted && gpus.listed_twins == 0) {
        Severity::Warning
    } else {
        Severity::Error
    }
}

fn is_kept_away(gpus: &MissingGpus, snapshot: &Snapshot, host: &Host) -> bool {
    if is_passed_through(gpus) {
        return true;
    }
    let hiding_variables = gpus
        .own_runtime()
        .map_or(&[][..], Runtime::hiding_variables);
    let is_hidden = hiding_variables
        .iter()
        .any(|name| host.variable(name).is_some());
    if !gpus.others_are_listed {
        return (host.is_confined() && !absent_nodes(gpus, host).is_empty())
            || (host.scheduler.is_some() && is_hidden);
    }

    // Containers and batch jobs see the whole bus, and are given a part of it.
    let is_given_a_part = host.is_confined()
        || host
            .nodes
            .iter()
            .any(|node| node.access == Access::Filtered)
        || host
            .variable("NVIDIA_VISIBLE_DEVICES")
            .is_some_and(|value| value != "all")
        || host
            .variable("RUSTICL_ENABLE")
            .is_some_and(|value| value.contains(':'));
    is_given_a_part || (is_hidden && !variables_hide_nothing(gpus, snapshot))
}

/// Whether trials have shown that their driver lists no more without the variables that hide devices.
fn variables_hide_nothing(gpus: &MissingGpus, snapshot: &Snapshot) -> bool {
    let mut was_tried = false;
    for trial in snapshot
        .trials
        .iter()
        .filter(|trial| trial.change == TrialKind::Unhidden)
    {
        let library = trial.sole_library().unwrap_or_default();
        if Runtime::of_library(library) == gpus.own_runtime() {
            if trial.devices.len() > snapshot.devices_from(library).count() {
                return false;
            }
            was_tried = true;
        }
    }
    was_tried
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

    /// The most that a finding on them weighs, where their owner may well have chosen to do
    /// without. Nobody does without one card out of several of a model.
    pub fn gravest_if_chosen(&self, otherwise: Severity) -> Severity {
        if self.gpus.listed_twins > 0 {
            self.severity
        } else {
            otherwise
        }
    }

    pub fn absent_nodes(&self, host: &Host) -> Vec<&'a str> {
        absent_nodes(&self.gpus, host)
    }
}
