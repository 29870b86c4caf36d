//! Reads the numbers in a requirement, with their units, and compares a device's numbers with them.

use std::cmp::Ordering;

use super::words::squeeze;
use crate::catalog::Unit;

/// A list of sizes has a number for each of three dimensions.
const DIMENSIONS: usize = 3;
/// A time in seconds is compared in whole nanoseconds, of which a second has this many.
pub const NANOSECONDS: f64 = 1e9;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    Less,
    AtMost,
    Equal,
    AtLeast,
    More,
}

impl Comparison {
    /// `ordering` is that of the device's value to the bound.
    pub fn admits(self, ordering: Ordering) -> bool {
        match self {
            Self::Less => ordering.is_lt(),
            Self::AtMost => ordering.is_le(),
            Self::Equal => ordering.is_eq(),
            Self::AtLeast => ordering.is_ge(),
            Self::More => ordering.is_gt(),
        }
    }
}

/// A number to compare with. It is kept in the unit in which it was typed, so that nothing is rounded.
#[derive(Clone, Copy, Debug)]
pub struct NumberBound {
    amount: i128,
    /// How many of the amount's units make one of the query's, such as 1024 for bytes and KiB.
    scale: i128,
}

impl NumberBound {
    /// Reads a number in the query's own unit, or one that names its unit.
    pub fn parse(typed: &str, unit: Unit) -> Option<Self> {
        let text = squeeze(typed);
        if let Some(number) = whole_number(&text).filter(|_| unit != Unit::Seconds) {
            return Some(Self::new(number.into(), 1));
        }
        let bound = match unit {
            Unit::Bytes => Self::new(size(&text)?, 1),
            Unit::Kibibytes => Self::new(size(&text)?, 1024),
            Unit::Bits => match before_unit(&text, &["bits", "bit"]) {
                Some(bits) => Self::new(bits, 1),
                None => Self::new(size(&text)? * 8, 1),
            },
            // The parser of sizes knows the prefixes k, M and G, which frequencies share.
            Unit::Megahertz => {
                let hertz = parse_size::parse_size(text.strip_suffix("hz")?).ok()?;
                Self::new(hertz.into(), 1_000_000)
            }
            Unit::Pixels => Self::new(before_unit(&text, &["pixels", "px"])?, 1),
            Unit::Nanoseconds => Self::new(before_unit(&text, &["ns"])?, 1),
            Unit::Celsius => Self::new(before_unit(&text, &["°c", "c", ""])?, 1),
            Unit::Flops | Unit::Operations => {
                Self::new(rate(&text, &["flops", "flop/s", "ops", "op/s", ""])?, 1)
            }
            Unit::BytesPerSecond => Self::new(rate(&text, &["/s", ""])?, 1),
            Unit::Seconds => Self::new(nanoseconds(&text)?, 1),
            Unit::Percent => Self::new(before_unit(&text, &["%"])?, 1),
            Unit::Watts => Self::new(before_unit(&text, &["watts", "w"])?, 1),
            Unit::None | Unit::Hex => return None,
        };
        Some(bound)
    }

    /// Reads a list such as `256x256x64`, `8,16` or `0x400 0x400 0x40`, or a single number.
    pub fn parse_list(typed: &str, unit: Unit) -> Option<Vec<Self>> {
        let text = typed.trim().to_lowercase();
        let mut bounds = Vec::new();
        for part in split_list(&text)? {
            // `1,024` is much likelier a thousand and twenty-four than two numbers.
            let has_leading_zero = part
                .trim()
                .strip_prefix('0')
                .is_some_and(|rest| rest.starts_with(|next: char| next.is_ascii_digit()));
            if has_leading_zero {
                return None;
            }
            bounds.push(Self::parse(&part, unit)?);
        }
        Some(bounds)
    }

    fn new(amount: i128, scale: i128) -> Self {
        Self { amount, scale }
    }

    /// How a number in the query's unit compares with this bound.
    pub fn order_of(self, number: i128) -> Ordering {
        (number * self.scale).cmp(&self.amount)
    }

    /// Compares a number whose true value may differ by `margin` either way. The answer is unknown
    /// unless it is the same for all values that are possible.
    pub fn admits(self, comparison: Comparison, number: i128, margin: u64) -> Option<bool> {
        let lowest = self.order_of(number - i128::from(margin));
        let highest = self.order_of(number + i128::from(margin));
        let is_settled = match comparison {
            Comparison::Equal => lowest == highest,
            _ => comparison.admits(lowest) == comparison.admits(highest),
        };
        is_settled.then_some(comparison.admits(lowest))
    }
}

/// Reads a decimal or a hexadecimal number that has no spaces and is in lower case.
pub fn whole_number(text: &str) -> Option<u64> {
    match text.strip_prefix("0x") {
        Some(digits) => u64::from_str_radix(digits, 16).ok(),
        None => text.parse().ok(),
    }
}

fn size(text: &str) -> Option<i128> {
    let text = text.replace("bytes", "b");
    // In `32.768` the dot may separate thousands, and the parser would drop what follows it.
    let is_fraction_of_byte = text.contains('.') && !text.contains(['k', 'm', 'g', 't', 'p', 'e']);
    if is_fraction_of_byte {
        return None;
    }
    parse_size::parse_size(text).ok().map(i128::from)
}

/// A number with a prefix such as `G` or `T`, or with an exponent, before one of these endings.
fn rate(text: &str, endings: &[&str]) -> Option<i128> {
    let number = endings
        .iter()
        .find_map(|ending| text.strip_suffix(ending))?;
    size(number)
}

/// A time such as `20us` or `2e-5`, which is in seconds.
fn nanoseconds(text: &str) -> Option<i128> {
    let units = [
        ("ns", 1e-9),
        ("us", 1e-6),
        ("µs", 1e-6),
        ("ms", 1e-3),
        ("s", 1.0),
        ("", 1.0),
    ];
    let (number, unit) = units
        .into_iter()
        .find_map(|(ending, unit)| Some((text.strip_suffix(ending)?, unit)))?;
    let seconds = number.parse::<f64>().ok()? * unit;
    (seconds.is_finite() && seconds >= 0.0).then(|| (seconds * NANOSECONDS).round() as i128)
}

fn before_unit(text: &str, spellings: &[&str]) -> Option<i128> {
    spellings
        .iter()
        .find_map(|unit| text.strip_suffix(unit)?.parse().ok())
}

fn split_list(text: &str) -> Option<Vec<String>> {
    let words: Vec<_> = text.split_whitespace().collect();
    if text.contains([',', '×']) {
        Some(text.split([',', '×']).map(String::from).collect())
    } else if words.iter().all(|word| whole_number(word).is_some()) {
        Some(words.into_iter().map(String::from).collect())
    } else {
        split_at_x(&squeeze(text))
    }
}

/// An `x` both separates numbers and follows the `0` that starts a hexadecimal one. A text that can
/// be read in either way, such as `1024x0x64`, is refused.
fn split_at_x(text: &str) -> Option<Vec<String>> {
    let mut parts = Vec::new();
    let mut pieces = text.split('x');
    while let Some(piece) = pieces.next() {
        let digits = if piece == "0" { pieces.next() } else { None };
        parts.push(match digits {
            Some(digits) => format!("0x{digits}"),
            None => piece.to_owned(),
        });
    }
    let has_hexadecimal = parts.iter().any(|part| part.starts_with("0x"));
    let could_be_decimal = text.split('x').count() <= DIMENSIONS;
    (!(has_hexadecimal && could_be_decimal)).then_some(parts)
}
