//! The Overview's first column, which says what a program may rely on across all devices.

use crate::catalog::{Combine, query};
use crate::document::rows::{AttributeRow, Cell};
use crate::explorer::sheet::{CommonColumn, SharedCell};
use crate::fleet::{CommonGround, Inventory};
use crate::snapshot::property::{ImageSupport, Tally};
use crate::snapshot::{Property, Shape};

pub fn column(rows: &[AttributeRow], inventory: &Inventory) -> CommonColumn {
    let ground = CommonGround::of(inventory);
    CommonColumn {
        devices: inventory.len(),
        cells: rows
            .iter()
            .map(|row| cell(row, &ground, inventory))
            .collect(),
    }
}

fn cell(row: &AttributeRow, ground: &CommonGround, inventory: &Inventory) -> SharedCell {
    match row.key.property() {
        None | Some(Property::ImageFormats) => blank(),
        Some(property) if property.combine() == Combine::Never => blank(),
        // A yes or a no is counted, so that it never seems to contradict a column beside it.
        Some(property) if property.shape() == Shape::Bool => counted(inventory.tally(property)),
        Some(property @ Property::ChannelOrder(channels)) => {
            let shared = ImageSupport {
                lists: ground.image_formats.lists.as_deref(),
                ..ImageSupport::default()
            };
            SharedCell {
                cell: Cell::of_answer(property, shared.data_types(channels)),
                unknown: ground.image_formats.unknown,
            }
        }
        // A GPU and a CPU share no type, and "none" would be a puzzling way to say so.
        Some(property) if property.query() == Some(query!("CL_DEVICE_TYPE")) && row.differs => {
            whole(Cell::Varies)
        }
        Some(property) => combined(property, ground),
    }
}

fn combined(property: &Property, ground: &CommonGround) -> SharedCell {
    let Some(attribute) = ground.attributes.get(property) else {
        return whole(Cell::Unsupported);
    };
    match attribute.answer() {
        Some(answer) => SharedCell {
            cell: Cell::of_answer(property, answer),
            unknown: attribute.unknown,
        },
        None if attribute.lack > 0 || attribute.answered == 0 => counted(Tally {
            have: attribute.answered,
            lack: attribute.lack,
            unknown: attribute.unknown,
        }),
        None => whole(Cell::Varies),
    }
}

fn counted(tally: Tally) -> SharedCell {
    whole(match tally.have + tally.lack {
        0 => Cell::NotRecorded,
        _ => Cell::Tally(tally),
    })
}

/// A cell that accounts for every device by itself.
fn whole(cell: Cell) -> SharedCell {
    SharedCell { cell, unknown: 0 }
}

fn blank() -> SharedCell {
    whole(Cell::Words(String::new()))
}
