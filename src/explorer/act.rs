//! What each action does to the state.

use tui_input::Input;

use super::app::{App, InputMode, Pane};
use super::keymap::Action;
use super::messages::Effect;
use super::outline::Section;
use super::sources::Phase;
use super::tree::TreeNode;
use super::views::device_list::DeviceList;
use super::views::{PaneContent, Reaction};
use super::{builds, pages, value_page};
use crate::document::{View, count};
use crate::snapshot::DevicePlace;

const SUGGESTED_FILE_NAME: &str = "clexplore.json";
/// With more devices than this, marking all of them marks one of each kind.
const MOST_MARKED_AT_ONCE: usize = 32;

impl App {
    /// The view has the first say, except on what belongs to the tree while that has the focus.
    pub(super) fn act(&mut self, action: Action) -> Option<Effect> {
        let follows_focus = matches!(action, Action::Move(_) | Action::Open | Action::Mark);
        if matches!(action, Action::Move(_) | Action::Scroll(_)) {
            self.search_origin = None;
        }
        if follows_focus && self.focus == Pane::Tree {
            return self.act_anywhere(action);
        }
        match self.offer_to_view(action) {
            Reaction::Done => {}
            Reaction::Unhandled => return self.act_anywhere(action),
            Reaction::Close => self.content = self.content_for_cursor(),
            Reaction::GoTo(node) => self.go_to(node),
            Reaction::Mark(place) => {
                self.toggle_mark(place);
                self.rebuild_table();
            }
        }
        None
    }

    fn act_anywhere(&mut self, action: Action) -> Option<Effect> {
        match action {
            Action::Move(motion) => self.move_in_tree(motion),
            Action::Scroll(_) | Action::Choose(_) => {}
            Action::Left => self.go_left(),
            Action::Right => self.go_right(),
            Action::OtherPane if self.focus == Pane::Tree => self.focus = Pane::Detail,
            Action::OtherPane => self.focus = Pane::Tree,
            Action::PreviousSection | Action::NextSection => self.show_table(),
            Action::GoToExtensions => {
                self.clear_search();
                self.go_to_section(Section::Extensions);
            }
            Action::GoToOverview => self.go_to_overview(),
            Action::GoToProblem => self.go_to_next_notice(),
            Action::ToggleList => self.open_device_list(),
            Action::ToggleNames if self.view.api => self.spell(View::PLAIN),
            Action::ToggleNames => self.spell(View::API),
            Action::ToggleSizes => self.spell(View {
                exact_sizes: !self.view.exact_sizes,
                ..self.view
            }),
            Action::ToggleUnsupported => self.toggle_unsupported(),
            Action::ToggleDifferences => self.toggle_differences(),
            Action::Search => self.start_search(),
            Action::Back => self.go_back(),
            Action::Mark => self.mark_device_under_cursor(),
            Action::MarkAll => self.mark_all(),
            Action::Measure => self.ask_to_measure(),
            Action::Save => self.ask_for_file_name(),
            Action::Help => self.mode = InputMode::Popup(pages::help()),
            Action::Open => return self.open(),
            Action::Copy => return self.copy(),
            Action::CopyReport => return Some(Effect::CopyReport),
            Action::Reload if self.shows_builds() => return self.rebuild(),
            Action::Reload => return self.reload(),
            Action::Quit | Action::Interrupt => return Some(Effect::Quit),
            Action::Suspend => return Some(Effect::Suspend),
        }
        None
    }

    fn spell(&mut self, view: View) {
        self.view = view;
        self.refilter();
        // A page was put into words when it was made, and the other views are when they are drawn.
        if let PaneContent::Page(_) = self.content {
            self.refresh_view();
        }
    }

    fn toggle_unsupported(&mut self) {
        self.filter.lists_all = !self.filter.lists_all;
        self.content = self.content_for_cursor();
        self.refilter();
    }

    fn toggle_differences(&mut self) {
        if !self.table.has_columns() {
            return self.hint("Mark a device with space and move to another one first.");
        }
        self.filter.differences_only = !self.filter.differences_only;
        self.content = self.content_for_cursor();
        self.refilter();
    }

    fn open_device_list(&mut self) {
        self.show_table();
        match DeviceList::new(&self.sources.overview, &self.table, self.table.cursor) {
            Some(list) => {
                self.content = PaneContent::DeviceList(list);
                self.focus = Pane::Detail;
            }
            None => self.hint("Select an attribute of a device first, to sort the devices by it."),
        }
    }

    /// Undoes one thing at a time: the search, and then the marks.
    fn go_back(&mut self) {
        if self.filter.search.is_empty() {
            self.marks.clear();
            self.follow_tree();
        } else {
            self.clear_search();
        }
    }

    fn open(&mut self) -> Option<Effect> {
        match self.tree.node() {
            TreeNode::SampleOffer => return Some(Effect::OpenSample),
            TreeNode::Diagnosis(source) if self.sources.this_machine() == Some(source) => {
                // A diagnosis that is already under way is the one that was asked for.
                let is_done = self.sources.list[source].phase == Phase::Ready;
                return if is_done { self.reload() } else { None };
            }
            _ if self.is_on_build_row() => self.mode = InputMode::Popup(builds::logs::popup(self)?),
            _ if self.focus == Pane::Tree => self.focus = Pane::Detail,
            _ => self.mode = InputMode::Popup(value_page::of_selected_row(self)?),
        }
        None
    }

    fn toggle_mark(&mut self, place: DevicePlace) {
        if self.marks.contains(&place) {
            self.marks.retain(|marked| *marked != place);
        } else {
            self.marks.push(place);
        }
    }

    fn mark_device_under_cursor(&mut self) {
        let TreeNode::Device(place) = self.tree.node() else {
            return self.hint("Only devices can be marked. Press A to mark all of them.");
        };
        self.toggle_mark(place);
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
            let groups = overview.kinds.groups.iter().take(MOST_MARKED_AT_ONCE);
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
            _ if self.live.awaits_measurements() => self.hint("A measurement is under way."),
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

    /// Reloads the kind of source that the cursor is in, or on the Overview every kind.
    fn reload(&mut self) -> Option<Effect> {
        if !self.is_settled_or_says_why() {
            return None;
        }
        let current = self.current_source();
        let is_meant = |source: &usize| current.is_none_or(|current| current == *source);
        let this_machine = self.sources.this_machine().filter(is_meant);
        let reads_files = self.sources.is_file(current.unwrap_or(0));
        if this_machine.is_some() && self.live.awaits_measurements() {
            self.hint("A measurement is under way.");
            return None;
        }
        if let Some(source) = this_machine {
            self.sources.list[source].phase = Phase::Probing(Vec::new());
        } else if !reads_files {
            self.hint("The sample cannot be read again.");
            return None;
        }
        Some(Effect::Reload {
            reads_files,
            probes: this_machine.is_some(),
        })
    }
}
