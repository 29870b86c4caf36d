//! Text → [`Requirement`].

use super::{Comparison, Requirement, Target, Test, operand};
use crate::catalog::{Kind, QueryId, Scope, Unit, extensions, names};
use crate::model::Shape;

const OPERATOR_CHARACTERS: [char; 5] = ['<', '>', '=', '!', '~'];

#[derive(Debug, thiserror::Error)]
#[error("'{requirement}': {problem}")]
pub struct RequirementError {
    requirement: String,
    problem: String,
}

#[derive(Clone, Copy)]
enum Operator {
    Compare(Comparison),
    Contains,
}

/// A requirement may be spread over several arguments, as in `version '>=' 2.0`.
pub fn parse_all(arguments: &[String]) -> Result<Vec<Requirement>, RequirementError> {
    let mut texts: Vec<String> = Vec::new();
    for argument in arguments.iter().map(|argument| argument.trim()) {
        let continues = argument
            .strip_prefix('!')
            .unwrap_or(argument)
            .starts_with(['<', '>', '=', '~']);
        match texts.last_mut() {
            Some(last) if continues || last.ends_with(OPERATOR_CHARACTERS) => *last += argument,
            _ => texts.push(argument.to_owned()),
        }
    }
    let parse = |text: String| {
        parse(&text).map_err(|problem| RequirementError {
            requirement: text,
            problem,
        })
    };
    texts.into_iter().map(parse).collect()
}

fn parse(text: &str) -> Result<Requirement, String> {
    let (negated, rest) = text
        .strip_prefix('!')
        .map_or((false, text), |rest| (true, rest));
    let (name, rest) = rest.split_at(rest.find(OPERATOR_CHARACTERS).unwrap_or(rest.len()));
    let wanted =
        rest.trim_start_matches(|c: char| OPERATOR_CHARACTERS.contains(&c) || c.is_whitespace());
    let symbol = operand::squeeze(&rest[..rest.len() - wanted.len()]);
    let (operator, inverts) = match symbol.as_str() {
        "" => (None, false),
        "<" => (Some(Operator::Compare(Comparison::Less)), false),
        "<=" => (Some(Operator::Compare(Comparison::AtMost)), false),
        "=" | "==" | "!=" => (Some(Operator::Compare(Comparison::Equal)), symbol == "!="),
        ">=" => (Some(Operator::Compare(Comparison::AtLeast)), false),
        ">" => (Some(Operator::Compare(Comparison::More)), false),
        "~" | "!~" => (Some(Operator::Contains), symbol == "!~"),
        _ => {
            return Err(format!(
                "'{symbol}' is no operator; use one of = != < <= > >= ~ !~"
            ));
        }
    };
    if name.trim().is_empty() || (operator.is_some() && wanted.is_empty()) {
        return Err(
            "expected NAME, !NAME or NAME OPERATOR VALUE, as in 'global_mem_size>=8GiB'".to_owned(),
        );
    }

    let wanted = wanted.trim_matches(['"', '\'']);
    let (target, test, opposite) = match (names::find_query(name), operator) {
        (Some(id), _) if matches!(id.kind, Kind::Handle) => {
            return Err(format!("{} has no value to compare", id.name));
        }
        (Some(id), None) => (Target::Query(id), Test::Holds, false),
        (Some(id), Some(operator)) => {
            let (test, opposite) = query_test(id, operator, wanted)?;
            (Target::Query(id), test, opposite)
        }
        (None, _) => {
            let (target, test) = capability_or_bit(name, operator, wanted)?;
            (target, test, false)
        }
    };
    Ok(Requirement {
        text: text.to_owned(),
        target,
        test,
        negated: negated ^ inverts ^ opposite,
    })
}

