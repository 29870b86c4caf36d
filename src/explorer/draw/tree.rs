//! Draws the tree of the left pane.

use ratatui::style::Style;

use super::canvas::{Canvas, scroll_to_cursor};
use crate::document::{Span, Tone, machine};
use crate::explorer::app::{App, Pane};
use crate::explorer::geometry::ClickTarget;
use crate::explorer::health;
use crate::explorer::phrase::sign;
use crate::explorer::sources::{Phase, SourceKind};
use crate::explorer::theme::Theme;
use crate::explorer::tree::{TreeNode, TreeRow};
use crate::explorer::wording::{fitting, shortened_hosts};
use crate::snapshot::DevicePlace;

/// The columns before a row's label, for the cursor and a marker.
const MARKERS_WIDTH: usize = 3;
/// With less room than this for its name, an empty platform gives its reason in one word.
const SHORTEST_NAME: usize = 11;

pub fn draw(canvas: &mut Canvas, app: &mut App) {
    let has_focus = app.focus == Pane::Tree;
    app.geometry.tree = canvas.area;

    let total = app.tree.rows.len();
    let top = scroll_to_cursor(app.tree.top, app.tree.cursor, total, canvas.height());
    app.tree.top = top;
    for (y, position) in (top..total).take(canvas.height()).enumerate() {
        draw_row(canvas, y, app.tree.rows[position], app);
        app.geometry
            .on_click(canvas.lines(y, 1), ClickTarget::TreeRow(position));
        if position == app.tree.cursor {
            canvas.write(0, y, "▶", app.theme.accent());
            canvas.highlight(y, 1, has_focus);
        }
    }
    canvas.scrollbar(top, canvas.height(), total);
}

fn draw_row(canvas: &mut Canvas, y: usize, row: TreeRow, app: &mut App) {
    let matches = match row.node {
        TreeNode::Device(place) => app.count_matches(place),
        _ => None,
    };
    let sign = match matches {
        Some(0) => Tone::Faint.of(" 0 "),
        Some(matches) => Tone::Title.of(format!(" {matches} ")),
        None => trouble_sign(row, app),
    };
    let sign_x = canvas.width().saturating_sub(sign.text.width());
    canvas.write(sign_x, y, &sign.text, app.theme.tone(sign.tone));

    let marker = marker(row, app);
    canvas.write(1 + row.depth, y, &marker.text, app.theme.tone(marker.tone));
    let x = MARKERS_WIDTH + row.depth;
    let room = sign_x.saturating_sub(x);
    let label = match row.node {
        TreeNode::Overview => Tone::Title.of("Overview"),
        TreeNode::Source(source) => source_label(source, room, app),
        TreeNode::Platform { source, index } => platform_label(source, index, room, app),
        TreeNode::Device(place) => {
            let style = if matches == Some(0) {
                Theme::FAINT
            } else {
                Theme::PLAIN
            };
            let area = canvas.rect(x, y, room, 1);
            return draw_device(&mut canvas.at(area), place, style, app);
        }
        TreeNode::Problem { source, position } => {
            let problem = &app.sources.list[source].health.problems[position];
            Tone::Plain.of(problem.label.clone())
        }
        TreeNode::Diagnosis(_) => Tone::Plain.of("Diagnosis"),
        TreeNode::SampleOffer => Tone::Plain.of("Open a sample"),
    };
    canvas.write(
        x,
        y,
        &label.text.cut_after_word(room),
        app.theme.tone(label.tone),
    );
}

/// Such as `0:0 ✓ RTX 3050`, and the kind of device if there is room to spare.
fn draw_device(canvas: &mut Canvas, place: DevicePlace, style: Style, app: &App) {
    let Some(device) = app.sources.loaded_device(place) else {
        return;
    };
    let address = format!("{}:{} ", place.platform, place.device);
    let x = canvas.write(0, 0, &address, Theme::FAINT);
    let (verdict, verdict_style) = match health::works(device) {
        Some(works) => (sign(works), app.theme.answer(works)),
        None if app.sources.list[place.source].awaits_self_test() => ("…", Theme::FAINT),
        None => ("·", Theme::FAINT),
    };
    let x = canvas.write(x, 0, verdict, verdict_style) + 1;

    let model = machine::model_name(device);
    let kind = format!(
        " {} ",
        machine::device_type(device).replace("accelerator", "ACC")
    );
    let mut room = canvas.width().saturating_sub(x);
    let shows_counts = !app.filter.search.is_empty();
    if !shows_counts && room >= kind.len() + SHORTEST_NAME.max(machine::shortest(&model).width()) {
        room -= kind.len();
        canvas.write(x + room, 0, &kind, Theme::FAINT);
    }
    canvas.write(x, 0, &machine::shortened(&model, room), style);
}

/// For one of several sources, a sign that something is wrong with it.
fn trouble_sign(row: TreeRow, app: &App) -> Span {
    let TreeNode::Source(source) = row.node else {
        return Span::default();
    };
    let health = &app.sources.list[source].health;
    match health.problems.first() {
        _ if row.folded.is_none() => Span::default(),
        Some(problem) => {
            let (marker, tone) = problem.marker();
            tone.of(format!(" {marker}"))
        }
        None if !health.warnings.is_empty() => Tone::Warning.of(" !"),
        None => Span::default(),
    }
}

fn marker(row: TreeRow, app: &App) -> Span {
    let health = |source: usize| &app.sources.list[source].health;
    match (row.node, row.folded) {
        (_, Some(true)) => Tone::Faint.of("▸"),
        (_, Some(false)) => Tone::Faint.of("▾"),
        (TreeNode::Device(place), _) if app.marks.contains(&place) => Tone::Title.of("●"),
        (TreeNode::Problem { source, position }, _) => {
            let (marker, tone) = health(source).problems[position].marker();
            tone.of(marker)
        }
        (TreeNode::Source(source), _) if !health(source).warnings.is_empty() => {
            Tone::Warning.of("!")
        }
        _ => Span::default(),
    }
}

fn source_label(source: usize, room: usize, app: &App) -> Span {
    let opened = &app.sources.list[source];
    if app.sources.list.len() == 1 {
        return Tone::Plain.of(match opened.kind {
            SourceKind::ThisMachine => fitting(["Loader and drivers", "Loader, drivers"], room),
            SourceKind::File | SourceKind::Sample => "About this report".into(),
        });
    }
    let name = shortened_hosts(opened.title_within(room), room);
    match opened.phase {
        Phase::Unread => Tone::Faint.of(name),
        _ if app.sources.is_one_of_many_files(source) => Tone::Plain.of(name),
        _ => Tone::Title.of(name),
    }
}

fn platform_label(source: usize, index: usize, room: usize, app: &App) -> Span {
    let Some(platform) = app.sources.platform(source, index) else {
        return Span::default();
    };
    let name = machine::name(platform);
    if !platform.devices.is_empty() {
        return Tone::Plain.of(machine::short_platform_name(name, room));
    }
    let empty = app.sources.list[source].health.why_empty(index);
    let [reason, one_word] = empty.map_or(["no devices", "empty"], |empty| empty.reasons);
    let shortest_name = name.len().min(SHORTEST_NAME);
    let fits = shortest_name + ": ".len() + reason.len() <= room;
    let reason = format!(": {}", if fits { reason } else { one_word });
    let name = machine::short_platform_name(name, room.saturating_sub(reason.len()));
    Tone::Faint.of(format!("{name}{reason}"))
}
