//! The machines that are open: this one, files and the sample.
//!
//! A few files are kept whole. Of a large batch only the [`Overview`] is kept, and a file is read
//! again when the user goes into it, so that ten thousand snapshots fit in memory.

use std::borrow::Cow;
use std::sync::Arc;

use super::health::MachineHealth;
use super::overview::{FleetRecord, Overview};
use crate::document::machine;
use crate::document::rows::ProgramBuilds;
use crate::fleet::DevicePlace;
use crate::snapshot::{Device, Platform, Snapshot, Wait};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SourceKind {
    ThisMachine,
    File,
    Sample,
}

/// How far the work on a source has come.
#[derive(Debug, PartialEq)]
pub enum Phase {
    /// It is a file of a large batch, and its turn has not come.
    Unread,
    /// The drivers are being asked, and these calls are taking long.
    Probing(Vec<Wait>),
    /// A test kernel and the trials are running. The text says which.
    Examining(String),
    Ready,
}

pub struct OpenedSource {
    pub kind: SourceKind,
    /// What the tree and the header call it.
    pub(super) name: String,
    /// What it is called in a range of hosts.
    host: String,
    pub(super) phase: Phase,
    /// A file has none if it cannot be read, or if it belongs to a large batch and is not in use.
    pub snapshot: Option<Snapshot>,
    pub(super) health: Arc<MachineHealth>,
}

/// Reads the file with this position in a batch, or says why that failed.
type ReadFile = Box<dyn Fn(usize) -> Result<Snapshot, String>>;

/// The first sources of the list, where they are too many to keep their snapshots.
struct LargeBatch {
    files: usize,
    /// It covers the files that have been read so far, and no other source.
    overview: Arc<Overview>,
    read_file: ReadFile,
}

pub struct Sources {
    pub list: Vec<OpenedSource>,
    batch: Option<LargeBatch>,
    /// The builds of the program that `--kernel` names.
    pub builds: Option<Arc<ProgramBuilds>>,
    /// It covers all sources.
    pub(super) overview: Arc<Overview>,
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
        source.finish(Ok(snapshot));
        source
    }

    /// This machine, whose probe is about to begin.
    pub fn this_machine(name: &str) -> Self {
        Self {
            kind: SourceKind::ThisMachine,
            phase: Phase::Probing(Vec::new()),
            snapshot: Some(Snapshot::default()),
            ..Self::file(name.to_owned(), name.to_owned())
        }
    }

    /// Takes the final snapshot, or the reason why there is none.
    pub fn finish(&mut self, result: Result<Snapshot, String>) {
        self.health = Arc::new(match &result {
            Ok(snapshot) => MachineHealth::of(snapshot),
            Err(reason) => MachineHealth::of_unreadable_file(reason),
        });
        self.snapshot = result.ok();
        self.phase = Phase::Ready;
    }

    /// A saved copy of the sample says what it is, whatever the file is called.
    pub(super) fn title(&self) -> &str {
        if self.is_sample() {
            machine::SAMPLE
        } else {
            &self.name
        }
    }

    /// The title, or the shorter name of the host if the title is wider than `room`.
    pub(super) fn title_within(&self, room: usize) -> &str {
        if self.title().len() > room && !self.is_sample() {
            &self.host
        } else {
            self.title()
        }
    }

    pub(super) fn is_sample(&self) -> bool {
        let snapshot = self.snapshot.as_ref();
        snapshot.is_some_and(|snapshot| snapshot.sample)
    }

    pub(super) fn is_probing(&self) -> bool {
        matches!(self.phase, Phase::Probing(_))
    }

    /// Whether the result of the test kernel is still to come.
    pub(super) fn awaits_self_test(&self) -> bool {
        matches!(self.phase, Phase::Probing(_) | Phase::Examining(_))
    }

    pub fn platforms(&self) -> &[Platform] {
        self.snapshot
            .as_ref()
            .map_or(&[], |snapshot| &snapshot.platforms)
    }
}

impl Sources {
    pub fn new(list: Vec<OpenedSource>) -> Self {
        Self {
            list,
            batch: None,
            builds: None,
            overview: Arc::default(),
        }
    }

    /// The files of the list, which stand first, are read in the background and are not kept.
    pub fn with_large_batch(list: Vec<OpenedSource>, read_file: ReadFile) -> Self {
        let files = list.iter().filter(|source| source.kind == SourceKind::File);
        let batch = LargeBatch {
            files: files.count(),
            overview: Arc::default(),
            read_file,
        };
        Self {
            batch: Some(batch),
            ..Self::new(list)
        }
    }

    pub fn is_in_large_batch(&self, source: usize) -> bool {
        source < self.batch_size()
    }

    fn batch_size(&self) -> usize {
        self.batch.as_ref().map_or(0, |batch| batch.files)
    }

