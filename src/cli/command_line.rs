//! Puts a command line in order before the parser sees it.
//!
//! Only the words before a command are looked at, so whatever follows one, such as the program and
//! its arguments in `run -- PROGRAM`, stays as it is. On its own, the parser would ignore a file
//! before the command, and let a `-d` after the command cancel one before it.

use std::ffi::{OsStr, OsString};
use std::path::Path;

use anyhow::bail;
use clap::{Arg, Command};

use super::foreign::{self, Translation};
use super::slips;
use crate::command::output;
use crate::import;

/// The first release had no commands of these names, and opened a file that was called so.
const NEWER_COMMANDS: [&str; 5] = ["audit", "build", "common", "run", "table"];

/// A word, or an option with its value, that stands before the command.
enum LeadingWord {
    File(OsString),
    /// An option that every command accepts.
    CommonOption(Vec<OsString>),
    /// An option of the explorer, or one that is unknown.
    OtherOption(Vec<OsString>),
    /// What takes the place of another tool's flag, or all from `--` on.
    Settled(Vec<OsString>),
}

pub fn rewrite(arguments: Vec<OsString>, definition: &Command) -> anyhow::Result<Vec<OsString>> {
    let mut rest = arguments.into_iter();
    let mut line = Vec::from_iter(rest.next());
    let mut leading = Vec::new();
    let mut translation = Translation::default();
    while let Some(word) = rest.next() {
        let text = word.to_string_lossy().into_owned();
        if text == "-h" || text == "--help" {
            line.push(word);
            return Ok(line);
        } else if text == "--" {
            let words = std::iter::once(word).chain(&mut rest);
            leading.push(LeadingWord::Settled(words.collect()));
        } else if text.starts_with('-') && text != "-" {
            leading.push(read_option(word, &mut rest, &mut translation, definition));
        } else if text != "help" && definition.find_subcommand(&text).is_none() {
            leading.push(LeadingWord::File(word));
        } else if translation.is_empty() && first_file(&leading).is_none() {
            line.extend(with_command(leading, &text, rest.collect(), definition)?);
            return Ok(line);
        } else if Path::new(&word).exists() {
            // A command cannot stand here, so it is the file that is meant.
            leading.push(LeadingWord::File(Path::new(".").join(word).into()));
        } else {
            return Err(misplaced_command(&text, &leading, definition));
        }
    }
    line.extend(without_command(leading, &translation, definition)?);
    Ok(line)
}

fn read_option(
    word: OsString,
    rest: &mut impl Iterator<Item = OsString>,
    translation: &mut Translation,
    definition: &Command,
) -> LeadingWord {
    let text = word.to_string_lossy().into_owned();
    if let Some(mut words) = translation.translate(&text) {
        if text == foreign::PROP {
            words.extend(rest.next());
        }
        return LeadingWord::Settled(words);
    }
    let mut words = vec![word];
    let Some((option, value_follows)) = find_option(&text, definition) else {
        return LeadingWord::OtherOption(words);
    };
    if value_follows {
        words.extend(rest.next());
    }
    if option.is_global_set() {
        LeadingWord::CommonOption(words)
    } else {
        LeadingWord::OtherOption(words)
    }
}

/// The option that a word names, and whether its value is the next word. Of several short options
/// in one word, as in `-cd`, this is the last.
fn find_option<'a>(word: &str, definition: &'a Command) -> Option<(&'a Arg, bool)> {
    if let Some(long) = word.strip_prefix("--") {
        let (name, has_value) = match long.split_once('=') {
            Some((name, _)) => (name, true),
            None => (long, false),
        };
        let mut options = definition.get_arguments();
        let option = options.find(|option| option.get_long() == Some(name))?;
        return Some((option, option.get_action().takes_values() && !has_value));
    }
    let mut letters = word.chars().skip(1).peekable();
    loop {
        let letter = letters.next()?;
        let mut options = definition.get_arguments();
        let option = options.find(|option| option.get_short() == Some(letter))?;
        let takes_value = option.get_action().takes_values();
        let is_last = letters.peek().is_none();
        if takes_value || is_last {
            return Some((option, takes_value && is_last));
        }
    }
}

fn takes_value(word: &OsStr, definition: &Command) -> bool {
    let found = find_option(&word.to_string_lossy(), definition);
    found.is_some_and(|(option, _)| option.get_action().takes_values())
}

fn first_file(leading: &[LeadingWord]) -> Option<&OsStr> {
    leading.iter().find_map(|word| match word {
        LeadingWord::File(path) => Some(path.as_os_str()),
        _ => None,
    })
}

/// Moves the common options behind the command, where they add to those that stand there.
fn with_command(
    leading: Vec<LeadingWord>,
    command: &str,
    rest: Vec<OsString>,
    definition: &Command,
) -> anyhow::Result<Vec<OsString>> {
    if !rest.iter().any(|word| word == "--") {
        warn_of_report_named(command);
    }
    let mut before = Vec::new();
    let mut after = Vec::new();
    for word in leading {
        match word {
            LeadingWord::CommonOption(words) if command != "help" => after.extend(words),
            LeadingWord::OtherOption(words) if takes_value(&words[0], definition) => bail!(
                "{} is an option of the explorer, and cannot go with `{command}`",
                words[0].display()
            ),
            other => before.extend(other.into_words()),
        }
    }
    Ok([before, vec![command.into()], after, rest].concat())
}

fn warn_of_report_named(command: &str) {
    let path = Path::new(command);
    if NEWER_COMMANDS.contains(&command) && path.is_file() && import::read(path, None).is_ok() {
        output::warn(format_args!(
            "`{command}` is a command. To open the report of that name in this folder, write ./{command}"
        ));
    }
}

fn misplaced_command(
    command: &str,
    leading: &[LeadingWord],
    definition: &Command,
) -> anyhow::Error {
    // What looks like a file may be the value of an option that needs the command before it.
    if let Err(error) = refuse_unknown_options(leading, definition) {
        return error;
    }
    match first_file(leading) {
        Some(file) => anyhow::anyhow!(
            "'{}' stands before the command; a file goes after it, as `clexplore {command} --help` shows",
            file.display()
        ),
        None => anyhow::anyhow!(
            "the flags of clinfo and oclinfo stand in place of a command, and cannot go with `{command}`"
        ),
    }
}

/// Gives the explorer's command line, or that of the command which another tool's flags stand for.
fn without_command(
    leading: Vec<LeadingWord>,
    translation: &Translation,
    definition: &Command,
) -> anyhow::Result<Vec<OsString>> {
    let command = translation.command();
    if command.is_empty() {
        if let Some(file) = first_file(&leading) {
            slips::refuse_misspelled_command(Path::new(file), definition)?;
        }
        refuse_unknown_options(&leading, definition)?;
    }
    let mut line: Vec<_> = command.iter().map(OsString::from).collect();
    line.extend(leading.into_iter().flat_map(LeadingWord::into_words));
    if translation.ignores_all() {
        line.retain(|word| word != "--all");
    }
    Ok(line)
}

fn refuse_unknown_options(leading: &[LeadingWord], definition: &Command) -> anyhow::Result<()> {
    for word in leading {
        if let LeadingWord::OtherOption(words) = word {
            let flag = words[0].to_string_lossy();
            if find_option(&flag, definition).is_none() {
                slips::refuse_near_miss(&flag, definition)?;
            }
        }
    }
    Ok(())
}

impl LeadingWord {
    fn into_words(self) -> Vec<OsString> {
        match self {
            Self::File(path) => vec![path],
            Self::CommonOption(words) | Self::OtherOption(words) | Self::Settled(words) => words,
        }
    }
}
