//! Runs the explorer: feeds it events, and does what it asks for.

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::Duration;

use anyhow::{Context, bail};
use crossterm::event::{self, MouseEventKind};

use super::{save, show};
use crate::cli::options::Common;
use crate::cli::output::Status;
use crate::cli::source::{self, Source};
use crate::cli::verdict::{Outcome, Verdict};
use crate::cli::{output, signals};
use crate::files::Existing;
use crate::present::{Block, Span, Tone};
use crate::probe::{self, Extent, ProbeError};
use crate::tui::{self, App, Effect, Terminal, Theme, Update};

const CLOCK_TICK: Duration = Duration::from_millis(250);

#[derive(clap::Args)]
#[group(id = "explore")]
pub struct Args {
    /// Snapshots or reports to open side by side, or - for standard input [default: this machine]
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Open this machine too, beside the files
    #[arg(long)]
    here: bool,
    /// Leave the mouse to the terminal, for selecting text
    #[arg(long)]
    no_mouse: bool,
}

enum Event {
    Terminal(event::Event),
    TerminalGone,
    Signal(signals::Signal),
    Update(usize, Box<Update>),
    Saved(PathBuf, anyhow::Result<()>),
}

struct Explorer<'a> {
    app: App,
    files: &'a [PathBuf],
    timeout: Duration,
    run: Option<std::num::NonZeroUsize>,
    events: Sender<Event>,
    /// Saves in progress, which are finished even if the user quits.
    saves: usize,
}

pub fn run(args: &Args, common: &Common) -> Outcome {
    if !io::stdout().is_terminal()
        || common.json
        || std::env::var_os("TERM").is_some_and(|term| term == "dumb")
    {
        return print(&args.files, common);
    }

    let mut sources = Vec::new();
    for path in &args.files {
        sources.push(tui::Source::new(
            source::short_name(path, &args.files),
            source::read(path, common.run)?,
        ));
    }
    if common.demo {
        sources.push(sample()?);
    }
    if sources.is_empty() || args.here {
        sources.push(tui::Source::live(source::THIS_MACHINE.to_owned()));
    }
    let theme = Theme {
        colors: output::uses_colors(),
    };
    crossterm::style::force_color_output(theme.colors);
    let app = App::new(sources, common.view(), theme, common.devices.clone());
    let (events, inbox) = mpsc::channel();
    let mut explorer = Explorer {
        app,
        files: &args.files,
        timeout: common.timeout,
        run: common.run,
        events,
        saves: 0,
    };
    explorer.run(&inbox, !args.no_mouse)?;
    explorer.finish_saves(&inbox)?;
    Ok(Verdict::Yes)
}

/// What `show` prints, for each file.
fn print(files: &[PathBuf], common: &Common) -> Outcome {
    let show = |file: Option<&PathBuf>| show::show_whole(file.map(PathBuf::as_path), common);
    if files.len() < 2 {
        return show(files.first());
    }
    if common.json {
        bail!("--json prints one snapshot; give one file");
    }
    let mut verdict = Verdict::No;
    for file in files {
        output::print_document(
            &[Block::title(format!("==> {} <==", source::name_of(file)))],
            Default::default(),
        )?;
        verdict = if show(Some(file))? == Verdict::Yes {
            Verdict::Yes
        } else {
            verdict
        };
    }
    Ok(verdict)
}

fn sample() -> anyhow::Result<tui::Source> {
    let Source { name, snapshot, .. } = Source::sample()?;
    Ok(tui::Source::new(name, snapshot))
}

