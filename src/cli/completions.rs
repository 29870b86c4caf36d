//! `clexplore completions`: scripts that complete commands, options and the catalog's names.

use clap::builder::PossibleValuesParser;
use clap::{Arg, ArgAction, Command};
use clap_complete::Shell;

use super::{foreign, help};
use crate::catalog::{QueryId, constants, extensions, names};
use crate::command::output;
use crate::command::verdict::{Outcome, Verdict};
use crate::doctor::FindingCode;
use crate::snapshot::Property;

const PROGRAM: &str = env!("CARGO_PKG_NAME");

pub fn run(shell: Shell, definition: &Command) -> Outcome {
    let mut outline = outline(shell, definition);
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut outline, PROGRAM, &mut script);
    let mut script = String::from_utf8(script)?;

    if shell == Shell::Zsh {
        // A file can stand in the place of the command.
        let commands = format!("'{PROGRAM} commands' commands \"$@\"");
        script = script.replace(&commands, &format!("{commands}\n    _files"));
    }
    for command in definition.get_subcommands() {
        for argument in command.get_positionals() {
            if let Some(values) = values_of(command.get_name(), argument) {
                script = with_positional_values(script, shell, command.get_name(), &values);
            }
        }
    }
    output::print(script)?;
    Ok(Verdict::Yes)
}

/// What to offer for an argument that takes a name, although the parser accepts any text there.
fn values_of(command: &str, argument: &Arg) -> Option<Vec<String>> {
    let short_names = || Property::all_but_lists().map(|property| property.typed_name());
    let query_names = || short_names().chain(QueryId::all_names().map(String::from));
    let extension_names = || extensions::all().map(|known| known.name.to_owned());
    let values = match (command, argument.get_id().as_str()) {
        (_, "devices") => ["cpu", "gpu", "accelerator", "fastest"]
            .map(String::from)
            .to_vec(),
        ("show", "props") => QueryId::all().map(names::short).collect(),
        ("diff", "ignore") | ("table", "columns" | "sort") => short_names().collect(),
        ("get", "name") => query_names().chain(extension_names()).collect(),
        ("explain", "name") => {
            let errors = constants::ERRORS.iter().map(|error| error.name);
            let findings = FindingCode::ALL.iter().map(|code| code.name());
            let codes = errors.chain(findings).map(String::from);
            query_names()
                .chain(extension_names())
                .chain(codes)
                .collect()
        }
        ("check", "requirements") => short_names()
            .map(|name| name.replace('-', "_"))
            .chain(extension_names())
            .chain(["image_format".to_owned()])
            .collect(),
        _ => return None,
    };
    Some(values)
}

/// The command line as a shell should see it. It has the other tools' flags, no hidden command, and
/// under each command only the options that apply to it.
fn outline(shell: Shell, definition: &Command) -> Command {
    let mut outline = Command::new(PROGRAM).version(env!("CARGO_PKG_VERSION"));
    for argument in definition.get_arguments() {
        // Given a file in the place of the command, zsh's script loses the commands' own arguments.
        if shell != Shell::Zsh || !argument.is_positional() {
            outline = outline.arg(with_values(PROGRAM, argument.clone().global(false)));
        }
    }
    for flag in foreign::spellings().filter_map(|spelling| spelling.strip_prefix("--")) {
        let argument = Arg::new(format!("foreign-{flag}")).long(flag);
        outline = outline.arg(argument.action(ArgAction::SetTrue));
    }
    for (_, commands) in help::groups(definition) {
        for command in commands {
            outline = outline.subcommand(outline_of_command(command, definition));
        }
    }
    outline
}

fn outline_of_command(command: &Command, definition: &Command) -> Command {
    let common_options = help::common_options_of(definition, command)
        .into_iter()
        .map(|option| option.clone().global(false));
    command
        .clone()
        .args(common_options)
        .mut_args(|argument| with_values(command.get_name(), argument))
}

fn with_values(command: &str, argument: Arg) -> Arg {
    match values_of(command, &argument) {
        Some(values) => argument.value_parser(PossibleValuesParser::new(values)),
        None => argument,
    }
}

/// clap leaves the values of positional arguments out of two of its scripts.
fn with_positional_values(
    script: String,
    shell: Shell,
    command: &str,
    values: &[String],
) -> String {
    let values = values.join(" ");
    match shell {
        Shell::Fish => {
            let condition = format!("__fish_seen_subcommand_from {command}");
            format!("{script}complete -c {PROGRAM} -n '{condition}' -a '{values}'\n")
        }
        Shell::PowerShell => {
            let case = format!("'{PROGRAM};{command}' {{");
            let result =
                "[CompletionResult]::new($_, $_, [CompletionResultType]::ParameterValue, $_)";
            let offer = format!("-split '{values}' | ForEach-Object {{ {result} }}");
            script.replace(&case, &format!("{case}\n            {offer}"))
        }
        _ => script,
    }
}
