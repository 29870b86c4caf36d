//! Wrong usage, closed pipes, and what is generated for shells and for man.

use super::run;

#[test]
fn a_slip_gets_the_nearest_right_form() {
    for (arguments, suggestion) in [
        ("lst", "clexplore list"),
        ("show --breif", "--brief"),
        ("-pdz", "did you mean -pds?"),
        ("--num-platform", "did you mean --num-platforms?"),
        ("--brief", "clexplore show --brief"),
        (
            "get max-compute-unit",
            "did you mean CL_DEVICE_MAX_COMPUTE_UNITS",
        ),
        ("get nme", "did you mean CL_DEVICE_NAME?"),
        ("diff --ignore drivr-version h200.json", "CL_DRIVER_VERSION"),
        ("list --timeout 0", "more than 0"),
        ("list --demo h200.json", "give one"),
        ("list -d ''", "expected P:D"),
        ("vendors", "it is a folder"),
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
fn the_man_page_has_every_command() {
    let help = run("clexplore -h").exits(0).prints("Examples:").stdout;
    let commands = help
        .lines()
        .skip_while(|line| *line != "Commands:")
        .skip(1)
        .map_while(|line| line.split_whitespace().next());
    let page = run("clexplore man")
        .exits(0)
        .prints(r"\-\-no\-self\-test")
        .prints("EXIT STATUS")
        .stdout;
    assert_eq!(
        commands
            .filter(|name| page.contains(&format!(".SS {name}\n")))
            .count(),
        11
    );
    run("clexplore --version").prints(env!("CARGO_PKG_VERSION"));
}
