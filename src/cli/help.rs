//! Arranges `--help`: the commands in groups by task, and under each command only the common options
//! that apply to it. The man page and the completions follow the same table.
//!
//! Every command still accepts every common option, so that a script can pass the same ones to all.

use std::fmt::Write;

use clap::{Arg, Command};

/// The heading for a command that has no row in [`GROUPS`] yet.
pub const UNGROUPED: &str = "Other commands";

/// The ids of the fields of `Common`.
type OptionIds = &'static [&'static str];

#[rustfmt::skip]
const ALL: OptionIds = &["devices", "cl_names", "bytes", "json", "color", "timeout", "demo", "run"];

/// Each group's title, and its commands with the common options that apply to them.
#[rustfmt::skip]
const GROUPS: &[(&str, &[(&str, OptionIds)])] = &[
    ("See what a device can do", &[
        ("list", &["devices", "bytes", "json", "color", "timeout", "demo", "run"]),
        ("show", ALL),
        ("get", &["devices", "cl_names", "json", "timeout", "demo", "run"]),
        ("measure", &["devices", "json", "color", "timeout", "demo"]),
        ("explain", &["json", "color"]),
    ]),
    ("Find and fix problems", &[
        ("doctor", &["devices", "json", "color", "timeout", "demo", "run"]),
        ("check", ALL),
        ("audit", ALL),
    ]),
    ("Try your own code", &[
        ("build", &["devices", "cl_names", "bytes", "json", "color", "timeout"]),
        ("run", &["devices", "timeout"]),
    ]),
    ("Save and compare machines", &[
        ("save", &["devices", "timeout", "demo", "run"]),
        ("diff", ALL),
        ("table", ALL),
        ("common", ALL),
    ]),
    ("Set up your shell and tools", &[
        ("completions", &[]),
        ("man", &[]),
        ("schema", &[]),
    ]),
];

/// The visible commands under their groups' titles. A group without commands is left out.
pub fn groups(definition: &Command) -> Vec<(&'static str, Vec<&Command>)> {
    let mut groups = Vec::new();
    for (title, rows) in GROUPS {
        let commands = rows
            .iter()
            .filter_map(|(name, _)| definition.find_subcommand(name));
        groups.push((*title, commands.collect::<Vec<_>>()));
    }
    let ungrouped = definition
        .get_subcommands()
        .filter(|command| !command.is_hide_set() && options_in_table(command).is_none());
    groups.push((UNGROUPED, ungrouped.collect()));
    groups.retain(|(_, commands)| !commands.is_empty());
    groups
}

fn options_in_table(command: &Command) -> Option<OptionIds> {
    let mut rows = GROUPS.iter().flat_map(|(_, rows)| *rows);
    let (_, options) = rows.find(|(name, _)| *name == command.get_name())?;
    Some(options)
}

fn applies(option: &Arg, command: &Command) -> bool {
    options_in_table(command).is_none_or(|ids| ids.contains(&option.get_id().as_str()))
}

/// The common options, but for those that the command defines in a way of its own.
fn inherited_options<'a>(definition: &'a Command, command: &Command) -> Vec<&'a Arg> {
    let is_redefined = |option: &Arg| {
        let mut own = command.get_arguments();
        own.any(|own| own.get_id() == option.get_id())
    };
    definition
        .get_arguments()
        .filter(|option| option.is_global_set() && !is_redefined(option))
        .collect()
}

pub fn common_options_of<'a>(definition: &'a Command, command: &Command) -> Vec<&'a Arg> {
    let mut options = inherited_options(definition, command);
    options.retain(|option| applies(option, command));
    options
}

/// Gives the definition the help that this module describes. It parses just as before.
pub fn arrange(definition: Command) -> Command {
    let template = template(&definition);
    let options = definition.get_arguments().cloned();
    let options_alone = Command::new("options").args(options);
    definition
        .help_template(template)
        .mut_subcommands(|command| hide_inapplicable_options(command, &options_alone))
}

/// A command's own copy of a common option takes the place of the one that it would inherit.
fn hide_inapplicable_options(mut command: Command, definition: &Command) -> Command {
    for option in inherited_options(definition, &command) {
        if !applies(option, &command) {
            command = command.arg(option.clone().hide(true));
        }
    }
    command
}

/// clap can list commands only under a single heading, so the list is written into its template.
fn template(definition: &Command) -> String {
    let heading = definition.get_styles().get_header();
    let literal = definition.get_styles().get_literal();
    let mut template = String::from("{about-with-newline}\n{usage-heading} {usage}\n");
    // Writing to a string cannot fail.
    for (title, commands) in groups(definition) {
        let _ = writeln!(template, "\n{heading}{title}:{heading:#}");
        for command in commands {
            let name = command.get_name();
            let about = command.get_about().cloned().unwrap_or_default();
            let _ = writeln!(template, "  {literal}{name:<11}{literal:#}  {about}");
        }
    }
    let _ = write!(
        template,
        "\nRun `clexplore COMMAND --help` to see a command's options and examples.\n\n\
         {heading}Arguments:{heading:#}\n{{positionals}}\n\n\
         {heading}Options:{heading:#}\n{{options}}{{after-help}}"
    );
    template
}
