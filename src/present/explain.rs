//! What a query, constant, extension or error code means.

use serde::Serialize;

use super::values::unit_name;
use super::{Block, Field, notes};
use crate::catalog::extensions::{self, Extension};
use crate::catalog::glossary::{self, Category, Term};
use crate::catalog::{Condition, Kind, QueryId, Scope, Width, names};
use crate::model::Unmet;

#[derive(Debug, Default, Serialize)]
pub struct Explanation {
    name: &'static str,
    kind: &'static str,
    meaning: &'static str,
    /// The number of a query, or the value of a constant or an error code.
    #[serde(skip_serializing_if = "Option::is_none")]
    value: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    label: Option<&'static str>,
    #[serde(rename = "type", skip_serializing_if = "Option::is_none")]
    c_type: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    unit: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    origin: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    condition: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    aliases: Vec<&'static str>,
    /// The queries that an extension brings, or whose replies hold a constant.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    queries: Vec<&'static str>,
    /// What a query's reply is made of.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    constants: Vec<Member>,
}

#[derive(Debug, Serialize)]
struct Member {
    name: &'static str,
    meaning: &'static str,
}

/// Everything with this name or number, or a message with the nearest names.
pub fn look_up(typed: &str) -> Result<Vec<Explanation>, String> {
    let found = number(typed).map_or_else(|| by_name(typed), by_number);
    if !found.is_empty() {
        return Ok(found);
    }
    if number(typed).is_some() {
        return Err(format!(
            "no query, constant or error code has the number {typed}"
        ));
    }
    let known = QueryId::all_names()
        .chain(extensions::all().map(|it| it.name))
        .chain(glossary::terms().map(|it| it.name));
    Err(names::unknown("name", typed, known))
}

fn number(text: &str) -> Option<i64> {
    let text = text.trim().to_ascii_lowercase();
    text.strip_prefix("0x")
        .map_or_else(|| text.parse(), |hex| i64::from_str_radix(hex, 16))
        .ok()
}

fn by_number(wanted: i64) -> Vec<Explanation> {
    // Small numbers are those of a hundred unrelated constants. People who type one have an error code in hand.
    let is_sought = |term: &Term| match term.category {
        Category::Error => number(&term.value) == Some(-wanted.saturating_abs()),
        Category::Constant => number(&term.value) == Some(wanted) && wanted > 0xff,
    };
    let queries = QueryId::all()
        .filter(|id| i64::from(id.number) == wanted)
        .map(of_query);
    queries
        .chain(glossary::terms().filter(is_sought).map(of_term))
        .collect()
}

fn by_name(typed: &str) -> Vec<Explanation> {
    let exactly = |name: String| {
        let query =
            QueryId::all().filter(|id| id.names().any(|known| known.eq_ignore_ascii_case(&name)));
        let terms = glossary::terms().filter(|term| term.name.eq_ignore_ascii_case(&name));
        let extension = extensions::find(&name).map(of_extension);
        query
            .map(of_query)
            .chain(extension)
            .chain(terms.map(of_term))
            .collect::<Vec<_>>()
    };
    let feature = format!("__{}", names::normalize(typed));
    let labelled = names::find_query(typed).map(|id| id.name.to_owned());
    names::spellings(typed)
        .chain([feature])
        .chain(labelled)
        .map(exactly)
        .find(|found| !found.is_empty())
        .unwrap_or_default()
}

fn of_query(id: QueryId) -> Explanation {
    let query = id.row();
    let members = query
        .kind
        .group()
        .into_iter()
        .flat_map(|group| group.constants);
    Explanation {
        name: query.name,
        kind: match id.scope() {
            Scope::Platform => "platform query",
            Scope::Device if id.needs_kernel() => "kernel query",
            Scope::Device => "device query",
        },
        meaning: query.meaning,
        value: Some(notes::number(id)),
        label: Some(query.label),
        c_type: Some(c_type(query.kind)),
        unit: Some(unit_name(query.unit)).filter(|unit| !unit.is_empty()),
        origin: Some(notes::origin(id)),
        condition: (!matches!(query.condition, Condition::Always))
            .then(|| notes::reason(id, Unmet::Condition)),
        aliases: query.aliases.to_vec(),
        constants: members
            .map(|constant| Member {
                name: constant.name,
                meaning: constant.meaning,
            })
            .collect(),
        queries: Vec::new(),
    }
}

