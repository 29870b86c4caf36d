//! Which GPUs should be OpenCL devices, and which of those are not.

use std::collections::HashSet;

use super::case::Case;
use super::finding::{Draft, Severity, Topic};
use super::wording;
use crate::model::{DeviceNode, DeviceSummary, Gpu, Host, Snapshot, Subject, Vendor};

/// One maker's GPUs that OpenCL does not list.
#[derive(Clone)]
pub struct Loss<'a> {
    pub vendor: Vendor,
    /// Empty where only a device node gives them away.
    pub gpus: Vec<&'a Gpu>,
    /// Whether others of this maker are listed.
    pub partial: bool,
}

pub fn losses<'a>(snapshot: &Snapshot, host: &'a Host) -> Vec<Loss<'a>> {
    let loss = |vendor| {
        let mut gpus: Vec<_> = host
            .gpus_of(vendor)
            .filter(|gpu| can_compute(gpu))
            .collect();
        let own = snapshot
            .devices()
            .filter(|at| gpu_vendor(&DeviceSummary::from(*at)) == Some(vendor));
        let listed: HashSet<_> = own
            .map(|at| at.device.pci_address())
            .collect::<Option<_>>()?;
        if listed.is_empty() {
            let has_node = vendor == Vendor::Nvidia && host.nodes.iter().any(is_nvidia_gpu);
            return (has_node || !gpus.is_empty()).then_some(Loss {
                vendor,
                gpus,
                partial: false,
            });
        }
        // Virtual machines can show a driver other addresses than the bus has, and then nothing can be told.
        let agrees = listed.is_subset(&gpus.iter().map(|gpu| &*gpu.address).collect());
        gpus.retain(|gpu| !listed.contains(&*gpu.address));
        (agrees && !gpus.is_empty()).then_some(Loss {
            vendor,
            gpus,
            partial: true,
        })
    };
    Vendor::ALL.into_iter().filter_map(loss).collect()
}

impl Case<'_> {
    pub fn losses(&self) -> impl Iterator<Item = Loss<'_>> {
        self.losses.iter().cloned()
    }

    pub fn loss(&self, vendor: Vendor) -> Option<Loss<'_>> {
        self.losses
            .iter()
            .find(|loss| loss.vendor == vendor)
            .cloned()
    }

    /// The loss, if it is of all this maker's GPUs.
    pub fn total_loss(&self, vendor: Vendor) -> Option<Loss<'_>> {
        self.loss(vendor).filter(|loss| !loss.partial)
    }
}

impl Loss<'_> {
    /// The part of it that meets a test, if any does.
    pub fn only(mut self, test: impl Fn(&Gpu) -> bool) -> Option<Self> {
        self.gpus.retain(|gpu| test(gpu));
        (!self.gpus.is_empty()).then_some(self)
    }

    pub fn name(&self) -> String {
        match self.gpus[..] {
            [] => format!("the {} GPU", self.vendor.name()),
            _ => wording::list(self.gpus.iter().map(|gpu| describe(gpu))),
        }
    }

    pub fn sentence(&self) -> String {
        format!("OpenCL does not list {}.", self.name())
    }

    pub fn severity(&self) -> Severity {
        if self.partial {
            Severity::Warning
        } else {
            Severity::Error
        }
    }

    /// Starts a finding that accounts for this loss.
    pub fn blame(&self, culprit: impl Into<String>, summary: impl Into<String>) -> Draft {
        Draft::new(self.severity(), culprit, summary)
            .evidence(self.sentence())
            .about([Topic::Gpus(self.vendor)])
    }

    /// As [`Self::blame`], where the GPUs themselves are the culprit.
    pub fn blame_gpus(&self, summary: impl Into<String>) -> Draft {
        self.blame(self.name(), summary)
    }
}

pub fn gpu_vendor(device: &DeviceSummary) -> Option<Vendor> {
    Vendor::with_id(device.vendor_id).filter(|_| device.gpu)
}

/// The GPUs on the bus that could be OpenCL devices, if the bus was seen.
pub fn on_the_bus(host: &Host) -> Option<impl Iterator<Item = &Gpu>> {
    Some(host.gpus.as_ref()?.iter().filter(|gpu| can_compute(gpu)))
}

/// `NVIDIA 10de:2335 at 0000:c3:00.0`.
pub fn describe(gpu: &Gpu) -> String {
    let maker = gpu
        .vendor()
        .map(|vendor| format!("{} ", vendor.name()))
        .unwrap_or_default();
    format!(
        "{maker}{:04x}:{:04x} at {}",
        gpu.vendor_id, gpu.device_id, gpu.address
    )
}

/// False for the graphics of a server's management chip, virtual displays, and chips from before OpenCL.
pub fn can_compute(gpu: &Gpu) -> bool {
    const AMD_SERVER_DISPLAYS: [u16; 3] = [0x4752, 0x5159, 0x515e];
    match gpu.vendor() {
        Some(Vendor::Nvidia) => true,
        Some(Vendor::Amd) => !AMD_SERVER_DISPLAYS.contains(&gpu.device_id),
        Some(Vendor::Intel) => {
            let before_gen8 = matches!(gpu.device_id, 0..=0x0aff | 0x0be0..=0x0fff | 0x2500..=0x2fff | 0xa001 | 0xa011);
            !before_gen8 || is_intel_gen8_to_11(gpu)
        }
        None => false,
    }
}

/// Broadwell to Ice Lake, and the Atoms of their time.
pub fn is_intel_gen8_to_11(gpu: &Gpu) -> bool {
    let families = [
        0x16, 0x19, 0x1a, 0x22, 0x31, 0x3e, 0x45, 0x4e, 0x59, 0x5a, 0x87, 0x8a, 0x9b,
    ];
    gpu.vendor() == Some(Vendor::Intel)
        && (families.contains(&(gpu.device_id >> 8)) || gpu.device_id == 0x0a84)
}

/// Polaris, Fiji, Tonga and Vega M.
pub fn is_amd_gfx8(gpu: &Gpu) -> bool {
    gpu.vendor() == Some(Vendor::Amd)
        && matches!(gpu.device_id, 0x67c0..=0x67ff | 0x6920..=0x694f | 0x6980..=0x699f | 0x6fdf | 0x7300 | 0x730f)
}

/// Whether this is one of `/dev/nvidia0` and its siblings.
pub fn is_nvidia_gpu(node: &DeviceNode) -> bool {
    node.path
        .strip_prefix("/dev/nvidia")
        .is_some_and(|number| number.parse::<u32>().is_ok())
}
