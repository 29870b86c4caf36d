//! Why a device is missing or broken. Every rule is a pure function of a snapshot, so a saved machine gets the
//! diagnosis that it would have got at home.

mod case;
mod chain;
mod finding;
mod fix;
mod gpus;
mod packages;
mod rules;
#[cfg(all(test, target_os = "linux"))]
mod tests;
mod wording;

use std::collections::HashSet;

use serde::Serialize;

use self::case::Case;
pub use self::chain::{Check, Link, State};
use self::finding::Topic;
pub use self::finding::{Finding, Severity};
use self::rules::RULES;
use crate::model::Snapshot;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Diagnosis {
    /// True for the built-in sample machine.
    pub sample: bool,
    /// The operating system, in a line.
    pub system: Option<String>,
    pub usable_devices: usize,
    pub chain: Vec<Check>,
    /// The gravest first, and among those the surest.
    pub findings: Vec<Finding>,
    /// What the snapshot gave no means to check.
    pub unchecked: Vec<&'static str>,
}

impl Diagnosis {
    pub fn count(&self, severity: Severity) -> usize {
        self.findings.iter().filter(|finding| finding.severity == severity).count()
    }
}

pub fn diagnose(snapshot: &Snapshot) -> Diagnosis {
    let case = Case::new(snapshot);
    let mut findings = Vec::new();
    let mut explained = HashSet::new();
    for rule in RULES {
        let mut drafts = (rule.check)(&case);
        drafts.retain(|draft| draft.about.is_empty() || !draft.about.iter().all(|topic| explained.contains(topic)));
        for draft in drafts {
            explained.extend(draft.explains);
            explained.extend((draft.body.severity == Severity::Error).then_some(Topic::Failure));
            findings.push(Finding { code: rule.code, link: rule.link, body: draft.body });
        }
    }
    findings.sort_by_key(|finding| finding.severity);
    Diagnosis {
        sample: snapshot.sample,
        system: chain::system(&case.host),
        usable_devices: case.usable_devices,
        chain: chain::follow(&case, &findings),
        unchecked: chain::unchecked(&case),
        findings,
    }
}
