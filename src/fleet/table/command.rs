//! The `table` command: a row for each device of any number of machines.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::PathBuf;

use clap::ValueEnum;
use serde::{Serialize, Serializer};

use super::view::DeviceTable;
use super::{DeviceRow, TableRequest};
use crate::catalog::{Kind, QueryId, query};
use crate::check::Requirement;
use crate::command::inputs::{Machines, UnreadableFile, read_machines};
use crate::command::options::{Common, OutputFormat};
use crate::command::output;
use crate::command::verdict::Outcome;
use crate::document::{count, csv};
use crate::snapshot::{Answer, Property, Value};

/// The columns that every format has unless others are chosen. They fit a narrow terminal.
const DEFAULT_COLUMNS: [QueryId; 4] = [
    query!("CL_DEVICE_TYPE"),
    query!("CL_DEVICE_NAME"),
    query!("CL_DEVICE_GLOBAL_MEM_SIZE"),
    query!("CL_DRIVER_VERSION"),
];
/// The formats that need not fit a terminal also have these.
const FURTHER_COLUMNS: [QueryId; 3] = [
    query!("CL_DEVICE_MAX_COMPUTE_UNITS"),
    query!("CL_DEVICE_VERSION"),
    query!("CL_PLATFORM_NAME"),
];

const EXAMPLES: &str = "\
Examples:
  clexplore table nodes/ -d gpu --format csv > gpus.csv
  clexplore table nodes/ --columns name,driver-version,cl_khr_fp16,taken-at
  clexplore table reports/ --where 'global_mem_size>=8GiB' --sort global-mem-size --reverse";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct TableArgs {
    /// Snapshots, reports or folders of them. Without any, this machine is listed
    #[arg(value_name = "FILE|FOLDER")]
    files: Vec<PathBuf>,
    /// The properties to show, such as name, fp16, cl_khr_icd, fp32-speed or kernel-version
    #[arg(long, value_name = "NAME,...", value_delimiter = ',', value_parser = parse_column)]
    columns: Vec<Property>,
    /// Sort by this column, the lowest first. It need not be shown
    #[arg(long, value_name = "NAME", value_parser = parse_column)]
    sort: Option<Property>,
    /// Sort the highest first
    #[arg(long, requires = "sort")]
    reverse: bool,
    /// Keep only the devices that meet a requirement, written as for `check`. It can be repeated
    #[arg(long = "where", value_name = "REQUIREMENT")]
    filters: Vec<String>,
    /// The output format
    #[arg(long, default_value = "text")]
    format: TableFormat,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum TableFormat {
    Text,
    #[value(alias = "md")]
    Markdown,
    Csv,
    Json,
}

fn parse_column(typed: &str) -> Result<Property, String> {
    match Property::named(typed)? {
        Property::Query(id) if matches!(id.kind, Kind::Handle) => {
            Err(format!("{} has no value to show", id.name))
        }
        property => Ok(property),
    }
}

pub fn run(args: &TableArgs, common: &Common) -> Outcome {
    let format = if common.json {
        TableFormat::Json
    } else {
        args.format
    };
    let shown = shown_columns(&args.columns, format);
    // The column to sort by is fetched as one more, which is not printed.
    let request = TableRequest {
        columns: shown.iter().chain(&args.sort).cloned().collect(),
        filters: args
            .filters
            .iter()
            .map(|text| text.parse::<Requirement>())
            .collect::<Result<_, _>>()?,
    };

    let mut rows = Vec::new();
    let mut undecided = 0;
    let machines = read_machines(
        &args.files,
        request.properties(),
        common,
        |snapshot| request.rows_of(&snapshot),
        |source, found| {
            undecided += found.undecided;
            for mut row in found.rows {
                row.place.source = source;
                rows.push(row);
            }
        },
    )?;
    if args.sort.is_some() {
        request.sort(&mut rows, shown.len(), args.reverse);
    }
    if undecided > 0 {
        let devices = count(undecided, "device");
        output::warn(format_args!(
            "--where left out {devices} for which the answer is unknown"
        ));
    } else if rows.is_empty() && machines.devices > 0 {
        output::note("No device meets what --where asks for.");
    }

    let table = DeviceTable {
        columns: &shown,
        rows: &rows,
        absentees: machines.absentees(),
    };
    print(&table, &machines, format, common)?;
    Ok((!rows.is_empty()).into())
}

