//! The options that every command accepts. `help` says which of them each command lists.

use std::num::NonZeroUsize;
use std::time::Duration;

use clap::{ColorChoice, ValueEnum};

use crate::document::View;
use crate::snapshot::select::Selector;

const LONGEST_TIMEOUT: Duration = Duration::from_secs(24 * 60 * 60);
/// Compiling takes much longer than answering a query.
const DEFAULT_BUILD_TIMEOUT: Duration = Duration::from_secs(120);

#[derive(clap::Args)]
#[command(next_help_heading = "Common options")]
pub struct Common {
    /// Use only these devices: PLATFORM:DEVICE, PLATFORM, cpu, gpu, accelerator, fastest or part of a name
    #[arg(short, long = "device", value_name = "SELECTOR", global = true)]
    pub devices: Vec<Selector>,
    /// Show OpenCL's own CL_ names and constants, and exact numbers
    #[arg(short, long, global = true)]
    pub cl_names: bool,
    /// Show sizes in bytes instead of KiB, MiB and GiB
    #[arg(long, global = true)]
    pub bytes: bool,
    /// Print the answer as JSON
    #[arg(long, global = true)]
    pub json: bool,
    /// When to use colour; auto means on a terminal, unless NO_COLOR is set
    #[arg(long, value_name = "WHEN", default_value = "auto", global = true)]
    pub color: ColorChoice,
    /// How long to wait for a driver before giving up on it; building your kernel gets 120 unless this is given
    #[arg(long, value_name = "SECONDS", default_value = "15", value_parser = parse_timeout, global = true)]
    pub timeout: Duration,
    /// Whether `timeout` came from the command line, and is not the default.
    #[arg(skip)]
    pub timeout_was_given: bool,
    /// Use the built-in sample machine instead of this one
    #[arg(long, global = true)]
    pub demo: bool,
    /// If a report holds the output of several runs, read this one, counting from 1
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

    /// Whether `-d` cannot select before all devices are measured.
    pub fn needs_speeds(&self) -> bool {
        self.devices.iter().any(Selector::needs_speeds)
    }

    /// How long one build of the user's kernel may take.
    pub fn build_timeout(&self) -> Duration {
        if self.timeout_was_given {
            self.timeout
        } else {
            DEFAULT_BUILD_TIMEOUT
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

fn parse_timeout(text: &str) -> Result<Duration, &'static str> {
    const EXPECTED: &str = "expected more than 0 and at most 86400 seconds";
    let seconds = text.trim_end_matches('s').parse().or(Err(EXPECTED))?;
    let timeout = Duration::try_from_secs_f64(seconds).or(Err(EXPECTED))?;
    if timeout.is_zero() || timeout > LONGEST_TIMEOUT {
        return Err(EXPECTED);
    }
    Ok(timeout)
}
