//! Spells a property's answer: in plain words, as the API has it, or bare for scripts.

use super::block::{Span, Tone};
use crate::catalog::{Group, Kind, Unit, Version, constants, query};
use crate::snapshot::{
    Answer, Failure, FailureKind, FigureUnit, NameVersion, Property, QueueFamily, Value,
};

/// How names and values are spelled.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct View {
    /// `CL_` names and constants in place of labels and words.
    pub api: bool,
    pub exact_sizes: bool,
}

pub const NOT_SUPPORTED: &str = "not supported";
pub const NOT_RECORDED: &str = "not recorded";

impl View {
    pub const PLAIN: Self = Self {
        api: false,
        exact_sizes: false,
    };
    pub const API: Self = Self {
        api: true,
        exact_sizes: true,
    };

    pub fn label(self, property: impl Into<Property>) -> String {
        match property.into() {
            property @ (Property::Query(_) | Property::ChannelOrder(_)) if self.api => {
                property.key().into_owned()
            }
            property => property.label().to_owned(),
        }
    }

    /// The value, or the reason why there is none.
    pub fn answer(self, property: &Property, answer: &Answer) -> Span {
        match answer {
            Answer::Value(value) => Tone::Plain.of(self.value(property, value)),
            Answer::Rounded { number, .. } => {
                Tone::Plain.of(format!("≈{}", self.number(property, *number)))
            }
            Answer::Partial(seen) if seen.is_blank() => {
                Tone::Warning.of("list cut short: there may be more")
            }
            Answer::Partial(seen) => {
                let items = self.value(property, seen);
                Tone::Plain.of(format!("{items}, … (there may be more)"))
            }
            Answer::NotSupported => Tone::Faint.of(NOT_SUPPORTED),
            Answer::Unknown => Tone::Faint.of(NOT_RECORDED),
            Answer::Failed(failure) => failed(failure),
        }
    }

    pub fn value(self, property: impl Into<Property>, value: &Value) -> String {
        let property = &property.into();
        let query = property.query();
        let is_api = self.api && query.is_some();
        match value {
            Value::Bool(true) if is_api => "CL_TRUE".to_owned(),
            Value::Bool(false) if is_api => "CL_FALSE".to_owned(),
            Value::Bool(set) => yes_no(*set).to_owned(),
            Value::Number(number) => self.number(property, *number),
            Value::Signed(number) if self.api => number.to_string(),
            Value::Signed(number) => format!("{number} {}", unit_name(property.unit())),
            Value::Real(number) if self.api => number.to_string(),
            Value::Real(seconds) => FigureUnit::Seconds.spell(seconds.0),
            Value::Text(text) => self.constant(property, text).to_owned(),
            Value::Version(version) => match query {
                Some(id) => id.meant_version(*version).to_string(),
                None => version.short(),
            },
            Value::Numbers(numbers) => self.numbers(property, numbers),
            Value::Names(names) => self.names(property, names),
            Value::NameSets(sets) => {
                list(sets.iter().map(|names| self.names(property, names)), "; ")
            }
            Value::NameVersions(items) if query.is_none() => version_ranges(items),
            Value::NameVersions(items) => list(items.iter().map(name_and_version), ", "),
            Value::QueueFamilies(families) => {
                let described = families.iter().map(|family| self.queue_family(family));
                list(described, "; ")
            }
        }
    }

    /// A constant's name, or its words in the plain view. Any other text stays as it is.
    pub fn constant(self, property: impl Into<Property>, name: &str) -> &str {
        match property.into().constant(name) {
            Some(constant) if !self.api => constant.words,
            _ => name,
        }
    }

    /// The same for a constant of a known group.
    pub fn member<'a>(self, group: &Group, name: &'a str) -> &'a str {
        match group.named(name) {
            Some(constant) if !self.api => constant.words,
            _ => name,
        }
    }

    fn numbers(self, property: &Property, numbers: &[u64]) -> String {
        let are_dimensions = property.query() == Some(query!("CL_DEVICE_MAX_WORK_ITEM_SIZES"));
        let separator = if are_dimensions && !self.api {
            " × "
        } else {
            ", "
        };
        let spelled = numbers.iter().map(|number| self.number(property, *number));
        list(spelled, separator)
    }

    fn names(self, property: &Property, names: &[String]) -> String {
        let separator = match property {
            Property::ChannelOrder(_) if !self.api => return abbreviate_data_types(names),
            Property::Query(id)
                if self.api && matches!(id.kind, Kind::Bits(..) | Kind::BitsList(_)) =>
            {
                " | "
            }
            _ => ", ",
        };
        let spelled = names.iter().map(|name| self.constant(property, name));
        list(spelled.map(String::from), separator)
    }

    fn number(self, property: &Property, number: u64) -> String {
        let size = |bytes| humansize::format_size(bytes, humansize::BINARY);
        let rate = |unit: FigureUnit| unit.spell(number as f64);
        match property.unit() {
            Unit::Hex => format!("{number:#x}"),
            Unit::Bytes if !self.exact_sizes => size(number),
            Unit::Kibibytes if !self.exact_sizes => size(number.saturating_mul(1024)),
            Unit::Bits
                if !self.exact_sizes
                    && property.query() == Some(query!("CL_DEVICE_MEM_BASE_ADDR_ALIGN"))
                    && number.is_multiple_of(8) =>
            {
                format!("{number} bits ({})", size(number / 8))
            }
            unit if self.api || unit == Unit::None => number.to_string(),
            Unit::Flops => rate(FigureUnit::FloatOperationsPerSecond),
            Unit::Operations => rate(FigureUnit::IntegerOperationsPerSecond),
            Unit::BytesPerSecond => rate(FigureUnit::BytesPerSecond),
            Unit::Percent => format!("{number}%"),
            unit => format!("{number} {}", unit_name(unit)),
        }
    }

    fn queue_family(self, family: &QueueFamily) -> String {
        let properties = family
            .properties
            .iter()
            .map(|name| self.member(&constants::QUEUE_PROPERTIES, name));
        let capabilities = family
            .capabilities
            .iter()
            .map(|name| self.member(&constants::QUEUE_CAPABILITIES, name));
        let traits = list(properties.chain(capabilities).map(String::from), ", ");
        format!("{} × {} ({traits})", family.count, family.name)
    }
}

