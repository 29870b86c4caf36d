//! Removes what a tool puts before every line: a host's name, a time, a line number, a comment sign.
//!
//! The prefix is learned from the lines in which the start of a report's line can be seen. Where it
//! names the host or process that printed each line, the mingled lines are sorted apart.

use std::collections::{HashMap, HashSet};

use super::line::TextLine;
use crate::import::format::LineFormat;

const LONGEST_PREFIX: usize = 160;
/// Open MPI's `--tag-output` ends its prefix with one of these in angle brackets.
const CHANNELS: [&str; 2] = ["stdout", "stderr"];

pub fn remove_prefixes(lines: &mut Vec<TextLine>, formats: &[&LineFormat]) {
    remove_from_each_line(lines, split_github_prefix);
    if let Some(pattern) = learn_pattern(lines, formats) {
        remove_from_each_line(lines, |text| pattern.split(text));
    }
}

/// A line taken apart.
struct PrefixedLine {
    /// The part of the prefix that names who printed the line. It is empty if the prefix has none.
    stream: String,
    rest: String,
}

fn remove_from_each_line(lines: &mut Vec<TextLine>, split: impl Fn(&str) -> Option<PrefixedLine>) {
    let mut streams: Vec<Vec<TextLine>> = vec![Vec::new()];
    let mut positions: HashMap<String, usize> = HashMap::new();
    // A line without a prefix, such as the rest of a wrapped one, stays with the line above it.
    let mut current = 0;
    for mut line in lines.drain(..) {
        if let Some(prefixed) = split(&line.text) {
            let next_position = positions.len();
            current = *positions.entry(prefixed.stream).or_insert(next_position);
            line.text = prefixed.rest;
        }
        if current == streams.len() {
            streams.push(Vec::new());
        }
        if !line.trimmed().is_empty() {
            line.starts_stream |= current > 0 && streams[current].is_empty();
            streams[current].push(line);
        }
    }
    lines.extend(streams.into_iter().flatten());
}

/// `gh run view --log` prints the job, a tab, the step, a tab and the time before each line.
fn split_github_prefix(text: &str) -> Option<PrefixedLine> {
    let (job, rest) = text.split_once('\t')?;
    let (step, rest) = rest.split_once('\t')?;
    let (time, rest) = rest.split_once(' ').unwrap_or((rest, ""));
    humantime::parse_rfc3339(time).ok()?;
    Some(PrefixedLine {
        stream: format!("{job}\t{step}"),
        rest: rest.to_owned(),
    })
}

/// A line in which one of the formats' line starts was found.
struct PrefixSample<'a> {
    prefix: &'a str,
    line_start: &'static str,
}

/// What the prefixes of a file have in common.
struct PrefixPattern {
    /// The prefix with `0` for each word that begins with a digit, `a` for each other word, and a
    /// space for each run of spaces.
    shape: String,
    /// One for each word in the shape.
    fields: Vec<PrefixField>,
}

struct PrefixField {
    words_seen: HashSet<String>,
    names_stream: bool,
}

fn learn_pattern(lines: &[TextLine], formats: &[&LineFormat]) -> Option<PrefixPattern> {
    let mut line_starts: Vec<&'static str> = Vec::new();
    for format in formats {
        line_starts.extend(format.line_starts);
    }
    line_starts.sort_unstable();
    line_starts.dedup();
    let mut samples_by_shape: HashMap<String, Vec<PrefixSample>> = HashMap::new();
    let mut unprefixed_count = 0;
    for line in lines {
        match find_sample(&line.text, &line_starts) {
            Some(sample) if sample.prefix.is_empty() => unprefixed_count += 1,
            Some(sample) => {
                let samples = samples_by_shape.entry(shape_of(sample.prefix));
                samples.or_default().push(sample);
            }
            None => {}
        }
    }
    let (shape, samples) = samples_by_shape
        .into_iter()
        .max_by_key(|(shape, samples)| (samples.len(), shape.clone()))?;

    // A few prefixed lines among many plain ones are quotations, and no report of their own.
    const SAMPLES_IN_A_REPORT: usize = 8;
    if samples.len() < unprefixed_count.min(SAMPLES_IN_A_REPORT) {
        return None;
    }
    let pattern = PrefixPattern::new(shape, &samples);
    // One sample is enough only if most of the other lines begin in the same way.
    let matching = lines
        .iter()
        .filter(|line| pattern.split(&line.text).is_some());
    (samples.len() > 1 || matching.count() * 2 > lines.len()).then_some(pattern)
}

