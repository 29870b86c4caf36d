//! How results from the background change the state, and where the explorer opens.

use std::sync::Arc;

use super::app::App;
use super::health::MachineHealth;
use super::match_counter::MatchCounter;
use super::messages::Update;
use super::sources::{OpenedSource, Phase};
use super::tree::{DeviceTree, TreeNode};
use crate::document::Tone;
use crate::fleet::DevicePlace;
use crate::snapshot::DeviceAt;

impl App {
    pub fn update(&mut self, update: Update) {
        let mut selected_in_batch = None;
        match update {
            Update::FileRead { source, snapshot } => self.sources.list[source].finish(Ok(snapshot)),
            Update::BatchRead { overview, selected } => {
                self.sources.set_batch_overview(overview);
                selected_in_batch = selected;
            }
            Update::Examining(doing) => {
                self.this_machine().phase = Phase::Examining(doing);
                return;
            }
            Update::Probing(snapshot, waits) => {
                let machine = self.this_machine();
                machine.health = Arc::new(MachineHealth::so_far(&snapshot));
                machine.snapshot = Some(snapshot);
                machine.phase = Phase::Probing(waits);
            }
            Update::Probed(snapshot) => {
                let machine = self.this_machine();
                machine.finish(Ok(snapshot));
                machine.phase = Phase::Examining("Starting".to_owned());
            }
            Update::Examined(snapshot) => self.this_machine().finish(Ok(snapshot)),
            Update::Built(builds) => self.sources.builds = Some(Arc::new(builds)),
            Update::ProbeFailed(message) => {
                self.this_machine().phase = Phase::Ready;
                self.say(message);
            }
        }
        self.sources_changed(selected_in_batch);
    }

    fn this_machine(&mut self) -> &mut OpenedSource {
        let source = self.sources.this_machine();
        &mut self.sources.list[source.expect("only this machine is ever probed")]
    }

    /// Forgets all that was read of a large batch, which is about to be read again.
    pub fn restart_batch(&mut self) {
        self.tree = DeviceTree::new();
        self.marks.clear();
        self.sources.forget_batch();
        self.sources_changed(None);
    }

    /// Opens one more source, and goes to its first device.
    pub fn add_source(&mut self, source: OpenedSource) {
        self.sources.list.push(source);
        self.sources_changed(None);
        let added = self.sources.list.len() - 1;
        let first = self.kept_devices().find(|(place, _)| place.source == added);
        if let Some(place) = first.map(|(place, _)| place) {
            self.go_to(TreeNode::Device(place));
        }
    }

    pub(super) fn sources_changed(&mut self, selected_in_batch: Option<DevicePlace>) {
        self.sources.refresh_overview();
        self.match_counter = MatchCounter::default();
        self.unprepared = self.kept_devices().map(|(place, _)| place).collect();
        self.unprepared.reverse();
        self.tree.rebuild(&self.sources);
        if self.sources.is_settled() {
            let record = &self.sources.overview.record;
            self.marks.retain(|mark| record.number_of(*mark).is_some());
        }
        if self.is_opening {
            self.open_on_best_node(selected_in_batch);
        }
        self.rebuild_table();
        self.sort_list_again();
    }

    /// The devices of the sources whose snapshots are always in memory.
    fn kept_devices(&self) -> impl Iterator<Item = (DevicePlace, DeviceAt<'_>)> {
        let mut devices = Vec::new();
        for (source, opened) in self.sources.kept() {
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
    fn open_on_best_node(&mut self, selected_in_batch: Option<DevicePlace>) {
        let is_selected = |at: DeviceAt| self.selectors.iter().any(|selector| selector.selects(at));
        let kept = self.kept_devices().find(|(_, at)| is_selected(*at));
        let selected = selected_in_batch.or(kept.map(|(place, _)| place));

        let overview = &self.sources.overview;
        let is_simple = self.sources.list.len() == 1
            && overview.distinct.groups.len() == 1
            && overview.problem_count == 0;
        let only = is_simple.then(|| overview.record.inventory.place(0));
        self.reveal(
            selected
                .or(only)
                .map_or(TreeNode::Overview, TreeNode::Device),
        );

        // What the examination finds later must not move the cursor under the user's eyes.
        if self.sources.is_settled() || selected_in_batch.is_some() {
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
