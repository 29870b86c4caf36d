//! Suggests the right form for the slips that the parser cannot recognise.
//!
//! It takes a misspelled command for a file. And without a command, it knows neither the commands'
//! options nor the flags of other tools.

use std::path::Path;

use anyhow::bail;
use clap::Command;
use strsim::damerau_levenshtein;

use super::foreign;
use crate::import;

fn visible_commands(definition: &Command) -> impl Iterator<Item = &Command> {
    definition
        .get_subcommands()
        .filter(|command| !command.is_hide_set())
}

/// Takes a file that does not exist for a command, if there is one of nearly that name.
pub fn refuse_misspelled_command(path: &Path, definition: &Command) -> anyhow::Result<()> {
    if import::is_stdin(path) || path.exists() {
        return Ok(());
    }
    let typed = path.to_string_lossy();
    let nearest = visible_commands(definition)
        .map(Command::get_name)
        .min_by_key(|name| damerau_levenshtein(name, &typed));
    // One letter in four may be wrong.
    if let Some(name) = nearest
        && damerau_levenshtein(name, &typed) <= name.len().div_ceil(4)
    {
        bail!("'{typed}' is neither a file nor a command; did you mean `clexplore {name}`?");
    }
    Ok(())
}

/// Refuses an unknown flag if it is a command's, or nearly another tool's. The parser reports any other.
pub fn refuse_near_miss(flag: &str, definition: &Command) -> anyhow::Result<()> {
    // A single letter is near to every other letter.
    if flag.len() <= 2 {
        return Ok(());
    }
    let name = flag.split_once('=').map_or(flag, |(name, _)| name);
    if let Some(long) = name.strip_prefix("--")
        && let Some(command) = command_with_option(long, definition)
    {
        bail!("{name} needs a command before it, as in `clexplore {command} {flag}`");
    }
    let distance = |spelling: &str| damerau_levenshtein(name, spelling);
    let nearest = foreign::spellings()
        .min_by_key(|spelling| (distance(spelling), spelling.len().abs_diff(name.len())));
    if let Some(spelling) = nearest
        && distance(spelling) <= 1 + name.len() / 8
    {
        bail!("unknown flag '{flag}'; did you mean {spelling}?");
    }
    Ok(())
}

fn command_with_option<'a>(long: &str, definition: &'a Command) -> Option<&'a str> {
    let has_option = |command: &&Command| {
        let mut options = command.get_arguments();
        options.any(|option| option.get_long() == Some(long))
    };
    visible_commands(definition)
        .find(has_option)
        .map(Command::get_name)
}
