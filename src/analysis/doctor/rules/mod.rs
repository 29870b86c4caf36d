//! The rules, in the order in which they get to explain a symptom: what a trial proved, then what is plainly
//! broken, then what is likely, and last that no cause was found. A code has several rows where its
//! cases weigh differently.

mod access;
mod amd;
mod faults;
mod hardware;
mod intel;
mod kernels;
mod loader;
mod nvidia;
mod platforms;
mod registration;
mod report;
mod settings;

use super::Link::{
    self, Device, DeviceNode, DriverLibrary, Gpu, KernelDriver, Loader, Platform, Registration,
    SelfTest,
};
use super::case::Case;
use super::finding::Draft;

pub struct Rule {
    pub code: &'static str,
    pub link: Link,
    pub check: fn(&Case) -> Vec<Draft>,
}

const fn rule(code: &'static str, link: Link, check: fn(&Case) -> Vec<Draft>) -> Rule {
    Rule { code, link, check }
}

pub const RULES: &[Rule] = &[
    rule("no-loader", Loader, loader::missing),
    rule("icd-malformed", Registration, registration::malformed),
    rule("icd-not-a-driver", Registration, registration::not_a_driver),
    rule("driver-fault", DriverLibrary, faults::of_one_driver),
    rule("driver-fault", DriverLibrary, report::crash),
    rule("drivers-fail-together", DriverLibrary, faults::together),
    rule("loader-ignores-variable", Loader, loader::ignored_variable),
    rule("vendors-folder", Registration, loader::closed_folder),
    rule("vendors-folder", Registration, loader::wrong_folder),
    rule("driver-conflict", DriverLibrary, faults::conflict),
    rule(
        "library-missing",
        DriverLibrary,
        registration::library_missing,
    ),
    rule(
        "dependency-missing",
        DriverLibrary,
        registration::dependency_missing,
    ),
    rule(
        "library-not-loaded",
        DriverLibrary,
        registration::not_loaded,
    ),
    rule("library-missing", DriverLibrary, report::library_missing),
    rule("library-not-loaded", DriverLibrary, report::not_loaded),
    rule("not-registered", Registration, registration::unregistered),
    rule("loader-shadowed", Loader, loader::shadowed),
    rule("hidden-by-variable", Device, settings::hidden),
    rule("pocl-cache", Device, settings::pocl_cache),
    rule("rocm-pre-vega", Device, amd::pre_vega),
    rule("intel-new-kernel", Platform, intel::new_kernel),
    rule("rusticl-off", Device, settings::rusticl_for_gpus),
    rule("no-kernel-driver", KernelDriver, hardware::no_kernel_driver),
    rule(
        "nvidia-version-mismatch",
        KernelDriver,
        nvidia::version_mismatch,
    ),
    rule("node-missing", DeviceNode, access::missing),
    rule("no-runtime", Registration, hardware::no_runtime),
    rule("node-permission", DeviceNode, access::permission),
    rule("nvidia-uvm", DeviceNode, nvidia::uvm),
    rule("rocm-skips-gpu", Device, amd::skipped),
    rule("intel-legacy", Platform, intel::legacy),
    rule("wsl-no-gpu", Device, hardware::wsl),
    rule("gpu-not-listed", Device, hardware::unexplained),
    rule("nvidia-no-nvvm", SelfTest, kernels::no_nvvm),
    rule("clover-no-libclc", SelfTest, kernels::no_libclc),
    rule("pocl-no-linker", SelfTest, kernels::no_linker),
    rule("self-test-failed", SelfTest, kernels::failed),
    rule("devices-not-listed", Platform, platforms::refuses_devices),
    rule("icd-malformed", Registration, registration::set_aside),
    rule("rusticl-off", Device, settings::rusticl_as_last_resort),
    rule("no-usable-device", Device, platforms::nothing_usable),
    rule("rusticl-off", Device, settings::rusticl_as_extra),
    rule(
        "registered-twice",
        Registration,
        platforms::registered_twice,
    ),
    rule("listed-twice", Device, platforms::listed_twice),
    rule("no-compiler", SelfTest, kernels::no_compiler),
    rule("empty-platform", Platform, platforms::empty),
    rule("display-only", Gpu, hardware::display_only),
    rule("no-loader-link", Loader, loader::no_link),
];
