//! Starts the slow work that the explorer asks for: probes, builds, reading files and saving.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{self, Sender};

use anyhow::Context;

use super::events::{LoopEvent, in_background, send};
use super::files::Reading;
use super::kernel_loop::KernelLoop;
use super::{background, live};
use crate::command::atomic::Existing;
use crate::command::batch::Batch;
use crate::command::options::Common;
use crate::command::saving;
use crate::document::Tone;
use crate::explorer::{App, SourceKind};
use crate::snapshot::{DevicePlace, Snapshot};

pub struct Tasks<'a> {
    batch: Batch,
    pub kernels: KernelLoop,
    common: &'a Common,
    pub sender: Sender<LoopEvent>,
    /// How many probes were started. Only the news of the last one count.
    pub probes_started: usize,
    /// These are finished even if the user quits.
    pub saves_in_progress: usize,
    /// The device whose sensors are being read. Dropping the sender ends that.
    sensing: Option<(DevicePlace, Sender<()>)>,
}

impl<'a> Tasks<'a> {
    pub fn new(
        batch: Batch,
        kernels: KernelLoop,
        common: &'a Common,
        sender: Sender<LoopEvent>,
    ) -> Self {
        Self {
            batch,
            kernels,
            common,
            sender,
            probes_started: 0,
            saves_in_progress: 0,
            sensing: None,
        }
    }

    pub fn start_probe(&mut self, app: &App, source: usize) -> anyhow::Result<()> {
        self.probes_started += 1;
        let (number, timeout) = (self.probes_started, self.common.timeout);
        let shows_old_results = !app.sources.list[source].platforms().is_empty();
        in_background(&self.sender, move |sender| {
            background::probe(timeout, shows_old_results, |update| {
                send(sender, LoopEvent::Probe(number, Box::new(update)));
            });
        })
    }

    /// Starts whatever the state has been waiting for. Call it after each frame.
    pub fn start_due_work(&mut self, app: &mut App) -> anyhow::Result<()> {
        self.kernels.start_due_builds(app, &self.sender)?;
        self.start_due_examination(app)?;
        self.start_due_measurements(app)?;
        self.follow_sensors(app)
    }

    fn start_due_examination(&self, app: &mut App) -> anyhow::Result<()> {
        if !app.sources.take_due_examination() {
            return Ok(());
        }
        let (number, timeout) = (self.probes_started, self.common.timeout);
        in_background(&self.sender, move |sender| {
            background::examine(timeout, |update| {
                send(sender, LoopEvent::Probe(number, Box::new(update)));
            });
        })
    }

    pub fn rebuild(&mut self, app: &mut App) -> anyhow::Result<()> {
        self.kernels.read_all_again(app, &self.sender)
    }

    fn start_due_measurements(&self, app: &mut App) -> anyhow::Result<()> {
        let Some((places, machine)) = app.take_due_measurements() else {
            return Ok(());
        };
        let timeout = self.common.timeout;
        in_background(&self.sender, move |sender| {
            live::measure(Snapshot::clone(&machine), &places, timeout, |update| {
                send(sender, LoopEvent::Live(Box::new(update)));
            });
        })
    }

    /// Sensors are read only while they are on the screen.
    fn follow_sensors(&mut self, app: &App) -> anyhow::Result<()> {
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
        in_background(&self.sender, move |sender| {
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
        in_background(&self.sender, move |sender| {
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
            self.rebuild(app)?;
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
        in_background(&self.sender, move |sender| {
            let snapshot = shown.and_then(|shown| match is_this_machine {
                true => background::examine_for_saving(&shown, timeout),
                false => Ok(Snapshot::clone(&shown)),
            });
            let result =
                snapshot.and_then(|snapshot| saving::write_file(&path, &snapshot, existing));
            send(sender, LoopEvent::Saved(path, result));
        })?;
        self.saves_in_progress += 1;
        Ok(())
    }
}
