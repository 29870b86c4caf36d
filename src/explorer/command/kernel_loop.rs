//! The files that `--kernel` names. Each is built again whenever it or one of its headers is saved.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, SystemTime};
use std::{fs, thread};

use anyhow::bail;

use super::events::{LoopEvent, in_background, send};
use crate::document::Tone;
use crate::explorer::builds::BuildOutcome;
use crate::explorer::{App, Update};
use crate::import;
use crate::kernels::command::program::{BuildJob, CompilerArgs, UserProgram};
use crate::kernels::group_identical;
use crate::probe::{BuildLimits, Cancellation};

/// Looking at the files works on every system and over NFS, where notifications do not.
const LOOK_INTERVAL: Duration = Duration::from_millis(200);
/// An editor may save in several steps, so a file must first stay the same for this long.
const SETTLING_TIME: Duration = Duration::from_millis(50);

pub struct KernelLoop {
    files: Vec<KernelFile>,
    compiler: CompilerArgs,
    timeout: Duration,
    /// How many rounds of builds were started. Only the news of the last one count.
    pub rounds_started: usize,
    last_round: Cancellation,
    /// Dropping it ends the thread that watches the files.
    watching: Option<Sender<()>>,
}

struct KernelFile {
    path: PathBuf,
    /// What the file held when it could last be read.
    program: UserProgram,
    /// The file and its headers, as they were then.
    stamps: Vec<Stamp>,
}

/// Enough of a file to tell that it has been saved since.
#[derive(Clone, PartialEq)]
struct Stamp {
    path: PathBuf,
    /// When it was changed and how long it is, unless it is missing.
    state: Option<(SystemTime, u64)>,
}

impl KernelLoop {
    pub fn open(
        paths: &[PathBuf],
        compiler: &CompilerArgs,
        timeout: Duration,
    ) -> anyhow::Result<Self> {
        let files = paths.iter().map(|path| KernelFile::open(path, compiler));
        Ok(Self {
            files: files.collect::<anyhow::Result<_>>()?,
            compiler: compiler.clone(),
            timeout,
            rounds_started: 0,
            last_round: Cancellation::default(),
            watching: None,
        })
    }

    pub fn jobs(&self) -> Vec<BuildJob> {
        self.files
            .iter()
            .map(|file| file.program.job.clone())
            .collect()
    }

    pub fn read_all_again(
        &mut self,
        app: &mut App,
        sender: &Sender<LoopEvent>,
    ) -> anyhow::Result<()> {
        self.read_again(&Vec::from_iter(0..self.files.len()), app, sender)
    }

    /// A file that cannot be read keeps its last build.
    pub fn read_again(
        &mut self,
        programs: &[usize],
        app: &mut App,
        sender: &Sender<LoopEvent>,
    ) -> anyhow::Result<()> {
        for &program in programs {
            let file = &mut self.files[program];
            match KernelFile::open(&file.path, &self.compiler) {
                Ok(saved) => {
                    *file = saved;
                    app.update(Update::ProgramChanged(program));
                }
                Err(error) => {
                    file.stamps = taken_again(&file.stamps);
                    app.say(Tone::Bad.of(format!("{error:#}")));
                }
            }
        }
        self.watch(sender)
    }

    /// Waits in the background for the next save.
    pub fn watch(&mut self, sender: &Sender<LoopEvent>) -> anyhow::Result<()> {
        if self.files.is_empty() {
            return Ok(());
        }
        let (keep_going, stop) = mpsc::channel();
        self.watching = Some(keep_going);
        let stamps: Vec<_> = self.files.iter().map(|file| file.stamps.clone()).collect();
        in_background(sender, move |sender| {
            if let Some(programs) = wait_for_save(&stamps, &stop) {
                send(sender, LoopEvent::KernelsSaved(programs));
            }
        })
    }

    /// Builds the programs that are due, one after the other, and ends the round that this replaces.
    pub fn start_due_builds(
        &mut self,
        app: &mut App,
        sender: &Sender<LoopEvent>,
    ) -> anyhow::Result<()> {
        let Some(due) = app.sources.take_due_builds() else {
            return Ok(());
        };
        std::mem::take(&mut self.last_round).cancel();
        self.rounds_started += 1;
        let (round, jobs) = (self.rounds_started, self.jobs());
        let limits = BuildLimits {
            timeout: self.timeout,
            cancellation: self.last_round.clone(),
        };
        in_background(sender, move |sender| {
            let report = |update| send(sender, LoopEvent::Build(round, Box::new(update)));
            for program in due.programs {
                if limits.cancellation.is_cancelled() {
                    return;
                }
                let job = &jobs[program];
                let groups = group_identical(due.machine.devices());
                job.run(&due.machine, groups, &limits, |result| {
                    report(Update::Built(
                        program,
                        BuildOutcome::new(&result, job.file_name(), due.source),
                    ));
                });
                report(Update::BuildsEnded(program));
            }
        })
    }
}

impl KernelFile {
    fn open(path: &Path, compiler: &CompilerArgs) -> anyhow::Result<Self> {
        // Reading a pipe a second time could block the explorer for ever.
        let is_stream = path.exists() && !path.is_file() && !path.is_dir();
        if import::is_stdin(path) || is_stream {
            bail!("--kernel needs a regular file; `clexplore build` can also read a pipe");
        }
        // The stamp comes first, so that a save during the reading is not missed.
        let mut stamps = vec![Stamp::of(path)];
        let program = UserProgram::read(path, compiler)?;
        stamps.extend(program.job.headers().iter().map(|header| Stamp::of(header)));
        Ok(Self {
            path: path.to_owned(),
            program,
            stamps,
        })
    }
}

impl Stamp {
    fn of(path: &Path) -> Self {
        let metadata = fs::metadata(path).ok();
        Self {
            path: path.to_owned(),
            state: metadata.and_then(|metadata| Some((metadata.modified().ok()?, metadata.len()))),
        }
    }
}

fn taken_again(stamps: &[Stamp]) -> Vec<Stamp> {
    stamps.iter().map(|stamp| Stamp::of(&stamp.path)).collect()
}

/// The positions of the programs of which a file was saved, unless the sender of `stop` is dropped first.
fn wait_for_save(programs: &[Vec<Stamp>], stop: &Receiver<()>) -> Option<Vec<usize>> {
    let look =
        || -> Vec<Vec<Stamp>> { programs.iter().map(|stamps| taken_again(stamps)).collect() };
    while stop.recv_timeout(LOOK_INTERVAL) == Err(RecvTimeoutError::Timeout) {
        let seen = look();
        if seen == programs {
            continue;
        }
        thread::sleep(SETTLING_TIME);
        if look() == seen {
            let saved = (0..programs.len()).filter(|program| seen[*program] != programs[*program]);
            return Some(saved.collect());
        }
    }
    None
}
