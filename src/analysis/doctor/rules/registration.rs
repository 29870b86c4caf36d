//! From an `.icd` file to a loaded library.

use crate::analysis::doctor::case::Case;
use crate::analysis::doctor::finding::{Draft, Severity, Topic};
use crate::analysis::doctor::fix::Step;
use crate::analysis::doctor::gains::Gain;
use crate::analysis::doctor::{packages, wording};
use crate::model::{
    Driver, DriverStatus, Host, Library, Runtime, TrialKind, VendorsFile, file_name,
};

/// Starts a finding on a registration that gives nothing. It is an error if a GPU, or every device, is lost by it.
pub fn broken(case: &Case, library: &str, culprit: &str, summary: String) -> Draft {
    let vendor = Runtime::of_library(library).and_then(Runtime::vendor);
    match vendor.and_then(|vendor| case.total_loss(vendor)) {
        Some(loss) => {
            Draft::new(Severity::Error, culprit, summary).explains([Topic::Gpus(loss.vendor)])
        }
        None => Draft::new(case.unless_usable(Severity::Warning), culprit, summary),
    }
}

/// As [`broken`], with what came of loading `library`, which is the one that was meant.
fn mendable(case: &Case, library: &str, culprit: &str, summary: String) -> Draft {
    match case
        .gains(TrialKind::UnusedLibrary)
        .find(|gain| gain.library() == library)
    {
        Some(gain) => case
            .proved(gain, Severity::Warning, culprit, summary)
            .evidence(loaded_alone(gain)),
        None => broken(case, library, culprit, summary),
    }
}

fn loaded_alone(gain: &Gain) -> String {
    gain.outcome_when(&format!("With {} loaded", gain.library()))
}

pub fn malformed(case: &Case) -> Vec<Draft> {
    let files = case
        .folder_in_force()
        .into_iter()
        .flat_map(|folder| &folder.files);
    let mut drafts: Vec<_> = files
        .filter(|file| !file.is_set_aside())
        .filter_map(|file| misnamed(case, file))
        .collect();
    for (index, driver) in case
        .drivers()
        .filter(|(_, it)| it.status == DriverStatus::NotLoaded && it.path.is_none())
    {
        let mut files = case
            .host
            .vendors_folders
            .iter()
            .flat_map(|folder| &folder.files);
        let inferred = VendorsFile {
            path: driver.registration.clone(),
            text: Some(driver.library.clone()),
        };
        let file = files
            .find(|file| file.path == driver.registration)
            .unwrap_or(&inferred);
        if file.path.ends_with(".icd") && file.library() != Some(&driver.library) {
            drafts.push(miswritten(case, driver, file).about([Topic::Driver(index)]));
        }
    }
    drafts
}

fn miswritten(case: &Case, driver: &Driver, file: &VendorsFile) -> Draft {
    let (path, name, host) = (&file.path, driver.name(), case.host);
    match (&file.text, file.library()) {
        (Some(text), Some(library)) => {
            let flaw = match () {
                () if text.contains('\r') => "a Windows line ending",
                () if text.starts_with('\u{feff}') => "a byte order mark",
                () if text.trim() != library => "more than the library's name",
                () if text.starts_with('\n') || text.ends_with("\n\n") => "a blank line",
                () => "spaces around the library's name",
            };
            mendable(case, library, path, format!("{name} has {flaw}"))
                .evidence(format!(
                    "It holds {text:?}, and the loader trims nothing but one line feed."
                ))
                .fix(Step::new("Rewrite it.").write_icd(host, path, library))
        }
        (Some(_), None) => broken(case, "", path, format!("{name} names no library"))
            .evidences(driver.error.as_ref().map(ToString::to_string))
            .fix(Step::disable(
                "Reinstall the driver that it belongs to, or",
                host,
                driver,
            )),
        (None, _) => {
            let draft = broken(case, "", path, format!("{name} cannot be read"))
                .evidences(driver.error.as_ref().map(ToString::to_string));
            draft.fix(
                if driver
                    .error
                    .as_ref()
                    .is_some_and(|error| error.kind == crate::model::LoadErrorKind::FileDenied)
                {
                    Step::new("Let everyone read it.").run_as_root(
                        host,
                        "sudo chmod a+r {}",
                        &[path],
                    )
                } else {
                    Step::disable("Reinstall the driver that it belongs to, or", host, driver)
                },
            )
        }
    }
}

