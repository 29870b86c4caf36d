//! The documents that the right pane shows in the table's place, and those of the popups.

use super::app::App;
use super::keymap::KEYMAP;
use super::notices;
use super::sources::{OpenedSource, Phase, SourceKind};
use super::tree::TreeNode;
use crate::analysis::audit::Violation;
use crate::analysis::doctor::diagnose;
use crate::model::{Snapshot, Value};
use crate::present::sheet::SheetColumn;
use crate::present::table::{AttributeRow, Cell};
use crate::present::{Block, Text, Tone, View, doctor, machine, notes, show, values};

/// How many problems the Overview of machines without devices spells out.
const MOST_PROBLEMS_SPELLED_OUT: usize = 20;

const SIGNS: [(&str, &str); 9] = [
    ("✓ ✗", "yes and no"),
    ("–", "not supported"),
    (
        "↓",
        "the lowest value of its row, unless most columns have it",
    ),
    ("*", "the odd one out"),
    (
        "!",
        "a value in this row breaks a rule of the specification",
    ),
    ("≠", "the marked devices differ in this row"),
    ("≈", "a size that a report rounded"),
    ("≥", "the lowest of slightly different sizes"),
    ("(2?)", "the value is unknown for two of the devices"),
];

pub struct TitledPage {
    pub title: Text,
    pub blocks: Vec<Block>,
}

/// The page for the node under the cursor.
pub fn page(app: &App) -> TitledPage {
    let sources = &app.sources.list;
    let (title, blocks) = match app.tree.node() {
        TreeNode::Source(source) => (sources[source].title(), about(app, &sources[source])),
        TreeNode::Problem { source, position } => {
            let problem = sources[source].health.problems.get(position);
            let blocks = problem.map(|problem| problem.document.clone());
            ("Problem", blocks.unwrap_or_default())
        }
        TreeNode::Diagnosis(source) => ("Diagnosis", diagnosis(&sources[source])),
        TreeNode::SampleOffer => {
            let offer =
                "Press Enter to look around in a capture of a real machine with a GPU and a CPU.";
            ("Sample", vec![Block::paragraph(offer)])
        }
        _ => ("Overview", overview_without_devices(app)),
    };
    TitledPage {
        title: title.into(),
        blocks,
    }
}

fn faint(text: impl Into<Text>) -> Block {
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
        let text = machine::device_line(at) + &show::device_facts(at, view);
        Block::item(Tone::Faint, "·", text)
    };
    snapshot.devices().map(item).collect()
}

fn overview_without_devices(app: &App) -> Vec<Block> {
    if app.sources.batch_progress().is_some() {
        return vec![faint("Reading the files…")];
    }
    if !app.sources.is_settled() {
        return vec![faint("Loading the drivers…")];
    }
    let mut blocks = vec![Block::Paragraph(
        Tone::Title.of("No OpenCL device was found."),
    )];
    for notice in notices::all(app).iter().take(MOST_PROBLEMS_SPELLED_OUT) {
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
            blocks.extend(machine::why_empty(snapshot, is_live));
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
        (Phase::Probing(_), _) | (_, None) => return vec![faint("Asking the drivers…")],
        (_, Some(snapshot)) => snapshot,
    };
    let mut blocks = Vec::new();
    if source.kind == SourceKind::ThisMachine {
        blocks.push(faint("Enter runs the diagnosis again. It changes nothing."));
    }
    match diagnose(snapshot, &[]) {
        Ok(diagnosis) => {
            // The document starts with a title, which the pane has already.
            let document = doctor::document(&diagnosis, doctor::Notes::Brief);
            blocks.extend(document.into_iter().skip(1));
        }
        Err(error) => blocks.push(Block::paragraph(format!("There is no diagnosis: {error}."))),
    }
    blocks
}

