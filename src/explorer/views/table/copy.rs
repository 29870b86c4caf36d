//! What `y` and `Y` copy of the table.

use super::cells::{self, Column};
use super::{Topic, titles};
use crate::document::rows::{BuildRow, RowKey};
use crate::document::{Block, Span, Text, Tone, count, machine};
use crate::explorer::app::App;
use crate::explorer::copy::{Clipping, exact_text};
use crate::explorer::outline::{Entry, Role, speed};
use crate::explorer::sheet::SheetColumn;
use crate::explorer::wording::UNLIMITED;
use crate::explorer::{builds, notices, report, row_kinds};
use crate::redact::Redactor;

/// The exact values of the selected row.
pub fn selection(app: &App) -> Option<Clipping> {
    let entry = app.table.selected()?;
    let row = app.table.selected_row()?;
    if matches!(row.key, RowKey::Build(BuildRow::Status | BuildRow::Log, _)) {
        return builds::logs::clipping(app);
    }
    let columns = (0..row.cells.len()).map(Column::At);
    let values: Vec<String> = match (&entry.role, row.key.capability()) {
        (Role::Digest(..), _) => {
            let phrases = columns.map(|column| cells::phrase(entry, column, UNLIMITED, app));
            phrases.map(|phrase| phrase.spelled().to_string()).collect()
        }
        // For an extension, its name is what people want to paste.
        (_, Some(_)) => vec![row.label(app.view).to_string()],
        _ => row
            .cells
            .iter()
            .map(|cell| exact_text(cell, app.view))
            .collect(),
    };
    Some(Clipping::new(values.join("\t"), values.join(", ")))
}

/// The section that the cursor is in, or all that a search or `d` has left.
pub fn document(app: &App, redactor: &mut Redactor) -> Vec<Block> {
    let table = &app.table;
    let mut sources: Vec<usize> = table
        .sheet
        .columns
        .iter()
        .map(|column| column.first.source)
        .collect();
    sources.extend(app.current_source());
    sources.sort_unstable();
    sources.dedup();
    for source in &sources {
        app.sources.list[*source].teach(redactor);
    }

    let mut blocks = vec![Block::title(titles::title(app, UNLIMITED))];
    if let [only] = sources.as_slice() {
        blocks.extend(origin(app, *only));
    }
    let is_narrowed =
        !app.filter.search.is_empty() || (app.filter.differences_only && table.has_columns());
    let section = table.selected().map(|entry| entry.section);
    // Sensors are stale by the time that a report is read. They and the remarks name programs.
    let is_fleeting = |entry: &Entry| {
        matches!(entry.role, Role::Remarks)
            || row_kinds::is_sensed(&table.sheet.rows[entry.row].key)
    };
    let is_wanted =
        |entry: &&Entry| (is_narrowed || Some(entry.section) == section) && !is_fleeting(entry);
    let entries: Vec<&Entry> = table.entries().filter(is_wanted).collect();
    for group in entries.chunk_by(|first, second| first.heading == second.heading) {
        if !group[0].heading.is_empty() {
            blocks.push(Block::heading(&*group[0].heading));
        }
        if matches!(group[0].role, Role::Chart) {
            blocks.push(bandwidth_by_size(app));
            continue;
        }
        let rows = group.iter().map(|entry| row_of_table(entry, app));
        blocks.push(Block::Table(heads(app), rows.collect()));
    }
    if let Some(program) = builds::logs::selected_program(app) {
        blocks.extend(builds::logs::document(app, program));
    }
    if app.sources.list.len() == 1 {
        for problem in notices::shown(app)
            .iter()
            .filter_map(|notice| notice.problem)
        {
            let (marker, tone) = problem.marker();
            blocks.push(Block::item(tone, marker, problem.summary.clone()));
        }
    }
    blocks
}

/// The chart, as a table with a row for each point.
fn bandwidth_by_size(app: &App) -> Block {
    let mut rows = Vec::new();
    for column in &app.table.sheet.columns {
        for point in speed::bandwidth_by_size(column) {
            let texts = [
                column.model.clone(),
                speed::spell_size(point.bytes),
                speed::spell_bandwidth(point.bytes_per_second),
            ];
            rows.push(texts.map(|text| Tone::Plain.of(text)).to_vec());
        }
    }
    Block::Table(
        ["Device", "Size", "Bandwidth"].map(Text::from).to_vec(),
        rows,
    )
}

/// Says which platform and which system the values come from, as far as that is known.
fn origin(app: &App, source: usize) -> Option<Block> {
    let mut facts = Vec::new();
    if let Topic::Devices(places) = &app.table.topic
        && let [only] = places.as_slice()
        && let Some(platform) = app.sources.platform(source, only.platform)
    {
        facts.push(format!("Platform: {}.", machine::name(platform)));
    }
    let system = &app.sources.list[source].health.system;
    facts.extend(system.iter().map(|system| format!("System: {system}.")));
    (!facts.is_empty()).then(|| Block::paragraph(facts.join(" ")))
}

fn columns(app: &App) -> impl Iterator<Item = Column> {
    let sheet = &app.table.sheet;
    let all = sheet.common.as_ref().map(|_| Column::All);
    all.into_iter()
        .chain((0..sheet.columns.len().max(1)).map(Column::At))
}

fn heads(app: &App) -> Vec<Text> {
    let sheet = &app.table.sheet;
    let head = |column| match (column, &sheet.common) {
        (Column::All, Some(common)) => format!("All {}", count(common.devices, "device")),
        (Column::At(position), _) if app.table.has_columns() => {
            head_without_hosts(&sheet.columns[position])
        }
        _ => "Value".to_owned(),
    };
    let mut heads = vec![Text::from("Attribute")];
    heads.extend(columns(app).map(head).map(Text::from));
    heads
}

fn head_without_hosts(column: &SheetColumn) -> String {
    let head = format!("{} · {} · {}", column.model, column.kind, column.platform);
    match column.devices {
        1 => head,
        devices => format!("{devices} × {head}"),
    }
}

fn row_of_table(entry: &Entry, app: &App) -> Vec<Span> {
    let sheet = &app.table.sheet;
    let key = &sheet.rows[entry.row].key;
    let label = match key {
        // A stray line of a pasted report can hold anything, in its label too.
        RowKey::OtherLine(_) => report::WITHHELD.into(),
        _ => cells::label(entry, sheet, app.view),
    };
    let mut row = vec![Tone::Plain.of(label)];
    for column in columns(app) {
        row.push(Tone::Plain.of(if row_kinds::is_private(key) {
            report::WITHHELD.into()
        } else {
            cells::phrase(entry, column, UNLIMITED, app).spelled()
        }));
    }
    row
}
