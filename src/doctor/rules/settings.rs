//! Settings that a trial has shown to harm or to help. Each is a row of data.

use std::cmp::Reverse;

use super::draft::FindingDraft;
use super::proof::{self, proved};
use super::search_paths;
use crate::doctor::advice::environment;
use crate::doctor::code::FindingCode;
use crate::doctor::facts::{Facts, Improvement};
use crate::doctor::finding::{FixStep, Severity};
use crate::doctor::wording;
use crate::snapshot::{Runtime, Trial, TrialKind, file_name};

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
    /// Here and in the summary, `{variables}`, `{suspect}`, `{library}`, `{driver}` and `{devices}` are
    /// filled in from the trial.
    pub culprit: &'static str,
    pub summary: &'static str,
    pub advice: &'static str,
    /// Adds what is particular to this setting.
    pub more: Option<fn(FindingDraft, &Facts, &Trial) -> FindingDraft>,
}

/// Of two that mend as much, the earlier one is the more precise.
const HARMFUL: &[Setting] = &[
    Setting {
        trial: TrialKind::WithoutLayer,
        tried_for: None,
        code: FindingCode::LayerFault,
        mildest: Severity::Warning,
        culprit: "{suspect}",
        summary: "A layer breaks OpenCL: {suspect}",
        advice: "The drivers are not at fault. Do without the layer, or update it.",
        more: Some(search_paths::of_layer),
    },
    Setting {
        trial: TrialKind::WithoutPreload,
        tried_for: None,
        code: FindingCode::PreloadFault,
        mildest: Severity::Warning,
        culprit: "{suspect}",
        summary: "A preloaded library breaks OpenCL: {suspect}",
        advice: "The drivers are not at fault. Take it out of LD_PRELOAD.",
        more: None,
    },
    Setting {
        trial: TrialKind::SystemLibrary,
        tried_for: None,
        code: FindingCode::LibraryShadowed,
        mildest: Severity::Warning,
        culprit: "{suspect}",
        summary: "{suspect} takes the place of the system's copy, and breaks OpenCL",
        advice: "The drivers are not at fault. Have the system's copy loaded first.",
        more: Some(search_paths::of_shadowing_library),
    },
    Setting {
        trial: TrialKind::WithoutFolder,
        tried_for: None,
        code: FindingCode::LibraryShadowed,
        mildest: Severity::Warning,
        culprit: "{suspect}",
        summary: "A library from {suspect} takes the place of the system's, and breaks OpenCL",
        advice: "The drivers are not at fault. Take the folder out of LD_LIBRARY_PATH.",
        more: Some(search_paths::of_search_folder),
    },
    Setting {
        trial: TrialKind::Untuned,
        tried_for: None,
        code: FindingCode::BrokenByVariable,
        mildest: Severity::Warning,
        culprit: "{variables}",
        summary: "{variables} breaks {driver}",
        advice: "Unset it, and take it out of the shell profile or the script that sets it.",
        more: None,
    },
    Setting {
        trial: TrialKind::Unhidden,
        tried_for: None,
        code: FindingCode::HiddenByVariable,
        mildest: Severity::Warning,
        culprit: "{variables}",
        summary: "{variables} hides {devices}",
        advice: "Unless you or a scheduler meant it, unset it.",
        more: None,
    },
];

pub const HELPFUL: &[Setting] = &[
    Setting {
        trial: TrialKind::WithFolder,
        tried_for: None,
        code: FindingCode::DependencyOffPath,
        mildest: Severity::Warning,
        culprit: "{suspect}",
        summary: "A driver needs {suspect}, where the dynamic linker does not look",
        advice: "Put the library's folder on the search path.",
        more: Some(search_paths::of_misplaced_library),
    },
    Setting {
        trial: TrialKind::RocmOverride,
        tried_for: None,
        code: FindingCode::RocmNeedsOverride,
        mildest: Severity::Warning,
        culprit: "{variables}",
        summary: "ROCm works with this GPU once it is told to treat it as a related chip",
        advice: "Set the variable. AMD does not support this, so check your program's results.",
        more: None,
    },
    Setting {
        trial: TrialKind::RocmPreVega,
        tried_for: Some((Runtime::Rocm, &[("ROC_ENABLE_PRE_VEGA", "1")])),
        code: FindingCode::RocmPreVega,
        mildest: Severity::Note,
        culprit: "{variables}",
        summary: "ROCm lists GPUs older than Vega only when asked",
        advice: "Set the variable that asks for them.",
        more: None,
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
        more: None,
    },
];

pub fn harmful(facts: &Facts) -> Vec<FindingDraft> {
    drafts(facts, HARMFUL)
}

pub fn helpful(facts: &Facts) -> Vec<FindingDraft> {
    drafts(facts, HELPFUL)
}

/// The trial in which the fewest variables bring back the most comes first, which leaves the others
/// nothing to explain.
pub fn drafts(facts: &Facts, rows: &[Setting]) -> Vec<FindingDraft> {
    let mut proofs = Vec::new();
    for (position, row) in rows.iter().enumerate() {
        proofs.extend(facts.improvements(row.trial).map(|proof| (position, proof)));
    }
    proofs.sort_by_cached_key(|(position, proof)| {
        let variables = proof.trial.environment.len();
        (Reverse(proof.symptoms().len()), *position, variables)
    });
    proofs.truncate(wording::LONGEST_LIST);
    proofs.retain(|(_, proof)| !search_paths::only_swaps_the_loader(facts, proof));
    let draft = |(position, proof): (usize, _)| rows[position].proved_by(facts, proof);
    proofs.into_iter().map(draft).collect()
}

impl Setting {
    pub(super) fn proved_by(&self, facts: &Facts, improvement: &Improvement) -> FindingDraft {
        let (host, changes) = (facts.host, &improvement.trial.environment);
        let variables = wording::list(changes.keys());
        // A trial without a suspect leaves out all that its variables name.
        let suspect = improvement.trial.suspect.as_ref().unwrap_or(&variables);
        let fill_in = |text: &str| {
            text.replace(
                "{devices}",
                &wording::count(improvement.devices.len(), "device"),
            )
            .replace("{driver}", file_name(improvement.library()))
            .replace("{library}", improvement.library())
            .replace("{variables}", &variables)
            .replace("{suspect}", suspect)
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
        let (culprit, summary) = (fill_in(self.culprit), fill_in(self.summary));
        let present_values = changes.keys().map(|name| wording::setting_on(host, name));
        let draft = proved(facts, improvement, self.code, mildest, &culprit, summary)
            .all_evidence(present_values.flatten())
            .evidence(proof::outcome(facts, improvement))
            .all_evidence(proof::mended_failures(facts, improvement))
            .fix(fix);
        match self.more {
            Some(add) => add(draft, facts, improvement.trial),
            None => draft,
        }
    }
}
