//! `clexplore build`: tells whether the user's kernels build on each device, and what they need.

mod includes;
pub mod program;

use std::path::PathBuf;
use std::time::Duration;

use anyhow::bail;

use self::program::{BuildJob, CompilerArgs, UserProgram};
use super::view::json::{BuildSubject, BuildsJson};
use super::view::{build_document, first_error, log_lines, macros_document, verdict};
use super::{DeviceBuild, IdenticalDevices, macros};
use crate::command::options::{Common, OutputFormat};
use crate::command::output;
use crate::command::output::Status;
use crate::command::source::Source;
use crate::command::verdict::Outcome;
use crate::document::{Block, Tone, count};
use crate::kernels;
use crate::probe::{BuildLimits, Cancellation, Extent};
use crate::snapshot::select::missing_addresses;
use crate::snapshot::{BuildStatus, DeviceAt, Snapshot};

const EXAMPLES: &str = "\
No kernel is run. The exit status is 1 if a build fails, or a kernel is over a
limit of its device and so can never launch.

Examples:
  clexplore build blur.cl
  clexplore build blur.cl -d gpu -I include -D RADIUS=4 --options '-cl-std=CL3.0 -Werror'
  clexplore build kernels/*.cl module.spv
  clexplore build --macros          which extension and feature macros each compiler defines";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct BuildArgs {
    /// Files of OpenCL C or SPIR-V, or - for standard input
    #[arg(value_name = "FILE", required_unless_present = "macros")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    compiler: CompilerArgs,
    /// Build no file, and show which extension and feature macros each compiler defines
    #[arg(long, conflicts_with_all = ["files", "include_folders", "definitions"])]
    macros: bool,
    /// The form of the report
    #[arg(long, default_value = "text")]
    format: OutputFormat,
}

pub fn run(args: &BuildArgs, common: &Common) -> Outcome {
    if common.demo {
        bail!("`build` needs this machine's compilers, so it cannot use the sample");
    }
    let read = |file: &PathBuf| UserProgram::read(file, &args.compiler);
    let programs: Vec<_> = args.files.iter().map(read).collect::<Result<_, _>>()?;
    let jobs = programs.iter().map(|program| &program.job);
    let mut inputs: Vec<_> = jobs.map(BuildInput::Program).collect();
    inputs.extend(args.macros.then_some(BuildInput::Macros(&args.compiler)));
    build_and_print(&inputs, args.format, common)
}

/// The user's program, or a generated one that shows which macros a compiler defines.
pub enum BuildInput<'a> {
    Program(&'a BuildJob),
    Macros(&'a CompilerArgs),
}

impl BuildInput<'_> {
    fn subject(&self) -> BuildSubject<'_> {
        match self {
            Self::Program(job) => BuildSubject::File(job.file_name()),
            Self::Macros(_) => BuildSubject::Macros,
        }
    }
}

pub fn build_and_print(inputs: &[BuildInput], format: OutputFormat, common: &Common) -> Outcome {
    let source = Source::open(None, Extent::default(), common)?;
    let machine = &source.snapshot;
    let selected = source.warn_and_select(&common.devices);
    let groups = kernels::group_identical(selected.devices());
    let format = common.format(format);
    let names_files = inputs.len() > 1 && format != OutputFormat::Json && !groups.is_empty();

    let mut all_results = Vec::new();
    let mut failed_files = Vec::new();
    for input in inputs {
        let results = build_with_progress(input, machine, groups.clone(), common.build_timeout());
        let file = match input.subject() {
            BuildSubject::File(name) => name,
            BuildSubject::Macros => "",
        };
        if format != OutputFormat::Json {
            print_results(&results, input.subject(), names_files, format, common)?;
        }
        if names_files {
            output::print("\n")?;
        }
        if !results.iter().all(DeviceBuild::can_launch) {
            failed_files.push(file);
        }
        all_results.push(results);
    }

    if format == OutputFormat::Json {
        let mut json = BuildsJson::default();
        for (results, input) in all_results.iter().zip(inputs) {
            json.add(results, input.subject());
        }
        output::print_json(&json)?;
    } else if names_files {
        output::print_document(&[verdict(inputs.len(), &failed_files)], format)?;
    }
    let all_found = missing_addresses(machine, &common.devices).is_empty();
    Ok((!groups.is_empty() && failed_files.is_empty() && all_found).into())
}

/// The results are in the order of the devices.
fn build_with_progress<'a>(
    input: &BuildInput,
    machine: &Snapshot,
    groups: Vec<IdenticalDevices<'a>>,
    timeout: Duration,
) -> Vec<DeviceBuild<'a>> {
    let total = count(groups.len(), "device");
    let mut status = Status::default();
    let mut show_progress = |done: usize| status.show(format!("building: {done} of {total} done"));
    show_progress(0);

    let limits = BuildLimits {
        timeout,
        cancellation: Cancellation::default(),
    };
    let mut results = Vec::new();
    let on_built = |result| {
        results.push(result);
        show_progress(results.len());
    };
    match input {
        BuildInput::Program(job) => job.run(machine, groups, &limits, on_built),
        BuildInput::Macros(compiler) => {
            let options = compiler.options();
            let request_for = |at: DeviceAt| macros::request(at.device, &options);
            program::build_each(machine, groups, request_for, &limits, on_built);
        }
    }
    results.sort_by_key(|result| {
        let first = result.devices.first;
        (first.platform.index, first.device.index)
    });
    results
}

fn print_results(
    results: &[DeviceBuild],
    subject: BuildSubject,
    names_file: bool,
    format: OutputFormat,
    common: &Common,
) -> anyhow::Result<()> {
    for (position, result) in results.iter().enumerate() {
        if position > 0 {
            output::print("\n")?;
        }
        let mut blocks = match subject {
            BuildSubject::File(name) => {
                build_document(result, names_file.then_some(name), common.view())
            }
            BuildSubject::Macros => macros_document(result),
        };
        let is_about_our_own_source =
            subject == BuildSubject::Macros && result.build.status == BuildStatus::Ok;
        let mut log = if is_about_our_own_source {
            Vec::new()
        } else {
            log_lines(&result.build)
        };
        let same_log = results[..position]
            .iter()
            .find(|earlier| earlier.build.log == result.build.log);

        if let Some(earlier) = same_log.filter(|_| !log.is_empty()) {
            let remark = format!(
                "The log is the same as that of {}.",
                earlier.devices.first.address()
            );
            blocks.push(Block::Paragraph(Tone::Faint.of(remark)));
            log.clear();
        } else if subject != BuildSubject::Macros {
            blocks.extend(first_error(&result.build));
        }
        if format == OutputFormat::Markdown && !log.is_empty() {
            blocks.push(Block::Code(std::mem::take(&mut log)));
        }
        output::print_document(&blocks, format)?;
        if !log.is_empty() {
            // Editors look for a file's name at the very start of a line, so this is not indented.
            let lines: String = log.iter().map(|line| format!("{line}\n")).collect();
            output::print(format!("\n{lines}"))?;
        }
    }
    Ok(())
}
