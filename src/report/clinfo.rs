//! The lines of `clinfo -l` and `clinfo --raw`, for scripts that were written against them.

use super::show::view::Contents;
use crate::catalog::{Kind, QueryId, Unit, Version, query};
use crate::document::Text;
use crate::document::values::{bare, failed};
use crate::snapshot::{Failure, Loader, Platform, Snapshot, Subject, Value};

/// What clinfo puts before the loader's own lines.
const LOADER_PREFIX: &str = "[OCLICD/*] ";
/// A longer suffix does not widen the prefix of every line.
const WIDEST_SUFFIX: usize = 32;

/// The output of `clinfo -l`, or with `raw` that of `clinfo -l --raw`.
pub fn list(snapshot: &Snapshot, raw: bool) -> String {
    let name = |subject: &Subject| Text::from(subject.name().unwrap_or_default());
    let mut output = String::new();
    for platform in &snapshot.platforms {
        let prefix = if raw { "" } else { "Platform #" };
        output += &format!("{prefix}{}: {}\n", platform.index, name(platform));
        for (position, device) in platform.devices.iter().enumerate() {
            let is_last = position + 1 == platform.devices.len();
            let prefix = match (raw, is_last) {
                (true, _) => format!("{}.", platform.index),
                (false, true) => " `-- Device #".to_owned(),
                (false, false) => " +-- Device #".to_owned(),
            };
            output += &format!("{prefix}{}: {}\n", device.index, name(device));
        }
    }
    output
}

/// The output of `clinfo --raw`.
///
/// When clinfo selects devices or properties, it leaves out the counts, the platforms' own blocks
/// and the loader's. `whole` asks for those too.
pub fn raw(snapshot: &Snapshot, contents: &Contents, whole: bool) -> String {
    let mut report = RawReport {
        snapshot,
        contents,
        whole,
        output: String::new(),
    };
    if whole {
        report.add_line("", "#PLATFORMS", &snapshot.platforms.len().to_string());
    }
    if whole || !contents.props.is_empty() {
        for platform in &snapshot.platforms {
            report.add_block("", platform);
        }
    }
    let prefix_width = prefix_width(snapshot);
    for platform in &snapshot.platforms {
        report.add_devices(platform, prefix_width);
    }
    if whole && let Some(loader) = &snapshot.loader {
        report.add_loader(loader);
    }
    report.output
}

/// The short name by which clinfo calls a platform, such as `NV`.
fn suffix(platform: &Platform) -> String {
    match platform.text(query!("CL_PLATFORM_ICD_SUFFIX_KHR")) {
        Some(suffix) if !suffix.is_empty() => suffix.to_owned(),
        _ => format!("P{}", platform.index),
    }
}

/// The width to which prefixes such as `[NV/0]` are padded.
fn prefix_width(snapshot: &Snapshot) -> usize {
    let mut longest_suffix = 0;
    let mut most_devices = 0;
    for platform in &snapshot.platforms {
        longest_suffix = suffix(platform).len().max(longest_suffix);
        most_devices = platform.devices.len().max(most_devices);
    }
    longest_suffix.min(WIDEST_SUFFIX) + most_devices.to_string().len() + "[/]  ".len()
}

struct RawReport<'a> {
    snapshot: &'a Snapshot,
    contents: &'a Contents,
    whole: bool,
    output: String,
}

impl RawReport<'_> {
    fn add_line(&mut self, prefix: &str, name: &str, value: &str) {
        self.output += &Text::from(format!("{prefix}{name:48}  {value}"));
        self.output.push('\n');
    }

    fn add_devices(&mut self, platform: &Platform, prefix_width: usize) {
        let suffix = suffix(platform);
        let prefix = |device: &str| format!("{:prefix_width$}", format!("[{suffix}/{device}]"));
        if self.whole {
            let name = platform.name().unwrap_or_default();
            self.add_line(&prefix("*"), "  CL_PLATFORM_NAME", name);
            let devices = platform.devices.len().to_string();
            self.add_line(&prefix("*"), "#DEVICES", &devices);
        }
        for device in &platform.devices {
            self.add_block(&prefix(&device.index.to_string()), device);
        }
    }

    fn add_loader(&mut self, loader: &Loader) {
        let facts = [
            ("  CL_ICDL_NAME", &loader.name),
            ("  CL_ICDL_VENDOR", &loader.vendor),
            ("  CL_ICDL_VERSION", &loader.version),
            ("  CL_ICDL_OCL_VERSION", &loader.opencl_version),
        ];
        for (name, value) in facts {
            if let Some(value) = value {
                self.add_line(LOADER_PREFIX, name, value);
            }
        }
    }

    /// Adds a line for each answer of a platform or a device.
    fn add_block(&mut self, prefix: &str, subject: &Subject) {
        for id in QueryId::in_scope(subject.scope) {
            if self.contents.has_query(id, self.snapshot.origin)
                && let Some(answer) = self.answer(id, subject)
            {
                self.add_line(prefix, &format!("  {}", query_name(id, subject)), &answer);
            }
        }
        if self.whole {
            self.output.push('\n');
        }
    }

    fn answer(&self, id: QueryId, subject: &Subject) -> Option<String> {
        if self.contents.all
            && let Some(value) = subject.unadvertised.attributes.get(id)
        {
            return Some(spell_value(id, value));
        }
        match subject.value(id) {
            Some(value) => Some(spell_value(id, value)),
            None => Some(spell_failure(id, subject.failures.get(id)?)),
        }
    }
}

/// clinfo uses the name from the device's own version of OpenCL, and 2.0 renamed one query.
fn query_name(id: QueryId, subject: &Subject) -> &'static str {
    let version = subject.version();
    let is_before_2 = version.is_some_and(|version| version < Version::new(2, 0, 0));
    if is_before_2 && id == query!("CL_DEVICE_QUEUE_ON_HOST_PROPERTIES") {
        "CL_DEVICE_QUEUE_PROPERTIES"
    } else {
        id.row().name
    }
}

fn spell_failure(id: QueryId, failure: &Failure) -> String {
    match failure.code {
        Some(code) => format!("<get {} : error {}>", id.name, code.0),
        None => format!("<{}>", failed(failure).text),
    }
}

fn spell_value(id: QueryId, value: &Value) -> String {
    match (id.kind, value) {
        (_, Value::Number(number @ 1..)) if id.unit == Unit::Hex => format!("{number:#x}"),
        (_, Value::Version(version)) => format!("{:#x}", version.pack()),
        (Kind::PciBusInfo | Kind::AmdTopology, Value::Text(address)) => format!("PCI-E, {address}"),
        (_, Value::Names(names)) => spell_names(id, names),
        (_, Value::NameVersions(items)) => {
            let spelled: Vec<_> = items
                .iter()
                .map(|item| format!("{}:{:#x}", item.name, item.version.pack()))
                .collect();
            spelled.join(" ")
        }
        _ => bare(id, value, true),
    }
}

fn spell_names(id: QueryId, names: &[String]) -> String {
    if names.is_empty() && id == query!("CL_DEVICE_PARTITION_PROPERTIES") {
        return "CL_NONE".to_owned();
    }
    let mut names = names.to_vec();
    if id == query!("CL_DEVICE_TYPE") {
        // This is the one bitfield that clinfo lists from the highest bit down.
        names.reverse();
    }
    match id.kind {
        Kind::Items(separator) => names.join(&separator.to_string()),
        Kind::TextPointers => names.join(" "),
        _ => names.join(" | "),
    }
}
