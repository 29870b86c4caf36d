//! A file with several runs gives the most useful one, or the one that is asked for.

use std::num::NonZeroUsize;

use super::support::*;
use crate::import::{ReadError, json, parse};
use crate::snapshot::Snapshot;

fn read_run(text: &str, number: usize) -> Result<Snapshot, ReadError> {
    parse(text, NonZeroUsize::new(number))
}

#[test]
fn the_last_complete_run_is_read_whichever_programs_printed_them() {
    let own = json::write(&snapshot(HUMAN));
    let own = own.replace("\"clinfo\"", "\"clexplore\"");
    let reports = [HUMAN, RAW, JSON, AMD, OCLINFO, &own];
    for first in reports.map(|report| report.replace("Anvil", "Hammer")) {
        for second in reports {
            for between in ["$ clinfo\n", "After the upgrade:\n", "```\n```\n"] {
                let text = format!("{first}{between}{second}");
                assert_eq!(
                    answers(&snapshot(&text)),
                    answers(&snapshot(second)),
                    "{text}"
                );
                assert_warns(&snapshot(&text), "this is run 2");
                assert_eq!(
                    answers(&read_run(&text, 1).unwrap()),
                    answers(&snapshot(&first))
                );
            }
        }
    }
}

#[test]
fn a_stub_a_list_or_a_fragment_does_not_replace_a_report() {
    let followers = [
        "Number of platforms   0\n",
        "$ clinfo -l\nPlatform #0: Zenith\n `-- Device #0: Hammer\n",
        "Platform #0: Zenith\n `-- Device #0: Hammer\n",
        "Mine says:\n>   Platform Name   Acme Compute\n> Number of devices   1\n>   Device Name   Hammer\n",
        "$ clinfo | grep Name\n  Device Name   Hammer\n",
    ];
    for sample in SAMPLES {
        for follower in followers {
            let found = snapshot(&format!("{sample}{follower}"));
            assert_eq!(answers(&found), answers(&snapshot(sample)), "{follower}");
            assert_warns(&found, "2 runs");
            assert_warns(&found, "this is run 1");
        }
    }
}

#[test]
fn a_quoted_line_changes_no_device() {
    let text = format!("{AMD}Mine has more:\n> Max compute units:   96\n");
    assert_eq!(answers(&snapshot(&text)), answers(&snapshot(AMD)));
    assert_warns(&snapshot(&text), "line 35 is not recorded");
}

#[test]
fn of_incomplete_runs_the_one_with_the_most_values_is_read() {
    let start = &HUMAN[..HUMAN.find("  Image support").unwrap()];
    let text = format!("{start}$ clinfo -l\nPlatform #0: Zenith\n `-- Device #0: Hammer\n");
    assert_eq!(answers(&snapshot(&text)), answers(&snapshot(start)));
    assert_warns(&snapshot(&text), "the most values");
}

#[test]
fn runs_without_their_first_line_are_told_apart() {
    let (_, headless) = HUMAN.split_once('\n').unwrap();
    let found = snapshot(&headless.repeat(2));
    assert_eq!(answers(&found), answers(&snapshot(HUMAN)));
    assert_warns(&found, "2 runs");
}

#[test]
fn mingled_hosts_and_ranks_are_separate_runs() {
    for [first, second] in [
        ["alpha: ", "beta: "],
        ["0: ", "1: "],
        ["[1,0]<stdout>:", "[1,1]<stdout>:"],
    ] {
        let text = each_line(HUMAN, |_, line| {
            format!("{first}{}\n{second}{line}", line.replace("Anvil", "Hammer"))
        });
        assert_eq!(snapshot(&text).platforms, snapshot(HUMAN).platforms);
        assert_warns(&snapshot(&text), "2 runs");
        assert_eq!(outline(&read_run(&text, 1).unwrap())[1], "0:0 Hammer 9000");
    }
}

#[test]
fn a_run_that_is_not_there_is_an_error() {
    assert_eq!(read_run(HUMAN, 1).unwrap(), snapshot(HUMAN));
    let message = |text: &str, number| read_run(text, number).unwrap_err().to_string();
    assert!(message(HUMAN, 2).ends_with("the file holds only 1 run"));
    assert!(message(&HUMAN.repeat(2), 3).ends_with("the file holds 2 runs"));
}
