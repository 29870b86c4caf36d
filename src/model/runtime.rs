//! The well-known GPU makers and OpenCL drivers.

use super::file_name;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Vendor {
    Nvidia,
    Amd,
    Intel,
}

/// A family of OpenCL drivers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Runtime {
    Nvidia,
    Rocm,
    IntelGpu,
    IntelCpu,
    Pocl,
    Rusticl,
    Clover,
}

impl Vendor {
    pub const ALL: [Self; 3] = [Self::Nvidia, Self::Amd, Self::Intel];

    pub fn with_id(pci_id: u64) -> Option<Self> {
        match pci_id {
            0x10de => Some(Self::Nvidia),
            0x1002 => Some(Self::Amd),
            0x8086 => Some(Self::Intel),
            _ => None,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Nvidia => "NVIDIA",
            Self::Amd => "AMD",
            Self::Intel => "Intel",
        }
    }

    /// The maker's own driver for its GPUs.
    pub fn runtime(self) -> Runtime {
        match self {
            Self::Nvidia => Runtime::Nvidia,
            Self::Amd => Runtime::Rocm,
            Self::Intel => Runtime::IntelGpu,
        }
    }
}

impl Runtime {
    pub const ALL: [Self; 7] = [
        Self::Nvidia,
        Self::Rocm,
        Self::IntelGpu,
        Self::IntelCpu,
        Self::Pocl,
        Self::Rusticl,
        Self::Clover,
    ];

    /// The library's name on Linux.
    pub fn library(self) -> &'static str {
        match self {
            Self::Nvidia => "libnvidia-opencl.so.1",
            Self::Rocm => "libamdocl64.so",
            Self::IntelGpu => "libigdrcl.so",
            Self::IntelCpu => "libintelocl.so",
            Self::Pocl => "libpocl.so.2",
            Self::Rusticl => "libRusticlOpenCL.so.1",
            Self::Clover => "libMesaOpenCL.so.1",
        }
    }

    /// Whose library this is, of whichever version.
    pub fn of_library(path: &str) -> Option<Self> {
        let stem = |path| file_name(path).split(['.', '_']).next();
        let own = stem(path);
        Self::ALL
            .into_iter()
            .find(|runtime| stem(runtime.library()) == own)
    }

    pub fn vendor(self) -> Option<Vendor> {
        Vendor::ALL
            .into_iter()
            .find(|vendor| vendor.runtime() == self)
    }

    /// The variables that make it list fewer devices.
    pub fn hiding_variables(self) -> &'static [&'static str] {
        match self {
            Self::Nvidia => &["CUDA_VISIBLE_DEVICES"],
            Self::Rocm => &["ROCR_VISIBLE_DEVICES", "GPU_DEVICE_ORDINAL"],
            Self::IntelGpu => &["ZE_AFFINITY_MASK"],
            Self::Pocl => &["POCL_DEVICES"],
            Self::IntelCpu | Self::Rusticl | Self::Clover => &[],
        }
    }
}

/// What `RUSTICL_ENABLE` calls the Mesa driver for the GPUs of a kernel driver.
pub fn mesa_driver(kernel_driver: &str) -> Option<&'static str> {
    match kernel_driver {
        "amdgpu" | "radeon" => Some("radeonsi"),
        "i915" | "xe" => Some("iris"),
        "nouveau" => Some("nouveau"),
        "panfrost" | "panthor" => Some("panfrost"),
        "msm" | "msm_dpu" | "adreno" => Some("freedreno"),
        "asahi" => Some("asahi"),
        _ => None,
    }
}
