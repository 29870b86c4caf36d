//! GPUs that are too old for the installed release of their driver, or too new for it.

use super::draft::FindingDraft;
use super::nvidia::OTHERS_DEPEND_ON_IT;
use super::rusticl::use_rusticl;
use super::{clues, rusticl};
use crate::doctor::advice::place::SoftwareSource;
use crate::doctor::advice::{drivers, nvidia, packages};
use crate::doctor::code::FindingCode;
use crate::doctor::facts::{Facts, Loss};
use crate::doctor::finding::{FixStep, Severity};
use crate::doctor::gpus::MakerSupport;
use crate::snapshot::{Driver, Release, Runtime, Vendor};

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
pub fn no_driver_at_all(facts: &Facts, loss: &Loss) -> Option<FindingDraft> {
    let gpus = &loss.gpus;
    let reason = gpus.why_no_driver_serves()?;
    let summary = format!(
        "The {} GPU is too old for any current OpenCL driver",
        gpus.vendor.name()
    );
    let mut draft =
        FindingDraft::for_loss(facts, loss, FindingCode::GpuTooOld, summary).evidence(reason);
    if facts.listed.is_empty() && !facts.is_present(Runtime::Pocl) {
        draft =
            draft.fix(packages::POCL.install("To run OpenCL on the CPU, install PoCL", facts.host));
    }
    Some(draft.at_most(facts.error_unless_gpu(Severity::Note)))
}

pub fn misfit(facts: &Facts, loss: &Loss) -> Option<FindingDraft> {
    of_nvidia(facts, loss)
        .or_else(|| of_intel_or_rocm(facts, loss))
        .or_else(|| of_rusticl(facts, loss))
}

pub fn of_nvidia(facts: &Facts, loss: &Loss) -> Option<FindingDraft> {
    if loss.gpus.vendor != Vendor::Nvidia {
        return None;
    }
    let of_module = facts
        .host
        .nvidia_module
        .as_deref()
        .and_then(Release::at_start_of);
    let release = of_module.or(facts.releases(Runtime::Nvidia).first().copied().cloned())?;
    // One module drives all NVIDIA GPUs, so another series could cost the one that works.
    let others_work = loss.gpus.others_are_listed;
    match loss.gpus.support()? {
        MakerSupport::Since(first) if release.is_before(first) => {
            let mut fix = nvidia::fitting_series("Install NVIDIA's driver", loss.gpus.family());
            if others_work {
                fix = fix.adding(OTHERS_DEPEND_ON_IT);
            }
            Some(too_old(facts, loss, Runtime::Nvidia, &release, first).fix(fix))
        }
        MakerSupport::Until(last) if release.is_after(last) => {
            let summary = format!("NVIDIA's driver {release} has dropped this GPU");
            let name = family_name(loss);
            let fix = nvidia::fitting_series("Install NVIDIA's driver", loss.gpus.family());
            let draft = FindingDraft::for_loss(facts, loss, FindingCode::GpuTooOld, summary)
                .evidence(format!(
                    "It is a {name} GPU, and the last series for those is {last}."
                ))
                .fixes((!others_work).then_some(fix));
            Some(draft.at_most(facts.error_unless_gpu(Severity::Warning)))
        }
        _ => None,
    }
}

fn of_intel_or_rocm(facts: &Facts, loss: &Loss) -> Option<FindingDraft> {
    let runtime = loss
        .gpus
        .own_runtime()
        .filter(|runtime| *runtime != Runtime::Nvidia)?;
    facts.loaded(runtime)?;
    // Intel's legacy driver bears the number of the release that dropped its GPUs.
    let is_legacy = |(_, driver): (_, &Driver)| driver.library.contains("_legacy");
    let has_legacy = runtime == Runtime::IntelGpu && facts.drivers().any(is_legacy);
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
        // A release that lists their twins has not dropped them.
        _ if has_legacy || loss.gpus.listed_twins > 0 => None,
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
    too_old(facts, loss, runtime, release, first).fix(fix)
}

fn too_old(
    facts: &Facts,
    loss: &Loss,
    runtime: Runtime,
    release: &Release,
    first: &str,
) -> FindingDraft {
    let name = runtime.name();
    let summary = format!("The installed release of {name}, {release}, is older than this GPU");
    let generation = loss
        .gpus
        .family()
        .map_or(String::new(), |family| format!(", {}", family.name));
    let mut draft = FindingDraft::for_loss(facts, loss, FindingCode::DriverTooOld, summary)
        .evidence(format!(
            "No release before {first} has GPUs of its kind{generation}."
        ));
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
    draft = draft.fixes(use_rusticl(facts, loss));
    match release {
        Some(_) => draft,
        None => clues::add_for_loss(draft, facts, loss),
    }
}

/// For GPUs that count on rusticl alone.
fn of_rusticl(facts: &Facts, loss: &Loss) -> Option<FindingDraft> {
    let release = *facts.releases(Runtime::Rusticl).first()?;
    let mut rows = FIRST_RUSTICL.iter();
    let (_, first) = rows.find(|(module, _)| loss.gpus.kernel_driver() == Some(module))?;
    let mut awaiting = facts.losses_of_runtime(Runtime::Rusticl).into_iter();
    let counts_on_it = awaiting.any(|other| other.symptom == loss.symptom);
    (counts_on_it && release.is_before(first) && rusticl::lists(facts, loss).is_none())
        .then(|| driver_too_old(facts, loss, Runtime::Rusticl, release, first))
}
