//! The documents that the right pane shows in the table's place, and the help.

use super::app::App;
use super::keymap::KEYMAP;
use super::notices;
use super::sources::{OpenedSource, Phase, SourceKind};
use super::tree::TreeNode;
use super::views::page::Page;
use crate::doctor::{self, diagnose};
use crate::document::{Block, Text, Tone, View, machine};
use crate::report::show;
use crate::snapshot::Snapshot;

#[rustfmt::skip]
const SIGNS: [(&str, &str); 4] = [
    ("✓ ✗", "yes and no; in the tree, whether a test kernel ran on the device"),
    ("!", "a problem: a value breaks a rule of the specification, or a kernel cannot launch"),
    ("≠", "the marked devices differ in this row"),
    ("*", "unlike most devices of its model"),
];

/// The page for the node under the cursor.
pub fn for_cursor(app: &App) -> Page {
    match app.tree.node() {
        TreeNode::SampleOffer => {
            let offer =
                "Press Enter to look around in a capture of a real machine with a GPU and a CPU.";
            Page::new("Sample", vec![Block::paragraph(offer)])
        }
        node => match node.source() {
            Some(source) => of_source(&app.sources.list[source], node, app),
            None => Page::new("Overview", overview_without_devices(app)),
        },
    }
}

/// The page for a node that lies within this source.
pub fn of_source(source: &OpenedSource, node: TreeNode, app: &App) -> Page {
    match node {
        TreeNode::Source(_) => Page::new(source.title(), about(app, source)),
        TreeNode::Problem { position, .. } => {
            let problem = source.health.problems.get(position);
            let blocks = problem.map(|problem| problem.document.clone());
            Page::new("Problem", blocks.unwrap_or_default())
        }
        _ => Page::new("Diagnosis", diagnosis(source)),
    }
}

/// The problems of several machines, without saying which machine has them.
pub fn problems_without_hosts(app: &App) -> Page {
    let mut blocks = Vec::new();
    for problem in notices::all(app).filter_map(|notice| notice.problem) {
        let (marker, tone) = problem.marker();
        blocks.push(Block::item(tone, marker, problem.summary.clone()));
    }
    Page::new("No OpenCL device was found", blocks)
}

pub fn faint(text: impl Into<Text>) -> Block {
    Block::Paragraph(Tone::Faint.of(text))
}

fn about(app: &App, source: &OpenedSource) -> Vec<Block> {
    let Some(snapshot) = &source.snapshot else {
        let reasons = source.health.warnings.iter();
        return reasons
            .map(|reason| Block::item(Tone::Warning, "!", reason.clone()))
            .collect();
    };
    let mut blocks = Vec::new();
    // Beside other sources its devices may be folded away, so they are listed here.
    if app.sources.list.len() > 1 {
        for problem in &source.health.problems {
            let (marker, tone) = problem.marker();
            blocks.push(Block::item(tone, marker, problem.summary.clone()));
        }
        blocks.push(Block::heading("Devices"));
        blocks.extend(device_items(snapshot, app.view));
    }
    blocks.extend(machine::about(snapshot));
    blocks
}

fn device_items(snapshot: &Snapshot, view: View) -> Vec<Block> {
    if !snapshot.has_devices() {
        return vec![faint("There are none.")];
    }
    let item = |at| {
        let text = machine::device_line(at) + &show::view::device_facts(at, view);
        Block::item(Tone::Faint, "·", text)
    };
    snapshot.devices().map(item).collect()
}

fn overview_without_devices(app: &App) -> Vec<Block> {
    if app.sources.file_progress().is_some() {
        return vec![faint("Reading the files…")];
    }
    if !app.sources.is_settled() {
        return vec![faint("Loading the drivers…")];
    }
    let mut blocks = vec![Block::Paragraph(
        Tone::Title.of("No OpenCL device was found."),
    )];
    for notice in notices::all(app) {
        let (marker, tone) = notice.marker;
        match (notice.problem, notice.hosts) {
            (Some(problem), None) => blocks.extend(problem.document.iter().cloned()),
            (_, Some(hosts)) => {
                let text = format!("{hosts}: {}", notice.summary);
                blocks.push(Block::item(tone, marker, text));
            }
            (None, None) => blocks.push(Block::item(tone, marker, notice.summary.clone())),
        }
    }
    if let [only] = app.sources.list.as_slice()
        && let Some(snapshot) = &only.snapshot
    {
        let is_live = only.kind == SourceKind::ThisMachine;
        if only.health.problems.is_empty() {
            blocks.extend(doctor::why_empty(snapshot, is_live));
        }
        if is_live {
            let offer = "To look around without OpenCL, open the sample machine in the tree.";
            blocks.push(Block::Verdict(Tone::Plain.of(offer)));
        }
    }
    blocks
}

fn diagnosis(source: &OpenedSource) -> Vec<Block> {
    let snapshot = match (&source.phase, &source.snapshot) {
        (Phase::Examining(doing), _) => {
            return vec![Block::paragraph(format!(
                "Examining this machine. {doing}…"
            ))];
        }
        (Phase::Listed, _) => return vec![faint("Examining this machine…")],
        (Phase::Probing(_), _) | (_, None) => return vec![faint("Asking the drivers…")],
        (_, Some(snapshot)) => snapshot,
    };
    let mut blocks = Vec::new();
    if source.kind == SourceKind::ThisMachine {
        blocks.push(faint("Enter runs the diagnosis again. It changes nothing."));
    }
    // The document starts with a title, which the pane has already.
    let document = doctor::view::document(&diagnose(snapshot, &[]), doctor::view::Notes::Brief);
    blocks.extend(document.into_iter().skip(1));
    blocks
}

pub fn help() -> Page {
    let row = |keys: &str, meaning: &str| vec![Tone::Title.of(keys), Tone::Plain.of(meaning)];
    let keys = KEYMAP
        .iter()
        .map(|binding| row(&binding.key_names().join(" "), binding.help));
    let signs = SIGNS.iter().map(|(sign, meaning)| row(sign, meaning));
    let blocks = vec![
        Block::Table(vec!["Key".into(), "Action".into()], keys.collect()),
        Block::Table(vec!["Sign".into(), "Meaning".into()], signs.collect()),
    ];
    Page::new("Help", blocks)
}
