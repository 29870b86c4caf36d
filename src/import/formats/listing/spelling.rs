//! The many ways in which listings spell their values.

use crate::catalog::{Kind, QueryId, Unit, query};
use crate::import::fact::{Fact, ReportedAnswer};
use crate::import::values;
use crate::import::values::ConstantWords;
use crate::snapshot::Value;

const KIB: u64 = 1 << 10;
const MIB: u64 = 1 << 20;
const GIB: u64 = 1 << 30;

/// They are compared in lower case.
pub const WORDS: ConstantWords = &[
    ("cpu", "CL_DEVICE_TYPE_CPU"),
    ("gpu", "CL_DEVICE_TYPE_GPU"),
    ("accelerator", "CL_DEVICE_TYPE_ACCELERATOR"),
    ("custom", "CL_DEVICE_TYPE_CUSTOM"),
    ("default", "CL_DEVICE_TYPE_DEFAULT"),
    ("local", "CL_LOCAL"),
    ("global", "CL_GLOBAL"),
];

/// No device has less than this. A smaller bare number is in a unit that the program does not name.
const SMALLEST_SIZES: [(QueryId, u64); 4] = [
    (query!("CL_DEVICE_GLOBAL_MEM_SIZE"), MIB),
    (query!("CL_DEVICE_MAX_MEM_ALLOC_SIZE"), MIB),
    (query!("CL_DEVICE_LOCAL_MEM_SIZE"), KIB),
    (query!("CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE"), KIB),
];

pub fn read_value(id: QueryId, text: &str) -> Option<Fact> {
    let (label_remark, text) = split_label_remark(text.trim());
    // A program prints nothing for an empty value, and also for one that it has no words for.
    if text.is_empty() {
        return None;
    }
    let value = match id.kind {
        Kind::Number(_) => return read_number(id, text, label_remark),
        Kind::Bool => Value::Bool(boolean(text)?),
        Kind::Numbers(_) => {
            let spaced = text.replace(['/', '(', ')', '[', ']', '{', '}'], " ");
            values::parse(id, &spaced, &[])?
        }
        Kind::Enum(_) | Kind::Enums(..) | Kind::Bits(_) => constants(id, text)?,
        Kind::Items(' ') => values::parse(id, &unquoted(text).replace(',', " "), &[])?,
        _ => values::parse(id, unquoted(text), &[])?,
    };
    Some(Fact::exact(id, value))
}

/// Splits `(in MB): 512`, which is what follows a name that has a remark.
fn split_label_remark(text: &str) -> (&str, &str) {
    if let Some((remark, rest)) = text.strip_prefix('(').and_then(|text| text.split_once(')'))
        && let Some(value) = rest.trim_start().strip_prefix([':', '='])
    {
        return (remark, value.trim());
    }
    ("", text)
}

fn unquoted(text: &str) -> &str {
    for quote in ['"', '\''] {
        if let Some(content) = text
            .strip_prefix(quote)
            .and_then(|text| text.strip_suffix(quote))
        {
            return content;
        }
    }
    text
}

fn boolean(text: &str) -> Option<bool> {
    let answer = text.split(" (").next().unwrap_or(text);
    match answer.to_ascii_lowercase().as_str() {
        "yes" | "true" | "cl_true" | "1" => Some(true),
        "no" | "false" | "cl_false" | "0" => Some(false),
        _ => None,
    }
}

fn constants(id: QueryId, text: &str) -> Option<Value> {
    let mut items = Vec::new();
    for word in text
        .split([' ', '\t', '|', ',', ';'])
        .filter(|word| !word.is_empty())
    {
        if word.starts_with("CL_") {
            items.push(word.to_owned());
        } else {
            items.push(word.to_ascii_lowercase());
        }
    }
    values::parse(id, &items.join("|"), WORDS)
}