fn find_sample<'a>(text: &'a str, line_starts: &[&'static str]) -> Option<PrefixSample<'a>> {
    let head = match text.char_indices().nth(LONGEST_PREFIX) {
        Some((end, _)) => &text[..end],
        None => text,
    };
    let (position, line_start) = line_starts
        .iter()
        .filter_map(|start| Some((head.find(start)?, *start)))
        .min()?;
    let prefix = without_own_signs(head[..position].trim());
    could_be_prefix(prefix).then_some(PrefixSample { prefix, line_start })
}

/// Removes what belongs to the report's own line: a quote, a branch of a tree or a tag like `[NV/0]`.
fn without_own_signs(prefix: &str) -> &str {
    let prefix = prefix.trim_end_matches(['"', ' ']);
    if let Some(before_branch) = prefix.strip_suffix("--") {
        return before_branch.trim_end_matches(['+', '`']).trim_end();
    }
    match prefix.rsplit_once('[') {
        Some((before, tag)) if tag.ends_with(']') && tag.matches('/').count() == 1 => {
            before.trim_end()
        }
        _ => prefix,
    }
}

/// Rules out sentences, calls, errors and JSON, in which a label or a query may be named too.
fn could_be_prefix(text: &str) -> bool {
    let has_digit = text.contains(|c: char| c.is_ascii_digit());
    let is_sentence = !has_digit && text.ends_with(char::is_alphabetic);
    let is_inside = |open, close| text.matches(open).count() > text.matches(close).count();
    let is_json = text.contains(['"', '{']) || text.ends_with([',', '[']);
    // A note such as `[Platform 0] [Device 1]` is part of the report.
    let names_owner = text.contains("Platform ") || text.contains("Device ");
    !is_sentence && !is_json && !names_owner && !is_inside('<', '>') && !is_inside('(', ')')
}

fn is_word_character(c: char) -> bool {
    c.is_alphanumeric() || "-._@".contains(c)
}

/// Splits off the first word, run of spaces or sign, and gives its character in a shape.
fn next_token(text: &str) -> Option<(char, &str, &str)> {
    let first = text.chars().next()?;
    let (class, rest) = match first {
        ' ' | '\t' => (' ', text.trim_start_matches([' ', '\t'])),
        '0'..='9' => ('0', text.trim_start_matches(is_word_character)),
        _ if first.is_alphanumeric() => ('a', text.trim_start_matches(is_word_character)),
        _ => (first, &text[first.len_utf8()..]),
    };
    Some((class, &text[..text.len() - rest.len()], rest))
}

fn shape_of(mut prefix: &str) -> String {
    let mut shape = String::new();
    while let Some((class, _, rest)) = next_token(prefix) {
        // Numbers are often padded to a width, so a space after a bracket may come and go.
        if class != ' ' || !shape.ends_with('[') {
            shape.push(class);
        }
        prefix = rest;
    }
    shape
}

/// The words of the prefix and the text after it, if the text begins with this shape.
fn match_shape<'a>(shape: &str, text: &'a str) -> Option<(Vec<&'a str>, &'a str)> {
    let mut words = Vec::new();
    let mut rest = text.trim_start();
    for wanted in shape.chars() {
        if wanted == '0' {
            rest = rest.trim_start();
        }
        let (class, token, after) = next_token(rest)?;
        if class != wanted {
            return None;
        }
        if matches!(class, '0' | 'a') {
            words.push(token);
        }
        rest = after;
    }
    Some((words, rest))
}

impl PrefixPattern {
    fn new(shape: String, samples: &[PrefixSample]) -> Self {
        let mut columns: Vec<Vec<(&str, &str)>> = Vec::new();
        for sample in samples {
            let (words, _) = match_shape(&shape, sample.prefix).unwrap_or_default();
            columns.resize(columns.len().max(words.len()), Vec::new());
            for (column, word) in columns.iter_mut().zip(words) {
                column.push((word, sample.line_start));
            }
        }
        let is_rank_tag = shape.ends_with("<a>:");
        let mut fields = Vec::new();
        for column in &columns {
            let mut field = PrefixField::new(column);
            // In MPI's tag, the job and the rank come last before the channel.
            let distance_from_end = columns.len() - fields.len();
            if is_rank_tag && distance_from_end <= 3 {
                field.names_stream = distance_from_end > 1;
            }
            fields.push(field);
        }
        Self { shape, fields }
    }

    fn split(&self, text: &str) -> Option<PrefixedLine> {
        let (words, rest) = match_shape(&self.shape, text)?;
        let mut stream = String::new();
        for (word, field) in words.into_iter().zip(&self.fields) {
            if !field.accepts(word) {
                return None;
            }
            if field.names_stream {
                stream.push_str(word);
                stream.push(' ');
            }
        }
        let prefix = text[..text.len() - rest.len()].trim_start();
        let rest = if prefix.ends_with(">:") {
            // MPI tags each chunk that it receives, and a chunk may begin in the middle of a line.
            rest.replace(prefix, "")
        } else {
            rest.strip_prefix([' ', '\t']).unwrap_or(rest).to_owned()
        };
        Some(PrefixedLine { stream, rest })
    }
}

impl PrefixField {
    /// `column` has this field's word in each sample, with the line start that followed.
    fn new(column: &[(&str, &str)]) -> Self {
        let words_seen: HashSet<String> = column.iter().map(|(word, _)| word.to_string()).collect();
        // Every host begins its output with the same line, and goes on to print more. That is not so
        // for the values of a clock or a line counter.
        let (first_word, first_start) = column[0];
        let words_at_first_start: HashSet<&str> = column
            .iter()
            .filter(|(_, line_start)| *line_start == first_start)
            .map(|(word, _)| *word)
            .collect();
        let each_begins_alike = words_at_first_start.len() == words_seen.len();
        let words_recur = words_seen.len() < column.len();
        let is_name = first_word.starts_with(char::is_alphabetic);
        Self {
            names_stream: each_begins_alike && (is_name || words_recur),
            words_seen,
        }
    }

    /// Times and line numbers change with every line. Any other word must have been seen before, or
    /// the rest of a wrapped line could be taken for a prefix.
    fn accepts(&self, word: &str) -> bool {
        let is_number = word.starts_with(|c: char| c.is_ascii_digit()) && !word.starts_with("0x");
        is_number || self.words_seen.contains(word) || CHANNELS.contains(&word)
    }
}
