//! `clexplore check`: tells a script whether the machine has the devices that it needs.

use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, bail};
use clap::ValueEnum;
use clap::builder::RangedU64ValueParser;

use super::Requirement;
use super::view::{CheckReport, Quorum};
use crate::command::options::Common;
use crate::command::source::Source;
use crate::command::verdict::Outcome;
use crate::command::{output, source};
use crate::document::text;
use crate::snapshot::Snapshot;
use crate::snapshot::select::{missing_addresses, narrow};
use crate::{check, import};

const FILE_LIMIT_MIB: u64 = 1;

const EXAMPLES: &str = "\
A requirement is NAME, !NAME or NAME OPERATOR VALUE. NAME is a query, an extension, an OpenCL C
feature, a bit or image_format. OPERATOR is one of = != < <= > >= ~ (contains) and !~.
A value that is unknown meets neither a requirement nor its opposite.

Examples:
  clexplore check type=gpu 'global_mem_size>=8GiB' 'version>=2.0' cl_khr_fp64
  clexplore check double_fp_config=fma image_format=RGBA/float/3D/write
  clexplore check --requirements needs.txt --from pasted-report.txt
  clexplore check -d gpu --count 8 --works --format line     a node's health check";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct CheckArgs {
    /// What a device must meet; it passes only if it meets all of them
    #[arg(value_name = "REQUIREMENT", required_unless_present_any = ["requirement_files", "works"])]
    requirements: Vec<String>,
    /// Read more requirements from this file, which has one on each line and # comments
    #[arg(long = "requirements", value_name = "FILE")]
    requirement_files: Vec<PathBuf>,
    /// Also require that the device builds and runs a small kernel, with the right result
    #[arg(long)]
    works: bool,
    /// Check this snapshot or report instead of this machine; - is standard input
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
    /// Require that at least this many devices pass
    #[arg(long, value_name = "N", default_value = "1", value_parser = device_count())]
    count: usize,
    /// Require that every selected device passes
    #[arg(long, conflicts_with = "count")]
    every: bool,
    /// Print nothing, and answer with the exit status alone
    #[arg(short, long)]
    quiet: bool,
    /// The form of the answer; line gives the verdict and its reason in one line
    #[arg(long, default_value = "text")]
    format: CheckFormat,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum CheckFormat {
    Text,
    Line,
    Json,
}

fn device_count() -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::from(1..=u64::from(u32::MAX))
}

pub fn run(args: &CheckArgs, common: &Common) -> Outcome {
    let requirements = gather_requirements(args)?;
    let properties = requirements.iter().map(Requirement::property);
    let source = Source::open_for(args.from.as_deref(), properties, common)?;
    let selected = narrow(source.snapshot.clone(), &common.devices);
    let missing = missing_addresses(&source.snapshot, &common.devices);
    let quorum = if args.every {
        Quorum::Every
    } else {
        Quorum::AtLeast(args.count)
    };
    let report = CheckReport::new(&selected, missing, &requirements, quorum, common.view());
    if args.quiet {
        return Ok(report.passed.into());
    }

    let format = if common.json {
        CheckFormat::Json
    } else {
        args.format
    };
    source.warn_of_sample();
    source.warn_of_file();
    // The one line names failed drivers and missing devices itself.
    if format != CheckFormat::Line {
        source.warn_of_drivers();
        source.point_to_doctor();
        source.warn_of_unmatched(&common.devices);
    }
    warn_of_unheard_names(&requirements, &selected);
    match format {
        CheckFormat::Text => output::print_styled(&text::render_lines(&report.lines()))?,
        CheckFormat::Line => output::print(format!("{}\n", report.one_line(&source.snapshot)))?,
        CheckFormat::Json => output::print_json(&serde_json::to_value(&report)?)?,
    }
    Ok(report.passed.into())
}

fn gather_requirements(args: &CheckArgs) -> anyhow::Result<Vec<Requirement>> {
    let inputs = args.requirement_files.iter().chain(&args.from);
    if inputs.filter(|path| import::is_stdin(path)).count() > 1 {
        bail!("standard input can be read only once");
    }
    let mut requirements = parse_arguments(&args.requirements)?;
    for path in &args.requirement_files {
        let from_file = read_requirements(path).with_context(|| {
            format!("cannot read the requirements in {}", source::name_of(path))
        })?;
        requirements.extend(from_file);
    }
    if args.works {
        requirements.push(Requirement::self_test());
    }
    Ok(requirements)
}

fn parse_arguments(arguments: &[String]) -> anyhow::Result<Vec<Requirement>> {
    check::parse_all(arguments).map_err(|error| {
        if arguments.iter().any(|word| Path::new(word).is_file()) {
            anyhow!("{error} (a report goes after --from, and a file of requirements after --requirements)")
        } else {
            error.into()
        }
    })
}

fn read_requirements(path: &Path) -> anyhow::Result<Vec<Requirement>> {
    let bytes = import::read_bytes(path, FILE_LIMIT_MIB)?;
    Ok(check::parse_file(&import::decode(&bytes))?)
}

/// Drivers have extensions that no registry lists, so such a name is accepted. It may be a slip, though.
fn warn_of_unheard_names(requirements: &[Requirement], selected: &Snapshot) {
    for requirement in requirements {
        let property = requirement.property();
        let has_it = |at| property.answer(at).yes_or_no() == Some(true);
        if property.is_unheard_of() && !selected.devices().any(has_it) {
            let name = property.key();
            output::warn(format_args!(
                "{name} is not in the Khronos registry, and no device has it. Is it spelled correctly?"
            ));
        }
    }
}
