//! Runs the explorer: feeds it events, and does what it asks for.

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::Duration;

use anyhow::{Context, bail};
use crossterm::event::{self, MouseEventKind};

use super::args::Common;
use super::source::{self, Source};
use super::{Outcome, Verdict, output, show, signals};
use crate::files::{self, Existing, json};
use crate::model::Snapshot;
use crate::present::{Block, Tone};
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
}

struct Explorer<'a> {
    app: App,
    files: &'a [PathBuf],
    timeout: Duration,
    events: Sender<Event>,
    /// A save that waits for the probe to end.
    postponed: Option<Effect>,
}

pub fn run(args: &Args, common: &Common) -> Outcome {
    if let Some(missing) = args.files.first().filter(|path| !path.exists() && !files::is_stdin(path)) {
        super::args::refuse_misspelled_command(missing)?;
    }
    if !io::stdout().is_terminal() || common.json || std::env::var_os("TERM").is_some_and(|term| term == "dumb") {
        return print(&args.files, common);
    }

    let mut sources = Vec::new();
    for path in &args.files {
        sources.push(tui::Source::new(source::name_of(path), source::read(path)?));
    }
    if common.demo {
        sources.push(sample()?);
    }
    if sources.is_empty() || args.here {
        sources.push(tui::Source::live(source::THIS_MACHINE.to_owned()));
    }
    let theme = Theme { colors: output::uses_colors() };
    crossterm::style::force_color_output(theme.colors);
    let app = App::new(sources, common.view(), theme, common.devices.clone());
    let (events, inbox) = mpsc::channel();
    Explorer { app, files: &args.files, timeout: common.timeout, events, postponed: None }
        .run(&inbox, !args.no_mouse)?;
    Ok(Verdict::Yes)
}

/// What `show` prints, for each file.
fn print(files: &[PathBuf], common: &Common) -> Outcome {
    let show = |file: Option<&PathBuf>| show::show(file.map(PathBuf::as_path), &show::Args::default(), common);
    if files.len() < 2 {
        return show(files.first());
    }
    if common.json {
        bail!("--json prints one snapshot; give one file");
    }
    let mut verdict = Verdict::No;
    for file in files {
        output::print_document(&[Block::title(format!("==> {} <==", source::name_of(file)))], Default::default())?;
        verdict = if show(Some(file))? == Verdict::Yes { Verdict::Yes } else { verdict };
    }
    Ok(verdict)
}

fn sample() -> anyhow::Result<tui::Source> {
    let Source { name, snapshot, .. } = Source::sample()?;
    Ok(tui::Source::new(name, snapshot))
}

impl Explorer<'_> {
    fn run(mut self, inbox: &Receiver<Event>, mouse: bool) -> anyhow::Result<()> {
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
                        self.postponed.take_if(|_| !self.app.sources[source].is_probing)
                    }
                };
                match effect {
                    None => {}
                    Some(Effect::Quit) => return Ok(()),
                    Some(Effect::Suspend) => terminal = terminal.lend(signals::suspend_job)?,
                    Some(Effect::Copy(text)) => terminal.copy(&text)?,
                    Some(Effect::Save { source, path, overwrite }) => self.save(source, path, overwrite),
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
        if self.app.has_clock() { inbox.recv_timeout(CLOCK_TICK).ok() } else { inbox.recv().ok() }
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
            report(work(&report).unwrap_or_else(|error| failure(&error.into())));
        });
    }

    fn probe(&self, source: usize) {
        let options = probe::Options::new(self.timeout, Extent { deep: true, ..Extent::default() });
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
        let (timeout, extent) = (self.timeout, Extent { deep: true, self_test: true, ..Extent::default() });
        self.in_background(source, move |report| {
            probe::examine(timeout, extent, |doing| report(Update::Examining(doing.to_owned()))).map(Update::Examined)
        });
    }

    fn reload(&mut self, source: usize) {
        match self.files.get(source).filter(|path| path.is_file()).map(|path| source::read(path)) {
            Some(Ok(snapshot)) => {
                self.app.update(source, Update::Loaded(snapshot));
                self.app.say(Tone::Good.of("Read the file again."));
            }
            Some(Err(error)) => self.app.update(source, failure(&error)),
            None if self.app.sources[source].is_live => self.probe(source),
            None => self.app.say(Tone::Plain.of("This source cannot be read again.")),
        }
    }

    fn save(&mut self, index: usize, path: PathBuf, overwrite: bool) {
        let source = &self.app.sources[index];
        if source.is_probing {
            self.postponed = Some(Effect::Save { source: index, path, overwrite });
            return self.app.say(Tone::Plain.of("It will be saved when the probe has ended."));
        }
        let host =
            source.snapshot.host.clone().or_else(|| source.is_live.then(|| probe::host::gather(&source.snapshot)));
        let text = json::write(&Snapshot { host, ..source.snapshot.clone() });
        match files::write_atomically(&path, &text, if overwrite { Existing::Replace } else { Existing::Keep }) {
            Ok(()) => self.app.say(Tone::Good.of(format!("Saved {}", path.display()))),
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => self.app.ask_to_overwrite(index, path),
            Err(error) => self.app.say(Tone::Bad.of(format!("Cannot write {}: {error}", path.display()))),
        }
    }
}

fn failure(error: &anyhow::Error) -> Update {
    Update::Failed(Tone::Bad.of(format!("{error:#}")))
}

fn read_terminal(events: &Sender<Event>) {
    while let Ok(event) = event::read() {
        let is_idle_motion = matches!(&event, event::Event::Mouse(mouse) if mouse.kind == MouseEventKind::Moved);
        if !is_idle_motion && events.send(Event::Terminal(event)).is_err() {
            return;
        }
    }
    let _ = events.send(Event::TerminalGone);
}
