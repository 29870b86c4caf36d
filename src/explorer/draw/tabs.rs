//! Draws the line of sections above the table, which shows where the cursor is and can be clicked.
//!
//! There are too many sections for one line, so related neighbours share a tab.

use std::ops::Range;

use super::canvas::Canvas;
use crate::catalog::{QueryId, query};
use crate::document::rows::RowSection;
use crate::explorer::app::App;
use crate::explorer::geometry::ClickTarget;
use crate::explorer::theme::Theme;

/// A tab whose name is not simply that of its section.
#[derive(PartialEq)]
struct NamedTab {
    name: &'static str,
    /// A query of each of its sections.
    sections: &'static [QueryId],
}

#[rustfmt::skip]
static NAMED_TABS: [NamedTab; 7] = [
    NamedTab { name: "Compute", sections: &[query!("CL_DEVICE_MAX_COMPUTE_UNITS"), query!("CL_DEVICE_MAX_WORK_GROUP_SIZE")] },
    NamedTab { name: "Memory", sections: &[query!("CL_DEVICE_GLOBAL_MEM_SIZE"), query!("CL_DEVICE_SVM_CAPABILITIES"),
                                           query!("CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES")] },
    NamedTab { name: "Arithmetic", sections: &[query!("CL_DEVICE_SINGLE_FP_CONFIG"), query!("CL_DEVICE_NATIVE_VECTOR_WIDTH_INT")] },
    NamedTab { name: "Images", sections: &[query!("CL_DEVICE_IMAGE_SUPPORT")] },
    NamedTab { name: "Compiler", sections: &[query!("CL_DEVICE_COMPILER_AVAILABLE")] },
    NamedTab { name: "Sharing", sections: &[query!("CL_DEVICE_PARTITION_PROPERTIES"), query!("CL_DEVICE_PREFERRED_INTEROP_USER_SYNC")] },
    NamedTab { name: "Features", sections: &[query!("CL_DEVICE_OPENCL_C_FEATURES")] },
];

#[derive(PartialEq)]
enum Tab {
    Kernels,
    Named(&'static NamedTab),
    Single(RowSection),
}

/// A tab, and the position in the table of its first row.
type ListedTab = (Tab, usize);

impl Tab {
    fn of(section: &RowSection) -> Self {
        let section = match section {
            RowSection::Kernels { .. } => return Self::Kernels,
            RowSection::ImageFormats { .. } => RowSection::of(query!("CL_DEVICE_IMAGE_SUPPORT")),
            other => other.clone(),
        };
        let has_section = |tab: &&NamedTab| {
            let mut queries = tab.sections.iter();
            queries.any(|id| RowSection::of(*id) == section)
        };
        match NAMED_TABS.iter().find(has_section) {
            Some(tab) => Self::Named(tab),
            None => Self::Single(section),
        }
    }

    fn name(&self) -> &str {
        match self {
            Self::Kernels => "Kernels",
            Self::Named(tab) => tab.name,
            Self::Single(section) => section.title(),
        }
    }

    /// It has a space or a bracket on each side.
    fn width(&self) -> usize {
        self.name().len() + 2
    }
}

pub fn draw(canvas: &mut Canvas, app: &mut App) {
    let Some(selected) = app.table.selected() else {
        return;
    };
    let current = Tab::of(&selected.section);
    let tabs = listed_tabs(app);
    let active = tabs.iter().position(|(tab, _)| *tab == current);
    // One cell at each end is kept for a sign that there is more.
    let visible = visible_tabs(&tabs, active.unwrap_or(0), canvas.width().saturating_sub(2));

    let mut x = 1;
    for (tab, start) in &tabs[visible.clone()] {
        if *tab == current {
            let style = app.theme.accent().bold();
            canvas.write(x, 0, &format!("[{}]", tab.name()), style);
        } else {
            canvas.write(x + 1, 0, tab.name(), Theme::FAINT);
        }
        let area = canvas.rect(x, 0, tab.width(), 1);
        app.geometry.on_click(area, ClickTarget::Section(*start));
        x += tab.width();
    }
    let before = visible.start.checked_sub(1).map(|position| &tabs[position]);
    let ends = [(before, 0, "‹"), (tabs.get(visible.end), x, "›")];
    for (hidden, x, sign) in ends {
        if let Some((_, start)) = hidden {
            canvas.write(x, 0, sign, Theme::PLAIN);
            let area = canvas.rect(x, 0, 1, 1);
            app.geometry.on_click(area, ClickTarget::Section(*start));
        }
    }
}

fn listed_tabs(app: &App) -> Vec<ListedTab> {
    let mut tabs: Vec<ListedTab> = Vec::new();
    for (position, row) in app.table.listed().enumerate() {
        if app.table.starts_section(position) {
            let tab = Tab::of(&row.section);
            if tabs.iter().all(|(known, _)| *known != tab) {
                tabs.push((tab, position));
            }
        }
    }
    tabs
}

/// The tabs that fit, from as far left as still shows the active one and the one after it.
fn visible_tabs(tabs: &[ListedTab], active: usize, room: usize) -> Range<usize> {
    let fits = |range: Range<usize>| {
        let widths = tabs[range].iter().map(|(tab, _)| tab.width());
        widths.sum::<usize>() <= room
    };
    let needed_end = (active + 2).min(tabs.len());
    let start = (0..active).find(|start| fits(*start..needed_end));
    let start = start.unwrap_or(active);
    let end = (active + 1..=tabs.len()).rfind(|end| fits(start..*end));
    start..end.unwrap_or(active + 1)
}
