//! The machines that are open: this one, files and the sample.
//!
//! All files are read in the background into one [`Overview`]. Their snapshots are kept only if
//! there are few. Otherwise a file is read again when the user goes into it, so that ten thousand
//! of them fit in memory.

mod opened;

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::Arc;

pub use self::opened::{OpenedSource, Phase, SourceKind};
use super::messages::FilesRead;
use super::overview::Overview;
use crate::explorer::builds::Builds;
use crate::snapshot::{Device, DevicePlace, Platform, Snapshot, Wait};

/// With more files than this, they start out folded and their snapshots are not kept.
pub const FEW_FILES: usize = 32;

/// Reads the file at this position, or says why that failed.
type ReadFile = Box<dyn Fn(usize) -> Result<Snapshot, String>>;

/// The files, which are the first sources of the list.
struct Files {
    count: usize,
    /// How many have been read, until all of them have.
    progress: Option<usize>,
    /// It covers the files that have been read so far, and no other source.
    read: FilesRead,
    read_again: ReadFile,
}

/// The programs to build now, by their positions, and the machine to build them on.
pub struct DueBuilds {
    pub programs: Vec<usize>,
    pub source: usize,
    pub machine: Arc<Snapshot>,
}

pub struct Sources {
    pub list: Vec<OpenedSource>,
    files: Files,
    /// The builds of the programs that `--kernel` names.
    pub builds: Option<Arc<Builds>>,
    /// It covers all sources.
    pub(super) overview: Arc<Overview>,
}

impl Sources {
    /// The files of the list stand first. They are about to be read.
    pub fn new(list: Vec<OpenedSource>, read_again: ReadFile) -> Self {
        let files = list.iter().filter(|source| source.kind == SourceKind::File);
        let count = files.count();
        Self {
            list,
            files: Files {
                count,
                progress: (count > 0).then_some(0),
                read: FilesRead::default(),
                read_again,
            },
            builds: None,
            overview: Arc::default(),
        }
    }

    pub(super) fn is_file(&self, source: usize) -> bool {
        source < self.files.count
    }

    pub(super) fn is_one_of_many_files(&self, source: usize) -> bool {
        self.is_file(source) && self.files.count > FEW_FILES
    }

    /// How many files have been read, and of how many, while some remain.
    pub fn file_progress(&self) -> Option<(usize, usize)> {
        Some((self.files.progress?, self.files.count))
    }

    pub fn set_file_progress(&mut self, done: usize) {
        self.files.progress = Some(done);
    }

    pub fn kept_files(&self) -> &HashMap<usize, Arc<Snapshot>> {
        &self.files.read.kept
    }

    /// The first device of the files that `-d` selects.
    pub(super) fn selected_in_files(&self) -> Option<DevicePlace> {
        self.files.read.selected
    }

    /// The sources that are no files, with their positions.
    pub(super) fn others(&self) -> impl Iterator<Item = (usize, &OpenedSource)> {
        self.list.iter().enumerate().skip(self.files.count)
    }

    pub fn this_machine(&self) -> Option<usize> {
        let mut others = self.others();
        let (position, _) = others.find(|(_, source)| source.kind == SourceKind::ThisMachine)?;
        Some(position)
    }

    /// The device of the only source, if it has no other.
    pub(super) fn only_device(&self) -> Option<DevicePlace> {
        let inventory = &self.overview.record.inventory;
        (self.list.len() == 1 && inventory.len() == 1).then(|| inventory.place(0))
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
        builds.is_some_and(|builds| builds.source == source && !builds.are_done())
    }

    /// Builds wait until the devices are listed.
    pub fn take_due_builds(&mut self) -> Option<DueBuilds> {
        let builds = self.builds.as_mut().filter(|builds| builds.any_is_due())?;
        let machine = Some(&self.list[builds.source]).filter(|machine| !machine.is_probing())?;
        Some(DueBuilds {
            source: builds.source,
            machine: machine.snapshot.clone()?,
            programs: Arc::make_mut(builds).start_round(),
        })
    }

    /// Whether to examine this machine now. The builds go first, because some drivers admit only
    /// one process at a time.
    pub fn take_due_examination(&mut self) -> bool {
        let Some(source) = self.this_machine() else {
            return false;
        };
        let is_due = self.list[source].phase == Phase::Listed && !self.awaits_builds(source);
        if is_due {
            self.list[source].phase = Phase::Examining("Starting".to_owned());
        }
        is_due
    }

    /// Whether every device has been found.
    pub(super) fn is_settled(&self) -> bool {
        self.files.progress.is_none() && !self.others().any(|(_, source)| source.is_probing())
    }

    pub(super) fn take_files(&mut self, read: FilesRead) {
        let healths = &read.overview.record.healths;
        for (position, (source, health)) in self.list.iter_mut().zip(healths).enumerate() {
            let is_in_use = source.snapshot.is_some();
            source.snapshot = read.kept.get(&position).cloned();
            if is_in_use && source.snapshot.is_none() {
                source.snapshot = (self.files.read_again)(position).ok().map(Arc::new);
            }
            source.health = Arc::clone(health);
            source.phase = Phase::Ready;
        }
        self.files.progress = Some(healths.len()).filter(|done| *done < self.files.count);
        self.files.read = read;
    }

    /// Works out the overview again after a source has changed.
    pub(super) fn refresh_overview(&mut self) {
        let of_files = &self.files.read.overview;
        if self.files.count == self.list.len() {
            self.overview = Arc::clone(of_files);
            return;
        }
        if let Some(builds) = &self.builds {
            Arc::make_mut(&mut self.list[builds.source].health)
                .set_build_problems(builds.problems());
        }
        let mut record = of_files.record.clone();
        for source in &self.list[record.hosts.len()..] {
            let snapshot = source.snapshot.as_deref();
            record.add(&source.host, snapshot, Arc::clone(&source.health));
        }
        record.this_machine = self.this_machine();
        record.builds.clone_from(&self.builds);
        self.overview = Arc::new(Overview::new(record));
    }

    /// Reads one of many files if it is not in memory. Returns the reason if that fails.
    pub(super) fn load(&mut self, source: usize) -> Result<(), String> {
        if self.is_one_of_many_files(source) && self.list[source].snapshot.is_none() {
            self.list[source].snapshot = Some(Arc::new((self.files.read_again)(source)?));
        }
        Ok(())
    }

    /// Frees a file's snapshot, unless it is one that is kept.
    pub(super) fn unload(&mut self, source: usize) {
        if self.is_file(source) {
            self.list[source].snapshot = self.kept_files().get(&source).cloned();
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
        match self.list.len() {
            1 => "0:1000".len(),
            _ => self.overview.record.longest_host + " 0:10".len(),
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
