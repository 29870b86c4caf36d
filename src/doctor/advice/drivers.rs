//! Which OpenCL driver to install for a GPU, and from where.

use super::packages::{self, Package};
use super::place::SoftwareSource;
use super::{access, environment};
use crate::doctor::finding::FixStep;
use crate::doctor::gpus::{MakerSupport, MissingGpus};
use crate::snapshot::{Host, Runtime, Sandbox, Vendor};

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
        (Some(Runtime::Nvidia), Some(MakerSupport::Until(last)))
            if host.nvidia_module.is_none() =>
        {
            steps.push(older_nvidia_series(last));
        }
        (Some(runtime), support) => {
            let step = install(runtime, &format!("Install {}", runtime.name()), host);
            steps.extend(step.map(|step| with_first_release(step, runtime, support)));
        }
    }
    if gpus.vendor != Vendor::Intel || is_debian_13(host) {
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
        Runtime::Nvidia => install_nvidia(advice, host),
        _ if source.is_sealed() => packages::nothing_to_install(source),
        Runtime::Rocm if source == SoftwareSource::NixOs => packages::ROCM.install(advice, host),
        Runtime::Rocm => packages::ROCM
            .install(advice, host)
            .adding("If your distribution lacks it, use AMD's own repository."),
        Runtime::IntelGpu if is_debian_13(host) => FixStep::new(format!(
            "{advice} from {INTELS_RELEASES}. Debian 13 has no package of it."
        )),
        Runtime::IntelGpu if source == SoftwareSource::Debian && debian_release(host).is_none() => {
            let step = packages::INTEL.install(advice, host);
            step.adding(&format!(
                "Debian 13 has no such package: there, take it from {INTELS_RELEASES}."
            ))
        }
        Runtime::IntelGpu => packages::INTEL.install(advice, host),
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

/// Debian's own release number. Its rolling branches, testing and sid, have none.
fn debian_release(host: &Host) -> Option<u32> {
    let distribution = host.distribution.as_ref()?;
    let version = distribution.version.as_ref()?;
    version
        .parse()
        .ok()
        .filter(|_| distribution.ids.first().is_some_and(|id| id == "debian"))
}

fn is_debian_13(host: &Host) -> bool {
    debian_release(host) == Some(13)
}

/// NVIDIA's libraries must match the kernel module, so a sandbox gets them from its host.
fn install_nvidia(advice: &str, host: &Host) -> FixStep {
    match host.sandbox {
        Some(Sandbox::Flatpak) => {
            let advice = "Flatpak needs its own copy of NVIDIA's driver, in the host's version. \
                          Fetch it on the host.";
            return FixStep::new(advice).run("flatpak update", &[]);
        }
        Some(Sandbox::Lxc) => {
            return FixStep::new(
                "Inside the container, install NVIDIA's libraries in exactly the host's version, \
                 without the kernel module.",
            );
        }
        Some(sandbox) => return access::pass_in(sandbox, Vendor::Nvidia, &[]),
        None => {}
    }
    // Ubuntu has a package for each series of the driver.
    let series = host
        .nvidia_module
        .as_deref()
        .and_then(|version| version.split('.').next());
    let ubuntu = format!("libnvidia-compute-{}", series.unwrap_or("SERIES"));
    let package = Package {
        ubuntu: &ubuntu,
        ..packages::NVIDIA
    };
    match SoftwareSource::of(host) {
        SoftwareSource::Ubuntu if series.is_none() => {
            FixStep::new(format!("{advice}.")).run_as_root(host, "sudo ubuntu-drivers install", &[])
        }
        SoftwareSource::Debian => package.install(advice, host).adding("It is in non-free."),
        SoftwareSource::Fedora => package.install(advice, host).adding("It is in RPM Fusion."),
        SoftwareSource::Suse => package
            .install(advice, host)
            .adding("It is in NVIDIA's repository."),
        _ => package.install(advice, host),
    }
}

pub fn older_nvidia_series(last: &str) -> FixStep {
    FixStep::new(format!(
        "Install NVIDIA's driver of the series {last}, which is the last that has this GPU."
    ))
}

/// For a GPU of Gen8 to Gen11, where no driver of Intel's is installed yet.
fn intel_for_old_gpu(host: &Host) -> FixStep {
    let source = SoftwareSource::of(host);
    let has_old_release = match source {
        SoftwareSource::Debian => debian_release(host).is_some_and(|release| release <= 12),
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
    let mut step = install_intel_legacy(host).adding("Releases after 24.35 have dropped this GPU.");
    if source != SoftwareSource::NixOs && !is_debian_13(host) {
        let package = packages::INTEL.name_in(source);
        step = step.adding(&format!(
            "If your distribution's {package} is not newer than that, it works too."
        ));
    }
    step
}

/// Intel keeps release 24.35 alive, as its legacy driver, for the GPUs that later releases dropped.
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
        SoftwareSource::Debian if debian_release(host).is_none() => FixStep::new(format!(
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
