//! Saves what can be trusted of a value whose end may be missing.
//!
//! A cut number or name looks like a whole one, so it is never kept. The items of a list before its
//! last one are whole, and they show what the device has, though not what it lacks.

use super::fact::{Fact, ReportedAnswer};
use super::format::ValueReader;
use super::paste::edge::is_part_of_name;
use super::paste::signs::find_ellipsis;
use super::values;
use crate::catalog::{Kind, QueryId, query};
use crate::snapshot::Value;

/// An item has at most this many words, as `OpenCL C 0x400000 (1.0.0)` has.
const MOST_WORDS_IN_AN_ITEM: usize = 4;

/// Whether the text itself shows that a part is missing, by an ellipsis or by half a name.
pub fn is_visibly_cut(id: QueryId, text: &str) -> bool {
    let extension_lists = [
        query!("CL_DEVICE_EXTENSIONS"),
        query!("CL_PLATFORM_EXTENSIONS"),
    ];
    let last_word = text.split_whitespace().next_back();
    let ends_mid_name = extension_lists.contains(&id) && last_word.is_some_and(is_part_of_name);
    ends_mid_name || find_ellipsis(text).is_some()
}

/// Whether the way the text ends shows that the answer is whole.
pub fn is_visibly_whole(fact: &Fact, text: &str) -> bool {
    match &fact.answer {
        ReportedAnswer::Failed(_) | ReportedAnswer::Exact(Value::Bool(_)) => true,
        ReportedAnswer::Exact(Value::Number(_) | Value::Signed(_) | Value::Version(_)) => {
            values::ends_after_number(text)
        }
        _ => false,
    }
}

/// What is certain in a text that may be cut anywhere in its last item.
pub fn read_start(id: QueryId, text: &str, read_value: ValueReader) -> Option<Fact> {
    let text = &text[..find_ellipsis(text).unwrap_or(text.len())];
    let separators: &[char] = match &id.kind {
        Kind::Items(separator) => std::slice::from_ref(separator),
        Kind::NameVersions | Kind::TextPointers => &[' '],
        Kind::Bits(_) | Kind::Enums(..) => &[',', '|', ';'],
        // A remark after the number shows that the number is whole.
        Kind::Number(_) => return read_value(id, text.split_once(" (")?.0),
        _ => return None,
    };
    for (end, _) in text
        .rmatch_indices(separators)
        .take(MOST_WORDS_IN_AN_ITEM + 1)
    {
        if let Some(fact) = read_value(id, &text[..end]) {
            return as_cut_short(fact);
        }
    }
    None
}

/// The same fact for a list that may have had more items.
pub fn as_cut_short(fact: Fact) -> Option<Fact> {
    match fact.answer {
        ReportedAnswer::Exact(list) if list.names().next().is_some() => Some(Fact {
            id: fact.id,
            answer: ReportedAnswer::CutShort(list),
        }),
        _ => None,
    }
}
