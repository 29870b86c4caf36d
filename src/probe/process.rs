//! One worker process, seen from outside.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::Sender;
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use super::protocol::{Job, Message, WORKER_ARGUMENT};
use crate::model::{Failure, FailureKind};

const KEPT_OUTPUT_BYTES: usize = 2048;
/// How long a dying worker is given to be gone. One that is stuck in the kernel never will be.
const GRACE: Duration = Duration::from_millis(250);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ProcessId(usize);

/// A message, or `None` once the worker's channel has closed.
pub type Event = (ProcessId, Option<Message>);

/// Killed when dropped.
pub struct Process {
    pub id: ProcessId,
    /// Holds the worker's standard input open. The worker ends itself when that closes, however this process ends.
    child: Option<Child>,
    output: Arc<Mutex<Vec<u8>>>,
    output_reader: JoinHandle<()>,
}

impl Process {
    pub fn start(
        job: &Job,
        environment: &[(String, Option<String>)],
        events: Sender<Event>,
    ) -> io::Result<Self> {
        static STARTED: AtomicUsize = AtomicUsize::new(0);
        let id = ProcessId(STARTED.fetch_add(1, Ordering::Relaxed));

        let (channel, channel_end) = io::pipe()?;
        let (printed, printed_end) = io::pipe()?;
        let mut command = Command::new(std::env::current_exe()?);
        command
            .arg(WORKER_ARGUMENT)
            .stdin(Stdio::piped())
            .stdout(channel_end)
            .stderr(printed_end);
        for (name, value) in environment {
            match value {
                Some(value) => command.env(name, value),
                None => command.env_remove(name),
            };
        }
        let mut child = command.spawn()?;
        if let Some(input) = &mut child.stdin {
            // A worker that is dead already is reported when its channel closes.
            let _ = input.write_all((serde_json::to_string(job)? + "\n").as_bytes());
        }

        thread::Builder::new().spawn(move || forward_messages(id, channel, &events))?;
        let output = Arc::default();
        let kept = Arc::clone(&output);
        let output_reader = thread::Builder::new().spawn(move || keep_tail(printed, &kept))?;
        Ok(Self {
            id,
            child: Some(child),
            output,
            output_reader,
        })
    }

    /// The exit status, if the worker has ended.
    pub fn status(&mut self) -> Option<ExitStatus> {
        self.child.as_mut()?.try_wait().ok()?
    }

    /// The exit status of a worker whose channel has closed, once all that it printed has been read.
    pub fn last_status(&mut self) -> Option<ExitStatus> {
        let deadline = Instant::now() + GRACE;
        while (self.status().is_none() || !self.output_reader.is_finished())
            && Instant::now() < deadline
        {
            thread::sleep(Duration::from_micros(500));
        }
        self.status()
    }

    /// The end of what the drivers printed.
    pub fn output(&self) -> String {
        self.output
            .lock()
            .map(|bytes| String::from_utf8_lossy(&bytes).trim().to_owned())
            .unwrap_or_default()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let Some(mut child) = self.child.take() else {
            return;
        };
        #[cfg(unix)]
        // SAFETY: `kill` takes no pointers. The worker leads a process group, which holds what its drivers started.
        unsafe {
            libc::kill(-child.id().cast_signed(), libc::SIGKILL);
        }
        let _ = child.kill();
        // Reaped aside, since a process that is stuck in a kernel driver may never go.
        let _ = thread::Builder::new().spawn(move || child.wait());
    }
}

fn forward_messages(id: ProcessId, channel: impl Read, events: &Sender<Event>) {
    let lines = BufReader::new(channel).lines().map_while(Result::ok);
    for message in lines.map_while(|line| serde_json::from_str(&line).ok()) {
        if events.send((id, Some(message))).is_err() {
            return;
        }
    }
    let _ = events.send((id, None));
}

fn keep_tail(mut printed: impl Read, kept: &Mutex<Vec<u8>>) {
    let mut chunk = [0; 8192];
    while let Ok(length @ 1..) = printed.read(&mut chunk)
        && let Ok(mut kept) = kept.lock()
    {
        kept.extend_from_slice(&chunk[..length]);
        let excess = kept.len().saturating_sub(KEPT_OUTPUT_BYTES);
        kept.drain(..excess);
    }
}

/// How a worker ended that should not have.
pub fn cause_of_death(status: Option<ExitStatus>) -> Failure {
    let Some(status) = status else {
        return Failure::new(FailureKind::Crashed, "it closed the process's files");
    };
    #[cfg(unix)]
    if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
        let name = signal_hook::low_level::signal_name(signal)
            .map_or(format!("signal {signal}"), String::from);
        return Failure::new(FailureKind::Crashed, name);
    }
    match status.code().unwrap_or_default() {
        // On Windows, the code of the exception that ended the process.
        code @ ..0 => Failure::new(FailureKind::Crashed, format!("exception {code:#x}")),
        code => Failure::new(FailureKind::Exited, format!("exit status {code}")),
    }
}
