//! `diff` of two devices or of two machines.

use std::path::PathBuf;

use anyhow::bail;

use crate::command::options::{Common, OutputFormat};
use crate::command::source::Source;
use crate::command::{output, source};
use crate::document::{Block, Tone, machine};
use crate::fleet::diff::view::DiffStyle;
use crate::fleet::diff::{DiffEntry, DiffRules, compare_machines, device_entry};
use crate::snapshot::property::derived;
use crate::snapshot::select::{Selector, narrow, settle};
use crate::snapshot::{DeviceAt, Property};

/// How two devices or machines differ, with a name for each.
struct ComparedPair {
    old: String,
    new: String,
    entries: Vec<DiffEntry>,
}

/// Prints the differences and tells whether the two agree, unless `-d` selects nothing.
pub fn run(
    paths: &[PathBuf],
    rules: &DiffRules,
    format: OutputFormat,
    common: &Common,
) -> anyhow::Result<Option<bool>> {
    let (first, second) = open_sources(paths, rules, common)?;
    first.warn();
    if let Some(second) = &second {
        second.warn();
    }
    let second = second.as_ref().unwrap_or(&first);
    let compared = match common.devices.as_slice() {
        [old, new] => compare_two_devices((&first, old), (second, new), rules)?,
        selectors => compare_two_machines(&first, second, selectors, rules),
    };
    let Some(ComparedPair { old, new, entries }) = compared else {
        return Ok(None);
    };

    let same = entries.is_empty();
    if format == OutputFormat::Json {
        let answer =
            serde_json::json!({ "same": same, "old": old, "new": new, "differences": entries });
        output::print_json(&answer)?;
    } else if same {
        let sentence = format!("No differences between {old} and {new}.");
        output::print_document(&[Block::Paragraph(Tone::Good.of(sentence))], format)?;
    } else {
        let style = DiffStyle {
            rules,
            view: common.view(),
        };
        output::print_document(&style.document(&entries, &old, &new), format)?;
    }
    Ok(Some(same))
}

/// The two sources, or one if two of its own devices are compared.
fn open_sources(
    paths: &[PathBuf],
    rules: &DiffRules,
    common: &Common,
) -> anyhow::Result<(Source, Option<Source>)> {
    let open_file = |path: &PathBuf| -> anyhow::Result<Source> {
        let mut source = Source::file(path, common)?;
        source.name = source::short_name(path, paths);
        Ok(source)
    };
    match (paths, common.devices.len()) {
        ([old, new], _) => Ok((open_file(old)?, Some(open_file(new)?))),
        ([path], 2) => Ok((open_file(path)?, None)),
        ([path], _) => {
            let file = open_file(path)?;
            // The slow questions are worth asking only if the file has answers to compare with.
            let mut properties = vec![Property::from(&derived::KERNEL_VERSION)];
            for at in file.snapshot.devices() {
                if at.device.image_formats.is_some() {
                    properties.push(Property::ImageFormats);
                }
                if at.device.self_test.is_some() {
                    properties.push(Property::from(&derived::RUNS_A_KERNEL));
                }
            }
            properties.retain(|property| rules.counts(property));
            let this_machine = Source::open_for(None, &properties, common)?;
            Ok((file, Some(this_machine)))
        }
        (_, 2) => Ok((Source::open_for(None, [], common)?, None)),
        (_, 3..) => {
            bail!("diff compares two devices; use `clexplore table` or the explorer for more")
        }
        _ => {
            bail!("nothing to compare: give two devices (-d A -d B), one or two files, or a folder")
        }
    }
}

fn compare_two_machines(
    old: &Source,
    new: &Source,
    selectors: &[Selector],
    rules: &DiffRules,
) -> Option<ComparedPair> {
    let before = narrow(old.snapshot.clone(), selectors);
    let after = narrow(new.snapshot.clone(), selectors);
    if !selectors.is_empty() && before.platforms.is_empty() && after.platforms.is_empty() {
        new.warn_of_unmatched(selectors);
        new.point_to_doctor();
        return None;
    }
    Some(ComparedPair {
        old: old.name.clone(),
        new: new.name.clone(),
        entries: compare_machines(&before, &after, rules),
    })
}

fn compare_two_devices(
    (old_source, old_selector): (&Source, &Selector),
    (new_source, new_selector): (&Source, &Selector),
    rules: &DiffRules,
) -> anyhow::Result<Option<ComparedPair>> {
    let old = only_device(old_source, old_selector)?;
    let new = only_device(new_source, new_selector)?;
    let (Some(old), Some(new)) = (old, new) else {
        return Ok(None);
    };
    let mut compared = ComparedPair {
        old: old.address(),
        new: new.address(),
        entries: device_entry(old, new, rules).into_iter().collect(),
    };
    if !std::ptr::eq(old_source, new_source) {
        compared.old += &format!(" in {}", old_source.name);
        compared.new += &format!(" in {}", new_source.name);
    }
    Ok(Some(compared))
}

fn only_device<'a>(
    source: &'a Source,
    selector: &Selector,
) -> anyhow::Result<Option<DeviceAt<'a>>> {
    let settled = settle(&source.snapshot, std::slice::from_ref(selector));
    let selected: Vec<_> = source
        .snapshot
        .devices()
        .filter(|at| settled[0].selects(*at))
        .collect();
    match selected.as_slice() {
        [] => {
            source.warn_of_unmatched(std::slice::from_ref(selector));
            source.point_to_doctor();
            Ok(None)
        }
        [only] => Ok(Some(*only)),
        several => {
            let titles: Vec<_> = several
                .iter()
                .map(|at| machine::device_title(*at))
                .collect();
            bail!(
                "'{selector}' matches several devices ({}); name one as P:D",
                titles.join(", ")
            )
        }
    }
}
