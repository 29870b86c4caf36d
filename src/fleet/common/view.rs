//! What all devices have in common, as the document that `common` prints.

use std::collections::{BTreeMap, BTreeSet};

use crate::catalog::{Combine, QueryId, query};
use crate::document::rows::images::describe_uses;
use crate::document::values::NOT_SUPPORTED;
use crate::document::{Block, Span, Text, Tone, View, count};
use crate::fleet::host_lists::first_hosts;
use crate::fleet::{CommonAttribute, CommonFormats, CommonGround, Inventory};
use crate::snapshot::property::{Basis, ChannelOrder, Tally};
use crate::snapshot::{Formats, ImageFormats, Property, Shape, Value};

/// How many hosts, ranges of hosts or devices a cell names before it only counts the rest.
const MOST_NAMED: usize = 3;
/// A list that is wider than this goes on over several rows, which keeps the last column near.
const WIDEST_LIST: usize = 44;
const WIDEST_HOSTS: usize = 160;

/// The queries whose items get a row each, under the extensions and the features.
const CAPABILITY_LISTS: [QueryId; 3] = [
    query!("CL_DEVICE_EXTENSIONS"),
    query!("CL_DEVICE_EXTENSIONS_WITH_VERSION"),
    query!("CL_DEVICE_OPENCL_C_FEATURES"),
];

/// Such as `32 KiB`, `≈8 GiB (2 unknown)`, `differs` or `not supported on 3`.
fn attribute_cell(property: &Property, attribute: &CommonAttribute, view: View) -> Span {
    let (tone, mut words) = match attribute.answer() {
        Some(answer) => (Tone::Plain, view.answer(property, &answer).text.to_string()),
        None if attribute.lack > 0 => (
            Tone::Faint,
            format!("{NOT_SUPPORTED} on {}", attribute.lack),
        ),
        None => (Tone::Faint, "differs".to_owned()),
    };
    if attribute.value.is_some() && attribute.lack > 0 {
        words += " where supported";
    }
    if attribute.unknown > 0 {
        words += &format!(" ({} unknown)", attribute.unknown);
    }
    tone.of(words)
}

/// Such as `all`, `6 of 10` or `9 of 10, 1 unknown`.
fn holders_cell(holders: &Tally) -> Span {
    let Tally {
        have,
        lack,
        unknown,
    } = *holders;
    let devices = have + lack + unknown;
    match (lack, unknown) {
        (0, 0) => Tone::Good.of("all"),
        (_, 0) => Tone::Plain.of(format!("{have} of {devices}")),
        _ => Tone::Plain.of(format!("{have} of {devices}, {unknown} unknown")),
    }
}

/// The document of `common`.
pub struct CommonReport<'a> {
    pub inventory: &'a Inventory,
    pub common: &'a CommonGround,
    /// The short name of each source of the inventory.
    pub hosts: &'a [String],
    /// The sentences on the machines that gave no device.
    pub left_out: &'a [Text],
    pub view: View,
}

