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

use super::case::Case;
use super::code::FindingCode;
use super::finding::Draft;

pub struct Rule {
    pub code: FindingCode,
    pub check: fn(&Case) -> Vec<Draft>,
}

const fn rule(code: FindingCode, check: fn(&Case) -> Vec<Draft>) -> Rule {
    Rule { code, check }
}

pub const RULES: &[Rule] = &[
    rule(FindingCode::NoLoader, loader::missing),
    rule(FindingCode::IcdMalformed, registration::malformed),
    rule(FindingCode::IcdNotADriver, registration::not_a_driver),
    rule(FindingCode::DriverFault, faults::of_one_driver),
    rule(FindingCode::DriverFault, report::crash),
    rule(FindingCode::DriversFailTogether, faults::together),
    rule(FindingCode::LoaderIgnoresVariable, loader::ignored_variable),
    rule(FindingCode::VendorsFolder, loader::closed_folder),
    rule(FindingCode::VendorsFolder, loader::wrong_folder),
    rule(FindingCode::DriverConflict, faults::conflict),
    rule(FindingCode::LibraryMissing, registration::library_missing),
    rule(
        FindingCode::DependencyMissing,
        registration::dependency_missing,
    ),
    rule(FindingCode::LibraryNotLoaded, registration::not_loaded),
    rule(FindingCode::LibraryMissing, report::library_missing),
    rule(FindingCode::LibraryNotLoaded, report::not_loaded),
    rule(FindingCode::NotRegistered, registration::unregistered),
    rule(FindingCode::LoaderShadowed, loader::shadowed),
    rule(FindingCode::HiddenByVariable, settings::hidden),
    rule(FindingCode::PoclCache, settings::pocl_cache),
    rule(FindingCode::RocmPreVega, amd::pre_vega),
    rule(FindingCode::IntelNewKernel, intel::new_kernel),
    rule(FindingCode::RusticlOff, settings::rusticl_for_gpus),
    rule(FindingCode::NoKernelDriver, hardware::no_kernel_driver),
    rule(FindingCode::NvidiaVersionMismatch, nvidia::version_mismatch),
    rule(FindingCode::NodeMissing, access::missing),
    rule(FindingCode::NoRuntime, hardware::no_runtime),
    rule(FindingCode::NodePermission, access::permission),
    rule(FindingCode::NvidiaUvm, nvidia::uvm),
    rule(FindingCode::RocmSkipsGpu, amd::skipped),
    rule(FindingCode::IntelLegacy, intel::legacy),
    rule(FindingCode::WslNoGpu, hardware::wsl),
    rule(FindingCode::GpuNotListed, hardware::unexplained),
    rule(FindingCode::NvidiaNoNvvm, kernels::no_nvvm),
    rule(FindingCode::CloverNoLibclc, kernels::no_libclc),
    rule(FindingCode::PoclNoLinker, kernels::no_linker),
    rule(FindingCode::SelfTestFailed, kernels::failed),
    rule(FindingCode::DevicesNotListed, platforms::refuses_devices),
    rule(FindingCode::IcdMalformed, registration::set_aside),
    rule(FindingCode::RusticlOff, settings::rusticl_as_last_resort),
    rule(FindingCode::NoUsableDevice, platforms::nothing_usable),
    rule(FindingCode::RusticlOff, settings::rusticl_as_extra),
    rule(FindingCode::RegisteredTwice, platforms::registered_twice),
    rule(FindingCode::ListedTwice, platforms::listed_twice),
    rule(FindingCode::NoCompiler, kernels::no_compiler),
    rule(FindingCode::EmptyPlatform, platforms::empty),
    rule(FindingCode::DisplayOnly, hardware::display_only),
    rule(FindingCode::NoLoaderLink, loader::no_link),
];
