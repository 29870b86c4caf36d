//! clinfo's lines: for people, with `--raw`, and with `-l`.

mod labels;
mod words;

use std::sync::LazyLock;

pub use words::WORDS;

use super::format::{Field, Format, Labels, Line, Tag, gap};
use crate::catalog::{QueryId, Scope, query};
use crate::model::Origin;

pub const HUMAN: Format = Format {
    origin: Origin::Clinfo,
    recognize: human,
    words: WORDS,
    first: Some(query!("CL_DEVICE_NAME")),
    last: Some(query!("CL_DEVICE_EXTENSIONS")),
};
pub const RAW: Format = Format {
    origin: Origin::ClinfoRaw,
    recognize: raw,
    ..HUMAN
};
pub const LIST: Format = Format {
    recognize: list,
    last: None,
    ..HUMAN
};
pub const RAW_LIST: Format = Format {
    origin: Origin::ClinfoRaw,
    recognize: raw_list,
    ..LIST
};

/// From the start of a label to its value, on a line that is indented one step more than most.
const NESTED_WIDTH: usize = 46;

fn human(text: &str) -> Option<Line<'_>> {
    static LABELS: LazyLock<Labels> = LazyLock::new(|| Labels::new(labels::LABELS.iter().copied()));
    let (label, rest, field) = LABELS.find(text)?;
    let mut line = Line::new(label, rest, field);
    if rest.starts_with(':') || !line.is_aligned && gap(rest).is_some() {
        return None;
    }
    // Only the section on the null platform nests names. This tells them apart after `grep Name`.
    if ["Platform Name", "Device Name"].contains(&label)
        && text.len() - line.value.len() == NESTED_WIDTH
    {
        line.field = Field::Unknown;
    }
    // Version 1 has a colon before each value.
    line.value = line
        .value
        .strip_prefix(':')
        .map_or(line.value, str::trim_start);
    Some(line)
}

fn raw(text: &str) -> Option<Line<'_>> {
    // Version 2.0 has this section in its raw output too.
    if text == labels::NULL_PLATFORM {
        return Some(Line::new(text, "", Field::NullPlatform));
    }
    let (tag, text) = match text.strip_prefix('[') {
        Some(tagged) => {
            let (tag, rest) = tagged.split_once(']')?;
            let (suffix, device) = tag.rsplit_once('/')?;
            // An offline device has a negative number.
            let device = if device == "*" {
                None
            } else {
                Some(device.trim_start_matches('-').parse().ok()?)
            };
            (Some(Tag { suffix, device }), rest.trim_start())
        }
        None => (None, text),
    };
    let (name, rest) = text.split_at(text.find([' ', '\t']).unwrap_or(text.len()));
    let field = raw_field(name)
        .or_else(|| (tag.is_some() && name.starts_with("CL_")).then_some(Field::Unknown))?;
    let of_device = tag.is_some_and(|tag| tag.device.is_some());
    if matches!(field, Field::Query(id) if (id.scope() == Scope::Device) != of_device) {
        return None;
    }
    let line = Line::new(name, rest, field);
    Some(Line {
        tag,
        is_aligned: line.is_aligned || tag.is_some(),
        ..line
    })
}

/// What a name means in `--raw` and `--json`.
pub fn raw_field(name: &str) -> Option<Field> {
    Some(match name {
        "#PLATFORMS" => Field::PlatformCount,
        "#DEVICES" => Field::DeviceCount,
        "#OFFDEVICES" => Field::OfflineCount,
        "CL_ICDL_NAME" => labels::LOADER_NAME,
        "CL_ICDL_VENDOR" => labels::LOADER_VENDOR,
        "CL_ICDL_VERSION" => labels::LOADER_VERSION,
        "CL_ICDL_OCL_VERSION" => labels::LOADER_PROFILE,
        "CL_DEVICE_COMPUTE_UNITS_BITFIELD" => {
            Field::Query(query!("CL_DEVICE_COMPUTE_UNITS_BITFIELD_ARM"))
        }
        "CL_DEVICE_TERMINATE_CAPABILITY_KHR_2x" => {
            Field::Query(query!("CL_DEVICE_TERMINATE_CAPABILITY_KHR"))
        }
        _ if name.starts_with("CL_") => Field::Query(QueryId::named(name)?),
        _ => return None,
    })
}

/// `Platform #0: NAME` and `+-- Device #0: NAME`.
fn list(text: &str) -> Option<Line<'_>> {
    let (label, name) = text
        .trim_start_matches(['`', '+', '-', ' '])
        .split_once(':')?;
    let field = match label.split_once(" #")? {
        ("Platform", index) => Field::Platform(index.parse().ok()?),
        ("Device", index) => Field::Device(index.parse().ok()?),
        ("Offline Device", _) => Field::OfflineCount,
        _ => return None,
    };
    Some(Line {
        is_aligned: true,
        ..Line::new(label, name, field)
    })
}

/// `0: NAME` and `0.0: NAME`. Any numbered list looks like the first, so only the second is evidence.
pub fn raw_list(text: &str) -> Option<Line<'_>> {
    let (label, name) = text.split_once(": ")?;
    let digit = |index: &str| {
        index
            .parse()
            .ok()
            .filter(|_| index.len() == 1 || !index.starts_with('0'))
    };
    let field = match label.split_once(['.', ':']) {
        Some((platform, device)) => Field::Device(digit(platform).and(digit(device))?),
        None => Field::Platform(digit(label)?),
    };
    Some(Line {
        is_aligned: matches!(field, Field::Device(0)),
        ..Line::new(label, name, field)
    })
}
