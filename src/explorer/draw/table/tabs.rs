//! Draws the sections as a line of tabs, where the left pane has no room to list them.

use std::ops::Range;

use crate::explorer::app::App;
use crate::explorer::draw::canvas::Canvas;
use crate::explorer::geometry::ClickTarget;
use crate::explorer::outline::Section;
use crate::explorer::theme::Theme;

/// A tab has a space or a bracket on each side.
fn width_of(tab: Section) -> usize {
    tab.name().len() + 2
}

pub fn draw(canvas: &mut Canvas, app: &mut App) {
    let Some(current) = app.table.selected().map(|entry| entry.section) else {
        return;
    };
    let tabs: Vec<Section> = app
        .table
        .sections
        .iter()
        .map(|listed| listed.section)
        .collect();
    let active = tabs.iter().position(|tab| *tab == current);
    // One cell at each end is kept for a sign that there is more.
    let visible = visible_tabs(&tabs, active.unwrap_or(0), canvas.width().saturating_sub(2));

    let mut x = 1;
    for &tab in &tabs[visible.clone()] {
        if tab == current {
            canvas.write(
                x,
                0,
                &format!("[{}]", tab.name()),
                app.theme.accent().bold(),
            );
        } else {
            canvas.write(x + 1, 0, tab.name(), Theme::FAINT);
        }
        let area = canvas.rect(x, 0, width_of(tab), 1);
        app.geometry.on_click(area, ClickTarget::Section(tab));
        x += width_of(tab);
    }
    let before = visible.start.checked_sub(1).map(|position| &tabs[position]);
    for (hidden, x, sign) in [(before, 0, "‹"), (tabs.get(visible.end), x, "›")] {
        if let Some(tab) = hidden {
            canvas.write(x, 0, sign, Theme::PLAIN);
            app.geometry
                .on_click(canvas.rect(x, 0, 1, 1), ClickTarget::Section(*tab));
        }
    }
}

/// The tabs that fit, from as far left as still shows the active one and the one after it.
fn visible_tabs(tabs: &[Section], active: usize, room: usize) -> Range<usize> {
    let fits =
        |range: Range<usize>| tabs[range].iter().copied().map(width_of).sum::<usize>() <= room;
    let needed_end = (active + 2).min(tabs.len());
    let start = (0..active).find(|start| fits(*start..needed_end));
    let start = start.unwrap_or(active);
    let end = (active + 1..=tabs.len()).rfind(|end| fits(start..*end));
    start..end.unwrap_or(active + 1)
}
