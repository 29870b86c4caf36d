//! What `y` copies: a problem's fix, a row's exact values, or a page.

use super::app::{App, InputMode, Pane, PaneContent};
use super::messages::Effect;
use super::tree::TreeNode;
use super::{notices, pages};
use crate::document::rows::{AttributeRow, Cell, RowKey};
use crate::document::{Text, Tone, View, layout};

impl App {
    pub(super) fn copy(&mut self) -> Option<Effect> {
        let (text, description) = if let Some(fix) = self.fix_to_copy() {
            let description = format!("the fix: {}", fix.replace('\n', "; "));
            (fix, description)
        } else if self.content == PaneContent::Page {
            (self.page_as_text(), "the page.".to_owned())
        } else {
            let values = match &self.device_list {
                Some(list) => vec![exact_text(list.cell(list.cursor), self.view)],
                None => exact_texts(self.table.selected()?, self.view),
            };
            (values.join("\t"), values.join(", "))
        };
        self.say(Tone::Good.of(format!("Copied {description}")));
        Some(Effect::Copy(text))
    }

    /// The fix of the problem under the cursor, or of the first one below the table.
    ///
    /// Once the focus is in the table, `y` is about the selected row instead.
    pub(super) fn fix_to_copy(&self) -> Option<String> {
        let notices = match self.tree.node() {
            _ if matches!(self.mode, InputMode::Popup { .. }) => return None,
            TreeNode::Problem { source, position } => {
                let problem = self.sources.list[source].health.problems.get(position)?;
                return problem.fix_to_copy();
            }
            TreeNode::Overview if self.content == PaneContent::Page => notices::all(self),
            _ if self.focus == Pane::Tree && self.device_list.is_none() => notices::shown(self),
            _ => return None,
        };
        notices.first()?.problem?.fix_to_copy()
    }

    fn page_as_text(&self) -> String {
        let mut text = String::new();
        for line in layout::lines(&pages::page(self).blocks, None) {
            text.extend(line.iter().map(|span| &*span.text));
            text.push('\n');
        }
        text
    }
}

/// For an extension, its name is what people want to paste.
fn exact_texts(row: &AttributeRow, view: View) -> Vec<String> {
    if let RowKey::Capability(_) = row.key {
        return vec![row.label(view).to_string()];
    }
    row.cells
        .iter()
        .map(|cell| exact_text(cell, view))
        .collect()
}

fn exact_text(cell: &Cell, view: View) -> String {
    match cell.bare(view.api) {
        Some(value) => Text::from(value).to_string(),
        None => cell.span(view).text.to_string(),
    }
}
