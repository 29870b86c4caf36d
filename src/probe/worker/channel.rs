//! The worker's line to its supervisor, which the drivers cannot reach.

use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Write};
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Barrier, Mutex, PoisonError};
use std::thread;
use std::time::Instant;

use crate::probe::os;
use crate::probe::protocol::{Errand, GREETING, Message, QUICK_CALL, StepResult};
use crate::probe::skip_list::{SkipList, StepChoice};
use crate::probe::step::{Purpose, Step};
use crate::snapshot::{Failure, FailureKind, Value};

/// Sends messages. The threads of all drivers share it.
#[derive(Clone)]
pub struct Channel {
    output: Arc<Mutex<BufWriter<File>>>,
    skip_list: SkipList,
}

impl Channel {
    /// Takes standard input and output away from the drivers, and reads the errand. The receiver
    /// tells of each further line of input.
    pub fn open() -> io::Result<(Self, Errand, Receiver<()>)> {
        let mut input = BufReader::new(os::duplicate_stream(io::stdin())?);
        let mut output = BufWriter::new(os::duplicate_stream(io::stdout())?);
        let mut line = String::new();
        input.read_line(&mut line)?;
        let errand = serde_json::from_str(&line)?;

        os::detach_stdio()?;
        let requests = end_with_supervisor(input)?;
        output.write_all(GREETING.as_bytes())?;
        let skip_list = match &errand {
            Errand::Probe(job) => job.skip_list.clone(),
            Errand::ReadSensors(_) => SkipList::default(),
        };
        let channel = Self {
            output: Arc::new(Mutex::new(output)),
            skip_list,
        };
        Ok((channel, errand, requests))
    }

    /// Buffers the message. It is flushed when the next step begins.
    pub fn send(&self, message: &Message) {
        let mut line = serde_json::to_vec(message).expect("a message has only string keys");
        line.push(b'\n');
        self.with_output(|output| output.write_all(&line));
    }

    pub fn send_now(&self, message: &Message) {
        self.send(message);
        self.with_output(Write::flush);
    }

    pub fn send_result(&self, step: Step, result: StepResult) {
        self.send(&Message::Result(step, result));
    }

    pub fn send_value(&self, step: Step, value: &Value) {
        let json = serde_json::value::to_raw_value(value).expect("a value has only string keys");
        self.send_result(step, StepResult::Value(json));
    }

    /// Announces a step and makes it, unless earlier workers have shown that it is no use.
    /// If it fails, that is reported and the result is `None`.
    pub fn attempt<T>(&self, step: Step, call: impl FnOnce() -> Result<T, Failure>) -> Option<T> {
        let result = match self.skip_list.choose(step) {
            StepChoice::Omit => return None,
            StepChoice::Skip => {
                let reason = "it crashed or hung on other devices of this driver";
                Err(Failure::new(FailureKind::Skipped, reason))
            }
            StepChoice::Make => self.make(step, call),
        };
        match result {
            Ok(value) => Some(value),
            // A driver is right to refuse what it never offered.
            Err(_) if step.purpose == Purpose::Unadvertised => None,
            Err(failure) => {
                self.send_result(step, StepResult::Failed(failure));
                None
            }
        }
    }

    /// Announces a step and makes it.
    pub fn make<T>(&self, step: Step, call: impl FnOnce() -> T) -> T {
        self.send_now(&Message::Begin(step));
        let began = Instant::now();
        let result = call();
        let taken = began.elapsed();
        if taken > QUICK_CALL {
            self.send(&Message::Took(step, taken));
        }
        result
    }

    /// Without its supervisor a worker is of no use, so a failed write ends the process.
    fn with_output(&self, write: impl FnOnce(&mut BufWriter<File>) -> io::Result<()>) {
        let mut output = self.output.lock().unwrap_or_else(PoisonError::into_inner);
        if write(&mut output).is_err() {
            os::end_family();
        }
    }
}

/// Starts a thread that ends this process when the supervisor is gone. Until then, it tells
/// the receiver of each line that comes.
fn end_with_supervisor(input: BufReader<File>) -> io::Result<Receiver<()>> {
    let (sender, requests) = mpsc::channel();
    let has_started = Arc::new(Barrier::new(2));
    let is_starting = Arc::clone(&has_started);
    thread::Builder::new().spawn(move || {
        is_starting.wait();
        for _ in input.lines().map_while(Result::ok) {
            let _ = sender.send(());
        }
        os::end_family();
    })?;
    // A thread cannot finish starting while a driver hangs in the dynamic linker, so no driver
    // may be loaded before this one runs.
    has_started.wait();
    Ok(requests)
}
