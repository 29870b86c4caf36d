//! The loader: whether there is one, which one wins, and what it reads.

use super::registration::register;
use crate::analysis::doctor::case::Case;
use crate::analysis::doctor::finding::{Draft, Severity, Topic};
use crate::analysis::doctor::fix::Step;
use crate::analysis::doctor::gains::Gain;
use crate::analysis::doctor::{packages, wording};
use crate::model::{DriverStatus, Host, Library, LoaderFamily, TrialKind, Vendor, VendorsFolder};

pub fn missing(case: &Case) -> Vec<Draft> {
    let Some(crate::model::LoadError { message: error, .. }) = &case.loader.error else {
        return Vec::new();
    };
    if let Some(file) = case.host.broken_loader(case.loader) {
        return vec![in_the_way(case, file, error).explains(Vendor::ALL.map(Topic::Gpus))];
    }
    let (library, fix) = match &*case.host.os {
        "windows" => (
            "OpenCL.dll",
            Step::new("Install the GPU maker's graphics driver, which brings the loader."),
        ),
        "macos" => (
            "OpenCL.framework",
            Step::new("The framework is part of macOS, and cannot be installed apart."),
        ),
        _ => (
            Host::LOADER,
            packages::LOADER.install("Install a loader", case.host),
        ),
    };
    let draft = Draft::new(
        Severity::Error,
        library,
        format!("The OpenCL loader, {library}, cannot be opened"),
    );
    vec![
        draft
            .evidence(error)
            .fix(fix)
            .explains(Vendor::ALL.map(Topic::Gpus)),
    ]
}

/// The dynamic linker stops at the first file of the name, so to install a loader behind it would not help.
fn in_the_way(case: &Case, file: &str, error: &str) -> Draft {
    let host = case.host;
    let gain = case.gains(TrialKind::OtherLoader).next();
    let trial = gain
        .map(|gain| gain.trial)
        .or_else(|| case.trials(TrialKind::OtherLoader).next());
    let variable = ["OPENCL_DYLIB_PATH", "LD_LIBRARY_PATH"]
        .into_iter()
        .find(|name| trial.is_some_and(|trial| trial.environment.contains_key(*name)));
    let draft = Draft::new(
        Severity::Error,
        file,
        format!("{file} stands in the loader's place, and does not work"),
    )
    .evidence(error)
    .evidences(variable.and_then(|name| Some(wording::setting(name, host.variable(name)?))))
    .evidences(gain.map(Gain::outcome))
    .fixes(trial.map(|trial| Step::new("Pass it over.").adopt(trial)));
    let is_only = host
        .libraries_named(Host::LOADER)
        .all(|other| other.path == file);
    let install =
        is_only.then(|| packages::LOADER.install("Install a loader to take its place", host));
    if host.variable("OPENCL_DYLIB_PATH") == Some(file) {
        draft.fixes(install)
    } else if is_systems(file) {
        draft.fix(packages::LOADER.reinstall("Reinstall the loader", host))
    } else {
        draft
            .fix(Step::new(
                "To be rid of it for good, remove it or mend what brought it.",
            ))
            .fixes(install)
    }
}

fn is_systems(path: &str) -> bool {
    path.starts_with("/usr/lib") || path.starts_with("/lib")
}

pub fn no_link(case: &Case) -> Vec<Draft> {
    let has = |name| case.host.libraries_named(name).next().is_some();
    if has("libOpenCL.so") || !has(Host::LOADER) || case.loader.error.is_some() {
        return Vec::new();
    }
    let draft = Draft::new(
        Severity::Note,
        "libOpenCL.so",
        "A few programs open libOpenCL.so, which is absent",
    );
    let fix = packages::LOADER_LINK.install("For those, install the link", case.host);
    vec![draft.evidence("Only libOpenCL.so.1 is installed.").fix(fix)]
}

pub fn ignored_variable(case: &Case) -> Vec<Draft> {
    let draft = |gain: &Gain| {
        let is_ocl_icd = case.loader.family == Some(LoaderFamily::OclIcd);
        let (variable, summary) = if is_ocl_icd {
            (
                "OCL_ICD_FILENAMES",
                "This loader, ocl-icd, ignores OCL_ICD_FILENAMES",
            )
        } else if case.host.variable("OCL_ICD_VENDORS").is_some() {
            (
                "OCL_ICD_VENDORS",
                "This loader reads OCL_ICD_VENDORS only as a folder that ends in a slash",
            )
        } else {
            (
                "OPENCL_VENDOR_PATH",
                "This loader ignores OPENCL_VENDOR_PATH",
            )
        };
        let fixes = match gain.trial.environment.get("OCL_ICD_VENDORS") {
            Some(Some(library)) if is_ocl_icd => {
                vec![
                    register(case, library),
                    Step::new("Or load that driver and no other.").adopt(gain.trial),
                ]
            }
            _ => vec![Step::new("Say it in the form that this loader reads.").adopt(gain.trial)],
        };
        // Without the slash, the loader passes over every driver in the folder.
        let passed_over = case
            .drivers()
            .filter(|(_, it)| it.status == DriverStatus::NotLoaded && it.path.is_some());
        case.proved(gain, Severity::Warning, variable, summary)
            .evidences(
                case.host
                    .variable(variable)
                    .map(|value| wording::setting(variable, value)),
            )
            .evidences(
                case.loader
                    .path
                    .as_ref()
                    .map(|path| format!("The loader is {path}.")),
            )
            .evidence(gain.outcome())
            .fixes(fixes)
            .explains(passed_over.map(|(index, _)| Topic::Driver(index)))
            .explains([Topic::Folder])
    };
    case.gains(TrialKind::LoaderVariable).map(draft).collect()
}

