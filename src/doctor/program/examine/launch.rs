//! Starts a program under a trace of the dynamic linker, and watches it until it has used OpenCL.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, IsTerminal, Read, Seek, SeekFrom};
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use tempfile::TempDir;

use super::error::ProgramError;
use super::observation::{ProgramObservation, belongs_to_opencl};
use super::running::{self, RunningProcess, StartingPoint};
use super::script;
use crate::doctor::examine::scratch::scratch_folder;
use crate::doctor::examine::trace;
use crate::doctor::examine::trace::TracedProcess;
use crate::snapshot::loader_rules::is_loader_file;
use crate::snapshot::{ProgramEvidence, ProgramState};

/// A loader that has opened nothing for this long is taken to be through its drivers.
const QUIET_TIME: Duration = Duration::from_secs(1);
/// A process's variables can be read only while it lives, which may be for a millisecond or two.
const EAGER_INTERVAL: Duration = Duration::from_micros(200);
/// The interval once nothing has happened for [`QUIET_TIME`].
const CALM_INTERVAL: Duration = Duration::from_millis(5);
const OUTPUT_FILE: &str = "output";
const KEPT_OUTPUT_BYTES: u64 = 2048;

pub struct LaunchedProgram {
    command: Vec<String>,
    child: Child,
    folder: TempDir,
    /// The program and the processes that it started, by their ids.
    processes: BTreeMap<u32, WatchedProcess>,
}

struct WatchedProcess {
    trace_file: PathBuf,
    trace_size: u64,
    changed_at: Instant,
    /// Whether the trace has been read since it last changed.
    is_read: bool,
    /// How each of the programs that the process ran was started, as far as that was caught.
    starting_points: Vec<StartingPoint>,
}

/// Where a program stands when the examination is over.
pub struct ProgramEnding {
    pub state: ProgramState,
    pub output: String,
    pub folder_in_use: Option<PathBuf>,
}

impl LaunchedProgram {
    pub fn start(command: &[OsString]) -> Result<Self, ProgramError> {
        let folder = scratch_folder().map_err(ProgramError::NoFolder)?;
        let words = command
            .iter()
            .map(|word| word.to_string_lossy().into_owned());
        let words: Vec<String> = words.collect();
        let child = spawn(command, folder.path()).map_err(|source| ProgramError::CannotRun {
            name: words[0].clone(),
            source,
        })?;
        Ok(Self {
            command: words,
            child,
            folder,
            processes: BTreeMap::new(),
        })
    }

    /// Returns when the program has ended, when its loader is through the drivers, or on the timeout.
    pub fn watch(&mut self, timeout: Duration) {
        let start = Instant::now();
        loop {
            let has_ended = !self.is_running();
            self.look_at_traces();
            let is_over = has_ended && self.first_living_process().is_none();
            if is_over || start.elapsed() > timeout || self.has_tried_its_drivers() {
                return;
            }
            let last_change = self
                .processes
                .values()
                .map(|process| process.changed_at)
                .max();
            let is_busy = last_change.unwrap_or(start).elapsed() < QUIET_TIME;
            thread::sleep(if is_busy {
                EAGER_INTERVAL
            } else {
                CALM_INTERVAL
            });
        }
    }

    fn is_running(&mut self) -> bool {
        matches!(self.child.try_wait(), Ok(None))
    }

    fn first_living_process(&self) -> Option<u32> {
        self.processes
            .keys()
            .copied()
            .find(|pid| running::is_alive(*pid))
    }

    fn look_at_traces(&mut self) {
        for entry in fs::read_dir(self.folder.path())
            .into_iter()
            .flatten()
            .flatten()
        {
            let trace_file = entry.path();
            let Some(pid) = trace::process_id_of(&trace_file) else {
                continue;
            };
            let size = entry.metadata().map_or(0, |metadata| metadata.len());
            let process = self.processes.entry(pid).or_insert_with(|| WatchedProcess {
                trace_file,
                trace_size: u64::MAX,
                changed_at: Instant::now(),
                is_read: false,
                starting_points: Vec::new(),
            });
            if process.trace_size != size {
                process.note_change(pid, size);
            }
        }
    }

    fn has_tried_its_drivers(&mut self) -> bool {
        for process in self.processes.values_mut() {
            if !process.is_read && process.changed_at.elapsed() > QUIET_TIME {
                process.is_read = true;
                if trace::read_file(&process.trace_file)
                    .iter()
                    .any(tried_drivers)
                {
                    return true;
                }
            }
        }
        false
    }

