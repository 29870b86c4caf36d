//! What the wheel and a click do.

use crossterm::event::{MouseButton, MouseEvent, MouseEventKind};
use ratatui::layout::Position;

use super::app::{App, InputMode, Pane};
use super::geometry::ClickTarget;
use super::keymap::Motion;
use super::tree::TreeNode;

const WHEEL_LINES: isize = 3;

impl App {
    pub(super) fn use_mouse(&mut self, mouse: MouseEvent) {
        if let InputMode::SaveAs { .. } | InputMode::Overwrite { .. } = self.mode {
            return;
        }
        let position = Position::new(mouse.column, mouse.row);
        match mouse.kind {
            MouseEventKind::ScrollUp => self.turn_wheel(-1, position),
            MouseEventKind::ScrollDown => self.turn_wheel(1, position),
            MouseEventKind::Down(MouseButton::Left) => self.click(position),
            _ => return,
        }
        self.stop_opening();
    }

    fn pane_at(&self, position: Position) -> Option<Pane> {
        if self.geometry.tree.contains(position) {
            Some(Pane::Tree)
        } else if self.geometry.detail.contains(position) {
            Some(Pane::Detail)
        } else {
            None
        }
    }

    /// `direction` is -1 for up and 1 for down.
    fn turn_wheel(&mut self, direction: isize, position: Position) {
        let lines = direction * WHEEL_LINES;
        if let InputMode::Popup { top, .. } = &mut self.mode {
            *top = top.saturating_add_signed(lines);
            return;
        }
        match self.pane_at(position) {
            Some(Pane::Tree) => self.move_in(Pane::Tree, Motion::Lines(direction)),
            Some(Pane::Detail) => {
                let top = match &mut self.device_list {
                    Some(list) => &mut list.top,
                    None => &mut self.table.top,
                };
                *top = top.saturating_add_signed(lines);
                self.move_in(Pane::Detail, Motion::Lines(lines));
            }
            None => {}
        }
    }

    fn click(&mut self, position: Position) {
        if let InputMode::Popup { .. } = self.mode {
            self.mode = InputMode::Browse;
            return;
        }
        if let Some(pane) = self.pane_at(position) {
            self.focus = pane;
        }
        let Some(target) = self.geometry.target_at(position) else {
            return;
        };
        self.search_origin = None;
        match target {
            ClickTarget::TreeRow(row) => self.click_tree_row(row),
            ClickTarget::Row(row) => self.click_row(row),
            ClickTarget::Section(start) => self.table.jump_to(start),
            ClickTarget::FirstColumn(column) => self.first_column = Some(column),
            ClickTarget::Node(node) => self.go_to(node),
        }
    }

    /// A second click folds or unfolds.
    fn click_tree_row(&mut self, row: usize) {
        let left = self.tree.node();
        if row == self.tree.cursor
            && let Some(folded) = self.tree.current().folded
        {
            self.fold(!folded);
        }
        // The tree can have changed since it was drawn.
        self.tree.cursor = row.min(self.tree.rows.len() - 1);
        self.moved_in_tree(left);
    }

    /// In the list of devices, a second click goes to the device.
    fn click_row(&mut self, row: usize) {
        match &mut self.device_list {
            Some(list) if list.cursor == row => {
                let place = list.place(row);
                self.go_to(TreeNode::Device(place));
            }
            Some(list) => list.cursor = row.min(list.len() - 1),
            None => self.table.select(row),
        }
    }
}
