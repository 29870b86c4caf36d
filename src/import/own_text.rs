//! Recognises the text and Markdown that `clexplore show` prints for people.
//!
//! Their values are rounded, and some of their labels are clinfo's too, so they must not be read as
//! another program's report.

use std::collections::HashSet;

use crate::catalog::QueryId;

/// How many lines have one of our labels, provided that the text has one of our titles.
pub fn score(text: &str) -> Option<usize> {
    if !text.lines().any(is_device_title) {
        return None;
    }
    let mut labels: HashSet<&str> = QueryId::all_names().collect();
    labels.extend(QueryId::all().map(|id| id.row().label));
    let has_own_label = |line: &&str| labels.contains(first_column(line));
    Some(text.lines().filter(has_own_label).count())
}

/// Whether the line is a title such as `Device 0:1 NVIDIA H200`, perhaps quoted or with a prefix.
fn is_device_title(line: &str) -> bool {
    let Some((before, rest)) = line.split_once("Device ") else {
        return false;
    };
    let is_sentence = before.trim_end().ends_with(char::is_alphabetic);
    let address = rest
        .split_once(' ')
        .and_then(|(address, _)| address.split_once(':'));
    let is_index = |digits: &str| digits.parse::<u16>().is_ok();
    !is_sentence && address.is_some_and(|(platform, device)| is_index(platform) && is_index(device))
}

fn first_column(line: &str) -> &str {
    let line = line.trim_start_matches(['>', '|', ' ']);
    let column = line.split("  ").next().unwrap_or(line);
    column.split(" |").next().unwrap_or(column)
}
