//! The top line, which says what is open and how it is doing, and the lines about slow drivers.

use super::canvas::Canvas;
use crate::document::{Text, Tone, count, machine};
use crate::explorer::app::App;
use crate::explorer::health::DeviceTally;
use crate::explorer::sources::{OpenedSource, SourceKind};
use crate::explorer::theme::Theme;

const MOST_WAITS_SHOWN: usize = 3;
const PROGRESS_BAR_WIDTH: usize = 16;
/// A long file name is cut to make room for the totals, but to no less than this.
const SHORTEST_NAME: usize = 24;
const SEPARATOR: &str = " · ";

pub fn draw(canvas: &mut Canvas, app: &App) {
    let progress = app.sources.file_progress();
    let source = app.current_source().filter(|_| progress.is_none());
    let (name, remarks) = match source {
        Some(source) => describe_source(app, source),
        None => describe_all(app),
    };
    let remarks_width: usize = remarks.iter().map(|(text, _)| text.width() + 3).sum();
    let mut x = canvas.write(1, 0, "clexplore", app.theme.accent().bold());
    let start = x;
    let name_room = canvas.width().saturating_sub(x + 4 + remarks_width);
    let name = (name.0.cut(name_room.max(SHORTEST_NAME)), name.1);
    for (text, tone) in [name].into_iter().chain(remarks) {
        if x + SEPARATOR.chars().count() + text.width() > canvas.width() && x > start {
            break;
        }
        x = canvas.write(x, 0, SEPARATOR, Theme::FAINT);
        x = canvas.write_span(x, 0, &tone.of(text), app.theme);
    }
    if let Some((done, total)) = progress {
        let share = done as f64 / total as f64;
        canvas.bar(x + 2, 0, PROGRESS_BAR_WIDTH, share, app.theme.accent());
    }
}

type Remark = (Text, Tone);

fn describe_source(app: &App, position: usize) -> (Remark, Vec<Remark>) {
    let source = &app.sources.list[position];
    let tone = if source.is_sample() {
        Tone::Warning
    } else {
        Tone::Plain
    };
    let name = (source.title().into(), tone);
    let health = &source.health;
    let mut remarks = trouble_with_builds(app, position);
    if remarks.is_empty() {
        remarks.extend(state_of_devices(source));
    }
    remarks.extend(trouble(health.problems.len(), health.warnings.len()));
    if !source.is_probing() && app.sources.awaits_builds(position) {
        remarks.push(("building…".into(), Tone::Faint));
    }
    if source.kind == SourceKind::ThisMachine && app.live.awaits_measurements() {
        remarks.push(("measuring…".into(), Tone::Faint));
    }
    (name, remarks)
}

/// Such as `✓ both devices work`. Only a test kernel that ran shows that a device works.
fn state_of_devices(source: &OpenedSource) -> Option<Remark> {
    source.snapshot.as_ref()?;
    let DeviceTally {
        total,
        working,
        failing,
    } = source.health.devices;
    let devices = count(total, "device");
    let (words, tone) = match total {
        0 if source.is_probing() => ("loading drivers…".to_owned(), Tone::Faint),
        _ if source.is_probing() => (format!("{devices} so far, probing…"), Tone::Faint),
        0 if source.awaits_self_test() => ("no device, testing…".to_owned(), Tone::Plain),
        0 => ("no device".to_owned(), Tone::Plain),
        _ if source.awaits_self_test() => (format!("{devices}, testing…"), Tone::Plain),
        1 if failing == 1 => ("✗ the device runs no kernel".to_owned(), Tone::Bad),
        _ if failing > 0 => (
            format!("✗ no kernel runs on {failing} of {devices}"),
            Tone::Bad,
        ),
        _ if working == 0 => (format!("{devices}, not tested"), Tone::Plain),
        _ if working < total => (
            format!("a kernel ran on {working} of {devices}"),
            Tone::Plain,
        ),
        1 => ("✓ the device works".to_owned(), Tone::Good),
        2 => ("✓ both devices work".to_owned(), Tone::Good),
        _ => (format!("✓ all {devices} work"), Tone::Good),
    };
    Some((words.into(), tone))
}

/// The rows of a failed build may be out of view.
fn trouble_with_builds(app: &App, source: usize) -> Vec<Remark> {
    let builds = app
        .sources
        .builds
        .iter()
        .find(|builds| builds.source == source);
    let trouble = builds.map(|builds| builds.trouble()).unwrap_or_default();
    let mut remarks = Vec::new();
    if trouble.failed > 0 {
        remarks.push(format!("✗ {} failed", count(trouble.failed, "build")));
    }
    if trouble.cannot_launch > 0 {
        remarks.push(format!(
            "✗ {} cannot launch",
            count(trouble.cannot_launch, "kernel")
        ));
    }
    remarks
        .into_iter()
        .map(|text| (text.into(), Tone::Bad))
        .collect()
}

fn describe_all(app: &App) -> (Remark, Vec<Remark>) {
    let overview = &app.sources.overview;
    let name = match app.sources.file_progress() {
        Some((done, total)) => format!("reading {done} of {total} files…"),
        None => name_all_sources(app),
    };
    let devices = count(overview.record.inventory.len(), "device");
    let totals = format!(
        "{devices} of {}",
        count(overview.kinds.groups.len(), "kind")
    );
    let mut remarks = vec![(totals.into(), Tone::Plain)];
    if app.sources.file_progress().is_none() {
        remarks.extend(trouble(overview.problem_count, overview.warning_count));
    }
    if app.sources.others().any(|(_, source)| source.is_probing()) {
        remarks.push(("probing…".into(), Tone::Faint));
    }
    ((name.into(), Tone::Plain), remarks)
}

/// Such as `200 files` or `2 files + this machine`.
fn name_all_sources(app: &App) -> String {
    let mut names = Vec::new();
    for (_, source) in app.sources.others() {
        match source.kind {
            SourceKind::File => {}
            SourceKind::Sample => names.push("the SAMPLE".to_owned()),
            SourceKind::ThisMachine => names.push(source.title().to_owned()),
        }
    }
    let files = app.sources.list.len() - names.len();
    if files > 0 {
        names.insert(0, count(files, "file"));
    }
    names.join(" + ")
}

fn trouble(problems: usize, warnings: usize) -> Vec<Remark> {
    let mut remarks = Vec::new();
    if problems > 0 {
        let text = format!("! {}", count(problems, "problem"));
        remarks.push((text.into(), Tone::Bad));
    }
    if warnings > 0 {
        remarks.push((count(warnings, "warning").into(), Tone::Warning));
    }
    remarks
}

pub fn wait_lines(app: &App) -> usize {
    app.sources.waits().len().min(MOST_WAITS_SHOWN)
}

pub fn draw_waits(canvas: &mut Canvas, app: &App) {
    for (y, wait) in app.sources.waits().iter().enumerate() {
        let seconds = wait.since.elapsed().as_secs();
        let text = Text::from(format!(
            "Waiting {seconds} s for {}",
            machine::awaited(wait)
        ));
        canvas.write(1, y, &text, app.theme.tone(Tone::Warning));
    }
}
