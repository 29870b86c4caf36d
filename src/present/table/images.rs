//! Image formats: a section for each set of image types and kinds of access that share their formats, and in it
//! a row for each channel order.

use std::collections::BTreeSet;
use std::fmt;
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
        let mut row = Row::new(
            Key::ImageFormats(None),
            &Rc::new(TITLE.into()),
            TITLE,
            devices.iter().map(cell).collect(),
        );
        if devices
            .iter()
            .all(|device| device.image_formats.is_none() && device.image_formats_failure.is_none())
        {
            row.standing = Standing::Absent;
        }
        rows.push(row);
    }
    for (uses, columns) in classes {
        let orders: BTreeSet<_> = columns
            .iter()
            .flatten()
            .flat_map(|formats| formats.keys())
            .collect();
        let mut orders: Vec<_> = orders.into_iter().collect();
        orders.sort_by_key(|order| position(&CHANNEL_ORDERS, order));
        for span in UseSpan::covering(&uses) {
            let section = Rc::new(format!("{TITLE}: {span}").into());
            for order in &orders {
                let types: Vec<_> = columns
                    .iter()
                    .map(|formats| formats.and_then(|it| it.get(*order)))
                    .collect();
                let cell = |(types, device): (&Option<&Vec<String>>, &&Device)| match types {
                    Some(types) => Tone::Plain.of(data_types(types, view)),
                    None if device.image_formats.is_some() => Tone::Faint.of(NOT_SUPPORTED),
                    None => Tone::Faint.of(NOT_RECORDED),
                };
                let cells = types.iter().zip(devices).map(cell).collect();
                let label = view.member(&CHANNEL_ORDERS, order);
                let mut row = Row::new(
                    Key::ImageFormats(Some((*order).clone())),
                    &section,
                    label,
                    cells,
                );
                let types = types
                    .into_iter()
                    .flatten()
                    .flatten()
                    .map(|name| view.member(&CHANNEL_TYPES, name));
                let keywords: Vec<_> = [TITLE, label]
                    .into_iter()
                    .chain(types)
                    .chain(span.names(view))
                    .collect();
                row.keywords = Some(keywords.join(" "));
                rows.push(row);
            }
        }
    }
}

/// The uses for which every device has the same formats, with those formats. Plain 2D images come first.
fn classes<'a>(devices: &[&'a Device]) -> Vec<(Vec<Use<'a>>, Vec<Option<&'a Formats>>)> {
    let lists = devices
        .iter()
        .flat_map(|device| device.image_formats.iter().flatten());
    let uses: BTreeSet<Use> = lists
        .filter(|list| !list.formats.is_empty())
        .map(|list| (&*list.image_type, &*list.access))
        .collect();
    let mut uses: Vec<_> = uses.into_iter().collect();
    uses.sort_by_key(|(image_type, access)| {
        (
            *image_type != "CL_MEM_OBJECT_IMAGE2D",
            position(&IMAGE_TYPES, image_type),
            position(&IMAGE_ACCESS, access),
        )
    });
    group_by_equal(uses.into_iter().map(|(image_type, access)| {
        let formats = |device: &&'a Device| {
            ImageFormats::find(device.image_formats.as_ref()?, image_type, access)
        };
        ((image_type, access), devices.iter().map(formats).collect())
    }))
}

/// Each of some image types with each of some kinds of access.
struct UseSpan<'a> {
    types: Vec<&'a str>,
    access: Vec<&'a str>,
}

impl<'a> UseSpan<'a> {
    fn covering(uses: &[Use<'a>]) -> Vec<Self> {
        let by_type = group_by_equal(
            uses.iter()
                .map(|(image_type, access)| (*access, *image_type)),
        );
        let by_access = group_by_equal(
            by_type
                .into_iter()
                .map(|(access, image_type)| (image_type, access)),
        );
        by_access
            .into_iter()
            .map(|(types, access)| Self { types, access })
            .collect()
    }

    fn names(&self, view: View) -> impl Iterator<Item = &'a str> {
        let types = self
            .types
            .iter()
            .map(move |name| view.member(&IMAGE_TYPES, name));
        types.chain(
            self.access
                .iter()
                .map(move |name| view.member(&IMAGE_ACCESS, name)),
        )
    }
}

/// Such as `2D, 3D · read, write`.
impl fmt::Display for UseSpan<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let list = |group: &Group, names: &[&str], all: &str| {
            let mut names = names.to_vec();
            names.sort_by_key(|name| position(group, name));
            let listed: Vec<_> = names
                .iter()
                .map(|name| View::PLAIN.member(group, name))
                .collect();
            if names.len() == group.constants.len() {
                all.to_owned()
            } else {
                listed.join(", ")
            }
        };
        let types = list(&IMAGE_TYPES, &self.types, "all types");
        write!(
            f,
            "{types} · {}",
            list(&IMAGE_ACCESS, &self.access, "any access")
        )
    }
}

pub fn describe_uses(uses: &[Use]) -> String {
    UseSpan::covering(uses)
        .iter()
        .map(UseSpan::to_string)
        .collect::<Vec<_>>()
        .join("; ")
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
    group
        .constants
        .iter()
        .position(|constant| constant.name == name)
        .unwrap_or(usize::MAX)
}

/// In the plain view, widths of one family are run together: `unorm8/16, int8/16/32, float`.
fn data_types(types: &[String], view: View) -> String {
    if view.api {
        return types.join(", ");
    }
    let known = types
        .iter()
        .filter_map(|name| CHANNEL_TYPES.named(name))
        .map(|constant| {
            let digits = constant.words.find(|c: char| c.is_ascii_digit());
            let (family, width) = constant
                .words
                .split_at(digits.unwrap_or(constant.words.len()));
            (width, family)
        });
    let families = group_by_equal(known)
        .into_iter()
        .map(|(widths, family)| format!("{family}{}", widths.join("/")));
    let unknown = types
        .iter()
        .filter(|name| CHANNEL_TYPES.named(name).is_none())
        .cloned();
    families.chain(unknown).collect::<Vec<_>>().join(", ")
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
