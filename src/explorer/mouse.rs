//! What the wheel and a click do.

use crossterm::event::{MouseButton, MouseEvent, MouseEventKind};
use ratatui::layout::Position;

use super::app::{App, InputMode, Pane};
use super::geometry::ClickTarget;
use super::keymap::{Action, Motion};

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
        let scroll = Action::Scroll(direction * WHEEL_LINES);
        if let InputMode::Popup(page) = &mut self.mode {
            page.act(scroll, self.geometry.page_size);
            return;
        }
        match self.pane_at(position) {
            Some(Pane::Tree) => self.move_in_tree(Motion::Lines(direction)),
            Some(Pane::Detail) => {
                self.act(scroll);
            }
            None => {}
        }
    }

    fn click(&mut self, position: Position) {
        if let InputMode::Popup(_) = self.mode {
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
            ClickTarget::Row(row) => {
                self.act(Action::Choose(row));
            }
            ClickTarget::Section(section) => self.go_to_section(section),
            ClickTarget::FirstColumn(column) => self.table.first_column = Some(column),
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
}