impl CommonReport<'_> {
    pub fn document(&self) -> Vec<Block> {
        let mut blocks = vec![Block::title(self.title())];
        for sentence in self.left_out {
            blocks.push(Block::Paragraph(Tone::Warning.of(sentence.clone())));
        }
        self.add_attributes(&mut blocks);
        self.add_image_formats(&self.common.image_formats, &mut blocks);
        self.add_capabilities("OpenCL C features", &self.common.features, &mut blocks);
        self.add_capabilities("Extensions", &self.common.extensions, &mut blocks);
        blocks
    }

    fn title(&self) -> String {
        let devices = count(self.common.devices, "device");
        match self.hosts {
            [only] => format!("What a program may rely on across {devices} of {only}"),
            hosts => format!(
                "What a program may rely on across {devices} of {} machines",
                hosts.len()
            ),
        }
    }

    fn add_attributes(&self, blocks: &mut Vec<Block>) {
        let mut shown: Vec<_> = self
            .common
            .attributes
            .iter()
            .filter(|(property, attribute)| is_worth_a_row(property, attribute))
            .collect();
        // The plain answers come first.
        shown.sort_by_key(|(property, _)| property.query().is_some());
        for section in shown.chunk_by(|left, right| section_title(left.0) == section_title(right.0))
        {
            let mut rows = Vec::new();
            for (property, attribute) in section {
                rows.extend(self.attribute_rows(property, attribute));
            }
            blocks.push(Block::heading(section_title(section[0].0)));
            blocks.push(Block::Table(heads(&["Attribute", "Value", "Set by"]), rows));
        }
    }

    fn attribute_rows(&self, property: &Property, attribute: &CommonAttribute) -> Vec<Vec<Span>> {
        let all_agree = attribute.value.is_some() && attribute.set_by.len() == attribute.answered;
        let set_by = if all_agree && attribute.lack == 0 {
            Span::default()
        } else {
            self.name_devices(&attribute.set_by)
        };
        let cell = attribute_cell(property, attribute, self.view);
        let mut lines = cell
            .text
            .wrap(WIDEST_LIST)
            .into_iter()
            .map(|line| cell.tone.of(line));
        let label = Tone::Plain.of(self.view.label(property));
        let mut rows = vec![vec![label, lines.next().unwrap_or_default(), set_by]];
        for line in lines {
            rows.push(vec![Span::default(), line, Span::default()]);
        }
        rows
    }

    fn add_image_formats(&self, formats: &CommonFormats, blocks: &mut Vec<Block>) {
        let Some(lists) = &formats.lists else {
            return;
        };
        blocks.push(Block::heading("Image formats"));
        if lists.is_empty() {
            blocks.push(Block::paragraph(
                "There is no format that all of them support.",
            ));
            return;
        }
        if formats.unknown > 0 {
            let devices = count(formats.unknown, "device");
            blocks.push(Block::paragraph(format!(
                "The formats of {devices} are unknown. The others all have these."
            )));
        }
        for (formats, uses) in uses_by_formats(lists) {
            blocks.push(Block::paragraph(describe_uses(&uses)));
            blocks.push(Block::Table(
                heads(&["Channels", "Data types"]),
                self.format_rows(formats),
            ));
        }
    }

    fn format_rows(&self, formats: &Formats) -> Vec<Vec<Span>> {
        let mut rows = Vec::new();
        for (order, data_types) in formats {
            let property = Property::from(ChannelOrder::of_plain_images(order));
            let data_types = Value::Names(data_types.clone());
            rows.push(vec![
                Tone::Plain.of(self.view.label(&property)),
                Tone::Plain.of(self.view.value(&property, &data_types)),
            ]);
        }
        rows
    }

    /// What the most devices have comes first.
    fn add_capabilities(
        &self,
        title: &str,
        all: &BTreeMap<String, Tally>,
        blocks: &mut Vec<Block>,
    ) {
        if all.is_empty() {
            return;
        }
        let mut sorted: Vec<_> = all.iter().collect();
        sorted.sort_by_key(|(_, holders)| (holders.lack, holders.unknown));
        let mut rows = Vec::new();
        let most_held = self.common.most_held();
        for (name, holders) in sorted {
            let missing_on = if holders.lack == 0 {
                Span::default()
            } else if most_held.contains(name.as_str()) {
                self.name_devices(&Vec::from_iter(self.inventory.devices_lacking(name)))
            } else {
                Tone::Plain.of(count(holders.lack, "device"))
            };
            rows.push(vec![
                Tone::Plain.of(name.as_str()),
                holders_cell(holders),
                missing_on,
            ]);
        }
        blocks.push(Block::heading(title));
        blocks.push(Block::Table(
            heads(&["Name", "Devices", "Missing on"]),
            rows,
        ));
    }

    /// A few devices by their place and name, or many by their number and their hosts.
    fn name_devices(&self, numbers: &[usize]) -> Span {
        let words = match numbers {
            [] => String::new(),
            [only] => format!("{} {}", self.place(*only), self.model(*only))
                .trim_end()
                .to_owned(),
            _ if self.hosts.len() == 1 && numbers.len() <= MOST_NAMED => {
                let places: Vec<_> = numbers.iter().map(|number| self.place(*number)).collect();
                places.join(", ")
            }
            _ if self.hosts.len() == 1 => self.count_devices(numbers),
            _ => format!(
                "{} on {}",
                self.count_devices(numbers),
                self.name_hosts(numbers)
            ),
        };
        Tone::Plain.of(words)
    }

    /// `P:D`, after the host if there are several.
    fn place(&self, number: usize) -> String {
        let place = self.inventory.place(number);
        let address = format!("{}:{}", place.platform, place.device);
        match self.hosts {
            [_] => address,
            hosts => format!("{} {address}", hosts[place.source]),
        }
    }

    fn model(&self, number: usize) -> &str {
        let name = self.inventory.text(number, query!("CL_DEVICE_NAME"));
        name.unwrap_or_default()
    }

    /// `8 × NVIDIA H200` if all have one name, and otherwise `8 devices`.
    fn count_devices(&self, numbers: &[usize]) -> String {
        let model = self.model(numbers[0]);
        if !model.is_empty() && numbers.iter().all(|number| self.model(*number) == model) {
            format!("{} × {model}", numbers.len())
        } else {
            count(numbers.len(), "device")
        }
    }

    fn name_hosts(&self, numbers: &[usize]) -> String {
        let sources: BTreeSet<_> = numbers
            .iter()
            .map(|number| self.inventory.place(*number).source)
            .collect();
        if sources.len() == self.hosts.len() {
            return "all machines".to_owned();
        }
        let hosts = sources.iter().map(|source| self.hosts[*source].as_str());
        // Even one range can be long, if every other host is in it.
        Text::from(first_hosts(hosts, MOST_NAMED))
            .cut(WIDEST_HOSTS)
            .to_string()
    }
}

