//! The explorer's state, and the rule that the right pane follows the tree's cursor.
//!
//! Other files add to [`App`] what changes it: `act`, `navigate`, `searching` and `copy` for keys,
//! `mouse` for clicks, and `update` for results from the background.

use std::borrow::Cow;
use std::path::PathBuf;
use std::sync::Arc;

use tui_input::Input;

use super::device_list::DeviceList;
use super::geometry::Geometry;
use super::match_counter::MatchCounter;
use super::sheet::{Sheet, SheetColumn};
use super::sources::Sources;
use super::table::{RowFilter, TablePosition, TableState};
use super::theme::Theme;
use super::tree::{DeviceTree, TreeNode};
use crate::audit::{guarantee, guarantee_for};
use crate::document::rows::{AttributeRow, RowKey};
use crate::document::{Block, Span, Tone, View, machine};
use crate::fleet::DevicePlace;
use crate::snapshot::Device;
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
    Popup {
        title: &'static str,
        blocks: Vec<Block>,
        top: usize,
    },
    SaveAs {
        source: usize,
        name: Input,
    },
    Overwrite {
        source: usize,
        path: PathBuf,
    },
}

/// What the right pane shows.
#[derive(Clone, Debug, PartialEq)]
pub enum PaneContent {
    /// A document about the node under the tree's cursor.
    Page,
    Overview,
    Platform {
        source: usize,
        index: usize,
    },
    /// One device, or several side by side.
    Devices(Vec<DevicePlace>),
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

    pub(super) tree: DeviceTree,
    /// The devices to compare, in the order in which they were marked.
    pub(super) marks: Vec<DevicePlace>,
    /// What `-d` asks for.
    pub(super) selectors: Vec<Selector>,
    /// While this is set, the cursor moves to the best place to start as devices are found.
    pub(super) is_opening: bool,

    pub(super) content: PaneContent,
    pub(super) table: TableState,
    /// While there is one, it stands in the table's place.
    pub(super) device_list: Option<DeviceList>,
    /// The first line of a page that is on the screen.
    pub(super) page_top: usize,
    /// The first column in view. Without it, the view follows the tree's cursor.
    pub(super) first_column: Option<usize>,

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
            tree: DeviceTree::new(),
            marks: Vec::new(),
            selectors,
            is_opening: true,
            content: PaneContent::Page,
            table: TableState::default(),
            device_list: None,
            page_top: 0,
            first_column: None,
            filter: RowFilter::default(),
            typed_search: Input::default(),
            search_origin: None,
            match_counter: MatchCounter::default(),
            unprepared: Vec::new(),
        };
        app.sources_changed(None);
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

    /// Whether the table has a column for each of several devices.
    pub(super) fn has_columns(&self) -> bool {
        self.table.sheet.columns.len() > 1
    }

    /// Whether the table has the rows of the user's program, which stand first.
    pub(super) fn shows_builds(&self) -> bool {
        self.table
            .sheet
            .rows
            .first()
            .is_some_and(AttributeRow::is_about_build)
    }

    pub(super) fn is_on_build_row(&self) -> bool {
        self.device_list.is_none()
            && self
                .table
                .selected()
                .is_some_and(AttributeRow::is_about_build)
    }

    /// What the specification demands in a row: of the table's one device, or else of every device.
    pub(super) fn minimum_for(&self, row: &AttributeRow) -> Option<String> {
        let RowKey::Query(id) = row.key else {
            return None;
        };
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
        self.page_top = 0;
        self.first_column = None;
        self.device_list = None;
        if self.content != self.content_for_cursor() {
            self.rebuild_table();
        }
    }

    fn content_for_cursor(&self) -> PaneContent {
        match self.tree.node() {
            TreeNode::Overview if !self.sources.overview.record.inventory.is_empty() => {
                PaneContent::Overview
            }
            TreeNode::Platform { source, index } => PaneContent::Platform { source, index },
            TreeNode::Device(place) => {
                let mut places = self.marks.clone();
                if !places.contains(&place) {
                    places.push(place);
                }
                PaneContent::Devices(places)
            }
            _ => PaneContent::Page,
        }
    }

    pub(super) fn rebuild_table(&mut self) {
        self.content = self.content_for_cursor();
        self.table.sheet = match &self.content {
            PaneContent::Page => Arc::default(),
            PaneContent::Overview => Arc::clone(&self.sources.overview.sheet),
            PaneContent::Platform { source, index } => {
                let platform = self.sources.platform(*source, *index);
                Arc::new(platform.map(Sheet::of_platform).unwrap_or_default())
            }
            PaneContent::Devices(places) => Arc::new(self.sheet_of_devices(places)),
        };
        self.refilter();
    }

    fn sheet_of_devices(&self, places: &[DevicePlace]) -> Sheet {
        let mut devices: Vec<Cow<Device>> = Vec::new();
        let mut columns = Vec::new();
        for place in places {
            // A marked device can be missing for a moment while this machine is probed again.
            let Some(device) = self.sources.device(*place) else {
                continue;
            };
            columns.push(SheetColumn {
                model: machine::model_name(&device),
                whereabouts: self.sources.describe_place(*place),
                devices: 1,
                first: *place,
                last: *place,
                usual_column: None,
            });
            devices.push(device);
        }
        let devices: Vec<&Device> = devices.iter().map(AsRef::as_ref).collect();
        Sheet::of_devices(&devices, columns, self.sources.builds.as_deref())
    }

    pub(super) fn refilter(&mut self) {
        let mut columns = self.table.sheet.columns.iter();
        self.filter.awaits_self_test =
            columns.any(|column| self.sources.list[column.last.source].awaits_self_test());
        self.table.apply_filter(&self.filter);
    }
}
