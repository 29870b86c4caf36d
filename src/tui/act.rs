//! What each action does to the state.

use tui_input::Input;

use super::app::{App, Effect, Examination, Mode, Pane, Shown};
use super::keymap::{Action, Motion};
use super::pages;
use super::tree::Node;
use crate::present::search::Search;
use crate::present::table::Key;
use crate::present::{Tone, View, layout, values};

const SUGGESTED_FILE_NAME: &str = "clexplore.json";

impl App {
    pub(super) fn act(&mut self, action: Action) -> Option<Effect> {
        match action {
            Action::Move(motion) => self.apply(self.focus, motion),
            Action::Left => self.go_left(),
            Action::Right
                if self.focus == Pane::Tree && self.tree.set_folded(false, &self.sources) => {}
            Action::Right if self.focus == Pane::Tree => self.focus = Pane::Detail,
            Action::Right => self.first_column = Some(self.geometry.columns.start + 1),
            Action::OtherPane => {
                self.focus = if self.focus == Pane::Tree {
                    Pane::Detail
                } else {
                    Pane::Tree
                }
            }
            Action::PreviousSection => self.table.previous_section(),
            Action::NextSection => self.table.next_section(),
            Action::ToggleNames => self.set_view(if self.view.api {
                View::PLAIN
            } else {
                View::API
            }),
            Action::ToggleSizes => self.set_view(View {
                exact_sizes: !self.view.exact_sizes,
                ..self.view
            }),
            Action::Search => self.start_search(),
            Action::Open => return self.open(),
            Action::Back if !self.filter.search.is_empty() => self.clear_search(),
            Action::Back => {
                self.marks.clear();
                self.follow_tree();
            }
            Action::ToggleUnsupported => {
                self.filter.unsupported ^= true;
                self.refilter();
            }
            Action::Mark => self.mark(),
            Action::ToggleDifferences if self.is_comparing() => {
                self.filter.differences_only ^= true;
                self.refilter();
            }
            Action::ToggleDifferences => {
                self.hint("Mark a device with space and move to another one first.")
            }
            Action::Copy => return self.copy(),
            Action::Save => self.mode = Mode::SaveAs(Input::from(SUGGESTED_FILE_NAME)),
            Action::Reload => return self.reload(),
            Action::Help => {
                self.mode = Mode::Popup {
                    title: "Help",
                    blocks: pages::help(),
                    top: 0,
                }
            }
            Action::Quit | Action::Interrupt => return Some(Effect::Quit),
            Action::Suspend => return Some(Effect::Suspend),
        }
        None
    }

    pub(super) fn apply(&mut self, pane: Pane, motion: Motion) {
        match pane {
            Pane::Tree => {
                self.tree.apply(motion, self.geometry.tree.height.into());
                self.moved_in_tree();
            }
            // Drawing knows where a page ends.
            Pane::Detail if self.shown == Shown::Nothing => {
                self.page_top = motion.apply(
                    self.page_top,
                    usize::MAX,
                    self.geometry.detail.height.into(),
                );
            }
            Pane::Detail => {
                let mut rows_on_screen: Vec<_> =
                    self.geometry.table_lines.iter().flatten().collect();
                rows_on_screen.dedup();
                self.table
                    .apply(motion, rows_on_screen.len().saturating_sub(1));
            }
        }
    }

    pub(super) fn moved_in_tree(&mut self) {
        if !self.tree.rows.is_empty() {
            self.opening = None;
        }
        self.follow_tree();
    }

    pub(super) fn clear_search(&mut self) {
        self.table.select(self.table.cursor);
        self.query.reset();
        self.filter.search = Search::default();
        self.refilter();
    }

    fn hint(&mut self, text: &str) {
        self.say(Tone::Plain.of(text));
    }

    fn go_left(&mut self) {
        if self.focus == Pane::Detail && self.geometry.columns.start > 0 {
            self.first_column = Some(self.geometry.columns.start - 1);
        } else if self.focus == Pane::Detail {
            self.focus = Pane::Tree;
        } else if !self.tree.set_folded(true, &self.sources) {
            self.tree.select_parent();
            self.moved_in_tree();
        }
    }

    fn set_view(&mut self, view: View) {
        self.view = view;
        self.rebuild_table();
    }

    fn start_search(&mut self) {
        if self.shown == Shown::Nothing
            && let Some(first) = self
                .tree
                .rows
                .iter()
                .position(|row| matches!(row.node, Node::Device(_)))
        {
            self.tree.cursor = first;
            self.moved_in_tree();
        }
        self.clear_search();
        (self.mode, self.focus) = (Mode::Search, Pane::Detail);
    }

    fn open(&mut self) -> Option<Effect> {
        let source = self.current_source();
        match self.tree.node()? {
            Node::Sample(_) => return Some(Effect::OpenSample),
            Node::Diagnosis(_)
                if self.sources[source].is_live && self.sources[source].is_busy() =>
            {
                self.hint("The drivers are still being asked.");
            }
            Node::Diagnosis(_) if self.sources[source].is_live => {
                self.opening = None;
                self.sources[source].examination = Examination::Running("starting".to_owned());
                return Some(Effect::Examine(source));
            }
            _ if self.focus == Pane::Tree => self.focus = Pane::Detail,
            _ => {
                self.mode = Mode::Popup {
                    title: "Value",
                    blocks: pages::whole_row(self)?,
                    top: 0,
                }
            }
        }
        None
    }

    fn mark(&mut self) {
        let Some(Node::Device(id)) = self.tree.node() else {
            return self.hint("Only devices can be compared.");
        };
        if self.marks.contains(&id) {
            self.marks.retain(|marked| *marked != id);
        } else {
            self.marks.push(id);
        }
        if self.marks == [id] {
            self.focus = Pane::Tree;
            self.hint("Marked. Move to another device to see the two side by side.");
        }
        self.moved_in_tree();
    }

    fn copy(&mut self) -> Option<Effect> {
        if self.shown == Shown::Nothing {
            let lines = layout::lines(&pages::page(self).1, None);
            let text = lines
                .iter()
                .map(|line| line.iter().map(|span| &*span.text).collect::<String>() + "\n")
                .collect();
            self.say(Tone::Good.of("Copied the page."));
            return Some(Effect::Copy(text));
        }
        let row = self.table.selected()?;
        let columns = self
            .subjects()
            .into_iter()
            .zip(&row.cells)
            .map(|(subject, cell)| match &row.key {
                Key::Query(id) => subject.value(*id).map_or(cell.text.clone(), |it| {
                    values::bare(*id, it, self.view.api).into()
                }),
                _ => cell.text.clone(),
            });
        let text = match row.key {
            Key::Capability(_) => row.label.to_string(),
            _ => columns
                .map(|text| text.to_string())
                .collect::<Vec<_>>()
                .join("\t"),
        };
        self.say(Tone::Good.of(format!("Copied {}", text.replace('\t', ", "))));
        Some(Effect::Copy(text))
    }

    fn reload(&mut self) -> Option<Effect> {
        let index = self.current_source();
        let source = &mut self.sources[index];
        if source.is_busy() {
            self.hint("The drivers are still being asked.");
            return None;
        }
        (source.is_probing, source.examination) = (source.is_live, Examination::NotAsked);
        Some(Effect::Reload(index))
    }
}
