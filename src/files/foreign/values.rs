//! Typed values from the ways in which reports spell them.

use crate::catalog::{Group, Kind, Version};
use crate::model::{Failure, FailureKind, NameVersion, Value};

/// A format's words for constants, each with the constant's name or number. A word may stand for one in each group.
pub type Words = &'static [(&'static str, &'static str)];

/// What clinfo prints for an empty reply.
pub const EMPTY: &str = "(n/a)";
const END_OF_SET: &str = "END_OF_SET";
const UNITS: [&str; 8] = ["MHz", "Mhz", "ns", "bytes", "bits", "pixels", "images", "C"];
const NO_CONSTANT: [&str; 6] = [
    "CL_NONE",
    "None",
    "none",
    "NONE",
    "none specified",
    "NONE SPECIFIED",
];

/// The value, if all of the text is one of this kind.
pub fn parse(kind: Kind, text: &str, words: Words) -> Option<Value> {
    let text = if text.trim() == EMPTY {
        ""
    } else {
        text.trim()
    };
    Some(match kind {
        Kind::Bool => Value::Bool(boolean(text)?),
        Kind::Number(_) => Value::Number(quantity(text)?),
        Kind::Signed => Value::signed(signed_quantity(text)?)?,
        Kind::Numbers(_) | Kind::Devices => Value::Numbers(numbers(text)?),
        // An error, or something that a person has blanked out.
        _ if text.starts_with('<') && text.ends_with('>') => return None,
        Kind::Text => Value::Text(text.to_owned()),
        Kind::Items(' ') if !text.split_whitespace().all(is_list_item) => return None,
        Kind::Items(separator) => Value::items(text, separator),
        Kind::TextPointers => Value::items(text, ' '),
        Kind::Enum(group) => Value::Text(group.name_of(constant(group, text, words)?)),
        Kind::Enums(group, _)
            if group.named(END_OF_SET).is_some() && !text.contains(END_OF_SET) =>
        {
            Value::Names(constants(group, &with_ends_of_sets(text), words)?)
        }
        Kind::Enums(group, _) => Value::Names(constants(group, text, words)?),
        Kind::Bits(group) | Kind::BoolStruct(group) => {
            Value::Names(group.names_of_bits(bits(group, text, words)?))
        }
        Kind::Version => Value::Version(version(text)?),
        Kind::NameVersions => Value::NameVersions(name_versions(text)?),
        Kind::Uuid => identifier(text, &[8, 4, 4, 4, 12])?,
        Kind::Luid => identifier(text, &[4, 12])?,
        Kind::PciBusInfo | Kind::AmdTopology => {
            let [domain, bus, device, function] = pci_address(text)?;
            Value::pci_address(domain, bus, device, function)
        }
        Kind::BitsList(_) | Kind::QueueFamilies | Kind::Handle => return None,
    })
}

/// One of clinfo's errors, such as `<printDeviceInfo:7: get CL_DEVICE_NAME : error -30>`.
pub fn failure(text: &str) -> Option<Failure> {
    let (_, outcome) = text
        .trim()
        .strip_prefix('<')?
        .strip_suffix('>')?
        .rsplit_once(" : ")?;
    match outcome.strip_prefix("error ") {
        Some(code) => code
            .parse()
            .ok()
            .map(crate::model::ErrorCode)
            .map(Failure::error),
        None => outcome
            .starts_with("size mismatch")
            .then(|| Failure::new(FailureKind::BadReply, outcome)),
    }
}

pub fn boolean(text: &str) -> Option<bool> {
    match text {
        "Yes" | "CL_TRUE" | "true" | "1" | "Little" | "Little-Endian" => Some(true),
        "No" | "CL_FALSE" | "false" | "0" | "Big" | "Big-Endian" => Some(false),
        _ => None,
    }
}

/// Whether the word could be an extension, an intermediate language or a version, and not part of a message.
pub fn is_list_item(word: &str) -> bool {
    let is_name = word.contains('_')
        || word.starts_with("cl")
        || word.starts_with("SPIR")
        || Version::parse(word).is_some();
    is_name
        && word
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || "_.-+,;".contains(c))
        && !word.contains("..")
}

/// Whether the value's own end shows that none of it is missing.
pub fn is_closed(value: &Value, text: &str) -> bool {
    match value {
        Value::Bool(_) => true,
        Value::Number(_) | Value::Signed(_) | Value::Version(_) => {
            text.ends_with(')') || UNITS.iter().any(|unit| text.ends_with(unit))
        }
        _ => false,
    }
}

fn number(text: &str) -> Option<u64> {
    match text.strip_prefix("0x").or_else(|| text.strip_suffix('h')) {
        Some(hex) => u64::from_str_radix(hex, 16).ok(),
        None => text.parse().ok(),
    }
}

/// An exact number, which a unit and a remark may follow: `1024 bits (128 bytes)`.
fn quantity(text: &str) -> Option<u64> {
    let text = if text.ends_with(')') {
        text.split_once('(')?.0.trim_end()
    } else {
        text
    };
    number(
        UNITS
            .iter()
            .find_map(|unit| text.strip_suffix(unit))
            .unwrap_or(text)
            .trim_end(),
    )
}

