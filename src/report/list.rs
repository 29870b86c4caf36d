//! `clexplore list`: a line for each platform, each device and each driver that failed.

use std::path::PathBuf;

use clap::ValueEnum;

use super::clinfo;
use super::show::view;
use crate::catalog::{QueryId, query};
use crate::command::options::Common;
use crate::command::output;
use crate::command::source::Source;
use crate::command::verdict::Outcome;
use crate::document::text;
use crate::import::json;
use crate::probe::Extent;

/// What the JSON form holds of each platform and device.
const LISTED: [QueryId; 3] = [
    query!("CL_PLATFORM_NAME"),
    query!("CL_DEVICE_NAME"),
    query!("CL_DEVICE_TYPE"),
];

#[derive(clap::Args)]
pub struct ListArgs {
    /// Read this snapshot or report instead of this machine; - is standard input
    file: Option<PathBuf>,
    /// The form of the list; clinfo is that of `clinfo -l`, and raw that of `clinfo -l --raw`
    #[arg(long, default_value = "text")]
    format: ListFormat,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum ListFormat {
    Text,
    Clinfo,
    Raw,
    Json,
}

pub fn run(args: &ListArgs, common: &Common) -> Outcome {
    let format = if common.json {
        ListFormat::Json
    } else {
        args.format
    };
    let source = Source::open(args.file.as_deref(), Extent::default(), common)?;
    // The text has lines of its own for the sample and for each failed driver.
    if format == ListFormat::Text {
        source.warn_of_file();
    } else {
        source.warn();
    }
    let snapshot = source.select(&common.devices);
    match format {
        ListFormat::Text => {
            let lines = view::list(&snapshot, common.view());
            output::print_styled(&text::render_lines(&lines))?;
        }
        ListFormat::Clinfo | ListFormat::Raw => {
            let is_raw = format == ListFormat::Raw;
            output::print(clinfo::list(&snapshot, is_raw))?;
        }
        ListFormat::Json => {
            let excerpt = snapshot.excerpt(|id| LISTED.contains(&id));
            output::print(json::write_excerpt(excerpt))?;
        }
    }
    source.point_to_doctor();
    let has_platforms = !snapshot.platforms.is_empty();
    Ok(has_platforms.into())
}
