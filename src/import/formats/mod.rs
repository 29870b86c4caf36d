//! The formats of other programs. Each one is described to the shared reading code by a `LineFormat`,
//! except clinfo's JSON, which has a reader of its own.

pub mod amd;
pub mod clinfo;
pub mod listing;
pub mod oclinfo;
pub mod unread;

use super::format::LineFormat;

/// Where two formats explain a text equally well, the earlier one is taken.
pub static LINE_FORMATS: [&LineFormat; 7] = [
    &clinfo::HUMAN,
    &clinfo::RAW,
    &clinfo::LIST,
    &amd::FORMAT,
    &oclinfo::FORMAT,
    &listing::FORMAT,
    &clinfo::RAW_LIST,
];

/// The commands that print reports, by which a shell's prompt can be recognised.
pub const PROGRAMS: [&str; 2] = ["clinfo", "oclinfo"];

#[cfg(test)]
mod tests {
    use super::{amd, clinfo, listing, oclinfo};
    use crate::catalog::QueryId;

    #[test]
    fn every_word_names_a_constant_of_the_catalog() {
        let tables = [
            clinfo::words::WORDS,
            amd::WORDS,
            oclinfo::table::WORDS,
            listing::spelling::WORDS,
        ];
        for (word, name) in tables.into_iter().flatten() {
            let queries: Vec<QueryId> = QueryId::all()
                .filter(|id| id.constant(name).is_some())
                .collect();
            assert!(
                name.starts_with('0') || !queries.is_empty(),
                "{word}: {name}"
            );
            let is_constant = queries.iter().any(|id| id.constant(word).is_some());
            assert!(!is_constant, "{word} is a constant itself");
        }
    }
}