pub fn closed_folder(case: &Case) -> Vec<Draft> {
    let Some(VendorsFolder {
        path,
        error: Some(error),
        ..
    }) = case.folder_in_force()
    else {
        return Vec::new();
    };
    let draft = Draft::new(
        case.unless_usable(Severity::Warning),
        path,
        format!("The loader cannot list {path}"),
    );
    let fix =
        Step::new("Let everyone read it.").run_as_root(case.host, "sudo chmod a+rx {}", &[path]);
    vec![
        draft
            .evidence(error)
            .fix(fix)
            .about([Topic::Folder])
            .explains(Vendor::ALL.map(Topic::Gpus)),
    ]
}

pub fn wrong_folder(case: &Case) -> Vec<Draft> {
    // ocl-icd takes a folder that does not exist for a library.
    let mistaken = case.drivers().find(|(_, driver)| {
        driver.registration == "OCL_ICD_VENDORS"
            && driver.path.is_none()
            && !driver.library.contains(".so")
    });
    let path = case
        .loader
        .vendors_folder
        .as_deref()
        .or(mistaken.map(|(_, driver)| &*driver.library));
    let Some(path) = path.filter(|_| case.host.is_linux()) else {
        return Vec::new();
    };
    let folder = case.folder_in_force();
    let variable = ["OCL_ICD_VENDORS", "OPENCL_VENDOR_PATH"]
        .into_iter()
        .find(|it| case.host.variable(it) == Some(path));
    let origin = match variable {
        Some(variable) => wording::setting(variable, path),
        None => format!(
            "That folder is built into {}.",
            case.loader.path.as_deref().unwrap_or("the loader")
        ),
    };
    let summary = match folder {
        Some(_) => format!("The loader looks for drivers in {path}, not in the system's folder"),
        None => format!("The loader looks for drivers in {path}, and there is no such folder"),
    };
    // Someone who has filled a folder of their own does not miss the system's CPU drivers.
    let is_meant = variable.is_some() && folder.is_some_and(|folder| !folder.files.is_empty());
    let gain = case
        .gains(TrialKind::SystemFolder)
        .find(|gain| !is_meant || gain.devices.iter().any(|it| it.gpu));
    let draft = match (gain, variable) {
        (Some(gain), _) => case
            .proved(gain, Severity::Note, path, summary)
            .evidences([origin, gain.outcome()])
            .fix(Step::new("Use the system's folder.").adopt(gain.trial)),
        (None, Some(variable)) if folder.is_none() => {
            Draft::new(case.unless_usable(Severity::Note), path, summary)
                .evidence(origin)
                .fix(Step::new("Correct the variable, or unset it.").run("unset {}", &[variable]))
        }
        (None, _) => return Vec::new(),
    };
    vec![
        draft
            .about([Topic::Folder])
            .explains(mistaken.map(|(index, _)| Topic::Driver(index))),
    ]
}

pub fn shadowed(case: &Case) -> Vec<Draft> {
    let (Some(winner), None) = (&case.loader.path, &case.loader.error) else {
        return Vec::new();
    };
    let others: Vec<_> = case
        .host
        .libraries_named(Host::LOADER)
        .filter(|other| other.target != *winner)
        .collect();
    let copies = format!(
        "Also installed: {}.",
        wording::list(others.iter().map(|other| &other.path))
    );
    if let Some(gain) = case.gains(TrialKind::OtherLoader).next() {
        let summary = format!("The loader {winner} wins over one that finds more");
        let fix = Step::new(
            "Keep one loader: remove this one or take its folder off the search path. Until then, preload the other.",
        );
        let draft = case.proved(gain, Severity::Warning, winner, summary);
        return vec![
            draft
                .evidence(copies)
                .evidence(gain.outcome())
                .fix(fix.adopt(gain.trial)),
        ];
    }
    if is_systems(winner)
        || !others
            .iter()
            .any(|Library { target, .. }| is_systems(target))
    {
        return Vec::new();
    }
    vec![
        Draft::new(
            Severity::Note,
            winner,
            format!("The loader {winner} wins over the distribution's"),
        )
        .evidence(copies),
    ]
}
