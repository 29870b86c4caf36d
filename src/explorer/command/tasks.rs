//! Starts the slow work that the explorer asks for: probes, builds, reading files and saving.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{self, Sender};
use std::thread;

use anyhow::Context;

use super::events::{LoopEvent, send};
use super::files::Reading;
use super::kernel_file::KernelFile;
use super::{background, live};
use crate::command::atomic::Existing;
use crate::command::batch::Batch;
use crate::command::options::Common;
use crate::document::Tone;
use crate::explorer::builds::ProgramBuilds;
use crate::explorer::{App, SourceKind, Update};
use crate::report::save;
use crate::snapshot::{DevicePlace, Snapshot};

pub struct Tasks<'a> {
    batch: Batch,
    kernel: Option<KernelFile>,
    common: &'a Common,
    pub sender: Sender<LoopEvent>,
    /// How many probes were started. Only the news of the last one count.
    pub probes_started: usize,
    /// The same for the rounds of builds.
    pub builds_started: usize,
    /// These are finished even if the user quits.
    pub saves_in_progress: usize,
    /// The device whose sensors are being read. Dropping the sender ends that.
    sensing: Option<(DevicePlace, Sender<()>)>,
}

impl<'a> Tasks<'a> {
    pub fn new(
        batch: Batch,
        kernel: Option<KernelFile>,
        common: &'a Common,
        sender: Sender<LoopEvent>,
    ) -> Self {
        Self {
            batch,
            kernel,
            common,
            sender,
            probes_started: 0,
            builds_started: 0,
            saves_in_progress: 0,
            sensing: None,
        }
    }

    pub fn in_background(
        &self,
        work: impl FnOnce(&Sender<LoopEvent>) + Send + 'static,
    ) -> anyhow::Result<()> {
        let sender = self.sender.clone();
        let started = thread::Builder::new().spawn(move || work(&sender));
        started.map(drop).context("cannot start a thread")
    }

    pub fn start_probe(&mut self, app: &mut App, source: usize) -> anyhow::Result<()> {
        self.probes_started += 1;
        let number = self.probes_started;
        let timeout = self.common.timeout;
        let shows_old_results = !app.sources.list[source].platforms().is_empty();
        let builds = self.prepare_builds(app, source);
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
        app: &mut App,
        source: usize,
    ) -> Option<impl FnOnce(&Snapshot, &Sender<LoopEvent>) + use<>> {
        let job = self.kernel.as_ref()?.job().clone();
        let builds = ProgramBuilds::not_started(job.file_name(), source);
        app.update(Update::Built(builds.clone()));
        self.builds_started += 1;
        let number = self.builds_started;
        let timeout = self.common.build_timeout();
        Some(move |machine: &Snapshot, sender: &Sender<LoopEvent>| {
            background::build_program(&job, machine, builds, timeout, |update| {
                send(sender, LoopEvent::Build(number, Box::new(update)));
            });
        })
    }

    fn read_kernel_again(&mut self) -> Result<(), String> {
        let result = self.kernel.as_mut().map_or(Ok(()), KernelFile::read_again);
        result.map_err(|error| format!("{error:#}"))
    }

    pub fn rebuild(&mut self, app: &mut App) -> anyhow::Result<()> {
        if let Err(reason) = self.read_kernel_again() {
            app.say(Tone::Bad.of(reason));
        } else if let Some(source) = app.sources.this_machine()
            && let Some(machine) = app.sources.list[source].snapshot.clone()
            && let Some(build) = self.prepare_builds(app, source)
        {
            self.in_background(move |sender| build(&machine, sender))?;
        }
        Ok(())
    }

    pub fn start_due_measurements(&self, app: &mut App) -> anyhow::Result<()> {
        let Some((places, machine)) = app.take_due_measurements() else {
            return Ok(());
        };
        let timeout = self.common.timeout;
        self.in_background(move |sender| {
            live::measure(Snapshot::clone(&machine), &places, timeout, |update| {
                send(sender, LoopEvent::Live(Box::new(update)));
            });
        })
    }

    /// Sensors are read only while they are on the screen.
    pub fn follow_sensors(&mut self, app: &App) -> anyhow::Result<()> {
        let Some((place, machine)) = app.sensed_device() else {
            self.sensing = None;
            return Ok(());
        };
        if self
            .sensing
            .as_ref()
            .is_some_and(|(sensed, _)| *sensed == place)
        {
            return Ok(());
        }
        let (keep_going, stop) = mpsc::channel();
        self.sensing = Some((place, keep_going));
        let machine = Arc::clone(machine);
        self.in_background(move |sender| {
            live::read_sensors(&machine, place, &stop, |update| {
                send(sender, LoopEvent::Live(Box::new(update)));
            });
        })
    }

    /// `earlier` has the snapshots that were kept, if the files have been read before.
    pub fn start_reading(
        &self,
        earlier: Option<HashMap<usize, Arc<Snapshot>>>,
    ) -> anyhow::Result<()> {
        let selectors = self.common.devices.clone();
        let reading = Reading::new(self.batch.clone(), self.common.run, selectors, earlier);
        self.in_background(move |sender| {
            if let Err(error) =
                reading.run(|update| send(sender, LoopEvent::Files(Box::new(update))))
            {
                send(sender, LoopEvent::NoFileIsReadable(error));
            }
        })
    }

    pub fn reload(&mut self, app: &mut App, reads_files: bool, probes: bool) -> anyhow::Result<()> {
        if reads_files {
            app.sources.set_file_progress(0);
            self.start_reading(Some(app.sources.kept_files().clone()))?;
        }
        if let Some(source) = app.sources.this_machine().filter(|_| probes) {
            if let Err(reason) = self.read_kernel_again() {
                app.say(Tone::Bad.of(reason));
            }
            self.start_probe(app, source)?;
        }
        Ok(())
    }

    pub fn start_save(
        &mut self,
        app: &mut App,
        source: usize,
        path: PathBuf,
        overwrite: bool,
    ) -> anyhow::Result<()> {
        if !overwrite && path.is_file() {
            app.ask_to_overwrite(source, path);
            return Ok(());
        }
        let existing = if overwrite {
            Existing::Replace
        } else {
            Existing::Keep
        };
        let source = &app.sources.list[source];
        let is_this_machine = source.kind == SourceKind::ThisMachine;
        let shown = source
            .snapshot
            .clone()
            .context("the file is no longer open");
        let timeout = self.common.timeout;
        app.say(Tone::Plain.of(format!("Saving {}…", path.display())));
        self.in_background(move |sender| {
            let snapshot = shown.and_then(|shown| match is_this_machine {
                true => background::examine_for_saving(&shown, timeout),
                false => Ok(Snapshot::clone(&shown)),
            });
            let result = snapshot.and_then(|snapshot| save::write_file(&path, &snapshot, existing));
            send(sender, LoopEvent::Saved(path, result));
        })?;
        self.saves_in_progress += 1;
        Ok(())
    }
}
