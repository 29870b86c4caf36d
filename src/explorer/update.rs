//! How results from the background change the state, and where the explorer opens.

use std::sync::Arc;

use super::app::App;
use super::builds::ProgramBuilds;
use super::health::MachineHealth;
use super::live;
use super::match_counter::MatchCounter;
use super::messages::Update;
use super::sources::{OpenedSource, Phase};
use super::tree::TreeNode;
use crate::document::Tone;
use crate::snapshot::{DeviceAt, DevicePlace};

impl App {
    pub fn update(&mut self, update: Update) {
        match update {
            Update::FileProgress(done) => return self.sources.set_file_progress(done),
            Update::FilesRead(mut read) => {
                self.message = read.message.take().or(self.message.take());
                self.sources.take_files(read);
            }
            Update::Measured {
                place,
                measurement,
                sensors,
            } => self.set_measurement(place, measurement, sensors),
            Update::MeasuringEnded => return self.end_measuring(),
            Update::Sensed {
                place,
                sensors,
                is_first,
            } => return self.take_reading(place, sensors, is_first),
            Update::Examining(doing) => {
                self.this_machine().phase = Phase::Examining(doing);
                return self.refresh_view();
            }
            Update::Probing(mut snapshot, waits) => {
                let machine = self.this_machine();
                if let Some(old) = &machine.snapshot {
                    live::keep_measurements(old, &mut snapshot);
                }
                machine.health = Arc::new(MachineHealth::so_far(&snapshot));
                machine.snapshot = Some(Arc::new(snapshot));
                machine.phase = Phase::Probing(waits);
            }
            Update::Probed(snapshot) => {
                let machine = self.this_machine();
                machine.finish(snapshot);
                machine.phase = Phase::Listed;
            }
            Update::Examined(snapshot) => self.this_machine().finish(snapshot),
            Update::ProgramChanged(program) => self.program(program).expect_again(),
            Update::Built(program, outcome) => self.program(program).add(outcome),
            Update::BuildsEnded(program) => self.program(program).finish(),
            Update::ProbeFailed(message) => {
                self.this_machine().phase = Phase::Ready;
                self.say(message);
            }
        }
        self.sources_changed();
    }

    fn program(&mut self, position: usize) -> &mut ProgramBuilds {
        let builds = self
            .sources
            .builds
            .as_mut()
            .expect("only --kernel leads to builds");
        &mut Arc::make_mut(builds).programs[position]
    }

    fn this_machine(&mut self) -> &mut OpenedSource {
        let source = self.sources.this_machine();
        &mut self.sources.list[source.expect("only this machine is ever probed")]
    }

    /// Opens one more source, and goes to its first device.
    pub fn add_source(&mut self, source: OpenedSource) {
        self.sources.list.push(source);
        self.sources_changed();
        let added = self.sources.list.len() - 1;
        if let Some(place) = self.sources.overview.record.first_device_of(added) {
            self.go_to(TreeNode::Device(place));
        }
    }

    pub(super) fn sources_changed(&mut self) {
        self.sources.refresh_overview();
        self.match_counter = MatchCounter::default();
        self.unprepared = self.loaded_devices().map(|(place, _)| place).collect();
        self.unprepared.reverse();
        self.tree.rebuild(&self.sources);
        if self.sources.is_settled() {
            let record = &self.sources.overview.record;
            self.marks.retain(|mark| record.number_of(*mark).is_some());
        }
        if self.is_opening {
            self.open_on_best_node();
        }
        self.rebuild_table();
        self.refresh_view();
    }

    /// The devices of the sources whose snapshots are in memory.
    fn loaded_devices(&self) -> impl Iterator<Item = (DevicePlace, DeviceAt<'_>)> {
        let mut devices = Vec::new();
        for (source, opened) in self.sources.list.iter().enumerate() {
            for at in opened
                .snapshot
                .iter()
                .flat_map(|snapshot| snapshot.devices())
            {
                devices.push((DevicePlace::of(source, at), at));
            }
        }
        devices.into_iter()
    }

    /// The device that `-d` selects, or else the only kind of device if all is well, or else the Overview.
    fn open_on_best_node(&mut self) {
        let selected_in_files = self.sources.selected_in_files();
        let is_selected = |at: DeviceAt| self.selectors.iter().any(|selector| selector.selects(at));
        let loaded = self.loaded_devices().find(|(_, at)| is_selected(*at));
        let selected = selected_in_files.or(loaded.map(|(place, _)| place));

        let overview = &self.sources.overview;
        let is_simple = self.sources.list.len() == 1
            && overview.kinds.groups.len() == 1
            && overview.problem_count == 0;
        let only = is_simple.then(|| overview.record.inventory.place(0));
        let only = only.or(self.sources.only_device());
        self.reveal(
            selected
                .or(only)
                .map_or(TreeNode::Overview, TreeNode::Device),
        );

        // What the examination finds later must not move the cursor under the user's eyes.
        if self.sources.is_settled() || selected_in_files.is_some() {
            self.is_opening = false;
            if selected.is_none() && !self.selectors.is_empty() {
                self.say(Tone::Warning.of("No device matches -d."));
            }
        }
    }

    /// Does a small piece of the work that a search needs, so that no key has to wait for it.
    /// Returns whether there was any left.
    pub fn use_idle_time(&mut self) -> bool {
        if !self.sources.is_settled() {
            return false;
        }
        let sheets = [&self.table.sheet, &self.sources.overview.sheet];
        if let Some(sheet) = sheets.iter().find(|sheet| !sheet.is_ready_for_search()) {
            sheet.search_texts();
            return true;
        }
        let Some(place) = self.unprepared.pop() else {
            return false;
        };
        if let Some(device) = self.sources.loaded_device(place) {
            self.match_counter.prepare(place, device);
        }
        true
    }
}
