//! Starts a program with the watcher in it, and waits for it.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs::File;
use std::io::{self, IsTerminal};
use std::os::unix::fs::FileExt;
use std::os::unix::process::ExitStatusExt;
use std::process::{self, Command, ExitStatus};
use std::thread;
use std::time::{Duration, Instant};

use rustix::process::{WaitOptions, getpid, set_child_subreaper, wait};

use super::error::ProgramError;
use super::interrupts::Interrupts;
use super::running;
use super::watcher::{Watcher, WatcherLog};
use crate::command::scratch;
use crate::snapshot::{ProgramState, WaitEnd};

const POLL_INTERVAL: Duration = Duration::from_millis(10);
/// How long the program has to end after a signal, if `doctor` is not to wait for that.
const TIME_TO_END: Duration = Duration::from_secs(1);
/// A second Ctrl-C within this time means that the user has had enough of waiting.
const DOUBLE_PRESS: Duration = Duration::from_secs(2);
/// A program that ends later than this after Ctrl-C has had its own use for the key.
const LONGEST_SHUTDOWN: Duration = Duration::from_secs(30);
const KEPT_OUTPUT_BYTES: u64 = 2048;

/// How a program's run went, up to the end of the wait.
pub struct ProgramRun {
    /// The first word of the command.
    pub name: String,
    pub state: ProgramState,
    pub wait_end: WaitEnd,
    pub log: WatcherLog,
    /// Its processes that run on.
    pub survivors: Vec<u32>,
    /// The end of what it printed, unless that went straight to the terminal.
    pub output: String,
}

/// `tell` gets a sentence if the wait goes on after the program seems to have ended.
pub fn run(
    command: &[OsString],
    timeout: Duration,
    tell: &dyn Fn(&str),
) -> Result<ProgramRun, ProgramError> {
    let watcher = Watcher::start().map_err(ProgramError::NoWatcher)?;
    let name = command[0].to_string_lossy().into_owned();
    let mut process = Command::new(&command[0]);
    process.args(&command[1..]);
    if let Some(watcher) = &watcher {
        watcher.attach_to(&mut process);
    }
    let output = redirect_output(&mut process).map_err(ProgramError::NoFolder)?;

    let interrupts = Interrupts::catch();
    // Processes that lose their parent become ours, so a daemon's end is seen like any other.
    let _ = set_child_subreaper(Some(getpid()));
    let child = process.spawn().map_err(|source| ProgramError::CannotRun {
        name: name.clone(),
        source,
    })?;
    let mut family = Family {
        first: child.id(),
        endings: BTreeMap::new(),
        watcher,
    };
    let is_attended = io::stdin().is_terminal() || io::stderr().is_terminal();
    let wait_end = family.wait((!is_attended).then_some(timeout), &interrupts, tell);
    let _ = set_child_subreaper(None);
    drop(interrupts);

    let log = family.log();
    let survivors = survivors();
    Ok(ProgramRun {
        name,
        state: family.state(&log.callers(), &survivors, wait_end),
        wait_end,
        log,
        survivors,
        output: output
            .and_then(|file| end_of(&file).ok())
            .unwrap_or_default(),
    })
}

/// The program, and all the processes that descend from it.
struct Family {
    first: u32,
    /// How those ended whose parent is `doctor`.
    endings: BTreeMap<u32, ExitStatus>,
    watcher: Option<Watcher>,
}

impl Family {
    fn log(&self) -> WatcherLog {
        self.watcher.as_ref().map(Watcher::log).unwrap_or_default()
    }

    /// Notes the processes that have ended, and says whether any is left.
    fn lives(&mut self) -> bool {
        loop {
            match wait(WaitOptions::NOHANG) {
                Ok(Some((pid, status))) => {
                    let status = ExitStatus::from_raw(status.as_raw());
                    self.endings.insert(pid.as_raw_pid().unsigned_abs(), status);
                }
                Ok(None) => return true,
                Err(_) => return false,
            }
        }
    }

