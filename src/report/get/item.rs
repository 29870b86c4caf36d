//! What `get` can be asked for, and how each kind of thing is read from a snapshot.

use crate::catalog::constants::CHANNEL_ORDERS;
use crate::catalog::{QueryId, Scope, extensions, names, query};
use crate::check::{DEFAULT_ACCESS, DEFAULT_IMAGE_TYPE, Support, support};
use crate::document::rows::derived;
use crate::document::rows::derived::Derived;
use crate::document::values::{NOT_RECORDED, failed};
use crate::document::{Block, View, machine, values};
use crate::probe::Extent;
use crate::report::notes;
use crate::snapshot::{
    Answer, Device, DeviceAt, Failure, ImageFormats, Platform, Snapshot, Subject, Value,
};

pub enum WantedValue {
    Query(QueryId),
    /// A row that the screen works out from other rows.
    Derived(&'static Derived),
    /// Whether a device has this extension or OpenCL C feature.
    Capability(String),
    /// The formats of 2D images that kernels can read, or the data types of one channel order.
    ImageFormats(Option<&'static str>),
    /// A label that only a snapshot can confirm: that of a report's own line, or of a fact about
    /// the loader or a driver.
    OtherLabel(String),
}

/// The device, the platform or the machine that a value belongs to.
pub struct ValueOwner {
    pub platform: Option<usize>,
    pub device: Option<usize>,
    pub title: String,
}

pub struct Reading {
    pub owner: ValueOwner,
    /// The value, or the reason why there is none.
    pub value: Result<Value, String>,
    /// By how much a report may have rounded the value.
    pub margin: Option<u64>,
    pub failure: Option<Failure>,
}

impl WantedValue {
    pub fn named(typed: &str) -> Self {
        if let Some(id) = names::find_query(typed) {
            Self::Query(id)
        } else if let Some(row) = derived::find(typed) {
            Self::Derived(row)
        } else if names::is_image_formats(typed) {
            Self::ImageFormats(None)
        } else if let Some(order) = channel_order(typed) {
            Self::ImageFormats(Some(order))
        } else if let Some(name) = extensions::full_name(typed).filter(|name| is_registered(name)) {
            Self::Capability(name)
        } else {
            Self::OtherLabel(typed.to_owned())
        }
    }

    pub fn name(&self) -> &str {
        match self {
            Self::Query(id) => id.row().name,
            Self::Derived(row) => row.label,
            Self::ImageFormats(order) => order.unwrap_or("image_formats"),
            Self::Capability(name) | Self::OtherLabel(name) => name,
        }
    }

    /// How much the probe must do to learn it.
    pub fn extent(&self) -> Extent {
        let deep = match self {
            Self::Query(id) => id.needs_kernel(),
            Self::ImageFormats(_) => true,
            Self::Derived(_) | Self::Capability(_) | Self::OtherLabel(_) => false,
        };
        let self_test = matches!(self, Self::Derived(row) if **row == derived::RUNS_A_KERNEL);
        Extent {
            deep,
            self_test,
            ..Extent::default()
        }
    }

    pub fn is_of_platform(&self) -> bool {
        matches!(self, Self::Query(id) if id.scope() == Scope::Platform)
    }

    pub fn is_known_in(&self, snapshot: &Snapshot) -> bool {
        !matches!(self, Self::OtherLabel(_)) || !self.read(snapshot).is_empty()
    }

    pub fn read(&self, snapshot: &Snapshot) -> Vec<Reading> {
        match self {
            Self::Query(id) if id.scope() == Scope::Platform => snapshot
                .platforms
                .iter()
                .map(|platform| read_query(*id, platform, ValueOwner::platform(platform)))
                .collect(),
            Self::Query(id) => snapshot
                .devices()
                .map(|at| read_query(*id, at.device, ValueOwner::device(at)))
                .collect(),
            Self::Derived(row) => {
                for_each_device(snapshot, |at| row.value(at.device).map(Value::Text))
            }
            Self::Capability(name) => read_capability(name, snapshot),
            Self::ImageFormats(order) => {
                for_each_device(snapshot, |at| image_formats(at.device, *order))
            }
            Self::OtherLabel(label) => read_other_label(label, snapshot),
        }
    }

    /// The value as a script wants it: exact, without a unit, and with spaces between a list's items.
    pub fn spell(&self, value: &Value, view: View) -> String {
        match (self, value) {
            (Self::Query(id), _) => values::bare(*id, value, view.api),
            (_, Value::Bool(set)) => set.to_string(),
            (_, Value::Text(text)) => text.clone(),
            (_, list) => list.names().collect::<Vec<_>>().join(" "),
        }
    }
}

impl ValueOwner {
    fn device(at: DeviceAt) -> Self {
        Self {
            platform: Some(at.platform.index),
            device: Some(at.device.index),
            title: machine::device_title(at),
        }
    }

    fn platform(platform: &Platform) -> Self {
        Self {
            platform: Some(platform.index),
            device: None,
            title: format!("{} {}", platform.index, machine::name(platform)),
        }
    }

    fn machine() -> Self {
        Self {
            platform: None,
            device: None,
            title: "the machine".to_owned(),
        }
    }

    /// `None` stands for a value that was not recorded.
    fn reading(self, value: Option<Value>) -> Reading {
        Reading {
            owner: self,
            value: value.ok_or_else(|| NOT_RECORDED.to_owned()),
            margin: None,
            failure: None,
        }
    }
}

fn is_registered(capability: &str) -> bool {
    extensions::find(capability).is_some()
}

fn channel_order(typed: &str) -> Option<&'static str> {
    let is_named = |name: &str| names::normalize(name) == names::normalize(typed);
    let mut orders = CHANNEL_ORDERS.constants.iter();
    let order = orders.find(|order| is_named(order.name) || is_named(order.words))?;
    Some(order.name)
}

fn for_each_device(snapshot: &Snapshot, read: impl Fn(DeviceAt) -> Option<Value>) -> Vec<Reading> {
    snapshot
        .devices()
        .map(|at| ValueOwner::device(at).reading(read(at)))
        .collect()
}

fn for_each_platform(
    snapshot: &Snapshot,
    read: impl Fn(&Platform) -> Option<Value>,
) -> Vec<Reading> {
    snapshot
        .platforms
        .iter()
        .map(|platform| ValueOwner::platform(platform).reading(read(platform)))
        .collect()
}

fn read_query(id: QueryId, subject: &Subject, owner: ValueOwner) -> Reading {
    let value = match subject.answer(id) {
        Answer::Value(value) => Ok(value.clone()),
        Answer::Failed(failure) => Err(failed(failure).text.to_string()),
        Answer::DoesNotApply(unmet) => Err(format!(
            "the query does not apply: {}",
            notes::reason(id, unmet)
        )),
        Answer::NotRecorded if subject.cut_short.get(id).is_some() => {
            Err("the report may have cut this list short".to_owned())
        }
        Answer::NotRecorded => Err(NOT_RECORDED.to_owned()),
    };
    Reading {
        owner,
        value,
        margin: subject.rounding_margin(id),
        failure: subject.failures.get(id).cloned(),
    }
}

/// An extension that only platforms list, as many list `cl_khr_icd`, is read from the platforms.
fn read_capability(name: &str, snapshot: &Snapshot) -> Vec<Reading> {
    let of_devices = for_each_device(snapshot, |at| has_capability(at, name));
    let spelling = extensions::find(name).map_or(name, |known| known.name);
    let of_platforms = for_each_platform(snapshot, |platform| {
        platform.has_extension(spelling).map(Value::Bool)
    });
    if !any_is_true(&of_devices) && any_is_true(&of_platforms) {
        of_platforms
    } else {
        of_devices
    }
}

fn any_is_true(readings: &[Reading]) -> bool {
    readings
        .iter()
        .any(|reading| reading.value == Ok(Value::Bool(true)))
}

fn has_capability(at: DeviceAt, name: &str) -> Option<Value> {
    match support(at, name) {
        Support::Yes(_) => Some(Value::Bool(true)),
        Support::No => Some(Value::Bool(false)),
        Support::NotRecorded => None,
    }
}

fn image_formats(device: &Device, wanted_order: Option<&str>) -> Option<Value> {
    if device.number(query!("CL_DEVICE_IMAGE_SUPPORT")) == Some(0) {
        return Some(Value::Names(Vec::new()));
    }
    let lists = device.image_formats.as_ref()?;
    let formats = ImageFormats::find(lists, DEFAULT_IMAGE_TYPE, DEFAULT_ACCESS);
    let mut items = Vec::new();
    for (order, data_types) in formats.into_iter().flatten() {
        match wanted_order {
            Some(wanted) if wanted == order => items.clone_from(data_types),
            Some(_) => {}
            None => items.extend(data_types.iter().map(|name| format!("{order}/{name}"))),
        }
    }
    Some(Value::Names(items))
}

/// Looks among the devices, then the platforms, then the machine, and gives nothing if none has the label.
fn read_other_label(label: &str, snapshot: &Snapshot) -> Vec<Reading> {
    // Drivers have extensions that no registry lists.
    let as_capability = read_capability(label, snapshot);
    if any_is_true(&as_capability) {
        return as_capability;
    }
    let of_devices = for_each_device(snapshot, |at| other_line(at.device, label));
    let of_platforms = for_each_platform(snapshot, |platform| other_line(platform, label));
    let of_machine = vec![ValueOwner::machine().reading(machine_fact(snapshot, label))];
    [of_devices, of_platforms, of_machine]
        .into_iter()
        .find(|readings| readings.iter().any(|reading| reading.value.is_ok()))
        .unwrap_or_default()
}

fn is_same_label(left: &str, right: &str) -> bool {
    names::normalize(left) == names::normalize(right)
}

/// A line of a report that stands for no query, or the answer to a query from a later catalog.
fn other_line(subject: &Subject, label: &str) -> Option<Value> {
    let lines = subject.extras.iter().map(|line| (&line.label, &line.value));
    let (_, value) = lines
        .chain(subject.attributes.unknown())
        .find(|(other, _)| is_same_label(other, label))?;
    Some(Value::Text(value.clone()))
}

/// A field of the page about the loader and the drivers.
fn machine_fact(snapshot: &Snapshot, label: &str) -> Option<Value> {
    for block in machine::about(snapshot) {
        if let Block::Fields(fields) = block
            && let Some(field) = fields
                .iter()
                .find(|field| is_same_label(&field.label, label))
        {
            return Some(Value::Text(field.value.text.to_string()));
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::document::rows;

    #[test]
    fn every_label_of_the_explorers_table_is_known() {
        let sample = crate::import::sample().unwrap();
        for at in sample.devices() {
            let mut rows = rows::of_devices(&[at.device]);
            rows.extend(rows::of_platform(at.platform));
            for row in rows {
                for label in [row.label(View::PLAIN), row.label(View::API)] {
                    assert!(WantedValue::named(&label).is_known_in(&sample), "{label}");
                }
            }
        }
    }

    #[test]
    fn no_other_name_hides_a_derived_row() {
        for row in derived::ALL {
            let wanted = WantedValue::named(row.label);
            assert!(
                matches!(wanted, WantedValue::Derived(found) if found == row),
                "{}",
                row.label
            );
        }
    }
}
