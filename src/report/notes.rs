//! What a row means and where it comes from, for the explorer and for `explain`.

use crate::audit::Violation;
use crate::catalog::{Condition, QueryId, Unit, extensions};
use crate::document::Text;
use crate::document::rows::{AttributeRow, BuildRow, Cell, Remark, RowKey};
use crate::document::values::{self, View, unit_name};
use crate::snapshot::property::Basis;
use crate::snapshot::{Property, Unmet, Value};

/// One sentence on what the row is about.
pub fn meaning(key: &RowKey) -> &'static str {
    match key {
        RowKey::Property(property) | RowKey::ChannelOrder { property, .. } => property.meaning(),
        RowKey::Deviations => {
            "This row names what sets a few devices apart from most devices of their model."
        }
        RowKey::Build(BuildRow::Status, _) => "Whether the device's compiler takes the program.",
        RowKey::Build(BuildRow::Time, _) => {
            "How long the compiler took, with its cache switched off."
        }
        RowKey::Build(BuildRow::Log, _) => {
            "What the compiler said. Enter shows all of it, and y copies it."
        }
        RowKey::Build(BuildRow::Kernel { query, .. }, _) => query.row().meaning,
        RowKey::OtherLine(_) => {
            "A line of the file that is not a known query, or that holds only a part of a value."
        }
    }
}

/// The name of the row that this view does not show, and where the row comes from.
pub fn identification(row: &AttributeRow, view: View) -> Text {
    match &row.key {
        RowKey::Property(property) => identify_property(property, view),
        RowKey::ChannelOrder { property, .. } => {
            format!("{} · {}", property.key(), row.section.title())
        }
        RowKey::Deviations => format!("{} · worked out by clexplore", row.label(view)),
        RowKey::OtherLine(label) => label.clone(),
        RowKey::Build(BuildRow::Kernel { name, query }, _) => {
            let other_name = row.label(if view.api { View::PLAIN } else { View::API });
            format!("{other_name} · {:#06X} · kernel {name}", query.row().number)
        }
        RowKey::Build(..) => "clBuildProgram".to_owned(),
    }
    .into()
}

fn identify_property(property: &Property, view: View) -> String {
    match property {
        Property::Query(id) => {
            let other_name = if view.api { id.label } else { id.name };
            format!("{other_name} · {} · {}", number(*id), origin(*id))
        }
        Property::Derived(derived) => {
            format!(
                "{} · {}",
                derived.typed_name(),
                derived_origin(derived.basis)
            )
        }
        Property::Capability(name) => format!("{name} · {}", capability_kind(name)),
        Property::ImageFormats | Property::ChannelOrder(_) => {
            "clGetSupportedImageFormats".to_owned()
        }
    }
}

/// Where the answer of a derived property comes from.
pub fn derived_origin(basis: Basis) -> &'static str {
    match basis {
        Basis::Queries | Basis::Context => "worked out by clexplore",
        Basis::SelfTest => "tried by clexplore",
        Basis::Measurement => "measured by clexplore",
        Basis::Sensors => "read from a sensor",
        Basis::Machine => "a fact about the machine",
    }
}

/// The meaning, after what the row's cells leave unsaid.
pub fn explanation(row: &AttributeRow, view: View) -> Text {
    let mut sentences = Vec::new();
    if let [only] = row.cells.as_slice()
        && let Some((property, value)) = only.exact()
    {
        sentences.extend(size_in_other_form(property, value, view));
    }
    sentences.push(meaning(&row.key).to_owned());
    let is_implied = |cell: &Cell| cell.remark() == Some(&Remark::Implied);
    if row.cells.iter().any(is_implied) {
        sentences.push(
            "The driver cannot be asked for this, and it follows from its other answers."
                .to_owned(),
        );
    }
    if row.cells.iter().any(Cell::is_rounded) {
        sentences.push("≈ marks a size that the report rounded.".to_owned());
    }
    sentences.join(" ").into()
}

/// A size in bytes if the table shows it in larger units, and the other way round.
fn size_in_other_form(property: &Property, value: &Value, view: View) -> Option<String> {
    let Value::Number(number @ 1024..) = value else {
        return None;
    };
    match property.unit() {
        Unit::Bytes | Unit::Kibibytes if view.exact_sizes => {
            Some(format!("{}.", View::PLAIN.value(property, value)))
        }
        Unit::Bytes | Unit::Kibibytes => Some(format!("{number} {}.", unit_name(property.unit()))),
        _ => None,
    }
}

/// Such as `This breaks a rule: 1 KiB, and OpenCL 3.0 requires 32 KiB.`
pub fn broken_rule(subject: &str, violation: &Violation) -> String {
    let rule = if violation.is_error() {
        "a rule"
    } else {
        "a minor rule"
    };
    format!("{subject} breaks {rule}: {}.", violation.summary())
}

/// An item of a list, with its meaning if it is a constant.
pub fn item(property: &Property, name: &str, view: View) -> Text {
    match property.constant(name) {
        Some(constant) => format!("{}: {}", view.constant(property, name), constant.meaning).into(),
        None => name.into(),
    }
}

pub fn number(id: QueryId) -> String {
    format!("{:#06X}", id.number)
}

pub fn capability_kind(name: &str) -> &'static str {
    if extensions::is_feature(name) {
        "OpenCL C feature"
    } else {
        "extension"
    }
}

/// The version or the extensions with which a query came, such as `since OpenCL 1.2 or cl_khr_fp64`.
pub fn origin(id: QueryId) -> String {
    requirements(id, "since OpenCL")
}

fn requirements(id: QueryId, version_prefix: &str) -> String {
    let version = id
        .since
        .map(|version| format!("{version_prefix} {}", version.short()));
    let extensions = id.extensions.iter().map(ToString::to_string);
    values::list(version.into_iter().chain(extensions), " or ")
}

/// Why a query does not apply.
pub fn reason(id: QueryId, unmet: Unmet) -> String {
    match (unmet, id.condition) {
        (Unmet::Handle, _) => "a handle, which means nothing outside one process".to_owned(),
        (Unmet::NotAdvertised, _) | (_, Condition::Always) => {
            format!("needs {}", requirements(id, "OpenCL"))
        }
        (_, Condition::Gpu) => "only for GPUs".to_owned(),
        (_, Condition::Nonzero(name)) => format!("needs {name} to be set"),
        (_, Condition::HasBit(name, bit)) => format!("needs {bit} in {name}"),
        (_, Condition::Revision(extension, version)) => format!("needs {extension} {version}"),
        (_, Condition::BuiltKernel) => "needs a compiler".to_owned(),
    }
}
