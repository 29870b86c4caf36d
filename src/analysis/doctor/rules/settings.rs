//! Variables that hide devices, and drivers that need one to show theirs.

use std::cmp::Reverse;

use crate::analysis::doctor::case::Case;
use crate::analysis::doctor::finding::{Draft, Severity, Topic};
use crate::analysis::doctor::fix::Step;
use crate::analysis::doctor::gains::Gain;
use crate::analysis::doctor::wording;
use crate::model::{Runtime, TrialKind};

pub fn hidden(case: &Case) -> Vec<Draft> {
    let mut gains: Vec<_> = case.gains(TrialKind::Unhidden).collect();
    // For each driver, the fewest variables that bring back the most.
    gains.sort_by_key(|gain| {
        (
            &gain.trial.library,
            Reverse(gain.devices.len()),
            gain.trial.environment.len(),
        )
    });
    gains.dedup_by_key(|gain| &gain.trial.library);
    let draft = |gain: &Gain| {
        let known = Runtime::ALL.into_iter().flat_map(Runtime::hiding_variables);
        let names = known.filter(|name| gain.trial.environment.contains_key(**name));
        let culprit = wording::list(names.clone());
        let fix = match &case.host.scheduler {
            Some(scheduler) => Step::new(format!(
                "{scheduler} sets this for the job. Leave it, and ask {scheduler} for the GPUs that you need."
            )),
            None => Step::new("Unless you or a scheduler meant it, unset it.").adopt(gain.trial),
        };
        // To pick some of a driver's devices is what these variables are for.
        let picks = case.snapshot.devices_from(gain.library()).next().is_some();
        let summary = format!(
            "{culprit} hides {}",
            wording::some(gain.devices.len(), "device")
        );
        case.proved(
            gain,
            if picks {
                Severity::Note
            } else {
                Severity::Warning
            },
            &culprit,
            summary,
        )
        .evidences(names.filter_map(|name| Some(wording::setting(name, case.host.variable(name)?))))
        .evidence(gain.outcome())
        .fix(fix)
    };
    gains.into_iter().map(draft).collect()
}

pub fn pocl_cache(case: &Case) -> Vec<Draft> {
    let draft = |gain: &Gain| {
        let chosen = case.host.variable("POCL_CACHE_DIR");
        let fix = Step::new("Give it a folder that you can write to.")
            .run(r#"export POCL_CACHE_DIR="$(mktemp -d)""#, &[]);
        let culprit = chosen.unwrap_or("POCL_CACHE_DIR");
        case.proved(
            gain,
            Severity::Warning,
            culprit,
            "PoCL cannot write to its cache, so it has no device",
        )
        .evidences(chosen.map(|folder| wording::setting("POCL_CACHE_DIR", folder)))
        .evidence(gain.outcome_when("With POCL_CACHE_DIR set to a new folder"))
        .fix(fix)
    };
    case.gains(TrialKind::PoclCache).map(draft).collect()
}

pub fn rusticl_for_gpus(case: &Case) -> Vec<Draft> {
    let gains = case
        .gains(TrialKind::RusticlEnabled)
        .filter(|gain| gain.devices.iter().any(|device| device.gpu));
    gains
        .map(|gain| rusticl_off(case, gain).at_most(case.unless_gpu(Severity::Note)))
        .collect()
}

/// Its CPU device is missed only when there is no other, and no other reason for that.
pub fn rusticl_as_last_resort(case: &Case) -> Vec<Draft> {
    let gains = case
        .gains(TrialKind::RusticlEnabled)
        .filter(|_| case.usable_devices == 0);
    gains
        .map(|gain| rusticl_off(case, gain).about([Topic::Failure]))
        .collect()
}

pub fn rusticl_as_extra(case: &Case) -> Vec<Draft> {
    case.gains(TrialKind::RusticlEnabled)
        .map(|gain| rusticl_off(case, gain).at_most(Severity::Note))
        .collect()
}

fn rusticl_off(case: &Case, gain: &Gain) -> Draft {
    let value = case
        .host
        .variable("RUSTICL_ENABLE")
        .filter(|value| !value.is_empty());
    let summary = match value {
        Some(value) => {
            format!("RUSTICL_ENABLE is \"{value}\", which leaves a driver of rusticl off")
        }
        None => "rusticl is off until RUSTICL_ENABLE asks for it".to_owned(),
    };
    case.proved(gain, Severity::Note, "RUSTICL_ENABLE", summary)
        .evidence(gain.outcome())
        .fix(Step::new("To use it, set the variable.").adopt(gain.trial))
}
