//! However a good report is damaged, each value that is read is the true one.

use std::sync::LazyLock;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use super::full_reports;
use super::support::*;
use crate::snapshot::{Snapshot, Subject, Value};

/// Each full report, with what it says when it is whole.
static ORIGINALS: LazyLock<[(String, Snapshot); 6]> =
    LazyLock::new(|| full_reports::all().map(|report| (report.clone(), snapshot(&report))));

const MARKS: [&str; 4] = ["...", "  [...]", "<snip>", "[120 lines omitted]"];
const PREFIXES: [&str; 4] = [
    "> ",
    "node17: ",
    "[1,0]<stdout>:",
    "test\tRun clinfo\t2026-03-01T10:00:00.1234567Z ",
];

#[derive(Clone, Debug)]
enum Damage {
    CutMiddle(Index, Index, Option<&'static str>),
    CutStart(Index),
    CutEnd(Index),
    CutAtEdge(usize),
    JoinLines(Vec<Index>),
    Fold(usize),
    WrapWords(usize),
    QuoteFragment(Index, usize),
}

fn damage() -> impl Strategy<Value = Damage> {
    let mark = prop::option::of(select(&MARKS[..]));
    prop_oneof![
        6 => (any::<Index>(), any::<Index>(), mark).prop_map(|(from, to, mark)| Damage::CutMiddle(from, to, mark)),
        1 => any::<Index>().prop_map(Damage::CutStart),
        1 => any::<Index>().prop_map(Damage::CutEnd),
        1 => select(&[80, 100, 120, 132][..]).prop_map(Damage::CutAtEdge),
        1 => prop::collection::vec(any::<Index>(), 1..20).prop_map(Damage::JoinLines),
        1 => (80..160_usize).prop_map(Damage::Fold),
        1 => (76..120_usize).prop_map(Damage::WrapWords),
        1 => (any::<Index>(), 1..30_usize).prop_map(|(from, length)| Damage::QuoteFragment(from, length)),
    ]
}

/// The damaged report, or nothing for damage that leaves no trace in the text.
fn apply(damage: &Damage, report: &str) -> Option<String> {
    let lines: Vec<&str> = report.split_inclusive('\n').collect();
    let position = |index: &Index| index.index(lines.len());
    let damaged = match damage {
        Damage::CutMiddle(one_end, other_end, mark) => {
            let start = position(one_end).min(position(other_end));
            let end = position(one_end).max(position(other_end));
            if mark.is_none() && leaves_no_trace(&lines, start, end) {
                return None;
            }
            let mark = mark.map(|mark| format!("{mark}\n")).unwrap_or_default();
            lines[..start].concat() + &mark + &lines[end..].concat()
        }
        Damage::CutStart(start) => lines[position(start)..].concat(),
        Damage::CutEnd(end) => lines[..position(end)].concat(),
        Damage::CutAtEdge(width) => cut_at_edge(report, *width),
        Damage::JoinLines(joints) => {
            let mut lines: Vec<String> = lines.iter().map(|line| line.to_string()).collect();
            for joint in joints {
                let line = &mut lines[position(joint)];
                *line = line.replace('\n', &" ".repeat(40));
            }
            lines.concat() + "\n"
        }
        Damage::Fold(width) => each_line(report, |_, line| fold(line, *width)),
        Damage::WrapWords(width) => each_line(report, |_, line| wrap_words(line, *width)),
        Damage::QuoteFragment(start, length) => {
            let fragment: String = lines
                .iter()
                .skip(position(start))
                .take(*length)
                .copied()
                .collect();
            format!("{report}Look at this part:\n{fragment}")
        }
    };
    Some(damaged)
}

/// Whether a cut from `start` up to `end` joins two lines that could as well be neighbours.
///
/// That is so when it ends within a few lines of where it began, but in another device or platform.
/// A listing has no fixed order, so there a line that is skipped does not show either.
fn leaves_no_trace(lines: &[&str], start: usize, end: usize) -> bool {
    let is_listing = lines[0].starts_with("Number of platforms: 3");
    let nearby = &lines[start.saturating_sub(2)..lines.len().min(start + 3)];
    is_listing
        || nearby
            .iter()
            .any(|line| label_of(line) == label_of(lines[end]))
}

/// The start of a line without its tag, its digits and its value.
fn label_of(line: &str) -> String {
    let line = line
        .split_once("]  ")
        .map_or(line, |(_, entry)| entry)
        .trim();
    let label = line.split("  ").next().unwrap().split(':').next().unwrap();
    label.replace(|c: char| c.is_ascii_digit(), "")
}

/// Whether everything that was read about a subject is true of this one.
fn is_true_of(found: &Subject, original: &Subject) -> bool {
    let true_answers = answers_of(original);
    let is_true_start = |(id, start): (_, &Value)| {
        start
            .names()
            .all(|name| original.lists(id, name) == Some(true))
    };
    answers_of(found)
        .iter()
        .all(|(name, answer)| true_answers.get(name) == Some(answer))
        && found.cut_short.iter().all(is_true_start)
}

/// Indexes are not compared, because a report that lacks a device cannot always give them.
fn is_true_part(found: &Snapshot, original: &Snapshot) -> bool {
    found.platforms.iter().all(|platform| {
        let mut candidates = original.platforms.clone();
        candidates.retain(|candidate| is_true_of(platform, candidate));
        let true_devices: Vec<_> = candidates
            .iter()
            .flat_map(|candidate| &candidate.devices)
            .collect();
        let is_true_device =
            |device: &Subject| true_devices.iter().any(|other| is_true_of(device, other));
        !candidates.is_empty() && platform.devices.iter().all(|device| is_true_device(device))
    })
}

#[test]
fn the_full_reports_are_read_whole() {
    for report in full_reports::all() {
        let found = snapshot(&report);
        assert_eq!(found.warnings, [""; 0], "{report}");
        let memories: Vec<_> = found
            .devices()
            .map(|at| answers_of(at.device)["CL_DEVICE_GLOBAL_MEM_SIZE"].to_string())
            .collect();
        assert_eq!(
            memories,
            [
                "1589934592",
                "2589934592",
                "3589934592",
                "4589934592",
                "5589934592"
            ]
        );
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 800,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn each_value_of_a_damaged_report_is_true_or_unknown(
        format in 0..6_usize,
        damage in damage(),
        prefix in prop::option::of(select(&PREFIXES[..])),
    ) {
        let (report, original) = &ORIGINALS[format];
        let Some(damaged) = apply(&damage, report) else {
            return Ok(());
        };
        let text = each_line(&damaged, |_, line| format!("{}{line}", prefix.unwrap_or_default()));
        if let Ok(found) = read(&text) {
            prop_assert!(is_true_part(&found, original), "{:?}\nfrom:\n{text}", found.warnings);
        }
    }
}
