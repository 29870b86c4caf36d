//! Why a device is missing or broken. Every rule is a pure function of a snapshot, so a saved machine gets the
//! diagnosis that it would have got at home.

mod case;
mod chain;
mod code;
mod finding;
mod fix;
mod gains;
mod gpus;
mod health;
mod limits;
pub mod packages;
mod rules;
mod scope;
#[cfg(all(test, target_os = "linux"))]
mod tests;
mod wording;

use std::collections::HashSet;

use serde::Serialize;

use self::case::Case;
pub use self::chain::{LinkCheck, LinkState};
#[allow(unused_imports)]
pub use self::code::{FindingCode, Link};
use self::finding::Topic;
pub use self::finding::{Finding, Severity};
pub use self::limits::TooLarge;
use self::rules::RULES;
use crate::analysis::select::Selector;
use crate::model::Snapshot;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Diagnosis {
    /// True for the built-in sample machine.
    pub sample: bool,
    /// The operating system, in a line.
    pub system: Option<String>,
    pub usable_devices: usize,
    pub chain: Vec<LinkCheck>,
    /// The gravest first, and among those the surest.
    pub findings: Vec<Finding>,
    /// What the snapshot gave no means to check.
    pub unchecked: Vec<&'static str>,
    /// A sentence, if devices were asked for and none matches.
    pub no_match: Option<String>,
}

impl Diagnosis {
    pub fn count(&self, severity: Severity) -> usize {
        self.findings
            .iter()
            .filter(|finding| finding.severity == severity)
            .count()
    }
}

/// With `selectors`, kernels are reported on for those devices alone.
pub fn diagnose(snapshot: &Snapshot, selectors: &[Selector]) -> Result<Diagnosis, TooLarge> {
    limits::check(snapshot)?;
    let case = Case::new(snapshot, selectors);
    let findings = findings(&case);
    Ok(Diagnosis {
        sample: snapshot.sample,
        system: scope::system(case.host),
        usable_devices: case.usable_devices,
        chain: chain::follow(&case, &findings),
        unchecked: scope::unchecked(&case),
        no_match: scope::no_match(&case),
        findings,
    })
}

fn findings(case: &Case) -> Vec<Finding> {
    let mut findings = Vec::new();
    let mut explained = HashSet::new();
    for rule in RULES {
        let mut drafts = (rule.check)(case);
        drafts.retain(|draft| {
            draft.about.is_empty() || !draft.about.iter().all(|topic| explained.contains(topic))
        });
        for mut draft in drafts {
            if case.is_untried()
                && draft
                    .about
                    .iter()
                    .any(|topic| matches!(topic, Topic::Gpus(_)))
            {
                draft = draft.evidence(
                    "No trials were made, so a setting that hides the GPU is not ruled out.",
                );
            }
            let mut drivers = Vec::new();
            for topic in &draft.explains {
                if let Topic::Driver(index) = topic {
                    drivers.push(*index);
                }
            }
            let mut platforms = Vec::new();
            for platform in &case.snapshot.platforms {
                if platform
                    .driver
                    .is_some_and(|index| drivers.contains(&index))
                    || draft.explains.contains(&Topic::Kernels(platform.index))
                {
                    platforms.push(platform.index);
                }
            }
            explained.extend(draft.explains);
            explained.extend((draft.body.severity == Severity::Error).then_some(Topic::Failure));
            findings.push(Finding {
                code: rule.code,
                link: rule.code.link(),
                drivers,
                platforms,
                body: draft.body,
            });
        }
    }
    findings.sort_by_key(|finding| finding.severity);
    findings
}
