//! GPUs that are too old for the installed release of their driver, or too new for it.

use super::draft::FindingDraft;
use super::settings::use_rusticl;
use crate::doctor::advice::place::SoftwareSource;
use crate::doctor::advice::{drivers, packages};
use crate::doctor::code::FindingCode;
use crate::doctor::facts::{Facts, Loss};
use crate::doctor::finding::{FixStep, Severity};
use crate::doctor::gpus::MakerSupport;
use crate::snapshot::{Release, Runtime, Vendor};

/// For each kernel driver, a release of Mesa before which rusticl does not drive its GPUs.
const FIRST_RUSTICL: [(&str, &str); 7] = [
    ("amdgpu", "23.1"),
    ("radeon", "23.1"),
    ("panthor", "24.1"),
    ("msm", "24.1"),
    ("msm_dpu", "24.1"),
    ("v3d", "24.1"),
    ("asahi", "24.1"),
];

fn family_name(loss: &Loss) -> &'static str {
    loss.gpus.family().map_or("", |family| family.name)
}

/// GPUs for which neither their maker nor Mesa has an OpenCL driver today.
pub fn no_driver_at_all(facts: &Facts) -> Vec<FindingDraft> {
    let mut drafts = Vec::new();
    for loss in &facts.losses {
        let gpus = &loss.gpus;
        let reason = match (gpus.vendor, gpus.kernel_driver()) {
            (Vendor::Intel, _) if gpus.support() == Some(MakerSupport::Never) => {
                "Its generation is Gen7. Intel's driver and Mesa's rusticl start at Gen8, and \
                 Beignet, which served it, is no longer maintained."
            }
            (Vendor::Arm, Some("lima")) => {
                "It is a Mali-400 or Mali-450, which cannot run compute kernels."
            }
            (Vendor::Broadcom, _) if gpus.mesa_driver().is_none() => {
                "It is the VideoCore IV of a Raspberry Pi 3 or older. Only the experimental VC4CL \
                 serves it, which has to be built from source."
            }
            _ => continue,
        };
        let summary = format!(
            "The {} GPU is too old for any current OpenCL driver",
            gpus.vendor.name()
        );
        let mut draft =
            FindingDraft::for_loss(facts, loss, FindingCode::GpuTooOld, summary).evidence(reason);
        if facts.listed.is_empty() && !facts.is_present(Runtime::Pocl) {
            draft = draft
                .fix(packages::POCL.install("To run OpenCL on the CPU, install PoCL", facts.host));
        }
        drafts.push(draft.at_most(facts.error_unless_gpu(Severity::Note)));
    }
    drafts
}

/// NVIDIA's module does not bind to a GPU that it lacks, so this is looked at before the binding.
pub fn of_nvidias_driver(facts: &Facts) -> Vec<FindingDraft> {
    let of_module = facts
        .host
        .nvidia_module
        .as_deref()
        .and_then(Release::at_start_of);
    let Some(release) = of_module
        .as_ref()
        .or(facts.releases(Runtime::Nvidia).first().copied())
    else {
        return Vec::new();
    };
    let mut drafts = Vec::new();
    for loss in &facts.losses {
        if loss.gpus.vendor != Vendor::Nvidia || loss.is_passed_through() {
            continue;
        }
        match loss.gpus.support() {
            Some(MakerSupport::Since(first)) if release.is_before(first) => {
                drafts.push(driver_too_old(facts, loss, Runtime::Nvidia, release, first));
            }
            Some(MakerSupport::Until(last)) if release.is_after(last) => {
                let summary = format!("NVIDIA's driver {release} has dropped this GPU");
                let draft = FindingDraft::for_loss(facts, loss, FindingCode::GpuTooOld, summary)
                    .evidence(format!(
                        "It is a {} GPU, and the last series for those is {last}.",
                        family_name(loss)
                    ));
                // One module drives all NVIDIA GPUs, so an older series could cost the one that works.
                let fix =
                    (!loss.gpus.others_are_listed).then(|| drivers::older_nvidia_series(last));
                drafts.push(
                    draft
                        .fixes(fix)
                        .at_most(facts.error_unless_gpu(Severity::Warning)),
                );
            }
            _ => {}
        }
    }
    drafts
}