fn signed_quantity(text: &str) -> Option<i64> {
    match text.strip_prefix('-') {
        Some(magnitude) => Some(-i64::try_from(quantity(magnitude)?).ok()?),
        None => i64::try_from(quantity(text)?).ok(),
    }
}

fn numbers(text: &str) -> Option<Vec<u64>> {
    let is_remark = |word: &str| word.starts_with('(') && word.ends_with(')');
    let words = text
        .split([' ', '\t', ',', 'x'])
        .filter(|word| !word.is_empty() && !is_remark(word));
    if text.ends_with([',', 'x']) {
        None
    } else {
        words.map(|word| word.parse().ok()).collect()
    }
}

fn version(text: &str) -> Option<Version> {
    u32::try_from(quantity(text)?).ok().map(Version::unpack)
}

/// `NAME:0x400000 …`, or `NAME 0x400000 (1.0.0) …`. A name has at most two words, as `OpenCL C` has.
fn name_versions(text: &str) -> Option<Vec<NameVersion>> {
    let mut items = Vec::new();
    let mut name = Vec::new();
    let mut words = text.split_whitespace();
    while let Some(word) = words.next() {
        let packed = match word.rsplit_once(':') {
            Some((end, packed)) => {
                name.push(end);
                packed
            }
            None if number(word).is_some() && !name.is_empty() => {
                words
                    .next()
                    .filter(|dotted| dotted.starts_with('(') && dotted.ends_with(')'))?;
                word
            }
            None if name.len() < 2 => {
                name.push(word);
                continue;
            }
            None => return None,
        };
        if name.len() > 1 && name[0].contains('_') {
            return None;
        }
        items.push(NameVersion {
            name: name.join(" "),
            version: version(packed)?,
        });
        name.clear();
    }
    name.is_empty().then_some(items)
}

fn constant(group: &Group, text: &str, words: Words) -> Option<u64> {
    let text = text
        .split_once("<unknown> (")
        .and_then(|(_, code)| code.strip_suffix(')'))
        .unwrap_or(text);
    let mut names = words
        .iter()
        .filter(|(word, _)| *word == text)
        .map(|(_, name)| *name)
        .chain([text]);
    let value = names.find_map(|name| {
        group
            .named(name)
            .map(|constant| constant.value)
            .or_else(|| number(name))
    });
    value.or_else(|| NO_CONSTANT.contains(&text).then_some(0))
}

fn each_constant(group: &Group, text: &str, words: Words) -> Option<Vec<u64>> {
    if text.is_empty() {
        return Some(Vec::new());
    }
    text.split(['|', ',', ';'])
        .map(|item| constant(group, item.trim(), words))
        .collect()
}

fn constants(group: &Group, text: &str, words: Words) -> Option<Vec<String>> {
    Some(group.names_of_list(each_constant(group, text, words)?))
}

/// clinfo writes `GL WGL, D3D9 (KHR)` for two sets of constants, each of which a zero ends.
fn with_ends_of_sets(text: &str) -> String {
    let sets = text
        .split(['|', ','])
        .map(str::trim)
        .filter(|set| !set.is_empty());
    sets.map(|set| format!("{},{END_OF_SET}", set.replace(' ', ",").replace(",(", " (")))
        .collect::<Vec<_>>()
        .join(",")
}

pub fn bits(group: &Group, text: &str, words: Words) -> Option<u64> {
    Some(
        each_constant(group, text, words)?
            .into_iter()
            .fold(0, |bits, bit| bits | bit),
    )
}

fn identifier(text: &str, lengths: &[usize]) -> Option<Value> {
    let fits = text.split('-').map(str::len).eq(lengths.iter().copied());
    (fits && text.chars().all(|c| c == '-' || c.is_ascii_hexdigit()))
        .then(|| Value::Text(text.to_ascii_lowercase()))
}

/// Domain, bus, device and function of `PCI-E, 0000:c3:00.0`, `PCI-E, c3:00.0` or `PCI[ B#-61, D#0, F#0 ]`.
pub fn pci_address(text: &str) -> Option<[u32; 4]> {
    let parts: Option<Vec<u32>> = match text.strip_prefix("PCI[") {
        Some(fields) => {
            let decimal = |field: &str| {
                field
                    .split_once('#')?
                    .1
                    .trim()
                    .parse()
                    .ok()
                    .map(i32::cast_unsigned)
            };
            fields.strip_suffix(']')?.split(',').map(decimal).collect()
        }
        None => {
            let (slot, function) = text
                .trim_start_matches("PCI-E,")
                .trim_start()
                .rsplit_once('.')?;
            slot.split(':')
                .chain([function])
                .map(|hex| u32::from_str_radix(hex, 16).ok())
                .collect()
        }
    };
    // AMD's bus is a signed byte, which both programs print as a whole integer.
    match parts?[..] {
        [bus, device, function] => Some([0, bus & 0xff, device, function]),
        [domain, bus, device, function] => Some([domain, bus & 0xff, device, function]),
        _ => None,
    }
}
