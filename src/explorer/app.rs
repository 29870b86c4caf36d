//! The explorer's state, and the rule that the right pane follows the tree's cursor.
//!
//! Other files add to [`App`] what changes it: `act`, `navigate`, `searching` and `copy` for keys,
//! `mouse` for clicks, and `update` for results from the background.

use std::path::PathBuf;
use std::sync::Arc;

use tui_input::Input;

use super::geometry::Geometry;
use super::keymap::Action;
use super::live::Live;
use super::match_counter::MatchCounter;
use super::outline::Section;
use super::pages;
use super::sheet::{ColumnDevices, Sheet};
use super::sources::Sources;
use super::theme::Theme;
use super::tree::{DeviceTree, TreeNode};
use super::views::PaneContent;
use super::views::page::Page;
use super::views::table::{RowFilter, TablePosition, TableState, Topic};
use crate::audit::{guarantee, guarantee_for};
use crate::document::rows::AttributeRow;
use crate::document::{Span, Tone, View};
use crate::snapshot::DevicePlace;
use crate::snapshot::select::Selector;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pane {
    Tree,
    Detail,
}

/// What the keys go to.
pub enum InputMode {
    Browse,
    Search,
    Popup(Page),
    SaveAs { source: usize, name: Input },
    Overwrite { source: usize, path: PathBuf },
}

/// Where the user was when a search began.
pub struct SearchOrigin {
    pub node: TreeNode,
    pub focus: Pane,
    pub position: TablePosition,
}

pub struct App {
    pub sources: Sources,
    pub(super) theme: Theme,
    pub(super) view: View,
    pub(super) focus: Pane,
    pub(super) mode: InputMode,
    /// It stands in the footer until the next key.
    pub(super) message: Option<Span>,
    pub(super) geometry: Geometry,
    /// What the last key did, and how often it had been pressed directly before.
    pub(super) last_action: Option<Action>,
    pub(super) repeats_of_key: usize,

    pub(super) tree: DeviceTree,
    /// The devices to compare, in the order in which they were marked.
    pub(super) marks: Vec<DevicePlace>,
    /// What `-d` asks for.
    pub(super) selectors: Vec<Selector>,
    /// While this is set, the cursor moves to the best place to start as devices are found.
    pub(super) is_opening: bool,

    pub(super) content: PaneContent,
    pub(super) table: TableState,
    pub(super) live: Live,

    pub(super) filter: RowFilter,
    pub(super) typed_search: Input,
    /// It is forgotten once the user chooses a row.
    pub(super) search_origin: Option<SearchOrigin>,
    pub(super) match_counter: MatchCounter,
    /// The devices that the match counter is not yet prepared for, with the next one last.
    pub(super) unprepared: Vec<DevicePlace>,
}

impl App {
    pub fn new(sources: Sources, view: View, theme: Theme, selectors: Vec<Selector>) -> Self {
        let mut app = Self {
            sources,
            theme,
            view,
            focus: Pane::Tree,
            mode: InputMode::Browse,
            message: None,
            geometry: Geometry::default(),
            last_action: None,
            repeats_of_key: 0,
            tree: DeviceTree::new(),
            marks: Vec::new(),
            selectors,
            is_opening: true,
            content: PaneContent::Table,
            table: TableState::default(),
            live: Live::default(),
            filter: RowFilter::default(),
            typed_search: Input::default(),
            search_origin: None,
            match_counter: MatchCounter::default(),
            unprepared: Vec::new(),
        };
        app.sources_changed();
        app
    }

    pub fn say(&mut self, message: Span) {
        self.message = Some(message);
    }

    pub(super) fn hint(&mut self, text: &str) {
        self.say(Tone::Plain.of(text));
    }

    pub fn ask_to_overwrite(&mut self, source: usize, path: PathBuf) {
        self.mode = InputMode::Overwrite { source, path };
    }

    /// Whether the screen shows a time that goes on, so that it must be drawn again without an event.
    pub fn has_clock(&self) -> bool {
        !self.sources.waits().is_empty()
    }