pub fn of_other_drivers(facts: &Facts) -> Vec<FindingDraft> {
    let draft = |loss| of_intel_or_rocm(facts, loss);
    facts.losses.iter().filter_map(draft).collect()
}

fn of_intel_or_rocm(facts: &Facts, loss: &Loss) -> Option<FindingDraft> {
    let runtime = loss
        .gpus
        .own_runtime()
        .filter(|runtime| *runtime != Runtime::Nvidia)?;
    facts.loaded(runtime)?;
    // Two releases may be installed side by side, and one that fits is enough.
    let releases = facts.releases(runtime);
    match loss.gpus.support()? {
        MakerSupport::Since(first) if releases.iter().all(|release| release.is_before(first)) => {
            Some(driver_too_old(
                facts,
                loss,
                runtime,
                releases.first()?,
                first,
            ))
        }
        MakerSupport::Until(last) if releases.iter().all(|release| release.is_after(last)) => Some(
            dropped(facts, loss, runtime, releases.first().copied(), last),
        ),
        _ => None,
    }
}

fn driver_too_old(
    facts: &Facts,
    loss: &Loss,
    runtime: Runtime,
    release: &Release,
    first: &str,
) -> FindingDraft {
    let name = runtime.name();
    let summary = format!("The installed release of {name}, {release}, is older than this GPU");
    let source = SoftwareSource::of(facts.host);
    let fix = if source.is_sealed() {
        packages::nothing_to_install(source)
    } else if runtime == Runtime::Rusticl {
        FixStep::new(
            "Install a newer Mesa, from your distribution's backports or its next release.",
        )
    } else {
        FixStep::new(format!(
            "Install a current release of {name}. If your distribution has none, take the maker's \
             own packages."
        ))
    };
    let generation = loss
        .gpus
        .family()
        .map_or(String::new(), |family| format!(", {}", family.name));
    let mut draft = FindingDraft::for_loss(facts, loss, FindingCode::DriverTooOld, summary)
        .evidence(format!(
            "No release before {first} has GPUs of its kind{generation}."
        ))
        .fix(fix);
    if let Some(library) = facts.installed(runtime) {
        draft = draft.culprit(&library.path);
    }
    draft
}

fn dropped(
    facts: &Facts,
    loss: &Loss,
    runtime: Runtime,
    release: Option<&Release>,
    last: &str,
) -> FindingDraft {
    let (name, host) = (runtime.name(), facts.host);
    let (summary, evidence) = match release {
        Some(release) => (
            format!("{name} has dropped this GPU"),
            format!("The installed release is {release}."),
        ),
        None => (
            format!("{name} lists nothing for this GPU, which its newer releases have dropped"),
            "Which release is installed could not be found out.".to_owned(),
        ),
    };
    let is_intel = runtime == Runtime::IntelGpu;
    let code = if is_intel {
        FindingCode::IntelLegacy
    } else {
        FindingCode::RocmSkipsGpu
    };
    let mut draft = FindingDraft::for_loss(facts, loss, code, summary)
        .evidence(format!(
            "Its generation is {}, which releases after {last} do not support.",
            family_name(loss)
        ))
        .evidence(evidence);
    if is_intel {
        let mut fix = drivers::install_intel_legacy(host);
        if release.is_none() {
            fix = fix.adding(&format!(
                "That helps only if the installed release is newer than {last}."
            ));
        }
        draft = draft.fix(fix);
    }
    draft.fixes(use_rusticl(facts, loss))
}

/// For GPUs that count on rusticl alone.
pub fn of_rusticl(facts: &Facts) -> Vec<FindingDraft> {
    let Some(release) = facts.releases(Runtime::Rusticl).first().copied() else {
        return Vec::new();
    };
    let mut drafts = Vec::new();
    for loss in facts.losses_of_runtime(Runtime::Rusticl) {
        let mut rows = FIRST_RUSTICL.iter();
        if let Some((_, first)) = rows.find(|(module, _)| loss.gpus.kernel_driver() == Some(module))
            && release.is_before(first)
        {
            drafts.push(driver_too_old(
                facts,
                loss,
                Runtime::Rusticl,
                release,
                first,
            ));
        }
    }
    drafts
}
