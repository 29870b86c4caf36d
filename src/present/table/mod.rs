//! The rows of a platform, a device, or several devices side by side.
//!
//! Which rows there are, and their order, does not depend on the view.

mod capabilities;
pub mod derived;
pub mod images;

use std::rc::Rc;

use self::derived::Derived;
use super::values::{NOT_RECORDED, View};
use super::{Span, Text, Tone};
use crate::analysis::diff::differs;
use crate::catalog::{QueryId, Scope, extensions, query};
use crate::model::{Answer, Device, DeviceAt, Platform, Subject};

pub const SUMMARY: &str = "Summary";

/// What the explorer opens on.
const SUMMARY_QUERIES: [QueryId; 14] = [
    query!("CL_DEVICE_NAME"),
    query!("CL_DEVICE_BOARD_NAME_AMD"),
    query!("CL_DEVICE_TYPE"),
    query!("CL_DEVICE_VENDOR"),
    query!("CL_DEVICE_VERSION"),
    query!("CL_DEVICE_OPENCL_C_VERSION"),
    query!("CL_DRIVER_VERSION"),
    query!("CL_DEVICE_MAX_COMPUTE_UNITS"),
    query!("CL_DEVICE_MAX_CLOCK_FREQUENCY"),
    query!("CL_DEVICE_GLOBAL_MEM_SIZE"),
    query!("CL_DEVICE_MAX_MEM_ALLOC_SIZE"),
    query!("CL_DEVICE_LOCAL_MEM_SIZE"),
    query!("CL_DEVICE_MAX_WORK_GROUP_SIZE"),
    query!("CL_DEVICE_MAX_WORK_ITEM_SIZES"),
];

/// People look for these to learn that they are missing.
const LISTED_EVEN_IF_UNSUPPORTED: [QueryId; 2] = [
    query!("CL_DEVICE_HALF_FP_CONFIG"),
    query!("CL_DEVICE_DOUBLE_FP_CONFIG"),
];

#[derive(Clone, Debug)]
pub struct Row {
    pub key: Key,
    pub section: Rc<Text>,
    pub label: Text,
    /// One for each platform or device.
    pub cells: Vec<Span>,
    pub standing: Standing,
    /// Whether two of the cells are known to differ.
    pub differs: bool,
    /// Where the cells are abbreviated, what a search looks at in their place.
    pub keywords: Option<String>,
}

