//! The worker's line to its supervisor, out of the drivers' reach.

use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Write};
use std::sync::{Arc, Barrier};
use std::thread;

use crate::model::{Failure, FailureKind};
use crate::probe::protocol::{Job, Message, Setback, Step};

/// A call that went wrong on this many devices of a platform is not made on the others.
const STRIKES_PER_CALL: usize = 2;
/// A platform is given up after this many hangs, each of which ties up a process, or this many faults in all.
const STALLS_PER_PLATFORM: usize = 3;
const SETBACKS_PER_PLATFORM: usize = 24;

pub struct Channel {
    output: BufWriter<File>,
    setbacks: Vec<Setback>,
}

impl Channel {
    /// Takes over standard input and output, and reads the job.
    pub fn open() -> io::Result<(Self, Job)> {
        let mut input = BufReader::new(duplicate(io::stdin())?);
        let output = BufWriter::new(duplicate(io::stdout())?);
        let mut line = String::new();
        input.read_line(&mut line)?;
        let job: Job = serde_json::from_str(&line)?;
        seclude()?;
        // A thread cannot finish starting while a driver hangs in the dynamic linker, so this one is waited for.
        let started = Arc::new(Barrier::new(2));
        let starting = Arc::clone(&started);
        thread::Builder::new().spawn(move || {
            starting.wait();
            // The supervisor writes nothing more, so this returns when it is gone.
            let _ = io::copy(&mut input, &mut io::sink());
            die();
        })?;
        started.wait();
        Ok((
            Self {
                output,
                setbacks: job.setbacks.clone(),
            },
            job,
        ))
    }

    /// The message leaves with the next announcement.
    pub fn send(&mut self, message: &Message) {
        if serde_json::to_writer(&mut self.output, message).is_err()
            || self.output.write_all(b"\n").is_err()
        {
            die();
        }
    }

    /// Announces a step and makes it, unless earlier workers have shown that it is no use. Reports its failure.
    pub fn attempt<T>(
        &mut self,
        step: Step,
        call: impl FnOnce() -> Result<T, Failure>,
    ) -> Option<T> {
        if self.setbacks.iter().any(|setback| setback.step == step) {
            return None;
        }
        self.send(&Message::Begin(step));
        let result = self.reason_to_skip(step).map_or_else(
            || {
                self.flush();
                call()
            },
            |reason| Err(Failure::new(FailureKind::Skipped, reason)),
        );
        match result {
            Ok(value) => return Some(value),
            // A driver is right to refuse what it never offered.
            Err(_) if step.unadvertised => {}
            Err(failure) => self.send(&Message::Failed(failure)),
        }
        None
    }

    pub fn has_setbacks_on(&self, platform: usize) -> bool {
        self.setbacks_on(platform).next().is_some()
    }

    /// Sends the end mark. Unless the drivers are to unload, which can be slow or fatal, this ends the process.
    pub fn end(mut self, unload: bool) {
        self.send(&Message::End);
        self.flush();
        if !unload {
            die();
        }
        // The supervisor takes the channel's closing for the end of the process.
        std::mem::forget(self);
    }

    fn setbacks_on(&self, platform: usize) -> impl Iterator<Item = &Setback> + Clone {
        self.setbacks
            .iter()
            .filter(move |setback| setback.step.place.platform() == Some(platform))
    }

    fn reason_to_skip(&self, step: Step) -> Option<&'static str> {
        let setbacks = self.setbacks_on(step.place.platform()?);
        let same_call = setbacks
            .clone()
            .filter(|other| (other.step.stage, other.step.query) == (step.stage, step.query));
        let stalls = setbacks.clone().filter(|setback| setback.stalled);
        if same_call.count() >= STRIKES_PER_CALL {
            Some("it crashed or hung on other devices of this driver")
        } else if stalls.count() >= STALLS_PER_PLATFORM || setbacks.count() >= SETBACKS_PER_PLATFORM
        {
            Some("the driver kept crashing or hanging")
        } else {
            None
        }
    }

    fn flush(&mut self) {
        if self.output.flush().is_err() {
            die();
        }
    }
}

#[cfg(unix)]
fn duplicate(stream: impl std::os::fd::AsFd) -> io::Result<File> {
    Ok(stream.as_fd().try_clone_to_owned()?.into())
}

#[cfg(windows)]
fn duplicate(stream: impl std::os::windows::io::AsHandle) -> io::Result<File> {
    Ok(stream.as_handle().try_clone_to_owned()?.into())
}

/// Leaves drivers nothing to read, sends what they print to standard error, and keeps them from the terminal.
fn seclude() -> io::Result<()> {
    let nothing = if cfg!(windows) { c"NUL" } else { c"/dev/null" };
    // SAFETY: the path is a C string, and only the standard descriptors are replaced, which stay open.
    if unsafe {
        libc::dup2(libc::open(nothing.as_ptr(), libc::O_RDONLY), 0) < 0 || libc::dup2(2, 1) < 0
    } {
        return Err(io::Error::last_os_error());
    }
    #[cfg(unix)]
    // SAFETY: the limit outlives the call, and `setsid` takes no arguments.
    unsafe {
        // A driver's crash is expected here, and must leave no core file behind.
        libc::setrlimit(
            libc::RLIMIT_CORE,
            &libc::rlimit {
                rlim_cur: 0,
                rlim_max: 0,
            },
        );
        libc::setsid();
    }
    #[cfg(windows)]
    {
        #[link(name = "kernel32")]
        // SAFETY: this is the function's documented signature, and any mode is valid.
        unsafe extern "system" {
            safe fn SetErrorMode(mode: u32) -> u32;
        }
        const NO_ERROR_DIALOGS: u32 = 0x0001 | 0x0002;
        SetErrorMode(NO_ERROR_DIALOGS);
    }
    Ok(())
}

/// Ends this process, and those that its drivers started, without running any driver's code.
fn die() -> ! {
    // SAFETY: neither call takes a pointer. After `setsid`, the group with this process's id is its own.
    unsafe {
        #[cfg(unix)]
        libc::kill(-libc::getpid(), libc::SIGKILL);
        libc::_exit(0)
    }
}
