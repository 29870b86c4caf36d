//! `clexplore check`: tells a script whether the machine has the devices that it needs.

use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, bail};
use clap::ValueEnum;
use clap::builder::RangedU64ValueParser;

use super::parse::OPERATOR_CHARACTERS;
use super::view::{CheckReport, Quorum};
use super::{Requirement, machines};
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
A requirement is NAME, !NAME or NAME OPERATOR VALUE. NAME is any property, such as a query, an
extension, fp16 or fp32-speed, or a bit such as gpu. OPERATOR is one of = != < <= > >= ~ (contains)
and !~. A value that is unknown meets neither a requirement nor its opposite, and a device that
says that it is unavailable meets none.

Examples:
  clexplore check type=gpu 'global_mem_size>=8GiB' 'version>=2.0' fp64
  clexplore check double_fp_config=fma image_format=RGBA/float/3D/write
  clexplore check 'max_work_item_sizes>=256x256x64' 'ils_with_version>=SPIR-V 1.2' 'name~h200'
  clexplore check 'fp32-speed>=50TFLOPS'                     this measures first
  clexplore check --requirements needs.txt --from pasted-report.txt
  clexplore check -d gpu --count 8 --works --format line     a node's health check
  clexplore check -d gpu --count 8 --from nodes/             a verdict for each node";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct CheckArgs {
    /// What a device must meet; it passes only if it meets all of them
    #[arg(value_name = "REQUIREMENT", required_unless_present_any = ["requirement_files", "works", "count"])]
    requirements: Vec<String>,
    /// Read more requirements from this file, which has one on each line and # comments
    #[arg(long = "requirements", value_name = "FILE")]
    requirement_files: Vec<PathBuf>,
    /// Also require that the device builds and runs a small kernel, with the right result
    #[arg(long)]
    works: bool,
    /// Check this snapshot, report or folder instead of this machine; it can be repeated, and - is standard input
    #[arg(long, value_name = "FILE|FOLDER")]
    from: Vec<PathBuf>,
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
pub(super) enum CheckFormat {
    Text,
    Line,
    Json,
}

fn device_count() -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::from(1..=u64::from(u32::MAX))
}

/// What each machine must meet.
pub(super) struct Check {
    requirements: Vec<Requirement>,
    quorum: Quorum,
}

impl Check {
    pub fn select(whole: &Snapshot, common: &Common) -> Snapshot {
        narrow(whole.clone(), &common.devices)
    }

    pub fn report<'a>(
        &self,
        whole: &Snapshot,
        selected: &'a Snapshot,
        common: &Common,
    ) -> CheckReport<'a> {
        let missing = missing_addresses(whole, &common.devices);
        CheckReport::new(
            selected,
            missing,
            &self.requirements,
            self.quorum,
            common.view(),
        )
    }
}

pub fn run(args: &CheckArgs, common: &Common) -> Outcome {
    let (words, paths) = words_and_paths(args);
    let check = Check {
        requirements: gather_requirements(args, &words)?,
        quorum: if args.every {
            Quorum::Every
        } else {
            Quorum::AtLeast(args.count)
        },
    };
    let format = match (args.quiet, common.json) {
        (true, _) => None,
        (false, true) => Some(CheckFormat::Json),
        (false, false) => Some(args.format),
    };
    match paths.as_slice() {
        [] => check_one(&check, None, format, common),
        [file] if !file.is_dir() => check_one(&check, Some(file), format, common),
        several => machines::run(&check, several, format, common),
    }
}

/// A shell turns `--from nodes/*` into one value of `--from`, and paths among the requirements.
fn words_and_paths(args: &CheckArgs) -> (Vec<String>, Vec<PathBuf>) {
    let mut words = Vec::new();
    let mut paths = args.from.clone();
    let mut awaits_value = false;
    for word in &args.requirements {
        let is_path = !args.from.is_empty()
            && !awaits_value
            && Path::new(word).exists()
            && word.parse::<Requirement>().is_err();
        awaits_value = word.trim_end().ends_with(OPERATOR_CHARACTERS);
        if is_path {
            paths.push(word.into());
        } else {
            words.push(word.clone());
        }
    }
    (words, paths)
}

/// `format` is `None` for `--quiet`.
fn check_one(
    check: &Check,
    file: Option<&Path>,
    format: Option<CheckFormat>,
    common: &Common,
) -> Outcome {
    let properties = check.requirements.iter().map(Requirement::property);
    let source = Source::open_for(file, properties, common)?;
    let selected = Check::select(&source.snapshot, common);
    let report = check.report(&source.snapshot, &selected, common);
    let Some(format) = format else {
        return Ok(report.passed.into());
    };

    source.warn_of_sample();
    source.warn_of_file();
    // The one line names failed drivers and missing devices itself.
    if format != CheckFormat::Line {
        source.warn_of_drivers();
        source.point_to_doctor();
        source.warn_of_unmatched(&common.devices);
    }
    warn_of_unheard_names(&check.requirements, &selected);
    match format {
        CheckFormat::Text => output::print_styled(&text::render_lines(&report.lines()))?,
        CheckFormat::Line => output::print(format!("{}\n", report.one_line(&source.snapshot)))?,
        CheckFormat::Json => output::print_json(&serde_json::to_value(&report)?)?,
    }
    Ok(report.passed.into())
}

fn gather_requirements(args: &CheckArgs, words: &[String]) -> anyhow::Result<Vec<Requirement>> {
    let inputs = args.requirement_files.iter().chain(&args.from);
    if inputs.filter(|path| import::is_stdin(path)).count() > 1 {
        bail!("standard input can be read only once");
    }
    let mut requirements = parse_arguments(words)?;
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
