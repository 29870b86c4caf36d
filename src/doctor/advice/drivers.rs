//! Which OpenCL driver to install for a GPU, and from where.

use super::packages::{self, Package};
use super::place::{SoftwareSource, release_of};
use super::{environment, nvidia};
use crate::doctor::finding::FixStep;
use crate::doctor::gpus::{MakerSupport, MissingGpus};
use crate::snapshot::{Host, Runtime, Vendor};

const INTELS_RELEASES: &str = "https://github.com/intel/compute-runtime/releases";

/// The drivers that could list these GPUs, the best first.
pub fn for_gpus(gpus: &MissingGpus, host: &Host) -> Vec<FixStep> {
    let source = SoftwareSource::of(host);
    if source.is_sealed() && gpus.vendor != Vendor::Nvidia {
        let mut steps = vec![packages::nothing_to_install(source)];
        if source == SoftwareSource::Flatpak {
            steps.extend(use_rusticl(gpus, host));
        }
        return steps;
    }
    let mut steps = Vec::new();
    match (gpus.own_runtime(), gpus.support()) {
        (Some(Runtime::Rocm), Some(MakerSupport::Until(_))) | (None, _) => {}
        (Some(Runtime::IntelGpu), Some(MakerSupport::Until(_))) => {
            steps.push(intel_for_old_gpu(host))
        }
        (Some(runtime), support) => {
            let step = install(runtime, &format!("Install {}", runtime.name()), host);
            steps.extend(step.map(|step| with_first_release(step, runtime, support)));
        }
    }
    if gpus.vendor != Vendor::Intel || !has_intels_package(host) {
        steps.extend(use_rusticl(gpus, host));
    }
    steps
}

/// Distributions that are still in wide use have releases from before the newest GPUs.
fn with_first_release(step: FixStep, runtime: Runtime, support: Option<MakerSupport>) -> FixStep {
    match support {
        Some(MakerSupport::Since(first)) if runtime != Runtime::Nvidia => {
            step.adding(&format!("No release before {first} has this GPU."))
        }
        _ => step,
    }
}

/// Installs a driver, if it is known where to get it. `advice` is a sentence without its full stop.
pub fn install(runtime: Runtime, advice: &str, host: &Host) -> Option<FixStep> {
    let source = SoftwareSource::of(host);
    Some(match runtime {
        Runtime::Nvidia => nvidia::install(advice, host),
        _ if source.is_sealed() => packages::nothing_to_install(source),
        Runtime::Rocm if source == SoftwareSource::NixOs => packages::ROCM.install(advice, host),
        Runtime::Rocm => packages::ROCM
            .install(advice, host)
            .adding("If your distribution lacks it, use AMD's own repository."),
        Runtime::IntelGpu => {
            let step = packages::INTEL.install(advice, host);
            let is_undated_debian =
                source == SoftwareSource::Debian && release_of(host, "debian").is_none();
            if !has_intels_package(host) {
                step.adding(&format!("Take it from {INTELS_RELEASES}."))
            } else if is_undated_debian {
                step.adding(&format!(
                    "Debian 13 has no such package: there, take it from {INTELS_RELEASES}."
                ))
            } else {
                step
            }
        }
        Runtime::Pocl => packages::POCL.install(advice, host),
        Runtime::Rusticl | Runtime::Clover => packages::MESA.install(advice, host),
        Runtime::Mali => FixStep::new(format!(
            "{advice} from the board's maker, in the build for this chip and this kernel. Mesa's \
             rusticl cannot use Arm's own kernel driver."
        )),
        Runtime::Adreno => FixStep::new(format!(
            "{advice} from the board's maker. Mesa's rusticl cannot use the kgsl kernel driver."
        )),
        Runtime::IntelCpu => return None,
    })
}

fn has_intels_package(host: &Host) -> bool {
    packages::INTEL.name_on(host).is_some()
}

/// For a GPU of Gen8 to Gen11, where no driver of Intel's is installed yet.
fn intel_for_old_gpu(host: &Host) -> FixStep {
    let source = SoftwareSource::of(host);
    let has_old_release = match source {
        SoftwareSource::Debian => matches!(release_of(host, "debian"), Some("11" | "12")),
        SoftwareSource::Ubuntu => {
            let version = host
                .distribution
                .as_ref()
                .and_then(|own| own.version.as_deref());
            matches!(version, Some("20.04" | "22.04" | "24.04"))
        }
        _ => false,
    };
    if has_old_release {
        return packages::INTEL.install("Install Intel's driver", host);
    }
    let mut step =
        install_intel_legacy(host).adding("The usual packages lack this GPU from 24.35 on.");
    if source != SoftwareSource::NixOs && has_intels_package(host) {
        let package = packages::INTEL.name_in(source);
        step = step.adding(&format!(
            "If your distribution's {package} is older than that, it works too."
        ));
    }
    step
}

/// Intel keeps release 24.35 alive, as its legacy driver, for the GPUs that its usual packages dropped then.
pub fn install_intel_legacy(host: &Host) -> FixStep {
    const ADVICE: &str = "Install Intel's legacy driver";
    let from_intel = format!("intel-opencl-icd-legacy1 from {INTELS_RELEASES}");
    match SoftwareSource::of(host) {
        source if source.is_sealed() => packages::nothing_to_install(source),
        SoftwareSource::NixOs => {
            let package = Package {
                nixos: "hardware.graphics.extraPackages = [ pkgs.intel-compute-runtime-legacy1 ];",
                ..packages::INTEL
            };
            package.install(ADVICE, host)
        }
        SoftwareSource::Arch => FixStep::new(format!(
            "{ADVICE}, intel-compute-runtime-legacy from the AUR."
        )),
        SoftwareSource::Debian if release_of(host, "debian").is_none() => FixStep::new(format!(
            "{ADVICE}: intel-opencl-icd-legacy in Debian sid, and otherwise {from_intel}."
        )),
        _ => FixStep::new(format!("{ADVICE}, {from_intel}.")),
    }
}

/// Installs and switches on Mesa's rusticl, if it has a driver for these GPUs.
pub fn use_rusticl(gpus: &MissingGpus, host: &Host) -> Option<FixStep> {
    let mesa_driver = gpus.mesa_driver()?;
    let switch_on = |advice| environment::set(advice, "RUSTICL_ENABLE", mesa_driver, host);
    match SoftwareSource::of(host) {
        SoftwareSource::Snap => None,
        SoftwareSource::Flatpak => Some(switch_on(
            "A recent Flatpak runtime has Mesa's rusticl, which may drive this GPU once it is \
             switched on.",
        )),
        _ if host.libraries_of(Runtime::Rusticl).next().is_some() => Some(switch_on(
            "A newer release of Mesa's rusticl than the installed one may drive this GPU. It has \
             to be switched on.",
        )),
        _ => {
            let mut step = packages::MESA.install("Install Mesa's rusticl", host);
            let switched_on =
                switch_on("A recent release should drive this GPU once it is switched on.");
            step.commands.extend(switched_on.commands);
            Some(step.adding(&switched_on.advice))
        }
    }
}