/// Reads a number such as `900 MHz`, `767 MByte` or `4096 MB (4294967296 bytes)`.
fn read_number(id: QueryId, text: &str, label_remark: &str) -> Option<Fact> {
    let (amount, remark) = match text.split_once('(') {
        Some((amount, remark)) => (amount.trim_end(), remark.strip_suffix(')')?),
        None => (text, ""),
    };
    if amount.starts_with("0x") {
        return Some(Fact::exact(id, values::parse(id, amount, &[])?));
    }
    let (digits, unit) = split_unit(amount);
    let unit_in_label = label_remark.strip_prefix("in ").unwrap_or(label_remark);
    let unit = if unit.is_empty() && is_unit(unit_in_label) {
        unit_in_label
    } else {
        unit
    };
    let answer = match bytes_per(unit) {
        Some(factor) if id.unit == Unit::Bytes => {
            exact_bytes(remark).or_else(|| rounded_size(digits, factor))?
        }
        _ if unit.is_empty() => {
            let number = whole_number(digits).filter(|number| is_plausible(id, *number))?;
            ReportedAnswer::Exact(Value::Number(number))
        }
        _ if names_of(id.unit).contains(&unit.to_ascii_lowercase().as_str()) => {
            ReportedAnswer::Exact(Value::Number(whole_number(digits)?))
        }
        _ => return None,
    };
    Some(Fact { id, answer })
}

fn split_unit(amount: &str) -> (&str, &str) {
    let is_in_number = |c: char| c.is_ascii_digit() || c == ',' || c == '.';
    let unit = amount.trim_start_matches(is_in_number);
    (&amount[..amount.len() - unit.len()], unit.trim())
}

fn is_unit(text: &str) -> bool {
    let lower_case = text.to_ascii_lowercase();
    let other_units = ["bytes", "bits", "mhz", "ghz", "ns"];
    bytes_per(text).is_some() || other_units.contains(&lower_case.as_str())
}

/// The names of the unit in which OpenCL itself gives a value.
fn names_of(unit: Unit) -> &'static [&'static str] {
    match unit {
        Unit::Bytes => &["b", "byte", "bytes"],
        Unit::Bits => &["bit", "bits"],
        Unit::Pixels => &["px", "pixels"],
        Unit::Megahertz => &["mhz"],
        Unit::Nanoseconds => &["ns", "nanoseconds"],
        _ => &[],
    }
}

/// Programs divide by 1024, whether they then write `MB`, `MByte` or `MiB`.
fn bytes_per(unit: &str) -> Option<u64> {
    let unit = unit.to_ascii_lowercase();
    let (prefix, rest) = unit.split_at_checked(1)?;
    if !["", "b", "ib", "byte", "bytes"].contains(&rest) {
        return None;
    }
    match prefix {
        "k" => Some(KIB),
        "m" => Some(MIB),
        "g" => Some(GIB),
        _ => None,
    }
}

/// Reads a remark such as `4294967296 bytes`.
fn exact_bytes(remark: &str) -> Option<ReportedAnswer> {
    let (digits, unit) = split_unit(remark);
    let is_in_bytes = names_of(Unit::Bytes).contains(&unit.to_ascii_lowercase().as_str());
    let bytes = whole_number(digits).filter(|_| is_in_bytes)?;
    Some(ReportedAnswer::Exact(Value::Number(bytes)))
}

/// Most programs round down and some to the nearest, so the margin is one step of the last digit.
fn rounded_size(digits: &str, factor: u64) -> Option<ReportedAnswer> {
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let scale = 10_u64.checked_pow(u32::try_from(fraction.len()).ok()?)?;
    let fraction = if fraction.is_empty() {
        0
    } else {
        fraction.parse().ok()?
    };
    let steps = u128::from(whole_number(whole)?) * u128::from(scale)
        + u128::from(u64::min(fraction, scale));
    let size = steps.checked_mul(u128::from(factor))? / u128::from(scale);
    Some(ReportedAnswer::Rounded {
        size: u64::try_from(size).ok()?,
        margin: factor.div_ceil(scale),
    })
}

/// Digits, perhaps with a comma before each group of three.
fn whole_number(digits: &str) -> Option<u64> {
    let has_groups_of_three = digits.split(',').skip(1).all(|group| group.len() == 3);
    let number = digits.replace(',', "").parse().ok()?;
    has_groups_of_three.then_some(number)
}

fn is_plausible(id: QueryId, number: u64) -> bool {
    let is_too_small = |&(size_id, smallest): &(QueryId, u64)| size_id == id && number < smallest;
    number == 0 || !SMALLEST_SIZES.iter().any(is_too_small)
}
