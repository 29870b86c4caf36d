//! A finding that a rule is putting together, with the symptoms that it accounts for.

use std::collections::{HashMap, HashSet};
use std::hash::Hash;

use crate::doctor::code::{FindingCode, Link};
use crate::doctor::facts::{Facts, Loss, Symptom};
use crate::doctor::finding::{Finding, FixStep, Severity};
use crate::doctor::wording;

/// A text from a file can have any length, and many findings may repeat it.
const LONGEST_SENTENCE: usize = 2000;
const LONGEST_LOG: usize = 16 << 10;

pub struct FindingDraft {
    finding: Finding,
    /// It is dropped if all of these are explained already.
    about: Vec<Symptom>,
    /// What later rules need not explain.
    explains: Vec<Symptom>,
    /// Whether it is dropped if any error has been found.
    is_last_resort: bool,
}

impl FindingDraft {
    pub fn new(
        code: FindingCode,
        severity: Severity,
        culprit: impl Into<String>,
        summary: impl Into<String>,
    ) -> Self {
        let finding = Finding {
            code,
            link: code.link(),
            severity,
            culprit: wording::shortened(&culprit.into(), LONGEST_SENTENCE),
            summary: wording::shortened(&summary.into(), LONGEST_SENTENCE),
            evidence: Vec::new(),
            log: String::new(),
            refused_calls: Vec::new(),
            losses: Vec::new(),
            to_trace: Vec::new(),
            fix: Vec::new(),
            drivers: Vec::new(),
            platforms: Vec::new(),
        };
        Self {
            finding,
            about: Vec::new(),
            explains: Vec::new(),
            is_last_resort: false,
        }
    }

    /// Starts a finding that accounts for missing GPUs, which are its culprit until another is named.
    /// It quotes what their driver printed.
    pub fn for_loss(
        facts: &Facts,
        loss: &Loss,
        code: FindingCode,
        summary: impl Into<String>,
    ) -> Self {
        let name = wording::missing_gpus(&loss.gpus);
        let mut draft = Self::new(code, loss.severity, &name, summary)
            .evidence(format!("OpenCL does not list {name}."))
            .about([loss.symptom]);
        for (index, driver) in facts.drivers_for(loss) {
            draft = draft.log(&driver.output);
            if !driver.failed() && !facts.has_devices(driver) {
                draft = draft.explains([Symptom::Driver(index)]);
            }
        }
        if facts.lacks_trials() {
            draft = draft
                .evidence("No trials were made, so a setting that hides the GPU is not ruled out.");
        }
        draft
    }

    /// Starts a finding on a driver that gives nothing. It weighs as much as the GPUs that this costs.
    pub fn for_broken_driver(
        facts: &Facts,
        losses: &[&Loss],
        code: FindingCode,
        culprit: impl Into<String>,
        summary: impl Into<String>,
    ) -> Self {
        // Where a trial has brought out a GPU, the finding on that says why nothing is usable.
        let mut severity = if facts.has_trial_with_gpu() {
            Severity::Warning
        } else {
            facts.error_unless_usable(Severity::Warning)
        };
        let mut symptoms = Vec::new();
        for loss in losses.iter().filter(|loss| !loss.gpus.others_are_listed) {
            severity = severity.min(loss.severity);
            // Mending the driver would not bring back a GPU that a virtual machine holds.
            if !loss.is_passed_through() {
                symptoms.push(loss.symptom);
            }
        }
        Self::new(code, severity, culprit, summary).explains(symptoms)
    }

    pub fn culprit(mut self, culprit: impl Into<String>) -> Self {
        self.finding.culprit = culprit.into();
        self
    }

    pub fn evidence(self, sentence: impl Into<String>) -> Self {
        self.all_evidence([sentence.into()])
    }

    /// Adds each sentence of a list, or the one of an `Option`.
    pub fn all_evidence(mut self, sentences: impl IntoIterator<Item = String>) -> Self {
        let shorten = |sentence: String| wording::shortened(&sentence, LONGEST_SENTENCE);
        self.finding
            .evidence
            .extend(sentences.into_iter().map(shorten));
        self
    }

    /// Quotes what a driver printed, unless something is quoted already.
    pub fn log(mut self, log: &str) -> Self {
        if self.finding.log.is_empty() {
            // A driver says last why it gave up.
            let mut ends = (log.len().saturating_sub(LONGEST_LOG)..).map(|start| log.get(start..));
            self.finding.log = ends.find_map(|end| end).unwrap_or_default().to_owned();
        }
        self
    }

    /// Ends the summary with more words.
    pub fn continuing(mut self, words: &str) -> Self {
        self.finding.summary += words;
        self
    }

    pub fn refused_calls(mut self, calls: &[String]) -> Self {
        self.finding
            .refused_calls
            .extend(calls.iter().take(wording::LONGEST_LIST).cloned());
        self
    }

