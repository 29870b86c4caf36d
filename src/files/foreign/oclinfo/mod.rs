//! oclinfo's layout, with its labels or with `CL_` names.

mod table;
mod write;

use std::sync::LazyLock;

pub use write::{Layout, write};

use super::format::{Field, Format, Labels, Line};
use crate::catalog::query;
use crate::model::Origin;

const PLATFORM_COUNT: &str = "Platform(s)";
const DEVICE_COUNT: &str = "Device(s)";

pub(super) const FORMAT: Format = Format {
    origin: Origin::Oclinfo,
    recognize,
    words: table::WORDS,
    first: None,
    last: Some(query!("CL_DRIVER_VERSION")),
};

fn recognize(text: &str) -> Option<Line<'_>> {
    static LABELS: LazyLock<Labels> = LazyLock::new(labels);
    let is_rule = text.len() > 3 && text.trim_start_matches(['=', '-']).is_empty();
    let field = if is_rule {
        Some(Field::Heading)
    } else {
        heading(text)
    };
    field
        .map(|field| Line::new(text, "", field))
        .or_else(|| LABELS.before_colon(text))
}

/// `Platform # 1` or `Device # 1`, which count from 1.
fn heading(text: &str) -> Option<Field> {
    let (what, number) = text.split_once('#')?;
    let index = number.trim_start().parse::<usize>().ok()?.checked_sub(1)?;
    match what.trim_end() {
        "Platform" => Some(Field::Platform(index)),
        "Device" => Some(Field::Device(index)),
        _ => None,
    }
}

fn labels() -> Labels {
    let find = |rows: &[table::Row], label| rows.iter().find(|row| row.0 == label).map(|row| row.1);
    let rows = table::PLATFORM
        .iter()
        .chain(table::DEVICE)
        .flat_map(|&(label, id)| {
            let shared = find(table::PLATFORM, label).zip(find(table::DEVICE, label));
            let field = shared.map_or(Field::Query(id), |(of_platform, of_device)| {
                Field::Either(of_platform, of_device)
            });
            [(label, field), (table::cl_name(id), Field::Query(id))]
        });
    Labels::new(rows.chain([
        (PLATFORM_COUNT, Field::PlatformCount),
        (DEVICE_COUNT, Field::DeviceCount),
    ]))
}
