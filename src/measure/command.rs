//! `clexplore measure`: runs our own kernels on each device, and tells how fast they were.

use std::path::PathBuf;

use anyhow::bail;

use super::export::Measurements;
use super::view;
use crate::command::options::{Common, OutputFormat};
use crate::command::output;
use crate::command::source::Source;
use crate::command::verdict::Outcome;
use crate::probe::Extent;
use crate::snapshot::MeasurementStatus;
use crate::snapshot::select::missing_addresses;

const EXAMPLES: &str = "\
Each device is at full load for about a second, one after another. Every kernel's result is checked.
A device that crashes, hangs or computes wrongly gets no figure, and the exit status is then 1.

Examples:
  clexplore measure
  clexplore measure -d gpu --json
  clexplore measure --from node17.json      what `save --measure` kept there";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct MeasureArgs {
    /// The form of the report
    #[arg(long, default_value = "text")]
    format: MeasureFormat,
    /// Measure nothing, and show the figures that this snapshot holds
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum MeasureFormat {
    Text,
    #[value(alias = "md")]
    Markdown,
    Csv,
    Json,
}

pub fn run(args: &MeasureArgs, common: &Common) -> Outcome {
    let extent = Extent {
        measure: true,
        ..Extent::default()
    };
    let source = Source::open(args.from.as_deref(), extent, common)?;
    let selected = source.warn_and_select(&common.devices);
    let mut measured = Vec::new();
    for at in selected.devices() {
        let Some(measurement) = &at.device.measurement else {
            bail!(
                "{} holds no measurement of device {}; `clexplore save --measure` saves one",
                source.name,
                at.address()
            );
        };
        measured.push((at, measurement));
    }

    let documents = measured
        .iter()
        .map(|&(at, own)| Ok(view::document(at, own)));
    let format = if common.json {
        MeasureFormat::Json
    } else {
        args.format
    };
    match format {
        MeasureFormat::Text => output::print_documents(documents, OutputFormat::Text)?,
        MeasureFormat::Markdown => output::print_documents(documents, OutputFormat::Markdown)?,
        MeasureFormat::Csv => output::print(Measurements::of(&measured).csv()?)?,
        MeasureFormat::Json => output::print_json(&Measurements::of(&measured))?,
    }

    let are_all_ok = measured
        .iter()
        .all(|(_, own)| own.status == MeasurementStatus::Ok);
    let are_all_found = missing_addresses(&source.snapshot, &common.devices).is_empty();
    Ok((!measured.is_empty() && are_all_ok && are_all_found).into())
}
