//! What is known of GPUs from their ids, and which of a machine's GPUs OpenCL does not list.

mod family;
mod missing;

pub use self::family::{GpuFamily, MakerSupport};
pub use self::missing::{GpuHardware, MissingGpus};
use crate::snapshot::{Gpu, Host, Vendor};

impl Gpu {
    pub fn family(&self) -> Option<&'static GpuFamily> {
        GpuFamily::of(self.vendor()?, self.device_id)
    }

    pub fn support(&self) -> Option<MakerSupport> {
        Some(self.family()?.support)
    }

    /// False for a server's console, a virtual display, and a chip from before OpenCL.
    pub fn can_compute(&self) -> bool {
        self.vendor().is_some() && self.support() != Some(MakerSupport::DisplayOnly)
    }

    /// Whether it is part of the processor, so that the machine has it whether it is wanted or not.
    pub fn is_integrated(&self) -> bool {
        match self.vendor() {
            Some(Vendor::Intel) => !matches!(self.device_id >> 8, 0x0b | 0x49 | 0x4f | 0x56 | 0xe2),
            Some(Vendor::Amd) => matches!(self.device_id, 0x1100..=0x19ff | 0x9600..=0x99ff),
            _ => false,
        }
    }

    /// What `RUSTICL_ENABLE` calls the Mesa driver for it, if rusticl can drive it.
    pub fn mesa_driver(&self) -> Option<&'static str> {
        let usual = mesa_driver(self.kernel_driver.as_deref()?);
        match (self.vendor()?, self.family()) {
            _ if !self.can_compute() => None,
            // Only the cards from before GCN have no other kernel driver than radeon.
            (Vendor::Amd, Some(family)) if family.kernel_driver == "radeon" => Some("r600"),
            (Vendor::Intel, Some(family)) if family.support == MakerSupport::Never => None,
            _ => usual,
        }
    }
}

impl Host {
    /// The GPUs on the PCI bus that could be OpenCL devices.
    pub fn compute_gpus(&self) -> impl Iterator<Item = &Gpu> {
        self.gpus.iter().flatten().filter(|gpu| gpu.can_compute())
    }

    pub fn gpus_of(&self, vendor: Vendor) -> impl Iterator<Item = &Gpu> {
        self.compute_gpus()
            .filter(move |gpu| gpu.vendor() == Some(vendor))
    }
}

/// What `RUSTICL_ENABLE` calls the Mesa driver for the GPUs of a kernel driver.
///
/// For `radeon` it depends on the card, which [`Gpu::mesa_driver`] knows.
pub fn mesa_driver(kernel_driver: &str) -> Option<&'static str> {
    match kernel_driver {
        "amdgpu" | "radeon" => Some("radeonsi"),
        "i915" | "xe" => Some("iris"),
        "nouveau" => Some("nouveau"),
        "panfrost" | "panthor" => Some("panfrost"),
        "msm" | "msm_dpu" | "msm_mdp" | "adreno" => Some("freedreno"),
        "v3d" => Some("v3d"),
        "asahi" => Some("asahi"),
        _ => None,
    }
}
