//! The flags of clinfo and oclinfo, and the commands that they stand for.

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::bail;
use clap::{Command, CommandFactory};

use super::args::Cli;
use super::options::Common;
use super::output;
use super::source::Source;
use super::verdict::{Outcome, Verdict};
use crate::files::foreign::oclinfo::{self, Layout};
use crate::present::Text;
use crate::probe::Extent;

/// The hidden command that oclinfo's flags stand for.
pub const OCLINFO: &str = "__oclinfo";

/// In rising order: the last that any flag asks for is run.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Intent {
    Explore,
    Show,
    Raw,
    List,
    Oclinfo,
}

/// Their spellings, what they ask for, and the flags that replace them.
const FLAGS: &[(&[&str], Intent, &[&str])] = &[
    (&["-np", "--num-platforms"], Intent::Oclinfo, &[]),
    (
        &["-nd", "--num-devices"],
        Intent::Oclinfo,
        &["--device-counts"],
    ),
    (
        &["-ps", "--platforms"],
        Intent::Oclinfo,
        &["--platform-fields"],
    ),
    (&["-ds", "--devices"], Intent::Oclinfo, &["--device-fields"]),
    (
        &["-pds", "--platforms-devices"],
        Intent::Oclinfo,
        &["--platform-fields", "--device-fields"],
    ),
    (&["-cl"], Intent::Explore, &["--cl-names"]),
    (&["-l", "--list"], Intent::List, &[]),
    (&["--raw"], Intent::Raw, &[]),
    (&["--prop"], Intent::Raw, &["--prop"]),
    (&["--human"], Intent::Show, &[]),
    (
        &["-a", "-A", "--all-props", "--always-all-props"],
        Intent::Show,
        &["--all"],
    ),
    (&["-v"], Intent::Explore, &["--version"]),
    (&["-?"], Intent::Explore, &["--help"]),
];

/// Those that a shell can offer, without their dashes.
pub fn long_flags() -> impl Iterator<Item = &'static str> {
    FLAGS
        .iter()
        .flat_map(|(spellings, ..)| *spellings)
        .filter_map(|spelling| spelling.strip_prefix("--"))
}

const TAKE_A_VALUE: [&str; 6] = ["-d", "--device", "--prop", "--color", "--timeout", "--run"];

/// Rewrites a command line that names no command into one of ours.
pub fn translate(arguments: Vec<OsString>) -> anyhow::Result<Vec<OsString>> {
    let mut translated: Vec<OsString> = Vec::new();
    let mut intents = Vec::new();
    let mut rest = arguments.iter().skip(1);
    while let Some(argument) = rest.next() {
        let text = argument.to_str().unwrap_or_default();
        if matches!(text, "-h" | "--help") {
            return Ok(vec![arguments[0].clone(), argument.clone()]);
        } else if text == "--" {
            translated.extend([argument].into_iter().chain(rest.by_ref()).cloned());
        } else if !text.starts_with('-')
            && (text == "help" || Cli::command().find_subcommand(text).is_some())
        {
            return Ok(arguments);
        } else if let Some((_, intent, replacement)) = FLAGS
            .iter()
            .find(|(spellings, ..)| spellings.contains(&text))
        {
            intents.push(*intent);
            translated.extend(replacement.iter().map(OsString::from));
        } else {
            intents.extend(text.starts_with("--prop=").then_some(Intent::Raw));
            translated.push(argument.clone());
        }
        if TAKE_A_VALUE.contains(&text) {
            translated.extend(rest.next().cloned());
        }
    }
    let command: &[&str] = match intents.iter().max() {
        None | Some(Intent::Explore) => &[],
        Some(Intent::Show) => &["show"],
        // clinfo's lines include the one that needs a kernel.
        Some(Intent::Raw) => &["show", "--format=raw", "--deep"],
        Some(Intent::List) if intents.contains(&Intent::Raw) => &["list", "--format=raw"],
        Some(Intent::List) => &["list", "--format=clinfo"],
        Some(Intent::Oclinfo) => &[OCLINFO],
    };
    if intents.iter().max() >= Some(&Intent::List) {
        translated.retain(|argument| argument != "--all");
    }
    if command.is_empty() {
        let flags = translated
            .iter()
            .take_while(|it| *it != "--")
            .filter_map(|it| it.to_str());
        flags
            .filter(|it| it.len() > 2 && it.starts_with('-'))
            .try_for_each(refuse_near_miss)?;
    }
    Ok(arguments
        .into_iter()
        .take(1)
        .chain(command.iter().map(OsString::from))
        .chain(translated)
        .collect())
}

/// The parser knows neither these spellings nor, without a command, the commands' flags, so it cannot suggest them.
fn refuse_near_miss(flag: &str) -> anyhow::Result<()> {
    let cli = Cli::command();
    let name = flag.split('=').next().unwrap_or(flag);
    let has_flag = |command: &&Command| {
        command
            .get_arguments()
            .any(|it| it.get_long() == name.strip_prefix("--"))
    };
    if has_flag(&&cli) && name.starts_with("--")
        || flag.starts_with("-d")
        || flag.starts_with("-cd")
    {
        return Ok(());
    }
    if let Some(command) = cli
        .get_subcommands()
        .filter(|_| name.starts_with("--"))
        .find(has_flag)
    {
        bail!(
            "{name} needs a command, as in `clexplore {} {flag}`",
            command.get_name()
        );
    }
    let spellings = FLAGS.iter().flat_map(|(spellings, ..)| *spellings);
    let distances = spellings.map(|spelling| {
        (
            strsim::damerau_levenshtein(name, spelling),
            spelling.len().abs_diff(name.len()),
            spelling,
        )
    });
    match distances
        .min()
        .filter(|(distance, ..)| *distance <= 1 + name.len() / 8)
    {
        Some((.., near)) => bail!("unknown flag '{flag}'; did you mean {near}?"),
        None => Ok(()),
    }
}

#[derive(clap::Args)]
#[command(override_usage = "clexplore [-np] [-nd] [-ps] [-ds] [-pds] [-cl] [FILE]")]
pub struct OclinfoArgs {
    file: Option<PathBuf>,
    #[arg(long)]
    platform_fields: bool,
    #[arg(long)]
    device_counts: bool,
    #[arg(long)]
    device_fields: bool,
}

/// Like oclinfo, it succeeds even where there is no platform.
pub fn oclinfo(args: &OclinfoArgs, common: &Common) -> Outcome {
    if common.json {
        bail!("oclinfo's flags have no JSON form; use --json without them");
    }
    let source = Source::open(args.file.as_deref(), Extent::default(), common)?;
    let snapshot = source.warn_and_select(&common.devices);
    let layout = Layout {
        platform_fields: args.platform_fields,
        device_counts: args.device_counts || args.device_fields,
        device_fields: args.device_fields,
        cl_names: common.cl_names,
    };
    let lines = oclinfo::write(&snapshot, layout)
        .into_iter()
        .map(|line| format!("{}\n", Text::from(line)));
    output::print(lines.collect::<String>())?;
    Ok(Verdict::Yes)
}
