//! `clexplore show`: prints a report on the platforms and devices, in one of several formats.

use std::path::{Path, PathBuf};

use clap::ValueEnum;

use super::view;
use super::view::Contents;
use crate::catalog::{QueryId, names};
use crate::command::options::{Common, OutputFormat};
use crate::command::source::Source;
use crate::command::verdict::{Outcome, Verdict};
use crate::command::{output, redaction};
use crate::import::json;
use crate::probe::Extent;
use crate::report::{clinfo, csv};
use crate::snapshot::Snapshot;

const EXAMPLES: &str = "\
Examples:
  clexplore show --brief -d gpu
  clexplore show --deep --redact --format markdown > report.md
  clexplore show --prop work-group --prop fp16 pasted.txt";

#[derive(clap::Args, Default)]
#[command(after_help = EXAMPLES)]
pub struct ShowArgs {
    /// Read this snapshot or report instead of this machine; - is standard input
    file: Option<PathBuf>,
    /// Print only the main limits of each device
    #[arg(long, conflicts_with = "all")]
    brief: bool,
    /// Also list what does not apply, and try the queries that a driver does not advertise
    #[arg(short, long)]
    all: bool,
    /// Also list the image formats, and build a kernel to learn its preferred work-group size multiple
    #[arg(long)]
    deep: bool,
    /// Print only the attributes whose name or label contains this text
    #[arg(long = "prop", value_name = "TEXT")]
    props: Vec<String>,
    /// Remove the names of users and hosts, private folders, UUIDs, and IP and MAC addresses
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

pub fn run(args: &ShowArgs, common: &Common) -> Outcome {
    if args.redact {
        redaction::begin();
    }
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
    let mut source = Source::open(args.file.as_deref(), extent, common)?;
    if args.redact {
        source.redact();
    }
    // Text and Markdown say in their first line that they show the sample.
    if !matches!(format, ShowFormat::Text | ShowFormat::Markdown) {
        source.warn_of_sample();
    }
    source.warn_of_file();
    source.warn_of_drivers();

    let snapshot = source.select(&common.devices);
    let has_answer = if contents.props.is_empty() {
        !snapshot.platforms.is_empty()
    } else {
        contents.parts(&snapshot).next().is_some()
    };
    match format {
        ShowFormat::Json => print_json(&snapshot, &contents)?,
        ShowFormat::Csv => print_csv(&snapshot, &contents)?,
        ShowFormat::Raw => {
            let is_whole_machine = contents.is_whole() && common.devices.is_empty();
            output::print(clinfo::raw(&snapshot, &contents, is_whole_machine))?;
        }
        ShowFormat::Text | ShowFormat::Markdown if !has_answer => {}
        ShowFormat::Text => print_report(&snapshot, &contents, OutputFormat::Text, common)?,
        ShowFormat::Markdown => print_report(&snapshot, &contents, OutputFormat::Markdown, common)?,
    }
    if !has_answer && !snapshot.platforms.is_empty() {
        explain_unmatched_props(&contents);
    }
    source.point_to_doctor();
    Ok(Verdict::from(has_answer))
}

/// Prints what `show` prints when it has no option of its own.
pub fn show_whole(file: Option<&Path>, common: &Common) -> Outcome {
    let args = ShowArgs {
        file: file.map(Path::to_owned),
        ..ShowArgs::default()
    };
    run(&args, common)
}

fn print_report(
    snapshot: &Snapshot,
    contents: &Contents,
    format: OutputFormat,
    common: &Common,
) -> anyhow::Result<()> {
    let documents = view::report(snapshot, contents, common.view());
    output::print_documents(documents.map(Ok), format)
}

/// `show --json FILE` gives the file back whole, so an excerpt of it does not depend on `--deep` either.
fn print_json(snapshot: &Snapshot, contents: &Contents) -> anyhow::Result<()> {
    if contents.is_whole() {
        return output::print(json::write(snapshot));
    }
    let excerpt = snapshot.excerpt(|id| contents.names_query(id));
    output::print(json::write_excerpt(excerpt))
}

fn print_csv(snapshot: &Snapshot, contents: &Contents) -> anyhow::Result<()> {
    output::print(csv::header()?)?;
    for part in contents.parts(snapshot) {
        output::print(csv::records(&part)?)?;
    }
    Ok(())
}

/// Tells a query that these devices lack from a name that no query has.
fn explain_unmatched_props(contents: &Contents) {
    let in_full_report = Contents {
        brief: false,
        ..contents.clone()
    };
    if QueryId::all().any(|id| in_full_report.names_query(id)) {
        output::note("--prop matches nothing in this report; --all and --deep show more");
    } else {
        let typed = contents.props.join("' or '");
        output::note(names::unknown("attribute", &typed, QueryId::all_names()));
    }
}
