//! Random changes to the bytes of a report give a snapshot or an error, and never a panic.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use serde_json::json;

use super::support::*;
use crate::snapshot::Snapshot;

#[rustfmt::skip]
const PIECES: [&str; 20] = [
    "\n", " ", "\t", ":", "\"", "\\", "{", "}", "[", "]", "<", ">", "`", "\x1b[", "é", "💥", "0x", "-1",
    "99999999999999999999", "18446744073709551615",
];

/// A report is recognised by about its first line.
const LONGEST_REFUSED_START: usize = 80;

#[derive(Clone, Debug)]
enum Mutation {
    Insert(&'static str),
    Delete(usize),
    CopyFrom(Index, usize),
    Truncate,
}

fn mutation() -> impl Strategy<Value = Mutation> {
    prop_oneof![
        5 => select(&PIECES[..]).prop_map(Mutation::Insert),
        3 => (1..200usize).prop_map(Mutation::Delete),
        3 => (any::<Index>(), 1..400usize).prop_map(|(from, length)| Mutation::CopyFrom(from, length)),
        1 => Just(Mutation::Truncate),
    ]
}

fn apply(text: &mut String, place: Index, change: Mutation) {
    let span = |start: Index, length| {
        let start = text.floor_char_boundary(start.index(text.len() + 1));
        start..text.floor_char_boundary(start + length)
    };
    let (range, piece) = match change {
        Mutation::Insert(piece) => (span(place, 0), piece.to_owned()),
        Mutation::Delete(length) => (span(place, length), String::new()),
        Mutation::CopyFrom(from, length) => (span(place, 0), text[span(from, length)].to_owned()),
        Mutation::Truncate => (span(place, text.len()), String::new()),
    };
    text.replace_range(range, &piece);
}

#[test]
fn a_mutated_report_mostly_gives_a_snapshot_and_that_can_be_saved() {
    let samples = select(&[HUMAN, RAW, JSON, AMD, OCLINFO, LISTING][..]);
    let changes = prop::collection::vec((any::<Index>(), mutation()), 1..12);
    let (mut refused, mut values_read, mut values_in_samples) = (0, 0, 0);
    for_each_case(500, (samples, changes), |(sample, changes)| {
        let mut text = sample.to_owned();
        for (place, change) in changes {
            apply(&mut text, place, change);
        }
        values_in_samples += count_device_values(&snapshot(sample));
        let Ok(found) = read(&text) else {
            refused += 1;
            return;
        };
        values_read += count_device_values(&found);
        let saved: Snapshot = serde_json::from_str(&json!(found).to_string()).unwrap();
        assert_eq!(saved, found, "{text}");
    });
    assert!(refused <= 35, "{refused} were refused");
    assert!(
        values_read * 100 >= values_in_samples * 42,
        "{values_read} of {values_in_samples}"
    );
}

#[test]
fn a_report_cut_within_a_line_gives_no_wrong_value_without_saying_so() {
    for sample in SAMPLES {
        let whole = answers(&snapshot(sample));
        let mut most_answers = 0;
        for cut in (0..sample.len()).step_by(3).map(|length| &sample[..length]) {
            let Ok(found) = read(cut) else {
                assert!(cut.len() < LONGEST_REFUSED_START, "{cut}");
                continue;
            };
            // A longer start gives no less, unless it ends where a report may end.
            let is_in_doubt = found.warnings.concat().contains("does not show where");
            assert!(
                is_in_doubt || answers(&found).len() + 2 >= most_answers,
                "{cut}"
            );
            most_answers = most_answers.max(answers(&found).len());
            let wrong: Vec<_> = answers(&found)
                .into_iter()
                .filter(|(name, answer)| whole.get(name) != Some(answer))
                .collect();
            let is_flagged = found
                .warnings
                .iter()
                .any(|warning| warning.contains("ends without a line break"));
            assert!(
                wrong.len() <= usize::from(is_flagged),
                "{wrong:?} from:\n{cut}"
            );
        }
        assert!(most_answers + 1 >= whole.len());
    }
}
