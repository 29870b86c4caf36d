//! What a column of the table stands for: one device, or several identical ones.

use crate::catalog::query;
use crate::document::machine;
use crate::explorer::live::Now;
use crate::explorer::overview::FleetRecord;
use crate::snapshot::{Device, DevicePlace, Measurement};

/// What a column is made from.
pub struct ColumnDevices<'a> {
    /// The inventory's numbers for its devices.
    pub numbers: &'a [usize],
    /// The one with the fullest record.
    pub example: &'a Device,
    pub example_number: usize,
    /// The column with the most devices of the same model, unless it is this one.
    pub usual_column: Option<usize>,
    /// Only a device of this machine has it, and only while it is shown alone.
    pub now: Option<Now>,
}

pub struct SheetColumn {
    pub model: String,
    /// Such as `GPU`.
    pub kind: String,
    pub platform: String,
    /// Their addresses on one machine, or their hosts.
    pub whereabouts: String,
    pub devices: usize,
    pub first: DevicePlace,
    pub last: DevicePlace,
    pub usual_column: Option<usize>,
    /// The first device of an earlier column that has the same cards under another driver.
    pub same_card_as: Option<DevicePlace>,
    /// Whether it has a device of this machine, which can be measured.
    pub is_here: bool,
    /// That of the example. Its figures are also the answers in the sheet's rows.
    pub measurement: Option<Measurement>,
    /// What to know before trusting those figures.
    pub remarks: Vec<String>,
    pub now: Option<Now>,
}

/// The columns, each of which may refer to one before it.
pub fn all(columns: &[ColumnDevices], record: &FleetRecord) -> Vec<SheetColumn> {
    let cards_of = |column: &ColumnDevices| -> Option<Vec<_>> {
        column
            .numbers
            .iter()
            .map(|number| record.card(*number))
            .collect()
    };
    let cards: Vec<_> = columns.iter().map(cards_of).collect();
    let mut made: Vec<SheetColumn> = Vec::new();
    for (devices, own_cards) in columns.iter().zip(&cards) {
        let mut column = SheetColumn::new(devices, record);
        for (earlier, its_cards) in made.iter().zip(&cards) {
            // The slices of one GPU share an address too, but they share a platform as well.
            let has_other_driver = earlier.first.platform != column.first.platform;
            if own_cards.is_some() && its_cards == own_cards && has_other_driver {
                column.same_card_as.get_or_insert(earlier.first);
            }
        }
        made.push(column);
    }
    made
}

impl SheetColumn {
    fn new(devices: &ColumnDevices, record: &FleetRecord) -> Self {
        let numbers = devices.numbers;
        let platform = record
            .inventory
            .text(devices.example_number, query!("CL_PLATFORM_NAME"));
        let place = |number: &usize| record.inventory.place(*number);
        Self {
            model: machine::model_name(devices.example),
            kind: machine::device_type(devices.example),
            platform: platform.unwrap_or_default().to_owned(),
            whereabouts: record.whereabouts(numbers),
            devices: numbers.len(),
            first: place(&numbers[0]),
            last: place(&numbers[numbers.len() - 1]),
            usual_column: devices.usual_column,
            same_card_as: None,
            is_here: numbers
                .iter()
                .any(|number| Some(place(number).source) == record.this_machine),
            measurement: devices.example.measurement.clone(),
            remarks: record.remarks(devices.example_number).to_vec(),
            now: devices.now.clone(),
        }
    }
}
