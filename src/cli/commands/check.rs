use std::path::{Path, PathBuf};

use anyhow::anyhow;
use clap::builder::RangedU64ValueParser;
use serde::Serialize;

use crate::analysis::check::{self, Requirement, Support, Target};
use crate::analysis::select::narrow;
use crate::catalog::extensions;
use crate::cli::options::Common;
use crate::cli::output;
use crate::cli::source::Source;
use crate::cli::verdict::Outcome;
use crate::model::{DeviceAt, Subject};
use crate::present::check::actual;
use crate::present::{Tone, count, machine};
use crate::probe::Extent;
use crate::report::text;

const EXAMPLES: &str = "\
A requirement is NAME, !NAME or NAME OPERATOR VALUE, where NAME is a query, an extension, an OpenCL C
feature or a bit, and OPERATOR is one of = != < <= > >= ~ (contains) !~.

Examples:
  clexplore check type=gpu 'global_mem_size>=8GiB' 'version>=2.0' cl_khr_fp64
  clexplore check --count 8 'name~h200' --quiet
  clexplore check --every -d gpu error_correction_support double_fp_config=fma";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// What one and the same device must meet
    #[arg(required = true, value_name = "REQUIREMENT")]
    requirements: Vec<String>,
    /// Check this snapshot or report, or - for standard input, instead of this machine
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
    /// At least this many devices must meet them
    #[arg(long, value_name = "N", default_value = "1", value_parser = RangedU64ValueParser::<usize>::from(1..=u64::from(u32::MAX)))]
    count: usize,
    /// Every selected device must meet them
    #[arg(long, conflicts_with = "count")]
    every: bool,
    /// Answer with the exit status alone
    #[arg(short, long)]
    quiet: bool,
}

#[derive(Serialize)]
struct Judged<'a> {
    platform: usize,
    device: usize,
    name: Option<&'a str>,
    passed: bool,
    unmet: Vec<Unmet<'a>>,
    #[serde(skip)]
    line: String,
}

#[derive(Serialize)]
struct Unmet<'a> {
    requirement: &'a str,
    actual: String,
}

pub fn run(args: &Args, common: &Common) -> Outcome {
    let requirements = check::parse_all(&args.requirements).map_err(|error| {
        let names_file = args
            .requirements
            .iter()
            .any(|argument| Path::new(argument).is_file());
        anyhow!(
            "{error}{}",
            if names_file {
                " (a file goes after --from)"
            } else {
                ""
            }
        )
    })?;
    let deep = requirements
        .iter()
        .any(|it| matches!(it.target, Target::Query(id) if id.needs_kernel()));
    let source = Source::open(
        args.from.as_deref(),
        Extent {
            deep,
            ..Extent::default()
        },
        common,
    )?;
    let snapshot = if args.quiet {
        narrow(source.snapshot, &common.devices)
    } else {
        source.warn_and_select(&common.devices)
    };

    let devices: Vec<_> = snapshot
        .devices()
        .map(|at| judge(at, &requirements, common))
        .collect();
    let passing = devices.iter().filter(|device| device.passed).count();
    let needed = if args.every {
        devices.len().max(1)
    } else {
        args.count
    };
    let passed = passing >= needed;
    if args.quiet {
        return Ok(passed.into());
    }
    for requirement in &requirements {
        if let Target::Capability(name) = &requirement.target
            && extensions::find(name).is_none()
            && !snapshot
                .devices()
                .any(|at| matches!(check::support(at, name), Support::Yes(_)))
        {
            output::warn(format_args!(
                "{name} is in no registry, and no device has it; is it spelled right?"
            ));
        }
    }
    if common.json {
        output::print_json(
            &serde_json::json!({ "passed": passed, "needed": needed, "passing": passing, "devices": devices }),
        )?;
        return Ok(passed.into());
    }

    let mut lines = Vec::new();
    for device in &devices {
        let mark = if device.passed {
            Tone::Good.of("✓ ")
        } else {
            Tone::Bad.of("✗ ")
        };
        lines.push(vec![mark, Tone::Plain.of(&*device.line)]);
        let unmet = |it: &Unmet| {
            vec![Tone::Plain.of(format!("    fails {}: {}", it.requirement, it.actual))]
        };
        lines.extend(device.unmet.iter().map(unmet));
    }
    if !passed && !devices.is_empty() {
        lines.push(vec![Tone::Bad.of(format!(
            "{passing} of {} passed; {needed} needed",
            count(devices.len(), "device")
        ))]);
    }
    output::print_styled(&text::render_lines(&lines))?;
    Ok(passed.into())
}

fn judge<'a>(at: DeviceAt<'a>, requirements: &'a [Requirement], common: &Common) -> Judged<'a> {
    let unmet = requirements
        .iter()
        .filter(|requirement| !requirement.is_met_by(at));
    let unmet: Vec<_> = unmet
        .map(|it| Unmet {
            requirement: &it.text,
            actual: actual(it, at, common.view()),
        })
        .collect();
    Judged {
        platform: at.platform.index,
        device: at.device.index,
        name: at.device.name(),
        passed: unmet.is_empty(),
        unmet,
        line: machine::device_line(at),
    }
}
