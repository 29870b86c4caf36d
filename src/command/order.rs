//! The order in which people expect names to be sorted.

use std::cmp::Ordering;

/// Compares runs of digits as numbers, so that `node9` comes before `node10`, and ignores letter case.
pub fn natural_order(first: &str, second: &str) -> Ordering {
    sort_key(first)
        .cmp(sort_key(second))
        .then_with(|| first.cmp(second))
}

/// For each run of digits its length and digits without leading zeroes, and for each other run a
/// length of zero and its text in lower case.
fn sort_key(text: &str) -> impl Iterator<Item = (usize, Vec<u8>)> {
    let runs = text
        .as_bytes()
        .chunk_by(|left, right| left.is_ascii_digit() == right.is_ascii_digit());
    runs.map(|run| {
        if !run[0].is_ascii_digit() {
            return (0, run.to_ascii_lowercase());
        }
        let zeroes = run.iter().take_while(|digit| **digit == b'0').count();
        (run.len() - zeroes, run[zeroes..].to_vec())
    })
}