/// The JSON has every query. The document leaves out those that no device answered, and the
/// vendors' own queries that only some devices have, of which a mixed fleet has dozens.
fn is_worth_a_row(property: &Property, attribute: &CommonAttribute) -> bool {
    let Some(id) = property.query() else {
        let is_about_device = property.basis() != Basis::Machine;
        return attribute.answered > 0 && attribute.value.is_some() && is_about_device;
    };
    if attribute.is_all_implied && property.shape() != Shape::Bool {
        return false;
    }
    let is_partial_extension =
        id.since.is_none() && attribute.lack > 0 && attribute.value.is_none();
    let is_differing_detail =
        id.since.is_none() && id.combine == Combine::Same && attribute.value.is_none();
    attribute.answered > 0
        && !is_partial_extension
        && !is_differing_detail
        && !CAPABILITY_LISTS.contains(&id)
}

fn section_title(property: &Property) -> &'static str {
    property.query().map_or("Summary", |id| id.section().title)
}

/// Each distinct set of formats, with the pairs of image type and kind of access that have it.
fn uses_by_formats(lists: &[ImageFormats]) -> Vec<(&Formats, Vec<(&str, &str)>)> {
    let mut groups: Vec<(&Formats, Vec<_>)> = Vec::new();
    for list in lists {
        let this_use = (list.image_type.as_str(), list.access.as_str());
        match groups
            .iter_mut()
            .find(|(formats, _)| **formats == list.formats)
        {
            Some((_, uses)) => uses.push(this_use),
            None => groups.push((&list.formats, vec![this_use])),
        }
    }
    groups
}

fn heads(titles: &[&str]) -> Vec<Text> {
    titles.iter().copied().map(Text::from).collect()
}
