//! The options that every command accepts.

use std::num::NonZeroUsize;
use std::time::Duration;

use clap::{ColorChoice, ValueEnum};

use crate::analysis::select::Selector;
use crate::present::View;

const LONGEST_TIMEOUT: Duration = Duration::from_secs(24 * 60 * 60);

#[derive(clap::Args)]
#[command(next_help_heading = "Common options")]
pub struct Common {
    /// Only these devices: P:D, P, cpu, gpu, accelerator or part of a name
    #[arg(short, long = "device", value_name = "SELECTOR", global = true)]
    pub devices: Vec<Selector>,
    /// Show CL_ names and constants, and exact numbers
    #[arg(short, long, global = true)]
    pub cl_names: bool,
    /// Show sizes in bytes
    #[arg(long, global = true)]
    pub bytes: bool,
    /// Print JSON
    #[arg(long, global = true)]
    pub json: bool,
    /// When to use colour
    #[arg(long, value_name = "WHEN", default_value = "auto", global = true)]
    pub color: ColorChoice,
    /// How long to wait for a driver
    #[arg(long, value_name = "SECONDS", default_value = "15", value_parser = seconds, global = true)]
    pub timeout: Duration,
    /// Use the built-in sample in place of this machine
    #[arg(long, global = true)]
    pub demo: bool,
    /// Read this run of a report that holds several, counting from 1
    #[arg(long, value_name = "N", global = true)]
    pub run: Option<NonZeroUsize>,
}

/// The forms of a report that is a document.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub enum OutputFormat {
    #[default]
    Text,
    #[value(alias = "md")]
    Markdown,
    Json,
}

impl Common {
    pub fn view(&self) -> View {
        View {
            api: self.cl_names,
            exact_sizes: self.cl_names || self.bytes,
        }
    }

    /// `--json` is short for `--format json`.
    pub fn format(&self, chosen: OutputFormat) -> OutputFormat {
        if self.json {
            OutputFormat::Json
        } else {
            chosen
        }
    }
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text
        .trim_end_matches('s')
        .parse()
        .ok()
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    seconds
        .filter(|it| !it.is_zero() && *it <= LONGEST_TIMEOUT)
        .ok_or("expected more than 0 and at most 86400 seconds")
}
