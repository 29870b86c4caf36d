//! What a row means, for the strip under the explorer's table and for `explain`.

use super::table::{Key, Row};
use super::values::{View, unit_name};
use super::{Text, values};
use crate::catalog::constants::CHANNEL_ORDERS;
use crate::catalog::{Condition, QueryId, Unit, extensions};
use crate::model::{Subject, Unmet, Value};

pub struct Note {
    /// The row's other name, and where it comes from.
    pub heading: Text,
    pub meaning: Text,
}

/// `subjects` are those of the row's cells.
pub fn note(row: &Row, subjects: &[&dyn Subject], view: View) -> Note {
    let (heading, meaning) = match &row.key {
        Key::Query(id) => {
            let name = if view.api { id.label } else { id.name };
            let only = subjects.first().filter(|_| subjects.len() == 1);
            let size = only
                .and_then(|subject| other_size(*id, subject.value(*id)?, view))
                .unwrap_or_default();
            (
                format!("{name} · {} · {}", number(*id), origin(*id)),
                size + id.meaning,
            )
        }
        Key::Derived(derived) => (
            format!("{} · worked out from other rows", derived.label),
            derived.meaning.to_owned(),
        ),
        Key::Capability(name) => {
            let meaning = extensions::find(name)
                .map_or("The Khronos registry does not list it.", |known| {
                    known.meaning
                });
            (
                format!("{name} · {}", capability_kind(name)),
                meaning.to_owned(),
            )
        }
        Key::ImageFormats(Some(order)) => {
            let meaning = CHANNEL_ORDERS
                .named(order)
                .map_or("An unknown channel order.", |known| known.meaning);
            (format!("{order} · {}", row.section), meaning.to_owned())
        }
        Key::ImageFormats(None) => (
            "clGetSupportedImageFormats".to_owned(),
            "The channel orders and data types that images can have.".to_owned(),
        ),
        Key::Other(label) => (
            label.clone(),
            "A line of the file that is no known query, or holds only part of one's value."
                .to_owned(),
        ),
    };
    Note {
        heading: heading.into(),
        meaning: meaning.into(),
    }
}

/// An item of a list, with its meaning if it is a constant.
pub fn item(id: QueryId, name: &str, view: View) -> Text {
    id.constant(name)
        .map_or(name.to_owned(), |it| {
            format!("{}: {}", view.constant(id, name), it.meaning)
        })
        .into()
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

/// A size in the form that the table does not show.
fn other_size(id: QueryId, value: &Value, view: View) -> Option<String> {
    let Value::Number(number @ 1024..) = value else {
        return None;
    };
    matches!(id.unit, Unit::Bytes | Unit::Kibibytes).then(|| match view.exact_sizes {
        true => format!("{}. ", View::PLAIN.value(id, value)),
        false => format!("{number} {}. ", unit_name(id.unit)),
    })
}

/// The version or the extensions that bring a query.
pub fn origin(id: QueryId) -> String {
    let version = id
        .since
        .map(|version| format!("since OpenCL {}", version.short()));
    values::list(
        version
            .into_iter()
            .chain(id.extensions.iter().map(|name| (*name).to_owned())),
        " or ",
    )
}

/// Why a query does not apply.
pub fn reason(id: QueryId, unmet: Unmet) -> String {
    match (unmet, id.condition) {
        (Unmet::Handle, _) => "a handle, which means nothing outside one process".to_owned(),
        (Unmet::NotAdvertised, _) | (_, Condition::Always) => {
            format!("needs {}", origin(id).replace("since ", ""))
        }
        (_, Condition::Gpu) => "only for GPUs".to_owned(),
        (_, Condition::Nonzero(name)) => format!("needs {name} to be set"),
        (_, Condition::Revision(extension, version)) => format!("needs {extension} {version}"),
        (_, Condition::BuiltKernel) => "needs a compiler".to_owned(),
    }
}
