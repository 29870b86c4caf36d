//! What the repository says about the program is what the program does.

use std::fs;

use regex_lite::Regex;

use super::run;
use crate::support::{Machine, Runnable, project};

#[test]
fn the_schema_is_printed() {
    let kept = fs::read_to_string(project("assets/schema.json")).unwrap();
    assert!(run("clexplore schema").exits(0).stdout == kept);
}

#[test]
fn the_examples_of_commands_print_what_they_show() {
    [
        "README.md",
        "docs/commands.md",
        "docs/fleets.md",
        "docs/audit.md",
    ]
    .into_iter()
    .for_each(run_examples);
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs jq")]
fn the_examples_of_json_print_what_they_show() {
    run_examples("docs/json.md");
}

/// Runs each `$` line of a page's `console` blocks, all in one folder.
fn run_examples(page: &str) {
    let text = fs::read_to_string(project(page)).unwrap();
    let machine = Machine::new();
    let examples = examples_in(&text);
    assert!(!examples.is_empty(), "{page}");
    for example in examples {
        let (line, shown) = example.split_once('\n').unwrap_or((example, ""));
        let run = machine.shell(line).run();
        assert!(
            run.code < 2 && fits(shown.trim_end(), run.stdout.trim_end()),
            "{page}: {line}: {run:#?}"
        );
    }
}

/// Each example is a command line, followed by what it prints.
fn examples_in(page: &str) -> Vec<&str> {
    let mut examples = Vec::new();
    for rest in page.split("```console\n$ ").skip(1) {
        let (block, _) = rest.split_once("```").unwrap();
        examples.extend(block.split("\n$ "));
    }
    examples
}

/// In what the page shows, a line `…` stands for any number of lines.
fn fits(shown: &str, printed: &str) -> bool {
    let Some((before_gap, after_gap)) = shown.split_once('…') else {
        return shown == printed;
    };
    let Some(rest) = printed.strip_prefix(before_gap.trim_end_matches(' ')) else {
        return false;
    };
    let line_starts = rest.match_indices('\n').map(|(position, _)| position + 1);
    let mut gap_ends = [0, rest.len()].into_iter().chain(line_starts);
    gap_ends.any(|end| fits(after_gap.trim_start_matches('\n'), &rest[end..]))
}

#[test]
fn every_link_of_the_manual_leads_somewhere() {
    let link = Regex::new(r"\]\(([^)#]*)#?([^)]*)\)").unwrap();
    let entries = fs::read_dir(project("docs")).unwrap();
    let pages = entries.map(|entry| entry.unwrap().path());
    let mut links = 0;
    for page in pages.chain(["README.md", "CHANGELOG.md"].map(project)) {
        for found in link.captures_iter(&fs::read_to_string(&page).unwrap()) {
            let target = match &found[1] {
                "" => page.clone(),
                relative => page.parent().unwrap().join(relative),
            };
            let text = fs::read_to_string(target).unwrap_or_default();
            let has_heading = text.lines().any(|line| anchor_of(line) == found[2]);
            let is_there = !text.is_empty() && (found[2].is_empty() || has_heading);
            assert!(is_there, "{}: {}", page.display(), &found[0]);
            links += 1;
        }
    }
    assert!(links > 30, "{links}");
}

/// The name by which a link finds a heading. Any other line has none.
fn anchor_of(line: &str) -> String {
    let title = line.strip_prefix('#').unwrap_or_default();
    let words = title.trim_start_matches(['#', ' ']).to_lowercase();
    words.replace(' ', "-").replace([',', '`'], "")
}
