//! The rows for image formats.
//!
//! A device has a list of formats for each pair of an image type and a kind of access, and most of
//! those lists are equal. Equal lists share a section, which has a row for each channel order.

use std::collections::BTreeSet;
use std::fmt;

use super::as_owners;
use super::row::{AttributeRow, RowKey};
use super::section::{IMAGE_FORMATS, RowSection};
use crate::catalog::Group;
use crate::catalog::constants::{CHANNEL_ORDERS, CHANNEL_TYPES, IMAGE_ACCESS, IMAGE_TYPES};
use crate::document::values::View;
use crate::snapshot::property::ChannelOrder;
use crate::snapshot::{Device, Formats, ImageFormats, Property};

/// An image type and a kind of access.
type ImageUse<'a> = (&'a str, &'a str);

pub fn rows(devices: &[&Device]) -> Vec<AttributeRow> {
    let mut rows = Vec::new();
    for (uses, formats) in uses_with_equal_formats(devices) {
        let orders = channel_orders(&formats);
        for block in UseBlock::covering(&uses) {
            let section = RowSection::ImageFormats {
                title: format!("{IMAGE_FORMATS}: {block}").into(),
            };
            for order in &orders {
                rows.push(order_row(order, &block, &section, devices));
            }
        }
    }
    if rows.is_empty() {
        rows.push(row_without_formats(devices));
    }
    rows
}

fn order_row(
    order: &str,
    block: &UseBlock,
    section: &RowSection,
    devices: &[&Device],
) -> AttributeRow {
    // All uses of a block have the same formats, so its first use speaks for them.
    let property = Property::from(ChannelOrder {
        order: order.to_owned(),
        image_type: block.types[0].to_owned(),
        access: block.access[0].to_owned(),
    });
    let owned = |names: &[&str]| names.iter().map(ToString::to_string).collect();
    let mut row = AttributeRow::of(&property, section.clone(), &as_owners(devices));
    row.key = RowKey::ChannelOrder {
        property,
        image_types: owned(&block.types),
        access: owned(&block.access),
    };
    row
}

/// The row that says why no formats are listed.
fn row_without_formats(devices: &[&Device]) -> AttributeRow {
    let section = RowSection::ImageFormats {
        title: IMAGE_FORMATS.into(),
    };
    AttributeRow::of(Property::ImageFormats, section, &as_owners(devices))
}

/// The channel orders that any device has, in the catalog's order.
fn channel_orders<'a>(formats: &[Option<&'a Formats>]) -> Vec<&'a String> {
    let distinct: BTreeSet<&String> = formats
        .iter()
        .flatten()
        .flat_map(|own| own.keys())
        .collect();
    let mut orders = Vec::from_iter(distinct);
    orders.sort_by_key(|order| catalog_position(&CHANNEL_ORDERS, order));
    orders
}

/// Groups the uses for which each device has the same formats, and gives those formats for each
/// device. Plain 2D images come first, since most programs use no others.
fn uses_with_equal_formats<'a>(
    devices: &[&'a Device],
) -> Vec<(Vec<ImageUse<'a>>, Vec<Option<&'a Formats>>)> {
    let mut distinct: BTreeSet<ImageUse> = BTreeSet::new();
    for device in devices {
        for list in device.image_formats.iter().flatten() {
            if !list.formats.is_empty() {
                distinct.insert((&list.image_type, &list.access));
            }
        }
    }
    let mut uses = Vec::from_iter(distinct);
    uses.sort_by_key(|(image_type, access)| {
        (
            *image_type != "CL_MEM_OBJECT_IMAGE2D",
            catalog_position(&IMAGE_TYPES, image_type),
            catalog_position(&IMAGE_ACCESS, access),
        )
    });
    let with_formats = uses.into_iter().map(|image_use| {
        let formats = devices.iter().map(|device| formats_for(device, image_use));
        (image_use, formats.collect())
    });
    group_by_key(with_formats)
}

fn formats_for<'a>(device: &'a Device, (image_type, access): ImageUse) -> Option<&'a Formats> {
    ImageFormats::find(device.image_formats.as_ref()?, image_type, access)
}

/// Every combination of some image types with some kinds of access.
struct UseBlock<'a> {
    types: Vec<&'a str>,
    access: Vec<&'a str>,
}

impl<'a> UseBlock<'a> {
    /// A few blocks that together hold exactly these uses.
    fn covering(uses: &[ImageUse<'a>]) -> Vec<Self> {
        let access_of_each_type = group_by_key(
            uses.iter()
                .map(|(image_type, access)| (*access, *image_type)),
        );
        let types_with_equal_access = group_by_key(
            access_of_each_type
                .into_iter()
                .map(|(access, image_type)| (image_type, access)),
        );
        types_with_equal_access
            .into_iter()
            .map(|(types, access)| Self { types, access })
            .collect()
    }
}

/// Such as `2D, 3D · read, write`.
impl fmt::Display for UseBlock<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let types = list_in_words(&IMAGE_TYPES, &self.types, "all types");
        let access = list_in_words(&IMAGE_ACCESS, &self.access, "any access");
        write!(f, "{types} · {access}")
    }
}

fn list_in_words(group: &Group, names: &[&str], word_for_all: &str) -> String {
    if names.len() == group.constants.len() {
        return word_for_all.to_owned();
    }
    let mut names = names.to_vec();
    names.sort_by_key(|name| catalog_position(group, name));
    let words: Vec<_> = names
        .iter()
        .map(|name| View::PLAIN.member(group, name))
        .collect();
    words.join(", ")
}

/// Pairs of an image type and a kind of access, in as few words as possible.
pub fn describe_uses(uses: &[ImageUse]) -> String {
    let blocks: Vec<_> = UseBlock::covering(uses)
        .iter()
        .map(UseBlock::to_string)
        .collect();
    blocks.join("; ")
}

/// `ORDER/TYPE` in words.
pub fn describe_format(format: &str) -> String {
    let (order, data_type) = format.split_once('/').unwrap_or((format, ""));
    format!(
        "{}/{}",
        View::PLAIN.member(&CHANNEL_ORDERS, order),
        View::PLAIN.member(&CHANNEL_TYPES, data_type)
    )
}

/// Gathers the items that have equal keys, in order of first appearance.
fn group_by_key<T, K: PartialEq>(pairs: impl Iterator<Item = (T, K)>) -> Vec<(Vec<T>, K)> {
    let mut groups: Vec<(Vec<T>, K)> = Vec::new();
    for (item, key) in pairs {
        match groups.iter_mut().find(|(_, other)| *other == key) {
            Some((items, _)) => items.push(item),
            None => groups.push((vec![item], key)),
        }
    }
    groups
}

/// A name that the catalog lacks comes last.
fn catalog_position(group: &Group, name: &str) -> usize {
    group
        .constants
        .iter()
        .position(|constant| constant.name == name)
        .unwrap_or(usize::MAX)
}
