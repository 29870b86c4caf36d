//! Finds clinfo's JSON reports among other lines.

use std::ops::Range;

use super::node::JsonNode;
use super::parser::JsonParser;
use super::reader::{JoinedLines, read_report};
use crate::import::choice::FoundRun;
use crate::import::limit::Limit;
use crate::import::paste::line::TextLine;
use crate::import::runs::builder::FileTotals;

pub struct ClinfoJsonReport {
    /// The positions of the lines that it takes up.
    pub range: Range<usize>,
    pub runs: Vec<FoundRun>,
}

pub fn read_reports(
    lines: &[TextLine],
    totals: &mut FileTotals,
) -> Result<Vec<ClinfoJsonReport>, Limit> {
    let joined = JoinedLines::new(lines);
    let text = &joined.text;
    let mut parser = JsonParser::new(text);
    let mut reports = Vec::new();
    while let Some(start) = find_first_key(text, parser.offset()) {
        let root = parser.parse_object_at(start)?;
        let before_brace = text[..start].trim_end().strip_suffix('{');
        let is_report =
            describes_platforms(&root) || before_brace.is_some() && says_no_platform(&root);
        if !is_report {
            continue;
        }
        // clinfo itself puts a space before each colon.
        let is_reformatted = !text[start..].starts_with("\"platforms\" : [");
        let first = joined.position_at(before_brace.map_or(start, str::len));
        // What follows a cut is the rest of this report, and must not be read as another format.
        let end = match parser.cut_offset {
            Some(_) => find_first_key(text, parser.offset()).unwrap_or(text.len()),
            None => parser.offset(),
        };
        let runs = read_report(
            &root,
            &joined,
            start,
            parser.cut_offset,
            is_reformatted,
            totals,
        )?;
        let range = first..joined.position_at(end - 1) + 1;
        reports.push(ClinfoJsonReport { range, runs });
    }
    Ok(reports)
}

/// Where the first key of the next report is. Programs that sort keys put the devices first.
fn find_first_key(text: &str, from: usize) -> Option<usize> {
    let mut quotes = text[from..]
        .match_indices('"')
        .map(|(offset, _)| from + offset);
    quotes.find(|&quote| {
        starts_list(&text[quote..], "\"platforms\"") || starts_list(&text[quote..], "\"devices\"")
    })
}

fn starts_list(text: &str, key: &str) -> bool {
    let after_colon = text
        .strip_prefix(key)
        .and_then(|rest| rest.trim_start().strip_prefix(':'));
    after_colon.is_some_and(|value| value.trim_start().starts_with('['))
}

fn describes_platforms(root: &JsonNode) -> bool {
    has_element_with(root.get("platforms"), "CL_PLATFORM_NAME")
        || has_element_with(root.get("devices"), "online")
}

fn has_element_with(list: Option<&JsonNode>, key: &str) -> bool {
    list.is_some_and(|list| list.elements().any(|element| element.get(key).is_some()))
}

/// Whether it is the report of a machine without platforms, and not some other file with that key.
fn says_no_platform(root: &JsonNode) -> bool {
    let is_empty = |list: &JsonNode| list.is_whole() && list.members().is_empty();
    let mut keys = root.members().iter().map(|member| &*member.key);
    root.get("platforms").is_some_and(is_empty)
        && keys.all(|key| ["platforms", "icd_loader"].contains(&key))
}
