//! The explorer's state, and how news from outside changes it.

use std::ops::Range;
use std::path::PathBuf;

use ratatui::layout::Rect;
use tui_input::Input;

use super::Theme;
use super::table::{Filter, Table};
use super::tree::{DeviceId, Node, Tree};
use crate::analysis::select::Selector;
use crate::model::{DeviceAt, Snapshot, Subject, Wait};
use crate::present::search::Counter;
use crate::present::table::{self, Row};
use crate::present::{Block, Span, Tone, View, machine};

/// This machine, a file or the sample.
#[derive(Default)]
pub struct Source {
    pub name: String,
    pub snapshot: Snapshot,
    pub is_live: bool,
    pub is_probing: bool,
    pub waits: Vec<Wait>,
    pub(super) examination: Examination,
}

/// How far the diagnosis of a live machine has come.
#[derive(Default, PartialEq)]
pub enum Examination {
    #[default]
    NotAsked,
    Running(String),
    Done,
}

/// What the explorer wants done. Sources are named by their position.
#[derive(Debug, PartialEq)]
pub enum Effect {
    Quit,
    Suspend,
    Copy(String),
    Save {
        source: usize,
        path: PathBuf,
        overwrite: bool,
    },
    Reload(usize),
    Examine(usize),
    OpenSample,
}

/// News about one source.
pub enum Update {
    Progress(Snapshot, Vec<Wait>),
    Loaded(Snapshot),
    Examining(String),
    Examined(Snapshot),
    Failed(Span),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pane {
    Tree,
    Detail,
}

/// Where keys go.
pub enum Mode {
    Browse,
    Search,
    Popup {
        title: &'static str,
        blocks: Vec<Block>,
        top: usize,
    },
    SaveAs(Input),
    Overwrite {
        source: usize,
        path: PathBuf,
    },
}

/// What the table is about.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Shown {
    /// A page stands in the table's place.
    #[default]
    Nothing,
    Platform(usize, usize),
    Devices(Vec<DeviceId>),
}

/// Where things were last drawn, for the mouse and for moving by pages.
#[derive(Default)]
pub struct Geometry {
    pub tree: Rect,
    pub detail: Rect,
    /// For each line of `detail`, the table row on it.
    pub table_lines: Vec<Option<usize>>,
    /// The compared devices that are in view.
    pub columns: Range<usize>,
}

pub struct App {
    pub sources: Vec<Source>,
    pub(super) theme: Theme,
    pub(super) view: View,
    pub(super) tree: Tree,
    pub(super) table: Table,
    pub(super) shown: Shown,
    pub(super) page_top: usize,
    /// The first compared device in view, unless the view follows the tree's cursor.
    pub(super) first_column: Option<usize>,
    pub(super) filter: Filter,
    pub(super) query: Input,
    /// In the order of marking.
    pub(super) marks: Vec<DeviceId>,
    pub(super) focus: Pane,
    pub(super) mode: Mode,
    /// Stands in the footer until the next key.
    pub(super) message: Option<Span>,
    pub(super) geometry: Geometry,
    /// Until the user picks a node, the cursor goes to the first device that these select.
    pub(super) opening: Option<Vec<Selector>>,
    counter: Counter<DeviceId>,
    /// The devices that the counter may not have seen, the last one first.
    uncounted: Vec<DeviceId>,
}

impl Source {
    pub fn new(name: String, snapshot: Snapshot) -> Self {
        Self {
            name,
            snapshot,
            ..Self::default()
        }
    }

    /// This machine, whose probe has begun.
    pub fn live(name: String) -> Self {
        Self {
            name,
            is_live: true,
            is_probing: true,
            ..Self::default()
        }
    }

    pub(super) fn title(&self) -> String {
        if self.snapshot.sample {
            machine::SAMPLE.to_owned()
        } else {
            self.name.clone()
        }
    }

    pub fn is_busy(&self) -> bool {
        self.is_probing || matches!(self.examination, Examination::Running(_))
    }
}

impl App {
    pub fn new(sources: Vec<Source>, view: View, theme: Theme, selectors: Vec<Selector>) -> Self {
        let mut app = Self {
            sources,
            theme,
            view,
            tree: Tree::default(),
            table: Table::default(),
            shown: Shown::Nothing,
            page_top: 0,
            first_column: None,
            filter: Filter::default(),
            query: Input::default(),
            marks: Vec::new(),
            focus: Pane::Tree,
            mode: Mode::Browse,
            message: None,
            geometry: Geometry::default(),
            opening: Some(selectors),
            counter: Counter::new(),
            uncounted: Vec::new(),
        };
        app.sources_changed();
        app
    }

    pub fn update(&mut self, index: usize, update: Update) {
        let source = &mut self.sources[index];
        match update {
            Update::Progress(snapshot, waits) => {
                (source.snapshot, source.waits) = (snapshot, waits)
            }
            Update::Loaded(snapshot) => {
                (source.snapshot, source.waits, source.is_probing) = (snapshot, Vec::new(), false)
            }
            Update::Examining(doing) => return source.examination = Examination::Running(doing),
            Update::Examined(snapshot) => {
                (source.snapshot, source.examination) = (snapshot, Examination::Done)
            }
            Update::Failed(message) => {
                (source.is_probing, source.examination) = (false, Examination::NotAsked);
                self.message = Some(message);
            }
        }
        self.sources_changed();
    }

    pub fn add_source(&mut self, source: Source) {
        self.sources.push(source);
        self.opening = Some(Vec::new());
        self.sources_changed();
    }

