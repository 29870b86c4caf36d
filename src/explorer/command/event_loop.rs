//! Feeds the explorer with keys, signals and results, draws it, and does what it asks for.
//!
//! Everything arrives through one channel, so the loop sleeps without waking while nothing happens.

use std::collections::VecDeque;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;

use anyhow::Context;
use crossterm::event::{self, MouseEventKind};

use super::events::{LoopEvent, in_background, send};
use super::kernel_loop::KernelLoop;
use super::tasks::Tasks;
use crate::command::batch::Batch;
use crate::command::options::Common;
use crate::command::output::Status;
use crate::command::scratch::remove_scratch_folders;
use crate::command::{redaction, signals};
use crate::document::Tone;
use crate::explorer::{App, Effect, OpenedSource, Terminal};
use crate::import;

const CLOCK_TICK: Duration = Duration::from_millis(250);

struct EventLoop<'a> {
    app: App,
    tasks: Tasks<'a>,
    inbox: Receiver<LoopEvent>,
    /// Events that were taken from the inbox, and are handled before the next frame.
    pending: VecDeque<LoopEvent>,
}

pub fn run(
    app: App,
    batch: Batch,
    kernels: KernelLoop,
    common: &Common,
    uses_mouse: bool,
) -> anyhow::Result<()> {
    let (sender, inbox) = mpsc::channel();
    let mut event_loop = EventLoop {
        app,
        tasks: Tasks::new(batch, kernels, common, sender),
        inbox,
        pending: VecDeque::new(),
    };
    let explored = event_loop.run_until_quit(uses_mouse);
    let saved = event_loop.finish_saves();
    // The threads of builds and trials that are still under way never get to remove theirs.
    remove_scratch_folders();
    explored.and(saved)
}

impl EventLoop<'_> {
    fn run_until_quit(&mut self, uses_mouse: bool) -> anyhow::Result<()> {
        self.wait_for_first_files()?;
        let sender = self.tasks.sender.clone();
        signals::forward(move |signal| send(&sender, LoopEvent::Signal(signal)))?;
        let mut terminal = Terminal::take(uses_mouse).context("cannot use the terminal")?;
        terminal.draw(&mut self.app)?;
        if let Some(source) = self.app.sources.this_machine() {
            self.tasks.start_probe(&self.app, source)?;
        }
        self.tasks.kernels.watch(&self.tasks.sender)?;
        in_background(&self.tasks.sender, read_terminal)?;

        loop {
            self.gather_events();
            while let Some(event) = self.pending.pop_front() {
                if let LoopEvent::Signal(signal) = event {
                    terminal = terminal.lend(|| signal.take_effect(remove_scratch_folders))?;
                    continue;
                }
                if let LoopEvent::KernelsSaved(programs) = &event {
                    self.tasks
                        .kernels
                        .read_again(programs, &mut self.app, &self.tasks.sender)?;
                    continue;
                }
                match self.deliver(event) {
                    None => {}
                    Some(Effect::Quit) => return Ok(()),
                    Some(Effect::Suspend) => terminal = terminal.lend(signals::suspend_job)?,
                    Some(Effect::Copy(text)) => terminal.copy(&text)?,
                    Some(Effect::CopyReport) => {
                        terminal.copy(&self.app.report(redaction::with_local_names()))?;
                    }
                    Some(Effect::Reload {
                        reads_files,
                        probes,
                    }) => {
                        self.tasks.reload(&mut self.app, reads_files, probes)?;
                    }
                    Some(Effect::Rebuild) => self.tasks.rebuild(&mut self.app)?,
                    Some(Effect::OpenSample) => {
                        self.app.add_source(OpenedSource::sample(import::sample()?));
                    }
                    Some(Effect::Save {
                        source,
                        path,
                        overwrite,
                    }) => self
                        .tasks
                        .start_save(&mut self.app, source, path, overwrite)?,
                }
            }
            terminal.draw(&mut self.app)?;
            self.tasks.start_due_work(&mut self.app)?;
        }
    }

    /// Starts reading the files, if there are any. An unreadable file is only a warning, unless no
    /// file can be read. That is known before the terminal is taken.
    fn wait_for_first_files(&mut self) -> anyhow::Result<()> {
        if self.app.sources.file_progress().is_none() {
            return Ok(());
        }
        self.tasks.start_reading(None)?;
        match self.inbox.recv()? {
            LoopEvent::NoFileIsReadable(error) => return Err(error),
            event => self.deliver(event),
        };
        Ok(())
    }

    /// Waits for an event, and takes it with all others that have piled up. If the screen shows a
    /// clock, there may be none.
    fn gather_events(&mut self) {
        let first = self.wait_for_event();
        for event in first.into_iter().chain(self.inbox.try_iter()) {
            if self
                .pending
                .back()
                .is_some_and(|last| event.supersedes(last))
            {
                self.pending.pop_back();
            }
            self.pending.push_back(event);
        }
    }

    fn wait_for_event(&mut self) -> Option<LoopEvent> {
        loop {
            if let Ok(event) = self.inbox.try_recv() {
                return Some(event);
            }
            if !self.app.use_idle_time() {
                break;
            }
        }
        if self.app.has_clock() {
            self.inbox.recv_timeout(CLOCK_TICK).ok()
        } else {
            self.inbox.recv().ok()
        }
    }

    fn deliver(&mut self, event: LoopEvent) -> Option<Effect> {
        match event {
            LoopEvent::Terminal(event) => return self.app.handle(&event),
            LoopEvent::TerminalGone => return Some(Effect::Quit),
            LoopEvent::Probe(number, update) if number == self.tasks.probes_started => {
                self.app.update(*update);
            }
            LoopEvent::Build(number, update) if number == self.tasks.kernels.rounds_started => {
                self.app.update(*update);
            }
            LoopEvent::Files(update) | LoopEvent::Live(update) => self.app.update(*update),
            LoopEvent::Saved(path, result) => {
                self.tasks.saves_in_progress -= 1;
                self.app.say(match result {
                    Ok(()) => Tone::Good.of(format!("Saved {}", path.display())),
                    Err(error) => Tone::Bad.of(format!("{error:#}")),
                });
            }
            LoopEvent::Probe(..)
            | LoopEvent::Build(..)
            | LoopEvent::Signal(_)
            | LoopEvent::KernelsSaved(_)
            | LoopEvent::NoFileIsReadable(_) => {}
        }
        None
    }

    /// Waits for all saves, and gives the first error among them.
    fn finish_saves(mut self) -> anyhow::Result<()> {
        let mut status = Status::default();
        let mut outcome = Ok(());
        let mut events = self.pending.into_iter().chain(self.inbox);
        while self.tasks.saves_in_progress > 0 {
            status.show("saving…");
            match events.next() {
                Some(LoopEvent::Saved(_, result)) => {
                    outcome = outcome.and(result);
                    self.tasks.saves_in_progress -= 1;
                }
                Some(LoopEvent::Signal(signal)) => signal.take_effect(remove_scratch_folders),
                Some(_) => {}
                None => break,
            }
        }
        outcome
    }
}

fn read_terminal(sender: &Sender<LoopEvent>) {
    while let Ok(event) = event::read() {
        let is_idle_motion =
            matches!(&event, event::Event::Mouse(mouse) if mouse.kind == MouseEventKind::Moved);
        if !is_idle_motion {
            send(sender, LoopEvent::Terminal(event));
        }
    }
    send(sender, LoopEvent::TerminalGone);
}
