//! Draws the list of sections below the tree.

use super::canvas::Canvas;
use crate::explorer::app::App;
use crate::explorer::geometry::ClickTarget;
use crate::explorer::outline::Section;
use crate::explorer::theme::Theme;

const LABEL_X: usize = 3;

/// The lines that the list may need. They depend on no cursor, so that the tree keeps its height.
pub fn most_lines(app: &App) -> usize {
    Section::OF_DEVICE.len() + usize::from(app.sources.builds.is_some())
}

/// The sections that the table has, be their rows listed or not. Beside a page they are those of a
/// device, to which they lead.
fn sections(app: &App) -> Vec<Section> {
    let mut sections: Vec<Section> = app
        .table
        .sheet
        .outline
        .iter()
        .map(|entry| entry.section)
        .collect();
    sections.dedup();
    if sections.is_empty() {
        return Section::OF_DEVICE.to_vec();
    }
    sections
}

pub fn draw(canvas: &mut Canvas, app: &mut App) {
    let current = app.table.selected().map(|entry| entry.section);
    let is_searching = !app.filter.search.is_empty();
    for (y, section) in sections(app).into_iter().enumerate() {
        let listed = app
            .table
            .sections
            .iter()
            .find(|listed| listed.section == section);
        let style = match listed {
            _ if current == Some(section) => app.theme.accent().bold(),
            Some(_) => Theme::PLAIN,
            None => Theme::FAINT,
        };
        if current == Some(section) {
            canvas.write(1, y, "›", style);
        }
        canvas.write(LABEL_X, y, section.name(), style);
        if let Some(listed) = listed.filter(|_| is_searching || section == Section::Extensions) {
            let rows = format!("{} ", listed.rows);
            canvas.write(
                canvas.width().saturating_sub(rows.len()),
                y,
                &rows,
                Theme::FAINT,
            );
        }
        app.geometry
            .on_click(canvas.lines(y, 1), ClickTarget::Section(section));
    }
}
