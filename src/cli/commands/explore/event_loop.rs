//! Feeds the explorer with keys, signals and results, draws it, and does what it asks for.
//!
//! Everything arrives through one channel, so the loop sleeps without waking while nothing happens.

use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::Duration;

use anyhow::Context;
use crossterm::event::{self, MouseEventKind};

use super::background;
use super::kernel_file::KernelFile;
use crate::cli::commands::batch::Batch;
use crate::cli::commands::save;
use crate::cli::options::Common;
use crate::cli::output::Status;
use crate::cli::signals;
use crate::files::{self, Existing};
use crate::model::Snapshot;
use crate::present::table::ProgramBuilds;
use crate::present::{Tone, count};
use crate::probe;
use crate::tui::{App, Effect, OpenedSource, SourceKind, Terminal, Update};

const CLOCK_TICK: Duration = Duration::from_millis(250);

enum LoopEvent {
    Terminal(event::Event),
    TerminalGone,
    Signal(signals::Signal),
    /// News from the probe with this number.
    Probe(usize, Box<Update>),
    /// News from the round of builds with this number.
    Build(usize, Box<Update>),
    Batch(Box<Update>),
    Saved(PathBuf, anyhow::Result<()>),
}

struct EventLoop<'a> {
    app: App,
    batch: Batch,
    kernel: Option<KernelFile>,
    common: &'a Common,
    sender: Sender<LoopEvent>,
    inbox: Receiver<LoopEvent>,
    /// How many probes were started. Only the news of the last one count.
    probes_started: usize,
    /// The same for the rounds of builds.
    builds_started: usize,
    /// These are finished even if the user quits.
    saves_in_progress: usize,
}

pub fn run(
    app: App,
    batch: Batch,
    kernel: Option<KernelFile>,
    common: &Common,
    uses_mouse: bool,
) -> anyhow::Result<()> {
    let (sender, inbox) = mpsc::channel();
    let mut event_loop = EventLoop {
        app,
        batch,
        kernel,
        common,
        sender,
        inbox,
        probes_started: 0,
        builds_started: 0,
        saves_in_progress: 0,
    };
    event_loop.run_until_quit(uses_mouse)?;
    event_loop.finish_saves()
}

