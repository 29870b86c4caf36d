//! The loader: whether there is one, which one wins, and whether it heeds the variables that are set.

use std::cmp::Reverse;

use super::draft::FindingDraft;
use super::proof::{self, proved};
use crate::doctor::advice::place::{SoftwareSource, is_distributions};
use crate::doctor::advice::{environment, packages, registration, windows};
use crate::doctor::code::FindingCode;
use crate::doctor::facts::{Facts, Improvement, Symptom};
use crate::doctor::finding::{FixStep, Severity};
use crate::doctor::wording;
use crate::snapshot::loader_rules::{
    EnvironmentChanges, FILENAMES, LOADER_LINK_NAME, LOADER_NAME, VENDOR_PATH, VENDORS,
};
use crate::snapshot::{
    DriverStatus, Library, LinkerError, LoadError, LoaderFamily, TrialKind, linker, loader_rules,
};

pub fn missing(facts: &Facts) -> Option<FindingDraft> {
    let error = facts.loader.error.as_ref()?;
    let draft = match facts.host.broken_loader(facts.loader) {
        Some(file) => in_the_way(facts, file, error),
        None => not_installed(facts, error),
    };
    Some(draft.explains_all_losses(facts))
}

fn not_installed(facts: &Facts, error: &LoadError) -> FindingDraft {
    let (library, fix) = match facts.host.os.as_str() {
        "windows" => ("OpenCL.dll", windows::install_graphics_driver(None)),
        "macos" => (
            "OpenCL.framework",
            FixStep::new("The framework is part of macOS, and cannot be installed apart."),
        ),
        _ => (
            LOADER_NAME,
            packages::LOADER.install("Install a loader", facts.host),
        ),
    };
    let summary = format!("The OpenCL loader, {library}, cannot be opened");
    FindingDraft::new(FindingCode::NoLoader, Severity::Error, library, summary)
        .evidence(&error.message)
        .fix(fix)
}

/// The dynamic linker stops at the first file of the name, so to install a loader behind it would not help.
fn in_the_way(facts: &Facts, file: &str, error: &LoadError) -> FindingDraft {
    let host = facts.host;
    let linker_error = LinkerError::parse(&error.message);
    let summary = match linker_error.missing_file() {
        Some(needed) => format!("The loader {file} needs {needed}, which is not there"),
        None => format!("{file} stands in the loader's place, and does not work"),
    };
    let mut draft = FindingDraft::new(FindingCode::NoLoader, Severity::Error, file, summary)
        .evidence(&error.message);

    let improvement = facts.improvements(TrialKind::OtherLoader).next();
    let best_trial = improvement.map(|improvement| improvement.trial);
    if let Some(trial) = best_trial.or(facts.trials(TrialKind::OtherLoader).next()) {
        for name in [loader_rules::LOADER_PATH, linker::SEARCH_PATH] {
            if trial.environment.contains_key(name) {
                draft = draft.all_evidence(wording::setting_on(host, name));
            }
        }
        draft = draft
            .all_evidence(improvement.map(|improvement| proof::outcome(facts, improvement)))
            .fix(environment::change(
                "Have programs use another loader.",
                &trial.environment,
                host,
            ));
    }

    if is_distributions(file) && host.variable(loader_rules::LOADER_PATH) != Some(file) {
        return draft.fix(packages::LOADER.reinstall("Reinstall the loader", host));
    }
    draft = draft.fix(FixStep::new(
        "For a lasting fix, remove that file, or repair the software that put it there.",
    ));
    if host
        .libraries_named(LOADER_NAME)
        .all(|other| other.path == file)
    {
        draft = draft.fix(
            packages::LOADER
                .install("Install a loader to take its place", host)
                .afterwards(),
        );
    }
    draft
}

pub fn no_link(facts: &Facts) -> Option<FindingDraft> {
    let has = |name| facts.host.libraries_named(name).next().is_some();
    // Where one program was asked about, it is known whether that one needs the link.
    let is_moot = facts.loader.error.is_some()
        || facts.host.program.is_some()
        || !SoftwareSource::of(facts.host).has_editable_files();
    if has(LOADER_LINK_NAME) || !has(LOADER_NAME) || is_moot {
        return None;
    }
    let summary = format!("A few programs open {LOADER_LINK_NAME}, which is absent");
    let draft = FindingDraft::new(
        FindingCode::NoLoaderLink,
        Severity::Note,
        LOADER_LINK_NAME,
        summary,
    )
    .evidence(format!("Only {LOADER_NAME} is installed."))
    .fix(packages::LOADER_LINK.install("For those programs, install the link", facts.host));
    Some(draft)
}

pub fn ignored_variable(facts: &Facts) -> Vec<FindingDraft> {
    let improvements = facts.improvements(TrialKind::LoaderVariable);
    improvements
        .take(wording::LONGEST_LIST)
        .map(|improvement| variable_in_another_form(facts, improvement))
        .collect()
}

/// The variable that this loader does not heed, and a summary that says so.
fn unheeded_variable(facts: &Facts) -> (&'static str, String) {
    if facts.loader.family == Some(LoaderFamily::OclIcd) {
        let summary = format!("This loader, ocl-icd, ignores {FILENAMES}");
        (FILENAMES, summary)
    } else if facts.host.variable(VENDORS).is_some() {
        let summary = format!("This loader reads {VENDORS} only as a folder that ends in a slash");
        (VENDORS, summary)
    } else {
        (VENDOR_PATH, format!("This loader ignores {VENDOR_PATH}"))
    }
}