pub fn help() -> Vec<Block> {
    let row = |keys: &str, meaning: &str| vec![Tone::Title.of(keys), Tone::Plain.of(meaning)];
    let keys = KEYMAP
        .iter()
        .map(|binding| row(&binding.key_names().join(" "), binding.help));
    let signs = SIGNS.iter().map(|(sign, meaning)| row(sign, meaning));
    vec![
        Block::Table(vec!["Key".into(), "Action".into()], keys.collect()),
        Block::Table(vec!["Sign".into(), "Meaning".into()], signs.collect()),
    ]
}

/// The selected row with nothing cut off, and with a line for each item of a list.
pub fn whole_row(app: &App) -> Option<Vec<Block>> {
    let row = app.table.selected()?;
    let sheet = &app.table.sheet;
    let index = app.table.sheet_index(app.table.cursor);
    let mut blocks = vec![
        Block::title(row.label(app.view)),
        faint(notes::identification(row, app.view)),
        Block::paragraph(notes::explanation(row, app.view)),
    ];
    if let Some(minimum) = app.minimum_for(row) {
        blocks.push(Block::paragraph(format!("{minimum}.")));
    }
    if let Some(common) = &sheet.common {
        let shared = &common.cells[index];
        blocks.push(Block::heading(format!("All {} devices", common.devices)));
        blocks.extend(whole_cell(&shared.cell, app.view));
        if shared.unknown > 0 {
            blocks.push(unknown_for(shared.unknown));
        }
    }
    for (position, cell) in row.cells.iter().enumerate() {
        let column = sheet.columns.get(position);
        if let Some(column) = column.filter(|column| app.has_columns() || column.devices > 1) {
            blocks.push(Block::heading(column_title(column)));
        }
        blocks.extend(whole_cell(cell, app.view));
        if let Some(devices) = sheet.partly_unknown.get(&(index, position)) {
            blocks.push(unknown_for(*devices));
        }
        for (_, violation) in sheet.violations_in(row).filter(|(at, _)| *at == position) {
            blocks.push(broken_rule(violation));
        }
        if let Some(column) = column {
            blocks.extend(self_test_failure(app, row, column));
        }
    }
    Some(blocks)
}

fn broken_rule(violation: &Violation) -> Block {
    let (tone, marker) = if violation.is_error() {
        (Tone::Bad, "!")
    } else {
        (Tone::Faint, "·")
    };
    let sentence = notes::broken_rule("This", violation);
    let text = format!("{sentence} Source: {}.", violation.source);
    Block::item(tone, marker, text)
}

fn unknown_for(devices: usize) -> Block {
    faint(format!("It is unknown for {devices} of them."))
}

fn column_title(column: &SheetColumn) -> String {
    let title = format!("{} · {}", column.model, column.whereabouts);
    match column.devices {
        1 => title,
        devices => format!("{devices} × {title}"),
    }
}

fn whole_cell(cell: &Cell, view: View) -> Vec<Block> {
    let items: Vec<Text> = match cell {
        Cell::Exact(id, Value::Names(names)) => {
            let names = names.iter();
            names.map(|name| notes::item(*id, name, view)).collect()
        }
        Cell::Exact(_, Value::NameVersions(items)) => {
            let spelled = items.iter().map(values::name_and_version);
            spelled.map(Text::from).collect()
        }
        _ => Vec::new(),
    };
    if items.is_empty() {
        return vec![Block::Paragraph(cell.span(view))];
    }
    let bullet = |item| Block::item(Tone::Faint, "•", item);
    items.into_iter().map(bullet).collect()
}

/// In the row of the test kernel, where and how it failed on a column's device.
fn self_test_failure(app: &App, row: &AttributeRow, column: &SheetColumn) -> Vec<Block> {
    let mut blocks = Vec::new();
    if row.key.is_self_test()
        && let Some(device) = app.sources.device(column.last)
        && let Some(test) = &device.self_test
        && let Some(failure) = &test.failure
    {
        let failed = values::failed(failure).text;
        let sentence = format!("While {}: {failed}", test.stage.activity());
        blocks.push(Block::Paragraph(Tone::Bad.of(sentence)));
        blocks.push(Block::code(&test.log));
    }
    blocks
}
