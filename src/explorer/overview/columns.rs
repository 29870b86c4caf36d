//! Groups identical devices, and gives each group a column.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::HashMap;

use super::cohorts::{self, Cohort};
use super::fleet_record::FleetRecord;
use crate::catalog::{QueryId, Variation, query};
use crate::document::rows::{AttributeRow, Cell, Relevance, RowKey, RowSection};
use crate::document::values::View;
use crate::explorer::sheet;
use crate::explorer::sheet::{Sheet, SheetColumn};
use crate::fleet::{DeviceGroup, Inventory};
use crate::snapshot::property::{Tally, derived};
use crate::snapshot::{Answer, Device, Property};

/// More columns than this would cost much time and memory, and nobody would scroll through them.
const MOST_COLUMNS: usize = 128;

/// The groups of identical devices, in the order of their columns.
#[derive(Default)]
pub struct DistinctDevices {
    pub groups: Vec<DeviceGroup>,
    pub(super) cohorts: Vec<Cohort>,
    /// A device of each group that has a column.
    examples: Vec<Device>,
    /// For each device of the inventory, the position of its group.
    group_of_device: Vec<usize>,
}

impl DistinctDevices {
    pub(super) fn of(inventory: &Inventory) -> Self {
        let groups = in_column_order(inventory.groups(), inventory);
        let mut group_of_device = vec![0; inventory.len()];
        for (position, group) in groups.iter().enumerate() {
            for member in &group.members {
                group_of_device[*member] = position;
            }
        }
        let with_columns = groups.iter().take(MOST_COLUMNS);
        let examples = with_columns.map(|group| inventory.device(group.example));
        Self {
            examples: examples.collect(),
            cohorts: cohorts::split(&groups, inventory),
            groups,
            group_of_device,
        }
    }

    /// A device that stands for the group at this position.
    pub(super) fn example(&self, group: usize, inventory: &Inventory) -> Cow<'_, Device> {
        match self.examples.get(group) {
            Some(device) => Cow::Borrowed(device),
            None => Cow::Owned(inventory.device(self.groups[group].example)),
        }
    }

    /// A device that stands for the device with this number.
    pub fn representative_of(&self, number: usize, inventory: &Inventory) -> Cow<'_, Device> {
        self.example(self.group_of_device[number], inventory)
    }

    pub(super) fn sheet(&self, record: &FleetRecord) -> Sheet {
        if self.examples.is_empty() {
            return Sheet::default();
        }
        let examples: Vec<&Device> = self.examples.iter().collect();
        let mut rows = sheet::rows_side_by_side(&examples);
        for row in &mut rows {
            self.speak_for_all_members(row, &record.inventory);
        }
        let columns = self.columns(record);
        if let Some(row) = deviations_row(&rows, &columns) {
            rows.insert(0, row);
        }
        let builds = record.builds.as_deref();
        rows.splice(0..0, sheet::build_rows(builds, &columns, &examples));
        let partly_unknown = self.count_unknown(&rows, &record.inventory);
        let mut sheet = Sheet::new(rows, columns, &examples);
        sheet.partly_unknown = partly_unknown;
        sheet
    }

    /// For each row and column, counts the devices for which the cell's value was not recorded.
    /// That is worked out once for each [`Cohort`], and the cohorts are in the order of the columns.
    fn count_unknown(
        &self,
        rows: &[AttributeRow],
        inventory: &Inventory,
    ) -> HashMap<(usize, usize), usize> {
        let mut counts = HashMap::new();
        let with_column = |cohort: &&Cohort| cohort.group < self.examples.len();
        for cohort in self.cohorts.iter().take_while(with_column) {
            if cohort.members.len() == self.groups[cohort.group].members.len() {
                continue;
            }
            for (index, row) in rows.iter().enumerate() {
                let claims_value = !row.cells[cohort.group].is_unknown();
                if claims_value && cohort.is_unknown(&row.key, inventory) {
                    *counts.entry((index, cohort.group)).or_default() += cohort.members.len();
                }
            }
        }
        counts
    }

    fn columns(&self, record: &FleetRecord) -> Vec<SheetColumn> {
        let mut first_of_model = HashMap::new();
        let mut columns = Vec::new();
        for (position, (group, example)) in self.groups.iter().zip(&self.examples).enumerate() {
            let model = model_key(group, &record.inventory);
            let usual = *first_of_model.entry(model).or_insert(position);
            // A model's first column is its largest. Only a smaller one counts as deviating from it.
            let is_outnumbered = self.groups[usual].members.len() > group.members.len();
            columns.push(SheetColumn {
                usual_column: is_outnumbered.then_some(usual),
                ..SheetColumn::of_devices(&group.members, example, record)
            });
        }
        columns
    }

    /// Replaces what is true only of a group's example by what is true of the whole group.
    fn speak_for_all_members(&self, row: &mut AttributeRow, inventory: &Inventory) {
        match row.key.query() {
            Some(id) if id.variation != Variation::None => {
                for (cell, group) in row.cells.iter_mut().zip(&self.groups) {
                    if let Some(varying) = varying_cell(id, group, inventory) {
                        *cell = varying;
                    }
                }
                row.differs = any_disagree(row);
            }
            _ if row.key.is_self_test() => {
                for (cell, group) in row.cells.iter_mut().zip(&self.groups) {
                    *cell = self_test_cell(&group.members, inventory);
                }
                row.differs = any_disagree(row);
                if row.cells.iter().any(Cell::has_value) {
                    row.relevance = Relevance::HasValue;
                }
            }
            _ => {}
        }
    }
}

