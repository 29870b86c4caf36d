//! Reads the operator and the value of a requirement on a property, as its type calls for.

use super::numbers::{Comparison, NumberBound, whole_number};
use super::value_test::{ValueTest, WantedConstant, WantedItem};
use super::versions::{self, VersionBound};
use super::words::{self, squeeze};
use crate::catalog::{Group, QueryId, Unit, query};
use crate::snapshot::{Property, Shape};

/// The lists in which each position has a meaning. Every other list of numbers is a set of choices.
const POSITIONAL_LISTS: [QueryId; 2] = [
    query!("CL_DEVICE_MAX_WORK_ITEM_SIZES"),
    query!("CL_DEVICE_GLOBAL_FREE_MEMORY_AMD"),
];

#[derive(Clone, Copy, PartialEq)]
pub enum Operator {
    Compare(Comparison),
    Contains,
}

pub const EQUALS: Operator = Operator::Compare(Comparison::Equal);

pub fn wanted_boolean(
    property: &Property,
    operator: Operator,
    value: &str,
) -> Result<bool, String> {
    match words::boolean(value) {
        Some(wanted) if operator == EQUALS => Ok(wanted),
        _ => {
            let name = property.typed_name();
            Err(format!("{name} is yes or no; write '{name}' or '!{name}'"))
        }
    }
}

pub fn value_test(
    property: &Property,
    operator: Operator,
    value: &str,
) -> Result<ValueTest, String> {
    let holds_versions = property.key().to_uppercase().contains("VERSION");
    match property.shape() {
        shape if shape.is_numeric() => number_test(property, operator, value),
        Shape::NameVersions => versioned_list_test(operator, value),
        Shape::Names if holds_versions => versioned_list_test(operator, value),
        Shape::Version => version_test(property, operator, value),
        Shape::Text if holds_versions => version_test(property, operator, value),
        _ => text_test(property, operator, value),
    }
}

fn number_test(property: &Property, operator: Operator, value: &str) -> Result<ValueTest, String> {
    let name = property.typed_name();
    let Operator::Compare(comparison) = operator else {
        return Err(format!(
            "{name} is a number; compare it with = < <= > or >="
        ));
    };
    let is_list = property.shape() == Shape::Numbers;
    let bounds = if is_list {
        NumberBound::parse_list(value, property.unit())
    } else {
        NumberBound::parse(value, property.unit()).map(|bound| vec![bound])
    };
    let Some(bounds) = bounds.filter(|bounds| !bounds.is_empty()) else {
        let example = match property.unit() {
            Unit::Bytes | Unit::Kibibytes => "4096 or 8GiB",
            Unit::Flops => "50TFLOPS",
            Unit::Operations => "20TOPS",
            Unit::BytesPerSecond => "900GB/s",
            Unit::Seconds => "20us",
            _ if is_list => "1024, or several, as in 256,256,0x40",
            _ => "16 or 0x10",
        };
        return Err(format!(
            "'{value}' is not a value for {name}; write a number, as in {example}"
        ));
    };
    let is_positional = property
        .query()
        .is_some_and(|id| POSITIONAL_LISTS.contains(&id));
    if is_list && operator == EQUALS && !is_positional {
        Ok(ValueTest::HasNumbers(bounds))
    } else {
        Ok(ValueTest::Numbers(comparison, bounds))
    }
}

/// A text that holds a version can be compared as a text too, as in `driver_version~mesa`.
fn version_test(property: &Property, operator: Operator, value: &str) -> Result<ValueTest, String> {
    let is_text = property.shape() == Shape::Text;
    let comparison = match operator {
        Operator::Compare(comparison) => comparison,
        Operator::Contains if is_text => return text_test(property, operator, value),
        Operator::Contains => Comparison::Equal,
    };
    match VersionBound::parse(comparison, value) {
        Some(bound) => Ok(ValueTest::Version(bound)),
        None if is_text && operator == EQUALS => text_test(property, operator, value),
        None => Err(not_a_version(value)),
    }
}

fn versioned_list_test(operator: Operator, value: &str) -> Result<ValueTest, String> {
    let comparison = match operator {
        Operator::Compare(comparison) => comparison,
        Operator::Contains => Comparison::Equal,
    };
    let mut items = Vec::new();
    for item in list_items(value)? {
        let (name, version) = versions::split_name(item);
        if version.is_none() && comparison != Comparison::Equal {
            return Err(not_a_version(item));
        }
        items.push(WantedItem {
            // People write "OpenCL 2.0" where the list says "OpenCL C 2.0".
            is_part_of_name: operator == Operator::Contains || name == "opencl",
            name,
            version: version.map(|parts| VersionBound { comparison, parts }),
        });
    }
    Ok(ValueTest::HasVersionedItems(items))
}

fn not_a_version(value: &str) -> String {
    format!("'{value}' is not a version; write one such as 2.0")
}

fn text_test(property: &Property, operator: Operator, value: &str) -> Result<ValueTest, String> {
    if operator == Operator::Contains {
        return Ok(ValueTest::Contains(squeeze(value)));
    }
    if operator != EQUALS {
        return Err(format!(
            "{} cannot be compared as more or less; use =, != or ~",
            property.typed_name()
        ));
    }
    let items = match property.shape() {
        Shape::Text => vec![value],
        _ => list_items(value)?,
    };
    let Some(group) = property.group() else {
        return Ok(ValueTest::HasTexts(
            items.into_iter().map(squeeze).collect(),
        ));
    };
    let constants = items
        .iter()
        .map(|item| wanted_constant(item, property, group));
    Ok(ValueTest::HasConstants(
        constants.collect::<Result<_, _>>()?,
    ))
}

fn list_items(value: &str) -> Result<Vec<&str>, String> {
    let items: Vec<_> = value.split([',', '|']).map(str::trim).collect();
    if items.contains(&"") {
        return Err("an item of the list is empty".to_owned());
    }
    Ok(items)
}

fn wanted_constant(
    typed: &str,
    property: &Property,
    group: &'static Group,
) -> Result<WantedConstant, String> {
    if let Some(known) = words::constant(typed, group) {
        return Ok(WantedConstant {
            name: Some(known.name),
            value: known.value,
        });
    }
    match whole_number(&squeeze(typed)) {
        Some(value) => Ok(WantedConstant { name: None, value }),
        None => Err(format!(
            "'{typed}' is not a value of {}; it can be: {}",
            property.typed_name(),
            words::choices(group)
        )),
    }
}
