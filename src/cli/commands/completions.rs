//! Completion scripts that also offer the catalog's names.

use clap::builder::PossibleValuesParser;
use clap::{Arg, ArgAction, Command, CommandFactory};
use clap_complete::Shell;

use crate::catalog::{QueryId, constants, extensions, names};
use crate::cli::args::Cli;
use crate::cli::verdict::{Outcome, Verdict};
use crate::cli::{foreign, output};

const PROGRAM: &str = env!("CARGO_PKG_NAME");

pub fn run(shell: Shell) -> Outcome {
    let short: Vec<_> = QueryId::all().map(names::short).collect();
    let queries = [
        short.clone(),
        QueryId::all_names().map(String::from).collect(),
    ]
    .concat();
    let extensions: Vec<_> = extensions::all()
        .map(|known| known.name.to_owned())
        .collect();
    let errors = constants::ERRORS
        .iter()
        .map(|error| error.name.to_owned())
        .collect();
    let in_requirements = short.iter().map(|name| name.replace('-', "_")).collect();
    let positional = [
        ("get", "name", queries.clone()),
        (
            "explain",
            "name",
            [queries, extensions.clone(), errors].concat(),
        ),
        (
            "check",
            "requirements",
            [in_requirements, extensions].concat(),
        ),
    ];

    let mut command = offer(
        outline(shell),
        "devices",
        &["cpu", "gpu", "accelerator"].map(String::from),
    );
    for (name, argument) in [("show", "props"), ("diff", "ignore")] {
        command = command.mut_subcommand(name, |it| offer(it, argument, &short));
    }
    for (name, argument, names) in &positional {
        command = command.mut_subcommand(name, |it| offer(it, argument, names));
    }
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command, PROGRAM, &mut script);
    let mut script = String::from_utf8(script)?;

    if shell == Shell::Zsh {
        let commands = format!("'{PROGRAM} commands' commands \"$@\"");
        script = script.replace(&commands, &format!("{commands}\n    _files"));
    }
    for (name, _, names) in positional {
        script = with_positional_values(script, shell, name, &names.join(" "));
    }
    output::print(script)?;
    Ok(Verdict::Yes)
}

/// The command line as a shell should see it: without the hidden command, and with the other tools' flags.
fn outline(shell: Shell) -> Command {
    let full = Cli::command();
    // Given a file in the place of the command, zsh's script loses the commands' own arguments.
    let arguments = full
        .get_arguments()
        .filter(|argument| shell != Shell::Zsh || !argument.is_positional());
    Command::new(PROGRAM)
        .version(env!("CARGO_PKG_VERSION"))
        .args(arguments)
        .args(foreign::long_flags().map(|flag| {
            Arg::new(format!("foreign-{flag}"))
                .long(flag)
                .action(ArgAction::SetTrue)
        }))
        .subcommands(
            full.get_subcommands()
                .filter(|command| !command.is_hide_set()),
        )
}

fn offer(command: Command, argument: &str, names: &[String]) -> Command {
    // `mut_arg` would move a positional argument to the end.
    command.mut_args(|it| {
        if it.get_id() == argument {
            it.value_parser(PossibleValuesParser::new(names))
        } else {
            it
        }
    })
}

/// clap leaves the values of positional arguments out of two of its scripts.
fn with_positional_values(script: String, shell: Shell, command: &str, names: &str) -> String {
    match shell {
        Shell::Fish => {
            script
                + &format!(
                    "complete -c {PROGRAM} -n '__fish_seen_subcommand_from {command}' -a '{names}'\n"
                )
        }
        Shell::PowerShell => {
            let case = format!("'{PROGRAM};{command}' {{");
            let result =
                "[CompletionResult]::new($_, $_, [CompletionResultType]::ParameterValue, $_)";
            script.replace(
                &case,
                &format!("{case}\n            -split '{names}' | ForEach-Object {{ {result} }}"),
            )
        }
        _ => script,
    }
}
