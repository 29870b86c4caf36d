//! Variables that a trial has shown to harm or to help. Each is a row of data.

use std::cmp::Reverse;

use super::draft::FindingDraft;
use super::proof::{self, proved};
use crate::doctor::advice::environment;
use crate::doctor::code::FindingCode;
use crate::doctor::facts::{Facts, Improvement};
use crate::doctor::finding::{FixStep, Severity};
use crate::doctor::wording;
use crate::snapshot::{Runtime, TrialKind, file_name};

/// Names with their values.
type Assignments = &'static [(&'static str, &'static str)];

/// A finding whose fix is to keep the change that a trial made.
pub struct Setting {
    pub trial: TrialKind,
    /// The driver that gets these variables in a trial when it lacks a GPU. Absent where they
    /// depend on the machine, so that the plan works them out.
    pub tried_for: Option<(Runtime, Assignments)>,
    pub code: FindingCode,
    /// The finding weighs more if the trial brought back more.
    pub mildest: Severity,
    /// Here and in the summary, `{variables}`, `{library}`, `{driver}` and `{devices}` are filled in.
    pub culprit: &'static str,
    pub summary: &'static str,
    pub advice: &'static str,
}

const HARMFUL: &[Setting] = &[
    Setting {
        trial: TrialKind::Untuned,
        tried_for: None,
        code: FindingCode::BrokenByVariable,
        mildest: Severity::Warning,
        culprit: "{variables}",
        summary: "{variables} breaks {driver}",
        advice: "Unset it, and take it out of the shell profile or the script that sets it.",
    },
    Setting {
        trial: TrialKind::Unhidden,
        tried_for: None,
        code: FindingCode::HiddenByVariable,
        mildest: Severity::Warning,
        culprit: "{variables}",
        summary: "{variables} hides {devices}",
        advice: "Unless you or a scheduler meant it, unset it.",
    },
];

pub const HELPFUL: &[Setting] = &[
    Setting {
        trial: TrialKind::RocmOverride,
        tried_for: None,
        code: FindingCode::RocmNeedsOverride,
        mildest: Severity::Warning,
        culprit: "{variables}",
        summary: "ROCm works with this GPU once it is told to treat it as a related chip",
        advice: "Set the variable. AMD does not support this, so check your program's results.",
    },
    Setting {
        trial: TrialKind::RocmPreVega,
        tried_for: Some((Runtime::Rocm, &[("ROC_ENABLE_PRE_VEGA", "1")])),
        code: FindingCode::RocmPreVega,
        mildest: Severity::Note,
        culprit: "{variables}",
        summary: "ROCm lists GPUs older than Vega only when asked",
        advice: "Set the variable that asks for them.",
    },
    Setting {
        trial: TrialKind::IntelAddressSpace,
        tried_for: Some((
            Runtime::IntelGpu,
            &[("NEOReadDebugKeys", "1"), ("OverrideGpuAddressSpace", "48")],
        )),
        code: FindingCode::IntelNewKernel,
        mildest: Severity::Warning,
        culprit: "{library}",
        summary: "This release of Intel's driver finds no GPU on Linux 6.8 or later",
        advice: "Upgrade Intel's compute runtime. Until then, set these variables.",
    },
];

pub fn harmful(facts: &Facts) -> Vec<FindingDraft> {
    HARMFUL.iter().flat_map(|row| row.drafts(facts)).collect()
}

pub fn helpful(facts: &Facts) -> Vec<FindingDraft> {
    HELPFUL.iter().flat_map(|row| row.drafts(facts)).collect()
}

impl Setting {
    /// For each driver, a finding on the trial in which the fewest variables bring back the most.
    pub fn drafts(&self, facts: &Facts) -> Vec<FindingDraft> {
        let mut improvements: Vec<_> = facts.improvements(self.trial).collect();
        improvements.sort_by_cached_key(|improvement| {
            let (trial, mended) = (improvement.trial, improvement.symptoms().len());
            (&trial.library, Reverse(mended), trial.environment.len())
        });
        improvements.dedup_by_key(|improvement| &improvement.trial.library);
        let draft = |improvement| self.proved_by(facts, improvement);
        improvements.into_iter().map(draft).collect()
    }

    pub(super) fn proved_by(&self, facts: &Facts, improvement: &Improvement) -> FindingDraft {
        let (host, changes) = (facts.host, &improvement.trial.environment);
        let fill_in = |text: &str| {
            text.replace(
                "{devices}",
                &wording::count(improvement.devices.len(), "device"),
            )
            .replace("{driver}", file_name(improvement.library()))
            .replace("{library}", improvement.library())
            .replace("{variables}", &wording::list(changes.keys()))
        };
        let mut mildest = self.mildest;
        let mut fix = environment::change(self.advice, changes, host);
        // To pick some of a driver's devices is what these variables are for.
        if self.trial == TrialKind::Unhidden {
            if facts.count_devices_of(improvement.library()) > 0 {
                mildest = Severity::Note;
            }
            if let Some(scheduler) = &host.scheduler {
                fix = FixStep::new(format!(
                    "{scheduler} sets this for the job. Leave it, and ask {scheduler} for the GPUs \
                     that you need."
                ));
            }
        }
        let culprit = fill_in(self.culprit);
        proved(
            facts,
            improvement,
            self.code,
            mildest,
            &culprit,
            fill_in(self.summary),
        )
        .all_evidence(
            changes
                .keys()
                .filter_map(|name| wording::setting_on(host, name)),
        )
        .evidence(proof::outcome(facts, improvement))
        .all_evidence(proof::mended_failures(facts, improvement))
        .fix(fix)
    }
}
