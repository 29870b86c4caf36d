//! The lines below the panes, which explain the selected row.

use super::canvas::Canvas;
use crate::present::sheet::Sheet;
use crate::present::table::{AttributeRow, Cell};
use crate::present::{Text, machine, notes};
use crate::tui::app::{App, Pane, PaneContent};
use crate::tui::theme::Theme;

/// A lower screen has no strip.
const LOWEST_SCREEN: usize = 14;
/// From this width on, an explanation fits on one line.
const ONE_LINE_FROM: usize = 130;
const LONGEST_MODEL: usize = 28;

pub fn height(screen_width: usize, screen_height: usize) -> usize {
    if screen_height < LOWEST_SCREEN {
        0
    } else if screen_width < ONE_LINE_FROM {
        3
    } else {
        2
    }
}

pub fn draw(canvas: &mut Canvas, app: &App) {
    if app.content == PaneContent::Page && app.focus == Pane::Tree {
        let advice = match app.tree.current().folded {
            Some(true) => "Press → to unfold it.",
            _ => "Press → to go to the page, where you can scroll it.",
        };
        canvas.write(1, 0, advice, Theme::FAINT);
    }
    let Some(row) = app.table.selected() else {
        return;
    };
    let width = canvas.width().saturating_sub(2);
    let identification = notes::identification(row, app.view);
    canvas.write(1, 0, &identification.cut(width), Theme::FAINT);

    let explanation = notes::explanation(row, app.view);
    let text = match lowest_column(row, &app.table.sheet) {
        Some(lowest) if app.device_list.is_none() => {
            Text::from(format!("Lowest: {lowest}. {explanation}"))
        }
        _ => explanation,
    };
    let lines = text.wrap_within(width, canvas.height().saturating_sub(1));
    for (y, line) in lines.iter().enumerate() {
        canvas.write(1, 1 + y, line, Theme::PLAIN);
    }
}

/// Names the column that sets the limit for all devices, since it may be out of view.
fn lowest_column(row: &AttributeRow, sheet: &Sheet) -> Option<String> {
    if sheet.common.is_none() || !row.differs {
        return None;
    }
    let lowest = row.cells.iter().filter_map(Cell::magnitude).min()?;
    let with_cells = sheet.columns.iter().zip(&row.cells);
    let mut limiting = with_cells.filter(|(_, cell)| cell.magnitude() == Some(lowest));
    let (column, _) = limiting.next()?;
    let model = machine::shortened(&column.model, LONGEST_MODEL);
    Some(match limiting.count() {
        0 => format!("{model} on {}", column.whereabouts),
        others => format!("{model} and {others} more"),
    })
}
