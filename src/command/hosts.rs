//! Short names for the machines of a fleet, and lists of them as ranges such as `gpu[101-130]`.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::path::{Path, PathBuf};

use super::order::natural_order;

/// Endings that name a file's format. Any other ending may be part of a host's name.
const FILE_ENDINGS: [&str; 6] = [".json", ".txt", ".md", ".log", ".out", ".clinfo"];

/// A name for each file: its path without the folder that all share and without its ending.
///
/// `nodes/gpu7.json` becomes `gpu7`, and so does `nodes/gpu7/clinfo.txt` if all files have that
/// name. Nothing is removed that is needed to tell two files apart.
pub fn host_names(paths: &[&Path]) -> Vec<String> {
    let mut paths = paths.to_vec();
    if let Some(folders) = folders_if_named_alike(&paths) {
        paths = folders;
    }
    let shared = shared_folder(&paths);
    let mut names = Vec::new();
    for path in paths {
        names.push(
            path.strip_prefix(&shared)
                .unwrap_or(path)
                .display()
                .to_string(),
        );
    }
    let stems: Vec<_> = names
        .iter()
        .map(|name| without_ending(name).to_owned())
        .collect();
    if count_distinct(&stems) == count_distinct(&names) {
        stems
    } else {
        names
    }
}

/// The folder of each file, if the files share one name and lie in several named folders.
fn folders_if_named_alike<'a>(paths: &[&'a Path]) -> Option<Vec<&'a Path>> {
    let first = paths.first()?;
    if paths.iter().all(|path| path == first) {
        return None;
    }
    let mut folders = Vec::new();
    for path in paths {
        let folder = path.parent()?;
        if path.file_name() != first.file_name() || folder.file_name().is_none() {
            return None;
        }
        folders.push(folder);
    }
    Some(folders)
}

fn shared_folder(paths: &[&Path]) -> PathBuf {
    let mut folders = paths
        .iter()
        .map(|path| path.parent().unwrap_or(Path::new("")));
    let mut shared = folders.next().map(Path::to_path_buf).unwrap_or_default();
    for folder in folders {
        while !folder.starts_with(&shared) {
            if !shared.pop() {
                return PathBuf::new();
            }
        }
    }
    shared
}

fn without_ending(name: &str) -> &str {
    let stem = FILE_ENDINGS
        .iter()
        .find_map(|ending| name.strip_suffix(ending));
    stem.filter(|stem| !stem.is_empty()).unwrap_or(name)
}

fn count_distinct(names: &[String]) -> usize {
    names.iter().collect::<HashSet<_>>().len()
}

/// One name, or several that differ in one number: `gpu[101-130,140]`.
pub struct HostRange {
    pub text: String,
    /// How many names it stands for.
    pub hosts: usize,
}

/// All names as one text, such as `gpu[101-130,140], login1`.
pub fn host_ranges<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    let ranges: Vec<_> = folded_hosts(names)
        .into_iter()
        .map(|range| range.text)
        .collect();
    ranges.join(", ")
}

/// Names in natural order, folded as Slurm and pdsh fold them. A name that is given twice counts once.
pub fn folded_hosts<'a>(names: impl IntoIterator<Item = &'a str>) -> Vec<HostRange> {
    let mut names: Vec<&str> = names.into_iter().collect();
    names.sort_by(|left, right| natural_order(left, right));
    names.dedup();

    let mut popularity: HashMap<NamePattern, usize> = HashMap::new();
    for (pattern, _) in names.iter().flat_map(|name| splits(name)) {
        *popularity.entry(pattern).or_default() += 1;
    }
    let mut patterns = Vec::new();
    let mut numbers: HashMap<NamePattern, Vec<&str>> = HashMap::new();
    for name in names {
        // Of several numbers in a name, the one that folds the most names is used.
        let best = splits(name)
            .into_iter()
            .max_by_key(|(pattern, _)| popularity[pattern]);
        let (pattern, number) = best.unwrap_or((NamePattern::Literal(name), ""));
        let so_far = numbers.entry(pattern).or_default();
        if so_far.is_empty() {
            patterns.push(pattern);
        }
        so_far.push(number);
    }
    let ranges = patterns.iter().map(|pattern| HostRange {
        text: pattern.fill(&numbers[pattern]),
        hosts: numbers[pattern].len(),
    });
    ranges.collect()
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum NamePattern<'a> {
    /// A name without a number.
    Literal(&'a str),
    /// The text before and after one number of a name.
    Numbered { before: &'a str, after: &'a str },
}

impl NamePattern<'_> {
    fn fill(self, numbers: &[&str]) -> String {
        match (self, numbers) {
            (Self::Literal(name), _) => name.to_owned(),
            (Self::Numbered { before, after }, [only]) => format!("{before}{only}{after}"),
            (Self::Numbered { before, after }, _) => {
                format!("{before}[{}]{after}", ranges(numbers))
            }
        }
    }
}

/// Each way to split a name into a pattern and a number.
fn splits(name: &str) -> Vec<(NamePattern<'_>, &str)> {
    let mut splits = Vec::new();
    for digits in digit_runs(name) {
        let pattern = NamePattern::Numbered {
            before: &name[..digits.start],
            after: &name[digits.end..],
        };
        splits.push((pattern, &name[digits]));
    }
    splits
}

fn digit_runs(name: &str) -> Vec<Range<usize>> {
    let mut runs: Vec<Range<usize>> = Vec::new();
    for (position, _) in name.match_indices(|character: char| character.is_ascii_digit()) {
        match runs.last_mut() {
            Some(run) if run.end == position => run.end += 1,
            _ => runs.push(position..position + 1),
        }
    }
    runs
}

/// Ascending numbers as `1-3,7`.
fn ranges(numbers: &[&str]) -> String {
    let mut parts = Vec::new();
    for run in numbers.chunk_by(|previous, next| follows(previous, next)) {
        match run {
            [first, .., last] => parts.push(format!("{first}-{last}")),
            single => parts.push(single.concat()),
        }
    }
    parts.join(",")
}

/// Whether `next` is one more than `previous`, written with the same padding: `09` and `10`.
fn follows(previous: &str, next: &str) -> bool {
    let successor = previous
        .parse::<u64>()
        .ok()
        .and_then(|number| number.checked_add(1));
    successor.is_some_and(|number| format!("{number:0width$}", width = previous.len()) == next)
}