fn ways_to_be_heeded(facts: &Facts, changes: &EnvironmentChanges) -> Vec<FixStep> {
    let host = facts.host;
    if facts.loader.family == Some(LoaderFamily::OclIcd)
        && let Some(Some(library)) = changes.get(VENDORS)
    {
        return vec![
            registration::register(library, facts.loader, host),
            environment::change("Load that driver and no other.", changes, host),
        ];
    }
    let advice = "Set the variables in the form that this loader reads.";
    vec![environment::change(advice, changes, host)]
}

fn variable_in_another_form(facts: &Facts, improvement: &Improvement) -> FindingDraft {
    let (variable, summary) = unheeded_variable(facts);
    let code = FindingCode::LoaderIgnoresVariable;
    let loader = facts.loader.path.as_ref();
    let mut draft = proved(
        facts,
        improvement,
        code,
        Severity::Warning,
        variable,
        summary,
    )
    .all_evidence(wording::setting_on(facts.host, variable))
    .all_evidence(loader.map(|path| format!("The loader is {path}.")))
    .evidence(proof::outcome(facts, improvement))
    .fixes(ways_to_be_heeded(facts, &improvement.trial.environment))
    .explains([Symptom::WrongFolder]);
    // Without the slash, the loader passes over every driver in the folder.
    for (index, driver) in facts.drivers() {
        if driver.status == DriverStatus::NotLoaded && driver.path.is_some() {
            draft = draft.explains([Symptom::Driver(index)]);
        }
    }
    draft
}

pub fn shadowed(facts: &Facts) -> Option<FindingDraft> {
    let improvements = facts.improvements(TrialKind::OtherLoader);
    let best = improvements.min_by_key(|improvement| Reverse(improvement.symptoms().len()));
    best.and_then(|improvement| worse_than_another(facts, improvement))
}

fn loader_in_use<'a>(facts: &Facts<'a>) -> Option<&'a String> {
    facts
        .loader
        .path
        .as_ref()
        .filter(|_| facts.loader.error.is_none())
}

fn other_loaders<'a>(facts: &Facts<'a>, in_use: &str) -> Vec<&'a Library> {
    let loaders = facts.host.libraries_named(LOADER_NAME);
    loaders.filter(|other| other.target != in_use).collect()
}

fn also_installed(others: &[&Library]) -> String {
    format!(
        "Also installed: {}.",
        wording::list(others.iter().map(|other| &other.path))
    )
}

fn worse_than_another(facts: &Facts, improvement: &Improvement) -> Option<FindingDraft> {
    let in_use = loader_in_use(facts)?;
    let summary = format!("The loader {in_use} wins over one that works better");
    let advice = "Keep one loader: remove this one or take its folder off the search path. Until \
                  then, preload the other.";
    let draft = proved(
        facts,
        improvement,
        FindingCode::LoaderShadowed,
        Severity::Warning,
        in_use,
        summary,
    )
    .evidence(also_installed(&other_loaders(facts, in_use)))
    .evidence(proof::outcome(facts, improvement))
    .all_evidence(proof::mended_failures(facts, improvement))
    .fix(environment::change(
        advice,
        &improvement.trial.environment,
        facts.host,
    ));
    Some(draft)
}

pub fn before_the_distributions(facts: &Facts) -> Option<FindingDraft> {
    let in_use = loader_in_use(facts)?;
    let others = other_loaders(facts, in_use);
    let hides_one =
        !is_distributions(in_use) && others.iter().any(|other| is_distributions(&other.target));
    if !hides_one || facts.improvements(TrialKind::OtherLoader).next().is_some() {
        return None;
    }
    let summary = format!("The loader {in_use} wins over the distribution's");
    let draft = FindingDraft::new(FindingCode::LoaderShadowed, Severity::Note, in_use, summary);
    Some(draft.evidence(also_installed(&others)))
}

/// The programs of a conda environment use its loader, although clexplore does not.
pub fn of_conda(facts: &Facts) -> Option<FindingDraft> {
    let host = facts.host;
    let conda = host.conda.as_ref()?;
    let is_redirected = [VENDORS, VENDOR_PATH]
        .iter()
        .any(|name| host.variable(name).is_some());
    let is_in_view = facts.loader.path.as_ref() == Some(&conda.loader) || host.program.is_some();
    if conda.sees_system_drivers || is_redirected || is_in_view || facts.listed.is_empty() {
        return None;
    }
    let prefix = &conda.prefix;
    let (severity, contents) = if conda.has_drivers {
        (Severity::Note, "has only the environment's own drivers")
    } else {
        (Severity::Warning, "has no driver")
    };
    let summary =
        format!("Programs of the conda environment {prefix} do not see the system's drivers");
    let folder = loader_rules::DEFAULT_FOLDER;
    let draft = FindingDraft::new(FindingCode::CondaLoader, severity, prefix, summary)
        .evidence(format!(
            "They use the environment's own loader, {}.",
            conda.loader
        ))
        .evidence(format!(
            "Conda's loader reads {prefix}{folder}, which {contents}."
        ))
        .fix(registration::link_conda_to_system(prefix))
        .fix(environment::change(
            "Send the loader to the system's folder.",
            &loader_rules::read_folder(folder),
            host,
        ))
        .fix(
            FixStep::new("To see what one program gets, name it.")
                .run("clexplore doctor -- PROGRAM", &[])
                .afterwards(),
        );
    Some(draft)
}