fn misnamed(case: &Case, file: &VendorsFile) -> Option<Draft> {
    let (path, name, library) = (&file.path, file_name(&file.path), file.library()?);
    if name.ends_with(".icd") || case.drivers().any(|(_, driver)| driver.library == library) {
        return None;
    }
    let stem = name
        .split('.')
        .next()
        .filter(|stem| !stem.is_empty())
        .unwrap_or("driver");
    let proper = format!("{}{stem}.icd", path.strip_suffix(name)?);
    let draft = mendable(
        case,
        library,
        path,
        format!("The loader skips {name}, whose name does not end in .icd"),
    )
    .evidence(format!("It names {library}."))
    .fix(Step::new("To use it, rename it.").run_as_root(
        case.host,
        "sudo mv -i {} {}",
        &[path, &proper],
    ));
    Some(draft)
}

/// Worth a word only when nothing works and nothing else says why.
pub fn set_aside(case: &Case) -> Vec<Draft> {
    let files = case
        .folder_in_force()
        .into_iter()
        .flat_map(|folder| &folder.files);
    let drafts = files
        .filter(|file| case.usable_devices == 0 && file.is_set_aside())
        .filter_map(|file| misnamed(case, file));
    drafts.map(|draft| draft.about([Topic::Failure])).collect()
}

pub fn not_a_driver(case: &Case) -> Vec<Draft> {
    let draft = |(index, driver): (usize, &Driver)| {
        // A loader that is made to load a loader may do anything, and some drivers do bear this name.
        let ran = driver.path.is_some() || !driver.faults.is_empty();
        let is_loader =
            ran && driver.failed() && file_name(&driver.library).starts_with("libOpenCL.so");
        let what = if is_loader {
            "a loader, not a driver"
        } else {
            "no OpenCL driver"
        };
        let summary = format!(
            "{} names {}, which is {what}",
            driver.name(),
            driver.library
        );
        (is_loader || driver.status == DriverStatus::NotADriver).then(|| {
            broken(case, "", &driver.registration, summary)
                .evidences(driver.error.as_ref().map(ToString::to_string))
                .evidences(
                    driver
                        .faults
                        .iter()
                        .map(|fault| format!("It {}.", wording::fault(fault))),
                )
                .fix(Step::disable("It gives no device, so", case.host, driver))
                .about([Topic::Driver(index)])
        })
    };
    case.drivers().filter_map(draft).collect()
}

/// The drivers that did not load, with the reason.
fn refused<'a>(case: &Case<'a>) -> impl Iterator<Item = (usize, &'a Driver, &'a str)> + use<'a> {
    let refused = case
        .drivers()
        .filter(|(_, driver)| driver.status == DriverStatus::NotLoaded);
    refused.map(|(index, driver)| {
        (
            index,
            driver,
            driver.error.as_ref().map_or("", |error| &error.message),
        )
    })
}

/// The file that the dynamic linker could not find, in glibc's words or in musl's.
pub fn file_not_found(error: &str) -> Option<&str> {
    let in_musl = || {
        Some(
            error
                .strip_prefix("Error loading shared library ")?
                .split_once(": No such file")?
                .0,
        )
    };
    error
        .split_once(": cannot open shared object file: No such file")
        .map(|(file, _)| file)
        .or_else(in_musl)
}

