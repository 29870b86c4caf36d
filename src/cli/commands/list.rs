use std::path::PathBuf;

use clap::ValueEnum;

use crate::catalog::query;
use crate::cli::options::Common;
use crate::cli::output;
use crate::cli::source::Source;
use crate::cli::verdict::Outcome;
use crate::files::json;
use crate::present::show;
use crate::probe::Extent;
use crate::report::{clinfo, text};

#[derive(clap::Args)]
pub struct Args {
    /// A snapshot or a report, or - for standard input [default: this machine]
    file: Option<PathBuf>,
    /// The form of the list; clinfo and raw are those of `clinfo -l` and `clinfo -l --raw`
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

pub fn run(args: &Args, common: &Common) -> Outcome {
    let format = if common.json {
        ListFormat::Json
    } else {
        args.format
    };
    let source = Source::open(args.file.as_deref(), Extent::default(), common)?;
    // Our own list has lines for the sample and for each failed driver.
    if format == ListFormat::Text {
        source.warn_of_file()
    } else {
        source.warn()
    }
    let snapshot = source.select(&common.devices);
    match format {
        ListFormat::Text => {
            output::print_styled(&text::render_lines(&show::list(&snapshot, common.view())))?
        }
        ListFormat::Clinfo | ListFormat::Raw => {
            output::print(clinfo::list(&snapshot, format == ListFormat::Raw))?
        }
        ListFormat::Json => {
            let listed = [
                query!("CL_PLATFORM_NAME"),
                query!("CL_DEVICE_NAME"),
                query!("CL_DEVICE_TYPE"),
            ];
            output::print(json::write_excerpt(
                snapshot.excerpt(|id| listed.contains(&id)),
            ))?;
        }
    }
    source.point_to_doctor();
    Ok((!snapshot.platforms.is_empty()).into())
}
