//! Shares the table's width among the labels, the columns of values and the meanings.
//!
//! All rows use the same grid, so the values stand in line down the whole table.

use std::ops::Range;

use crate::document::layout::LABEL_WIDTH;
use crate::document::rows::RowKey;
use crate::explorer::app::{App, PaneContent};
use crate::explorer::tree::TreeNode;

pub const GAP: usize = 2;
const BORDERS_AND_GUTTER: usize = 5;

/// The summary's longest label fits in this.
const NARROWEST_LABEL: usize = 19;
const NARROWEST_API_LABEL: usize = 29;
/// A table of this width has room for every label in plain words, however many columns it has.
const WHOLE_LABELS_FROM: usize = 130;
/// A longer label takes a line of its own, and does not push all values away from their labels.
const WIDEST_LABEL: usize = 42;

/// A size such as `139.80 GiB` fits in this.
const NARROWEST_COLUMN: usize = 11;
/// The same size and a short bar fit in this.
const COMFORTABLE_COLUMN: usize = 14;
const ROOMY_COLUMN: usize = 22;
const WIDEST_COLUMN: usize = 30;

/// The same three widths for the values of a single device or platform.
const NARROWEST_VALUE: usize = 15;
const ROOMY_VALUE: usize = 24;
const VALUE_BESIDE_MEANING: usize = 38;

/// With less spare room than this, no meanings are shown.
const NARROWEST_MEANING: usize = 40;

pub struct Grid {
    /// The width of the whole table.
    pub width: usize,
    /// Where labels start. Before them is room for the cursor and a mark.
    pub label_x: usize,
    pub label_width: usize,
    pub value_width: usize,
    /// The sheet's columns that are in view.
    pub columns: Range<usize>,
    /// Whether the column for all devices stands before them.
    pub has_common: bool,
    /// Where the meanings start, if there is room for them.
    pub meaning_x: Option<usize>,
}

/// The width of a pane in which the labels and all columns have the room that they need.
pub fn comfortable_width(app: &App) -> usize {
    let sheet = &app.table.sheet;
    let columns = sheet.columns.len() + usize::from(sheet.common.is_some());
    if columns < 2 {
        return 0;
    }
    let label = if app.view.api {
        NARROWEST_API_LABEL
    } else {
        NARROWEST_LABEL
    };
    let mut width = label + columns * (COMFORTABLE_COLUMN + GAP);
    if is_about_extensions(app) {
        width = width.max(longest_label(app) + columns * (NARROWEST_COLUMN + GAP));
    }
    BORDERS_AND_GUTTER + width
}

impl Grid {
    pub fn new(app: &App, width: usize) -> Self {
        let sheet = &app.table.sheet;
        let has_common = sheet.common.is_some();
        let label_x = if marks_differences(app) { 3 } else { 2 };
        let room = width.saturating_sub(label_x);
        let narrowest_label = if app.view.api {
            NARROWEST_API_LABEL
        } else if width >= WHOLE_LABELS_FROM {
            LABEL_WIDTH
        } else {
            NARROWEST_LABEL
        };

        let columns = visible_columns(app, room.saturating_sub(narrowest_label));
        let count = columns.len() + usize::from(has_common);
        let is_single = count == 1 && sheet.columns.len() <= 1;
        let wanted_value = match (is_single, is_about_extensions(app)) {
            (true, true) => NARROWEST_VALUE,
            (true, false) => ROOMY_VALUE,
            (false, true) => NARROWEST_COLUMN,
            (false, false) => ROOMY_COLUMN,
        };
        let label_width = longest_label(app)
            .min(room.saturating_sub(count * (wanted_value + GAP)))
            .max(narrowest_label)
            .min(room.saturating_sub(count * (NARROWEST_COLUMN + GAP)));

        let available = ((room - label_width) / count).saturating_sub(GAP);
        let beside_meaning = if is_single {
            VALUE_BESIDE_MEANING
        } else {
            ROOMY_COLUMN
        };
        let has_meanings = available.saturating_sub(beside_meaning) * count >= NARROWEST_MEANING;
        let mut grid = Self {
            width,
            label_x,
            label_width,
            value_width: match (has_meanings, is_single) {
                (true, _) => beside_meaning,
                (false, true) => available,
                (false, false) => available.min(WIDEST_COLUMN),
            },
            columns,
            has_common,
            meaning_x: None,
        };
        if has_meanings {
            grid.meaning_x = Some(grid.slot_x(count));
        }
        grid
    }

    /// Where the column for all devices starts.
    pub fn common_x(&self) -> usize {
        self.slot_x(0)
    }

    /// Where one of the sheet's columns starts. It must be in view.
    pub fn column_x(&self, column: usize) -> usize {
        self.slot_x(usize::from(self.has_common) + column - self.columns.start)
    }

    fn slot_x(&self, slot: usize) -> usize {
        self.label_x + self.label_width + GAP + slot * (self.value_width + GAP)
    }
}

/// Marked devices are mostly alike, so the rows in which they differ get a sign. In the Overview
/// nearly every row would have one.
pub fn marks_differences(app: &App) -> bool {
    app.has_columns() && app.content != PaneContent::Overview
}

/// Extensions have long names and short values. Where room is short, the values make way for them.
fn is_about_extensions(app: &App) -> bool {
    let is_capability = |key: &RowKey| matches!(key, RowKey::Capability(_));
    if app.filter.search.is_empty() {
        let selected = app.table.selected();
        selected.is_some_and(|row| is_capability(&row.key))
    } else {
        // Matches of all kinds are mixed, and the grid should not change from one to the next.
        app.table.listed().any(|row| is_capability(&row.key))
    }
}

fn longest_label(app: &App) -> usize {
    let widths = app.table.listed().map(|row| row.label(app.view).width());
    let fitting = widths.filter(|width| *width <= WIDEST_LABEL);
    fitting.max().unwrap_or(0)
}

/// As many columns as fit in `room`, among them that of the device under the tree's cursor.
fn visible_columns(app: &App, room: usize) -> Range<usize> {
    let sheet = &app.table.sheet;
    let total = sheet.columns.len().max(1);
    let fitting = |width: usize| {
        let slots = room / (width + GAP);
        slots.saturating_sub(usize::from(sheet.common.is_some()))
    };
    let count = if fitting(NARROWEST_COLUMN) >= total {
        total
    } else {
        // They must be scrolled anyway, so they get room for bars as long as two remain in view.
        let two_if_possible = fitting(NARROWEST_COLUMN).clamp(1, 2);
        fitting(COMFORTABLE_COLUMN).max(two_if_possible)
    };
    let mut columns = sheet.columns.iter();
    let current = columns.position(|column| app.tree.node() == TreeNode::Device(column.first));
    let following_cursor = current.map_or(0, |current| (current + 1).saturating_sub(count));
    let start = app.first_column.unwrap_or(following_cursor);
    let start = start.min(total - count);
    start..start + count
}
