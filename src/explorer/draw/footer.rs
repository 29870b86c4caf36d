//! The bottom line: a prompt, a message, or the keys that work here and now.

use ratatui::layout::Position;
use tui_input::Input;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::canvas::Canvas;
use crate::document::{Text, Tone};
use crate::explorer::app::{App, InputMode};
use crate::explorer::keymap::{KEYMAP, Situation};
use crate::explorer::theme::Theme;
use crate::explorer::tree::TreeNode;
use crate::explorer::views::PaneContent;

const GAP: usize = 2;

/// Some keys, and what they do.
type KeyHint<'a> = (&'a str, &'a str);

/// Returns where the terminal's cursor belongs, while something is being typed.
pub fn draw(canvas: &mut Canvas, app: &App) -> Option<Position> {
    let width = canvas.width().saturating_sub(1);
    match (&app.mode, &app.message) {
        (InputMode::Search, _) => {
            let hints = [("↑↓", "choose"), ("Enter", "keep"), ("Esc", "leave")];
            return draw_prompt(canvas, "/", &app.typed_search, &hints);
        }
        (InputMode::SaveAs { name, .. }, _) => {
            let hints = [("Enter", "save"), ("Esc", "cancel")];
            return draw_prompt(canvas, "Save as: ", name, &hints);
        }
        (InputMode::Overwrite { path, .. }, _) => {
            let question = " exists. Overwrite it? y/n";
            let name = Text::from(path.display().to_string());
            let name = name.cut(width.saturating_sub(question.len() + 1));
            let style = app.theme.tone(Tone::Warning).bold();
            canvas.write(1, 0, &format!("{name}{question}"), style);
        }
        (_, Some(message)) => draw_message(canvas, &message.text, message.tone, app.theme),
        (InputMode::Popup(_), None) => {
            draw_hints(canvas, 1, &[("↑↓", "scroll"), ("Esc", "close")]);
        }
        (InputMode::Browse, None) => draw_keymap_hints(canvas, app),
    }
    None
}

fn draw_message(canvas: &mut Canvas, text: &Text, tone: Tone, theme: Theme) {
    let room = canvas.width().saturating_sub(3);
    if tone == Tone::Good {
        // Green text is hard to read on a light background, so only a sign is green.
        let x = canvas.write(1, 0, "✓ ", theme.tone(tone));
        canvas.write(x, 0, &text.cut(room), Theme::PLAIN);
    } else {
        canvas.write(1, 0, &text.cut(room + 2), theme.tone(tone));
    }
}

fn draw_prompt(
    canvas: &mut Canvas,
    prompt: &str,
    input: &Input,
    hints: &[KeyHint],
) -> Option<Position> {
    let start = canvas.write(1, 0, prompt, Theme::STRONG);
    let room = canvas.width().checked_sub(start + 1)?;
    let scroll = input.visual_scroll(room);
    let end = canvas.write(start, 0, without_cells(input.value(), scroll), Theme::PLAIN);
    let hints_x = canvas.width().saturating_sub(width_of(hints) + 1);
    if hints_x > end + GAP {
        draw_hints(canvas, hints_x, hints);
    }
    let cursor_x = start + input.visual_cursor().saturating_sub(scroll);
    let cursor = canvas.rect(cursor_x, 0, 1, 1);
    (!cursor.is_empty()).then(|| cursor.as_position())
}

/// The text without its first `cells` cells, which are scrolled out of view.
fn without_cells(text: &str, cells: usize) -> &str {
    let mut skipped = 0;
    for (position, character) in text.char_indices() {
        if skipped >= cells {
            return &text[position..];
        }
        skipped += character.width().unwrap_or(0);
    }
    ""
}

fn width_of(hints: &[KeyHint]) -> usize {
    let widths = hints
        .iter()
        .map(|(keys, label)| keys.width() + 1 + label.width() + GAP);
    widths.sum::<usize>().saturating_sub(GAP)
}

fn draw_hints(canvas: &mut Canvas, mut x: usize, hints: &[KeyHint]) {
    for (keys, label) in hints {
        x = canvas.write(x, 0, keys, Theme::STRONG);
        x = canvas.write(x + 1, 0, label, Theme::FAINT) + GAP;
    }
}

/// Draws as many of the keymap's hints as apply and fit.
fn draw_keymap_hints(canvas: &mut Canvas, app: &App) {
    let mut candidates = Vec::new();
    for binding in KEYMAP {
        let mut hints = binding.hints.iter();
        if let Some(hint) = hints.find(|hint| applies(hint.situation, app)) {
            candidates.push((binding.hinted_keys(), hint));
        }
    }
    while let Some(least_needed) = candidates.iter().map(|(_, hint)| hint.priority).max() {
        let hints: Vec<KeyHint> = candidates
            .iter()
            .map(|(keys, hint)| (keys.as_str(), hint.label))
            .collect();
        if width_of(&hints) < canvas.width() {
            return draw_hints(canvas, 1, &hints);
        }
        candidates.retain(|(_, hint)| hint.priority < least_needed);
    }
}

fn applies(situation: Situation, app: &App) -> bool {
    let is_listing = matches!(app.content, PaneContent::DeviceList(_));
    let is_table = app.shows_table();
    let overview = &app.sources.overview;
    match situation {
        Situation::Always => true,
        Situation::Table => is_table,
        Situation::Columns => is_table && app.table.has_columns(),
        Situation::CanCompare => {
            let is_on_device = matches!(app.tree.node(), TreeNode::Device(_));
            is_table && is_on_device && overview.record.inventory.len() > 1
        }
        Situation::DeviceList => is_listing,
        Situation::Narrowed => {
            !is_listing && (!app.filter.search.is_empty() || !app.marks.is_empty())
        }
        Situation::CanMeasure => app.table.sheet.columns.iter().any(|column| column.is_here),
        Situation::Trouble => !overview.notices.is_empty(),
        Situation::Builds => app.shows_builds(),
        Situation::BuildRow => app.is_on_build_row(),
        Situation::FixInView => app.problem_in_view().is_some(),
    }
}
