//! Shares the table's width among the labels, the columns of values and the meanings.

use std::ops::Range;

use crate::document::layout::LABEL_WIDTH;
use crate::explorer::app::App;
use crate::explorer::outline::{Entry, Section};
use crate::explorer::tree::TreeNode;
use crate::explorer::views::table::Topic;
use crate::explorer::views::table::cells::{self, Column};

pub const GAP: usize = 2;

/// The longest label of the Summary fits in this, for one device and for several.
const SUMMARY_LABEL: usize = 13;
const NARROWEST_LABEL: usize = 14;
/// And that of a kernel's rows in this.
const KERNEL_LABEL: usize = 19;
const NARROWEST_API_LABEL: usize = 29;
/// A longer label takes a line of its own, and does not push all values away from their labels.
const WIDEST_LABEL: usize = 42;

/// The distances from one of several columns to the next: with a size such as `139.80 GiB` in it,
/// with two words, with a bar before the size, and at most.
const NARROWEST_PITCH: usize = 13;
const COMFORTABLE_PITCH: usize = 17;
const ROOMY_PITCH: usize = 24;
const WIDEST_PITCH: usize = 32;
/// What a bar in one of several columns leaves to a figure such as `65.2 TFLOPS`.
const FIGURE: usize = 13;

/// The widths of a single device's values: for an extension's version, for a number, and for the
/// longest line of the Summary.
const VERSION_VALUE: usize = 8;
const PLAIN_VALUE: usize = 24;
const SUMMARY_VALUE: usize = 46;
/// The Summary's usual lines fit in this.
const NARROWEST_SUMMARY_VALUE: usize = 39;
/// What a single device's bar leaves to the figure and the remarks after it.
const FIGURE_AND_REMARKS: usize = 31;
/// What a kernel's bar leaves to words such as `! 39.06 KiB  of 32 KiB`.
const AMOUNT_AND_LIMIT: usize = 24;

const NARROWEST_BAR: usize = 5;
const WIDEST_BAR: usize = 24;
const WIDEST_BAR_OF_SEVERAL: usize = 10;
/// With less spare room than this, no meanings stand beside the values.
const NARROWEST_MEANING: usize = 40;
const NARROWEST_MEANING_OF_EXTENSION: usize = 32;

pub struct Grid {
    /// The width of the whole table.
    pub width: usize,
    /// Where labels start. Before them is room for the cursor and a mark.
    pub label_x: usize,
    /// The sheet's columns that are in view.
    pub columns: Range<usize>,
    /// Whether the column for all devices stands before them.
    pub has_all: bool,
    pub usual: Widths,
    /// A single device's Summary has long values and its extensions have long names, so where room
    /// is short they are set differently. Several columns must stay below their heads.
    summary: Widths,
    kernels: Widths,
    extensions: Widths,
}

#[derive(Clone, Copy)]
pub struct Widths {
    pub label: usize,
    /// Where the first column starts, and the distance to the next.
    pub value_x: usize,
    pitch: usize,
    pub value: usize,
    /// Without one, a bar goes below its value.
    pub bar: Option<usize>,
    /// Where the meanings start, if there is room for them.
    pub meaning_x: Option<usize>,
}

impl Grid {
    pub fn new(app: &App, width: usize) -> Self {
        let label_x = if marks_differences(app) { 3 } else { 2 };
        let room = Room { label_x, width };
        if !app.table.has_columns() {
            return Self::of_one(app, room);
        }
        let narrowest_label = if app.view.api {
            NARROWEST_API_LABEL
        } else {
            NARROWEST_LABEL
        };
        let (columns, has_all) = visible_columns(app, room.beside(narrowest_label));
        let count = columns.len() + usize::from(has_all);
        // Extensions have long names and short values, so the values make way for them.
        let (longest, wanted_pitch) = match is_about_extensions(app) {
            true => (longest_label(app, |_| true), NARROWEST_PITCH),
            false => (
                longest_label(app, |entry| !is_capability(entry, app)),
                ROOMY_PITCH,
            ),
        };
        let label = longest
            .min(room.beside(count * wanted_pitch))
            .max(narrowest_label)
            .min(room.beside(count * NARROWEST_PITCH));
        let widths = Widths::of_several(room, label, count);
        Self {
            width,
            label_x,
            columns,
            has_all,
            usual: widths,
            summary: widths,
            kernels: widths,
            extensions: widths,
        }
    }

    fn of_one(app: &App, room: Room) -> Self {
        let (longest, narrowest) = match app.view.api {
            true => (WIDEST_LABEL, NARROWEST_API_LABEL),
            false => (LABEL_WIDTH, NARROWEST_LABEL),
        };
        let label = longest
            .min(room.beside(GAP + PLAIN_VALUE))
            .max(narrowest)
            .min(room.beside(NARROWEST_PITCH));
        let usual = Widths::of_one(room, label, SUMMARY_VALUE, NARROWEST_MEANING);
        let is_roomy = app.view.api || usual.value >= SUMMARY_VALUE;
        let summary_label = if is_roomy {
            label
        } else {
            room.beside(GAP + NARROWEST_SUMMARY_VALUE)
                .clamp(SUMMARY_LABEL, NARROWEST_LABEL)
                .min(label)
        };
        let kernel_label = if is_roomy {
            label
        } else {
            KERNEL_LABEL.min(label)
        };
        let kernels = Widths::of_one(room, kernel_label, SUMMARY_VALUE, NARROWEST_MEANING);
        let longest_name = longest_label(app, |entry| is_capability(entry, app));
        let name = longest_name
            .max(label)
            .min(room.beside(GAP + VERSION_VALUE));
        Self {
            width: room.width,
            label_x: room.label_x,
            columns: 0..1,
            has_all: false,
            usual,
            summary: Widths::of_one(room, summary_label, SUMMARY_VALUE, NARROWEST_MEANING),
            kernels: Widths {
                bar: bar_width(kernels.value, AMOUNT_AND_LIMIT),
                ..kernels
            },
            extensions: Widths::of_one(room, name, VERSION_VALUE, NARROWEST_MEANING_OF_EXTENSION),
        }
    }