/// What a row is about, whichever device it belongs to.
#[derive(Clone, Debug, PartialEq)]
pub enum Key {
    Query(QueryId),
    Derived(&'static Derived),
    /// An extension or an OpenCL C feature.
    Capability(String),
    /// The data types of a channel order, or why there are none.
    ImageFormats(Option<String>),
    /// A line of a report, or a key of a later format, that the catalog does not know.
    Other(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    /// Some cell has a value.
    Supported,
    /// None has, and that is worth a row: a failure, or a gap in a report.
    Notable,
    /// Listed only on request.
    Absent,
}

impl Row {
    fn new(key: Key, section: &Rc<Text>, label: impl Into<Text>, cells: Vec<Span>) -> Self {
        let has_value = cells.iter().any(|cell| cell.tone == Tone::Plain);
        let standing = if has_value {
            Standing::Supported
        } else {
            Standing::Notable
        };
        let mut known = cells.iter().filter(|cell| &*cell.text != NOT_RECORDED);
        let differs = known
            .next()
            .is_some_and(|first| known.any(|cell| cell != first));
        Self {
            key,
            section: Rc::clone(section),
            label: label.into(),
            cells,
            standing,
            differs,
            keywords: None,
        }
    }

    /// What an extension or a feature is for.
    pub fn hint(&self) -> Option<&'static str> {
        let Key::Capability(name) = &self.key else {
            return None;
        };
        Some(extensions::find(name)?.meaning)
    }

    /// Whether it is one of the summary's rows that stand again in their own section.
    pub fn is_repeat(&self) -> bool {
        self.is_summary() && matches!(self.key, Key::Query(_))
    }

    pub fn is_summary(&self) -> bool {
        &**self.section == SUMMARY
    }
}

pub fn of_platform(platform: &Platform, view: View) -> Vec<Row> {
    let subjects: [&dyn Subject; 1] = [platform];
    let mut rows = Vec::new();
    catalog_rows(&subjects, view, &mut rows, |_, _, _| {});
    other_rows(&subjects, &mut rows);
    rows
}

pub fn of_devices(devices: &[&Device], view: View) -> Vec<Row> {
    let subjects: Vec<&dyn Subject> = devices
        .iter()
        .map(|device| *device as &dyn Subject)
        .collect();
    let summary = Rc::new(SUMMARY.into());
    let summary_rows = SUMMARY_QUERIES
        .iter()
        .map(|id| query_row(*id, &summary, &subjects, view));
    let mut rows: Vec<_> = summary_rows
        .filter(|row| row.standing != Standing::Absent)
        .collect();
    rows.push(derived::PRECISION.row(&summary, devices));

    let last_of_images = query!("CL_DEVICE_IMAGE_SUPPORT")
        .section()
        .queries
        .last()
        .map(|row| row.name);
    catalog_rows(&subjects, view, &mut rows, |id, section, rows| {
        rows.extend(derived::after(id).map(|derived| derived.row(section, devices)));
        if Some(id.name) == last_of_images {
            images::rows(devices, view, rows);
        }
    });
    other_rows(&subjects, &mut rows);
    rows
}

/// A row that stands among both platform and device rows, so that its label says whose it is.
pub fn card_row(id: QueryId, at: DeviceAt, view: View) -> Row {
    let mut row = query_row(
        id,
        &Rc::new(SUMMARY.into()),
        &[at.subject(id.scope())],
        view,
    );
    if id.scope() == Scope::Platform && !view.api {
        row.label = format!("Platform {}", id.label.to_lowercase()).into();
    }
    row
}

fn catalog_rows(
    subjects: &[&dyn Subject],
    view: View,
    rows: &mut Vec<Row>,
    mut after_each: impl FnMut(QueryId, &Rc<Text>, &mut Vec<Row>),
) {
    let Some(first) = subjects.first() else {
        return;
    };
    let mut section: Rc<Text> = Rc::default();
    for id in QueryId::in_scope(first.scope()) {
        if &**section != id.section().title {
            section = Rc::new(id.section().title.into());
        }
        if capabilities::is_list(id, *first) {
            capabilities::rows(id, &section, subjects, view, rows);
        } else {
            rows.push(query_row(id, &section, subjects, view));
        }
        after_each(id, &section, rows);
    }
}

fn query_row(id: QueryId, section: &Rc<Text>, subjects: &[&dyn Subject], view: View) -> Row {
    let standing = |subject: &&dyn Subject| match subject.answer(id) {
        Answer::Value(_) => Standing::Supported,
        Answer::Failed(_) => Standing::Notable,
        Answer::NotRecorded if subject.advertises(id) == Some(true) => Standing::Notable,
        Answer::DoesNotApply(_) if LISTED_EVEN_IF_UNSUPPORTED.contains(&id) => Standing::Notable,
        _ => Standing::Absent,
    };
    let recorded = subjects.iter().find(|subject| subject.value(id).is_some());
    let differs =
        recorded.is_some_and(|first| subjects.iter().any(|other| differs(id, *first, *other)));
    let cells_in = |view: View| {
        subjects
            .iter()
            .map(|subject| view.answer(id, subject.answer(id)))
            .collect::<Vec<_>>()
    };
    let mut cells = cells_in(view);
    // Rounding must not hide the difference.
    if differs && cells.iter().all(|cell| *cell == cells[0]) {
        cells = cells_in(View {
            exact_sizes: true,
            ..view
        });
    }
    let standing = subjects
        .iter()
        .map(standing)
        .min()
        .unwrap_or(Standing::Absent);
    Row {
        standing,
        differs,
        ..Row::new(Key::Query(id), section, view.label(id), cells)
    }
}

fn other_rows(subjects: &[&dyn Subject], rows: &mut Vec<Row>) {
    let section = Rc::new("Other lines".into());
    for (column, subject) in subjects.iter().enumerate() {
        let extras = subject
            .extras()
            .iter()
            .map(|extra| (&extra.label, extra.value.clone()));
        let unknown = subject
            .attributes()
            .unknown()
            .map(|(name, value)| (name, value.to_string()));
        for (label, value) in extras.chain(unknown) {
            let mut cells = vec![Tone::Faint.of(NOT_RECORDED); subjects.len()];
            cells[column] = Tone::Plain.of(value);
            rows.push(Row::new(
                Key::Other(label.clone()),
                &section,
                label.as_str(),
                cells,
            ));
        }
    }
}
