//! However a good report is damaged, each value that is read is the true one.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use proptest::prelude::*;
use proptest::sample::{Index, select};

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

/// The least percentage of a report's values that must be read, on average, after each kind of damage.
const FLOORS: [(&str, usize); 6] = [
    ("marked cut", 45),
    ("unmarked cut", 42),
    ("lost start", 33),
    ("lost end", 33),
    ("edge", 92),
    ("nothing lost", 98),
];

impl Damage {
    fn name(&self) -> &'static str {
        match self {
            Self::CutMiddle(.., Some(_)) => "marked cut",
            Self::CutMiddle(.., None) => "unmarked cut",
            Self::CutStart(_) => "lost start",
            Self::CutEnd(_) => "lost end",
            Self::CutAtEdge(_) => "edge",
            _ => "nothing lost",
        }
    }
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

/// Whether a cut from `start` up to `end` leaves what could be an undamaged report.
///
/// JSON counts no devices, so there a cut may end near where it began, but in another device. A
/// listing has no order, so there the first device may lack its start.
fn leaves_no_trace(lines: &[&str], start: usize, end: usize) -> bool {
    let key_of = |line: &str| line.split(':').next().map(str::to_owned);
    let mut nearby = lines.iter().skip(start.saturating_sub(2)).take(5);
    match lines[0] {
        "{\n" => nearby.any(|line| key_of(line) == key_of(lines[end])),
        "Number of platforms: 3\n" => !nearby.all(|line| line.contains("CL_D")),
        _ => false,
    }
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

#[test]
fn each_value_of_a_damaged_report_is_true_or_unknown_and_most_are_read() {
    // For each kind of damage: how many values were read, and how many the whole reports have.
    let mut tally: BTreeMap<&str, (usize, usize)> = BTreeMap::new();
    let inputs = (
        0..6_usize,
        damage(),
        prop::option::of(select(&PREFIXES[..])),
    );
    for_each_case(800, inputs, |(format, damage, prefix)| {
        let (report, original) = &ORIGINALS[format];
        let Some(damaged) = apply(&damage, report) else {
            return;
        };
        let text = each_line(&damaged, |_, line| {
            format!("{}{line}", prefix.unwrap_or_default())
        });
        let found = read(&text).unwrap_or_default();
        assert!(
            is_true_part(&found, original),
            "{damage:?} {:?}\nfrom:\n{text}",
            found.warnings
        );
        let (read, whole) = tally.entry(damage.name()).or_default();
        *read += count_device_values(&found);
        *whole += count_device_values(original);
    });
    for (name, percent) in FLOORS {
        let (read, whole) = tally[name];
        assert!(
            read * 100 >= whole * percent,
            "{name}: {read} of {whole} values"
        );
    }
}
