//! The lines above and below the panes.

use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect};
use ratatui::text::{Line, Span};
use tui_input::Input;

use super::put;
use crate::present::{Text, Tone, count, machine, notes};
use crate::tui::Theme;
use crate::tui::app::{App, Mode, Pane, Shown};
use crate::tui::keymap::{KEYMAP, When};

pub fn header(buffer: &mut Buffer, area: Rect, app: &App) {
    let source = &app.sources[app.current_source()];
    let totals = match source.is_probing {
        true if source.snapshot.platforms.is_empty() => "loading drivers…".to_owned(),
        true => format!("{} · probing…", machine::totals(&source.snapshot)),
        false => machine::totals(&source.snapshot),
    };
    let name = Text::from(source.title()).cut(
        usize::from(area.width)
            .saturating_sub(totals.len() + 17)
            .max(24),
    );
    let name_style = if source.snapshot.sample {
        app.theme.different()
    } else {
        app.theme.tone(Tone::Plain)
    };
    let dot = || Span::styled(" · ", Theme::FAINT);
    let spans = [
        Span::styled("clexplore", Theme::STRONG),
        dot(),
        Span::styled(&*name, name_style),
        dot(),
        totals.into(),
    ];
    put(buffer, area, (1, 0), &Line::from_iter(spans));
}

pub fn waits(buffer: &mut Buffer, area: Rect, app: &App) {
    for (y, wait) in app
        .sources
        .iter()
        .flat_map(|source| &source.waits)
        .enumerate()
    {
        let text = Text::from(format!(
            "Waiting {} s for {}",
            wait.since.elapsed().as_secs(),
            machine::awaited(wait)
        ));
        put(
            buffer,
            area,
            (1, y),
            &Line::styled(&*text, app.theme.tone(Tone::Warning)),
        );
    }
}

/// Explains the selected row.
pub fn strip(buffer: &mut Buffer, area: Rect, app: &App) {
    if app.shown == Shown::Nothing && app.focus == Pane::Tree && app.tree.node().is_some() {
        put(
            buffer,
            area,
            (1, 0),
            &Line::styled(
                "Cross to the page to scroll it and give it more room.",
                Theme::FAINT,
            ),
        );
    }
    let Some(row) = app.table.selected() else {
        return;
    };
    let note = notes::note(row, &app.subjects(), app.view);
    let width = usize::from(area.width).saturating_sub(2);
    put(
        buffer,
        area,
        (1, 0),
        &Line::styled(
            &*note.heading.cut(width),
            app.theme.tone(Tone::Heading).not_bold(),
        ),
    );
    for (y, line) in note
        .meaning
        .wrap_within(width, usize::from(area.height).saturating_sub(1))
        .iter()
        .enumerate()
    {
        put(buffer, area, (1, 1 + y), &Line::from(&**line));
    }
}

/// Returns where the terminal's cursor belongs, while something is typed.
pub fn footer(buffer: &mut Buffer, area: Rect, app: &App) -> Option<Position> {
    let width = usize::from(area.width).saturating_sub(1);
    let line = match (&app.mode, &app.message) {
        (Mode::Search, _) => {
            return prompt(
                buffer,
                area,
                "/",
                &app.query,
                &hints([("↑↓", "move"), ("Enter", "keep"), ("Esc", "clear")]),
            );
        }
        (Mode::SaveAs(input), _) => {
            return prompt(
                buffer,
                area,
                "Save as: ",
                input,
                &hints([("Enter", "save"), ("Esc", "cancel")]),
            );
        }
        (Mode::Overwrite { path, .. }, _) => {
            let name = Text::from(path.display().to_string()).cut(width.saturating_sub(28));
            Line::styled(
                format!("{name} exists. Overwrite it? y/n"),
                app.theme.different(),
            )
        }
        (_, Some(message)) => Line::styled(
            message.text.cut(width).to_string(),
            app.theme.tone(message.tone),
        ),
        (Mode::Popup { .. }, None) => hints([("↑↓", "scroll"), ("Esc", "close")]),
        (Mode::Browse, None) => key_hints(app, width),
    };
    put(buffer, area, (1, 0), &line);
    None
}

fn prompt(
    buffer: &mut Buffer,
    area: Rect,
    lead: &str,
    input: &Input,
    hints: &Line,
) -> Option<Position> {
    let start = 1 + lead.len();
    let room = usize::from(area.width)
        .checked_sub(start + 1)
        .filter(|_| area.height > 0)?;
    let scroll = input.visual_scroll(room);
    let mut skipped = 0;
    let visible = input.value().trim_start_matches(|c| {
        let skips = skipped < scroll;
        skipped += unicode_width::UnicodeWidthChar::width(c).unwrap_or(0);
        skips
    });
    let line = Line::from_iter([Span::styled(lead, Theme::STRONG), visible.into()]);
    if let Some(x) = usize::from(area.width)
        .checked_sub(hints.width() + 1)
        .filter(|x| *x > line.width() + 3)
    {
        put(buffer, area, (x, 0), hints);
    }
    put(buffer, area, (1, 0), &line);
    Some(Position::new(
        area.x + (start + input.visual_cursor().saturating_sub(scroll)) as u16,
        area.y,
    ))
}

fn hints<K: Into<String>>(pairs: impl IntoIterator<Item = (K, &'static str)>) -> Line<'static> {
    let spans = pairs
        .into_iter()
        .enumerate()
        .flat_map(|(position, (keys, label))| {
            let gap = if position == 0 { "" } else { "  " };
            [
                gap.into(),
                Span::styled(keys.into(), Theme::STRONG),
                " ".into(),
                label.into(),
            ]
        });
    spans.collect()
}

/// As many of the keymap's hints as apply and fit.
fn key_hints(app: &App, width: usize) -> Line<'static> {
    let applies = |when| match when {
        When::Always => true,
        When::Comparing => app.is_comparing(),
        When::Narrowed => !app.filter.search.is_empty() || !app.marks.is_empty(),
    };
    let hinted = || {
        KEYMAP.iter().filter_map(|binding| {
            Some((
                binding,
                binding.hint.as_ref().filter(|it| applies(it.when))?,
            ))
        })
    };
    let up_to = |rank| {
        hints(
            hinted()
                .filter(|(_, hint)| hint.rank <= rank)
                .map(|(it, hint)| (it.hinted_keys(), hint.label)),
        )
    };
    let highest = hinted().map(|(_, hint)| hint.rank).max().unwrap_or(0);
    (0..=highest)
        .rev()
        .map(up_to)
        .find(|line| line.width() <= width)
        .unwrap_or_default()
}

/// What the table's corner says: the filters in force, and the cursor's position.
pub fn table_state(app: &App) -> String {
    let position = match app.table.len() {
        0 => count(0, "row"),
        rows => format!("{}/{rows}", app.table.cursor + 1),
    };
    let states = [
        (!app.filter.search.is_empty()).then(|| format!("/{}", app.query.value().trim())),
        app.filter.unsupported.then(|| "all".to_owned()),
        (app.filter.differences_only && app.is_comparing()).then(|| "differences".to_owned()),
        Some(position),
    ];
    states.into_iter().flatten().collect::<Vec<_>>().join(" · ")
}
