//! What devices have in common, as requirements in the language of `check`.
//!
//! Every device must pass every requirement. So a requirement rests only on what is known of all
//! of them, and each is tried with `check`'s own code before it is handed out.

use std::collections::BTreeMap;

use super::{CommonAttribute, CommonGround};
use crate::catalog::{Combine, QueryId, Version, names, query};
use crate::check::Requirement;
use crate::fleet::Inventory;
use crate::snapshot::property::{Tally, format_names};
use crate::snapshot::{Answer, Device, ImageFormats, Value};

const EXTENSIONS: QueryId = query!("CL_DEVICE_EXTENSIONS");
const FEATURES: QueryId = query!("CL_DEVICE_OPENCL_C_FEATURES");
const IMAGE_SUPPORT: QueryId = query!("CL_DEVICE_IMAGE_SUPPORT");

/// At most this many items of one list become requirements. No real list comes near it, and trying
/// each item against a huge list would take quadratic time.
const MOST_ITEMS: usize = 1000;

/// Requirements on one topic, such as `Memory`.
#[derive(Debug)]
pub struct RequirementSection {
    pub title: &'static str,
    pub lines: Vec<CommonRequirement>,
}

#[derive(Debug)]
pub struct CommonRequirement {
    pub text: String,
    /// How many devices are not known to pass it. Unless that is none, it must not be demanded.
    pub unknown: usize,
}

pub fn common_requirements(
    inventory: &Inventory,
    common: &CommonGround,
) -> Vec<RequirementSection> {
    let mut sections: Vec<RequirementSection> = Vec::new();
    for (property, attribute) in &common.attributes {
        // What is worked out from the queries holds wherever they do.
        let Some(id) = property.query() else { continue };
        let lines = attribute_requirements(inventory, id, attribute);
        let title = id.section().title;
        match sections.last_mut() {
            Some(section) if section.title == title => section.lines.extend(lines),
            _ => sections.push(RequirementSection { title, lines }),
        }
    }
    for (id, holders) in [
        (FEATURES, &common.features),
        (EXTENSIONS, &common.extensions),
    ] {
        sections.push(RequirementSection {
            title: id.section().title,
            lines: capability_requirements(id, holders),
        });
    }
    sections.push(RequirementSection {
        title: "Formats of 2D images",
        lines: image_format_requirements(common),
    });
    sections.retain(|section| !section.lines.is_empty());
    sections
}

fn attribute_requirements(
    inventory: &Inventory,
    id: QueryId,
    attribute: &CommonAttribute,
) -> Vec<CommonRequirement> {
    let has_own_section = id == EXTENSIONS || id.combine == Combine::SharedNames;
    // A requirement on a query fails on a device that does not support the query. One that needs a
    // kernel would make every check slow, for what is only a hint.
    if has_own_section || attribute.lack > 0 || attribute.is_all_implied || id.needs_kernel() {
        return Vec::new();
    }
    let Some(value) = &attribute.value else {
        return Vec::new();
    };
    let mut devices = Vec::new();
    for (answer, _) in inventory.column(&id.into()).distinct.counted() {
        if answer.has_value() {
            devices.push(device_with(id, answer.clone()));
        }
    }
    let mut lines = Vec::new();
    let texts = requirement_texts(id, value, attribute.margin);
    for text in texts.into_iter().take(MOST_ITEMS) {
        if all_pass(&text, &devices) {
            lines.push(CommonRequirement {
                text,
                unknown: attribute.unknown,
            });
        }
    }
    lines
}

