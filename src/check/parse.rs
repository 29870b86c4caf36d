//! Turns text into a [`Requirement`].
//!
//! The name is looked up first, since the type of its value decides how the rest is read.

use std::str::FromStr;

use super::image_format::WantedFormat;
use super::numbers::Comparison;
use super::parse_value::{EQUALS, Operator, value_test, wanted_boolean};
use super::requirement::{Criterion, Requirement};
use super::value_test::{ValueTest, WantedConstant};
use super::versions::VersionBound;
use super::words::squeeze;
use crate::catalog::{Kind, QueryId, Scope, names};
use crate::snapshot::{Property, Shape};

pub const OPERATOR_CHARACTERS: [char; 5] = ['<', '>', '=', '!', '~'];

#[derive(Debug, thiserror::Error)]
#[error("'{requirement}': {problem}")]
pub struct RequirementError {
    requirement: String,
    problem: String,
}

/// The pieces of a requirement's text.
struct RequirementSyntax<'a> {
    name: &'a str,
    operator: Option<Operator>,
    value: &'a str,
    negated: bool,
}

/// Reads the arguments of a command. One requirement may be spread over several, as in
/// `version '>=' 2.0`.
pub fn parse_all(arguments: &[String]) -> Result<Vec<Requirement>, RequirementError> {
    let mut texts: Vec<String> = Vec::new();
    for argument in arguments {
        let argument = argument.trim();
        let starts_with_operator = argument
            .strip_prefix('!')
            .unwrap_or(argument)
            .starts_with(['<', '>', '=', '~']);
        match texts.last_mut() {
            Some(last) if starts_with_operator || last.ends_with(OPERATOR_CHARACTERS) => {
                last.push_str(argument);
            }
            _ => texts.push(argument.to_owned()),
        }
    }
    texts.iter().map(|text| text.parse()).collect()
}

impl FromStr for Requirement {
    type Err = RequirementError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        parse_requirement(text.trim()).map_err(|problem| RequirementError {
            requirement: text.to_owned(),
            problem,
        })
    }
}

fn parse_requirement(text: &str) -> Result<Requirement, String> {
    let syntax = split(text)?;
    let mut negated = syntax.negated;
    let criterion = match (Property::named(syntax.name), syntax.operator) {
        (Ok(Property::ImageFormats), _) => image_formats(&syntax)?,
        (Ok(Property::Query(id)), _) if matches!(id.kind, Kind::Handle) => {
            return Err(format!("{} has no value to compare", id.name));
        }
        (Ok(property), None) => Criterion::Property(property, ValueTest::IsSet),
        (Ok(property @ Property::Capability(_)), Some(operator)) => {
            capability_version(property, operator, syntax.value)?
        }
        (Ok(property), Some(operator)) if property.shape() == Shape::Bool => {
            negated ^= !wanted_boolean(&property, operator, syntax.value)?;
            Criterion::Property(property, ValueTest::IsSet)
        }
        (Ok(property), Some(operator)) => {
            let test = value_test(&property, operator, syntax.value)?;
            Criterion::Property(property, test)
        }
        (Err(unknown), _) => constant_alone(&syntax)?.ok_or(unknown)?,
    };
    Ok(Requirement {
        text: text.to_owned(),
        criterion,
        negated,
    })
}

fn split(text: &str) -> Result<RequirementSyntax<'_>, String> {
    let starts_negated = text.starts_with('!');
    let text = text.strip_prefix('!').unwrap_or(text);
    let (name, rest) = text.split_at(text.find(OPERATOR_CHARACTERS).unwrap_or(text.len()));
    let value = rest.trim_start_matches(|character: char| {
        OPERATOR_CHARACTERS.contains(&character) || character.is_whitespace()
    });
    let symbol = squeeze(&rest[..rest.len() - value.len()]);
    let operator = match symbol.as_str() {
        "" => None,
        "<" => Some(Operator::Compare(Comparison::Less)),
        "<=" => Some(Operator::Compare(Comparison::AtMost)),
        "=" | "==" | "!=" => Some(EQUALS),
        ">=" => Some(Operator::Compare(Comparison::AtLeast)),
        ">" => Some(Operator::Compare(Comparison::More)),
        "~" | "!~" => Some(Operator::Contains),
        _ => {
            return Err(format!(
                "'{symbol}' is not an operator; use one of = != < <= > >= ~ !~"
            ));
        }
    };
    if name.trim().is_empty() || (operator.is_some() && value.is_empty()) {
        return Err(
            "expected NAME, !NAME or NAME OPERATOR VALUE, as in 'global_mem_size>=8GiB'".to_owned(),
        );
    }
    Ok(RequirementSyntax {
        name: name.trim(),
        operator,
        value: value.trim_matches(['"', '\'']),
        negated: starts_negated != symbol.starts_with('!'),
    })
}

fn image_formats(syntax: &RequirementSyntax) -> Result<Criterion, String> {
    if syntax.operator != Some(EQUALS) {
        return Err("say which format is needed, as in 'image_format=RGBA/float'".to_owned());
    }
    let formats = syntax.value.split(',').map(WantedFormat::parse);
    Ok(Criterion::ImageFormats(formats.collect::<Result<_, _>>()?))
}

/// Reads a constant that stands without its query, such as `gpu` or `CL_DEVICE_SVM_ATOMICS`.
fn constant_alone(syntax: &RequirementSyntax) -> Result<Option<Criterion>, String> {
    let spellings: Vec<_> = names::spellings(syntax.name)
        .chain(names::spellings(&format!("type_{}", syntax.name)))
        .collect();
    let mut holders = Vec::new();
    for id in QueryId::in_scope(Scope::Device) {
        if let Some(constant) = spellings.iter().find_map(|name| id.constant(name)) {
            holders.push((id, constant));
        }
    }
    // A vendor's copy of a core query does not make the core query's bits ambiguous.
    let mut core_holders = holders.clone();
    core_holders.retain(|(id, _)| id.since.is_some());
    match (holders.as_slice(), core_holders.as_slice()) {
        ([], _) => Ok(None),
        ([(id, constant)], _) | (_, [(id, constant)]) if syntax.operator.is_none() => {
            let wanted = WantedConstant {
                name: Some(constant.name),
                value: constant.value,
            };
            let test = ValueTest::HasConstants(vec![wanted]);
            Ok(Some(Criterion::Property(Property::Query(*id), test)))
        }
        _ => {
            let forms: Vec<_> = holders
                .iter()
                .map(|(id, constant)| format!("'{}={}'", names::short(*id), constant.name))
                .collect();
            Err(format!(
                "say which attribute must have it: {}",
                forms.join(" or ")
            ))
        }
    }
}

fn capability_version(
    capability: Property,
    operator: Operator,
    value: &str,
) -> Result<Criterion, String> {
    // A name that no registry has and that is compared with something is likelier a misspelled query.
    if capability.is_unheard_of() {
        return Err(names::unknown(
            "property",
            &capability.key(),
            QueryId::all_names(),
        ));
    }
    let bound = match operator {
        Operator::Compare(comparison) => VersionBound::parse(comparison, value),
        Operator::Contains => None,
    };
    match bound {
        Some(bound) => Ok(Criterion::CapabilityVersion(capability, bound)),
        None => Err("an extension or a feature can only be compared with a version".to_owned()),
    }
}
