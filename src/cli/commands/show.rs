use std::path::{Path, PathBuf};

use clap::ValueEnum;

use crate::analysis::redact::redact;
use crate::catalog::{QueryId, names};
use crate::cli::options::{Common, OutputFormat};
use crate::cli::output;
use crate::cli::source::Source;
use crate::cli::verdict::{Outcome, Verdict};
use crate::files::json;
use crate::model::Snapshot;
use crate::present::View;
use crate::present::show::{self, Contents};
use crate::probe::{self, Extent};
use crate::report::{clinfo, csv};

const EXAMPLES: &str = "\
Examples:
  clexplore show --brief -d gpu
  clexplore show --deep --redact --format markdown > report.md
  clexplore show --prop work-group --prop fp16 pasted.txt";

#[derive(clap::Args, Default)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A snapshot or a report, or - for standard input [default: this machine]
    file: Option<PathBuf>,
    /// A short card for each device
    #[arg(long, conflicts_with = "all")]
    brief: bool,
    /// Also list what does not apply, and try the queries that a driver does not advertise
    #[arg(short, long)]
    all: bool,
    /// Also create a context, for the image formats and a real kernel's work-group size multiple
    #[arg(long)]
    deep: bool,
    /// Only the attributes whose name or label holds this text
    #[arg(long = "prop", value_name = "TEXT")]
    props: Vec<String>,
    /// Remove host and user names, home paths and UUIDs
    #[arg(long)]
    redact: bool,
    /// The form of the report; raw is that of `clinfo --raw`
    #[arg(long, default_value = "text")]
    format: ShowFormat,
}

#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
enum ShowFormat {
    #[default]
    Text,
    #[value(alias = "md")]
    Markdown,
    Csv,
    Raw,
    Json,
}

pub fn run(args: &Args, common: &Common) -> Outcome {
    show(args.file.as_deref(), args, common)
}

pub fn show(file: Option<&Path>, args: &Args, common: &Common) -> Outcome {
    let format = if common.json {
        ShowFormat::Json
    } else {
        args.format
    };
    let contents = Contents {
        brief: args.brief,
        all: args.all,
        deep: args.deep,
        props: args.props.clone(),
    };
    let extent = Extent {
        deep: contents.needs_context(),
        unadvertised: args.all,
        ..Extent::default()
    };
    let mut source = Source::open(file, extent, common)?;
    if args.redact {
        // The names to remove are among the host's facts.
        let host = source.snapshot.host.take().or_else(|| {
            source
                .is_live
                .then(|| probe::host::gather(&source.snapshot))
        });
        source.snapshot = redact(&Snapshot {
            host,
            ..source.snapshot
        });
    }
    if !matches!(format, ShowFormat::Text | ShowFormat::Markdown) {
        source.warn_of_sample();
    }
    source.warn_of_file();
    source.warn_of_drivers();
    let snapshot = source.select(&common.devices);
    // `show --json FILE` gives the file back whole, so an excerpt of it is not held to `--deep` either.
    let is_asked_for = |id| contents.names_query(id);
    let has_answer = match contents.props.is_empty() {
        true => !snapshot.platforms.is_empty(),
        false => contents.parts(&snapshot, View::API).next().is_some(),
    };

    match format {
        ShowFormat::Json if contents.is_whole() => output::print(json::write(&snapshot))?,
        ShowFormat::Json => output::print(json::write_excerpt(snapshot.excerpt(is_asked_for)))?,
        ShowFormat::Raw => output::print(clinfo::raw(
            &snapshot,
            &contents,
            contents.is_whole() && common.devices.is_empty(),
        ))?,
        ShowFormat::Csv => {
            output::print(csv::header()?)?;
            contents
                .parts(&snapshot, View::API)
                .try_for_each(|part| output::print(csv::records(&part)?))?;
        }
        ShowFormat::Text | ShowFormat::Markdown if has_answer => {
            let format = if format == ShowFormat::Text {
                OutputFormat::Text
            } else {
                OutputFormat::Markdown
            };
            output::print_documents(
                show::report(&snapshot, &contents, common.view()).map(Ok),
                format,
            )?;
        }
        ShowFormat::Text | ShowFormat::Markdown => {}
    }
    if !has_answer && !snapshot.platforms.is_empty() {
        let anywhere = Contents {
            brief: false,
            ..contents.clone()
        };
        match QueryId::all().any(|id| anywhere.names_query(id)) {
            true => {
                output::note("--prop matches nothing in this report; --all and --deep show more")
            }
            false => output::note(names::unknown(
                "attribute",
                &contents.props.join("' or '"),
                QueryId::all_names(),
            )),
        }
    }
    source.point_to_doctor();
    Ok(Verdict::from(has_answer))
}
