//! Image formats: a section for each set of image types and kinds of access that share their formats, and in it
//! a row for each channel order.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::{Key, Row, Standing};
use crate::catalog::Group;
use crate::catalog::constants::{CHANNEL_ORDERS, CHANNEL_TYPES, IMAGE_ACCESS, IMAGE_TYPES};
use crate::model::{Device, Formats, ImageFormats};
use crate::present::Tone;
use crate::present::values::{NOT_RECORDED, NOT_SUPPORTED, View, failed};

pub const TITLE: &str = "Image formats";

/// An image type and a kind of access.
type Use<'a> = (&'a str, &'a str);

pub fn rows(devices: &[&Device], view: View, rows: &mut Vec<Row>) {
    let classes = classes(devices);
    if classes.is_empty() {
        let cell = |device: &&Device| match (&device.image_formats, &device.image_formats_failure) {
            (_, Some(failure)) => failed(failure),
            (Some(_), None) => Tone::Faint.of("none"),
            (None, None) => Tone::Faint.of(NOT_RECORDED),
        };
        let mut row =
            Row::new(Key::ImageFormats(None), &Rc::new(TITLE.into()), TITLE, devices.iter().map(cell).collect());
        if devices.iter().all(|device| device.image_formats.is_none() && device.image_formats_failure.is_none()) {
            row.standing = Standing::Absent;
        }
        rows.push(row);
    }
    for (uses, columns) in classes {
        let section = Rc::new(format!("{TITLE}: {}", describe_uses(&uses)).into());
        let orders: BTreeSet<_> = columns.iter().flatten().flat_map(|formats| formats.keys()).collect();
        let mut orders: Vec<_> = orders.into_iter().collect();
        orders.sort_by_key(|order| position(&CHANNEL_ORDERS, order));
        for order in orders {
            let cell = |(formats, device): (&Option<&Formats>, &&Device)| match formats.and_then(|it| it.get(order)) {
                Some(types) => Tone::Plain.of(data_types(types, view)),
                None if device.image_formats.is_some() => Tone::Faint.of(NOT_SUPPORTED),
                None => Tone::Faint.of(NOT_RECORDED),
            };
            let label = if view.api { order } else { words(&CHANNEL_ORDERS, order) };
            let cells = columns.iter().zip(devices).map(cell).collect();
            rows.push(Row::new(Key::ImageFormats(Some(order.clone())), &section, label, cells));
        }
    }
}

/// The uses for which every device has the same formats, with those formats. Plain 2D images come first.
fn classes<'a>(devices: &[&'a Device]) -> Vec<(Vec<Use<'a>>, Vec<Option<&'a Formats>>)> {
    let lists = devices.iter().flat_map(|device| device.image_formats.iter().flatten());
    let uses: BTreeSet<Use> =
        lists.filter(|list| !list.formats.is_empty()).map(|list| (&*list.image_type, &*list.access)).collect();
    let mut uses: Vec<_> = uses.into_iter().collect();
    uses.sort_by_key(|(image_type, access)| {
        (*image_type != "CL_MEM_OBJECT_IMAGE2D", position(&IMAGE_TYPES, image_type), position(&IMAGE_ACCESS, access))
    });
    group_by_equal(uses.into_iter().map(|(image_type, access)| {
        let formats = |device: &&'a Device| ImageFormats::find(device.image_formats.as_ref()?, image_type, access);
        ((image_type, access), devices.iter().map(formats).collect())
    }))
}

/// Such as `2D, 3D · read, write; 1D buffer · read`.
pub fn describe_uses(uses: &[Use]) -> String {
    let by_type = group_by_equal(uses.iter().map(|(image_type, access)| (*access, *image_type)));
    let by_access = group_by_equal(by_type.into_iter().map(|(access, image_type)| (image_type, access)));
    let name = |group: &'static Group, names: &[&str], all: &str| {
        let mut names = names.to_vec();
        names.sort_by_key(|name| position(group, name));
        let listed: Vec<_> = names.iter().map(|name| words(group, name)).collect();
        if names.len() == group.constants.len() { all.to_owned() } else { listed.join(", ") }
    };
    let parts = by_access.iter().map(|(types, access)| {
        format!("{} · {}", name(&IMAGE_TYPES, types, "all types"), name(&IMAGE_ACCESS, access, "any access"))
    });
    parts.collect::<Vec<_>>().join("; ")
}

/// Gathers the items that have equal keys, in order of first appearance.
fn group_by_equal<T, K: PartialEq>(pairs: impl Iterator<Item = (T, K)>) -> Vec<(Vec<T>, K)> {
    let mut groups: Vec<(Vec<T>, K)> = Vec::new();
    for (item, key) in pairs {
        match groups.iter_mut().find(|(_, other)| *other == key) {
            Some((items, _)) => items.push(item),
            None => groups.push((vec![item], key)),
        }
    }
    groups
}

fn position(group: &Group, name: &str) -> usize {
    group.constants.iter().position(|constant| constant.name == name).unwrap_or(usize::MAX)
}

fn words<'a>(group: &Group, name: &'a str) -> &'a str {
    group.named(name).map_or(name, |constant| constant.words)
}

/// In the plain view, widths of one family are run together: `unorm8/16, int8/16/32, float`.
fn data_types(types: &[String], view: View) -> String {
    if view.api {
        return types.join(", ");
    }
    let split = types.iter().map(|name| {
        let word = words(&CHANNEL_TYPES, name);
        let (family, width) =
            word.split_at(word.find(|c: char| c.is_ascii_digit()).filter(|at| *at > 0).unwrap_or(word.len()));
        (width, family)
    });
    let families = group_by_equal(split).into_iter().map(|(widths, family)| format!("{family}{}", widths.join("/")));
    families.collect::<Vec<_>>().join(", ")
}

/// `ORDER/TYPE` in words.
pub fn describe_format(format: &str) -> String {
    let (order, data_type) = format.split_once('/').unwrap_or((format, ""));
    format!("{}/{}", words(&CHANNEL_ORDERS, order), words(&CHANNEL_TYPES, data_type))
}