impl EventLoop<'_> {
    fn run_until_quit(&mut self, uses_mouse: bool) -> anyhow::Result<()> {
        let sender = self.sender.clone();
        signals::forward(move |signal| send(&sender, LoopEvent::Signal(signal)))?;
        let mut terminal = Terminal::take(uses_mouse).context("cannot use the terminal")?;
        terminal.draw(&mut self.app)?;
        if let Some(source) = self.app.sources.this_machine() {
            self.start_probe(source)?;
        }
        if self.app.sources.batch_progress().is_some() {
            self.start_reading_batch()?;
        }
        self.in_background(read_terminal)?;

        loop {
            for event in self.next_events() {
                if let LoopEvent::Signal(signal) = event {
                    terminal = terminal.lend(|| signal.take_effect())?;
                    continue;
                }
                match self.deliver(event) {
                    None => {}
                    Some(Effect::Quit) => return Ok(()),
                    Some(Effect::Suspend) => terminal = terminal.lend(signals::suspend_job)?,
                    Some(Effect::Copy(text)) => terminal.copy(&text)?,
                    Some(Effect::Reload(sources)) => self.reload(&sources)?,
                    Some(Effect::Rebuild) => self.rebuild()?,
                    Some(Effect::OpenSample) => {
                        self.app.add_source(OpenedSource::sample(files::sample()?));
                    }
                    Some(Effect::Save {
                        source,
                        path,
                        overwrite,
                    }) => self.start_save(source, path, overwrite)?,
                }
            }
            terminal.draw(&mut self.app)?;
        }
    }

    /// Waits for an event, and returns it with all others that have piled up, to be handled before
    /// the next frame. If the screen shows a clock, it may return none.
    fn next_events(&mut self) -> Vec<LoopEvent> {
        let mut events = Vec::from_iter(self.wait_for_event());
        for event in self.inbox.try_iter() {
            // Each report of a running probe replaces the one before it.
            if is_progress(&event) && events.last().is_some_and(is_progress) {
                events.pop();
            }
            events.push(event);
        }
        events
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
            LoopEvent::Probe(number, update) if number == self.probes_started => {
                self.app.update(*update);
            }
            LoopEvent::Build(number, update) if number == self.builds_started => {
                self.app.update(*update);
            }
            LoopEvent::Batch(update) => self.app.update(*update),
            LoopEvent::Saved(path, result) => {
                self.saves_in_progress -= 1;
                self.app.say(match result {
                    Ok(()) => Tone::Good.of(format!("Saved {}", path.display())),
                    Err(error) => Tone::Bad.of(format!("{error:#}")),
                });
            }
            LoopEvent::Probe(..) | LoopEvent::Build(..) | LoopEvent::Signal(_) => {}
        }
        None
    }

    fn in_background(
        &self,
        work: impl FnOnce(&Sender<LoopEvent>) + Send + 'static,
    ) -> anyhow::Result<()> {
        let sender = self.sender.clone();
        let started = thread::Builder::new().spawn(move || work(&sender));
        started.map(drop).context("cannot start a thread")
    }

    fn start_probe(&mut self, source: usize) -> anyhow::Result<()> {
        self.probes_started += 1;
        let number = self.probes_started;
        let timeout = self.common.timeout;
        let shows_old_results = !self.app.sources.list[source].platforms().is_empty();
        let builds = self.prepare_builds(source);
        self.in_background(move |sender| {
            let after_listing = |machine: &Snapshot| {
                if let Some(build) = builds {
                    build(machine, sender);
                }
            };
            background::probe_and_examine(timeout, shows_old_results, after_listing, |update| {
                send(sender, LoopEvent::Probe(number, Box::new(update)));
            });
        })
    }

    /// With `--kernel`, clears the old results and gives the work that makes new ones.
    fn prepare_builds(
        &mut self,
        source: usize,
    ) -> Option<impl FnOnce(&Snapshot, &Sender<LoopEvent>) + use<>> {
        let job = self.kernel.as_ref()?.job().clone();
        let builds = ProgramBuilds::not_started(job.file_name(), source);
        self.app.update(Update::Built(builds.clone()));
        self.builds_started += 1;
        let number = self.builds_started;
        let timeout = self.common.build_timeout();
        Some(move |machine: &Snapshot, sender: &Sender<LoopEvent>| {
            background::build_program(&job, machine, builds, timeout, |update| {
                send(sender, LoopEvent::Build(number, Box::new(update)));
            });
        })
    }

    /// Returns whether that worked, and says why if it did not.
    fn read_kernel_again(&mut self) -> bool {
        let result = self.kernel.as_mut().map_or(Ok(()), KernelFile::read_again);
        if let Err(error) = &result {
            self.app.say(Tone::Bad.of(format!("{error:#}")));
        }
        result.is_ok()
    }

    fn rebuild(&mut self) -> anyhow::Result<()> {
        if self.read_kernel_again()
            && let Some(source) = self.app.sources.this_machine()
            && let Some(machine) = self.app.sources.list[source].snapshot.clone()
            && let Some(build) = self.prepare_builds(source)
        {
            self.in_background(move |sender| build(&machine, sender))?;
        }
        Ok(())
    }

    fn start_reading_batch(&mut self) -> anyhow::Result<()> {
        let batch = self.batch.clone();
        let run = self.common.run;
        let selectors = self.common.devices.clone();
        self.in_background(move |sender| {
            background::read_batch(&batch, run, &selectors, |update| {
                send(sender, LoopEvent::Batch(Box::new(update)));
            });
        })
    }

    fn reload(&mut self, sources: &[usize]) -> anyhow::Result<()> {
        let mut files_read = 0;
        let mut is_anything_reloaded = false;
        // The overview of a large batch cannot be changed in part, so all its files are read again.
        if self.app.sources.is_in_large_batch(sources[0]) {
            self.app.restart_batch();
            self.start_reading_batch()?;
            is_anything_reloaded = true;
        }
        for &source in sources {
            match self.app.sources.list[source].kind {
                SourceKind::ThisMachine => {
                    self.read_kernel_again();
                    self.start_probe(source)?;
                }
                SourceKind::File if self.is_kept_regular_file(source) => {
                    let result = background::read_again(&self.batch.files[source], self.common.run);
                    match result {
                        Ok(snapshot) => self.app.update(Update::FileRead { source, snapshot }),
                        // What was read before is still worth looking at.
                        Err(reason) => {
                            self.app.say(Tone::Bad.of(reason));
                            return Ok(());
                        }
                    }
                    files_read += 1;
                }
                SourceKind::File | SourceKind::Sample => continue,
            }
            is_anything_reloaded = true;
        }
        if files_read > 0 {
            let message = format!("Read {} again.", count(files_read, "file"));
            self.app.say(Tone::Good.of(message));
        } else if !is_anything_reloaded {
            self.app
                .say(Tone::Plain.of("This source cannot be read again."));
        }
        Ok(())
    }

    fn is_kept_regular_file(&self, source: usize) -> bool {
        !self.app.sources.is_in_large_batch(source)
            && background::can_read_again(&self.batch.files[source])
    }

    /// This machine is examined anew, exactly as `save` examines it.
    fn start_save(&mut self, source: usize, path: PathBuf, overwrite: bool) -> anyhow::Result<()> {
        if !overwrite && path.is_file() {
            self.app.ask_to_overwrite(source, path);
            return Ok(());
        }
        let existing = if overwrite {
            Existing::Replace
        } else {
            Existing::Keep
        };
        let source = &self.app.sources.list[source];
        let known = match source.kind {
            SourceKind::ThisMachine => None,
            SourceKind::File | SourceKind::Sample => Some(source.snapshot.clone()),
        };
        let timeout = self.common.timeout;
        self.app
            .say(Tone::Plain.of(format!("Saving {}…", path.display())));
        self.saves_in_progress += 1;
        self.in_background(move |sender| {
            let snapshot = match known {
                Some(snapshot) => snapshot.context("the file is no longer open"),
                None => probe::examine(timeout, save::EXTENT, |_| {}).map_err(Into::into),
            };
            let result = snapshot.and_then(|snapshot| save::write_file(&path, &snapshot, existing));
            send(sender, LoopEvent::Saved(path, result));
        })
    }

    fn finish_saves(mut self) -> anyhow::Result<()> {
        let mut status = Status::default();
        while self.saves_in_progress > 0 {
            status.show("saving…");
            match self.inbox.recv()? {
                LoopEvent::Saved(_, result) => {
                    result?;
                    self.saves_in_progress -= 1;
                }
                LoopEvent::Signal(signal) => signal.take_effect(),
                _ => {}
            }
        }
        Ok(())
    }
}

/// Sending fails only when the explorer has ended, and then nobody needs the event.
fn send(sender: &Sender<LoopEvent>, event: LoopEvent) {
    let _ = sender.send(event);
}

fn is_progress(event: &LoopEvent) -> bool {
    matches!(event, LoopEvent::Probe(_, update) if matches!(**update, Update::Probing(..)))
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