/// The test, and whether it is its opposite that is wanted.
fn query_test(id: QueryId, operator: Operator, wanted: &str) -> Result<(Test, bool), String> {
    let squeezed = operand::squeeze(wanted);
    let name = names::short(id);
    let version = operand::version(
        squeezed
            .trim_start_matches("openclc")
            .trim_start_matches("opencl"),
    );
    let version = version.filter(|_| id.name.contains("VERSION"));
    let test = match (Shape::of(id.kind), operator, version) {
        (Shape::Bool, ..) => {
            let set = operand::boolean(&squeezed)
                .filter(|_| matches!(operator, Operator::Compare(Comparison::Equal)));
            return set
                .map(|set| (Test::Holds, !set))
                .ok_or(format!("{name} is yes or no; write '{name}' or '!{name}'"));
        }
        (Shape::Number | Shape::Numbers, Operator::Contains, _) => {
            return Err(format!(
                "{name} is a number; compare it with = < <= > or >="
            ));
        }
        (shape @ (Shape::Number | Shape::Numbers), Operator::Compare(comparison), _) => {
            let is_list = |c| shape == Shape::Numbers && matches!(c, ',' | 'x' | '×');
            let numbers: Option<_> = squeezed
                .split(is_list)
                .map(|part| operand::number(part, id.unit))
                .collect();
            let example = if matches!(id.unit, Unit::Bytes | Unit::Kibibytes) {
                "4096 or 8GiB"
            } else {
                "16 or 0x10"
            };
            let problem =
                || format!("'{wanted}' is no value for {name}; write a number, as in {example}");
            Test::Numbers(comparison, numbers.ok_or_else(problem)?)
        }
        (_, Operator::Contains, _) => Test::Contains(squeezed),
        (_, Operator::Compare(comparison), Some(version)) => Test::Version(comparison, version),
        (shape, Operator::Compare(Comparison::Equal), None) if shape != Shape::Version => {
            let items = wanted.split(|c| shape != Shape::Text && matches!(c, ',' | '|'));
            Test::Is(
                items
                    .map(|item| list_item(id, item))
                    .collect::<Result<_, _>>()?,
            )
        }
        _ if id.name.contains("VERSION") => {
            return Err(format!("'{wanted}' is no version; write one such as 2.0"));
        }
        _ => return Err(format!("{name} has no order; use =, != or ~")),
    };
    Ok((test, false))
}

fn list_item(id: QueryId, typed: &str) -> Result<String, String> {
    let Some(group) = id.kind.group().filter(|_| !typed.trim().starts_with("0x")) else {
        return Ok(operand::squeeze(typed));
    };
    operand::constant(typed, group)
        .map(operand::squeeze)
        .ok_or_else(|| {
            let words: Vec<_> = group
                .constants
                .iter()
                .map(|constant| constant.words)
                .collect();
            format!(
                "'{}' is no value of {}; it can be: {}",
                typed.trim(),
                names::short(id),
                words.join(", ")
            )
        })
}

fn capability_or_bit(
    name: &str,
    operator: Option<Operator>,
    wanted: &str,
) -> Result<(Target, Test), String> {
    let spellings = || names::spellings(name).chain(names::spellings(&format!("type_{name}")));
    let constant = |id: QueryId| Some((id, spellings().find_map(|name| id.constant(&name))?.name));
    let holders: Vec<_> = QueryId::in_scope(Scope::Device)
        .filter_map(constant)
        .collect();
    // A vendor's copy of a core query does not make the core query's bits ambiguous.
    let core: Vec<_> = holders
        .iter()
        .filter(|(id, _)| id.since.is_some())
        .collect();
    match (holders.as_slice(), core.as_slice(), operator) {
        ([], ..) => {}
        ([(id, bit)], _, None) | (_, [(id, bit)], None) => {
            return Ok((Target::Query(*id), Test::Is(vec![operand::squeeze(bit)])));
        }
        _ => {
            let forms: Vec<_> = holders
                .iter()
                .map(|(id, bit)| format!("'{}={bit}'", names::short(*id)))
                .collect();
            return Err(format!(
                "say which attribute must have it: {}",
                forms.join(" or ")
            ));
        }
    }

    let known = || QueryId::all_names().chain(extensions::all().map(|known| known.name));
    let name = extensions::full_name(name)
        .ok_or_else(|| names::unknown("attribute or extension", name, known()))?;
    match (operator, operand::version(&operand::squeeze(wanted))) {
        (None, _) => Ok((Target::Capability(name), Test::Holds)),
        (Some(Operator::Compare(comparison)), Some(version))
            if extensions::find(&name).is_some() =>
        {
            Ok((Target::Capability(name), Test::Version(comparison, version)))
        }
        _ if extensions::find(&name).is_none() => {
            Err(names::unknown("attribute", &name, QueryId::all_names()))
        }
        _ => Err("an extension or a feature can only be compared with a version".to_owned()),
    }
}
