mod fleet;

use std::path::PathBuf;

use anyhow::{anyhow, bail};

use crate::analysis::diff::{Entry, Rules, compare_machines, device_entry};
use crate::analysis::select::{Selector, narrow};
use crate::catalog::{QueryId, extensions, names, query};
use crate::cli::options::{Common, OutputFormat};
use crate::cli::output;
use crate::cli::source::{self, Source};
use crate::cli::verdict::{Outcome, Verdict};
use crate::files;
use crate::model::DeviceAt;
use crate::present::{self, Block, Tone, machine};
use crate::probe::Extent;

const EXAMPLES: &str = "\
Examples:
  clexplore diff -d 0:0 -d 1:0             two devices of this machine
  clexplore diff last-month.json           a file against this machine
  clexplore diff old.txt new.txt           two machines
  clexplore diff nodes/ --ignore driver-version    a fleet: three or more files, or a folder";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Snapshots, reports or folders of them
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Also count identifiers, PCI addresses, free memory, temperature and memory sizes within 1%
    #[arg(short, long)]
    all: bool,
    /// Leave out a query, an extension, an OpenCL C feature, or image-formats
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    ignore: Vec<String>,
    /// The form of the report
    #[arg(long, default_value = "text")]
    format: OutputFormat,
}

pub fn run(args: &Args, common: &Common) -> Outcome {
    let rules = rules(args)?;
    let format = common.format(args.format);
    if args
        .files
        .iter()
        .filter(|path| files::is_stdin(path))
        .count()
        > 1
    {
        bail!("standard input can be read only once");
    }
    if args.files.len() > 2 || args.files.iter().any(|path| path.is_dir()) {
        return fleet::run(&args.files, &rules, format, common);
    }

    let open = |path: &PathBuf| {
        Ok(Source {
            name: source::short_name(path, &args.files),
            ..Source::file(path, common)?
        })
    };
    let files: Vec<_> = args.files.iter().map(open).collect::<anyhow::Result<_>>()?;
    let this_machine = |deep| {
        Source::open(
            None,
            Extent {
                deep,
                ..Extent::default()
            },
            common,
        )
    };
    let machine;
    let (old, new) = match (files.as_slice(), common.devices.len()) {
        ([old, new], _) => (old, new),
        ([file], 2) => (file, file),
        ([file], _) => {
            machine = this_machine(
                file.snapshot
                    .devices()
                    .any(|at| at.device.image_formats.is_some()),
            )?;
            (file, &machine)
        }
        (_, 2) => {
            machine = this_machine(false)?;
            (&machine, &machine)
        }
        (_, 3..) => bail!("diff compares two devices; the explorer compares more"),
        _ => {
            bail!("nothing to compare: give two devices (-d A -d B), one or two files, or a folder")
        }
    };
    old.warn();
    if !std::ptr::eq(old, new) {
        new.warn();
    }

    let compared = match common.devices.as_slice() {
        [a, b] => compare_devices((old, a), (new, b), &rules)?,
        selectors => compare_sources(old, new, selectors, &rules),
    };
    let Some((names, entries)) = compared else {
        return nothing_selected(format);
    };
    if format == OutputFormat::Json {
        let [old, new] = &names;
        output::print_json(
            &serde_json::json!({ "same": entries.is_empty(), "old": old, "new": new, "differences": entries }),
        )?;
    } else if entries.is_empty() {
        let same = format!("No differences between {} and {}.", names[0], names[1]);
        output::print_document(&[Block::Paragraph(Tone::Good.of(same))], format)?;
    } else {
        output::print_document(
            &present::fleet::diff::document(&entries, [&names[0], &names[1]], common.view()),
            format,
        )?;
    }
    Ok(entries.is_empty().into())
}

pub fn nothing_selected(format: OutputFormat) -> Outcome {
    if format == OutputFormat::Json {
        output::print_json(&serde_json::json!({ "same": false, "error": "nothing is selected" }))?;
    }
    Ok(Verdict::No)
}

/// The names of the two sides and how they differ, unless nothing is selected.
type Compared = Option<([String; 2], Vec<Entry>)>;

fn compare_sources(old: &Source, new: &Source, selectors: &[Selector], rules: &Rules) -> Compared {
    let [before, after] = [old, new].map(|source| narrow(source.snapshot.clone(), selectors));
    if !selectors.is_empty() && before.platforms.is_empty() && after.platforms.is_empty() {
        new.warn_of_unmatched(selectors);
        new.point_to_doctor();
        return None;
    }
    Some((
        [old.name.clone(), new.name.clone()],
        compare_machines(&before, &after, rules),
    ))
}

fn compare_devices(
    old: (&Source, &Selector),
    new: (&Source, &Selector),
    rules: &Rules,
) -> anyhow::Result<Compared> {
    let (Some(a), Some(b)) = (only_device(old)?, only_device(new)?) else {
        return Ok(None);
    };
    let name = |source: &Source, at: DeviceAt| match std::ptr::eq(old.0, new.0) {
        true => at.address(),
        false => format!("{} in {}", at.address(), source.name),
    };
    Ok(Some((
        [name(old.0, a), name(new.0, b)],
        Vec::from_iter(device_entry(a, b, rules)),
    )))
}

fn only_device<'a>(
    (source, selector): (&'a Source, &Selector),
) -> anyhow::Result<Option<DeviceAt<'a>>> {
    match *source
        .snapshot
        .devices()
        .filter(|at| selector.selects(*at))
        .collect::<Vec<_>>()
    {
        [] => {
            source.warn_of_unmatched(std::slice::from_ref(selector));
            source.point_to_doctor();
            Ok(None)
        }
        [only] => Ok(Some(only)),
        ref several => {
            let listed: Vec<_> = several
                .iter()
                .map(|at| machine::device_title(*at))
                .collect();
            bail!(
                "'{selector}' matches several devices ({}); name one as P:D",
                listed.join(", ")
            )
        }
    }
}

fn rules(args: &Args) -> anyhow::Result<Rules> {
    let mut rules = Rules {
        all: args.all,
        ..Rules::default()
    };
    for typed in &args.ignore {
        if let Some(id) = names::find_query(typed) {
            rules.ignored.push(id);
            rules.ignored.extend(twin(id));
        } else if let Some(name) = extensions::full_name(typed) {
            rules.ignored_items.push(name);
        } else if names::normalize(typed) == "IMAGE_FORMATS" {
            rules.ignores_image_formats = true;
        } else {
            let known = QueryId::all_names().chain(extensions::all().map(|known| known.name));
            return Err(anyhow!(names::unknown(
                "name",
                typed,
                known.chain(["image-formats"])
            )));
        }
    }
    Ok(rules)
}

/// The query that says the same in another form, and is therefore ignored along with this one.
fn twin(id: QueryId) -> Option<QueryId> {
    let numeric = match id {
        _ if id == query!("CL_DEVICE_VERSION") => Some(query!("CL_DEVICE_NUMERIC_VERSION")),
        _ if id == query!("CL_PLATFORM_VERSION") => Some(query!("CL_PLATFORM_NUMERIC_VERSION")),
        _ => None,
    };
    numeric.or_else(|| QueryId::named(&format!("{}_WITH_VERSION", id.name)))
}