fn shown_columns(chosen: &[Property], format: TableFormat) -> Vec<Property> {
    let mut columns = Vec::new();
    for column in chosen {
        if !columns.contains(column) {
            columns.push(column.clone());
        }
    }
    if columns.is_empty() {
        columns.extend(DEFAULT_COLUMNS.map(Property::Query));
        if format != TableFormat::Text {
            columns.extend(FURTHER_COLUMNS.map(Property::Query));
        }
    }
    columns
}

fn print(
    table: &DeviceTable,
    machines: &Machines,
    format: TableFormat,
    common: &Common,
) -> anyhow::Result<()> {
    let document = || table.document(&machines.hosts, common.view());
    match format {
        TableFormat::Json => print_json(table, machines),
        TableFormat::Csv => print_csv(table, machines),
        _ if table.rows.is_empty() && table.absentees.is_empty() => Ok(()),
        TableFormat::Markdown => output::print_document(&document(), OutputFormat::Markdown),
        TableFormat::Text => output::print_document(&document(), OutputFormat::Text),
    }
}

fn print_csv(table: &DeviceTable, machines: &Machines) -> anyhow::Result<()> {
    let mut records = table.records(&machines.names);
    for cell in records.iter_mut().flatten() {
        *cell = csv::inert(cell);
    }
    output::print(csv::encode(records)?)
}

#[derive(Serialize)]
struct TableJson<'a> {
    rows: Vec<RowJson<'a>>,
    unreadable: &'a [UnreadableFile],
    without_devices: Vec<&'a str>,
}

#[derive(Serialize)]
struct RowJson<'a> {
    source: &'a str,
    platform: usize,
    device: usize,
    #[serde(serialize_with = "as_object")]
    values: Vec<(Cow<'a, str>, Option<Value>)>,
    /// The columns that are `null` because they do not apply, and not because they are unknown.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    not_supported: Vec<Cow<'a, str>>,
    /// The margin of each size that a report rounded.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    rounded: BTreeMap<Cow<'a, str>, u64>,
}

/// Writes pairs as a JSON object, in their own order.
fn as_object<S: Serializer>(
    pairs: &[(Cow<str>, Option<Value>)],
    output: S,
) -> Result<S::Ok, S::Error> {
    output.collect_map(pairs.iter().map(|(key, value)| (key, value)))
}

fn print_json(table: &DeviceTable, machines: &Machines) -> anyhow::Result<()> {
    let rows = table
        .rows
        .iter()
        .map(|row| row_json(table.columns, row, machines));
    output::print_json(&TableJson {
        rows: rows.collect(),
        unreadable: &machines.unreadable,
        without_devices: machines.files_without_devices(),
    })
}

fn row_json<'a>(columns: &'a [Property], row: &DeviceRow, machines: &'a Machines) -> RowJson<'a> {
    let mut json = RowJson {
        source: &machines.names[row.place.source],
        platform: row.place.platform,
        device: row.place.device,
        values: Vec::new(),
        not_supported: Vec::new(),
        rounded: BTreeMap::new(),
    };
    for (column, cell) in columns.iter().zip(&row.cells) {
        json.values.push((column.key(), cell.value()));
        if let Some(margin) = cell.margin() {
            json.rounded.insert(column.key(), margin);
        }
        if *cell == Answer::NotSupported {
            json.not_supported.push(column.key());
        }
    }
    json
}