    /// How many files of a large batch have been read, and of how many, while some remain.
    pub fn batch_progress(&self) -> Option<(usize, usize)> {
        let batch = self.batch.as_ref()?;
        let done = batch.overview.record.hosts.len();
        (done < batch.files).then_some((done, batch.files))
    }

    /// The sources whose snapshots are always kept, with their positions.
    pub(super) fn kept(&self) -> impl Iterator<Item = (usize, &OpenedSource)> {
        self.list.iter().enumerate().skip(self.batch_size())
    }

    pub fn this_machine(&self) -> Option<usize> {
        let mut kept = self.kept();
        let (position, _) = kept.find(|(_, source)| source.kind == SourceKind::ThisMachine)?;
        Some(position)
    }

    /// The calls into this machine's drivers that are taking long.
    pub(super) fn waits(&self) -> &[Wait] {
        match self.this_machine().map(|source| &self.list[source].phase) {
            Some(Phase::Probing(waits)) => waits,
            _ => &[],
        }
    }

    /// Whether builds of the user's program on this source's devices are still to come.
    pub(super) fn awaits_builds(&self, source: usize) -> bool {
        let builds = self.builds.as_ref();
        builds.is_some_and(|builds| builds.source == source && !builds.is_complete)
    }

    /// Whether every device has been found.
    pub(super) fn is_settled(&self) -> bool {
        self.batch_progress().is_none() && !self.kept().any(|(_, source)| source.is_probing())
    }

    pub(super) fn set_batch_overview(&mut self, overview: Arc<Overview>) {
        for (source, health) in self.list.iter_mut().zip(&overview.record.healths) {
            source.health = Arc::clone(health);
            source.phase = Phase::Ready;
        }
        if let Some(batch) = &mut self.batch {
            batch.overview = overview;
        }
    }

    pub(super) fn forget_batch(&mut self) {
        let files = self.batch_size();
        for source in &mut self.list[..files] {
            source.phase = Phase::Unread;
            source.snapshot = None;
            source.health = Arc::default();
        }
        self.set_batch_overview(Arc::default());
    }

    /// Works out the overview again after a source has changed.
    pub(super) fn refresh_overview(&mut self) {
        let mut record = match &self.batch {
            Some(batch) if batch.files == self.list.len() => {
                self.overview = Arc::clone(&batch.overview);
                return;
            }
            Some(batch) => batch.overview.record.clone(),
            None => FleetRecord::default(),
        };
        for source in &self.list[record.hosts.len()..] {
            let snapshot = source.snapshot.as_ref();
            record.add(&source.host, snapshot, Arc::clone(&source.health));
        }
        record.builds.clone_from(&self.builds);
        self.overview = Arc::new(Overview::new(record));
    }

    /// Reads a file of a large batch if it is not in memory. Returns the reason if that fails.
    pub(super) fn load(&mut self, source: usize) -> Result<(), String> {
        if let Some(batch) = &self.batch
            && source < batch.files
            && self.list[source].snapshot.is_none()
        {
            self.list[source].snapshot = Some((batch.read_file)(source)?);
        }
        Ok(())
    }

    /// Frees the snapshot of a file of a large batch.
    pub(super) fn unload(&mut self, source: usize) {
        if self.is_in_large_batch(source) {
            self.list[source].snapshot = None;
        }
    }

    pub(super) fn platform(&self, source: usize, index: usize) -> Option<&Platform> {
        let platforms = self.list[source].platforms();
        platforms.iter().find(|platform| platform.index == index)
    }

    /// The device, if its snapshot is in memory.
    pub(super) fn loaded_device(&self, place: DevicePlace) -> Option<&Device> {
        let devices = &self.platform(place.source, place.platform)?.devices;
        // A device is nearly always at the position that its index says.
        let usual = devices.get(place.device).into_iter();
        let mut candidates = usual.chain(devices);
        let device = candidates.find(|device| device.index == place.device)?;
        Some(device)
    }

    /// The device from its snapshot, or else from what the overview has kept of it.
    pub(super) fn device(&self, place: DevicePlace) -> Option<Cow<'_, Device>> {
        if let Some(device) = self.loaded_device(place) {
            return Some(Cow::Borrowed(device));
        }
        let record = &self.overview.record;
        let number = record.number_of(place)?;
        Some(Cow::Owned(record.inventory.device(number)))
    }

    /// About how wide the longest result of [`Self::describe_place`] is.
    pub(super) fn longest_place(&self) -> usize {
        let hosts = self.list.iter().map(|source| source.host.len());
        match self.list.len() {
            1 => "0:1000".len(),
            _ => hosts.max().unwrap_or(0) + " 0:10".len(),
        }
    }

    /// `0:1`, after the host if there are several sources.
    pub(super) fn describe_place(&self, place: DevicePlace) -> String {
        let address = format!("{}:{}", place.platform, place.device);
        match self.list.len() {
            1 => address,
            _ => format!("{} {address}", self.list[place.source].host),
        }
    }
}
