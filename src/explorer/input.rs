//! Sends each key to whatever is listening: a prompt, a popup or the panes.

use std::path::PathBuf;

use crossterm::event::{Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers};
use tui_input::{Input, InputRequest};

use super::app::{App, InputMode};
use super::keymap::{self, Action};
use super::messages::Effect;
use crate::snapshot::is_unsafe;

const LONGEST_PASTE: usize = 1024;

impl App {
    pub fn handle(&mut self, event: &Event) -> Option<Effect> {
        match event {
            // Windows reports releases too.
            Event::Key(key) if key.kind != KeyEventKind::Release => return self.press(*key),
            Event::Mouse(mouse) => self.use_mouse(*mouse),
            Event::Paste(text) => self.paste(text),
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
        self.stop_opening();
        let action = keymap::action(key);
        self.repeats_of_key = if action == self.last_action {
            self.repeats_of_key + 1
        } else {
            0
        };
        self.last_action = action;
        if let Some(action @ (Action::Interrupt | Action::Suspend)) = action {
            return self.act(action);
        }
        match self.mode {
            InputMode::Browse => self.act(action?),
            InputMode::Search => self.press_in_search(key, action),
            InputMode::Popup(_) => self.press_in_popup(action?),
            InputMode::SaveAs { .. } => self.press_in_save_prompt(key, action),
            InputMode::Overwrite { .. } => self.answer_overwrite(key),
        }
    }

    /// Once the user acts on devices that are shown, nothing else moves the cursor.
    pub(super) fn stop_opening(&mut self) {
        if self.tree.rows.len() > 1 {
            self.is_opening = false;
        }
    }

    fn press_in_search(&mut self, key: KeyEvent, action: Option<Action>) -> Option<Effect> {
        match (edit_request(key), action) {
            (Some(request), _) => self.edit([request]),
            (None, Some(Action::Open)) => self.keep_search(),
            (None, Some(Action::Back)) => {
                self.mode = InputMode::Browse;
                self.clear_search();
            }
            (None, Some(action @ (Action::Move(_) | Action::OtherPane))) => {
                return self.act(action);
            }
            (None, _) => {}
        }
        None
    }

    fn press_in_popup(&mut self, action: Action) -> Option<Effect> {
        match (action, &mut self.mode) {
            (Action::Move(_), InputMode::Popup(page)) => {
                page.act(action, self.geometry.detail.height.into());
            }
            (Action::Back | Action::Quit | Action::Open | Action::Help, _) => {
                self.mode = InputMode::Browse;
            }
            (Action::Copy, _) => return self.copy(),
            (Action::CopyReport, _) => return Some(Effect::CopyReport),
            _ => {}
        }
        None
    }

    fn press_in_save_prompt(&mut self, key: KeyEvent, action: Option<Action>) -> Option<Effect> {
        match (action, &self.mode) {
            (Some(Action::Open), InputMode::SaveAs { source, name })
                if !name.value().trim().is_empty() =>
            {
                let save = Effect::Save {
                    source: *source,
                    path: expand_home(name.value().trim()),
                    overwrite: false,
                };
                self.mode = InputMode::Browse;
                return Some(save);
            }
            (Some(Action::Back), _) => self.mode = InputMode::Browse,
            _ => self.edit(edit_request(key)),
        }
        None
    }

    /// Any key but `y` leaves the file as it is.
    fn answer_overwrite(&mut self, key: KeyEvent) -> Option<Effect> {
        let question = std::mem::replace(&mut self.mode, InputMode::Browse);
        match (question, key.code) {
            (InputMode::Overwrite { source, path }, KeyCode::Char('y' | 'Y')) => {
                Some(Effect::Save {
                    source,
                    path,
                    overwrite: true,
                })
            }
            _ => None,
        }
    }

    fn paste(&mut self, text: &str) {
        let mut requests = Vec::new();
        for character in text.trim().chars().take(LONGEST_PASTE) {
            let safe = if is_unsafe(character) { ' ' } else { character };
            requests.push(InputRequest::InsertChar(safe));
        }
        self.edit(requests);
    }

    /// Edits the text of the prompt that is open, if one is.
    fn edit(&mut self, requests: impl IntoIterator<Item = InputRequest>) {
        match &mut self.mode {
            InputMode::SaveAs { name, .. } => {
                apply_edits(name, requests);
            }
            InputMode::Search => {
                let has_changed = apply_edits(&mut self.typed_search, requests);
                if has_changed {
                    self.search_changed();
                }
            }
            _ => {}
        }
    }
}

/// Returns whether the text changed, and not only the place of the cursor.
fn apply_edits(input: &mut Input, requests: impl IntoIterator<Item = InputRequest>) -> bool {
    let mut has_changed = false;
    for request in requests {
        has_changed |= input.handle(request).is_some_and(|change| change.value);
    }
    has_changed
}

/// The usual keys of a shell's line editor.
fn edit_request(key: KeyEvent) -> Option<InputRequest> {
    let control = key.modifiers == KeyModifiers::CONTROL;
    Some(match key.code {
        KeyCode::Char('u') if control => InputRequest::DeleteLine,
        KeyCode::Char('w') if control => InputRequest::DeletePrevWord,
        KeyCode::Char('a') if control => InputRequest::GoToStart,
        KeyCode::Char('e') if control => InputRequest::GoToEnd,
        KeyCode::Char('h') if control => InputRequest::DeletePrevChar,
        KeyCode::Char(typed) if !control && !is_unsafe(typed) => InputRequest::InsertChar(typed),
        KeyCode::Backspace => InputRequest::DeletePrevChar,
        KeyCode::Delete => InputRequest::DeleteNextChar,
        KeyCode::Left => InputRequest::GoToPrevChar,
        KeyCode::Right => InputRequest::GoToNextChar,
        KeyCode::Home => InputRequest::GoToStart,
        KeyCode::End => InputRequest::GoToEnd,
        _ => return None,
    })
}

/// Expands a leading `~/`, as a shell would have.
fn expand_home(typed: &str) -> PathBuf {
    match (typed.strip_prefix("~/"), std::env::home_dir()) {
        (Some(rest), Some(home)) => home.join(rest),
        _ => typed.into(),
    }
}
