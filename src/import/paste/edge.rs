//! Finds lines that were cut at the edge of a window, as `less -S`, an editor or `cut -c` leave them.
//!
//! The widest lines of an undamaged report differ in length. When several unrelated lines end in the
//! same column, or a list breaks off there in the middle of a name, they were cut.

use std::collections::HashSet;

use super::line::{LineEnd, LineWidth, TextLine};
use crate::catalog::extensions;
use crate::import::format::{LineFormat, ReportLine};

const USUAL_WINDOW_WIDTHS: [usize; 4] = [80, 100, 120, 132];
const WIDEST_WINDOW: usize = 300;
/// Pagers and editors put one of these in the last column of a line that goes on.
const MORE_SIGNS: [char; 4] = ['>', '$', '→', '»'];
/// Spaces at the end of a cut line are often trimmed, which leaves it a little short of the edge.
const TRIMMED_SPACES: usize = 2;

/// The last of these is for lines that were cut first, and quoted or given a prefix afterwards.
const MEASURES: [fn(&TextLine) -> usize; 3] = [
    |line| line.width.columns,
    |line| line.width.characters,
    |line| LineWidth::of(&line.text).columns,
];

/// Marks the lines that reach the edge, if the report has one.
pub fn mark_cut_lines(lines: &mut [TextLine], format: &LineFormat) {
    for measure in MEASURES {
        let Some(edge) = find_edge(lines, format, measure) else {
            continue;
        };
        for line in lines.iter_mut() {
            let width = measure(line);
            if width <= edge && width + TRIMMED_SPACES >= edge {
                line.end = LineEnd::Cut;
            }
        }
    }
}

fn find_edge(
    lines: &[TextLine],
    format: &LineFormat,
    measure: fn(&TextLine) -> usize,
) -> Option<usize> {
    // Other text in the file, such as the question above the report, need not have been cut.
    let mut entries = Vec::new();
    for line in lines {
        if let Some(entry) = (format.recognize)(line.trimmed()) {
            entries.push((measure(line), entry));
        }
    }
    let edge = entries.iter().map(|(width, _)| *width).max()?;
    if USUAL_WINDOW_WIDTHS
        .into_iter()
        .any(|window| edge <= window && list_reaches(window, &entries))
    {
        return Some(edge);
    }
    entries.retain(|(width, entry)| *width == edge && !entry.value.is_empty());

    let labels: HashSet<&str> = entries.iter().map(|(_, entry)| entry.label).collect();
    let values: HashSet<&str> = entries.iter().map(|(_, entry)| entry.value).collect();
    if values.iter().any(|value| breaks_off(value)) {
        return Some(edge);
    }
    // Rows with a version all have one width, and end with a bracket.
    let open_count = values.iter().filter(|value| !value.ends_with(')')).count();
    let unrelated_count = open_count.min(labels.len());
    let has_list = values.iter().any(|value| is_open_list(value));
    let is_usual_width = USUAL_WINDOW_WIDTHS.contains(&edge);

    // A platform and its device may well have the same list, but rarely a short one that ends oddly.
    let lists_end_together = labels.len() >= 2
        && edge <= WIDEST_WINDOW
        && values.iter().any(|value| ends_with_unknown_name(value));
    let is_cut = if has_list {
        lists_end_together || unrelated_count >= 2
    } else {
        is_usual_width && open_count >= 2 || unrelated_count >= 4
    };
    is_cut.then_some(edge)
}

/// Whether a list ends in the window's last column. A list that was cut just after a name may have
/// lost the space there, so one column less counts too if a second line ends there as well.
fn list_reaches(window: usize, entries: &[(usize, ReportLine)]) -> bool {
    let near_edge: Vec<_> = entries
        .iter()
        .filter(|(width, _)| width + 1 >= window)
        .collect();
    let mut lists = near_edge
        .iter()
        .filter(|(_, entry)| is_open_list(entry.value));
    lists.any(|(width, _)| *width == window || near_edge.len() > 1)
}

fn is_open_list(value: &str) -> bool {
    value.starts_with("cl_") && !value.ends_with(')')
}

fn ends_with_unknown_name(list: &str) -> bool {
    list.rsplit_once(' ')
        .is_some_and(|(_, last)| extensions::find(last).is_none())
}

/// Whether the value's own text shows that its end is missing.
fn breaks_off(value: &str) -> bool {
    let lacks_bracket = value.matches('(').count() > value.matches(')').count();
    let is_error = value.starts_with('<');
    if is_error {
        return !value.contains('>');
    }
    let last_word = value.rsplit(' ').next().unwrap_or(value);
    lacks_bracket
        || value.ends_with(MORE_SIGNS)
        || is_open_list(value) && is_part_of_name(last_word)
}

/// Whether the word is the beginning of an extension's name, and is no name itself.
pub fn is_part_of_name(word: &str) -> bool {
    extensions::find(word).is_none() && extensions::all().any(|known| known.name.starts_with(word))
}
