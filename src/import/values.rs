//! Turns the text of a value into the typed value that a live driver would give.
//!
//! This reads the spellings that most programs share. A format's own spellings are in its file.

use crate::catalog::{Group, Kind, QueryId, Version};
use crate::snapshot::{NameVersion, Value};

/// A format's words for constants, each with the constant's name or number. The same word may
/// stand for one constant in each group.
pub type ConstantWords = &'static [(&'static str, &'static str)];

/// Units that may follow an exact number.
const UNITS: [&str; 8] = ["MHz", "Mhz", "ns", "bytes", "bits", "pixels", "images", "C"];

/// The value of a query, if all of the text is one. It may be in the layout of an earlier revision.
pub fn parse(id: QueryId, text: &str, words: ConstantWords) -> Option<Value> {
    let text = text.trim();
    parse_kind(id.kind, text, words).or_else(|| parse_kind(id.earlier?.kind, text, words))
}

fn parse_kind(kind: Kind, text: &str, words: ConstantWords) -> Option<Value> {
    if is_placeholder(text) {
        return None;
    }
    let value = match kind {
        Kind::Bool => Value::Bool(boolean(text)?),
        Kind::Number(_) => Value::Number(quantity(text)?),
        Kind::Signed => Value::signed(signed_quantity(text)?)?,
        Kind::Numbers(_) | Kind::Devices => Value::Numbers(numbers(text)?),
        Kind::Text => Value::Text(text.to_owned()),
        Kind::Items(' ') if !text.split_whitespace().all(is_list_item) => return None,
        Kind::Items(separator) => Value::items(text, separator),
        Kind::TextPointers => Value::items(text, ' '),
        Kind::Enum(group) => Value::Text(group.name_of(constant(group, text, words)?)),
        Kind::Enums(group, _) => Value::Names(group.names_of_list(constants(group, text, words)?)),
        Kind::Bits(group) | Kind::BoolStruct(group) => {
            Value::Names(group.names_of_bits(bits(group, text, words)?))
        }
        Kind::Version => Value::Version(packed_version(text)?),
        Kind::NameVersions => Value::NameVersions(name_versions(text)?),
        Kind::Uuid => hex_identifier(text, &[8, 4, 4, 4, 12])?,
        Kind::Luid => hex_identifier(text, &[4, 12])?,
        Kind::PciBusInfo | Kind::AmdTopology => {
            let [domain, bus, device, function] = pci_address(text)?;
            Value::pci_address(domain, bus, device, function)
        }
        Kind::BitsList(_) | Kind::QueueFamilies | Kind::Handle => return None,
    };
    Some(value)
}

/// Angle brackets hold an error, or something that a person has blanked out.
fn is_placeholder(text: &str) -> bool {
    text.starts_with('<') && text.ends_with('>')
}

/// Whether a text that gave no value should have given one, so that it is a sign of damage.
pub fn should_be_readable(id: QueryId, text: &str) -> bool {
    let is_never_read = matches!(
        id.kind,
        Kind::BitsList(_) | Kind::QueueFamilies | Kind::Handle
    );
    // Some programs have names of their own for constants, in reports that are quite whole.
    let names_constants = id.kind.group().is_some() && text.starts_with("CL_");
    !text.is_empty() && !is_placeholder(text) && !is_never_read && !names_constants
}

pub fn boolean(text: &str) -> Option<bool> {
    match text {
        "Yes" | "CL_TRUE" | "true" | "1" | "Little" | "Little-Endian" => Some(true),
        "No" | "CL_FALSE" | "false" | "0" | "Big" | "Big-Endian" => Some(false),
        _ => None,
    }
}

/// Whether the word could be an extension, an intermediate language or a version, rather than part
/// of a message.
pub fn is_list_item(word: &str) -> bool {
    let looks_like_name = word.contains('_')
        || word.starts_with("cl")
        || word.starts_with("SPIR")
        || Version::parse(word).is_some();
    let is_allowed = |c: char| c.is_ascii_alphanumeric() || "_.-+,;".contains(c);
    looks_like_name && word.chars().all(is_allowed) && !word.contains("..")
}

/// Whether the text ends with a unit or a bracket, which shows that no digit is missing.
pub fn ends_after_number(text: &str) -> bool {
    text.ends_with(')') || UNITS.iter().any(|unit| text.ends_with(unit))
}

/// A decimal number, or a hexadecimal one such as `0x10de` or `10deh`.
fn number(text: &str) -> Option<u64> {
    match text.strip_prefix("0x").or_else(|| text.strip_suffix('h')) {
        Some(digits) => u64::from_str_radix(digits, 16).ok(),
        None => text.parse().ok(),
    }
}

