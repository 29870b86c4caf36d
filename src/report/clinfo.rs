//! The lines of `clinfo -l` and `clinfo --raw`, for scripts that were written against them.

use std::fmt::Write;

use crate::catalog::{Kind, QueryId, Unit, Version, query};
use crate::model::{Answer, Snapshot, Subject, Value};
use crate::present::Text;
use crate::present::show::Contents;
use crate::present::values::{bare, failed};

const LOADER_SUFFIX: &str = "OCLICD";

pub fn list(snapshot: &Snapshot, raw: bool) -> String {
    let mut output = String::new();
    let name = |subject: &dyn Subject| Text::from(subject.name().unwrap_or_default());
    for platform in &snapshot.platforms {
        let heading = if raw { "" } else { "Platform #" };
        let _ = writeln!(output, "{heading}{}: {}", platform.index, name(platform));
        for (position, device) in platform.devices.iter().enumerate() {
            let branch = if position + 1 == platform.devices.len() {
                '`'
            } else {
                '+'
            };
            let lead = if raw {
                format!("{}.", platform.index)
            } else {
                format!(" {branch}-- Device #")
            };
            let _ = writeln!(output, "{lead}{}: {}", device.index, name(&**device));
        }
    }
    output
}

/// With `whole`, also the counts, the platforms' own blocks and the loader's, which clinfo drops when it selects.
pub fn raw(snapshot: &Snapshot, contents: &Contents, whole: bool) -> String {
    let mut page = Page {
        snapshot,
        contents,
        output: String::new(),
    };
    let suffixes: Vec<_> = snapshot
        .platforms
        .iter()
        .map(|platform| {
            let suffix = platform
                .text(query!("CL_PLATFORM_ICD_SUFFIX_KHR"))
                .filter(|suffix| !suffix.is_empty());
            suffix.map_or(format!("P{}", platform.index), String::from)
        })
        .collect();
    let most_devices = snapshot
        .platforms
        .iter()
        .map(|platform| platform.devices.len())
        .max()
        .unwrap_or(0);
    let width = suffixes.iter().map(String::len).max().unwrap_or(0).min(32)
        + most_devices.to_string().len()
        + 5;

    if whole {
        page.line("", "#PLATFORMS", &snapshot.platforms.len().to_string());
    }
    if whole || !contents.props.is_empty() {
        for platform in &snapshot.platforms {
            page.attributes("", platform);
            page.output += if whole { "\n" } else { "" };
        }
    }
    for (platform, suffix) in snapshot.platforms.iter().zip(&suffixes) {
        let prefix =
            |index: &dyn std::fmt::Display| format!("{:width$}", format!("[{suffix}/{index}]"));
        if whole {
            page.line(
                &prefix(&'*'),
                "  CL_PLATFORM_NAME",
                platform.name().unwrap_or_default(),
            );
            page.line(
                &prefix(&'*'),
                "#DEVICES",
                &platform.devices.len().to_string(),
            );
        }
        for device in &platform.devices {
            page.attributes(&prefix(&device.index), &**device);
            page.output += if whole { "\n" } else { "" };
        }
    }
    if let Some(loader) = snapshot.loader.as_ref().filter(|_| whole) {
        let facts = [
            ("NAME", &loader.name),
            ("VENDOR", &loader.vendor),
            ("VERSION", &loader.version),
            ("OCL_VERSION", &loader.opencl_version),
        ];
        for (name, value) in facts
            .into_iter()
            .filter_map(|(name, value)| Some((name, value.as_ref()?)))
        {
            page.line(
                &format!("[{LOADER_SUFFIX}/*] "),
                &format!("  CL_ICDL_{name}"),
                value,
            );
        }
    }
    page.output
}

struct Page<'a> {
    snapshot: &'a Snapshot,
    contents: &'a Contents,
    output: String,
}

impl Page<'_> {
    fn line(&mut self, prefix: &str, name: &str, value: &str) {
        let _ = writeln!(
            self.output,
            "{}",
            Text::from(format!("{prefix}{name:48}  {value}"))
        );
    }

    fn attributes(&mut self, prefix: &str, subject: &dyn Subject) {
        let ids = QueryId::in_scope(subject.scope())
            .filter(|id| self.contents.has_query(*id, self.snapshot.origin));
        for id in ids {
            let unadvertised = subject
                .unadvertised()
                .attributes
                .get(id)
                .filter(|_| self.contents.all);
            let value = match unadvertised.map_or(subject.answer(id), Answer::Value) {
                Answer::Value(value) => spell(id, value),
                Answer::Failed(failure) => match failure.code.map(|code| code.0) {
                    Some(code) => format!("<get {} : error {code}>", id.name),
                    None => format!("<{}>", failed(failure).text),
                },
                Answer::DoesNotApply(_) | Answer::NotRecorded => continue,
            };
            let is_before_2 = subject
                .version()
                .is_some_and(|version| version < Version::new(2, 0, 0));
            let has_old_name = is_before_2 && id == query!("CL_DEVICE_QUEUE_ON_HOST_PROPERTIES");
            self.line(
                prefix,
                &format!(
                    "  {}",
                    if has_old_name {
                        "CL_DEVICE_QUEUE_PROPERTIES"
                    } else {
                        id.name
                    }
                ),
                &value,
            );
        }
    }
}

fn spell(id: QueryId, value: &Value) -> String {
    match (id.kind, value) {
        (_, Value::Number(number)) if id.unit == Unit::Hex && *number != 0 => {
            format!("{number:#x}")
        }
        (_, Value::Version(version)) => format!("{:#x}", version.pack()),
        (Kind::PciBusInfo | Kind::AmdTopology, Value::Text(address)) => format!("PCI-E, {address}"),
        (Kind::Items(separator), Value::Names(names)) => names.join(&separator.to_string()),
        (_, Value::Names(names))
            if names.is_empty() && id == query!("CL_DEVICE_PARTITION_PROPERTIES") =>
        {
            "CL_NONE".to_owned()
        }
        (_, Value::Names(names)) if id == query!("CL_DEVICE_TYPE") => names
            .iter()
            .rev()
            .map(String::as_str)
            .collect::<Vec<_>>()
            .join(" | "),
        (Kind::TextPointers, Value::Names(names)) => names.join(" "),
        (_, Value::Names(names)) => names.join(" | "),
        (_, Value::NameVersions(items)) => items
            .iter()
            .map(|item| format!("{}:{:#x}", item.name, item.version.pack()))
            .collect::<Vec<_>>()
            .join(" "),
        _ => bare(id, value, true),
    }
}
