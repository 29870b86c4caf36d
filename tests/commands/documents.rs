//! What the repository says about the program is what the program does.

use std::fs;

use super::run;
use crate::support::{Machine, Runnable, project};

#[test]
fn the_schema_is_that_of_the_types() {
    let kept = fs::read_to_string(project("assets/schema.json")).unwrap();
    assert!(
        run("clexplore schema").exits(0).stdout == kept,
        "run: cargo run -- schema > assets/schema.json"
    );
}

#[test]
fn the_examples_of_commands_print_what_they_show() {
    ["docs/commands.md", "docs/fleets.md"]
        .into_iter()
        .for_each(run_examples);
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs jq")]
fn the_examples_of_json_print_what_they_show() {
    run_examples("docs/json.md");
}

/// Runs each `$` line of a page's `console` blocks, in one folder. A line `…` stands for any number of lines.
fn run_examples(page: &str) {
    let (text, desk) = (fs::read_to_string(project(page)).unwrap(), Machine::new());
    let blocks = text
        .split("```console\n$ ")
        .skip(1)
        .map(|rest| rest.split("```").next().unwrap());
    let examples: Vec<_> = blocks.flat_map(|block| block.split("\n$ ")).collect();
    assert!(!examples.is_empty(), "{page}");
    for example in examples {
        let (line, shown) = example.split_once('\n').unwrap_or((example, ""));
        let run = desk.shell(line).run();
        assert!(
            run.code < 2 && fits(shown.trim_end(), run.stdout.trim_end()),
            "{page}: {line}: {run:#?}"
        );
    }
}

fn fits(shown: &str, printed: &str) -> bool {
    let Some((start, rest)) = shown.split_once('…') else {
        return shown == printed;
    };
    let (start, rest) = (start.trim_end_matches(' '), rest.trim_start_matches('\n'));
    printed.strip_prefix(start).is_some_and(|printed| {
        let line_starts = printed.match_indices('\n').map(|(at, _)| at + 1);
        [0, printed.len()]
            .into_iter()
            .chain(line_starts)
            .any(|at| fits(rest, &printed[at..]))
    })
}