/// An exact number, which a unit and a remark may follow, as in `1024 bits (128 bytes)`.
fn quantity(text: &str) -> Option<u64> {
    let mut digits = text;
    if text.ends_with(')') {
        digits = text.split_once('(')?.0.trim_end();
    }
    let without_unit = UNITS.iter().find_map(|unit| digits.strip_suffix(unit));
    number(without_unit.unwrap_or(digits).trim_end())
}

fn signed_quantity(text: &str) -> Option<i64> {
    match text.strip_prefix('-') {
        Some(magnitude) => Some(-i64::try_from(quantity(magnitude)?).ok()?),
        None => i64::try_from(quantity(text)?).ok(),
    }
}

/// Numbers with spaces, commas or `x` between them. Remarks in brackets are skipped.
fn numbers(text: &str) -> Option<Vec<u64>> {
    if text.ends_with([',', 'x']) {
        return None;
    }
    let mut numbers = Vec::new();
    for word in text.split([' ', '\t', ',', 'x']) {
        if !word.is_empty() && !is_bracketed(word) {
            numbers.push(word.parse().ok()?);
        }
    }
    Some(numbers)
}

fn is_bracketed(word: &str) -> bool {
    word.starts_with('(') && word.ends_with(')')
}

fn packed_version(text: &str) -> Option<Version> {
    let packed = u32::try_from(quantity(text)?).ok()?;
    Some(Version::unpack(packed))
}

/// A list whose items are spelled `NAME:0x400000` or `NAME 0x400000 (1.0.0)`.
fn name_versions(text: &str) -> Option<Vec<NameVersion>> {
    let mut items = Vec::new();
    let mut name_words = Vec::new();
    let mut words = text.split_whitespace();
    while let Some(word) = words.next() {
        if let Some((end_of_name, version)) = word.rsplit_once(':') {
            name_words.push(end_of_name);
            items.push(name_version(&name_words, version)?);
            name_words.clear();
        } else if number(word).is_some() && !name_words.is_empty() {
            // The same version follows in its dotted form, which shows that the number is whole.
            if !words.next().is_some_and(is_bracketed) {
                return None;
            }
            items.push(name_version(&name_words, word)?);
            name_words.clear();
        } else {
            name_words.push(word);
        }
    }
    name_words.is_empty().then_some(items)
}

fn name_version(name_words: &[&str], version: &str) -> Option<NameVersion> {
    // Only a name such as `OpenCL C` has two words. In any other case a version was lost.
    let is_one_name = match name_words {
        [_] => true,
        [first, second] => !first.contains('_') && !second.contains('_'),
        _ => false,
    };
    if !is_one_name {
        return None;
    }
    Some(NameVersion {
        name: name_words.join(" "),
        version: packed_version(version)?,
    })
}

/// The value of a constant that is given by a format's word, by its name or as a number.
fn constant(group: &Group, text: &str, words: ConstantWords) -> Option<u64> {
    let value_of = |name: &str| match group.named(name) {
        Some(constant) => Some(constant.value),
        None => number(name),
    };
    let mut translations = words.iter().filter(|(word, _)| *word == text);
    if let Some(value) = translations.find_map(|(_, name)| value_of(name)) {
        return Some(value);
    }
    let means_none = text == "CL_NONE" || text.eq_ignore_ascii_case("none");
    if means_none { Some(0) } else { value_of(text) }
}

fn constants(group: &Group, text: &str, words: ConstantWords) -> Option<Vec<u64>> {
    if text.is_empty() {
        return Some(Vec::new());
    }
    text.split(['|', ',', ';'])
        .map(|item| constant(group, item.trim(), words))
        .collect()
}

pub fn bits(group: &Group, text: &str, words: ConstantWords) -> Option<u64> {
    let mut bits = 0;
    for bit in constants(group, text, words)? {
        bits |= bit;
    }
    Some(bits)
}

/// Groups of hexadecimal digits with these lengths and hyphens between them.
fn hex_identifier(text: &str, lengths: &[usize]) -> Option<Value> {
    let has_lengths = text.split('-').map(str::len).eq(lengths.iter().copied());
    let is_hex = text.chars().all(|c| c == '-' || c.is_ascii_hexdigit());
    (has_lengths && is_hex).then(|| Value::Text(text.to_ascii_lowercase()))
}

/// The domain, bus, device and function in `PCI-E, 0000:c3:00.0` or `c3:00.0`.
pub fn pci_address(text: &str) -> Option<[u32; 4]> {
    let address = text.trim_start_matches("PCI-E,").trim_start();
    let (slot, function) = address.rsplit_once('.')?;
    let mut parts = Vec::new();
    for digits in slot.split(':').chain([function]) {
        parts.push(u32::from_str_radix(digits, 16).ok()?);
    }
    // AMD's driver gives the bus as a signed byte, which programs print as a whole integer.
    match parts[..] {
        [bus, device, function] => Some([0, bus & 0xff, device, function]),
        [domain, bus, device, function] => Some([domain, bus & 0xff, device, function]),
        _ => None,
    }
}
