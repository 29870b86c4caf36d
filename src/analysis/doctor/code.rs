//! The code of each kind of finding, with its meaning. Scripts rely on codes, so none ever changes.

use std::fmt;

use serde::{Serialize, Serializer};

/// A link in the chain that leads from a GPU to a kernel that runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Link {
    Gpu,
    KernelDriver,
    DeviceNode,
    Loader,
    Registration,
    DriverLibrary,
    Platform,
    Device,
    SelfTest,
}

/// Defines [`FindingCode`] from rows of a variant, its name, its link and its meaning.
macro_rules! finding_codes {
    ($($variant:ident $name:literal $link:ident $meaning:literal)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum FindingCode {
            $(#[doc = $meaning] $variant,)*
        }

        impl FindingCode {
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            /// The name that reports and JSON show, such as `no-loader`.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }

            /// The link of the chain that a finding with this code is counted against.
            pub fn link(self) -> Link {
                match self {
                    $(Self::$variant => Link::$link,)*
                }
            }

            /// What the code means, in one sentence.
            pub fn meaning(self) -> &'static str {
                match self {
                    $(Self::$variant => $meaning,)*
                }
            }
        }
    };
}

finding_codes! {
    NoKernelDriver "no-kernel-driver" KernelDriver
        "The GPU is bound to no kernel driver, to vfio-pci or to nouveau."
    NvidiaVersionMismatch "nvidia-version-mismatch" KernelDriver
        "NVIDIA's kernel module and library differ in version."
    NvidiaUvm "nvidia-uvm" DeviceNode
        "/dev/nvidia-uvm is absent, or the GPU is gone after a suspend."
    NodePermission "node-permission" DeviceNode
        "The user may not open a device node of a missing GPU."
    NodeMissing "node-missing" DeviceNode
        "A container, sandbox or job lacks the device nodes."
    DisplayOnly "display-only" Gpu
        "The only graphics are a server's console, a virtual display or a chip without a common driver."
    NoLoader "no-loader" Loader
        "There is no loader, or a file that does not work stands in its place."
    NoLoaderLink "no-loader-link" Loader
        "There is a libOpenCL.so.1 and no libOpenCL.so."
    LoaderIgnoresVariable "loader-ignores-variable" Loader
        "This loader ignores a variable, or reads it in another form."
    LoaderShadowed "loader-shadowed" Loader
        "Another loader wins over the distribution's."
    VendorsFolder "vendors-folder" Registration
        "The loader reads another folder than the system's, or one that is absent or closed."
    IcdMalformed "icd-malformed" Registration
        "An .icd file has stray characters, is empty or unreadable, or has the wrong suffix."
    IcdNotADriver "icd-not-a-driver" Registration
        "An .icd file names a loader, or a library that is no driver."
    NotRegistered "not-registered" Registration
        "A well-known driver is installed and no .icd file names it."
    NoRuntime "no-runtime" Registration
        "No OpenCL driver is installed for a GPU."
    RegisteredTwice "registered-twice" Registration
        "One library is registered more than once."
    LibraryMissing "library-missing" DriverLibrary
        "The registered library is not there."
    DependencyMissing "dependency-missing" DriverLibrary
        "The driver needs a library that is not there."
    LibraryNotLoaded "library-not-loaded" DriverLibrary
        "The dynamic linker or the loader refuses the library for another reason."
    DriverFault "driver-fault" DriverLibrary
        "A driver crashes, hangs or ends the program."
    DriversFailTogether "drivers-fail-together" DriverLibrary
        "Drivers that each work alone bring the program down together."
    DriverConflict "driver-conflict" DriverLibrary
        "A driver has devices alone that it lacks beside the others."
    DevicesNotListed "devices-not-listed" Platform
        "A platform fails when asked for its devices."
    EmptyPlatform "empty-platform" Platform
        "A platform has no device."
    HiddenByVariable "hidden-by-variable" Device
        "A variable such as CUDA_VISIBLE_DEVICES hides devices."
    RusticlOff "rusticl-off" Device
        "rusticl has a device once RUSTICL_ENABLE names its driver."
    PoclCache "pocl-cache" Device
        "PoCL cannot write its cache."
    RocmPreVega "rocm-pre-vega" Device
        "ROCm has the GPU once ROC_ENABLE_PRE_VEGA=1 is set."
    RocmSkipsGpu "rocm-skips-gpu" Device
        "ROCm has dropped the GPU, or the kernel's compute driver has skipped it."
    IntelNewKernel "intel-new-kernel" Platform
        "An old release of Intel's driver finds no GPU on Linux 6.8 or later."
    IntelLegacy "intel-legacy" Platform
        "Intel's driver has no device for a GPU of Gen8 to Gen11."
    WslNoGpu "wsl-no-gpu" Device
        "Under WSL 2, no driver lists a GPU."
    GpuNotListed "gpu-not-listed" Device
        "A GPU is missing and no known cause fits."
    ListedTwice "listed-twice" Device
        "Two platforms list one GPU."
    NoUsableDevice "no-usable-device" Device
        "There is no device, and no other error says why."
    NvidiaNoNvvm "nvidia-no-nvvm" SelfTest
        "NVIDIA's driver fails to build with no log, and libnvidia-nvvm is absent."
    CloverNoLibclc "clover-no-libclc" SelfTest
        "Clover's build log names a missing *-mesa3d.bc file."
    PoclNoLinker "pocl-no-linker" SelfTest
        "PoCL builds kernels and finds no ld to launch them."
    NoCompiler "no-compiler" SelfTest
        "A device, such as an FPGA, builds no kernels from source."
    SelfTestFailed "self-test-failed" SelfTest
        "A context, a build or a launch fails, or the result is wrong."
}

impl fmt::Display for FindingCode {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl Serialize for FindingCode {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}
