//! Draws the left pane.

use super::canvas::{Canvas, scroll_to_cursor};
use crate::document::{Span, Text, Tone, machine};
use crate::explorer::app::{App, Pane};
use crate::explorer::geometry::ClickTarget;
use crate::explorer::sources::{Phase, SourceKind};
use crate::explorer::theme::Theme;
use crate::explorer::tree::{TreeNode, TreeRow};
use crate::fleet::DevicePlace;

/// The columns before a row's label, for the cursor and a marker.
const MARKERS_WIDTH: usize = 3;
/// The borders, and room for the number of matches.
const MARGIN: usize = 5;
/// A narrower pane has no room to say in its border what the numbers are.
const REMARK_FROM_WIDTH: usize = 23;
/// Of a platform with thousands of devices, the first few tell how wide their names are.
const MOST_DEVICES_MEASURED: usize = 32;
const NARROWEST: usize = 16;
const WIDEST: usize = 44;
/// With several sources, the Overview has many columns and needs the room more.
const WIDEST_WITH_SEVERAL_SOURCES: usize = 32;
/// Room for the reason why a platform is empty, which is known only later.
const REASON_WIDTH: usize = 17;
/// With less room than this for the model, a device's type is left out.
const SHORTEST_MODEL: usize = 11;

/// The width that shows every label whole. Problems do not count, because they turn up late and the
/// panes must not move then.
pub fn wanted_width(app: &mut App) -> usize {
    let label_width = match app.tree.label_width {
        Some(width) => width,
        None => {
            let rows = app.tree.rows.iter();
            let widths = rows.map(|row| row.depth + wanted_label_width(row.node, app));
            widths.max().unwrap_or(0)
        }
    };
    app.tree.label_width = Some(label_width);
    let widest = match app.sources.list.len() {
        1 => WIDEST,
        _ => WIDEST_WITH_SEVERAL_SOURCES,
    };
    (MARKERS_WIDTH + label_width + MARGIN).clamp(NARROWEST, widest)
}

fn wanted_label_width(node: TreeNode, app: &App) -> usize {
    let room = WIDEST - MARKERS_WIDTH - MARGIN - 1;
    match node {
        TreeNode::Problem { .. } => 0,
        TreeNode::Device(place) if place.device >= MOST_DEVICES_MEASURED => 0,
        TreeNode::Source(source) if app.sources.list.len() > 1 => {
            app.sources.list[source].title().len()
        }
        TreeNode::Platform { source, index } => match app.sources.platform(source, index) {
            Some(platform) if platform.devices.is_empty() => {
                machine::name(platform).len().min(SHORTEST_MODEL) + 2 + REASON_WIDTH
            }
            _ => label(node, room, app).text.width(),
        },
        _ => label(node, room, app).text.width(),
    }
}

pub fn draw(canvas: &mut Canvas, app: &mut App) {
    let has_focus = app.focus == Pane::Tree;
    let is_searching = !app.filter.search.is_empty();
    let remark = if is_searching && canvas.width() >= REMARK_FROM_WIDTH {
        "matches"
    } else {
        ""
    };
    canvas.frame(&"Devices".into(), remark, app.theme.border(has_focus));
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
    let label = label(row.node, room, app);
    let style = match matches {
        Some(0) => Theme::FAINT,
        _ => app.theme.tone(label.tone),
    };
    canvas.write(x, y, &label.text.cut(room), style);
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

/// Names are shortened to fit in `room` cells. Other labels may be longer.
fn label(node: TreeNode, room: usize, app: &App) -> Span {
    match node {
        TreeNode::Overview => Tone::Title.of("Overview"),
        TreeNode::Source(source) => source_label(source, room, app),
        TreeNode::Platform { source, index } => platform_label(source, index, room, app),
        TreeNode::Device(place) => Tone::Plain.of(device_label(place, room, app)),
        TreeNode::Problem { source, position } => {
            let problem = &app.sources.list[source].health.problems[position];
            Tone::Plain.of(problem.label.clone())
        }
        TreeNode::Diagnosis(_) => Tone::Plain.of("Diagnosis"),
        TreeNode::SampleOffer => Tone::Plain.of("Open a sample"),
    }
}

fn source_label(source: usize, room: usize, app: &App) -> Span {
    let opened = &app.sources.list[source];
    if app.sources.list.len() == 1 {
        return Tone::Plain.of(match opened.kind {
            SourceKind::ThisMachine => "Loader and drivers",
            SourceKind::File | SourceKind::Sample => "About this report",
        });
    }
    let name = Text::from(opened.title_within(room));
    match opened.phase {
        Phase::Unread => Tone::Faint.of(name),
        _ if app.sources.is_in_large_batch(source) => Tone::Plain.of(name),
        _ => Tone::Title.of(name),
    }
}

fn platform_label(source: usize, index: usize, room: usize, app: &App) -> Span {
    let Some(platform) = app.sources.platform(source, index) else {
        return Span::default();
    };
    let name = machine::name(platform);
    let prefix = format!("{index} ");
    let room = room.saturating_sub(prefix.len());
    if !platform.devices.is_empty() {
        return Tone::Plain.of(prefix + &machine::short_platform_name(name, room));
    }
    let empty = app.sources.list[source].health.why_empty(index);
    let [reason, one_word] = empty.map_or(["no devices", "empty"], |empty| empty.reasons);
    let shortest_name = name.len().min(SHORTEST_MODEL);
    let fits = shortest_name + ": ".len() + reason.len() <= room;
    let reason = format!(": {}", if fits { reason } else { one_word });
    let name = machine::short_platform_name(name, room.saturating_sub(reason.len()));
    Tone::Faint.of(format!("{prefix}{name}{reason}"))
}

/// Such as `0:0 GPU RTX 3050`.
fn device_label(place: DevicePlace, room: usize, app: &App) -> String {
    let Some(device) = app.sources.loaded_device(place) else {
        return String::new();
    };
    let mut label = format!("{}:{} ", place.platform, place.device);
    let model = machine::model_name(device);
    let types = machine::device_type(device).replace("accelerator", "ACC");
    let shortest_model = machine::shortest(&model).width().min(SHORTEST_MODEL);
    if !types.is_empty() && label.len() + types.len() + 1 + shortest_model <= room {
        label += &format!("{types} ");
    }
    let model_room = room.saturating_sub(label.len());
    label + &machine::shortened(&model, model_room)
}
