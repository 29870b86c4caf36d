//! Replaces UUIDs and LUIDs. They are numbered and not dropped, so that two views of one GPU still match.

use std::collections::HashMap;
use std::sync::LazyLock;

use regex_lite::{Captures, Regex};

use super::vocabulary::pattern;
use crate::catalog::{QueryId, Variation};

const SHORTEST_IDENTIFIER: usize = 8;
/// A stand-in is all zeroes but for a number of at most this many digits.
const LONGEST_NUMBER: usize = 4;

/// A UUID; the short form that `CUDA_VISIBLE_DEVICES` and `ROCR_VISIBLE_DEVICES` take; or digits that
/// may be a LUID or a UUID without its dashes.
static IDENTIFIER: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"(?i)(?<uuid>[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})",
        r"|\b(?<prefix>GPU-|MIG-)(?<short>[0-9a-f][0-9a-f-]{3,})\b",
        r"|[0-9a-f]{4}-[0-9a-f]{12}|[0-9a-f]{16,32}",
    ))
});

#[derive(Default)]
pub struct Identifiers {
    /// The number of each identifier, by its digits.
    numbers: HashMap<String, usize>,
}

impl Identifiers {
    pub fn learn_from(&mut self, key: &str, text: &str) {
        if is_identifier_field(key, text) {
            self.stand_in(text);
        }
    }

    pub fn replace_in(&mut self, key: &str, text: &str) -> String {
        if is_identifier_field(key, text) {
            return self.stand_in(text);
        }
        IDENTIFIER
            .replace_all(text, |found: &Captures| self.replace_match(found))
            .into_owned()
    }

    fn replace_match(&mut self, found: &Captures) -> String {
        if let (Some(prefix), Some(short)) = (found.name("prefix"), found.name("short")) {
            return format!("{}{}", prefix.as_str(), self.stand_in(short.as_str()));
        }
        // Bare digits may be an address or a hash, so they go only if they are a known identifier.
        if found.name("uuid").is_some() || self.numbers.contains_key(&digits(&found[0])) {
            self.stand_in(&found[0])
        } else {
            found[0].to_owned()
        }
    }

    /// Zeroes in the identifier's own shape, which end in its number.
    fn stand_in(&mut self, identifier: &str) -> String {
        let digits = digits(identifier);
        let significant = digits.trim_start_matches('0');
        let is_stand_in_already = digits.starts_with('0') && significant.len() <= LONGEST_NUMBER;
        if is_stand_in_already {
            return identifier.to_owned();
        }
        let next = self.numbers.len() + 1;
        let number = self.numbers.entry(digits).or_insert(next).to_string();
        let mut stand_in = identifier.replace(|character| character != '-', "0");
        stand_in.truncate(stand_in.len().saturating_sub(number.len()));
        stand_in + &number
    }
}

/// Whether the text is the value of a query, or of a report's stray line, that tells one unit from all others.
fn is_identifier_field(key: &str, text: &str) -> bool {
    if text.len() < SHORTEST_IDENTIFIER {
        return false;
    }
    if let Some(id) = QueryId::named(key) {
        return id.variation == Variation::Unique;
    }
    let key = key.to_uppercase();
    let is_digit = |character: char| character.is_ascii_hexdigit() || " -:x".contains(character);
    (key.contains("UUID") || key.contains("LUID")) && text.chars().all(is_digit)
}

fn digits(identifier: &str) -> String {
    identifier.replace('-', "").to_lowercase()
}
