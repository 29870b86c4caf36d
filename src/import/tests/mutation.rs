//! Random changes to the bytes of a report give a snapshot or an error, and never a panic.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use serde_json::json;

use super::support::*;
use crate::snapshot::Snapshot;

#[rustfmt::skip]
const PIECES: [&str; 20] = [
    "\n", " ", "\t", ":", "\"", "\\", "{", "}", "[", "]", "<", ">", "`", "\x1b[", "é", "💥", "0x", "-1",
    "99999999999999999999", "18446744073709551615",
];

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

proptest! {
    #![proptest_config(ProptestConfig { cases: 500, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_mutated_report_gives_a_snapshot_that_can_be_saved(
        sample in select(&[HUMAN, RAW, JSON, AMD, OCLINFO, LISTING][..]),
        changes in prop::collection::vec((any::<Index>(), mutation()), 1..12),
    ) {
        let mut text = sample.to_owned();
        for (place, change) in changes {
            apply(&mut text, place, change);
        }
        if let Ok(found) = read(&text) {
            prop_assert_eq!(serde_json::from_str::<Snapshot>(&json!(found).to_string()).unwrap(), found);
        }
    }
}

#[test]
fn a_report_cut_within_a_line_gives_no_wrong_value_without_saying_so() {
    for sample in SAMPLES {
        let whole = answers(&snapshot(sample));
        for cut in (0..sample.len()).step_by(3).map(|length| &sample[..length]) {
            let Ok(found) = read(cut) else { continue };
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
    }
}
