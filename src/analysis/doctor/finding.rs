//! What a rule reports.

use std::ops::Deref;

use serde::Serialize;

use super::code::{FindingCode, Link};
use super::fix::Step;
use crate::model::Vendor;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Severity {
    /// A device is lost or does not work.
    Error,
    /// Something is broken, and the devices that matter work.
    Warning,
    Note,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Finding {
    /// It never changes, so scripts can rely on it.
    pub code: FindingCode,
    pub link: Link,
    #[serde(flatten)]
    pub body: Body,
    /// The positions in the snapshot of the drivers whose failure this explains.
    #[serde(skip)]
    pub drivers: Vec<usize>,
    /// The indexes of the platforms whose lack of devices, or whose failed kernels, this explains.
    #[serde(skip)]
    pub platforms: Vec<usize>,
}

impl Finding {
    /// The shell lines of the first step of the fix that has any. Later steps are alternatives.
    pub fn commands(&self) -> &[String] {
        let step = self.fix.iter().find(|step| !step.commands.is_empty());
        step.map_or(&[], |step| &step.commands)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Body {
    pub severity: Severity,
    /// The file, library, variable or device at fault.
    pub culprit: String,
    pub summary: String,
    pub evidence: Vec<String>,
    /// A build log, or what a driver printed.
    pub log: String,
    pub fix: Vec<Step>,
}

impl Deref for Finding {
    type Target = Body;

    fn deref(&self) -> &Body {
        &self.body
    }
}

/// A symptom. Once a rule has explained it, later rules keep quiet about it, so one cause gives one finding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Topic {
    /// That anything fails at all. Every error explains this.
    Failure,
    /// That the loader does not read the folder that was meant.
    Folder,
    /// That GPUs of this maker are missing.
    Gpus(Vendor),
    /// That a device which a trial found is missing. Devices that are alike have one number.
    Absence(usize),
    /// That the driver at this position gives nothing.
    Driver(usize),
    /// That kernels do not run on the platform with this index.
    Kernels(usize),
}

/// A finding that its rule is putting together.
pub struct Draft {
    pub body: Body,
    /// It is dropped if all of these are explained already.
    pub about: Vec<Topic>,
    /// What later rules need not explain.
    pub explains: Vec<Topic>,
}

impl Draft {
    pub fn new(severity: Severity, culprit: impl Into<String>, summary: impl Into<String>) -> Self {
        let (culprit, summary) = (culprit.into(), summary.into());
        let body = Body {
            severity,
            culprit,
            summary,
            evidence: Vec::new(),
            log: String::new(),
            fix: Vec::new(),
        };
        Self {
            body,
            about: Vec::new(),
            explains: Vec::new(),
        }
    }

    pub fn evidence(self, sentence: impl Into<String>) -> Self {
        self.evidences([sentence.into()])
    }

    pub fn evidences(mut self, sentences: impl IntoIterator<Item = String>) -> Self {
        self.body.evidence.extend(sentences);
        self
    }

    pub fn log(mut self, log: &str) -> Self {
        self.body.log = log.to_owned();
        self
    }

    pub fn fix(self, step: Step) -> Self {
        self.fixes([step])
    }

    pub fn fixes(mut self, steps: impl IntoIterator<Item = Step>) -> Self {
        self.body.fix.extend(steps);
        self
    }

    /// Sets the symptoms for whose sake it is reported, and which it explains.
    pub fn about(mut self, topics: impl IntoIterator<Item = Topic>) -> Self {
        self.about = topics.into_iter().collect();
        self.explains.extend(&self.about);
        self
    }

    /// Makes it a part of the explanation only, so that later rules still have their say.
    pub fn alongside_others(mut self) -> Self {
        self.explains.clear();
        self
    }

    pub fn explains(mut self, topics: impl IntoIterator<Item = Topic>) -> Self {
        self.explains.extend(topics);
        self
    }

    /// Makes it no graver than this.
    pub fn at_most(mut self, severity: Severity) -> Self {
        self.body.severity = self.body.severity.max(severity);
        self
    }
}
