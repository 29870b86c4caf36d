//! Names as people type them: in any letter case, with `-` or `_`, with or without a prefix.

use super::{QueryId, Scope};

const PREFIXES: [&str; 4] = ["", "CL_DEVICE_", "CL_", "CL_PLATFORM_"];

/// Upper case with underscores, the form in which typed names are compared.
pub fn normalize(typed: &str) -> String {
    typed.trim().replace(['-', ' '], "_").to_ascii_uppercase()
}

/// The full names that a typed one may stand for, the likeliest first.
pub fn spellings(typed: &str) -> impl Iterator<Item = String> + use<> {
    let typed = normalize(typed);
    PREFIXES
        .iter()
        .map(move |prefix| format!("{prefix}{typed}"))
}

/// By name or alias, or else by the label that a device's query has on the screen.
pub fn find_query(typed: &str) -> Option<QueryId> {
    let named = |wanted: String| {
        QueryId::all().find(|id| id.names().any(|name| name.eq_ignore_ascii_case(&wanted)))
    };
    let labelled =
        || QueryId::in_scope(Scope::Device).find(|id| normalize(id.label) == normalize(typed));
    spellings(typed).find_map(named).or_else(labelled)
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

/// A message for a name that is none of `known`, with the nearest ones.
pub fn unknown<'a>(what: &str, typed: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let suggestion = match nearest(typed, known).as_slice() {
        [] => String::new(),
        near => format!("; did you mean {}?", near.join(" or ")),
    };
    format!("unknown {what} '{}'{suggestion}", typed.trim())
}

/// Up to three of `known` that look like `typed`, the nearest first.
fn nearest<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> Vec<&'a str> {
    let typed = normalize(typed);
    let typed = without_prefix(&typed);
    let mut scored: Vec<(f64, &str)> = known
        .into_iter()
        .map(|name| (likeness(typed, without_prefix(&normalize(name))), name))
        .filter(|(likeness, _)| *likeness >= 0.6)
        .collect();
    scored.sort_by(|a, b| b.0.total_cmp(&a.0));
    let best = scored.first().map_or(0.0, |(likeness, _)| *likeness);
    scored
        .iter()
        .take(3)
        .filter(|(likeness, _)| best - likeness < 0.15)
        .map(|(_, name)| *name)
        .collect()
}

/// From 0 to 1. A name with a word for every typed one counts as near, however long it is.
fn likeness(typed: &str, name: &str) -> f64 {
    let spelling = strsim::normalized_damerau_levenshtein(typed, name);
    let holds_all = typed.len() > 2
        && typed
            .split('_')
            .all(|word| name.split('_').any(|it| it.starts_with(word)));
    if holds_all {
        0.7 + 0.3 * spelling
    } else {
        spelling
    }
}
