//! The rows of a platform, a device, or several devices side by side.
//!
//! `show` and the explorer both start from these rows. They do not depend on the view: a row is put
//! into words only when it is printed or drawn.

mod builds;
pub mod capabilities;
mod cell;
pub mod derived;
pub mod images;
mod row;
mod section;

pub use builds::ProgramBuilds;
pub use cell::Cell;
pub use row::{AttributeRow, BuildRow, Relevance, RowKey, is_capability_flag};
pub use section::{IMAGE_FORMATS, RowSection};

use crate::catalog::{QueryId, Scope, query};
use crate::snapshot::{Device, Platform, Subject};

pub fn of_platform(platform: &Platform) -> Vec<AttributeRow> {
    let subjects: [&Subject; 1] = [platform];
    let identity = platform.identity();
    let mut rows = Vec::new();
    for id in QueryId::in_scope(Scope::Platform) {
        if id == identity.extensions {
            rows.extend(capabilities::extension_rows(&subjects, false));
        } else if id != identity.versioned_extensions {
            rows.push(AttributeRow::of_query(id, RowSection::of(id), &subjects));
        }
    }
    rows.extend(other_lines(&subjects));
    rows
}

/// Every section but the summary, with a cell for each device.
pub fn of_devices(devices: &[&Device]) -> Vec<AttributeRow> {
    let subjects = as_subjects(devices);
    let image_queries = query!("CL_DEVICE_IMAGE_SUPPORT").section().queries;
    let last_image_query = image_queries.last().map(|query| query.number);
    let mut rows = Vec::new();
    for id in QueryId::in_scope(Scope::Device) {
        if id == query!("CL_DEVICE_EXTENSIONS") {
            rows.extend(capabilities::extension_rows(&subjects, true));
        } else if id == capabilities::FEATURE_LIST {
            rows.extend(capabilities::feature_rows(devices, &subjects));
        } else if id != query!("CL_DEVICE_EXTENSIONS_WITH_VERSION") {
            rows.push(AttributeRow::of_query(id, RowSection::of(id), &subjects));
        }
        for derived in derived::following(id) {
            rows.push(AttributeRow::of_derived(
                derived,
                RowSection::of(id),
                devices,
            ));
        }
        if Some(id.number) == last_image_query {
            rows.extend(images::rows(devices));
        }
    }
    rows.extend(other_lines(&subjects));
    rows
}

pub fn as_subjects<'a>(devices: &[&'a Device]) -> Vec<&'a Subject> {
    devices.iter().map(|device| *device as &Subject).collect()
}

/// A row for each line of a report, and each key of a later format, that the catalog does not know.
fn other_lines(subjects: &[&Subject]) -> Vec<AttributeRow> {
    let mut rows = Vec::new();
    for (column, subject) in subjects.iter().enumerate() {
        let extras = subject.extras.iter();
        let lines = extras.map(|extra| (&extra.label, &extra.value));
        for (label, value) in lines.chain(subject.attributes.unknown()) {
            let mut cells = vec![Cell::NotRecorded; subjects.len()];
            cells[column] = Cell::Words(value.clone());
            let key = RowKey::OtherLine(label.clone());
            rows.push(AttributeRow::new(key, RowSection::OtherLines, cells));
        }
    }
    rows
}
