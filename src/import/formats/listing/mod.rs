//! Listings with one `CL_NAME: value` to a line, as NVIDIA's oclDeviceQuery, Vivante's clinfo and many
//! home-made programs print them.
//!
//! Each program has its own choice and order of queries, its own units and its own headings. Only the
//! `CL_` names can be relied on.

mod headings;
pub(super) mod spelling;

use crate::catalog::{QueryId, query};
use crate::import::fact::Fact;
use crate::import::format::{Arrangement, LineFormat, LineMeaning, ReportLine, Separator};
use crate::import::labels::after_label;
use crate::snapshot::Origin;

pub static FORMAT: LineFormat = LineFormat {
    origin: Origin::Listing,
    recognize,
    read_value: spelling::read_value,
    line_starts: &["CL_PLATFORM_", "CL_DEVICE_", "CL_DRIVER_"],
    arrangement: Arrangement::AnyOrder,
    platform_order: &[],
    device_order: &[],
    has_appendix: false,
    has_value_column: false,
};

/// oclDeviceQuery prints these below, or beside, the label `CL_DEVICE_IMAGE <dim>`.
const IMAGE_SIZES: [(&str, QueryId); 5] = [
    ("2D_MAX_WIDTH", query!("CL_DEVICE_IMAGE2D_MAX_WIDTH")),
    ("2D_MAX_HEIGHT", query!("CL_DEVICE_IMAGE2D_MAX_HEIGHT")),
    ("3D_MAX_WIDTH", query!("CL_DEVICE_IMAGE3D_MAX_WIDTH")),
    ("3D_MAX_HEIGHT", query!("CL_DEVICE_IMAGE3D_MAX_HEIGHT")),
    ("3D_MAX_DEPTH", query!("CL_DEVICE_IMAGE3D_MAX_DEPTH")),
];

const VECTOR_WIDTHS: [(&str, QueryId); 6] = [
    ("CHAR", query!("CL_DEVICE_PREFERRED_VECTOR_WIDTH_CHAR")),
    ("SHORT", query!("CL_DEVICE_PREFERRED_VECTOR_WIDTH_SHORT")),
    ("INT", query!("CL_DEVICE_PREFERRED_VECTOR_WIDTH_INT")),
    ("LONG", query!("CL_DEVICE_PREFERRED_VECTOR_WIDTH_LONG")),
    ("FLOAT", query!("CL_DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT")),
    ("DOUBLE", query!("CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE")),
];

const COMPUTE_CAPABILITY: &[QueryId] = &[
    query!("CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV"),
    query!("CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV"),
];

fn recognize(text: &str) -> Option<ReportLine<'_>> {
    let text = without_lead(text);
    image_size(text)
        .or_else(|| named_entry(text))
        .or_else(|| headings::recognize(text))
}

/// Removes a bullet, and notes such as `[Platform 0] [Device 1]`, from the start of a line.
fn without_lead(text: &str) -> &str {
    let mut rest = text.trim_start_matches(['*', '-', '=', ' ']);
    // A note with a slash is the tag of `clinfo --raw`.
    while let Some((note, after)) = rest
        .strip_prefix('[')
        .and_then(|noted| noted.split_once(']'))
        && !note.contains('/')
        && !after.is_empty()
    {
        rest = after.trim_start();
    }
    rest
}

fn image_size(text: &str) -> Option<ReportLine<'_>> {
    let text = match after_label(text, "CL_DEVICE_IMAGE <dim>") {
        Some(rest) => rest.trim_start_matches([':', ' ', '\t']),
        None => text,
    };
    for (label, id) in IMAGE_SIZES {
        if let Some(rest) = after_label(text, label) {
            let value = rest.trim_start_matches(':');
            return Some(ReportLine::after_colon(
                label,
                value,
                LineMeaning::Query(id),
            ));
        }
    }
    None
}

fn named_entry(text: &str) -> Option<ReportLine<'_>> {
    if !text.starts_with("CL_") {
        return None;
    }
    let name_length = text.find([' ', '\t', ':', '=', '(']).unwrap_or(text.len());
    let (name, rest) = text.split_at(name_length);
    let meaning = meaning_of_name(name);
    let mut line = match rest.trim_start().strip_prefix([':', '=']) {
        Some(value) => ReportLine::after_colon(name, value, meaning),
        // A remark before the colon may name the unit, so it is read together with the value.
        None if has_remark_before_colon(rest) => ReportLine::after_colon(name, rest, meaning),
        None => {
            let line = ReportLine::new(name, rest, meaning);
            let is_entry =
                line.separator == Separator::Column || matches!(meaning, LineMeaning::Derived(..));
            (is_entry && !line.value.is_empty()).then_some(line)?
        }
    };
    if meaning
        .query()
        .is_some_and(|id| is_own_number(id, line.value))
    {
        return None;
    }
    // A table in a manual has names and words in columns too.
    line.is_ambiguous = line.is_free_text() && !rest.contains([':', '=']);
    Some(line)
}

fn meaning_of_name(name: &str) -> LineMeaning {
    match name {
        "CL_DEVICE_COMPUTE_CAPABILITY_NV" => LineMeaning::Parts('.', COMPUTE_CAPABILITY),
        "CL_DEVICE_PREFERRED_VECTOR_WIDTH_<t>" | "CL_DEVICE_PREFERRED_VECTOR_WIDTHS" => {
            LineMeaning::Derived(VECTOR_WIDTHS[0].1, vector_widths)
        }
        _ if name.starts_with("CL_DEVICE_MAX_WORK_ITEM_SIZES[") => {
            LineMeaning::Element(query!("CL_DEVICE_MAX_WORK_ITEM_SIZES"))
        }
        // It is about some kernel of that program, on whichever device it chose.
        _ if name.starts_with("CL_KERNEL_") => LineMeaning::Other,
        _ => QueryId::named(name).map_or(LineMeaning::Other, LineMeaning::Query),
    }
}

fn has_remark_before_colon(rest: &str) -> bool {
    let after_remark = rest
        .trim_start()
        .strip_prefix('(')
        .and_then(|remark| remark.split_once(')'));
    after_remark.is_some_and(|(_, after)| after.trim_start().starts_with([':', '=']))
}

/// Whether the line defines the name, as source code does, rather than answering it.
fn is_own_number(id: QueryId, value: &str) -> bool {
    let word = value.split([' ', ',', ';']).next().unwrap_or(value);
    match word.strip_prefix("0x") {
        Some(digits) => u32::from_str_radix(digits, 16) == Ok(id.number),
        None => word.parse() == Ok(id.number),
    }
}

/// Reads `CHAR 1, SHORT 1, INT 1, LONG 1, FLOAT 1, DOUBLE 1`.
///
/// One version of oclDeviceQuery leaves out a label and so shifts the numbers. Its line is not read.
fn vector_widths(text: &str) -> Option<Vec<Fact>> {
    let mut items = text.split(',');
    let mut facts = Vec::new();
    for (label, id) in VECTOR_WIDTHS {
        let width = items.next()?.trim().strip_prefix(label)?;
        facts.push(Fact::number(id, width.trim().parse().ok()?));
    }
    Some(facts)
}
