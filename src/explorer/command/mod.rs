//! The command without a name, which runs the explorer.
//!
//! This file opens the sources. `event_loop` feeds the explorer with events, `tasks` starts what the
//! explorer asks for, and `background` and `files` hold the work that then runs on other threads.

mod background;
mod event_loop;
mod events;
mod files;
mod kernel_loop;
mod live;
mod tasks;

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::bail;
use clap::ArgGroup;

use self::kernel_loop::KernelLoop;
use super::builds::Builds;
use super::sources::FEW_FILES;
use super::{App, OpenedSource, Sources, Theme};
use crate::command::batch::Batch;
use crate::command::options::{Common, OutputFormat};
use crate::command::verdict::{Outcome, Verdict};
use crate::command::{output, source};
use crate::document::Block;
use crate::import;
use crate::kernels::command;
use crate::kernels::command::BuildInput;
use crate::kernels::command::program::CompilerArgs;
use crate::report::show;

#[derive(clap::Args)]
#[group(id = "explore")]
#[command(group(compiler_options_need_a_kernel()))]
pub struct ExploreArgs {
    /// Snapshots, reports or folders of them, or - for standard input [default: this machine]
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Open this machine too, beside the files
    #[arg(long)]
    here: bool,
    /// Leave the mouse to the terminal, for selecting text
    #[arg(long)]
    no_mouse: bool,
    /// Build these OpenCL C or SPIR-V files on each device, again at each save, and show their kernels; -I, -D and --options apply to them
    #[arg(long, value_name = "FILE", num_args = 1..)]
    kernel: Vec<PathBuf>,
    #[command(flatten)]
    compiler: CompilerArgs,
}

fn compiler_options_need_a_kernel() -> ArgGroup {
    ArgGroup::new("compiler")
        .args(["include_folders", "definitions", "options"])
        .multiple(true)
        .requires("kernel")
}

pub fn run(args: &ExploreArgs, common: &Common) -> Outcome {
    let batch = Batch::collect(&args.files)?;
    let kernels = open_kernel_files(args, common)?;
    let jobs = kernels.jobs();
    let is_dumb_terminal = std::env::var_os("TERM").is_some_and(|term| term == "dumb");
    if !io::stdout().is_terminal() || common.json || is_dumb_terminal {
        let inputs: Vec<_> = jobs.iter().map(BuildInput::Program).collect();
        return match inputs.as_slice() {
            [] => print(args, &batch, common),
            inputs => command::build_and_print(inputs, OutputFormat::Text, common),
        };
    }

    let mut sources = open_sources(args, &batch, common)?;
    if let Some(source) = sources.this_machine().filter(|_| !jobs.is_empty()) {
        let files = jobs.iter().map(|job| job.file_name());
        sources.builds = Some(Arc::new(Builds::new(files, source)));
    }
    let theme = Theme {
        colors: output::uses_colors(),
    };
    crossterm::style::force_color_output(theme.colors);
    let app = App::new(sources, common.view(), theme, common.devices.clone());
    event_loop::run(app, batch, kernels, common, !args.no_mouse)?;
    Ok(Verdict::Yes)
}

fn open_kernel_files(args: &ExploreArgs, common: &Common) -> anyhow::Result<KernelLoop> {
    if !args.kernel.is_empty() && (common.demo || !args.files.is_empty()) {
        bail!("--kernel needs this machine's compilers, so it cannot use a report or the sample");
    }
    KernelLoop::open(&args.kernel, &args.compiler, common.build_timeout())
}

fn open_sources(args: &ExploreArgs, batch: &Batch, common: &Common) -> anyhow::Result<Sources> {
    let paths: Vec<PathBuf> = batch.files.iter().map(|file| file.path.clone()).collect();
    let mut list = Vec::new();
    for file in &batch.files {
        let name = match paths.len() {
            ..=FEW_FILES => source::short_name(&file.path, &paths),
            _ => file.host.clone(),
        };
        list.push(OpenedSource::file(name, file.host.clone()));
    }
    if common.demo {
        list.push(OpenedSource::sample(import::sample()?));
    }
    if list.is_empty() || args.here {
        list.push(OpenedSource::this_machine(source::THIS_MACHINE));
    }
    let (batch, run) = (batch.without_pipes(), common.run);
    let read_again = move |position: usize| {
        let result = batch.files[position].read(run);
        result.map_err(|error| format!("{error:#}"))
    };
    Ok(Sources::new(list, Box::new(read_again)))
}

/// Without a terminal, prints what `show` prints, for each file.
fn print(args: &ExploreArgs, batch: &Batch, common: &Common) -> Outcome {
    let has_folder = args.files.iter().any(|path| path.is_dir());
    if args.files.len() < 2 && !has_folder {
        return show::command::show_whole(args.files.first().map(PathBuf::as_path), common);
    }
    if common.json {
        bail!("--json prints one snapshot; give one file");
    }
    let mut verdict = Verdict::No;
    for file in &batch.without_pipes().files {
        let title = Block::title(format!("==> {} <==", file.name));
        output::print_document(&[title], OutputFormat::Text)?;
        // A folder can hold anything, so what it holds is checked before it is shown.
        if has_folder && let Err(error) = file.read(common.run) {
            output::warn(format!("{error:#}"));
        } else if show::command::show_whole(Some(&file.path), common)? == Verdict::Yes {
            verdict = Verdict::Yes;
        }
    }
    Ok(verdict)
}
