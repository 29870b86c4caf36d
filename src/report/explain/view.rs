//! What a query, a constant, an extension, an error code or a code of `doctor` means.

use serde::Serialize;

use crate::audit::guarantee;
use crate::catalog::extensions::{self, Extension};
use crate::catalog::glossary::{self, Category, Term};
use crate::catalog::{Condition, KernelQuery, Kind, Query, QueryId, Scope, Width, names};
use crate::doctor::FindingCode;
use crate::document::values::unit_name;
use crate::document::{Block, Field};
use crate::report::notes;
use crate::snapshot::property::Derived;
use crate::snapshot::{Property, Unmet};

/// A hundred unrelated constants share the numbers up to this one. Someone who types such a number
/// has an error code in hand.
const LARGEST_COMMON_NUMBER: i64 = 0xff;

/// Its fields are the keys of `explain --json`.
#[derive(Debug, Default, Serialize)]
pub struct Explanation {
    name: &'static str,
    kind: &'static str,
    meaning: &'static str,
    /// The number of a query, or the value of a constant or an error code.
    #[serde(skip_serializing_if = "Option::is_none")]
    value: Option<String>,
    /// What the screen calls a query.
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
    /// The least that the specification demands of a device.
    #[serde(skip_serializing_if = "Option::is_none")]
    minimum: Option<String>,
    /// What a program may rely on when it runs on several devices.
    #[serde(skip_serializing_if = "Option::is_none")]
    across_devices: Option<&'static str>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    aliases: Vec<&'static str>,
    /// The queries that an extension brings, or whose replies hold a constant.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    queries: Vec<&'static str>,
    /// The constants that a query's reply is made of.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    constants: Vec<ExplainedConstant>,
}

#[derive(Debug, Serialize)]
struct ExplainedConstant {
    name: &'static str,
    meaning: &'static str,
}

/// Gives everything with this name or number, or else a message with the nearest names.
pub fn look_up(typed: &str) -> Result<Vec<Explanation>, String> {
    let number = parse_number(typed);
    let found = match number {
        Some(number) => by_number(number),
        None => by_name(typed),
    };
    if !found.is_empty() {
        return Ok(found);
    }
    if number.is_some() {
        return Err(format!(
            "no query, constant or error code has the number {typed}"
        ));
    }
    let properties = Property::known_names();
    let known = properties
        .iter()
        .map(String::as_str)
        .chain(glossary::terms().map(|term| term.name))
        .chain(FindingCode::ALL.iter().map(|code| code.name()));
    Err(names::unknown("name", typed, known))
}

fn parse_number(text: &str) -> Option<i64> {
    let text = text.trim().to_ascii_lowercase();
    match text.strip_prefix("0x") {
        Some(digits) => i64::from_str_radix(digits, 16).ok(),
        None => text.parse().ok(),
    }
}

fn by_number(wanted: i64) -> Vec<Explanation> {
    let mut found: Vec<_> = QueryId::all()
        .filter(|id| i64::from(id.number) == wanted)
        .map(of_query)
        .collect();
    for term in glossary::terms() {
        let value = parse_number(&term.value);
        let is_wanted = match term.category {
            // People often leave out an error code's minus sign.
            Category::Error => value == Some(-wanted.saturating_abs()),
            Category::Constant => value == Some(wanted) && wanted > LARGEST_COMMON_NUMBER,
        };
        if is_wanted {
            found.push(of_term(term));
        }
    }
    found
}

/// Tries the full names that the typed one may stand for, and stops at the first that is known.
fn by_name(typed: &str) -> Vec<Explanation> {
    let normalized = names::normalize(typed);
    let as_feature = format!("__{normalized}");
    let property = Property::named(typed).ok();
    let by_label = property.as_ref().map(|known| known.key().into_owned());
    let as_kernel_query = KernelQuery::ALL
        .into_iter()
        .find(|query| names::normalize(query.row().label) == normalized)
        .map(|query| query.row().name.to_owned());
    // A label with spaces comes first, as it does in `get`.
    let spaced_label = by_label.clone().filter(|_| typed.trim().contains(' '));
    let mut found = spaced_label
        .into_iter()
        .chain(names::spellings(typed))
        .chain([as_feature])
        .chain(by_label)
        .chain(as_kernel_query)
        .map(|name| by_full_name(&name))
        .find(|found| !found.is_empty())
        .unwrap_or_default();

    // `doctor` shows its codes in brackets, which people copy along.
    let code = normalized.trim_matches(['[', ']', '(', ')']);
    let mut codes = FindingCode::ALL.iter();
    if let Some(code) = codes.find(|known| names::normalize(known.name()) == code) {
        found.insert(0, of_finding(*code));
    }
    if found.is_empty() {
        found.extend(names::queries_with_synonym(typed).map(of_query));
    }
    match property {
        Some(Property::Derived(derived)) => found.insert(0, of_derived_row(derived)),
        Some(Property::ImageFormats) => found.push(Explanation {
            name: "image-formats",
            kind: "derived row",
            meaning: Property::ImageFormats.meaning(),
            ..Explanation::default()
        }),
        _ => {}
    }
    found
}

