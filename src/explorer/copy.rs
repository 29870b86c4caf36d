//! What `y` copies: a problem's fix, or else what the view has selected.

use super::app::{App, InputMode, Pane};
use super::health::{Fix, Problem};
use super::messages::Effect;
use super::notices;
use super::tree::TreeNode;
use crate::document::rows::Cell;
use crate::document::{Text, Tone, View};

/// A text for the clipboard, and what the footer calls it.
pub struct Clipping {
    text: String,
    description: String,
}

impl Clipping {
    pub fn new(text: String, description: impl Into<String>) -> Self {
        Self {
            text,
            description: description.into(),
        }
    }
}

impl App {
    pub(super) fn copy(&mut self) -> Option<Effect> {
        let clipping = match self.problem_in_view().map(|problem| &problem.fix) {
            Some(fix) => clipping_of_fix(fix, self.repeats_of_key),
            None => self.selection()?,
        };
        self.say(Tone::Good.of(format!("Copied {}", clipping.description)));
        Some(Effect::Copy(clipping.text))
    }

    /// The problem under the cursor, or the first one below the table, if it has a fix.
    ///
    /// Once the focus is in the table, `y` is about the selected row instead.
    pub(super) fn problem_in_view(&self) -> Option<&Problem> {
        let problem = match self.tree.node() {
            _ if matches!(self.mode, InputMode::Popup(_)) => None,
            TreeNode::Problem { source, position } => {
                self.sources.list[source].health.problems.get(position)
            }
            TreeNode::Overview if self.sources.overview.record.inventory.is_empty() => {
                notices::all(self).next()?.problem
            }
            _ if self.focus == Pane::Tree && self.shows_table() => {
                notices::shown(self).first()?.problem
            }
            _ => None,
        };
        problem.filter(|problem| !problem.fix.is_empty())
    }
}

/// Where the fix has a command for each distribution, each further `y` takes the next one.
fn clipping_of_fix(fix: &Fix, repeats: usize) -> Clipping {
    let choices = fix.choices();
    let position = repeats % choices.len();
    let text = choices[position].clone();
    let line = text.replace('\n', "; ");
    let description = match choices.len() {
        1 => format!("the fix: {line}"),
        total => format!("{} of {total} (y for another system): {line}", position + 1),
    };
    Clipping::new(text, description)
}

pub fn exact_text(cell: &Cell, view: View) -> String {
    match cell.bare(view.api) {
        Some(value) => Text::from(value).to_string(),
        None => cell.span(view).text.to_string(),
    }
}
