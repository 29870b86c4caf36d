//! The code of each kind of finding, with its meaning. Scripts rely on codes, so none ever changes.

use std::fmt;

use serde::{Serialize, Serializer};

/// A link in the chain that leads from a GPU to a kernel that runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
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
    /// The one application that was asked about.
    Program,
}

/// Defines [`FindingCode`] from rows of a variant, its name, its link and its meaning.
macro_rules! finding_codes {
    ($($variant:ident $name:literal $link:ident $meaning:literal)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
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
        "The GPU is bound to no kernel driver, or to one that its OpenCL driver cannot use."
    SecureBoot "secure-boot" KernelDriver
        "NVIDIA's module is installed and not loaded, and the kernel takes signed modules only."
    NvidiaVersionMismatch "nvidia-version-mismatch" KernelDriver
        "NVIDIA's kernel module and its library differ in version."
    WrongKernelDriver "wrong-kernel-driver" KernelDriver
        "The installed OpenCL driver was made for another kernel driver or another chip than this one."
    NvidiaUvm "nvidia-uvm" DeviceNode
        "The node /dev/nvidia-uvm is absent, or the NVIDIA GPU is gone after a suspend."
    NodePermission "node-permission" DeviceNode
        "The user may not open a device node that a missing GPU or a failing driver needs."
    NodeMissing "node-missing" DeviceNode
        "A device node is absent, most often because a container or a job was not given the GPU."
    GpuPoweredOff "gpu-powered-off" Gpu
        "A card does not answer on the bus, because it is switched off or has failed."
    DisplayOnly "display-only" Gpu
        "The only graphics are a server's console, a virtual display or a chip from before OpenCL."
    GpuTooOld "gpu-too-old" Gpu
        "No current OpenCL driver serves the GPU, or the installed release has dropped it."
    IntelSmallBar "intel-small-bar" Gpu
        "An Intel card is missing, and Resizable BAR is off."
    NoLoader "no-loader" Loader
        "There is no loader, or a file that does not work stands in its place."
    NoLoaderLink "no-loader-link" Loader
        "There is a libOpenCL.so.1 and no libOpenCL.so, which a few programs open."
    LoaderIgnoresVariable "loader-ignores-variable" Loader
        "This loader ignores a variable, or reads it in another form."
    LoaderShadowed "loader-shadowed" Loader
        "Another loader is found before the distribution's."
    CondaLoader "conda-loader" Loader
        "The active conda environment has a loader of its own, which does not see the system's drivers."
    LayerFault "layer-fault" Loader
        "OpenCL fails with a layer, and works without it."
    VendorsFolder "vendors-folder" Registration
        "The loader reads another folder than the system's, or one that is absent or closed."
    IcdMalformed "icd-malformed" Registration
        "An .icd file has stray characters, is empty or unreadable, or has been renamed."
    IcdNotADriver "icd-not-a-driver" Registration
        "An .icd file or a registry entry names a loader, or a library that is no driver."
    RegistryEntryIgnored "registry-entry-ignored" Registration
        "On Windows, a driver's entry in the registry is disabled, has the wrong type, or awaits a restart."
    NotRegistered "not-registered" Registration
        "A driver is installed, and no .icd file names it."
    NoRuntime "no-runtime" Registration
        "No OpenCL driver is installed for a GPU."
    RegisteredTwice "registered-twice" Registration
        "One library is registered more than once."
    LibraryMissing "library-missing" DriverLibrary
        "The library that an .icd file or a registry entry names is not there."
    DependencyMissing "dependency-missing" DriverLibrary
        "A driver needs a library that is not there, at load or later."
    DependencyOffPath "dependency-off-path" DriverLibrary "A library that a driver needs is installed where the dynamic linker does not look."
    LibraryNotLoaded "library-not-loaded" DriverLibrary
        "The dynamic linker or the loader refuses a driver's library for another reason."
    OtherWordSize "other-word-size" DriverLibrary
        "An .icd file is for 32-bit programs, so a 64-bit program passes it over."
    FilePermission "file-permission" DriverLibrary
        "A driver names a file that the user may not open."
    LibraryShadowed "library-shadowed" DriverLibrary
        "A library from the search path or from an application takes the place of the one that drivers need."
    PreloadFault "preload-fault" DriverLibrary
        "OpenCL fails with a library in LD_PRELOAD, and works without it."
    DriverFault "driver-fault" DriverLibrary
        "A driver crashes, hangs or ends the program."
    DriversFailAlike "drivers-fail-alike" DriverLibrary
        "Several drivers fail in the same way, and the cause that they share was not found."
    DriversFailTogether "drivers-fail-together" DriverLibrary
        "Drivers that each work alone bring the program down together."
    DriverConflict "driver-conflict" DriverLibrary
        "A driver has devices alone that it lacks beside the others."
    DriverTooOld "driver-too-old" DriverLibrary
        "The installed release of a driver is older than the GPU."
    DriverMessage "driver-message" DriverLibrary
        "A driver offers no platform, and prints something that may say why."
    DevicesNotListed "devices-not-listed" Platform
        "A platform fails when it is asked for its devices."
    EmptyPlatform "empty-platform" Platform
        "A platform has no device, which stops some programs if it comes first."
    IntelNewKernel "intel-new-kernel" Platform
        "An old release of Intel's driver finds no GPU on Linux 6.8 or later."
    IntelLegacy "intel-legacy" Platform
        "Intel's driver has no device for a GPU of Gen8 to Gen11, which its usual packages lack from 24.35 on."
    HiddenByVariable "hidden-by-variable" Device
        "A variable such as CUDA_VISIBLE_DEVICES hides devices."
    BrokenByVariable "broken-by-variable" Device
        "A driver fails with a variable such as HSA_OVERRIDE_GFX_VERSION, and works without it."
    RusticlOff "rusticl-off" Device
        "rusticl has a device once RUSTICL_ENABLE names its driver."
    PoclCache "pocl-cache" Device
        "PoCL cannot write to its cache, so it has no device."
    FolderReadOnly "folder-read-only" Device
        "A driver cannot write to its cache or to the folder for temporary files."
    RocmPreVega "rocm-pre-vega" Device
        "ROCm has the GPU once ROC_ENABLE_PRE_VEGA=1 is set."
    RocmNeedsOverride "rocm-needs-override" Device
        "ROCm works once HSA_OVERRIDE_GFX_VERSION names a related chip."
    RocmSkipsGpu "rocm-skips-gpu" Device
        "ROCm has dropped the GPU or never had it, or the kernel's compute driver has skipped it."
    WslNoGpu "wsl-no-gpu" Device
        "Under WSL 2, no driver lists a GPU."
    GpuNotListed "gpu-not-listed" Device
        "A GPU is missing, and no known cause fits."
    ListedTwice "listed-twice" Device
        "Two platforms list the same GPU."
    NoUsableDevice "no-usable-device" Device
        "There is no usable device, and no other error says why."
    NvidiaNoNvvm "nvidia-no-nvvm" SelfTest
        "NVIDIA's driver builds no kernel, and its compiler libnvidia-nvvm is absent."
    CloverNoLibclc "clover-no-libclc" SelfTest
        "Mesa builds no kernel, because a file of libclc is absent."
    PoclNoLinker "pocl-no-linker" SelfTest
        "PoCL builds kernels, and finds no linker to launch them with."
    BuildFileMissing "build-file-missing" SelfTest
        "A build log names a header, a library or a tool that is absent."
    CompilerTooOld "compiler-too-old" SelfTest "A driver's compiler does not know the processor or the GPU that it is to build for."
    NoCompiler "no-compiler" SelfTest
        "A device, such as an FPGA, builds no kernels from source."
    SelfTestFailed "self-test-failed" SelfTest
        "A context, a build or a launch fails, or a kernel's result is wrong."
    ProgramDoesNotStart "program-does-not-start" Program
        "The dynamic linker cannot start the program."
    ProgramNoLoader "program-no-loader" Program
        "The program looks for an OpenCL loader, and finds none that it can use."
    ProgramOldLoader "program-old-loader" Program "The program gets a loader that lacks functions which it needs."
    ProgramWordSize "program-word-size" Program
        "The program is 32-bit and the loader or the drivers are 64-bit, or the other way round."
    ProgramLacksDriver "program-lacks-driver" Program
        "A driver that works for clexplore is not loaded in the program."
    ProgramLacksVariable "program-lacks-variable" Program "The program gets its devices once it has a variable that the shell has."
    ProgramNoAccess "program-no-access" Program
        "The program's user, groups or private /dev keep it from a GPU's device nodes."
    ProgramSandboxed "program-sandboxed" Program
        "The program runs in a sandbox that has its own files and drivers."
    ProgramOutdated "program-outdated" Program
        "The program still runs a driver that has since been replaced."
    ProgramStartedEarly "program-started-early" Program "The program is older than a GPU's device node, and does not have that node open."
    ProgramCrashed "program-crashed" Program
        "The program was ended by a signal."
    ProgramNoOpencl "program-no-opencl" Program
        "The program was not seen to use OpenCL."
    ProgramUsesNoDevice "program-uses-no-device" Program
        "The program asked for platforms or devices, and made no context."
    ProgramPassesOverGpu "program-passes-over-gpu" Program
        "The machine has a GPU that works, and the program used another kind of device."
    ProgramBuildFailed "program-build-failed" Program
        "The program's kernels did not build."
    ProgramCallFailed "program-call-failed" Program
        "The program was refused a context, a buffer, a launch or another of its requests."
    ProgramHoldsNoGpu "program-holds-no-gpu" Program
        "A running process has a GPU's driver loaded, and none of that GPU's device nodes open."
    ProgramSeesLess "program-sees-less" Program
        "Devices vanish under the program's libraries and variables, and no single one was found to be the cause."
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
