//! What each action does to the state.

use tui_input::Input;

use super::app::{App, InputMode, Pane};
use super::keymap::Action;
use super::messages::Effect;
use super::sources::{Phase, SourceKind};
use super::tree::TreeNode;
use super::{pages, value_page};
use crate::document::{Block, View, count};
use crate::fleet::DevicePlace;

const SUGGESTED_FILE_NAME: &str = "clexplore.json";
/// With more devices than this, marking all of them marks one of each kind.
const MOST_MARKED_AT_ONCE: usize = 32;

impl App {
    pub(super) fn act(&mut self, action: Action) -> Option<Effect> {
        let is_listing = self.device_list.is_some();
        match action {
            Action::Move(motion) => self.move_in(self.focus, motion),
            Action::Left => self.go_left(),
            Action::Right => self.go_right(),
            Action::OtherPane if self.focus == Pane::Tree => self.focus = Pane::Detail,
            Action::OtherPane => self.focus = Pane::Tree,
            Action::PreviousSection if is_listing => self.sort_list_by_neighbour(-1),
            Action::NextSection if is_listing => self.sort_list_by_neighbour(1),
            Action::PreviousSection => self.table.previous_section(),
            Action::NextSection => self.table.next_section(),
            Action::GoToExtensions => self.go_to_extensions(),
            Action::GoToOverview => self.go_to(TreeNode::Overview),
            Action::GoToProblem => self.go_to_next_notice(),
            Action::ToggleList => self.toggle_device_list(),
            Action::ToggleNames if self.view.api => self.view = View::PLAIN,
            Action::ToggleNames => self.view = View::API,
            Action::ToggleSizes => self.view.exact_sizes = !self.view.exact_sizes,
            Action::ToggleUnsupported => self.toggle_unsupported(),
            Action::ToggleDifferences => self.toggle_differences(),
            Action::Search => self.start_search(),
            Action::Back => self.go_back(),
            Action::Mark => self.toggle_mark(),
            Action::MarkAll => self.mark_all(),
            Action::Save => self.ask_for_file_name(),
            Action::Help => self.open_popup("Help", pages::help()),
            Action::Open => return self.open(),
            Action::Copy => return self.copy(),
            Action::Reload if self.shows_builds() => return self.rebuild(),
            Action::Reload => return self.reload(),
            Action::Quit | Action::Interrupt => return Some(Effect::Quit),
            Action::Suspend => return Some(Effect::Suspend),
        }
        None
    }

    fn toggle_unsupported(&mut self) {
        self.filter.lists_unsupported = !self.filter.lists_unsupported;
        self.device_list = None;
        self.refilter();
    }

    fn toggle_differences(&mut self) {
        if !self.has_columns() {
            return self.hint("Mark a device with space and move to another one first.");
        }
        self.filter.differences_only = !self.filter.differences_only;
        self.device_list = None;
        self.refilter();
    }

    /// Undoes one thing at a time: the list of devices, then the search, then the marks.
    fn go_back(&mut self) {
        if self.device_list.is_some() {
            self.device_list = None;
        } else if !self.filter.search.is_empty() {
            self.clear_search();
        } else {
            self.marks.clear();
            self.follow_tree();
        }
    }

    fn open_popup(&mut self, title: &'static str, blocks: Vec<Block>) {
        self.mode = InputMode::Popup {
            title,
            blocks,
            top: 0,
        };
    }

    fn open(&mut self) -> Option<Effect> {
        if let Some(place) = self.device_in_list() {
            self.go_to(TreeNode::Device(place));
            return None;
        }
        match self.tree.node() {
            TreeNode::SampleOffer => return Some(Effect::OpenSample),
            TreeNode::Diagnosis(source) if self.sources.this_machine() == Some(source) => {
                // A diagnosis that is already under way is the one that was asked for.
                let is_done = self.sources.list[source].phase == Phase::Ready;
                return if is_done { self.reload() } else { None };
            }
            _ if self.is_on_build_row() => {
                self.open_popup("Build log", value_page::build_logs(self))
            }
            _ if self.focus == Pane::Tree => self.focus = Pane::Detail,
            _ => self.open_popup("Value", value_page::whole_row(self)?),
        }
        None
    }

    /// The selected device of the list, if the list has the focus.
    fn device_in_list(&self) -> Option<DevicePlace> {
        let list = self.device_list.as_ref()?;
        (self.focus == Pane::Detail).then(|| list.place(list.cursor))
    }

    fn toggle_mark(&mut self) {
        let in_list = self.device_in_list();
        let place = match (in_list, self.tree.node()) {
            (Some(place), _) | (None, TreeNode::Device(place)) => place,
            _ => return self.hint("Only devices can be marked. Press A to mark all of them."),
        };
        if self.marks.contains(&place) {
            self.marks.retain(|marked| *marked != place);
        } else {
            self.marks.push(place);
        }
        if in_list.is_some() {
            return self.rebuild_table();
        }
        if self.marks == [place] {
            self.focus = Pane::Tree;
            self.hint("Marked. Move to another device to see the two side by side.");
        }
        self.follow_tree();
    }

    /// Marks every device, or removes the marks if every device has one.
    fn mark_all(&mut self) {
        let overview = &self.sources.overview;
        let inventory = &overview.record.inventory;
        let total = inventory.len();
        let numbers: Vec<usize> = if total <= MOST_MARKED_AT_ONCE {
            (0..total).collect()
        } else {
            let groups = overview.distinct.groups.iter().take(MOST_MARKED_AT_ONCE);
            groups.map(|group| group.example).collect()
        };
        let places: Vec<_> = numbers
            .iter()
            .map(|number| inventory.place(*number))
            .collect();
        let Some(first) = places.first().copied() else {
            return self.hint("There is no device to mark.");
        };
        if self.marks == places {
            self.marks.clear();
            return self.follow_tree();
        }

        let marked = count(places.len(), "device");
        if places.len() == total {
            self.hint(&format!("Marked {marked}. Esc clears the marks."));
        } else {
            self.hint(&format!("Marked {marked} of {total}, one of each kind."));
        }
        self.marks = places;
        match self.tree.node() {
            TreeNode::Device(_) => self.follow_tree(),
            _ => self.go_to(TreeNode::Device(first)),
        }
    }

    fn ask_for_file_name(&mut self) {
        match self.current_source() {
            Some(source) if self.sources.list[source].snapshot.is_some() => {
                self.mode = InputMode::SaveAs {
                    source,
                    name: Input::from(SUGGESTED_FILE_NAME),
                };
            }
            _ => self.hint("A snapshot holds one machine. Go to one in the tree first."),
        }
    }

    fn rebuild(&mut self) -> Option<Effect> {
        self.is_settled_or_says_why().then_some(Effect::Rebuild)
    }

    fn is_settled_or_says_why(&mut self) -> bool {
        if !self.sources.is_settled() {
            self.hint("The devices are still being listed.");
        }
        self.sources.is_settled()
    }

    /// Reloads the source that the cursor is in, or on the Overview all of them.
    fn reload(&mut self) -> Option<Effect> {
        if !self.is_settled_or_says_why() {
            return None;
        }
        let sources: Vec<usize> = match self.current_source() {
            Some(source) => vec![source],
            None => (0..self.sources.list.len()).collect(),
        };
        for source in &sources {
            let source = &mut self.sources.list[*source];
            if source.kind == SourceKind::ThisMachine {
                source.phase = Phase::Probing(Vec::new());
            }
        }
        Some(Effect::Reload(sources))
    }
}
