//! All that can wake the explorer's event loop.

use std::path::PathBuf;
use std::sync::mpsc::Sender;
use std::thread;

use anyhow::Context;

use crate::command::signals::Signal;
use crate::explorer::Update;

pub enum LoopEvent {
    Terminal(crossterm::event::Event),
    TerminalGone,
    Signal(Signal),
    /// News from the probe with this number.
    Probe(usize, Box<Update>),
    /// News from the round of builds with this number.
    Build(usize, Box<Update>),
    /// The files of the programs at these positions, or their headers, were saved.
    KernelsSaved(Vec<usize>),
    /// It needs no number, because `r` does nothing while files are being read.
    Files(Box<Update>),
    /// A figure or a reading of this machine.
    Live(Box<Update>),
    NoFileIsReadable(anyhow::Error),
    Saved(PathBuf, anyhow::Result<()>),
}

impl LoopEvent {
    /// Each report of a running probe holds all that the one before it did.
    pub fn supersedes(&self, earlier: &Self) -> bool {
        self.running_probe().is_some() && self.running_probe() == earlier.running_probe()
    }

    fn running_probe(&self) -> Option<usize> {
        match self {
            Self::Probe(number, update) if matches!(**update, Update::Probing(..)) => Some(*number),
            _ => None,
        }
    }
}

/// Sending fails only when the explorer has ended, and then nobody needs the event.
pub fn send(sender: &Sender<LoopEvent>, event: LoopEvent) {
    let _ = sender.send(event);
}

/// Runs some work on a thread of its own, from where it can wake the event loop.
pub fn in_background(
    sender: &Sender<LoopEvent>,
    work: impl FnOnce(&Sender<LoopEvent>) + Send + 'static,
) -> anyhow::Result<()> {
    let sender = sender.clone();
    let started = thread::Builder::new().spawn(move || work(&sender));
    started.map(drop).context("cannot start a thread")
}
