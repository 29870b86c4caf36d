//! A query's answer, decoded.

use ordered_float::OrderedFloat;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::catalog::{Kind, Version};

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(untagged)]
pub enum Value {
    Bool(bool),
    Number(u64),
    Signed(i32),
    /// A measured number with a fraction. No query has one.
    Real(#[serde(serialize_with = "as_float")] OrderedFloat<f64>),
    /// Trimmed text, a constant's name, a UUID (`8-4-4-4-12` hex digits), a LUID (`4-12`) or a
    /// PCI address (`0000:c3:00.0`).
    Text(String),
    Version(#[serde(with = "dotted")] Version),
    Numbers(Vec<u64>),
    /// Extensions, items of a list, or the names of constants, with unknown ones in hex.
    Names(Vec<String>),
    NameSets(Vec<Vec<String>>),
    NameVersions(Vec<NameVersion>),
    QueueFamilies(Vec<QueueFamily>),
}

/// Which variant of [`Value`], and so which JSON type, a query always has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Bool,
    Number,
    Signed,
    Real,
    Text,
    Version,
    Numbers,
    Names,
    NameSets,
    NameVersions,
    QueueFamilies,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct NameVersion {
    pub name: String,
    /// `MAJOR.MINOR.PATCH`.
    #[serde(with = "dotted")]
    #[cfg_attr(test, schemars(with = "String"))]
    pub version: Version,
}

/// One kind of engine of an Intel device.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct QueueFamily {
    pub name: String,
    pub count: u64,
    pub properties: Vec<String>,
    pub capabilities: Vec<String>,
}

impl Shape {
    pub fn is_numeric(self) -> bool {
        matches!(
            self,
            Self::Number | Self::Signed | Self::Real | Self::Numbers
        )
    }

    pub fn of(kind: Kind) -> Self {
        match kind {
            Kind::Bool => Self::Bool,
            Kind::Number(_) | Kind::Handle => Self::Number,
            Kind::Signed => Self::Signed,
            Kind::Text
            | Kind::Enum(_)
            | Kind::Uuid
            | Kind::Luid
            | Kind::PciBusInfo
            | Kind::AmdTopology => Self::Text,
            Kind::Version => Self::Version,
            Kind::Numbers(_) | Kind::Devices => Self::Numbers,
            Kind::Items(_)
            | Kind::Enums(..)
            | Kind::Bits(..)
            | Kind::BoolStruct(_)
            | Kind::TextPointers => Self::Names,
            Kind::BitsList(_) => Self::NameSets,
            Kind::NameVersions => Self::NameVersions,
            Kind::QueueFamilies => Self::QueueFamilies,
        }
    }
}

impl<'de> serde::de::DeserializeSeed<'de> for Shape {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, input: D) -> Result<Value, D::Error> {
        match self {
            Self::Bool => Deserialize::deserialize(input).map(Value::Bool),
            Self::Number => Deserialize::deserialize(input).map(Value::Number),
            // Earlier releases stored the same 32 bits as an unsigned number.
            Self::Signed => i64::deserialize(input).and_then(|number| {
                Value::signed(number)
                    .ok_or_else(|| serde::de::Error::custom("it does not fit in 32 bits"))
            }),
            Self::Real => f64::deserialize(input).map(|number| Value::Real(number.into())),
            Self::Text => Deserialize::deserialize(input).map(Value::Text),
            Self::Version => dotted::deserialize(input).map(Value::Version),
            Self::Numbers => Deserialize::deserialize(input).map(Value::Numbers),
            Self::Names => Deserialize::deserialize(input).map(Value::Names),
            Self::NameSets => Deserialize::deserialize(input).map(Value::NameSets),
            Self::NameVersions => Deserialize::deserialize(input).map(Value::NameVersions),
            Self::QueueFamilies => Deserialize::deserialize(input).map(Value::QueueFamilies),
        }
    }
}

impl Value {
    /// The items of a list that OpenCL packs into one string.
    pub fn items(text: &str, separator: char) -> Self {
        let separates = |c: char| c == separator || (separator == ' ' && c.is_whitespace());
        Self::Names(
            text.split(separates)
                .map(str::trim)
                .filter(|item| !item.is_empty())
                .map(String::from)
                .collect(),
        )
    }

    /// A `cl_int`, given as a signed number or as the unsigned number with the same 32 bits.
    pub fn signed(number: i64) -> Option<Self> {
        let from_unsigned = u32::try_from(number).map(u32::cast_signed);
        i32::try_from(number)
            .or(from_unsigned)
            .ok()
            .map(Self::Signed)
    }

    pub fn pci_address(domain: u32, bus: u32, device: u32, function: u32) -> Self {
        Self::Text(format!("{domain:04x}:{bus:02x}:{device:02x}.{function:x}"))
    }

    /// Whether it is an empty text or an empty list of names.
    pub fn is_blank(&self) -> bool {
        match self {
            Self::Text(text) => text.is_empty(),
            _ => self.is_list_of_names() && self.names().next().is_none(),
        }
    }

    /// Whether it is a list of names, with or without versions.
    pub fn is_list_of_names(&self) -> bool {
        matches!(self, Self::Names(_) | Self::NameVersions(_))
    }

    /// Whether this is a list that holds `name`, with or without a version.
    pub fn lists(&self, name: &str) -> bool {
        self.names().any(|item| item == name)
    }

    /// The names in a list of names, with or without versions.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        let (plain, versioned): (&[String], &[NameVersion]) = match self {
            Self::Names(names) => (names, &[]),
            Self::NameVersions(items) => (&[], items),
            _ => (&[], &[]),
        };
        plain
            .iter()
            .chain(versioned.iter().map(|item| &item.name))
            .map(String::as_str)
    }
}

/// Values keep what a driver said. These characters act on a terminal, so whatever shows a value escapes them.
pub fn is_unsafe(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

fn as_float<S: Serializer>(number: &OrderedFloat<f64>, output: S) -> Result<S::Ok, S::Error> {
    output.serialize_f64(number.0)
}

mod dotted {
    use serde::de::{Error, Unexpected};

    use super::{Deserialize, Deserializer, Serializer, Version};

    pub fn serialize<S: Serializer>(version: &Version, output: S) -> Result<S::Ok, S::Error> {
        output.collect_str(version)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(input: D) -> Result<Version, D::Error> {
        let text = String::deserialize(input)?;
        Version::parse(&text)
            .ok_or_else(|| Error::invalid_value(Unexpected::Str(&text), &"a version such as 3.0.0"))
    }
}
