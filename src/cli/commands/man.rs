//! One man page, made from the command line's definition and the keymap.

use clap::{Command, CommandFactory};
use clap_mangen::Man;
use clap_mangen::roff::{Roff, bold, roman};

use crate::cli::args::Cli;
use crate::cli::output;
use crate::cli::verdict::{Outcome, Verdict};
use crate::tui::KEYMAP;

pub fn run() -> Outcome {
    let cli = Cli::command().disable_help_subcommand(true);
    let man = Man::new(cli.clone());
    let mut page = Vec::new();
    man.render_title(&mut page)?;
    man.render_name_section(&mut page)?;
    verbatim(Roff::new().control("SH", ["SYNOPSIS"]), &usage(&cli)).to_writer(&mut page)?;
    man.render_description_section(&mut page)?;
    man.render_options_section(&mut page)?;

    let mut keys = Roff::new();
    keys.control("SH", ["KEYS"]);
    for binding in KEYMAP {
        keys.control("TP", [])
            .text([bold(binding.key_names().join(" "))])
            .text([roman(binding.help)]);
    }
    keys.control("SH", ["COMMANDS"]).to_writer(&mut page)?;
    for command in cli
        .get_subcommands()
        .filter(|command| !command.is_hide_set())
    {
        write_command(
            &command
                .clone()
                .bin_name(format!("{} {}", cli.get_name(), command.get_name())),
            &mut page,
        )?;
    }

    // Each paragraph after the help has a title of its own.
    for (title, text) in notes(&cli)
        .split("\n\n")
        .filter_map(|paragraph| paragraph.split_once(":\n"))
    {
        verbatim(Roff::new().control("SH", [&*title.to_uppercase()]), text).to_writer(&mut page)?;
    }
    output::print(page)?;
    Ok(Verdict::Yes)
}

fn write_command(command: &Command, page: &mut Vec<u8>) -> anyhow::Result<()> {
    let about = command
        .get_about()
        .map(|about| format!("{about}."))
        .unwrap_or_default();
    let mut head = Roff::new();
    head.control("SS", [command.get_name()])
        .text([bold(usage(command))])
        .control("PP", [])
        .text([roman(about)]);
    head.to_writer(page)?;
    let mut options = Vec::new();
    Man::new(command.clone().disable_help_flag(true)).render_options_section(&mut options)?;
    page.extend(
        String::from_utf8(options)?
            .replace(".SH OPTIONS\n", "")
            .bytes(),
    );
    Ok(verbatim(&mut Roff::new(), &notes(command)).to_writer(page)?)
}

fn usage(command: &Command) -> String {
    command
        .clone()
        .render_usage()
        .to_string()
        .replace("Usage: ", "")
        .replace("\n       ", "\n")
}

fn notes(command: &Command) -> String {
    command
        .get_after_help()
        .map(ToString::to_string)
        .unwrap_or_default()
}

fn verbatim<'a>(roff: &'a mut Roff, text: &str) -> &'a mut Roff {
    roff.control("PP", [])
        .control("nf", [])
        .text([roman(text)])
        .control("fi", [])
}