    /// Asks for a trial that traces the system calls of the driver at this position.
    pub fn ask_for_trace(mut self, index: usize) -> Self {
        self.finding.to_trace.push(index);
        self
    }

    pub fn fix(self, step: FixStep) -> Self {
        self.fixes([step])
    }

    /// Adds each step of a list, or the one of an `Option`.
    pub fn fixes(mut self, steps: impl IntoIterator<Item = FixStep>) -> Self {
        self.finding.fix.extend(steps);
        self
    }

    /// Sets the symptoms for whose sake it is reported, and which it explains.
    pub fn about(mut self, symptoms: impl IntoIterator<Item = Symptom>) -> Self {
        self.about = symptoms.into_iter().collect();
        self.explains.extend(&self.about);
        self
    }

    pub fn explains(mut self, symptoms: impl IntoIterator<Item = Symptom>) -> Self {
        self.explains.extend(symptoms);
        self
    }

    /// For a fault that keeps every driver from being loaded.
    pub fn explains_all_losses(self, facts: &Facts) -> Self {
        self.explains(facts.losses.iter().map(|loss| loss.symptom))
    }

    /// Makes it a part of the explanation only, so that later rules still have their say.
    pub fn alongside_others(mut self) -> Self {
        self.explains.clear();
        self
    }

    /// Has it reported only if no error has been found before.
    pub fn unless_error_found(mut self) -> Self {
        self.is_last_resort = true;
        self
    }

    /// Makes it no graver than this.
    pub fn at_most(mut self, severity: Severity) -> Self {
        self.finding.severity = self.finding.severity.max(severity);
        self
    }

    /// Makes it no milder than this.
    pub fn at_least(mut self, severity: Severity) -> Self {
        self.finding.severity = self.finding.severity.min(severity);
        self
    }

    pub fn severity(&self) -> Severity {
        self.finding.severity
    }

    /// Its place among the drafts of one stage.
    pub fn rank(&self) -> (bool, Link) {
        (self.is_last_resort, self.finding.link)
    }

    pub fn is_news(&self, explained: &HashSet<Symptom>) -> bool {
        if self.is_last_resort && explained.contains(&Symptom::AnyFailure) {
            return false;
        }
        self.about.is_empty()
            || self
                .about
                .iter()
                .any(|symptom| !explained.contains(symptom))
    }

    pub fn explained(&self) -> &[Symptom] {
        &self.explains
    }

    fn merge(&mut self, other: Self) {
        let (own, new) = (&mut self.finding, other.finding);
        own.severity = own.severity.min(new.severity);
        if own.culprit != new.culprit {
            own.culprit += &format!(", {}", new.culprit);
        }
        own.evidence.extend(new.evidence);
        own.fix.extend(new.fix);
        own.to_trace.extend(new.to_trace);
        self.explains.extend(other.explains);
    }

    fn finish(self, facts: &Facts) -> Finding {
        let mut finding = self.finding;
        let is_kernels = |symptom: &Symptom| matches!(symptom, Symptom::Kernels(_));
        let only_kernels_fail = !self.about.is_empty() && self.about.iter().all(is_kernels);
        for symptom in self.explains {
            match symptom {
                Symptom::Driver(index) => finding.drivers.push(index),
                Symptom::MissingGpus(index) => finding.losses.push(index),
                Symptom::Kernels(index) | Symptom::EmptyPlatform(index) => {
                    finding.platforms.push(index)
                }
                _ => {}
            }
        }
        // A variable or a folder can cost a device, or only its kernels.
        if finding.link == Link::Device && only_kernels_fail {
            finding.link = Link::SelfTest;
        }
        drop_repeats(&mut finding.drivers);
        for platform in &facts.snapshot.platforms {
            if platform
                .driver
                .is_some_and(|index| finding.drivers.contains(&index))
            {
                finding.platforms.push(platform.index);
            }
        }
        drop_repeats(&mut finding.platforms);
        drop_repeats(&mut finding.evidence);
        drop_repeats(&mut finding.refused_calls);
        drop_repeats(&mut finding.fix);
        if let Some(first) = finding.fix.first_mut() {
            first.is_alternative = false;
        }
        finding
    }
}

/// Rules go through GPUs model by model, and one cause may strike several. Drafts that say the same
/// become one finding.
pub fn finish_all(facts: &Facts, drafts: Vec<FindingDraft>) -> Vec<Finding> {
    let mut merged: Vec<FindingDraft> = Vec::new();
    let mut positions = HashMap::new();
    for draft in drafts {
        let key = (draft.finding.code, draft.finding.summary.clone());
        let position = *positions.entry(key).or_insert(merged.len());
        match merged.get_mut(position) {
            Some(known) => known.merge(draft),
            None => merged.push(draft),
        }
    }
    merged
        .into_iter()
        .map(|draft| draft.finish(facts))
        .collect()
}

fn drop_repeats<T: Clone + Eq + Hash>(items: &mut Vec<T>) {
    let mut seen = HashSet::new();
    items.retain(|item| seen.insert(item.clone()));
}