fn of_extension(extension: &'static Extension) -> Explanation {
    Explanation {
        name: extension.name,
        kind: notes::capability_kind(extension.name),
        meaning: extension.meaning,
        queries: queries_where(|id| id.extensions.contains(&extension.name)),
        ..Explanation::default()
    }
}

fn of_term(term: Term) -> Explanation {
    Explanation {
        name: term.name,
        kind: if term.category == Category::Error {
            "error code"
        } else {
            "constant"
        },
        meaning: term.meaning,
        value: Some(term.value),
        c_type: Some(term.belongs_to.to_owned()),
        origin: term.origin.map(String::from),
        queries: queries_where(|id| id.constant(term.name).is_some()),
        ..Explanation::default()
    }
}

fn queries_where(holds: impl Fn(&QueryId) -> bool) -> Vec<&'static str> {
    QueryId::all()
        .filter(holds)
        .map(|id| id.row().name)
        .collect()
}

fn c_type(kind: Kind) -> String {
    let integer = |width| match width {
        Width::U32 => "cl_uint",
        Width::U64 => "cl_ulong",
        Width::Pointer => "size_t",
    };
    let (name, is_array) = match kind {
        Kind::Bool => ("cl_bool", false),
        Kind::Number(width) => (integer(width), false),
        Kind::Numbers(width) => (integer(width), true),
        Kind::Text | Kind::Items(_) => ("char", true),
        Kind::Enum(group) | Kind::Bits(group) | Kind::BoolStruct(group) => (group.name, false),
        Kind::Enums(group, _) | Kind::BitsList(group) => (group.name, true),
        Kind::Version => ("cl_version", false),
        Kind::NameVersions => ("cl_name_version", true),
        Kind::Uuid | Kind::Luid => ("cl_uchar", true),
        Kind::PciBusInfo => ("cl_device_pci_bus_info_khr", false),
        Kind::AmdTopology => ("cl_device_topology_amd", false),
        Kind::QueueFamilies => ("cl_queue_family_properties_intel", true),
        Kind::TextPointers => ("const char*", true),
        Kind::Devices => ("cl_device_id", true),
        Kind::Handle => ("a handle", false),
    };
    format!("{name}{}", if is_array { "[]" } else { "" })
}

impl Explanation {
    pub fn document(&self) -> Vec<Block> {
        let listed = |names: &[&str]| (!names.is_empty()).then(|| names.join(", "));
        let fields = [
            ("Label", self.label.map(String::from)),
            (
                if self.label.is_some() {
                    "Number"
                } else {
                    "Value"
                },
                self.value.clone(),
            ),
            ("Type", self.c_type.clone()),
            ("Unit", self.unit.map(String::from)),
            ("Origin", self.origin.clone()),
            ("Condition", self.condition.clone()),
            ("Also called", listed(&self.aliases)),
            ("Queries", listed(&self.queries)),
        ];
        let fields = fields
            .into_iter()
            .filter_map(|(label, value)| Some(Field::new(label, value?)))
            .collect();
        let members = self
            .constants
            .iter()
            .map(|member| Field::new(member.name, member.meaning))
            .collect();
        let tables = [fields, members]
            .into_iter()
            .filter(|fields: &Vec<_>| !fields.is_empty())
            .map(Block::Fields);
        let head = [
            Block::title(format!("{} ({})", self.name, self.kind)),
            Block::paragraph(self.meaning),
        ];
        head.into_iter().chain(tables).collect()
    }
}
