//! oclinfo's layout, with its own labels or with `CL_` names.

pub(super) mod table;
mod write;

use std::sync::LazyLock;

pub use write::{Layout, write};

use crate::catalog::QueryId;
use crate::import::fact::Fact;
use crate::import::format::{Arrangement, LineFormat, LineMeaning, ReportLine};
use crate::import::labels::{LabelTable, count_line};
use crate::import::values;
use crate::snapshot::Origin;

pub(in crate::import) static FORMAT: LineFormat = LineFormat {
    origin: Origin::Oclinfo,
    recognize,
    read_value,
    line_starts: &[
        table::PLATFORM_COUNT,
        table::DEVICE_COUNT,
        "Platform #",
        "Device #",
    ],
    arrangement: Arrangement::Fixed,
    platform_order: &table::queries_of::<{ table::PLATFORM.len() }>(table::PLATFORM),
    device_order: &table::queries_of::<{ table::DEVICE.len() }>(table::DEVICE),
    has_appendix: false,
    has_value_column: false,
};

fn recognize(text: &str) -> Option<ReportLine<'_>> {
    static TABLE: LazyLock<LabelTable> = LazyLock::new(label_table);
    if let Some(meaning) = heading(text) {
        return Some(ReportLine::new(text, "", meaning));
    }
    if let Some(mut line) = TABLE.find_with_colon(text) {
        // Many programs list `CL_` names. Only oclinfo's headings show that it printed them.
        line.is_ambiguous = line.label.starts_with("CL_");
        return Some(line);
    }
    count_line(text, table::PLATFORM_COUNT, LineMeaning::PlatformCount)
        .or_else(|| count_line(text, table::DEVICE_COUNT, LineMeaning::DeviceCount))
}

/// Recognises `Platform # 1` and `Device # 1`, which count from 1, and the lines that underline them.
fn heading(text: &str) -> Option<LineMeaning> {
    if text.len() > 3 && text.trim_start_matches(['=', '-']).is_empty() {
        return Some(LineMeaning::Decoration);
    }
    let (subject, number) = text.split_once("# ")?;
    let index = number.trim_start().parse::<usize>().ok()?.checked_sub(1)?;
    match subject.trim_end() {
        "Platform" => Some(LineMeaning::Platform(index)),
        "Device" => Some(LineMeaning::Device(index)),
        _ => None,
    }
}

fn read_value(id: QueryId, text: &str) -> Option<Fact> {
    // oclinfo prints nothing for an empty value, and nothing for a query that failed.
    if text.is_empty() {
        return None;
    }
    Some(Fact::exact(id, values::parse(id, text, table::WORDS)?))
}

fn label_table() -> LabelTable {
    let mut rows = Vec::new();
    for &(label, id) in table::PLATFORM.iter().chain(table::DEVICE) {
        let meaning = match (
            query_of(table::PLATFORM, label),
            query_of(table::DEVICE, label),
        ) {
            (Some(of_platform), Some(of_device)) => {
                LineMeaning::PlatformOrDevice(of_platform, of_device)
            }
            _ => LineMeaning::Query(id),
        };
        rows.push((label, meaning));
        rows.push((table::cl_name(id), LineMeaning::Query(id)));
    }
    LabelTable::new(rows)
}

fn query_of(rows: &[table::OclinfoRow], label: &str) -> Option<QueryId> {
    let (_, id) = rows.iter().find(|(other, _)| *other == label)?;
    Some(*id)
}
