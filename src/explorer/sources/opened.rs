//! One machine that is open, and how far the work on it has come.

use std::sync::Arc;

use crate::document::machine;
use crate::explorer::health::MachineHealth;
use crate::explorer::live;
use crate::redact::Redactor;
use crate::snapshot::{Platform, Snapshot, Wait};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SourceKind {
    ThisMachine,
    File,
    Sample,
}

/// How far the work on a source has come.
#[derive(Debug, PartialEq)]
pub enum Phase {
    /// It is a file, and its turn has not come.
    Unread,
    /// The drivers are being asked, and these calls are taking long.
    Probing(Vec<Wait>),
    /// The devices are known, and the examination is still to begin.
    Listed,
    /// A test kernel and the trials are running. The text says which.
    Examining(String),
    Ready,
}

pub struct OpenedSource {
    pub kind: SourceKind,
    /// What the tree and the header call it.
    pub name: String,
    /// What it is called in a range of hosts.
    pub host: String,
    pub phase: Phase,
    /// A file has none if it cannot be read, or if it is one of many and is not in use.
    pub snapshot: Option<Arc<Snapshot>>,
    pub health: Arc<MachineHealth>,
}

impl OpenedSource {
    /// A file that has not been read yet.
    pub fn file(name: String, host: String) -> Self {
        Self {
            kind: SourceKind::File,
            name,
            host,
            phase: Phase::Unread,
            snapshot: None,
            health: Arc::default(),
        }
    }

    pub fn sample(snapshot: Snapshot) -> Self {
        let mut source = Self::file(machine::SAMPLE.to_owned(), "the sample".to_owned());
        source.kind = SourceKind::Sample;
        source.finish(snapshot);
        source
    }

    /// This machine, whose probe is about to begin.
    pub fn this_machine(name: &str) -> Self {
        Self {
            kind: SourceKind::ThisMachine,
            phase: Phase::Probing(Vec::new()),
            snapshot: Some(Arc::default()),
            ..Self::file(name.to_owned(), name.to_owned())
        }
    }

    /// Takes the final snapshot.
    pub fn finish(&mut self, mut snapshot: Snapshot) {
        if let Some(old) = &self.snapshot {
            live::keep_measurements(old, &mut snapshot);
        }
        self.health = Arc::new(MachineHealth::of(&snapshot));
        self.snapshot = Some(Arc::new(snapshot));
        self.phase = Phase::Ready;
    }

    /// Lets the redactor learn the private names that the snapshot holds.
    pub fn teach(&self, redactor: &mut Redactor) {
        if let Some(snapshot) = &self.snapshot {
            redactor.redact_snapshot(snapshot);
        }
    }

    /// A copy that does not tell whose machine it is, not even by the name of its file.
    pub fn redacted(&self, redactor: &mut Redactor) -> Self {
        let mut copy = Self::file("A machine".to_owned(), String::new());
        if let Some(snapshot) = &self.snapshot {
            copy.finish(redactor.redact_snapshot(snapshot).snapshot);
            // These come from no snapshot. Their texts are redacted with the rest of the page.
            let of_builds = self
                .health
                .problems
                .iter()
                .filter(|problem| problem.is_about_build);
            Arc::make_mut(&mut copy.health).set_build_problems(of_builds.cloned().collect());
        }
        copy
    }

    /// A saved copy of the sample says what it is, whatever the file is called.
    pub fn title(&self) -> &str {
        if self.is_sample() {
            machine::SAMPLE
        } else {
            &self.name
        }
    }

    /// The title, or the shorter name of the host if the title is wider than `room`.
    pub fn title_within(&self, room: usize) -> &str {
        if self.title().len() > room && !self.is_sample() {
            &self.host
        } else {
            self.title()
        }
    }

    pub fn is_sample(&self) -> bool {
        let snapshot = self.snapshot.as_ref();
        snapshot.is_some_and(|snapshot| snapshot.sample)
    }

    pub fn is_probing(&self) -> bool {
        matches!(self.phase, Phase::Probing(_))
    }

    /// Whether the result of the test kernel is still to come.
    pub fn awaits_self_test(&self) -> bool {
        matches!(
            self.phase,
            Phase::Probing(_) | Phase::Listed | Phase::Examining(_)
        )
    }

    pub fn platforms(&self) -> &[Platform] {
        self.snapshot
            .as_ref()
            .map_or(&[], |snapshot| &snapshot.platforms)
    }
}
