//! Sends each event of the terminal to whatever is listening: a prompt, a popup or the panes.

use crossterm::event::{
    Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers, MouseButton, MouseEvent, MouseEventKind,
};
use ratatui::layout::Position;
use tui_input::{Input, InputRequest};

use super::app::{App, Effect, Mode, Pane, Shown};
use super::keymap::{self, Action, Motion};
use crate::model::is_unsafe;
use crate::present::search::Search;

const WHEEL_LINES: isize = 3;
const LONGEST_PASTE: usize = 1024;

impl App {
    pub fn handle(&mut self, event: &Event) -> Option<Effect> {
        match event {
            // Windows reports releases too.
            Event::Key(key) if key.kind != KeyEventKind::Release => return self.press(*key),
            Event::Mouse(mouse) => self.point(*mouse),
            Event::Paste(text) => {
                let typed = text
                    .trim()
                    .chars()
                    .take(LONGEST_PASTE)
                    .map(|c| if is_unsafe(c) { ' ' } else { c });
                self.edit(typed.map(InputRequest::InsertChar));
            }
            _ => {}
        }
        None
    }

    fn press(&mut self, key: KeyEvent) -> Option<Effect> {
        // Esc and a key in quick succession arrive as that key with Alt.
        if key.modifiers.difference(KeyModifiers::SHIFT) == KeyModifiers::ALT {
            self.press(KeyCode::Esc.into());
            return self.press(key.code.into());
        }
        self.message = None;
        let action = keymap::action(key);
        match (&mut self.mode, action) {
            (_, Some(action @ (Action::Interrupt | Action::Suspend)))
            | (Mode::Browse, Some(action)) => {
                return self.act(action);
            }
            (Mode::Browse, None) => {}
            (Mode::Popup { top, .. }, Some(Action::Move(motion))) => {
                *top = motion.apply(*top, usize::MAX, self.geometry.detail.height.into());
            }
            (
                Mode::Popup { .. },
                Some(Action::Back | Action::Quit | Action::Open | Action::Help),
            ) => self.mode = Mode::Browse,
            (Mode::Popup { .. }, Some(Action::Copy)) => return self.act(Action::Copy),
            (Mode::Popup { .. }, _) => {}
            (Mode::Overwrite { source, path }, _) => {
                let save = Effect::Save {
                    source: *source,
                    path: std::mem::take(path),
                    overwrite: true,
                };
                self.mode = Mode::Browse;
                return matches!(key.code, KeyCode::Char('y' | 'Y')).then_some(save);
            }
            (Mode::SaveAs(input), Some(Action::Open)) if !input.value().trim().is_empty() => {
                let path = expand_home(input.value().trim());
                self.mode = Mode::Browse;
                return Some(Effect::Save {
                    source: self.current_source(),
                    path,
                    overwrite: false,
                });
            }
            (Mode::SaveAs(_), Some(Action::Back)) | (Mode::Search, Some(Action::Open)) => {
                self.mode = Mode::Browse
            }
            (Mode::Search, Some(Action::Back)) => {
                self.mode = Mode::Browse;
                self.clear_search();
            }
            (Mode::Search, Some(action @ (Action::Move(_) | Action::OtherPane)))
                if edit_request(key).is_none() =>
            {
                return self.act(action);
            }
            (Mode::Search | Mode::SaveAs(_), _) => self.edit(edit_request(key)),
        }
        None
    }

    fn edit(&mut self, requests: impl IntoIterator<Item = InputRequest>) {
        let apply = |input: &mut Input| {
            requests
                .into_iter()
                .filter_map(|request| input.handle(request))
                .filter(|change| change.value)
                .count()
                > 0
        };
        if let Mode::SaveAs(input) = &mut self.mode {
            apply(input);
        } else if matches!(self.mode, Mode::Search) && apply(&mut self.query) {
            self.filter.search = Search::new(self.query.value());
            self.refilter();
            self.table.select_best_match();
        }
    }

    fn point(&mut self, mouse: MouseEvent) {
        let place = Position::new(mouse.column, mouse.row);
        let areas = [
            (Pane::Tree, self.geometry.tree),
            (Pane::Detail, self.geometry.detail),
        ];
        let under = areas.into_iter().find(|(_, area)| area.contains(place));
        let wheel = match mouse.kind {
            MouseEventKind::ScrollUp => Some(-1),
            MouseEventKind::ScrollDown => Some(1),
            MouseEventKind::Down(MouseButton::Left) => None,
            _ => return,
        };
        match (&mut self.mode, under, wheel) {
            (Mode::Popup { top, .. }, _, Some(turn)) => {
                *top = top.saturating_add_signed(turn * WHEEL_LINES)
            }
            (Mode::Popup { .. }, _, None) => self.mode = Mode::Browse,
            (Mode::SaveAs(_) | Mode::Overwrite { .. }, ..) | (_, None, _) => {}
            (_, Some((Pane::Tree, _)), Some(turn)) => self.apply(Pane::Tree, Motion::Lines(turn)),
            (_, Some((Pane::Detail, _)), Some(turn)) => {
                self.table.top = self.table.top.saturating_add_signed(turn * WHEEL_LINES);
                self.apply(Pane::Detail, Motion::Lines(turn * WHEEL_LINES));
            }
            (_, Some((pane, area)), None) => self.click(pane, usize::from(place.y - area.y)),
        }
    }

    fn click(&mut self, pane: Pane, line: usize) {
        self.focus = pane;
        if pane == Pane::Detail {
            if let Some(Some(row)) = self
                .geometry
                .table_lines
                .get(line)
                .filter(|_| self.shown != Shown::Nothing)
            {
                self.table.select(*row);
            }
        } else if let Some(row) = self.tree.rows.get(self.tree.top + line) {
            // A second click folds or unfolds.
            if let Some(folded) = row
                .folded
                .filter(|_| self.tree.top + line == self.tree.cursor)
            {
                self.tree.set_folded(!folded, &self.sources);
            }
            self.tree.cursor = self.tree.top + line;
            self.moved_in_tree();
        }
    }
}

fn edit_request(key: KeyEvent) -> Option<InputRequest> {
    let control = key.modifiers == KeyModifiers::CONTROL;
    Some(match key.code {
        KeyCode::Char('u') if control => InputRequest::DeleteLine,
        KeyCode::Char('w') if control => InputRequest::DeletePrevWord,
        KeyCode::Char('a') if control => InputRequest::GoToStart,
        KeyCode::Char('e') if control => InputRequest::GoToEnd,
        KeyCode::Char('h') if control => InputRequest::DeletePrevChar,
        KeyCode::Char(c) if !control && !is_unsafe(c) => InputRequest::InsertChar(c),
        KeyCode::Backspace => InputRequest::DeletePrevChar,
        KeyCode::Delete => InputRequest::DeleteNextChar,
        KeyCode::Left => InputRequest::GoToPrevChar,
        KeyCode::Right => InputRequest::GoToNextChar,
        KeyCode::Home => InputRequest::GoToStart,
        KeyCode::End => InputRequest::GoToEnd,
        _ => return None,
    })
}

/// No shell stands between the prompt and the file system.
fn expand_home(typed: &str) -> std::path::PathBuf {
    typed
        .strip_prefix("~/")
        .and_then(|rest| Some(std::env::home_dir()?.join(rest)))
        .unwrap_or_else(|| typed.into())
}