    /// What was seen of the process that came closest to using OpenCL.
    pub fn observe(&self) -> ProgramObservation {
        let mut candidates = Vec::new();
        for process in self.processes.values() {
            for traced in trace::read_file(&process.trace_file) {
                candidates.push((process, traced));
            }
        }
        // Of equals this takes the last, since a launcher's helpers run before the program itself.
        let chosen = candidates
            .into_iter()
            .max_by_key(|(_, traced)| relevance(traced));
        let is_relevant = chosen
            .as_ref()
            .is_some_and(|(_, traced)| relevance(traced) > 0);

        let untraced = if is_relevant {
            None
        } else {
            self.untraced_user()
        };
        let mut observation = match (untraced, chosen) {
            (Some(process), _) => process.observe(),
            (None, Some((process, traced))) => self.observe_traced(process, traced),
            (None, None) => ProgramObservation::default(),
        };
        observation.program.name = self.command[0].clone();
        observation
    }

    /// A process of the program that uses OpenCL and writes no trace, as after `env -i`.
    fn untraced_user(&self) -> Option<RunningProcess> {
        let family = running::with_descendants(self.child.id());
        let mut processes = family.into_iter().filter_map(RunningProcess::find);
        processes.find(RunningProcess::uses_opencl)
    }

    fn observe_traced(
        &self,
        process: &WatchedProcess,
        traced: TracedProcess,
    ) -> ProgramObservation {
        let mut starting_points = process.starting_points.iter().rev();
        let caught = starting_points.find(|point| point.name == traced.name);
        let mut observation = ProgramObservation::default();
        observation.program.seen_through = ProgramEvidence::Trace;
        observation.program.variables_are_known = caught.is_some();
        observation.working_folder = caught.and_then(|point| point.other_working_folder.clone());
        observation.variables = Some(match caught {
            Some(point) => point.variables.clone(),
            None => script::likely_variables(&self.command, &traced),
        });
        observation.libraries = traced;
        observation
    }

    /// Lets go of the program, which runs on if it has not ended.
    pub fn finish(mut self) -> ProgramEnding {
        self.look_at_traces();
        let status = self.child.try_wait().ok().flatten();
        let living = match status {
            Some(_) => self.first_living_process(),
            None => Some(self.child.id()),
        };
        let state = match (living, status) {
            (Some(pid), _) => ProgramState::Running { pid },
            (None, status) => status.map(state_after).unwrap_or_default(),
        };
        let output = end_of(&self.folder.path().join(OUTPUT_FILE)).unwrap_or_default();
        // Where the dynamic linker cannot create its file, it writes the trace into the standard
        // output of whatever the program starts later. So the folder has to stay.
        let folder_in_use = living.map(|_| self.folder.keep());
        ProgramEnding {
            state,
            output,
            folder_in_use,
        }
    }
}

impl WatchedProcess {
    fn note_change(&mut self, pid: u32, trace_size: u64) {
        self.trace_size = trace_size;
        self.changed_at = Instant::now();
        self.is_read = false;
        if let Some(point) = StartingPoint::of(pid)
            && self.starting_points.last() != Some(&point)
        {
            self.starting_points.push(point);
        }
    }
}

/// Standard output is kept for the diagnosis. The program prints to the terminal if there is one,
/// and otherwise to a file, since a program that runs on would hold a pipe open for ever.
fn spawn(command: &[OsString], folder: &Path) -> io::Result<Child> {
    let (stdout, stderr): (Stdio, Stdio) = if io::stderr().is_terminal() {
        (io::stderr().into(), io::stderr().into())
    } else {
        let file = File::create(folder.join(OUTPUT_FILE))?;
        (file.try_clone()?.into(), file.into())
    };
    let mut process = Command::new(&command[0]);
    process.args(&command[1..]).stdout(stdout).stderr(stderr);
    for (name, value) in trace::request(folder) {
        process.env(name, value.unwrap_or_default());
    }
    process.spawn()
}

fn tried_drivers(traced: &TracedProcess) -> bool {
    let mut attempts = traced.opens.iter();
    attempts.any(|attempt| is_loader_file(&attempt.opened_by))
}

/// How close a program came to using OpenCL, from 0 for not at all.
fn relevance(traced: &TracedProcess) -> u8 {
    let asked_for = traced.opens.iter().map(|attempt| &attempt.library);
    let mut libraries = traced.found.iter().chain(asked_for);
    if tried_drivers(traced) {
        3
    } else if libraries.any(|library| belongs_to_opencl(library)) {
        2
    } else {
        u8::from(traced.start_error.is_some())
    }
}

fn state_after(status: ExitStatus) -> ProgramState {
    match status.signal() {
        Some(number) => {
            let name = signal_hook::low_level::signal_name(number);
            let signal = name.map_or(format!("signal {number}"), String::from);
            ProgramState::Killed { signal }
        }
        None => ProgramState::Exited {
            status: status.code().unwrap_or_default(),
        },
    }
}

fn end_of(path: &Path) -> io::Result<String> {
    let mut file = File::open(path)?;
    let start = file.metadata()?.len().saturating_sub(KEPT_OUTPUT_BYTES);
    file.seek(SeekFrom::Start(start))?;
    let mut bytes = Vec::new();
    file.take(KEPT_OUTPUT_BYTES).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).trim().to_owned())
}
