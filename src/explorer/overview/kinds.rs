//! Sorts all devices into kinds, each of which gets a column of the Overview.
//!
//! A kind is a group of devices that `diff` would call the same. A model can have several kinds,
//! as when a few of its cards have an older driver.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::HashMap;

use super::fleet_record::FleetRecord;
use crate::catalog::query;
use crate::explorer::sheet::{ColumnDevices, Sheet};
use crate::fleet::{DeviceGroup, Inventory};
use crate::snapshot::Device;

/// More columns than this would cost much time and memory, and nobody would scroll through them.
const MOST_COLUMNS: usize = 128;

#[derive(Default)]
pub struct DeviceKinds {
    /// In the order of their columns.
    pub groups: Vec<DeviceGroup>,
    /// A device of each kind that has a column.
    examples: Vec<Device>,
    /// For each device of the inventory, the position of its kind.
    kind_of_device: Vec<usize>,
}

/// The name of a device, and that of its platform.
type Model<'a> = [Option<&'a str>; 2];

impl DeviceKinds {
    pub(super) fn of(inventory: &Inventory) -> Self {
        let groups = in_column_order(inventory.groups(), inventory);
        let mut kind_of_device = vec![0; inventory.len()];
        for (position, group) in groups.iter().enumerate() {
            for member in &group.members {
                kind_of_device[*member] = position;
            }
        }
        let with_columns = groups.iter().take(MOST_COLUMNS);
        let examples = with_columns.map(|group| inventory.device(group.example));
        Self {
            examples: examples.collect(),
            groups,
            kind_of_device,
        }
    }

    /// A device that stands for the device with this number.
    pub fn representative_of(&self, number: usize, inventory: &Inventory) -> Cow<'_, Device> {
        let kind = self.kind_of_device[number];
        match self.examples.get(kind) {
            Some(device) => Cow::Borrowed(device),
            None => Cow::Owned(inventory.device(self.groups[kind].example)),
        }
    }

    pub(super) fn sheet(&self, record: &FleetRecord) -> Sheet {
        let mut largest_of_model = HashMap::new();
        let mut columns = Vec::new();
        for (position, (group, example)) in self.groups.iter().zip(&self.examples).enumerate() {
            // A model's first kind is its largest. Only a smaller one counts as deviating from it.
            let model = model_of(group, &record.inventory);
            let largest = *largest_of_model.entry(model).or_insert(position);
            let is_outnumbered = self.groups[largest].members.len() > group.members.len();
            columns.push(ColumnDevices {
                numbers: &group.members,
                example_number: group.example,
                example,
                usual_column: is_outnumbered.then_some(largest),
                now: None,
            });
        }
        Sheet::of_devices(&columns, record)
    }
}

fn model_of<'a>(group: &DeviceGroup, inventory: &'a Inventory) -> Model<'a> {
    [query!("CL_DEVICE_NAME"), query!("CL_PLATFORM_NAME")]
        .map(|id| inventory.text(group.example, id))
}

/// How many devices a model has in all of its kinds, and the number of the first.
struct ModelCount {
    devices: usize,
    first: usize,
}

/// GPUs come first, then the most common models. The kinds of one model stand together.
fn in_column_order(mut groups: Vec<DeviceGroup>, inventory: &Inventory) -> Vec<DeviceGroup> {
    let mut models = HashMap::new();
    for group in &groups {
        let first = group.members[0];
        let model = models.entry(model_of(group, inventory));
        model.or_insert(ModelCount { devices: 0, first }).devices += group.members.len();
    }
    groups.sort_by_cached_key(|group| {
        let model = &models[&model_of(group, inventory)];
        let by_model = (Reverse(model.devices), model.first);
        (
            DeviceClass::of(group, inventory),
            by_model,
            Reverse(group.members.len()),
        )
    });
    groups
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum DeviceClass {
    Gpu,
    Cpu,
    /// An accelerator, or a simulator that claims to be everything.
    Other,
}

impl DeviceClass {
    fn of(group: &DeviceGroup, inventory: &Inventory) -> Self {
        let types = inventory.answer(group.example, query!("CL_DEVICE_TYPE"));
        let is = |name| types.lists(name) == Some(true);
        match (is("CL_DEVICE_TYPE_GPU"), is("CL_DEVICE_TYPE_CPU")) {
            (true, false) => Self::Gpu,
            (false, true) => Self::Cpu,
            _ => Self::Other,
        }
    }
}
