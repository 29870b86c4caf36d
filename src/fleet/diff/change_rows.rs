//! One change as rows of `diff`'s table, whose columns are the attribute, the old side and the new.

use super::{AttributeChange, Difference};
use crate::document::rows::images::{describe_format, describe_uses};
use crate::document::{Span, Tone, View};
use crate::snapshot::{Answer, Property};

/// A list that is wider than this goes on over several rows, so that it does not push the next
/// column far to the right.
const WIDEST_LIST: usize = 48;

pub fn change_rows(change: &AttributeChange, view: View) -> Vec<Vec<Span>> {
    match change {
        AttributeChange::Property { name, difference } => property_rows(name, difference, view),
        AttributeChange::ImageFormats {
            uses,
            added,
            removed,
        } => {
            let uses: Vec<_> = uses
                .iter()
                .map(|(image_type, access)| (image_type.as_str(), access.as_str()))
                .collect();
            let label = format!("Image formats: {}", describe_uses(&uses));
            set_rows(
                &label,
                format_lines(removed, view),
                format_lines(added, view),
            )
        }
    }
}

fn property_rows(property: &Property, difference: &Difference, view: View) -> Vec<Vec<Span>> {
    match difference {
        Difference::Value { old, new } => {
            let mut view = view;
            // Two sizes may round to the same words, which would hide their difference.
            if side_lines(property, old, view) == side_lines(property, new, view) {
                view.exact_sizes = true;
            }
            rows(
                &view.label(property),
                side_lines(property, old, view),
                side_lines(property, new, view),
            )
        }
        Difference::Set { added, removed } => set_rows(
            &view.label(property),
            item_words(property, removed, view),
            item_words(property, added, view),
        ),
    }
}

/// What went and what came both stand under the new side.
fn set_rows(label: &str, removed: Vec<String>, added: Vec<String>) -> Vec<Vec<Span>> {
    let mut lines = Vec::new();
    for item in removed {
        lines.push(Tone::Bad.of(format!("- {item}")));
    }
    for item in added {
        lines.push(Tone::Good.of(format!("+ {item}")));
    }
    rows(label, Vec::new(), lines)
}

/// As many rows as the longer side has lines. The label stands in the first.
fn rows(label: &str, old: Vec<Span>, new: Vec<Span>) -> Vec<Vec<Span>> {
    let mut rows = Vec::new();
    for line in 0..old.len().max(new.len()) {
        rows.push(vec![
            Tone::Plain.of(if line == 0 { label } else { "" }),
            old.get(line).cloned().unwrap_or_default(),
            new.get(line).cloned().unwrap_or_default(),
        ]);
    }
    rows
}

fn side_lines(property: &Property, side: &Answer, view: View) -> Vec<Span> {
    let whole = view.answer(property, side);
    if !side.has_value() || side.text().is_some() {
        return vec![whole];
    }
    let lines = whole.text.wrap(WIDEST_LIST).into_iter();
    lines.map(|line| Tone::Plain.of(line)).collect()
}

fn item_words(property: &Property, items: &[String], view: View) -> Vec<String> {
    items
        .iter()
        .map(|item| view.constant(property, item).to_owned())
        .collect()
}

/// Formats written `ORDER/TYPE`, a few to a line.
fn format_lines(formats: &[String], view: View) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for format in formats {
        let words = if view.api {
            format.clone()
        } else {
            describe_format(format)
        };
        match lines.last_mut() {
            Some(line) if line.len() + words.len() < WIDEST_LIST => *line += &format!(", {words}"),
            _ => lines.push(words),
        }
    }
    lines
}
