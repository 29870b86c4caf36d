//! Takes out of a snapshot what tells whose machine it is.
//!
//! Drivers print what they like, so every string is searched, by way of the snapshot's JSON form. That also covers
//! fields that are added later.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock};

use regex_lite::{Captures, Regex};
use serde_json::Value as Json;

use crate::catalog::{QueryId, Variation};
use crate::model::{Attributes, Failures, Host, Runtime, Shape, Snapshot, Unadvertised};

const USER: &str = "user";
const HOST: &str = "host";
const HOME: &str = "/home/user";

/// Each is looked for in every text. Further ones still go from home paths and prompts.
const NAME_LIMIT: usize = 32;

/// The keys whose values are words of the format or of the system, and never a name.
const FIXED_KEYS: [&str; 15] = [
    "access",
    "architecture",
    "change",
    "distribution",
    "family",
    "kernel_driver",
    "kind",
    "origin",
    "os",
    "query",
    "sandbox",
    "scheduler",
    "stage",
    "status",
    "type",
];
/// Names that tell nothing about anyone and have other meanings here, as do all of up to three letters.
const ORDINARY_NAMES: [&str; 36] = [
    "admin",
    "arch",
    "build",
    "cache",
    "clover",
    "compute",
    "conda",
    "cuda",
    "debian",
    "default",
    "device",
    "docker",
    "driver",
    "error",
    "fedora",
    "home",
    "host",
    "intel",
    "kernel",
    "linux",
    "local",
    "localhost",
    "mali",
    "mesa",
    "nobody",
    "node",
    "nvidia",
    "opencl",
    "radeon",
    "render",
    "rocm",
    "root",
    "test",
    "ubuntu",
    "user",
    "video",
];
/// What stands before an ordinary word where it is someone's name after all.
const NAME_LEADS: [&str; 12] = [
    "@",
    "/media/",
    "/scratch/",
    "/tmp/",
    "user ",
    "user=",
    "user: ",
    "host ",
    "host=",
    "host: ",
    "hostname ",
    "hostname: ",
];

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the patterns are constant, and tested")
}

