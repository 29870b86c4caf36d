//! What is wrong with one machine, in the few words that the explorer's tree and Overview have room for.

use crate::doctor::{self, Finding, FindingCode, Severity, diagnose};
use crate::document::machine::{self, DriverProblem};
use crate::document::{Block, Text, Tone};
use crate::snapshot::property::derived;
use crate::snapshot::{Device, Platform, Property, Snapshot};

#[derive(Clone, Debug, Default)]
pub struct MachineHealth {
    /// The gravest first.
    pub problems: Vec<Problem>,
    /// What was wrong with the file, or with clexplore's own work.
    pub warnings: Vec<Text>,
    pub devices: DeviceTally,
    /// The operating system, in a line.
    pub system: Option<String>,
    /// Why each of some platforms, named by its index, has no device.
    empty_platforms: Vec<(usize, EmptyPlatform)>,
}

/// How many devices a machine has, and on how many of them the test kernel ran or failed.
#[derive(Clone, Copy, Debug, Default)]
pub struct DeviceTally {
    pub total: usize,
    pub working: usize,
    pub failing: usize,
}

#[derive(Clone, Debug)]
pub struct Problem {
    pub severity: Severity,
    /// What the tree calls it. For a failed driver that is short, such as `amdocl64.icd did not load`.
    pub label: Text,
    /// The cause in one sentence.
    pub summary: Text,
    pub fix: Fix,
    /// The cause, the evidence and every fix.
    pub document: Vec<Block>,
    /// Whether it is one of the user's program, and not of the machine.
    pub is_about_build: bool,
}

/// What to do about a problem.
#[derive(Clone, Debug, Default)]
pub struct Fix {
    pub advice: Text,
    /// Lines for a shell.
    pub commands: Vec<String>,
    /// Whether each line is the whole fix for another distribution, and not one step of it.
    pub is_one_for_each_system: bool,
}

#[derive(Clone, Debug)]
pub struct EmptyPlatform {
    /// The reason in two or three words, and in one word for a narrow tree.
    pub reasons: [&'static str; 2],
    pub cause: Problem,
}

impl MachineHealth {
    pub fn of(snapshot: &Snapshot) -> Self {
        let diagnosis = diagnose(snapshot, &[]);
        Self {
            system: diagnosis.system,
            ..Self::from_findings(snapshot, &diagnosis.findings)
        }
    }

    /// For a probe that is still running, where a missing device may yet turn up.
    pub fn so_far(snapshot: &Snapshot) -> Self {
        Self::from_findings(snapshot, &[])
    }

    pub fn of_unreadable_file(reason: &str) -> Self {
        Self {
            warnings: vec![reason.into()],
            ..Self::default()
        }
    }

    fn from_findings(snapshot: &Snapshot, findings: &[Finding]) -> Self {
        let failed_drivers = machine::problems(snapshot);
        let mut problems = Vec::new();
        for finding in findings {
            let mut problem = Problem::of_finding(finding);
            match failed_drivers
                .iter()
                .find(|failed| explains(finding, failed))
            {
                Some(failed) => problem.label = failed.summary.as_str().into(),
                None if finding.severity == Severity::Note => continue,
                None => {}
            }
            problems.push(problem);
        }
        for failed in &failed_drivers {
            if !findings.iter().any(|finding| explains(finding, failed)) {
                problems.push(Problem::of_driver(failed, snapshot));
            }
        }

        let mut empty_platforms = Vec::new();
        for platform in &snapshot.platforms {
            if let Some(empty) = EmptyPlatform::of(platform, findings) {
                empty_platforms.push((platform.index, empty));
            }
        }
        let warnings = snapshot.warnings.iter();
        Self {
            problems,
            warnings: warnings.map(|warning| warning.as_str().into()).collect(),
            devices: DeviceTally::of(snapshot),
            system: None,
            empty_platforms,
        }
    }

