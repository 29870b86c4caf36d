//! Chooses one of the runs in a file. `docs/files.md` states the rule.

use std::num::NonZeroUsize;

use crate::snapshot::{Origin, Snapshot};

/// The warning names the first lines of no more runs than this.
const MOST_LINES_NAMED: usize = 8;

/// The output of one execution of a program, or one snapshot.
pub struct FoundRun {
    pub snapshot: Snapshot,
    pub first_line: usize,
    /// True for a full report from which nothing is missing, as opposed to a list or a fragment.
    pub is_complete: bool,
}

#[derive(Debug, thiserror::Error)]
#[error("--run {wanted} asks for a run that is not there: the file holds {}", count_runs(*count))]
pub struct NoSuchRun {
    wanted: NonZeroUsize,
    count: usize,
}

/// How useful a run is likely to be. A later variant beats an earlier one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Usefulness {
    NoDevices { value_count: usize },
    Partial { value_count: usize },
    Complete,
}

/// The run with the number `wanted`, or else the most useful one. There must be at least one.
pub fn choose(
    mut runs: Vec<FoundRun>,
    wanted: Option<NonZeroUsize>,
) -> Result<Snapshot, NoSuchRun> {
    let count = runs.len();
    let position = match wanted {
        Some(wanted) if wanted.get() > count => return Err(NoSuchRun { wanted, count }),
        Some(wanted) => wanted.get() - 1,
        None if count == 1 => 0,
        // Of equally useful runs, this gives the last.
        None => (0..count)
            .max_by_key(|position| usefulness(&runs[*position]))
            .unwrap_or(0),
    };
    if count > 1 {
        let warning = describe_choice(&runs, position, wanted.is_some());
        runs[position].snapshot.warnings.insert(0, warning);
    }
    Ok(runs.swap_remove(position).snapshot)
}

fn usefulness(run: &FoundRun) -> Usefulness {
    let value_count = count_values(&run.snapshot);
    match (run.snapshot.has_devices(), run.is_complete) {
        (true, true) => Usefulness::Complete,
        (true, false) => Usefulness::Partial { value_count },
        (false, _) => Usefulness::NoDevices { value_count },
    }
}

fn count_values(snapshot: &Snapshot) -> usize {
    let mut count = 0;
    for platform in &snapshot.platforms {
        count += platform.attributes.iter().count();
        for device in &platform.devices {
            count += device.attributes.iter().count();
        }
    }
    count
}

fn describe_choice(runs: &[FoundRun], position: usize, was_asked_for: bool) -> String {
    let are_snapshots = runs
        .iter()
        .all(|run| run.snapshot.origin == Origin::Clexplore);
    let noun = if are_snapshots { "snapshots" } else { "runs" };
    let mut warning = format!("the file holds {} {noun}", runs.len());
    if runs.len() <= MOST_LINES_NAMED {
        let lines: Vec<String> = runs.iter().map(|run| run.first_line.to_string()).collect();
        warning += &format!(" (at lines {})", lines.join(", "));
    }
    let chosen = &runs[position];
    warning += &format!(
        "; this is run {}, at line {}",
        position + 1,
        chosen.first_line
    );
    if !was_asked_for {
        warning += match usefulness(chosen) {
            Usefulness::Complete => ", the last complete one with devices",
            _ => ", the one with the most values",
        };
        warning += "; `--run N` picks another";
    }
    warning
}

fn count_runs(count: usize) -> String {
    match count {
        1 => "only 1 run".to_owned(),
        _ => format!("{count} runs"),
    }
}
