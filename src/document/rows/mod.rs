//! The rows of a platform, a device, or several devices side by side.
//!
//! `show` and the explorer both start from these rows. They do not depend on the view: a row is put
//! into words only when it is printed or drawn.

pub mod capabilities;
mod cell;
pub mod images;
mod row;
mod section;

pub use cell::{Cell, Remark};
pub use row::{AttributeRow, BuildRow, Relevance, RowKey, is_capability_flag};
pub use section::{IMAGE_FORMATS, RowSection};

use crate::catalog::{QueryId, Scope, query};
use crate::snapshot::property::derived;
use crate::snapshot::{Device, Owner, Platform};

pub fn of_platform(platform: &Platform) -> Vec<AttributeRow> {
    let owners = [platform.into()];
    let identity = platform.identity();
    let mut rows = Vec::new();
    for id in QueryId::in_scope(Scope::Platform) {
        if id == identity.extensions {
            rows.extend(capabilities::extension_rows(&owners));
        } else if id != identity.versioned_extensions {
            rows.push(AttributeRow::of(id, RowSection::of(id), &owners));
        }
    }
    rows.extend(other_lines(&owners));
    rows
}

/// Every section but the summary, with a cell for each device.
pub fn of_devices(devices: &[&Device]) -> Vec<AttributeRow> {
    let owners = as_owners(devices);
    let image_queries = query!("CL_DEVICE_IMAGE_SUPPORT").section().queries;
    let last_image_query = image_queries.last().map(|query| query.number);
    let mut rows = Vec::new();
    for id in QueryId::in_scope(Scope::Device) {
        if id == query!("CL_DEVICE_EXTENSIONS") {
            rows.extend(capabilities::extension_rows(&owners));
        } else if id == capabilities::FEATURE_LIST {
            rows.extend(capabilities::feature_rows(&owners));
        } else if id != query!("CL_DEVICE_EXTENSIONS_WITH_VERSION") {
            rows.push(AttributeRow::of(id, RowSection::of(id), &owners));
        }
        for derived in derived::following(id) {
            rows.push(AttributeRow::of(derived, RowSection::of(id), &owners));
        }
        if Some(id.number) == last_image_query {
            rows.extend(images::rows(devices));
        }
    }
    rows.extend(other_lines(&owners));
    rows
}

pub fn as_owners<'a>(devices: &[&'a Device]) -> Vec<Owner<'a>> {
    devices.iter().map(|device| (*device).into()).collect()
}

/// A row for each line of a report, and each key of a later format, that the catalog does not know.
fn other_lines(owners: &[Owner]) -> Vec<AttributeRow> {
    let mut rows = Vec::new();
    let subjects = owners.iter().filter_map(|owner| owner.innermost());
    for (column, subject) in subjects.enumerate() {
        let extras = subject.extras.iter();
        let lines = extras.map(|extra| (&extra.label, &extra.value));
        for (label, value) in lines.chain(subject.attributes.unknown()) {
            let mut cells = vec![Cell::NotRecorded; owners.len()];
            cells[column] = Cell::Words(value.clone());
            let key = RowKey::OtherLine(label.clone());
            rows.push(AttributeRow::new(key, RowSection::OtherLines, cells));
        }
    }
    rows
}
