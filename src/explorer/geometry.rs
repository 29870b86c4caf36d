//! Where things were last drawn, which the mouse and the keys that move by a page need to know.

use std::ops::Range;

use ratatui::layout::{Position, Rect};

use super::outline::Section;
use super::tree::TreeNode;

#[derive(Default)]
pub struct Geometry {
    pub tree: Rect,
    /// The inside of the right pane.
    pub detail: Rect,
    /// The positions of the view's rows that are wholly on the screen.
    pub rows: Range<usize>,
    /// How far a key that moves by a page moves in the view.
    pub page_size: usize,
    /// The columns of the table that are in view.
    pub columns: Range<usize>,
    /// Whether the page in the right pane is longer than the pane.
    pub is_page_cut_off: bool,
    /// Whether the left pane had room for the list of sections.
    pub lists_sections: bool,
    /// Whether a row with a reading of sensors is on the screen.
    pub shows_sensors: bool,
    click_areas: Vec<(Rect, ClickTarget)>,
}

/// What a click leads to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ClickTarget {
    /// A row of the tree, by its position.
    TreeRow(usize),
    /// A row of the view, by its position.
    Row(usize),
    Section(Section),
    /// Scrolls the table sideways, so that this column is the first in view.
    FirstColumn(usize),
    Node(TreeNode),
}

impl Geometry {
    pub fn on_click(&mut self, area: Rect, target: ClickTarget) {
        self.click_areas.push((area, target));
    }

    pub fn target_at(&self, position: Position) -> Option<ClickTarget> {
        let mut areas = self.click_areas.iter();
        let (_, target) = areas.rfind(|(area, _)| area.contains(position))?;
        Some(*target)
    }
}
