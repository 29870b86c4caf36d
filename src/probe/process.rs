//! One worker's process, seen from outside: it is started, and what it does becomes events.

use std::io::{self, BufRead, BufReader, PipeReader, PipeWriter, Read, Write};
use std::process::Child;
use std::sync::mpsc::SyncSender;
use std::thread::{self, JoinHandle};

use super::event::{WorkerEvent, WorkerExit, WorkerId};
use super::log;
use super::options::WorkerEnvironment;
use super::os::{self, ProcessFamily};
use super::protocol::{Errand, GREETING, WORKER_ARGUMENT};

/// We write this into a worker's pipes once the worker has ended. Waiting for the pipes to close
/// would not do, because a helper process that a driver forked can hold them open.
const END_MARK: &[u8] = b"\0the worker has ended\0\n";
/// No message is longer, since the worker bounds each reply.
const LONGEST_LINE: u64 = 64 << 20;
/// As much as a pipe holds, so that one read gets the end mark whole.
const READ_SIZE: usize = 64 << 10;

pub type EventSender = SyncSender<(WorkerId, WorkerEvent)>;

/// Dropping this kills the worker, and the processes that its drivers started.
pub struct WorkerProcess {
    pid: u32,
    /// The worker ends itself when its input closes, so it cannot outlive us however we end.
    input: PipeWriter,
    _family: ProcessFamily,
}

/// Sends one worker's events.
#[derive(Clone)]
struct Reporter {
    id: WorkerId,
    pid: u32,
    events: EventSender,
}

/// A pipe from the worker: our own copy of its writing end, and the thread that reads it.
struct WatchedPipe {
    writer: PipeWriter,
    reader: JoinHandle<()>,
}

impl WorkerProcess {
    pub fn start(
        id: WorkerId,
        errand: &Errand,
        environment: &WorkerEnvironment,
        tracer: &[String],
        events: &EventSender,
    ) -> io::Result<Self> {
        log::open()?;
        let job_line = serde_json::to_string(errand)? + "\n";
        let (input_reader, input) = io::pipe()?;
        let (messages, messages_writer) = io::pipe()?;
        let (printed, printed_writer) = io::pipe()?;

        let mut command = os::worker_command(tracer)?;
        command.arg(WORKER_ARGUMENT);
        command.stdin(input_reader);
        command.stdout(messages_writer.try_clone()?);
        command.stderr(printed_writer.try_clone()?);
        for (name, value) in environment {
            match value {
                Some(value) => command.env(name, value),
                None => command.env_remove(name),
            };
        }
        let child = command.spawn()?;
        let family = ProcessFamily::of(&child)?;
        let pid = child.id();
        log::add(pid, "job", &job_line);
        let reporter = Reporter {
            id,
            pid,
            events: events.clone(),
        };

        let pipes = [
            WatchedPipe::new(messages, messages_writer, &reporter, forward_messages)?,
            WatchedPipe::new(printed, printed_writer, &reporter, forward_printed)?,
        ];
        let job_input = input.try_clone()?;
        thread::Builder::new()
            .spawn(move || attend(child, job_input, &job_line, pipes, &reporter))?;
        Ok(Self {
            pid,
            input,
            _family: family,
        })
    }

    /// Asks a worker that has answered once for a further answer.
    pub fn ask_again(&mut self) {
        // If the worker is dead, its end is on the way.
        let _ = self.input.write_all(b"\n");
    }
}

impl Drop for WorkerProcess {
    fn drop(&mut self) {
        log::add(self.pid, "dismissed", "");
    }
}

impl Reporter {
    /// Fails when the probe is over, and nobody listens any more.
    fn send(&self, event: WorkerEvent) -> io::Result<()> {
        let sent = self.events.send((self.id, event));
        sent.map_err(|_| io::ErrorKind::BrokenPipe.into())
    }

    fn send_printed(&self, bytes: &[u8]) -> io::Result<()> {
        if bytes.is_empty() {
            return Ok(());
        }
        log::add(self.pid, "printed", bytes);
        self.send(WorkerEvent::Printed(bytes.to_vec()))
    }
}

impl WatchedPipe {
    fn new(
        pipe: PipeReader,
        writer: PipeWriter,
        reporter: &Reporter,
        forward: fn(PipeReader, &Reporter) -> io::Result<()>,
    ) -> io::Result<Self> {
        let reporter = reporter.clone();
        let reader = thread::Builder::new().spawn(move || {
            if let Err(error) = forward(pipe, &reporter) {
                let _ = reporter.send(WorkerEvent::Broken(format!("cannot be read: {error}")));
            }
        })?;
        Ok(Self { writer, reader })
    }

    /// Returns when all that the worker wrote has been forwarded.
    fn drain(mut self) {
        // This fails only if the reader has stopped already.
        let _ = self.writer.write_all(END_MARK);
        drop(self.writer);
        let _ = self.reader.join();
    }
}

/// Hands the worker its job, and reports its end.
fn attend(
    mut child: Child,
    mut input: PipeWriter,
    job_line: &str,
    pipes: [WatchedPipe; 2],
    reporter: &Reporter,
) {
    // If the worker is dead already, its status says why.
    let _ = input.write_all(job_line.as_bytes());
    drop(input);
    let exit = match child.wait() {
        Ok(status) => os::worker_exit(status),
        Err(error) => WorkerExit::FromOutside(format!("an unknown cause ({error})")),
    };
    for pipe in pipes {
        pipe.drain();
    }
    log::add(reporter.pid, "ended", format!("{exit:?}"));
    let _ = reporter.send(WorkerEvent::Ended(exit));
}

fn forward_messages(pipe: PipeReader, reporter: &Reporter) -> io::Result<()> {
    let mut pipe = BufReader::with_capacity(READ_SIZE, pipe);
    let mut has_greeted = false;
    while let Some(line) = read_line(&mut pipe)? {
        if has_greeted {
            log::add(reporter.pid, "said", &line);
            reporter.send(parse_message(&line))?;
        } else if line.ends_with(GREETING.as_bytes()) {
            has_greeted = true;
        } else {
            reporter.send_printed(&line)?;
        }
    }
    Ok(())
}

/// Gives `None` at the end. A line that the worker's death cut short is dropped with the end mark.
fn read_line(pipe: &mut impl BufRead) -> io::Result<Option<Vec<u8>>> {
    let mut line = Vec::new();
    pipe.take(LONGEST_LINE).read_until(b'\n', &mut line)?;
    let is_end = line.is_empty() || line.ends_with(END_MARK);
    Ok(if is_end { None } else { Some(line) })
}

fn parse_message(line: &[u8]) -> WorkerEvent {
    match serde_json::from_slice(line) {
        Ok(message) => WorkerEvent::Message(message),
        Err(error) => WorkerEvent::Broken(format!("sent a garbled message ({error})")),
    }
}

fn forward_printed(mut pipe: PipeReader, reporter: &Reporter) -> io::Result<()> {
    let mut buffer = vec![0; READ_SIZE];
    loop {
        let length = pipe.read(&mut buffer)?;
        let chunk = &buffer[..length];
        let end_mark = chunk
            .windows(END_MARK.len())
            .position(|bytes| bytes == END_MARK);
        reporter.send_printed(&chunk[..end_mark.unwrap_or(length)])?;
        if length == 0 || end_mark.is_some() {
            return Ok(());
        }
    }
}