impl Explorer<'_> {
    fn run(&mut self, inbox: &Receiver<Event>, mouse: bool) -> anyhow::Result<()> {
        let events = self.events.clone();
        signals::forward(move |signal| drop(events.send(Event::Signal(signal))))?;
        let mut terminal = Terminal::take(mouse).context("cannot use the terminal")?;
        terminal.draw(&mut self.app)?;
        if let Some(live) = self.app.sources.iter().position(|source| source.is_live) {
            self.probe(live);
        }
        let events = self.events.clone();
        thread::spawn(move || read_terminal(&events));

        loop {
            // All that has piled up is handled before the next frame.
            for event in self.next_event(inbox).into_iter().chain(inbox.try_iter()) {
                let effect = match event {
                    Event::Terminal(event) => self.app.handle(&event),
                    Event::TerminalGone => Some(Effect::Quit),
                    Event::Signal(signal) => {
                        terminal = terminal.lend(|| signal.take_effect())?;
                        None
                    }
                    Event::Update(source, update) => {
                        self.app.update(source, *update);
                        None
                    }
                    Event::Saved(path, result) => {
                        self.saves -= 1;
                        let message =
                            result.map(|()| Tone::Good.of(format!("Saved {}", path.display())));
                        self.app
                            .say(message.unwrap_or_else(|error| complaint(&error)));
                        None
                    }
                };
                match effect {
                    None => {}
                    Some(Effect::Quit) => return Ok(()),
                    Some(Effect::Suspend) => terminal = terminal.lend(signals::suspend_job)?,
                    Some(Effect::Copy(text)) => terminal.copy(&text)?,
                    Some(Effect::Save {
                        source,
                        path,
                        overwrite,
                    }) => self.save(source, path, overwrite),
                    Some(Effect::Reload(source)) => self.reload(source),
                    Some(Effect::Examine(source)) => self.examine(source),
                    Some(Effect::OpenSample) => self.app.add_source(sample()?),
                }
            }
            terminal.draw(&mut self.app)?;
        }
    }

    /// Sleeps without waking until something happens, unless the screen shows a clock.
    fn next_event(&mut self, inbox: &Receiver<Event>) -> Option<Event> {
        while self.app.use_idle_time() {
            if let Ok(event) = inbox.try_recv() {
                return Some(event);
            }
        }
        if self.app.has_clock() {
            inbox.recv_timeout(CLOCK_TICK).ok()
        } else {
            inbox.recv().ok()
        }
    }

    /// Runs `work` on a thread. It reports through the function that it is given, and returns its last update.
    fn in_background(
        &self,
        source: usize,
        work: impl FnOnce(&dyn Fn(Update)) -> Result<Update, ProbeError> + Send + 'static,
    ) {
        let events = self.events.clone();
        thread::spawn(move || {
            let report = |update| drop(events.send(Event::Update(source, Box::new(update))));
            report(work(&report).unwrap_or_else(|error| Update::Failed(complaint(&error.into()))));
        });
    }

    fn probe(&self, source: usize) {
        let options = probe::Options::new(
            self.timeout,
            Extent {
                deep: true,
                ..Extent::default()
            },
        );
        // On `r` the old results stay until there are new ones, so that the screen does not jump.
        let is_first = self.app.sources[source].snapshot.platforms.is_empty();
        self.in_background(source, move |report| {
            let snapshot = probe::run(&options, |progress| {
                if is_first || !progress.waits.is_empty() {
                    report(Update::Progress(progress.snapshot, progress.waits));
                }
            })?;
            Ok(Update::Loaded(snapshot))
        });
    }

    fn examine(&self, source: usize) {
        let (timeout, extent) = (
            self.timeout,
            Extent {
                self_test: true,
                ..save::EXTENT
            },
        );
        self.in_background(source, move |report| {
            probe::examine(timeout, extent, |doing| {
                report(Update::Examining(doing.to_owned()))
            })
            .map(Update::Examined)
        });
    }

    fn reload(&mut self, source: usize) {
        match self
            .files
            .get(source)
            .filter(|path| path.is_file())
            .map(|path| source::read(path, self.run))
        {
            Some(Ok(snapshot)) => {
                self.app.update(source, Update::Loaded(snapshot));
                self.app.say(Tone::Good.of("Read the file again."));
            }
            Some(Err(error)) => self.app.say(complaint(&error)),
            None if self.app.sources[source].is_live => self.probe(source),
            None => self
                .app
                .say(Tone::Plain.of("This source cannot be read again.")),
        }
    }

    /// A live machine is examined as `save` examines it, unless its diagnosis has done that already.
    fn save(&mut self, index: usize, path: PathBuf, overwrite: bool) {
        if !overwrite && path.is_file() {
            return self.app.ask_to_overwrite(index, path);
        }
        let source = &self.app.sources[index];
        let known =
            (!source.is_live || source.snapshot.host.is_some()).then(|| source.snapshot.clone());
        let (timeout, events) = (self.timeout, self.events.clone());
        self.app
            .say(Tone::Plain.of(format!("Saving {}…", path.display())));
        self.saves += 1;
        thread::spawn(move || {
            let existing = if overwrite {
                Existing::Replace
            } else {
                Existing::Keep
            };
            let snapshot = known.map_or_else(|| probe::examine(timeout, save::EXTENT, |_| {}), Ok);
            let result = snapshot
                .map_err(Into::into)
                .and_then(|it| save::write_file(&path, &it, existing));
            let _ = events.send(Event::Saved(path, result));
        });
    }

    fn finish_saves(mut self, inbox: &Receiver<Event>) -> anyhow::Result<()> {
        let mut status = Status::default();
        while self.saves > 0 {
            status.show("saving…");
            match inbox.recv()? {
                Event::Saved(_, Ok(())) => self.saves -= 1,
                Event::Saved(_, Err(error)) => return Err(error),
                Event::Signal(signal) => signal.take_effect(),
                _ => {}
            }
        }
        Ok(())
    }
}

fn complaint(error: &anyhow::Error) -> Span {
    Tone::Bad.of(format!("{error:#}"))
}

fn read_terminal(events: &Sender<Event>) {
    while let Ok(event) = event::read() {
        let is_idle_motion =
            matches!(&event, event::Event::Mouse(mouse) if mouse.kind == MouseEventKind::Moved);
        if !is_idle_motion && events.send(Event::Terminal(event)).is_err() {
            return;
        }
    }
    let _ = events.send(Event::TerminalGone);
}