/// Runs the widths of one family together, as in `unorm8/16, int8/16/32, float`.
fn abbreviate_data_types(types: &[String]) -> String {
    let mut families: Vec<(&str, Vec<&str>)> = Vec::new();
    let mut unknown = Vec::new();
    for name in types {
        let Some(constant) = constants::CHANNEL_TYPES.named(name) else {
            unknown.push(name.clone());
            continue;
        };
        let words = constant.words;
        let first_digit = words.find(|c: char| c.is_ascii_digit());
        let (family, width) = words.split_at(first_digit.unwrap_or(words.len()));
        match families.iter_mut().find(|(known, _)| *known == family) {
            Some((_, widths)) => widths.push(width),
            None => families.push((family, vec![width])),
        }
    }
    let mut parts: Vec<String> = families
        .iter()
        .map(|(family, widths)| format!("{family}{}", widths.join("/")))
        .collect();
    parts.extend(unknown);
    list(parts.into_iter(), ", ")
}

/// The versions of one thing, such as `1.0–1.2, 3.0`.
fn version_ranges(items: &[NameVersion]) -> String {
    let mut versions: Vec<_> = items.iter().map(|item| item.version).collect();
    versions.sort();
    versions.dedup_by_key(|version| (version.major, version.minor));
    let are_neighbours = |a: &Version, b: &Version| a.major == b.major && a.minor + 1 == b.minor;
    let ranges = versions.chunk_by(are_neighbours).map(|run| match run {
        [first, .., last] => format!("{}–{}", first.short(), last.short()),
        _ => run[0].short(),
    });
    list(ranges, ", ")
}

pub fn name_and_version(item: &NameVersion) -> String {
    format!("{} {}", item.name, item.version)
}

pub fn yes_no(set: bool) -> &'static str {
    if set { "yes" } else { "no" }
}

/// Joins the items, or says `none` if there are none.
pub fn list(items: impl Iterator<Item = String>, separator: &str) -> String {
    let items: Vec<_> = items.collect();
    if items.is_empty() {
        "none".to_owned()
    } else {
        items.join(separator)
    }
}

pub fn unit_name(unit: Unit) -> &'static str {
    match unit {
        Unit::None | Unit::Hex => "",
        Unit::Bytes => "bytes",
        Unit::Kibibytes => "KiB",
        Unit::Bits => "bits",
        Unit::Pixels => "pixels",
        Unit::Megahertz => "MHz",
        Unit::Nanoseconds => "ns",
        Unit::Celsius => "°C",
        Unit::Flops => "FLOPS",
        Unit::Operations => "OPS",
        Unit::BytesPerSecond => "B/s",
        Unit::Seconds => "s",
        Unit::Percent => "%",
        Unit::Watts => "W",
    }
}

/// Stands in the place of a value that the driver did not give.
pub fn failed(failure: &Failure) -> Span {
    let what = match failure.kind {
        FailureKind::NoValue => return Tone::Faint.of(format!("no value: {}", failure.detail)),
        FailureKind::TooSlow => "too slow",
        FailureKind::Error | FailureKind::Unknown => "failed",
        FailureKind::BadReply => "bad reply",
        FailureKind::Crashed => "crashed",
        FailureKind::TimedOut => "timed out",
        FailureKind::Exited => "exited",
        FailureKind::Skipped => "not asked",
    };
    Tone::Bad.of(format!("{what}: {}", failure.detail))
}

/// For scripts: exact, decimal, without a unit, and with spaces between the items of a list.
pub fn bare(property: impl Into<Property>, value: &Value, api: bool) -> String {
    let property = property.into();
    let is_query = property.query().is_some();
    match value {
        Value::Bool(set) if !(api && is_query) => set.to_string(),
        Value::Number(number) => number.to_string(),
        Value::Numbers(numbers) => numbers
            .iter()
            .map(u64::to_string)
            .collect::<Vec<_>>()
            .join(" "),
        Value::Names(names) => names.join(" "),
        Value::NameVersions(items) if !is_query => {
            let versions = items.iter().map(|item| item.version.short());
            versions.collect::<Vec<_>>().join(" ")
        }
        Value::NameVersions(items) => items
            .iter()
            .map(|item| format!("{}:{}", item.name, item.version))
            .collect::<Vec<_>>()
            .join(" "),
        _ => View::API.value(property, value),
    }
}