/// A UUID; a short form that `CUDA_VISIBLE_DEVICES` or `ROCR_VISIBLE_DEVICES` takes; or what may be a LUID or a UUID
/// without its dashes.
static IDENTIFIER: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"(?i)(?<uuid>[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})",
        r"|\b(?<lead>GPU-|MIG-)(?<short>[0-9a-f][0-9a-f-]{3,})\b",
        r"|[0-9a-f]{4}-[0-9a-f]{12}|[0-9a-f]{16,32}",
    ))
});
static HOME_FOLDER: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"(/home/|/Users/|\\Users\\)([^/\\\s:;,'"`)]+)"#));
/// A shell's prompt, which people paste along with a report.
static PROMPT: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"([\w.-]+)@([\w.-]+)(:[~/]| [^\s\]]+\]| ~)"));

pub fn redact(snapshot: &Snapshot) -> Snapshot {
    let mut json = serde_json::to_value(without_unknown_queries(snapshot))
        .expect("a snapshot's keys are all strings");
    let mut redactor = Redactor::new(snapshot.host.as_ref());
    visit(&mut json, "", &mut |key, text| redactor.learn(key, text));
    redactor
        .names
        .sort_by_key(|(name, _)| std::cmp::Reverse(name.len()));
    visit(&mut json, "", &mut |key, text| {
        *text = redactor.scrub(key, text)
    });

    let mut redacted: Snapshot = serde_json::from_value(json).expect("only free text has changed");
    if let Some(host) = &mut redacted.host {
        (host.name, host.user, host.home) = (None, None, None);
    }
    redacted
}

/// There is no telling what the answer to a query from a later catalog gives away.
fn without_unknown_queries(snapshot: &Snapshot) -> Snapshot {
    let keep_known =
        |attributes: &mut Attributes, failures: &mut Failures, unadvertised: &mut Unadvertised| {
            for (attributes, failures) in [
                (attributes, failures),
                (&mut unadvertised.attributes, &mut unadvertised.failures),
            ] {
                (*attributes, *failures) = (attributes.only(|_| true), failures.only(|_| true));
            }
        };
    let mut snapshot = snapshot.clone();
    for platform in &mut snapshot.platforms {
        keep_known(
            &mut platform.attributes,
            &mut platform.failures,
            &mut platform.unadvertised,
        );
        for device in platform.devices.iter_mut().map(Arc::make_mut) {
            keep_known(
                &mut device.attributes,
                &mut device.failures,
                &mut device.unadvertised,
            );
        }
    }
    snapshot
}

/// Calls `act` on each free text, with its key or, in a line of a foreign report, its label.
fn visit(json: &mut Json, key: &str, act: &mut impl FnMut(&str, &mut String)) {
    match json {
        Json::String(text) => act(key, text),
        Json::Array(items) => items.iter_mut().for_each(|item| visit(item, key, act)),
        Json::Object(members) => {
            let label = members
                .get("label")
                .and_then(Json::as_str)
                .map(String::from);
            for (name, member) in members {
                let is_free = QueryId::named(name)
                    .is_none_or(|id| member.is_object() || Shape::of(id.kind) == Shape::Text);
                if is_free && !FIXED_KEYS.contains(&&**name) {
                    visit(
                        member,
                        label.as_ref().filter(|_| name == "value").unwrap_or(name),
                        act,
                    );
                }
            }
        }
        _ => {}
    }
}

#[derive(Default)]
struct Redactor {
    home: Option<String>,
    /// Each name, and what stands in for it.
    names: Vec<(String, &'static str)>,
    /// Identifiers are numbered and not dropped, so that two views of one GPU still match.
    numbers: HashMap<String, usize>,
}

impl Redactor {
    fn new(host: Option<&Host>) -> Self {
        let mut redactor = Self::default();
        if let Some(host) = host {
            let home = host
                .home
                .as_deref()
                .map(|home| home.trim_end_matches(['/', '\\']));
            redactor.home = home
                .filter(|home| !["", "/tmp"].contains(home))
                .map(String::from);
            host.user
                .iter()
                .for_each(|user| redactor.add_name(user, USER));
            host.name
                .iter()
                .for_each(|name| redactor.add_name(name, HOST));
        }
        redactor
    }

    fn add_name(&mut self, name: &str, stand_in: &'static str) {
        let short = name.split('.').next().filter(|_| stand_in == HOST);
        for name in short.into_iter().chain([name]) {
            if !name.is_empty()
                && self.names.len() < NAME_LIMIT
                && self.names.iter().all(|(known, _)| known != name)
            {
                self.names.push((name.to_owned(), stand_in));
            }
        }
    }

    fn learn(&mut self, key: &str, text: &str) {
        HOME_FOLDER
            .captures_iter(text)
            .for_each(|found| self.add_name(&found[2], USER));
        for found in PROMPT.captures_iter(text) {
            self.add_name(&found[1], USER);
            self.add_name(&found[2], HOST);
        }
        if is_identifier(key, text) {
            self.numbered(text);
        }
    }

    fn scrub(&mut self, key: &str, text: &str) -> String {
        if is_identifier(key, text) {
            return self.numbered(text);
        }
        let stand_in = |found: &Captures| match (found.name("lead"), found.name("short")) {
            (Some(lead), Some(short)) => {
                format!("{}{}", lead.as_str(), self.numbered(short.as_str()))
            }
            _ if found.name("uuid").is_some() || self.numbers.contains_key(&digits(&found[0])) => {
                self.numbered(&found[0])
            }
            _ => found[0].to_owned(),
        };
        let mut text = IDENTIFIER.replace_all(text, stand_in).into_owned();
        text = PROMPT
            .replace_all(&text, format!("{USER}@{HOST}${{3}}"))
            .into_owned();
        if let Some(home) = &self.home {
            text = replace_word(&text, home, HOME, |before, _| {
                !before.ends_with(['.', '/', '-', '_'])
            });
        }
        text = HOME_FOLDER
            .replace_all(&text, format!("${{1}}{USER}"))
            .into_owned();
        for (name, stand_in) in &self.names {
            let is_ordinary = is_ordinary(name);
            let is_meant = |before: &str, after: &str| {
                !is_ordinary
                    || after.starts_with('@')
                    || NAME_LEADS.iter().any(|lead| before.ends_with(lead))
            };
            text = replace_word(&text, name, stand_in, is_meant);
        }
        text
    }

    /// Zeroes in the identifier's own shape, ending in its number. One that was all zeroes stays so.
    fn numbered(&mut self, identifier: &str) -> String {
        if !identifier.contains(|c| !"0-".contains(c)) {
            return identifier.to_owned();
        }
        let next = self.numbers.len() + 1;
        let number = self
            .numbers
            .entry(digits(identifier))
            .or_insert(next)
            .to_string();
        let zeroes: String = identifier
            .chars()
            .map(|c| if c == '-' { c } else { '0' })
            .collect();
        format!(
            "{}{number}",
            &zeroes[..zeroes.len().saturating_sub(number.len())]
        )
    }
}

/// Whether the text is the value of a query, or of a foreign report's line, that tells one unit from all others.
fn is_identifier(key: &str, text: &str) -> bool {
    match QueryId::named(key) {
        Some(id) => id.variation == Variation::Unique && text.len() >= 8,
        None => {
            let is_hex = text
                .chars()
                .all(|c| c.is_ascii_hexdigit() || " -:x".contains(c));
            is_hex
                && text.len() >= 8
                && ["UUID", "LUID"]
                    .iter()
                    .any(|word| key.to_uppercase().contains(word))
        }
    }
}

fn digits(identifier: &str) -> String {
    identifier.replace('-', "").to_lowercase()
}

fn is_ordinary(name: &str) -> bool {
    let name = name.to_lowercase();
    name.len() <= 3
        || name.chars().all(|c| c.is_ascii_digit())
        || ORDINARY_NAMES.contains(&&*name)
        || Runtime::ALL
            .iter()
            .any(|runtime| runtime.library().to_lowercase().contains(&name))
}

/// Replaces `word` where no letter or digit adjoins it, and `is_meant` agrees on seeing the text before and after.
fn replace_word(
    text: &str,
    word: &str,
    stand_in: &str,
    is_meant: impl Fn(&str, &str) -> bool,
) -> String {
    let mut replaced = String::new();
    let mut copied = 0;
    for (start, _) in text.match_indices(word) {
        let (before, after) = (&text[..start], &text[start + word.len()..]);
        if !before.ends_with(char::is_alphanumeric)
            && !after.starts_with(char::is_alphanumeric)
            && is_meant(before, after)
        {
            replaced.extend([&text[copied..start], stand_in]);
            copied = start + word.len();
        }
    }
    replaced + &text[copied..]
}

#[cfg(test)]
mod tests;