/// What demands that a device is no worse than `value`. Nothing does if every device is no worse.
fn requirement_texts(id: QueryId, value: &Value, margin: u64) -> Vec<String> {
    let name = names::short(id);
    let text = match (id.combine, value) {
        (Combine::Lowest, Value::Number(number)) if *number > margin => {
            format!("{name}>={}", number - margin)
        }
        (Combine::Lowest, Value::Numbers(numbers)) => {
            let numbers: Vec<_> = numbers.iter().map(u64::to_string).collect();
            format!("{name}>={}", numbers.join("x"))
        }
        (Combine::Highest, Value::Number(number)) if *number > 0 => {
            format!("{name}<={}", number.saturating_add(margin))
        }
        (Combine::Oldest, Value::Version(version)) => format!("{name}>={version}"),
        (Combine::Oldest, Value::Text(text)) => {
            format!("{name}>={}", Version::digits_in(text).unwrap_or_default())
        }
        (Combine::Weakest(order), Value::Text(text)) if order.last() == Some(&text.as_str()) => {
            format!("{name}={text}")
        }
        (Combine::Shared, Value::Bool(true)) => name,
        (Combine::Any, Value::Bool(false)) => format!("!{name}"),
        (Combine::Shared, list) => {
            return list_items(list)
                .iter()
                .map(|item| format!("{name}={item}"))
                .collect();
        }
        // The byte order is the one description that a program depends on.
        (Combine::Same, Value::Bool(true)) if id == query!("CL_DEVICE_ENDIAN_LITTLE") => name,
        _ => return Vec::new(),
    };
    vec![text]
}

fn list_items(list: &Value) -> Vec<String> {
    match list {
        Value::Numbers(numbers) => numbers.iter().map(u64::to_string).collect(),
        Value::NameVersions(items) => items
            .iter()
            .map(|item| format!("{} {}", item.name, item.version))
            .collect(),
        _ => list.names().map(String::from).collect(),
    }
}

/// A line for each extension, or each feature, that no device is known to lack.
fn capability_requirements(list: QueryId, all: &BTreeMap<String, Tally>) -> Vec<CommonRequirement> {
    let mut lines = Vec::new();
    let shared = all.iter().filter(|(_, holders)| holders.lack == 0);
    for (name, holders) in shared.take(MOST_ITEMS) {
        let only_this = Answer::Value(Value::Names(vec![name.clone()]));
        // A driver may list any text, which `check` could take for something else.
        if is_word(name) && all_pass(name, &[device_with(list, only_this)]) {
            lines.push(CommonRequirement {
                text: name.clone(),
                unknown: holders.unknown,
            });
        }
    }
    lines
}

/// Only the formats for reading and for writing 2D images: with all types there would be thousands.
fn image_format_requirements(common: &CommonGround) -> Vec<CommonRequirement> {
    const IMAGE_TYPE: &str = "CL_MEM_OBJECT_IMAGE2D";
    let formats = &common.image_formats;
    let Some(lists) = formats.lists.as_ref().filter(|_| formats.unknown == 0) else {
        return Vec::new();
    };
    let devices = [Device {
        image_formats: Some(lists.clone()),
        ..device_with(IMAGE_SUPPORT, Answer::Value(Value::Bool(true)))
    }];
    let mut lines = Vec::new();
    for access in ["CL_MEM_READ_ONLY", "CL_MEM_WRITE_ONLY"] {
        let Some(formats) = ImageFormats::find(lists, IMAGE_TYPE, access) else {
            continue;
        };
        for format in format_names(formats).take(MOST_ITEMS) {
            let text = format!("image-format={format}/{IMAGE_TYPE}/{access}");
            if all_pass(&text, &devices) {
                lines.push(CommonRequirement { text, unknown: 0 });
            }
        }
    }
    lines
}

/// A device of which one thing is known.
fn device_with(id: QueryId, answer: Answer) -> Device {
    let mut device = Device::default();
    device.record(id, answer);
    device
}

fn is_word(text: &str) -> bool {
    text.chars()
        .all(|character| character.is_ascii_alphanumeric() || character == '_')
}

/// Whether the text can stand on a line of a file, and is a requirement that these devices meet.
fn all_pass(text: &str, devices: &[Device]) -> bool {
    let is_plain =
        |character: char| character.is_ascii_alphanumeric() || " _-./<>=!".contains(character);
    if !text.chars().all(is_plain) {
        return false;
    }
    let Ok(requirement) = text.parse::<Requirement>() else {
        return false;
    };
    devices
        .iter()
        .all(|device| requirement.judge(device) == Some(true))
}