    /// Without a limit, a person is there to end the wait.
    fn wait(
        &mut self,
        limit: Option<Duration>,
        interrupts: &Interrupts,
        tell: &dyn Fn(&str),
    ) -> WaitEnd {
        let start = Instant::now();
        let mut interrupted_at: Option<Instant> = None;
        let mut give_up_at = None;
        let mut in_background_since = None;
        let mut has_told = limit.is_some();
        loop {
            let lives = self.lives();
            let now = Instant::now();
            let is_in_background = self.endings.contains_key(&self.first);
            // The terminal has sent the signal to the program too, which may or may not end on it.
            if interrupts.take() {
                let is_repeated = interrupted_at.is_some_and(|last| now - last < DOUBLE_PRESS);
                if is_repeated || limit.is_some() {
                    give_up_at.get_or_insert(now + TIME_TO_END);
                }
                interrupted_at = Some(now);
            }
            let is_interrupted = interrupted_at.is_some_and(|last| now - last < LONGEST_SHUTDOWN);
            if is_interrupted && is_in_background {
                give_up_at.get_or_insert(now + TIME_TO_END);
            }

            if is_interrupted && (!lives || give_up_at.is_some_and(|time| now >= time)) {
                return WaitEnd::Interrupt;
            } else if !lives {
                return WaitEnd::End;
            } else if limit.is_some_and(|limit| now - start >= limit) {
                return WaitEnd::Timeout;
            }
            if is_in_background && !is_interrupted {
                let since = in_background_since.get_or_insert(now);
                if now - *since >= TIME_TO_END {
                    *since = now;
                    if self.has_only_helpers_left() {
                        return WaitEnd::End;
                    } else if !std::mem::replace(&mut has_told, true) {
                        tell(
                            "The program goes on in the background. Ctrl-C gives the diagnosis now.",
                        );
                    }
                }
            }
            thread::sleep(POLL_INTERVAL);
        }
    }

    /// Programs leave services behind, such as a message bus. Nobody wants to wait for those.
    fn has_only_helpers_left(&self) -> bool {
        let callers = self.log().callers();
        !callers.is_empty() && !survivors().iter().any(|pid| running::uses_opencl(*pid))
    }

    /// `callers` are the processes that used OpenCL, and count for more than their launcher.
    fn state(&self, callers: &[u32], survivors: &[u32], wait_end: WaitEnd) -> ProgramState {
        if wait_end != WaitEnd::End
            && let Some(first) = survivors.first()
        {
            let caller = survivors.iter().find(|pid| callers.contains(pid));
            let pid = *caller.unwrap_or(first);
            return ProgramState::Running { pid };
        }
        let processes = [&self.first].into_iter().chain(callers);
        let mut endings = processes.filter_map(|pid| self.endings.get(pid));
        let ending = endings.clone().find(|status| !status.success());
        let ending = ending.or_else(|| endings.next());
        ending.copied().map(state_after).unwrap_or_default()
    }
}

fn survivors() -> Vec<u32> {
    let mut family = running::with_descendants(process::id());
    family.retain(|pid| *pid != process::id() && running::is_alive(*pid));
    family
}

/// Standard output is kept for the diagnosis. The program prints to the terminal if there is one,
/// and otherwise to a file without a name, since a program that runs on would hold a pipe open.
fn redirect_output(process: &mut Command) -> io::Result<Option<File>> {
    if io::stderr().is_terminal() {
        process.stdout(io::stderr());
        return Ok(None);
    }
    let file = tempfile::tempfile_in(scratch::new_folder()?)?;
    process.stdout(file.try_clone()?).stderr(file.try_clone()?);
    Ok(Some(file))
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

/// The program shares the file's position, so that must not be moved.
fn end_of(file: &File) -> io::Result<String> {
    let length = file.metadata()?.len();
    let start = length.saturating_sub(KEPT_OUTPUT_BYTES);
    let mut bytes = vec![0; (length - start) as usize];
    file.read_exact_at(&mut bytes, start)?;
    Ok(String::from_utf8_lossy(&bytes).trim().to_owned())
}
