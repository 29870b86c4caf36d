//! Names as people type them: in any letter case, with `-` or `_`, with or without a prefix.

use super::{QueryId, Scope};

/// The prefixes that may be left out, in the order in which they are tried.
const PREFIXES: [&str; 4] = ["", "CL_DEVICE_", "CL_", "CL_PLATFORM_"];

/// A name is suggested only if its likeness, from 0 to 1, is at least this.
const LEAST_LIKENESS: f64 = 0.6;
/// Further names are suggested only if they are within this much of the best one.
const LIKENESS_SPREAD: f64 = 0.15;
/// The least likeness of a name that has the typed words in it, or has them as a synonym.
const WORD_LIKENESS: f64 = 0.7;
const MOST_SUGGESTIONS: usize = 3;
/// No name is this long, and comparing a longer text with every name would be slow.
const LONGEST_NAME: usize = 200;

/// Changes to upper case with underscores. Typed names are compared in this form.
pub fn normalize(typed: &str) -> String {
    let words: Vec<_> = typed.split_whitespace().collect();
    words.join("_").replace('-', "_").to_ascii_uppercase()
}

/// The full names that a typed one may stand for, the likeliest first.
pub fn spellings(typed: &str) -> impl Iterator<Item = String> + use<> {
    let typed = normalize(typed);
    PREFIXES
        .iter()
        .map(move |prefix| format!("{prefix}{typed}"))
}

/// Finds a query by its name, by an alias, or by the label that it has on the screen.
pub fn find_query(typed: &str) -> Option<QueryId> {
    let by_name = || spellings(typed).find_map(|name| query_named(&name));
    let by_label = || query_labelled(&normalize(typed));
    // One query's label can spell another's name, as "Device queue properties" does. Only labels have spaces.
    if typed.trim().contains(' ') {
        by_label().or_else(by_name)
    } else {
        by_name().or_else(by_label)
    }
}

fn query_named(wanted: &str) -> Option<QueryId> {
    QueryId::all().find(|id| id.names().any(|name| name.eq_ignore_ascii_case(wanted)))
}

/// Where a device and a platform share a label, it means the device's, unless "platform" precedes it.
fn query_labelled(label: &str) -> Option<QueryId> {
    let find =
        |scope, label: &str| QueryId::in_scope(scope).find(|id| normalize(id.label) == label);
    let platform_label = label.strip_prefix("PLATFORM_").unwrap_or(label);
    find(Scope::Device, label).or_else(|| find(Scope::Platform, platform_label))
}

/// The queries for which this is an everyday word, such as `vram`.
pub fn queries_with_synonym(typed: &str) -> impl Iterator<Item = QueryId> + use<> {
    let typed = normalize(typed);
    QueryId::all().filter(move |id| id.synonyms.iter().any(|word| normalize(word) == typed))
}

/// The shortest convenient way to type a query's name, such as `max-compute-units`.
pub fn short(id: QueryId) -> String {
    without_prefix(id.name)
        .replace('_', "-")
        .to_ascii_lowercase()
}

fn without_prefix(name: &str) -> &str {
    name.strip_prefix("CL_DEVICE_")
        .or_else(|| name.strip_prefix("CL_"))
        .unwrap_or(name)
}

/// The message for a name that is none of `known`. It suggests the nearest ones.
pub fn unknown<'a>(what: &str, typed: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let suggestion = match nearest(typed, known).as_slice() {
        [] => String::new(),
        near => format!("; did you mean {}?", near.join(" or ")),
    };
    format!("unknown {what} '{}'{suggestion}", typed.trim())
}

/// The few of `known` that look most like `typed` or have it as a synonym, the nearest first.
fn nearest<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> Vec<&'a str> {
    if typed.len() > LONGEST_NAME {
        return Vec::new();
    }
    let typed = normalize(typed);
    let meant: Vec<_> = queries_with_synonym(&typed).map(|id| id.name).collect();
    let mut scored = Vec::new();
    for name in known {
        let mut score = likeness(without_prefix(&typed), without_prefix(&normalize(name)));
        if meant.contains(&name) {
            score = score.max(WORD_LIKENESS);
        }
        if score >= LEAST_LIKENESS {
            scored.push((score, name));
        }
    }
    scored.sort_by(|(left, _), (right, _)| right.total_cmp(left));
    let best = scored.first().map_or(0.0, |(score, _)| *score);
    scored
        .into_iter()
        .take(MOST_SUGGESTIONS)
        .filter(|(score, _)| best - score < LIKENESS_SPREAD)
        .map(|(_, name)| name)
        .collect()
}

/// A score from 0 to 1. A name that has a word for every typed word is near, however long it is.
fn likeness(typed: &str, name: &str) -> f64 {
    let by_spelling = strsim::normalized_damerau_levenshtein(typed, name);
    let starts_a_word = |start: &str| name.split('_').any(|word| word.starts_with(start));
    if typed.len() > 2 && typed.split('_').all(starts_a_word) {
        WORD_LIKENESS + (1.0 - WORD_LIKENESS) * by_spelling
    } else {
        by_spelling
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_everyday_word_gets_its_query_suggested() {
        for (word, name) in [
            ("warp", "CL_DEVICE_WARP_SIZE_NV"),
            ("vram", "CL_DEVICE_GLOBAL_MEM_SIZE"),
            ("FP64", "CL_DEVICE_DOUBLE_FP_CONFIG"),
        ] {
            assert!(
                nearest(word, QueryId::all_names()).contains(&name),
                "{word}"
            );
        }
    }

    #[test]
    fn every_label_leads_to_its_own_query() {
        for id in QueryId::all() {
            let label = match id.scope() {
                Scope::Device => id.label.to_owned(),
                Scope::Platform => format!("Platform {}", id.label),
            };
            assert_eq!(find_query(&label), Some(id), "{label}");
            assert!(find_query(id.label).is_some(), "{}", id.label);
        }
    }
}
