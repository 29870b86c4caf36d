//! Checks the lists of extensions, which wrapping and cutting damage most often and least visibly.

use super::record::Record;
use super::run::RunWarnings;
use crate::catalog::{QueryId, extensions};
use crate::import::fact::ReportedAnswer;
use crate::snapshot::Value;

/// The two queries are those for the list without versions and for that with them.
pub fn review(
    record: &mut Record,
    plain_id: QueryId,
    versioned_id: QueryId,
    warnings: &mut RunWarnings,
) {
    let Some(list) = record.value(plain_id) else {
        return;
    };
    let mut names: Vec<&str> = list.names().flat_map(unglued).collect();
    let versioned = record
        .value(versioned_id)
        .map(|list| Vec::from_iter(list.names()));
    // The two lists name the same extensions, so each can show a cut in the other.
    let lacks_end = versioned
        .as_ref()
        .is_some_and(|all| all.len() > names.len() && all.starts_with(&names));
    let rows_differ = versioned.is_some_and(|all| sorted(&all) != sorted(&names));
    let has_split_name = names.iter().any(|name| is_end_of_name(name));
    if has_split_name {
        names.retain(|name| extensions::find(name).is_some());
    }

    let list = Value::Names(names.into_iter().map(String::from).collect());
    let line = record.last_line;
    if lacks_end || has_split_name {
        record.replace(plain_id, ReportedAnswer::CutShort(list));
        warnings.add(format!(
            "the list of extensions at or above line {line} is cut short or broken"
        ));
        return;
    }
    record.replace(plain_id, ReportedAnswer::Exact(list));
    if rows_differ && record.has_rows(versioned_id) {
        record.remove(versioned_id);
        warnings.add(format!(
            "the versions of the extensions at or above line {line} do not match the list of extensions, so they are not recorded"
        ));
    }
}

/// The names in a word, which are several where a line break was removed with its space.
fn unglued(word: &str) -> Vec<&str> {
    if extensions::find(word).is_some() {
        return vec![word];
    }
    let mut names = Vec::new();
    let mut start = 0;
    for (next, _) in word.match_indices("cl_").skip(1) {
        // `cl_` may also end a word within a name, as in `cl_pocl_` and `_opencl_`.
        let is_within_name = ["_po", "open", "_sy", "_o"]
            .iter()
            .any(|stem| word[..next].ends_with(stem));
        if !is_within_name {
            names.push(&word[start..next]);
            start = next;
        }
    }
    names.push(&word[start..]);
    names
}

/// Whether it is what is left after a break within a name, such as `base_atomics`.
fn is_end_of_name(word: &str) -> bool {
    let starts_name =
        word.starts_with("cl_") || word.starts_with("cles_") || word.starts_with("__");
    !starts_name && !word.starts_with(char::is_uppercase) || word.ends_with('_')
}

fn sorted<'a>(names: &[&'a str]) -> Vec<&'a str> {
    let mut names = names.to_vec();
    names.sort_unstable();
    names
}