fn by_full_name(wanted: &str) -> Vec<Explanation> {
    let is_wanted = |name: &str| name.eq_ignore_ascii_case(wanted);
    let queries = QueryId::all().filter(|id| id.names().any(is_wanted));
    let terms = glossary::terms().filter(|term| is_wanted(term.name));
    queries
        .map(of_query)
        .chain(extensions::find(wanted).map(of_extension))
        .chain(terms.map(of_term))
        .collect()
}

fn of_query(id: QueryId) -> Explanation {
    let kind = match id.scope() {
        Scope::Platform => "platform query",
        Scope::Device if id.needs_kernel() => "kernel query",
        Scope::Device => "device query",
    };
    let condition = match id.condition {
        Condition::Always => None,
        _ => Some(notes::reason(id, Unmet::Condition)),
    };
    Explanation {
        origin: Some(notes::origin(id)),
        condition,
        minimum: guarantee(id),
        ..of_row(id.row(), kind)
    }
}

/// What the queries of devices and of kernels have in common.
fn of_row(query: &'static Query, kind: &'static str) -> Explanation {
    let constants = query.kind.group().map_or(&[][..], |group| group.constants);
    let constants = constants.iter().map(|constant| ExplainedConstant {
        name: constant.name,
        meaning: constant.meaning,
    });
    Explanation {
        name: query.name,
        kind,
        meaning: query.meaning,
        value: Some(format!("{:#06X}", query.number)),
        label: Some(query.label),
        c_type: Some(c_type(query.kind)),
        unit: Some(unit_name(query.unit)).filter(|unit| !unit.is_empty()),
        across_devices: query.combine.description(),
        aliases: query.aliases.to_vec(),
        constants: constants.collect(),
        ..Explanation::default()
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
    let origin = term.origin.map(String::from);
    // The glossary has the queries of a kernel as plain constants, and the catalog knows more.
    if let Some(query) = KernelQuery::named(term.name) {
        return Explanation {
            origin,
            ..of_row(query.row(), "kernel query")
        };
    }
    let kind = match term.category {
        Category::Error => "error code",
        Category::Constant => "constant",
    };
    Explanation {
        name: term.name,
        kind,
        meaning: term.meaning,
        value: Some(term.value),
        c_type: Some(term.belongs_to.to_owned()),
        origin,
        queries: queries_where(|id| id.constant(term.name).is_some()),
        ..Explanation::default()
    }
}

fn of_derived_row(row: &'static Derived) -> Explanation {
    Explanation {
        name: row.label,
        kind: "derived row",
        meaning: row.meaning,
        unit: Some(unit_name(row.unit)).filter(|unit| !unit.is_empty()),
        origin: Some(format!(
            "{}; type it as {}",
            notes::derived_origin(row.basis),
            row.typed_name()
        )),
        across_devices: row.combine.description(),
        queries: row
            .sources()
            .filter_map(|source| Some(source.query()?.row().name))
            .collect(),
        ..Explanation::default()
    }
}

pub fn doctor_codes() -> Vec<Explanation> {
    FindingCode::ALL.iter().copied().map(of_finding).collect()
}

/// Each name beside its meaning.
pub fn in_brief(explanations: &[Explanation]) -> Block {
    let field = |one: &Explanation| Field::new(one.name, one.meaning);
    Block::Fields(explanations.iter().map(field).collect())
}

fn of_finding(code: FindingCode) -> Explanation {
    Explanation {
        name: code.name(),
        kind: "doctor code",
        meaning: code.meaning(),
        ..Explanation::default()
    }
}

fn queries_where(condition: impl Fn(&QueryId) -> bool) -> Vec<&'static str> {
    QueryId::all()
        .filter(condition)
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
        Kind::Signed => ("cl_int", false),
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
        let mut blocks = vec![
            Block::title(format!("{} ({})", self.name, self.kind)),
            Block::paragraph(self.meaning),
        ];
        let constants = self
            .constants
            .iter()
            .map(|constant| Field::new(constant.name, constant.meaning))
            .collect();
        for fields in [self.facts(), constants] {
            if !fields.is_empty() {
                blocks.push(Block::Fields(fields));
            }
        }
        blocks
    }

    fn facts(&self) -> Vec<Field> {
        let is_query = self.label.is_some();
        let aliases = self.aliases.join(", ");
        let queries = self.queries.join(", ");
        let facts = [
            ("Label", self.label),
            (
                if is_query { "Number" } else { "Value" },
                self.value.as_deref(),
            ),
            ("Type", self.c_type.as_deref()),
            ("Unit", self.unit),
            ("Origin", self.origin.as_deref()),
            ("Condition", self.condition.as_deref()),
            ("Guaranteed", self.minimum.as_deref()),
            ("Across devices", self.across_devices),
            ("Also called", Some(&aliases)),
            ("Queries", Some(&queries)),
        ];
        let mut fields = Vec::new();
        for (label, value) in facts {
            if let Some(value) = value.filter(|value| !value.is_empty()) {
                fields.push(Field::new(label, value));
            }
        }
        fields
    }
}