    /// Whether the table has the rows of the user's program.
    pub(super) fn shows_builds(&self) -> bool {
        let first = self.table.sheet.outline.first();
        first.is_some_and(|entry| entry.section == Section::Kernels)
    }

    pub(super) fn is_on_build_row(&self) -> bool {
        let selected = self.table.selected_row();
        self.shows_table() && selected.is_some_and(AttributeRow::is_about_build)
    }

    /// What the specification demands in a row: of the table's one device, or else of every device.
    pub(super) fn minimum_for(&self, row: &AttributeRow) -> Option<String> {
        let id = row.key.query()?;
        match self.table.sheet.columns.as_slice() {
            [only] => guarantee_for(id, &*self.sources.device(only.first)?),
            _ => Some(format!("Guaranteed: {}", guarantee(id)?)),
        }
    }

    /// The source that the cursor is in. The Overview of several sources is in none.
    pub(super) fn current_source(&self) -> Option<usize> {
        let only = (self.sources.list.len() == 1).then_some(0);
        self.tree.node().source().or(only)
    }

    /// Brings the right pane in line with the tree's cursor and the marks.
    pub(super) fn follow_tree(&mut self) {
        self.table.first_column = None;
        if self.table.topic != self.topic_for_cursor() {
            self.rebuild_table();
        }
        self.content = self.content_for_cursor();
    }

    /// The table, or a page for a node that has none.
    pub(super) fn content_for_cursor(&self) -> PaneContent {
        match self.table.topic {
            Topic::Nothing => PaneContent::Page(pages::for_cursor(self)),
            _ => PaneContent::Table,
        }
    }

    fn topic_for_cursor(&self) -> Topic {
        match self.tree.node() {
            TreeNode::Overview if !self.sources.overview.record.inventory.is_empty() => {
                Topic::Overview
            }
            TreeNode::Platform { source, index } => Topic::Platform { source, index },
            TreeNode::Device(place) => {
                let mut places = self.marks.clone();
                if !places.contains(&place) {
                    places.push(place);
                }
                Topic::Devices(places)
            }
            _ => Topic::Nothing,
        }
    }

    pub(super) fn rebuild_table(&mut self) {
        self.table.topic = self.topic_for_cursor();
        self.table.sheet = match &self.table.topic {
            Topic::Nothing => Arc::default(),
            Topic::Overview => Arc::clone(&self.sources.overview.sheet),
            Topic::Platform { source, index } => {
                let platform = self.sources.platform(*source, *index);
                Arc::new(platform.map(Sheet::of_platform).unwrap_or_default())
            }
            Topic::Devices(places) => Arc::new(self.sheet_of_devices(places)),
        };
        self.refilter();
    }

    fn sheet_of_devices(&self, places: &[DevicePlace]) -> Sheet {
        let record = &self.sources.overview.record;
        // A marked device can be missing for a moment while this machine is probed again.
        let find = |place: &DevicePlace| {
            Some((
                *place,
                [record.number_of(*place)?],
                self.sources.device(*place)?,
            ))
        };
        let found: Vec<_> = places.iter().filter_map(find).collect();
        let mut columns = Vec::new();
        for (place, numbers, device) in &found {
            let has_sensors = found.len() == 1 && record.this_machine == Some(place.source);
            columns.push(ColumnDevices {
                numbers,
                example: device,
                example_number: numbers[0],
                usual_column: None,
                now: has_sensors.then(|| self.live.now(*place)),
            });
        }
        let mut sheet = Sheet::of_devices(&columns, record);
        for column in &mut sheet.columns {
            column.whereabouts = self.sources.describe_place(column.first);
        }
        sheet
    }

    pub(super) fn refilter(&mut self) {
        let mut columns = self.table.sheet.columns.iter();
        self.filter.awaits_self_test =
            columns.any(|column| self.sources.list[column.last.source].awaits_self_test());
        self.filter.lists_queries = self.view.api;
        self.table.apply_filter(&self.filter);
    }
}