pub fn library_missing(case: &Case) -> Vec<Draft> {
    let gone =
        refused(case).filter(|(_, driver, error)| file_not_found(error) == Some(&driver.library));
    let draft = |(index, driver, error): (usize, &Driver, &str)| {
        let (host, library) = (case.host, &driver.library);
        let summary = format!("{} names {library}, which is not there", source(driver));
        let draft = match driver.runtime().and_then(|runtime| case.installed(runtime)) {
            Some(Library { path, .. }) => mendable(case, path, &driver.registration, summary).fix(
                Step::new(format!("Make it name {path}.")).write_icd(
                    host,
                    &driver.registration,
                    path,
                ),
            ),
            None => broken(case, library, &driver.registration, summary)
                .fixes(
                    driver
                        .runtime()
                        .and_then(|it| packages::install_runtime(it, "Install the driver", host)),
                )
                .fix(Step::disable(
                    "If the driver was removed for good,",
                    host,
                    driver,
                )),
        };
        draft.evidence(error).about([Topic::Driver(index)])
    };
    gone.map(draft).collect()
}

pub fn dependency_missing(case: &Case) -> Vec<Draft> {
    let draft = |(index, driver, error): (usize, &Driver, &str)| {
        let needed = file_not_found(error).filter(|file| *file != driver.library)?;
        let summary = format!(
            "{} needs {needed}, which is not there",
            file_name(&driver.library)
        );
        let step = Step::new("Find the package that has it, and install that.");
        let draft = broken(case, &driver.library, needed, summary).evidence(error);
        let draft = draft.evidence(format!(
            "The driver is registered in {}.",
            driver.registration
        ));
        Some(
            draft
                .fix(packages::search(step, needed, case.host))
                .about([Topic::Driver(index)]),
        )
    };
    refused(case).filter_map(draft).collect()
}

pub fn not_loaded(case: &Case) -> Vec<Draft> {
    let draft = |(index, driver, error): (usize, &Driver, &str)| {
        broken(
            case,
            &driver.library,
            &driver.library,
            format!("{} does not load", file_name(&driver.library)),
        )
        .evidence(error)
        .evidence(format!("It is registered in {}.", driver.registration))
        .fix(Step::disable(
            "Install a build of it that fits this system, or",
            case.host,
            driver,
        ))
        .about([Topic::Driver(index)])
    };
    refused(case).map(draft).collect()
}

pub fn unregistered(case: &Case) -> Vec<Draft> {
    let draft = |runtime: Runtime| {
        let own = |gain: &&Gain| Runtime::of_library(gain.library()) == Some(runtime);
        let gain = case.gains(TrialKind::UnusedLibrary).find(own);
        let path = gain
            .map(Gain::library)
            .or_else(|| Some(&case.installed(runtime)?.path))?;
        let summary = format!(
            "{} is installed, and not registered with the loader",
            file_name(path)
        );
        let draft = match gain {
            Some(gain) => case
                .proved(gain, Severity::Note, path, summary)
                .evidence(loaded_alone(gain)),
            // Something else may be wrong too, which a later rule can name.
            None => case
                .total_loss(runtime.vendor()?)?
                .blame(path, summary)
                .alongside_others(),
        };
        Some(
            draft
                .evidence(format!("No .icd file that the loader reads names {path}."))
                .fix(register(case, path)),
        )
    };
    Runtime::ALL
        .into_iter()
        .filter(|runtime| !case.is_registered(*runtime))
        .filter_map(draft)
        .collect()
}

/// Writes a new `.icd` file where the loader looks.
pub fn register(case: &Case, library: &str) -> Step {
    let folder = case
        .loader
        .vendors_folder
        .as_deref()
        .unwrap_or(Host::SYSTEM_FOLDERS[0])
        .trim_end_matches('/');
    let name = file_name(library)
        .trim_start_matches("lib")
        .split(['.', '-'])
        .next()
        .unwrap_or_default();
    let step = Step::new("Register the driver.");
    let step = match case.host.vendors_folder(folder) {
        Some(_) => step,
        None => step.run_as_root(case.host, "sudo mkdir -p {}", &[folder]),
    };
    step.write_icd(case.host, &format!("{folder}/{name}.icd"), library)
}

/// The `.icd` file's name, or else the variable or the registry key.
fn source(driver: &Driver) -> &str {
    if driver.registration.ends_with(".icd") {
        driver.name()
    } else {
        &driver.registration
    }
}
