//! What is generated from the program's own definitions: completions, the man page and the JSON schema.

use clap::builder::PossibleValuesParser;
use clap::{Command, CommandFactory};
use clap_complete::Shell;
use clap_mangen::Man;

use super::args::Cli;
use super::{Outcome, Verdict, output};
use crate::catalog::{QueryId, extensions, names};
use crate::files::json;

const PROGRAM: &str = env!("CARGO_PKG_NAME");

pub fn schema() -> Outcome {
    output::print(json::schema())?;
    Ok(Verdict::Yes)
}

pub fn completions(shell: Shell) -> Outcome {
    let queries: Vec<_> = QueryId::all().map(names::short).collect();
    let with_extensions = [queries.clone(), extensions::all().map(|known| known.name.to_owned()).collect()].concat();
    // The command, its argument, and the names to offer for it.
    let named =
        [("get", "name", &queries), ("explain", "name", &with_extensions), ("check", "requirements", &with_extensions)];
    let offer = |command: Command, argument: &str, names: &[String]| {
        command
            .mut_args(|it| if it.get_id() == argument { it.value_parser(PossibleValuesParser::new(names)) } else { it })
    };

    // zsh cannot tell a command from a file in the same place, so there the first word is completed as a command.
    let full = Cli::command();
    let arguments = full.get_arguments().filter(|argument| shell != Shell::Zsh || !argument.is_positional());
    let commands = full.get_subcommands().filter(|command| !command.is_hide_set());
    let mut command = Command::new(PROGRAM).version(env!("CARGO_PKG_VERSION")).args(arguments).subcommands(commands);
    for (name, argument, names) in named {
        command = command.mut_subcommand(name, |it| offer(it, argument, names));
    }
    command = command.mut_subcommand("diff", |it| offer(it, "ignore", &queries));
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command, PROGRAM, &mut script);
    let mut script = String::from_utf8(script)?;

    // clap offers no values of positional arguments in these two.
    for (name, _, names) in named {
        let names = names.join(" ");
        match shell {
            Shell::Fish => {
                script += &format!("complete -c {PROGRAM} -n '__fish_seen_subcommand_from {name}' -a '{names}'\n")
            }
            Shell::PowerShell => {
                let case = format!("'{PROGRAM};{name}' {{");
                let result = "[CompletionResult]::new($_, $_, [CompletionResultType]::ParameterValue, $_)";
                script = script
                    .replace(&case, &format!("{case}\n            -split '{names}' | ForEach-Object {{ {result} }}"));
            }
            _ => {}
        }
    }
    output::print(script)?;
    Ok(Verdict::Yes)
}

/// One page, with a section for each command.
pub fn man() -> Outcome {
    let command = Cli::command().disable_help_subcommand(true);
    let mut page = Vec::new();
    let man = Man::new(command.clone());
    man.render_title(&mut page)?;
    man.render_name_section(&mut page)?;
    man.render_synopsis_section(&mut page)?;
    man.render_description_section(&mut page)?;
    man.render_options_section(&mut page)?;
    let mut page = String::from_utf8(page)? + ".SH COMMANDS\n";

    for command in command.get_subcommands().filter(|command| !command.is_hide_set()) {
        let man =
            Man::new(command.clone().bin_name(format!("{PROGRAM} {}", command.get_name())).disable_help_flag(true));
        let mut part = Vec::new();
        man.render_synopsis_section(&mut part)?;
        man.render_description_section(&mut part)?;
        man.render_options_section(&mut part)?;
        page += &format!(".SS {}\n", command.get_name());
        page.extend(
            String::from_utf8(part)?
                .lines()
                .map(|line| if line.starts_with(".SH") { ".PP\n".into() } else { format!("{line}\n") }),
        );
        page += &verbatim(command);
    }
    output::print(page + ".SH NOTES\n" + &verbatim(&command))?;
    Ok(Verdict::Yes)
}

/// A command's examples, with their lines and spaces kept.
fn verbatim(command: &Command) -> String {
    let text = command.get_after_help().map(|help| help.to_string().replace('-', r"\-").replace('\'', r"\(aq"));
    text.map(|text| format!(".PP\n.nf\n{text}\n.fi\n")).unwrap_or_default()
}
