//! Wrong usage, closed pipes, and what is generated for shells and for man.

use super::run;
use crate::support::project;

#[test]
fn a_slip_gets_the_nearest_right_form() {
    for (arguments, suggestion) in [
        ("lst", "clexplore list"),
        ("show --breif", "--brief"),
        (
            "get max-compute-unit",
            "did you mean CL_DEVICE_MAX_COMPUTE_UNITS",
        ),
        ("get nme", "did you mean CL_DEVICE_NAME?"),
        ("diff --ignore drivr-version h200.json", "CL_DRIVER_VERSION"),
        ("list --timeout 0", "more than 0"),
        ("list --demo h200.json", "give one"),
        ("list -d ''", "expected P:D"),
        ("list vendors", "it is a folder"),
        ("--brief", "clexplore show --brief"),
        ("--format json list", "clexplore list --format"),
        ("--kernel=k.cl list", "stands before the command"),
        ("-l show", "cannot read show"),
        ("-pds --json", "no JSON form"),
        ("diff", "nothing to compare"),
        ("missing.txt", "cannot read missing.txt"),
    ] {
        assert_eq!(
            run(&format!("clexplore {arguments}"))
                .exits(2)
                .says(suggestion)
                .stdout,
            ""
        );
    }
}

#[test]
fn a_closed_pipe_ends_the_program_quietly() {
    let closed =
        run("set -o pipefail; clexplore show --all --deep --json h200.json | head -c 1").exits(0);
    assert_eq!((&*closed.stdout, &*closed.stderr), ("{", ""));
    run("clexplore show h200.json > /dev/full")
        .exits(2)
        .says("cannot write the output");
}

#[test]
fn completions_offer_query_names() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        run(&format!("clexplore completions {shell}"))
            .exits(0)
            .prints("max-compute-units")
            .omits("oclinfo'");
    }
    let complete = "source <(clexplore completions bash); COMP_WORDS=(clexplore get max-comp); COMP_CWORD=2; \
        _clexplore clexplore max-comp get; echo ${COMPREPLY[*]}";
    assert_eq!(run(complete).stdout, "max-compute-units\n");
}

#[test]
fn a_file_before_the_command_is_never_ignored() {
    for arguments in [
        "h200.json list",
        "h200.json -c list",
        "absent.json -d gpu check gpu",
        "- --json show",
    ] {
        run(&format!("clexplore {arguments}"))
            .exits(2)
            .says("stands before the command");
    }
}

#[test]
fn options_before_the_command_add_to_those_after_it() {
    let units = run("clexplore -cd gpu get max-compute-units -d cpu h200.json").stdout;
    assert_eq!(units, "132\n16\n");
    run("clexplore -d list list h200.json")
        .exits(1)
        .says("matches 'list'");
}

#[test]
fn a_report_that_is_named_like_a_command_can_be_opened() {
    run("mv h200.json list; clexplore -l list")
        .exits(0)
        .prints("NVIDIA H200");
    run("mv h200.json list; clexplore ./list")
        .exits(0)
        .prints("NVIDIA H200");
}

/// The commands that the help lists under its headings.
fn commands_in_help() -> Vec<String> {
    let help = run("clexplore -h").exits(0).prints("Examples:").stdout;
    let after_usage = help.lines().skip_while(|line| !line.ends_with(':'));
    after_usage
        .take_while(|line| *line != "Arguments:")
        .filter_map(|line| line.strip_prefix("  ")?.split(' ').next())
        .map(String::from)
        .collect()
}

#[test]
fn the_man_page_and_the_manual_have_every_command_of_the_help() {
    let commands = commands_in_help();
    assert!(commands.len() >= 11, "{commands:?}");
    let page = run("clexplore man")
        .exits(0)
        .prints(r"\-\-no\-self\-test")
        .prints("EXIT STATUS")
        .stdout;
    let manual = std::fs::read_to_string(project("docs/commands.md")).unwrap();
    for name in commands {
        assert!(page.contains(&format!(".SS {name}\n")), "{name}");
        assert!(manual.contains(&format!("| `{name}` |")), "{name}");
    }
    run("clexplore --version").prints(env!("CARGO_PKG_VERSION"));
}

#[test]
fn a_command_lists_the_options_that_apply_and_accepts_the_others() {
    run("clexplore explain --help")
        .prints("--json")
        .omits("--device")
        .omits("--timeout");
    run("clexplore help save")
        .prints("--device")
        .omits("--bytes");
    run("clexplore explain -5 -d gpu --timeout 3 --demo -c").exits(0);
    run("clexplore --bytes --timeout 3 schema -d gpu").exits(0);
    let offered = |command: &str| {
        run(&format!(
            "source <(clexplore completions bash); COMP_WORDS=(clexplore {command} --de); \
             COMP_CWORD=2; _clexplore clexplore --de {command}; echo ${{COMPREPLY[*]}}"
        ))
        .stdout
    };
    assert_eq!(offered("show"), "--deep --device --demo\n");
    assert_eq!(offered("man"), "\n");
}