    /// They stand first, since whoever names a program wants to hear of it first.
    pub fn set_build_problems(&mut self, problems: Vec<Problem>) {
        self.problems.retain(|problem| !problem.is_about_build);
        self.problems.splice(0..0, problems);
    }

    pub fn why_empty(&self, platform_index: usize) -> Option<&EmptyPlatform> {
        let mut platforms = self.empty_platforms.iter();
        let (_, empty) = platforms.find(|(index, _)| *index == platform_index)?;
        Some(empty)
    }
}

impl DeviceTally {
    fn of(snapshot: &Snapshot) -> Self {
        let mut tally = Self::default();
        for at in snapshot.devices() {
            tally.total += 1;
            match works(at.device) {
                Some(true) => tally.working += 1,
                Some(false) => tally.failing += 1,
                None => {}
            }
        }
        tally
    }
}

/// Whether the test kernel ran on the device, if it was tried.
pub fn works(device: &Device) -> Option<bool> {
    Property::from(&derived::RUNS_A_KERNEL)
        .answer(device)
        .yes_or_no()
}

fn explains(finding: &Finding, failed: &DriverProblem) -> bool {
    match failed.driver {
        Some(position) => finding.drivers.contains(&position),
        None => matches!(
            finding.code,
            FindingCode::DriversFailTogether | FindingCode::DriverConflict
        ),
    }
}

impl Problem {
    fn of_finding(finding: &Finding) -> Self {
        let commands = finding.commands();
        let mut steps = finding.fix.iter();
        let step = steps.find(|step| step.commands == commands);
        Self {
            severity: finding.severity,
            label: finding.summary.as_str().into(),
            summary: finding.summary.as_str().into(),
            fix: Fix {
                advice: step.map_or("", |step| &step.advice).into(),
                commands: commands.to_vec(),
                is_one_for_each_system: step.is_some_and(|step| step.is_one_for_each_system),
            },
            document: doctor::view::finding(finding),
            is_about_build: false,
        }
    }

    fn of_driver(failed: &DriverProblem, snapshot: &Snapshot) -> Self {
        Self {
            severity: Severity::Error,
            label: failed.summary.as_str().into(),
            summary: failed.line().into(),
            fix: Fix::default(),
            document: failed.document(snapshot),
            is_about_build: false,
        }
    }

    /// The sign that stands before it, and its tone.
    pub fn marker(&self) -> (&'static str, Tone) {
        match self.severity {
            Severity::Error => ("✗", Tone::Bad),
            Severity::Warning => ("!", Tone::Warning),
            Severity::Note => ("·", Tone::Faint),
        }
    }
}

impl Fix {
    pub fn is_empty(&self) -> bool {
        self.commands.is_empty() && self.advice.is_empty()
    }

    /// The texts of which the user needs one: the shell lines, or else the advice.
    pub fn choices(&self) -> Vec<String> {
        if self.commands.is_empty() {
            vec![self.advice.to_string()]
        } else if self.is_one_for_each_system {
            self.commands.clone()
        } else {
            vec![self.commands.join("\n")]
        }
    }
}

impl EmptyPlatform {
    fn of(platform: &Platform, findings: &[Finding]) -> Option<Self> {
        if !platform.devices.is_empty() {
            return None;
        }
        let mut findings = findings.iter();
        let finding = findings.find(|finding| finding.platforms.contains(&platform.index))?;
        let reasons = match finding.code {
            _ if platform.devices_failure.is_some() => ["listing failed", "failed"],
            FindingCode::RusticlOff => ["switched off", "off"],
            FindingCode::HiddenByVariable => ["devices hidden", "hidden"],
            FindingCode::NodePermission => ["no permission", "denied"],
            FindingCode::PoclCache => ["bad cache folder", "cache"],
            _ => ["found no device", "empty"],
        };
        Some(Self {
            reasons,
            cause: Problem::of_finding(finding),
        })
    }
}
