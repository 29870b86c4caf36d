//! `clexplore man`: one man page, made from the command line's definition and the explorer's keys.

use clap::Command;
use clap_mangen::Man;
use clap_mangen::roff::{Roff, bold, roman};

use super::help;
use crate::command::output;
use crate::command::verdict::{Outcome, Verdict};
use crate::explorer::KEYMAP;

pub fn run(definition: Command) -> Outcome {
    let definition = definition.disable_help_subcommand(true);
    let man = Man::new(definition.clone());
    let mut page = Vec::new();
    man.render_title(&mut page)?;
    man.render_name_section(&mut page)?;
    verbatim_section("Synopsis", &usage(&definition)).to_writer(&mut page)?;
    man.render_description_section(&mut page)?;
    man.render_options_section(&mut page)?;
    keys().to_writer(&mut page)?;
    for (title, commands) in help::groups(&definition) {
        section(&format!("Commands: {title}")).to_writer(&mut page)?;
        for command in commands {
            write_command(command, &definition, &mut page)?;
        }
    }
    // Each paragraph at the end of the help has a title, such as "Exit status:".
    for paragraph in after_help(&definition).split("\n\n") {
        if let Some((title, text)) = paragraph.split_once(":\n") {
            verbatim_section(title, text).to_writer(&mut page)?;
        }
    }
    output::print(page)?;
    Ok(Verdict::Yes)
}

fn keys() -> Roff {
    let mut keys = section("Keys");
    for binding in KEYMAP {
        keys.control("TP", [])
            .text([bold(binding.key_names().join(" "))])
            .text([roman(binding.help)]);
    }
    keys
}

fn write_command(
    command: &Command,
    definition: &Command,
    page: &mut Vec<u8>,
) -> anyhow::Result<()> {
    let full_name = format!("{} {}", definition.get_name(), command.get_name());
    let command = command.clone().bin_name(full_name).disable_help_flag(true);
    let about = command.get_about().cloned().unwrap_or_default();
    Roff::new()
        .control("SS", [command.get_name()])
        .text([bold(usage(&command))])
        .control("PP", [])
        .text([roman(format!("{about}."))])
        .to_writer(page)?;

    // The options belong under the command's own heading, not under a new one.
    let mut options = Vec::new();
    Man::new(command.clone()).render_options_section(&mut options)?;
    let options = String::from_utf8(options)?.replace(".SH OPTIONS\n", "");
    page.extend(options.bytes());

    let mut ending = Roff::new();
    let common_options: Vec<_> = help::common_options_of(definition, &command)
        .into_iter()
        .filter_map(|option| Some(format!("--{}", option.get_long()?)))
        .collect();
    if !common_options.is_empty() {
        let sentence = format!("These common options apply: {}.", common_options.join(", "));
        ending.control("PP", []).text([roman(sentence)]);
    }
    add_verbatim(&mut ending, &after_help(&command));
    Ok(ending.to_writer(page)?)
}

/// The usage lines, without the heading and the indentation that the help gives them.
fn usage(command: &Command) -> String {
    let usage = command.clone().render_usage().to_string();
    let lines: Vec<_> = usage
        .trim_start_matches("Usage:")
        .lines()
        .map(str::trim)
        .collect();
    lines.join("\n")
}

fn after_help(command: &Command) -> String {
    command
        .get_after_help()
        .map(ToString::to_string)
        .unwrap_or_default()
}

fn section(title: &str) -> Roff {
    let mut roff = Roff::new();
    roff.control("SH", [title.to_uppercase().as_str()]);
    roff
}

fn verbatim_section(title: &str, text: &str) -> Roff {
    let mut roff = section(title);
    add_verbatim(&mut roff, text);
    roff
}

/// Adds text whose lines are not to be filled or broken anew.
fn add_verbatim(roff: &mut Roff, text: &str) {
    roff.control("PP", [])
        .control("nf", [])
        .text([roman(text)])
        .control("fi", []);
}
