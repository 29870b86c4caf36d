//! Why a device is missing or broken.
//!
//! [`facts`] works out what a snapshot shows, [`rules`] turn that into findings, and [`advice`] words
//! each fix for the place where the user is. All three are pure functions of the snapshot, so a saved
//! machine gets the diagnosis that it would have got at home.

mod advice;
mod chain;
mod code;
pub mod command;
pub mod examine;
mod facts;
mod finding;
mod gpus;
mod no_device;
mod program;
mod rules;
mod scope;
#[cfg(all(test, target_os = "linux"))]
mod tests;
pub mod view;
mod wording;

use serde::Serialize;

pub use self::chain::{LinkCheck, LinkState};
pub use self::code::{FindingCode, Link};
use self::facts::Facts;
pub use self::finding::{Finding, Severity};
pub use self::no_device::why_empty;
use crate::snapshot::select::Selector;
use crate::snapshot::{Snapshot, Usage};

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Diagnosis {
    /// True for the built-in sample machine.
    pub sample: bool,
    /// The operating system, in a line.
    pub system: Option<String>,
    pub usable_devices: usize,
    pub chain: Vec<LinkCheck>,
    /// What the program that was asked about did, if it was seen to call OpenCL.
    pub usage: Option<Usage>,
    /// What keeps a diagnosis without errors and warnings from being all clear.
    #[serde(skip)]
    pub reservation: Option<&'static str>,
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
pub fn diagnose(snapshot: &Snapshot, selectors: &[Selector]) -> Diagnosis {
    let facts = Facts::new(snapshot, selectors);
    let findings = rules::apply(&facts);
    let program = facts.host.program.as_ref();
    Diagnosis {
        sample: snapshot.sample,
        system: scope::system(facts.host),
        usable_devices: facts.usable_devices,
        chain: chain::follow(&facts, &findings),
        usage: program.and_then(|own| own.usage.clone()),
        reservation: program.and_then(program::view::reservation),
        unchecked: scope::unchecked(&facts),
        no_match: scope::no_match(&facts),
        findings,
    }
}
