//! The `common` command: what a program may rely on across all devices of any number of machines.

use std::collections::BTreeMap;
use std::path::PathBuf;

use clap::ValueEnum;
use serde::Serialize;

use super::requirements::common_requirements;
use super::requirements_file::requirements_file;
use super::view::CommonReport;
use crate::catalog::QueryId;
use crate::command::hosts::host_ranges;
use crate::command::inputs::{Machines, UnreadableFile, read_machines};
use crate::command::options::{Common, OutputFormat};
use crate::command::output;
use crate::command::verdict::{Outcome, Verdict};
use crate::document::Text;
use crate::fleet::{CommonAttribute, CommonGround, Inventory};
use crate::snapshot::property::Tally;
use crate::snapshot::{ImageFormats, Property, Value};

/// The JSON names at most this many devices in one list. A fleet of like nodes would otherwise name
/// thousands of devices for each of hundreds of values.
const MOST_LISTED: usize = 100;

const EXAMPLES: &str = "\
Examples:
  clexplore common reports/ -d gpu                             what all users' GPUs can do
  clexplore common reports/ --format requirements > needs.txt  the same as requirements
  clexplore check --requirements needs.txt                     does this machine meet them?";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct CommonArgs {
    /// Snapshots, reports or folders of them. Without any, this machine's devices are used
    #[arg(value_name = "FILE|FOLDER")]
    files: Vec<PathBuf>,
    /// The output format
    #[arg(long, default_value = "text")]
    format: CommonFormat,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum CommonFormat {
    Text,
    #[value(alias = "md")]
    Markdown,
    Json,
    /// A file for `check --requirements` that every one of the devices passes
    Requirements,
}

/// The devices that were read, and what they have in common.
struct CommonAnswer {
    machines: Machines,
    inventory: Inventory,
    ground: CommonGround,
}

pub fn run(args: &CommonArgs, common: &Common) -> Outcome {
    let mut inventory = Inventory::default();
    let machines = read_machines(
        &args.files,
        [&Property::ImageFormats],
        common,
        |snapshot| snapshot,
        |_, snapshot| inventory.add(&snapshot),
    )?;
    let answer = CommonAnswer {
        ground: CommonGround::of(&inventory),
        machines,
        inventory,
    };
    let format = if common.json {
        CommonFormat::Json
    } else {
        args.format
    };
    let has_devices = !answer.inventory.is_empty();
    match format {
        CommonFormat::Json => output::print_json(&answer.json())?,
        _ if !has_devices => {}
        CommonFormat::Text => answer.print_document(OutputFormat::Text, common)?,
        CommonFormat::Markdown => answer.print_document(OutputFormat::Markdown, common)?,
        CommonFormat::Requirements => return answer.print_requirements(),
    }
    Ok(has_devices.into())
}

#[derive(Serialize)]
struct CommonJson<'a> {
    devices: usize,
    attributes: BTreeMap<QueryId, AttributeJson<'a>>,
    /// The same for what is worked out from the queries, or measured.
    properties: BTreeMap<String, AttributeJson<'a>>,
    extensions: &'a BTreeMap<String, Tally>,
    features: &'a BTreeMap<String, Tally>,
    /// For each extension and feature that some device lacks, those devices.
    lacked_by: BTreeMap<&'a str, Vec<PlaceJson<'a>>>,
    image_formats: Option<&'a [ImageFormats]>,
    image_formats_unknown: usize,
    unreadable: &'a [UnreadableFile],
    without_devices: Vec<&'a str>,
}

#[derive(Serialize)]
struct AttributeJson<'a> {
    value: Option<&'a Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    value_where_supported: Option<&'a Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    margin: Option<u64>,
    set_by: Vec<PlaceJson<'a>>,
    set_by_count: usize,
    lack: usize,
    unknown: usize,
}

#[derive(Serialize)]
struct PlaceJson<'a> {
    source: &'a str,
    platform: usize,
    device: usize,
}

impl CommonAnswer {
    /// A sentence for each reason why machines are not covered by the answer.
    fn left_out(&self) -> Vec<Text> {
        let absentees = self.machines.absentees();
        let mut by_reason: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
        for absentee in &absentees {
            by_reason
                .entry(&absentee.reason)
                .or_default()
                .push(absentee.host);
        }
        let sentence = |(reason, hosts)| format!("Not covered: {} ({reason})", host_ranges(hosts));
        by_reason
            .into_iter()
            .map(sentence)
            .map(Text::from)
            .collect()
    }

    fn print_document(&self, format: OutputFormat, common: &Common) -> anyhow::Result<()> {
        let report = CommonReport {
            inventory: &self.inventory,
            common: &self.ground,
            hosts: &self.machines.hosts,
            left_out: &self.left_out(),
            view: common.view(),
        };
        output::print_document(&report.document(), format)
    }

    fn print_requirements(&self) -> Outcome {
        let sections = common_requirements(&self.inventory, &self.ground);
        output::print(requirements_file(
            &sections,
            self.ground.devices,
            &self.left_out(),
        ))?;
        let mut lines = sections.iter().flat_map(|section| &section.lines);
        if lines.all(|line| line.unknown > 0) {
            output::warn(
                "the file has no requirements, because no value is known for all of the devices",
            );
            return Ok(Verdict::No);
        }
        Ok(Verdict::Yes)
    }

    fn json(&self) -> CommonJson<'_> {
        let ground = &self.ground;
        let mut attributes = BTreeMap::new();
        let mut properties = BTreeMap::new();
        for (property, attribute) in &ground.attributes {
            let json = self.attribute_json(attribute);
            match property.query() {
                Some(id) => attributes.insert(id, json),
                None => properties.insert(property.key().into_owned(), json),
            };
        }
        let mut lacked_by = BTreeMap::new();
        for name in ground.most_held() {
            let lacking = self.places(self.inventory.devices_lacking(name));
            if !lacking.is_empty() {
                lacked_by.insert(name, lacking);
            }
        }
        CommonJson {
            devices: ground.devices,
            attributes,
            properties,
            extensions: &ground.extensions,
            features: &ground.features,
            lacked_by,
            image_formats: ground.image_formats.lists.as_deref(),
            image_formats_unknown: ground.image_formats.unknown,
            unreadable: &self.machines.unreadable,
            without_devices: self.machines.files_without_devices(),
        }
    }

    fn attribute_json<'a>(&'a self, attribute: &'a CommonAttribute) -> AttributeJson<'a> {
        AttributeJson {
            value: attribute.value.as_ref(),
            value_where_supported: attribute.value_where_supported.as_ref(),
            margin: Some(attribute.margin).filter(|margin| *margin > 0),
            set_by: self.places(attribute.set_by.iter().copied()),
            set_by_count: attribute.set_by.len(),
            lack: attribute.lack,
            unknown: attribute.unknown,
        }
    }

    fn places(&self, numbers: impl Iterator<Item = usize>) -> Vec<PlaceJson<'_>> {
        let mut places = Vec::new();
        for number in numbers.take(MOST_LISTED) {
            let place = self.inventory.place(number);
            places.push(PlaceJson {
                source: &self.machines.names[place.source],
                platform: place.platform,
                device: place.device,
            });
        }
        places
    }
}
