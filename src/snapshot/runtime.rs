//! The well-known GPU makers and OpenCL drivers, and the variables that those drivers read.

use super::paths::file_name;

/// A maker of GPUs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Vendor {
    Nvidia,
    Amd,
    Intel,
    Arm,
    Qualcomm,
    Broadcom,
    Apple,
    Vivante,
    Imagination,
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
    Mali,
    Adreno,
}

impl Vendor {
    /// The makers whose GPUs sit on the PCI bus. The others' are part of a board's main chip.
    pub const ON_PCI: [Self; 3] = [Self::Nvidia, Self::Amd, Self::Intel];

    pub fn with_pci_id(id: u64) -> Option<Self> {
        match id {
            0x10de => Some(Self::Nvidia),
            0x1002 => Some(Self::Amd),
            0x8086 => Some(Self::Intel),
            _ => None,
        }
    }

    /// The maker of the GPU on a board, if this kernel driver is one for such a GPU.
    pub fn of_board_driver(kernel_driver: &str) -> Option<Self> {
        match kernel_driver {
            "mali" | "panfrost" | "panthor" | "lima" => Some(Self::Arm),
            "kgsl" | "msm" | "msm_dpu" | "msm_mdp" | "adreno" => Some(Self::Qualcomm),
            "v3d" | "vc4" | "vc4-drm" => Some(Self::Broadcom),
            "asahi" => Some(Self::Apple),
            "galcore" | "etnaviv" => Some(Self::Vivante),
            "pvrsrvkm" | "powervr" => Some(Self::Imagination),
            _ => None,
        }
    }

    /// The name that goes before "GPU".
    pub fn name(self) -> &'static str {
        match self {
            Self::Nvidia => "NVIDIA",
            Self::Amd => "AMD",
            Self::Intel => "Intel",
            Self::Arm => "Mali",
            Self::Qualcomm => "Adreno",
            Self::Broadcom => "Raspberry Pi",
            Self::Apple => "Apple",
            Self::Vivante => "Vivante",
            Self::Imagination => "PowerVR",
        }
    }

    /// The maker's own driver for its GPUs, if it is a well-known one.
    pub fn runtime(self) -> Option<Runtime> {
        Runtime::ALL
            .into_iter()
            .find(|runtime| runtime.vendor() == Some(self))
    }
}

impl Runtime {
    pub const ALL: [Self; 9] = [
        Self::Nvidia,
        Self::Rocm,
        Self::IntelGpu,
        Self::IntelCpu,
        Self::Pocl,
        Self::Rusticl,
        Self::Clover,
        Self::Mali,
        Self::Adreno,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Nvidia => "NVIDIA's driver",
            Self::Rocm => "ROCm",
            Self::IntelGpu => "Intel's driver",
            Self::IntelCpu => "Intel's CPU driver",
            Self::Pocl => "PoCL",
            Self::Rusticl => "rusticl",
            Self::Clover => "Clover",
            Self::Mali => "Arm's libmali",
            Self::Adreno => "Qualcomm's driver",
        }
    }

    /// The library's usual name on Linux.
    pub fn library(self) -> &'static str {
        match self {
            Self::Nvidia => "libnvidia-opencl.so.1",
            Self::Rocm => "libamdocl64.so",
            Self::IntelGpu => "libigdrcl.so",
            Self::IntelCpu => "libintelocl.so",
            Self::Pocl => "libpocl.so.2",
            Self::Rusticl => "libRusticlOpenCL.so.1",
            Self::Clover => "libMesaOpenCL.so.1",
            Self::Mali => "libmali.so",
            Self::Adreno => "libOpenCL_adreno.so.1",
        }
    }

    /// Whose library this is, of whichever version or variant.
    pub fn of_library(path: &str) -> Option<Self> {
        let name = file_name(path);
        // Board makers name Arm's library after the chip, as in `libmali-valhall-g610-g6p0-gbm.so`.
        if name.to_lowercase().starts_with("libmali") {
            return Some(Self::Mali);
        }
        let stem = name.split('.').next()?.trim_end_matches("_legacy1");
        Self::ALL
            .into_iter()
            .find(|runtime| runtime.library().split('.').next() == Some(stem))
    }

    /// Whose registration a file is, going by its name alone.
    pub fn of_icd_file(path: &str) -> Option<Self> {
        match file_name(path).split(['.', '_']).next()? {
            "nvidia" => Some(Self::Nvidia),
            "amdocl64" => Some(Self::Rocm),
            "intel" => Some(Self::IntelGpu),
            "pocl" => Some(Self::Pocl),
            "rusticl" => Some(Self::Rusticl),
            "mesa" => Some(Self::Clover),
            "mali" => Some(Self::Mali),
            "adreno" => Some(Self::Adreno),
            _ => None,
        }
    }

    /// The maker whose own GPU driver this is.
    pub fn vendor(self) -> Option<Vendor> {
        match self {
            Self::Nvidia => Some(Vendor::Nvidia),
            Self::Rocm => Some(Vendor::Amd),
            Self::IntelGpu => Some(Vendor::Intel),
            Self::Mali => Some(Vendor::Arm),
            Self::Adreno => Some(Vendor::Qualcomm),
            Self::IntelCpu | Self::Pocl | Self::Rusticl | Self::Clover => None,
        }
    }

    pub fn is_mesa(self) -> bool {
        matches!(self, Self::Rusticl | Self::Clover)
    }

    /// The variables that make it list fewer devices.
    pub fn hiding_variables(self) -> &'static [&'static str] {
        match self {
            Self::Nvidia => &["CUDA_VISIBLE_DEVICES"],
            Self::Rocm => &["ROCR_VISIBLE_DEVICES", "GPU_DEVICE_ORDINAL"],
            Self::IntelGpu => &["ZE_AFFINITY_MASK"],
            Self::Pocl => &["POCL_DEVICES"],
            _ => &[],
        }
    }

    /// The variables that change how it works, and that break it when they are set wrongly.
    pub fn tuning_variables(self) -> &'static [&'static str] {
        match self {
            Self::Nvidia => &[
                "CUDA_CACHE_PATH",
                "CUDA_MPS_PIPE_DIRECTORY",
                "CUDA_DEVICE_ORDER",
            ],
            Self::Rocm => &[
                GFX_OVERRIDE,
                "HIP_VISIBLE_DEVICES",
                "HSA_ENABLE_SDMA",
                "HSA_XNACK",
                "HSA_TOOLS_LIB",
                "ROCM_PATH",
                "AMD_OCL_BUILD_OPTIONS",
                "AMD_OCL_BUILD_OPTIONS_APPEND",
            ],
            Self::IntelGpu => &["NEOReadDebugKeys", "ZE_FLAT_DEVICE_HIERARCHY"],
            Self::IntelCpu => &["CL_CONFIG_DEVICES", "CL_CONFIG_CPU_TARGET_ARCH"],
            Self::Pocl => &[
                "POCL_EXTRA_BUILD_FLAGS",
                "POCL_LLVM_CPU_NAME",
                "POCL_WORK_GROUP_METHOD",
            ],
            Self::Rusticl | Self::Clover => &[
                "RUSTICL_DEVICE_TYPE",
                "RUSTICL_FEATURES",
                "RUSTICL_CL_VERSION",
                "MESA_LOADER_DRIVER_OVERRIDE",
                "GALLIUM_DRIVER",
            ],
            Self::Mali | Self::Adreno => &[],
        }
    }
}

/// Makes ROCm treat every GPU as the chip that it names.
pub const GFX_OVERRIDE: &str = "HSA_OVERRIDE_GFX_VERSION";