    pub fn widths_for(&self, entry: &Entry, app: &App) -> Widths {
        let is_search = !app.filter.search.is_empty();
        let row = &app.table.sheet.rows[entry.row];
        match entry.section {
            Section::Kernels if !is_search => self.kernels,
            Section::Summary | Section::Speed if !is_search => self.summary,
            _ if row.is_image_format() => self.summary,
            _ if is_capability(entry, app) => self.extensions,
            _ => self.usual,
        }
    }

    /// The columns in view from left to right, each with where it starts.
    pub fn slots(&self, widths: Widths) -> impl Iterator<Item = (Column, usize)> + use<> {
        let all = self.has_all.then_some(Column::All);
        let columns = all.into_iter().chain(self.columns.clone().map(Column::At));
        columns.zip((0..).map(move |slot| widths.value_x + slot * widths.pitch))
    }
}

#[derive(Clone, Copy)]
struct Room {
    label_x: usize,
    width: usize,
}

impl Room {
    /// What is left of a line when this much of it is taken.
    fn beside(self, taken: usize) -> usize {
        self.width.saturating_sub(self.label_x + taken)
    }
}

impl Widths {
    fn of_one(room: Room, label: usize, wanted_value: usize, narrowest_meaning: usize) -> Self {
        let value_x = room.label_x + label + GAP;
        let available = room.beside(label + GAP);
        let has_meanings = available >= wanted_value + GAP + narrowest_meaning;
        let value = if has_meanings {
            wanted_value
        } else {
            available
        };
        Self {
            label,
            value_x,
            pitch: 0,
            value,
            bar: bar_width(value, FIGURE_AND_REMARKS),
            meaning_x: has_meanings.then_some(value_x + value + GAP),
        }
    }

    fn of_several(room: Room, label: usize, count: usize) -> Self {
        let available = room.beside(label) / count;
        let has_meanings = available.saturating_sub(WIDEST_PITCH) * count >= NARROWEST_MEANING;
        let pitch = available.min(WIDEST_PITCH);
        let gap = if pitch < COMFORTABLE_PITCH { 1 } else { GAP };
        let value_x = room.label_x + label + gap;
        let value = pitch.saturating_sub(gap);
        Self {
            label,
            value_x,
            pitch,
            value,
            bar: bar_width(value, FIGURE).map(|width| width.min(WIDEST_BAR_OF_SEVERAL)),
            meaning_x: has_meanings.then_some(value_x + count * pitch),
        }
    }
}

fn bar_width(value: usize, words: usize) -> Option<usize> {
    let width = value.saturating_sub(words).min(WIDEST_BAR);
    (width >= NARROWEST_BAR).then_some(width)
}

/// Marked devices are mostly alike, so the rows in which they differ get a sign. In the Overview
/// nearly every row would have one.
pub fn marks_differences(app: &App) -> bool {
    app.table.has_columns() && app.table.topic != Topic::Overview
}

/// Whether it is listed under the name of an extension or a feature.
pub fn is_capability(entry: &Entry, app: &App) -> bool {
    let key = &app.table.sheet.rows[entry.row].key;
    entry.section != Section::Summary && key.capability().is_some()
}

fn is_about_extensions(app: &App) -> bool {
    if app.filter.search.is_empty() {
        let selected = app.table.selected();
        selected.is_some_and(|entry| is_capability(entry, app))
    } else {
        // Matches of all kinds are mixed, and the grid should not change from one to the next.
        app.table.entries().any(|entry| is_capability(entry, app))
    }
}

fn longest_label(app: &App, counts: impl Fn(&Entry) -> bool) -> usize {
    let entries = app.table.entries().filter(|entry| counts(entry));
    let widths = entries.map(|entry| cells::label(entry, &app.table.sheet, app.view).width());
    widths
        .filter(|width| *width <= WIDEST_LABEL)
        .max()
        .unwrap_or(0)
}

/// As many columns as fit in `room`, among them that of the device under the tree's cursor, and
/// whether the column for all devices is shown. That one gives way if the others then all fit.
fn visible_columns(app: &App, room: usize) -> (Range<usize>, bool) {
    let sheet = &app.table.sheet;
    let total = sheet.columns.len();
    let slots = room / NARROWEST_PITCH;
    let has_all = sheet.common.is_some() && slots != total && slots > 1;
    let fitting = |pitch: usize| (room / pitch).saturating_sub(usize::from(has_all));
    let count = if fitting(NARROWEST_PITCH) >= total {
        total
    } else {
        // They must be scrolled anyway, so they get more room as long as two remain in view.
        fitting(ROOMY_PITCH).max(fitting(NARROWEST_PITCH).clamp(1, 2))
    };
    let mut columns = sheet.columns.iter();
    let current = columns.position(|column| app.tree.node() == TreeNode::Device(column.first));
    let following_cursor = current.map_or(0, |current| (current + 1).saturating_sub(count));
    let start = app.table.first_column.unwrap_or(following_cursor);
    let start = start.min(total - count);
    (start..start + count, has_all)
}