    pub fn say(&mut self, message: Span) {
        self.message = Some(message);
    }

    pub fn ask_to_overwrite(&mut self, source: usize, path: PathBuf) {
        self.mode = Mode::Overwrite { source, path };
    }

    /// Whether the screen shows a time that goes on.
    pub fn has_clock(&self) -> bool {
        self.sources.iter().any(|source| !source.waits.is_empty())
    }

    /// Readies one more device for searching, so that no key has to. Returns whether there was one.
    pub fn use_idle_time(&mut self) -> bool {
        self.is_settled()
            && self
                .uncounted
                .pop()
                .map(|id| self.count_matches(id))
                .is_some()
    }

    /// How many of the rows that a device supports match the search.
    pub(super) fn count_matches(&mut self, id: DeviceId) -> usize {
        let rows_in = |view| rows_of(&self.sources, &Shown::Devices(vec![id]), view);
        self.counter.count(&self.filter.search, id, rows_in)
    }

    pub(super) fn device(&self, id: DeviceId) -> Option<DeviceAt<'_>> {
        device(&self.sources, id)
    }

    pub(super) fn device_ids(&self) -> impl Iterator<Item = DeviceId> {
        self.sources.iter().enumerate().flat_map(|(source, it)| {
            it.snapshot
                .platforms
                .iter()
                .enumerate()
                .flat_map(move |(platform, it)| {
                    (0..it.devices.len()).map(move |device| DeviceId {
                        source,
                        platform,
                        device,
                    })
                })
        })
    }

    /// The platform or the devices whose values stand in the table's columns.
    pub(super) fn subjects(&self) -> Vec<&dyn Subject> {
        match &self.shown {
            Shown::Nothing => Vec::new(),
            Shown::Platform(source, platform) => {
                vec![&self.sources[*source].snapshot.platforms[*platform]]
            }
            Shown::Devices(ids) => ids
                .iter()
                .filter_map(|id| Some(self.device(*id)?.device as _))
                .collect(),
        }
    }

    /// Whether all results are in.
    pub(super) fn is_settled(&self) -> bool {
        !self.sources.iter().any(|source| source.is_probing)
    }

    pub(super) fn is_comparing(&self) -> bool {
        matches!(&self.shown, Shown::Devices(ids) if ids.len() > 1)
    }

    /// The position of the source that the cursor is in.
    pub(super) fn current_source(&self) -> usize {
        self.tree.node().map_or(0, Node::source)
    }

    fn sources_changed(&mut self) {
        (self.counter, self.uncounted) = (Counter::new(), self.device_ids().collect());
        self.uncounted.reverse();
        self.tree.rebuild(&self.sources);
        if self.is_settled() {
            self.marks.retain(|id| device(&self.sources, *id).is_some());
        }
        if let Some(selectors) = &self.opening {
            let is_selected = |id: &DeviceId| {
                self.device(*id)
                    .is_some_and(|at| selectors.iter().any(|it| it.selects(at)))
            };
            let selected = self.device_ids().find(is_selected);
            let first = selected.or_else(|| self.device_ids().next());
            if selected.is_none() && !selectors.is_empty() && self.is_settled() {
                self.message = Some(Tone::Warning.of("No device matches -d."));
            }
            self.tree
                .select(first.map_or(Node::Diagnosis(0), Node::Device));
        }
        self.shown = self.what_to_show();
        self.rebuild_table();
    }

    /// Brings the right pane in line with the tree's cursor and the marks.
    pub(super) fn follow_tree(&mut self) {
        (self.page_top, self.first_column) = (0, None);
        let shown = self.what_to_show();
        if shown != self.shown {
            self.shown = shown;
            self.rebuild_table();
        }
    }

    /// The marked devices, and beside them the one under the cursor.
    fn what_to_show(&self) -> Shown {
        match self.tree.node() {
            Some(Node::Platform(source, platform)) => Shown::Platform(source, platform),
            Some(Node::Device(id)) => {
                let marked = self
                    .marks
                    .iter()
                    .copied()
                    .filter(|id| self.device(*id).is_some());
                Shown::Devices(
                    marked
                        .chain((!self.marks.contains(&id)).then_some(id))
                        .collect(),
                )
            }
            _ => Shown::Nothing,
        }
    }

    pub(super) fn rebuild_table(&mut self) {
        self.table
            .replace(rows_of(&self.sources, &self.shown, self.view));
        self.refilter();
    }

    pub(super) fn refilter(&mut self) {
        self.table.filter(&self.filter, |view| {
            rows_of(&self.sources, &self.shown, view)
        });
    }
}

fn device(sources: &[Source], id: DeviceId) -> Option<DeviceAt<'_>> {
    let platform = sources
        .get(id.source)?
        .snapshot
        .platforms
        .get(id.platform)?;
    Some(DeviceAt {
        platform,
        device: platform.devices.get(id.device)?,
    })
}

fn rows_of(sources: &[Source], shown: &Shown, view: View) -> Vec<Row> {
    match shown {
        Shown::Nothing => Vec::new(),
        Shown::Platform(source, platform) => {
            table::of_platform(&sources[*source].snapshot.platforms[*platform], view)
        }
        Shown::Devices(ids) => {
            let devices: Vec<_> = ids
                .iter()
                .filter_map(|id| Some(device(sources, *id)?.device))
                .collect();
            table::of_devices(&devices, view)
        }
    }
}
