use std::path::PathBuf;

use anyhow::anyhow;
use serde::Serialize;

use crate::catalog::{QueryId, Scope, names};
use crate::cli::options::Common;
use crate::cli::output;
use crate::cli::source::Source;
use crate::cli::verdict::Outcome;
use crate::model::{Answer, Failure, Subject, Value};
use crate::present::{Text, View, machine, notes, values};
use crate::probe::Extent;

const EXAMPLES: &str = "\
Examples:
  N=$(clexplore get max-compute-units -d gpu)
  clexplore get CL_DRIVER_VERSION node17.json";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A query, in any letter case, with - or _, with or without CL_DEVICE_
    name: String,
    /// A snapshot or a report, or - for standard input [default: this machine]
    file: Option<PathBuf>,
}

#[derive(Serialize)]
struct Line<'a> {
    platform: usize,
    device: Option<usize>,
    value: Option<&'a Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    failure: Option<&'a Failure>,
}

pub fn run(args: &Args, common: &Common) -> Outcome {
    let id = names::find_query(&args.name)
        .ok_or_else(|| anyhow!(names::unknown("query", &args.name, QueryId::all_names())))?;
    let source = Source::open(
        args.file.as_deref(),
        Extent {
            deep: id.needs_kernel(),
            ..Extent::default()
        },
        common,
    )?;
    let snapshot = source.warn_and_select(&common.devices);

    let subjects: Vec<(usize, Option<usize>, &dyn Subject)> = match id.scope() {
        Scope::Platform => snapshot
            .platforms
            .iter()
            .map(|it| (it.index, None, it as _))
            .collect(),
        Scope::Device => snapshot
            .devices()
            .map(|at| (at.platform.index, Some(at.device.index), at.device as _))
            .collect(),
    };
    let mut lines = Vec::new();
    for (platform, device, subject) in subjects {
        let why_none = match subject.answer(id) {
            Answer::Value(_) => None,
            Answer::DoesNotApply(unmet) => Some(format!(
                "{}: {}",
                values::NOT_SUPPORTED,
                notes::reason(id, unmet)
            )),
            answer => Some(View::PLAIN.answer(id, answer).text.to_string()),
        };
        if let Some(why) = why_none {
            let address = device.map_or(platform.to_string(), |device| {
                format!("{platform}:{device}")
            });
            output::note(format_args!(
                "{address} {}: {}: {why}",
                machine::name(subject),
                id.name
            ));
        }
        lines.push(Line {
            platform,
            device,
            value: subject.value(id),
            failure: subject.failures().get(id),
        });
    }

    if common.json {
        output::print_json(&serde_json::json!({ "name": id.name, "values": lines }))?;
    } else if lines.iter().any(|line| line.value.is_some()) {
        // An empty line for a device without the value keeps the others in their places.
        let bare = |line: &Line| {
            line.value
                .map(|value| values::bare(id, value, common.cl_names))
                .unwrap_or_default()
        };
        output::print(
            lines
                .iter()
                .map(|line| format!("{}\n", Text::from(bare(line))))
                .collect::<String>(),
        )?;
    }
    Ok((!lines.is_empty() && lines.iter().all(|line| line.value.is_some())).into())
}
