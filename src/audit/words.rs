//! Values in the words of a violation. They are exact, since a few bytes can break a rule.

use crate::catalog::{QueryId, Unit};

/// How many items a message names before it only counts the rest.
const MOST_NAMED: usize = 12;

/// A number with its unit. A size is also given in bytes unless it is a whole number of KiB, MiB or GiB.
pub fn amount(id: QueryId, number: u64) -> String {
    match id.unit {
        Unit::Bytes => exact_size(number),
        Unit::Bits => format!("{number} bits"),
        Unit::Pixels => format!("{number} pixels"),
        Unit::Hex => format!("{number:#x}"),
        _ => number.to_string(),
    }
}

fn exact_size(bytes: u64) -> String {
    let units = [(1 << 30, "GiB"), (1 << 20, "MiB"), (1 << 10, "KiB")];
    match units.into_iter().find(|(size, _)| bytes >= *size) {
        Some((size, unit)) if bytes.is_multiple_of(size) => format!("{} {unit}", bytes / size),
        Some(_) => format!(
            "{bytes} bytes ({})",
            humansize::format_size(bytes, humansize::BINARY)
        ),
        None if bytes == 1 => "1 byte".to_owned(),
        None => format!("{bytes} bytes"),
    }
}

/// Names with commas between them, or `nothing`.
pub fn listing<T: AsRef<str>>(names: impl IntoIterator<Item = T>) -> String {
    let names: Vec<T> = names.into_iter().collect();
    let named: Vec<&str> = names.iter().take(MOST_NAMED).map(T::as_ref).collect();
    match names.len() - named.len() {
        0 if names.is_empty() => "nothing".to_owned(),
        0 => named.join(", "),
        more => format!("{} and {more} more", named.join(", ")),
    }
}

/// Sets of bits of which one is needed, such as `CL_A, or else CL_B | CL_C`.
pub fn alternatives(sets: &[&[&str]]) -> String {
    let sets: Vec<_> = sets.iter().map(|bits| bits.join(" | ")).collect();
    sets.join(", or else ")
}