/// Two devices are of one model if they have the same name on a platform of the same name.
fn model_key<'a>(group: &DeviceGroup, inventory: &'a Inventory) -> [Option<&'a str>; 2] {
    [
        inventory.text(group.example, query!("CL_DEVICE_NAME")),
        inventory.text(group.example, query!("CL_PLATFORM_NAME")),
    ]
}

/// GPUs come first, then the most common models. The groups of one model stand together.
fn in_column_order(mut groups: Vec<DeviceGroup>, inventory: &Inventory) -> Vec<DeviceGroup> {
    // For each model, how many devices it has and the number of its first one.
    let mut models = HashMap::new();
    for group in &groups {
        let model = models.entry(model_key(group, inventory));
        let (devices, _) = model.or_insert((0, group.members[0]));
        *devices += group.members.len();
    }
    groups.sort_by_cached_key(|group| {
        let (devices, first) = models[&model_key(group, inventory)];
        let types = inventory.answer(group.example, query!("CL_DEVICE_TYPE"));
        (
            type_order(&types),
            Reverse(devices),
            first,
            Reverse(group.members.len()),
        )
    });
    groups
}

/// GPUs, then CPUs, then the rest. A device that claims to be both is a simulator.
fn type_order(types: &Answer) -> u8 {
    let is = |name| types.lists(name) == Some(true);
    match (is("CL_DEVICE_TYPE_GPU"), is("CL_DEVICE_TYPE_CPU")) {
        (true, false) => 0,
        (false, true) => 1,
        _ => 2,
    }
}

/// The cell for a query that the members of a group answer differently, if they do.
fn varying_cell(id: QueryId, group: &DeviceGroup, inventory: &Inventory) -> Option<Cell> {
    let members = group.members.iter();
    let answers = members.map(|member| inventory.answer(*member, id));
    let mut known = answers.clone().filter(|answer| answer.has_value());
    let first = known.next()?;
    if known.all(|answer| answer == first) {
        return None;
    }
    let sizes = answers.filter_map(|answer| answer.number());
    match (id.variation, sizes.clone().min(), sizes.max()) {
        (Variation::Slight, Some(lowest), Some(highest)) => Some(Cell::Spread {
            property: id.into(),
            lowest,
            highest,
        }),
        _ => Some(Cell::Varies),
    }
}

fn any_disagree(row: &AttributeRow) -> bool {
    let mut known = row.cells.iter().filter(|cell| **cell != Cell::NotRecorded);
    let Some(first) = known.next() else {
        return false;
    };
    known.any(|cell| row.key.cells_differ(first, cell))
}

/// On how many of these devices the test kernel ran.
fn self_test_cell(numbers: &[usize], inventory: &Inventory) -> Cell {
    let property = Property::from(&derived::RUNS_A_KERNEL);
    let mut tally = Tally::default();
    for number in numbers {
        tally.add(inventory.answer(*number, &property).yes_or_no(), 1);
    }
    match (tally.have, tally.lack, tally.unknown) {
        (0, 0, _) => Cell::NotRecorded,
        (_, 0, 0) | (0, _, 0) => Cell::of_answer(property, Some(tally.lack == 0).into()),
        _ => Cell::Tally(tally),
    }
}

/// Says of each unusual column in which rows it differs, since those may be far down the table.
fn deviations_row(rows: &[AttributeRow], columns: &[SheetColumn]) -> Option<AttributeRow> {
    if columns.iter().all(|column| column.usual_column.is_none()) {
        return None;
    }
    let mut cells = Vec::new();
    for (position, column) in columns.iter().enumerate() {
        cells.push(Cell::Words(match column.usual_column {
            Some(usual) => name_deviations(rows, position, usual),
            None => String::new(),
        }));
    }
    Some(AttributeRow::new(
        RowKey::Deviations,
        RowSection::Summary,
        cells,
    ))
}

fn name_deviations(rows: &[AttributeRow], column: usize, usual: usize) -> String {
    let mut labels = Vec::new();
    for row in rows.iter().filter(|row| row.differs) {
        let label = match row.key {
            // As in `diff`, what is worked out from other rows is no further difference.
            RowKey::Property(Property::Derived(_)) if !row.key.is_self_test() => continue,
            RowKey::ChannelOrder { .. } => "image formats".to_owned(),
            _ => row.label(View::PLAIN).to_string(),
        };
        let differs = row.key.cells_differ(&row.cells[column], &row.cells[usual]);
        if differs && labels.last() != Some(&label) {
            labels.push(label);
        }
    }
    match labels.as_slice() {
        [first, _, _, ..] => format!("{first} and {} more", labels.len() - 1),
        few => few.join(", "),
    }
}
