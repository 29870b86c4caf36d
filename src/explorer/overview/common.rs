//! The Overview's first column, which says what a program may rely on across all devices.

use super::columns::{DistinctDevices, self_test_results};
use crate::catalog::{Combine, QueryId, query};
use crate::document::rows::derived::Derived;
use crate::document::rows::{AttributeRow, Cell, RowKey, derived, images, is_capability_flag};
use crate::explorer::sheet::{CommonCell, CommonColumn};
use crate::fleet::{CommonAttribute, CommonGround, Holders, Inventory};
use crate::snapshot::{Device, Value};

pub fn column(
    rows: &[AttributeRow],
    inventory: &Inventory,
    distinct: &DistinctDevices,
) -> CommonColumn {
    let ground = CommonGround::of(inventory);
    let combiner = Combiner {
        weakest_device: weakest_device(&ground),
        ground,
        inventory,
        distinct,
    };
    CommonColumn {
        devices: inventory.len(),
        cells: rows.iter().map(|row| combiner.cell(row)).collect(),
    }
}

/// An imaginary device whose values are those that hold on all devices.
fn weakest_device(ground: &CommonGround) -> Device {
    let mut device = Device::default();
    for (id, attribute) in &ground.attributes {
        // Where some lists of versions are missing, the single version that each device gives must do.
        let has_gaps = *id == query!("CL_DEVICE_OPENCL_C_ALL_VERSIONS") && attribute.unknown > 0;
        if let Some(value) = &attribute.value
            && !has_gaps
        {
            device.attributes.insert(*id, value.clone());
        }
    }
    device
}

struct Combiner<'a> {
    ground: CommonGround,
    weakest_device: Device,
    inventory: &'a Inventory,
    distinct: &'a DistinctDevices,
}

impl Combiner<'_> {
    fn cell(&self, row: &AttributeRow) -> CommonCell {
        match &row.key {
            RowKey::Query(id) => self.query_cell(*id, row),
            RowKey::Derived(derived) => self.derived_cell(derived),
            RowKey::Capability(name) => whole(tally(self.holders(name))),
            RowKey::ChannelOrder {
                order,
                image_types,
                access,
            } => {
                let formats = &self.ground.image_formats;
                let lists = formats.lists.as_deref();
                CommonCell {
                    cell: images::cell(lists, order, &image_types[0], &access[0]),
                    unknown: formats.unknown,
                }
            }
            RowKey::NoImageFormats
            | RowKey::Deviations
            | RowKey::OtherLine(_)
            | RowKey::Build(_) => blank(),
        }
    }

    fn holders(&self, name: &str) -> Holders {
        let listed = self.ground.extensions.get(name);
        match listed.or(self.ground.features.get(name)) {
            Some(holders) => *holders,
            // No device has it, and it remains to tell those that lack it from the unknown ones.
            None => {
                let unknown = self.inventory.devices_with(name, None).count();
                Holders {
                    have: 0,
                    lack: self.inventory.len() - unknown,
                    unknown,
                }
            }
        }
    }

    fn query_cell(&self, id: QueryId, row: &AttributeRow) -> CommonCell {
        if id.combine == Combine::Never {
            return blank();
        }
        let Some(attribute) = self.ground.attributes.get(&id) else {
            return whole(Cell::Unsupported);
        };
        if is_capability_flag(id) {
            return whole(tally(self.count_true(id, attribute)));
        }
        let cell = match &attribute.value {
            // A GPU and a CPU share no type, and "none" would be a puzzling way to say so.
            Some(_) if id == query!("CL_DEVICE_TYPE") && row.differs => Cell::Varies,
            Some(Value::Number(number)) if attribute.margin > 0 => Cell::Rounded(id, *number),
            Some(value) => Cell::Exact(id, value.clone()),
            None if attribute.lack > 0 || attribute.answered == 0 => {
                return whole(tally(Holders {
                    have: attribute.answered,
                    lack: attribute.lack,
                    unknown: attribute.unknown,
                }));
            }
            None => return whole(Cell::Varies),
        };
        CommonCell {
            cell,
            unknown: attribute.unknown,
        }
    }

    fn count_true(&self, id: QueryId, attribute: &CommonAttribute) -> Holders {
        let says_yes = |number: &usize| {
            let observation = self.inventory.observation(*number, id).clone();
            Cell::of_observation(id, observation).yes_or_no() == Some(true)
        };
        let have = (0..self.inventory.len()).filter(says_yes).count();
        Holders {
            have,
            lack: self.inventory.len() - have - attribute.unknown,
            unknown: attribute.unknown,
        }
    }

    fn derived_cell(&self, derived: &Derived) -> CommonCell {
        if *derived == derived::RUNS_A_KERNEL {
            let everyone: Vec<usize> = (0..self.inventory.len()).collect();
            return whole(tally(self_test_results(&everyone, self.inventory)));
        }
        let mut holders = Holders::default();
        let mut has_words = false;
        for cohort in &self.distinct.cohorts {
            let devices = cohort.members.len();
            match cohort.derived_cell(derived) {
                Cell::YesOrNo(true) => holders.have += devices,
                Cell::YesOrNo(false) => holders.lack += devices,
                Cell::NotRecorded => holders.unknown += devices,
                _ => has_words = true,
            }
        }
        if !has_words {
            return whole(tally(holders));
        }
        match derived.cell(&self.weakest_device) {
            Cell::NotRecorded => whole(Cell::Varies),
            cell => CommonCell {
                cell,
                unknown: holders.unknown,
            },
        }
    }
}

fn tally(holders: Holders) -> Cell {
    if holders.have + holders.lack == 0 {
        Cell::NotRecorded
    } else {
        Cell::Tally(holders)
    }
}

/// A cell that accounts for every device by itself.
fn whole(cell: Cell) -> CommonCell {
    CommonCell { cell, unknown: 0 }
}

fn blank() -> CommonCell {
    whole(Cell::Words(String::new()))
}
