//! What a tool puts before every line: a host's name, a time, a line number, a comment sign.

use std::collections::HashMap;

/// Words that begin a line in some format, so that whatever stands before them was added.
#[rustfmt::skip]
const LINE_STARTS: [&str; 16] = [
    "Number of ", "Platform Name", "Platform V", "Platform #", "Platform(s)", "Device Name", "Device Type", "Device V",
    "Device(s)", "Max compute units", "Max work", "ICD loader ",
    "#PLATFORMS", "CL_PLATFORM_", "CL_DEVICE_", "{ \"platforms\"",
];
const LONGEST_PREFIX: usize = 160;
const SAMPLES: usize = 64;

/// What the prefixes of all lines have in common.
#[derive(Clone, PartialEq)]
enum Pattern {
    /// One word and a colon, as pdsh, clush and `srun -l` write.
    Host,
    /// These characters, with `0` for any number and a space for any gap.
    Shape(String),
}

/// The text without its prefix, if it has one. The mingled lines of several hosts are put apart.
pub fn remove(text: &str) -> Option<String> {
    let samples: Vec<Option<Pattern>> = text
        .lines()
        .filter_map(before_start)
        .take(SAMPLES)
        .map(Pattern::of)
        .collect();
    let share =
        |pattern: &&Option<Pattern>| samples.iter().filter(|other| other == pattern).count();
    let needed = text.lines().take(2).count();
    let pattern = samples
        .iter()
        .max_by_key(share)
        .filter(|pattern| share(pattern) >= needed)?
        .as_ref()?;

    let mut hosts = HashMap::new();
    let mut lines = Vec::new();
    let mut host = 0;
    for line in text.split_inclusive('\n') {
        let rest = pattern.strip(line.trim_start());
        if let (Pattern::Host, Some(rest)) = (pattern, rest) {
            let next = hosts.len();
            host = *hosts
                .entry(line[..line.len() - rest.len()].trim_start())
                .or_insert(next);
        }
        lines.push((
            host,
            rest.map_or(line, |rest| rest.strip_prefix(' ').unwrap_or(rest)),
        ));
    }
    lines.sort_by_key(|(host, _)| *host);
    Some(
        lines
            .into_iter()
            .map(|(_, line)| line)
            .filter(|line| !line.trim().is_empty())
            .collect(),
    )
}

fn before_start(line: &str) -> Option<&str> {
    let head = line
        .char_indices()
        .nth(LONGEST_PREFIX)
        .map_or(line, |(end, _)| &line[..end]);
    let before = head[..LINE_STARTS
        .iter()
        .filter_map(|start| head.find(start))
        .min()?]
        .trim()
        .trim_end_matches('"');
    // An error or a call names a query too.
    if before.contains(['<', '(']) {
        return None;
    }
    // `[NV/0]` belongs to clinfo's raw lines.
    let tag = before
        .rfind('[')
        .filter(|open| before.ends_with(']') && before[*open..].matches('/').count() == 1);
    Some(before[..tag.unwrap_or(before.len())].trim_end())
}

impl Pattern {
    fn of(prefix: &str) -> Option<Self> {
        let is_prose =
            !prefix.contains(|c: char| c.is_ascii_digit()) && prefix.ends_with(char::is_alphabetic);
        if prefix.is_empty() || is_prose || prefix.contains(['"', '{']) {
            return None;
        }
        if Self::Host.strip(prefix) == Some("") {
            return Some(Self::Host);
        }
        let mut shape: Vec<char> = prefix.chars().map(class).collect();
        shape.dedup_by(|a, b| a == b && matches!(a, '0' | ' '));
        Some(Self::Shape(shape.into_iter().collect()))
    }

    fn strip<'a>(&self, line: &'a str) -> Option<&'a str> {
        match self {
            Self::Host => line
                .split_once(':')
                .filter(|(host, _)| !host.contains([' ', '\t']))
                .map(|(_, rest)| rest),
            Self::Shape(shape) => shape.chars().try_fold(line, |rest, wanted| {
                let matches = |c| class(c) == wanted;
                let rest = rest.strip_prefix(matches)?;
                Some(if matches!(wanted, '0' | ' ') {
                    rest.trim_start_matches(matches)
                } else {
                    rest
                })
            }),
        }
    }
}

fn class(c: char) -> char {
    match c {
        '0'..='9' => '0',
        '\t' => ' ',
        _ => c,
    }
}
