//! Writes a snapshot in oclinfo's layout, for scripts that were written against that program.

use super::table::{self, DEVICE_COUNT, OclinfoRow, PLATFORM_COUNT};
use crate::catalog::{Kind, QueryId};
use crate::snapshot::{Snapshot, Subject, Value};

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
            lines.extend(fields(device, table::DEVICE, layout.cl_names));
        }
    }
    lines
}

fn heading(what: &str, index: usize, rule: &str) -> [String; 2] {
    let title = format!("{what} # {}", index.saturating_add(1));
    let underline = rule.repeat(title.len());
    [title, underline]
}

fn fields(subject: &Subject, rows: &[OclinfoRow], cl_names: bool) -> Vec<String> {
    let mut lines = Vec::new();
    for &(label, id) in rows {
        let label = if cl_names { table::cl_name(id) } else { label };
        // oclinfo asks every query, whether or not the device advertises it.
        let unadvertised = subject.unadvertised.attributes.get(id);
        let text = match subject.value(id).or(unadvertised) {
            Some(value) => spell(id, value, cl_names),
            None => String::new(),
        };
        let space = if text.is_empty() { "" } else { " " };
        lines.push(format!("{label}:{space}{text}"));
    }
    lines
}

fn spell(id: QueryId, value: &Value, cl_names: bool) -> String {
    match (value, id.kind) {
        (Value::Bool(is_set), _) => spell_boolean(*is_set, cl_names).to_owned(),
        (Value::Number(number), _) => number.to_string(),
        (Value::Numbers(numbers), _) => {
            let numbers: Vec<String> = numbers.iter().map(u64::to_string).collect();
            numbers.join(", ")
        }
        (Value::Text(name), Kind::Enum(_)) => spell_constant(name, cl_names).to_owned(),
        (Value::Text(text), _) => text.clone(),
        (Value::Names(items), Kind::Items(_)) => items.join(" "),
        _ => {
            let constants = value.names().map(|name| spell_constant(name, cl_names));
            constants.collect::<Vec<_>>().join("; ")
        }
    }
}

fn spell_boolean(is_set: bool, cl_names: bool) -> &'static str {
    match (is_set, cl_names) {
        (true, true) => "CL_TRUE",
        (false, true) => "CL_FALSE",
        (true, false) => "Yes",
        (false, false) => "No",
    }
}

fn spell_constant(name: &str, cl_names: bool) -> &str {
    match table::WORDS.iter().find(|(_, constant)| *constant == name) {
        Some((words, _)) if !cl_names => words,
        _ => name,
    }
}
