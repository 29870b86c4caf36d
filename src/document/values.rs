//! Spells a query's value: in plain words, as the API has it, or bare for scripts.

use super::block::{Span, Tone};
use crate::catalog::{Group, Kind, QueryId, Unit, constants, query};
use crate::snapshot::{Failure, FailureKind, NameVersion, QueueFamily, Value};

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

    pub fn label(self, id: QueryId) -> &'static str {
        if self.api { id.name } else { id.label }
    }

    pub fn value(self, id: QueryId, value: &Value) -> String {
        match value {
            Value::Bool(true) if self.api => "CL_TRUE".to_owned(),
            Value::Bool(false) if self.api => "CL_FALSE".to_owned(),
            Value::Bool(set) => yes_no(*set).to_owned(),
            Value::Number(number) => self.number(id, *number),
            Value::Signed(number) if self.api => number.to_string(),
            Value::Signed(number) => format!("{number} {}", unit_name(id.unit)),
            Value::Text(text) => self.constant(id, text).to_owned(),
            Value::Version(version) => id.meant_version(*version).to_string(),
            Value::Numbers(numbers) => self.numbers(id, numbers),
            Value::Names(names) => self.names(id, names),
            Value::NameSets(sets) => list(sets.iter().map(|names| self.names(id, names)), "; "),
            Value::NameVersions(items) => list(items.iter().map(name_and_version), ", "),
            Value::QueueFamilies(families) => {
                let described = families.iter().map(|family| self.queue_family(family));
                list(described, "; ")
            }
        }
    }

    /// A constant's name, or its words in the plain view. Any other text stays as it is.
    pub fn constant(self, id: QueryId, name: &str) -> &str {
        match id.constant(name) {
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

    fn numbers(self, id: QueryId, numbers: &[u64]) -> String {
        let are_dimensions = !self.api && id == query!("CL_DEVICE_MAX_WORK_ITEM_SIZES");
        let separator = if are_dimensions { " × " } else { ", " };
        let spelled = numbers.iter().map(|number| self.number(id, *number));
        list(spelled, separator)
    }

    fn names(self, id: QueryId, names: &[String]) -> String {
        let separator = if self.api && matches!(id.kind, Kind::Bits(..) | Kind::BitsList(_)) {
            " | "
        } else {
            ", "
        };
        list(
            names.iter().map(|name| self.constant(id, name).to_owned()),
            separator,
        )
    }

    fn number(self, id: QueryId, number: u64) -> String {
        let size = |bytes| humansize::format_size(bytes, humansize::BINARY);
        match id.unit {
            Unit::Hex => format!("{number:#x}"),
            Unit::Bytes if !self.exact_sizes => size(number),
            Unit::Kibibytes if !self.exact_sizes => size(number.saturating_mul(1024)),
            Unit::Bits
                if !self.exact_sizes
                    && id == query!("CL_DEVICE_MEM_BASE_ADDR_ALIGN")
                    && number.is_multiple_of(8) =>
            {
                format!("{number} bits ({})", size(number / 8))
            }
            unit if self.api || unit == Unit::None => number.to_string(),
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
pub fn bare(id: QueryId, value: &Value, api: bool) -> String {
    match value {
        Value::Bool(set) if !api => set.to_string(),
        Value::Number(number) => number.to_string(),
        Value::Numbers(numbers) => numbers
            .iter()
            .map(u64::to_string)
            .collect::<Vec<_>>()
            .join(" "),
        Value::Names(names) => names.join(" "),
        Value::NameVersions(items) => items
            .iter()
            .map(|item| format!("{}:{}", item.name, item.version))
            .collect::<Vec<_>>()
            .join(" "),
        _ => View::API.value(id, value),
    }
}
