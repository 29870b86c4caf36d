//! `clexplore get`: prints one value for each device, in a form that a script can use as it is.

mod item;

use std::path::PathBuf;

use anyhow::bail;
use serde::Serialize;

use self::item::{Reading, WantedValue};
use crate::catalog::{QueryId, names};
use crate::command::options::Common;
use crate::command::output;
use crate::command::source::Source;
use crate::command::verdict::Outcome;
use crate::document::{Text, View};
use crate::snapshot::select::missing_addresses;
use crate::snapshot::{Failure, Value};

const EXAMPLES: &str = "\
Examples:
  N=$(clexplore get max-compute-units -d gpu)
  clexplore get CL_DRIVER_VERSION node17.json
  clexplore get 'Global memory' -d 0:0
  clexplore get cl_khr_fp16";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct GetArgs {
    /// A query such as max-compute-units, an extension, or any label that the explorer shows
    name: String,
    /// Read this snapshot or report instead of this machine; - is standard input
    file: Option<PathBuf>,
}

/// One item of `values` in the JSON form.
#[derive(Serialize)]
struct JsonReading<'a> {
    platform: Option<usize>,
    device: Option<usize>,
    value: Option<&'a Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    margin: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    failure: Option<&'a Failure>,
}

pub fn run(args: &GetArgs, common: &Common) -> Outcome {
    let wanted = WantedValue::named(&args.name);
    let source = Source::open(args.file.as_deref(), wanted.extent(), common)?;
    if !wanted.is_known_in(&source.snapshot) {
        bail!(names::unknown("query", &args.name, QueryId::all_names()));
    }
    let snapshot = source.warn_and_select(&common.devices);
    let readings = wanted.read(&snapshot);
    for reading in &readings {
        note_what_is_amiss(reading, wanted.name());
    }
    if common.json {
        print_json(&readings, wanted.name())?;
    } else {
        print_lines(&readings, &wanted, common.view())?;
    }

    // A platform has its own values even if it has no device.
    let mut selectors = common.devices.clone();
    if wanted.is_of_platform() {
        selectors.retain(|selector| !selector.selects_any(&source.snapshot));
    }
    let nothing_is_missing = missing_addresses(&source.snapshot, &selectors).is_empty();
    let all_have_it = !readings.is_empty() && readings.iter().all(|reading| reading.value.is_ok());
    Ok((all_have_it && nothing_is_missing).into())
}

fn note_what_is_amiss(reading: &Reading, name: &str) {
    let owner = &reading.owner.title;
    match (&reading.value, reading.margin) {
        (Err(reason), _) => output::note(format_args!("{owner}: {name}: {reason}")),
        (Ok(_), Some(margin)) => output::warn(format_args!(
            "{owner}: {name}: the report rounded this value, so it may be off by up to {margin}"
        )),
        (Ok(_), None) => {}
    }
}

fn print_json(readings: &[Reading], name: &str) -> anyhow::Result<()> {
    let values: Vec<_> = readings
        .iter()
        .map(|reading| JsonReading {
            platform: reading.owner.platform,
            device: reading.owner.device,
            value: reading.value.as_ref().ok(),
            margin: reading.margin,
            failure: reading.failure.as_ref(),
        })
        .collect();
    output::print_json(&serde_json::json!({ "name": name, "values": values }))
}

/// A device without the value gets an empty line, which keeps the others in their places.
fn print_lines(readings: &[Reading], wanted: &WantedValue, view: View) -> anyhow::Result<()> {
    if readings.iter().all(|reading| reading.value.is_err()) {
        return Ok(());
    }
    let mut lines = String::new();
    for reading in readings {
        if let Ok(value) = &reading.value {
            lines.push_str(&Text::from(wanted.spell(value, view)));
        }
        lines.push('\n');
    }
    output::print(lines)
}
