//! What the right pane and the popups show that is not the table.

use super::app::{App, Examination, Shown, Source};
use super::keymap::KEYMAP;
use super::tree::{DeviceId, Node};
use crate::analysis::doctor::diagnose;
use crate::model::Value;
use crate::present::table::Key;
use crate::present::{Block, Text, Tone, doctor, machine, notes};

/// The title and the contents for the node under the cursor.
pub fn page(app: &App) -> (String, Vec<Block>) {
    let source = &app.sources[app.current_source()];
    let (title, blocks) = match app.tree.node() {
        Some(Node::About(_)) => return (source.title(), machine::about(&source.snapshot)),
        Some(Node::Problem(_, position)) => {
            let problem = machine::problems(&source.snapshot)
                .into_iter()
                .nth(position);
            let mut blocks = problem
                .map(|problem| problem.document(&source.snapshot))
                .unwrap_or_default();
            blocks.push(Block::Paragraph(Tone::Faint.of(
                "Diagnosis, further down the tree, looks for the cause and the fix.",
            )));
            ("Problem", blocks)
        }
        Some(Node::Diagnosis(_)) => ("Diagnosis", diagnosis(source)),
        Some(Node::Sample(_)) => (
            "Sample",
            vec![Block::paragraph(
                "Enter opens a capture of a real machine with a GPU and a CPU, to look around in.",
            )],
        ),
        _ => (
            "",
            vec![Block::Paragraph(Tone::Faint.of("Loading the drivers…"))],
        ),
    };
    (title.to_owned(), blocks)
}

fn diagnosis(source: &Source) -> Vec<Block> {
    let offer = match &source.examination {
        Examination::Running(doing) => {
            return vec![Block::paragraph(format!(
                "Examining this machine: {doing}…"
            ))];
        }
        Examination::NotAsked if source.is_live => {
            "Enter runs the diagnosis: it follows the chain from the GPU to a kernel \
            that runs on each device, and changes nothing."
        }
        _ => {
            return match diagnose(&source.snapshot, &[]) {
                Ok(diagnosis) => doctor::document(&diagnosis, doctor::Notes::Brief),
                Err(error) => vec![Block::paragraph(format!("There is no diagnosis: {error}."))],
            };
        }
    };
    let mut blocks = vec![Block::Paragraph(Tone::Title.of(offer))];
    if !source.is_probing && !source.snapshot.has_devices() {
        blocks.splice(..0, machine::why_empty(&source.snapshot, true));
        blocks.push(Block::paragraph(
            "To look around without OpenCL, open the sample machine in the tree.",
        ));
    }
    blocks
}

pub fn help() -> Vec<Block> {
    let keys = KEYMAP.iter().map(|binding| {
        vec![
            Tone::Title.of(binding.key_names().join(" ")),
            Tone::Plain.of(binding.help),
        ]
    });
    vec![Block::Table(
        vec!["Key".into(), "Action".into()],
        keys.collect(),
    )]
}

/// A device's name, with its source's where there are several.
pub fn column_title(app: &App, id: DeviceId) -> Vec<String> {
    let source = (app.sources.len() > 1).then(|| app.sources[id.source].title());
    source
        .into_iter()
        .chain(app.device(id).map(machine::device_title))
        .collect()
}

/// The selected row with nothing cut, and a line for each item of a list.
pub fn whole_row(app: &App) -> Option<Vec<Block>> {
    let row = app.table.selected()?;
    let subjects = app.subjects();
    let note = notes::note(row, &subjects, app.view);
    let mut blocks = vec![
        Block::title(row.label.clone()),
        Block::Paragraph(Tone::Faint.of(note.heading)),
    ];
    blocks.push(Block::paragraph(note.meaning));
    for (column, (subject, cell)) in subjects.iter().zip(&row.cells).enumerate() {
        if let Shown::Devices(ids) = &app.shown
            && ids.len() > 1
        {
            blocks.push(Block::heading(column_title(app, ids[column]).join(" · ")));
        }
        let items: Vec<Text> = match &row.key {
            Key::Query(id) => match subject.value(*id) {
                Some(Value::Names(names)) => names
                    .iter()
                    .map(|name| notes::item(*id, name, app.view))
                    .collect(),
                Some(Value::NameVersions(items)) => items
                    .iter()
                    .map(|it| format!("{} {}", it.name, it.version).into())
                    .collect(),
                _ => Vec::new(),
            },
            _ => Vec::new(),
        };
        if items.is_empty() {
            blocks.push(Block::Paragraph(cell.clone()));
        }
        blocks.extend(
            items
                .into_iter()
                .map(|item| Block::item(Tone::Faint, "•", item)),
        );
    }
    Some(blocks)
}
