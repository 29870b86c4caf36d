//! GPUs that are there, and that OpenCL does not list.

use super::intel;
use crate::analysis::doctor::case::Case;
use crate::analysis::doctor::finding::{Draft, Severity};
use crate::analysis::doctor::fix::Step;
use crate::analysis::doctor::gpus::{
    Loss, can_compute, describe, is_amd_gfx8, is_intel_gen8_to_11,
};
use crate::analysis::doctor::{packages, wording};
use crate::model::{Gpu, TrialKind, Vendor, mesa_driver};

pub fn no_kernel_driver(case: &Case) -> Vec<Draft> {
    let draft = |loss: Loss| {
        let (module, others): (_, &[_]) = match loss.vendor {
            Vendor::Nvidia => ("nvidia", &[]),
            Vendor::Amd => ("amdgpu", &["radeon"]),
            Vendor::Intel => ("i915", &["xe"]),
        };
        let is_driven = |gpu: &Gpu| {
            gpu.kernel_driver
                .as_deref()
                .is_some_and(|own| own == module || others.contains(&own))
        };
        // A sandbox can show the bus without its driver links.
        let has_module = loss.vendor == Vendor::Nvidia
            && case.host.nvidia_module.is_some()
            && case.host.node("/dev/nvidiactl").is_some();
        let count = loss.gpus.len();
        let loss =
            loss.only(|gpu| !is_driven(gpu) && (gpu.kernel_driver.is_some() || !has_module))?;
        let maker = loss.vendor.name();
        let draft = match loss.gpus[0].kernel_driver.as_deref() {
            None => {
                let advice = format!("Load the {module} module, on the host if this is a container. If that fails, the kernel's log says why.");
                let fix = Step::new(advice).run_as_root(case.host, "sudo modprobe {}", &[module]);
                loss.blame_gpus(format!("No kernel driver is bound to the {maker} GPU"))
                    .fix(fix)
                    .at_most(case.unless_gpu(Severity::Warning))
            }
            Some("nouveau") => loss.blame_gpus("The NVIDIA GPU is bound to nouveau, which NVIDIA's OpenCL cannot use")
                .fix(Step::new("Install NVIDIA's own kernel driver in the way that your distribution describes."))
                .fix(use_rusticl(case, &loss))
                .at_most(case.unless_gpu(Severity::Warning)),
            Some(other) => loss.blame_gpus(format!("The {maker} GPU is bound to {other}, not to {module}"))
                .fix(Step::new(format!("Unless it is kept for a virtual machine, take it out of the settings of {other}, on the kernel's command line or in /etc/modprobe.d, and reboot.")))
                .at_most(case.unless_gpu(Severity::Note)),
        };
        Some(if loss.gpus.len() < count {
            draft.alongside_others()
        } else {
            draft
        })
    };
    case.losses().filter_map(draft).collect()
}

pub fn no_runtime(case: &Case) -> Vec<Draft> {
    let draft = |loss: Loss| {
        let (host, runtime, maker) = (case.host, loss.vendor.runtime(), loss.vendor.name());
        if case.installed(runtime).is_some() || case.is_registered(runtime) {
            return None;
        }
        let is_old_intel = loss.gpus.iter().any(|gpu| is_intel_gen8_to_11(gpu));
        let is_old_amd = loss
            .gpus
            .iter()
            .any(|gpu| is_amd_gfx8(gpu) || gpu.kernel_driver.as_deref() == Some("radeon"));
        let proviso = if is_old_intel {
            ", if your distribution has 24.35 or older"
        } else {
            ""
        };
        let own =
            packages::install_runtime(runtime, &format!("Install {maker}'s driver{proviso}"), host);
        let mut fixes = Vec::from_iter(own.filter(|_| !is_old_amd));
        fixes.extend(is_old_intel.then(intel::install_legacy));
        fixes.extend((loss.vendor == Vendor::Amd).then(|| use_rusticl(case, &loss)));
        let draft = loss.blame_gpus(format!("No OpenCL driver is installed for the {maker} GPU"));
        let draft = draft.evidence(format!(
            "{} is neither registered nor in the usual folders.",
            runtime.library()
        ));
        // Many a laptop leaves its second GPU without one.
        Some(
            draft
                .fixes(fixes)
                .at_most(case.unless_gpu(Severity::Warning)),
        )
    };
    case.losses()
        .filter(|loss| !loss.partial)
        .filter_map(draft)
        .collect()
}

pub fn use_rusticl(case: &Case, loss: &Loss) -> Step {
    let was_tried = case.trials(TrialKind::RusticlEnabled).next().is_some();
    let advice = if was_tried {
        "A newer release of Mesa's rusticl may drive it"
    } else {
        "Mesa's rusticl may drive it"
    };
    let step = packages::MESA.install(advice, case.host);
    match loss
        .gpus
        .iter()
        .find_map(|gpu| mesa_driver(gpu.kernel_driver.as_ref()?))
    {
        Some(driver) => step.run("export RUSTICL_ENABLE={}", &[driver]),
        None => step,
    }
}

pub fn wsl(case: &Case) -> Vec<Draft> {
    if case.host.node("/dev/dxg").is_none() || case.lists_gpu() {
        return Vec::new();
    }
    let advice = "For an Intel GPU, Intel's driver works under WSL 2. For an NVIDIA GPU no fix is known: run the program \
                  on Windows itself, or follow https://github.com/microsoft/WSL/issues/6951.";
    let draft = Draft::new(
        case.unless_usable(Severity::Warning),
        "/dev/dxg",
        "Under WSL 2, no OpenCL driver reaches the GPU",
    );
    let evidence =
        "WSL 2 shares GPUs through /dev/dxg. CUDA can work that way while OpenCL lists no GPU.";
    vec![draft.evidence(evidence).fix(Step::new(advice))]
}

pub fn unexplained(case: &Case) -> Vec<Draft> {
    let draft = |loss: Loss| {
        let maker = loss.vendor.name();
        if loss.partial {
            // Containers and batch jobs see the whole bus and are given a part of it.
            return loss
                .blame_gpus(format!("OpenCL lists only some of the {maker} GPUs"))
                .at_most(Severity::Note);
        }
        let driver = case.loaded(loss.vendor.runtime());
        loss.blame_gpus(format!(
            "The {maker} GPU is missing, and no known cause fits"
        ))
        .evidences(
            driver.map(|driver| format!("{} loads, and offers no device for it.", driver.library)),
        )
        .fix(Step::kernel_log(
            "Check that this release of the driver supports this GPU, and read the kernel's log.",
            case.host,
        ))
    };
    let is_unregistered =
        |runtime| case.installed(runtime).is_some() && !case.is_registered(runtime);
    case.losses()
        .filter(|loss| !is_unregistered(loss.vendor.runtime()))
        .map(draft)
        .collect()
}

/// Said only where someone may be wondering why there is no GPU.
pub fn display_only(case: &Case) -> Vec<Draft> {
    let displays = wording::list(
        case.host
            .gpus
            .iter()
            .flatten()
            .filter(|gpu| !can_compute(gpu))
            .map(describe),
    );
    if displays.is_empty()
        || case.lists_gpu()
        || !case.losses.is_empty()
        || case.host.node("/dev/dxg").is_some()
    {
        return Vec::new();
    }
    let draft = Draft::new(
        Severity::Note,
        &displays,
        format!("No OpenCL driver is expected for {displays}"),
    );
    vec![draft.evidence("It is a virtual display, a server's console, or a chip that the common drivers do not cover.")]
}
