//! A snapshot in oclinfo's layout.

use super::table::{self, Row};
use super::{DEVICE_COUNT, PLATFORM_COUNT};
use crate::catalog::{Kind, QueryId};
use crate::model::{Snapshot, Subject, Value};

/// What to print below the number of platforms.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Layout {
    pub platform_fields: bool,
    pub device_counts: bool,
    pub device_fields: bool,
    pub cl_names: bool,
}

/// The lines, with the drivers' text not yet escaped.
pub fn write(snapshot: &Snapshot, layout: Layout) -> Vec<String> {
    let mut lines = vec![format!("{PLATFORM_COUNT}: {}", snapshot.platforms.len())];
    if !(layout.platform_fields || layout.device_counts || layout.device_fields) {
        return lines;
    }
    for platform in &snapshot.platforms {
        lines.extend(heading("Platform", platform.index, "="));
        if layout.platform_fields {
            lines.extend(fields(platform, table::PLATFORM, layout.cl_names));
        }
        if layout.device_counts {
            lines.push(format!("{DEVICE_COUNT}: {}", platform.devices.len()));
        }
        for device in platform.devices.iter().filter(|_| layout.device_fields) {
            lines.extend(heading("Device", device.index, "-"));
            lines.extend(fields(&**device, table::DEVICE, layout.cl_names));
        }
    }
    lines
}

fn heading(what: &str, index: usize, rule: &str) -> [String; 2] {
    let title = format!("{what} # {}", index.saturating_add(1));
    let underline = rule.repeat(title.len());
    [title, underline]
}

fn fields(subject: &impl Subject, rows: &[Row], cl_names: bool) -> impl Iterator<Item = String> {
    rows.iter().map(move |&(label, id)| {
        let label = if cl_names { table::cl_name(id) } else { label };
        // oclinfo asks every query, whether or not the device advertises it.
        let value = subject
            .value(id)
            .or_else(|| subject.unadvertised().attributes.get(id));
        match value
            .map(|value| spell(id, value, cl_names))
            .filter(|text| !text.is_empty())
        {
            Some(text) => format!("{label}: {text}"),
            None => format!("{label}:"),
        }
    })
}

fn spell(id: QueryId, value: &Value, cl_names: bool) -> String {
    let constant = |name: &str| {
        let words = table::WORDS
            .iter()
            .find(|(_, constant)| !cl_names && *constant == name);
        words.map_or(name, |(words, _)| words).to_owned()
    };
    match (value, id.kind) {
        (Value::Bool(set), _) => (if cl_names {
            ["CL_FALSE", "CL_TRUE"]
        } else {
            ["No", "Yes"]
        })[usize::from(*set)]
        .to_owned(),
        (Value::Number(number), _) => number.to_string(),
        (Value::Numbers(numbers), _) => numbers
            .iter()
            .map(u64::to_string)
            .collect::<Vec<_>>()
            .join(", "),
        (Value::Text(name), Kind::Enum(_)) => constant(name),
        (Value::Text(text), _) => text.clone(),
        (Value::Names(items), Kind::Items(_)) => items.join(" "),
        _ => value.names().map(constant).collect::<Vec<_>>().join("; "),
    }
}
