//! `.icd` files that are miswritten or misnamed, or that name something other than a driver.

use super::draft::FindingDraft;
use super::unregistered::with_proof_of;
use crate::doctor::advice::{access, drivers, registration};
use crate::doctor::code::FindingCode;
use crate::doctor::facts::{Facts, Loss, Symptom};
use crate::doctor::finding::{FixStep, Severity};
use crate::doctor::wording;
use crate::snapshot::loader_rules::is_loader_file;
use crate::snapshot::{
    Driver, DriverStatus, LoadErrorKind, LoaderFamily, VendorsFile, file_name, is_icd_file,
};

/// As many as a snapshot can have drivers.
const MOST_FILES: usize = 256;

fn files_in_force<'a>(facts: &Facts<'a>) -> &'a [VendorsFile] {
    let files = facts
        .folder_in_force()
        .map_or(&[][..], |folder| &folder.files);
    &files[..files.len().min(MOST_FILES)]
}

fn losses_of<'a>(facts: &'a Facts, file: &VendorsFile) -> Vec<&'a Loss<'a>> {
    let runtime = file.runtime();
    runtime.map_or(Vec::new(), |runtime| facts.losses_of_runtime(runtime))
}

pub fn malformed(facts: &Facts) -> Vec<FindingDraft> {
    let mut drafts = Vec::new();
    for file in files_in_force(facts)
        .iter()
        .filter(|file| !file.is_set_aside())
    {
        drafts.extend(misnamed(facts, file));
    }
    for (index, driver) in facts.drivers() {
        let was_opened = driver.path.is_some();
        if driver.status != DriverStatus::NotLoaded
            || was_opened
            || !is_icd_file(&driver.registration)
        {
            continue;
        }
        let file = file_of(facts, driver);
        if file.library() != Some(&driver.library) {
            drafts.push(miswritten(facts, driver, &file).about([Symptom::Driver(index)]));
        }
    }
    drafts
}

/// A driver's `.icd` file as it was recorded or, without host facts, as far as the driver shows it.
fn file_of(facts: &Facts, driver: &Driver) -> VendorsFile {
    let mut files = facts.host.vendors_files();
    if let Some(file) = files.find(|file| file.path == driver.registration) {
        return file.clone();
    }
    let is_unread = matches!(
        error_kind(driver),
        Some(LoadErrorKind::FileDenied | LoadErrorKind::FileUnreadable)
    );
    VendorsFile {
        path: driver.registration.clone(),
        text: (!is_unread).then(|| driver.library.clone()),
        library_not_found: false,
    }
}

fn error_kind(driver: &Driver) -> Option<LoadErrorKind> {
    Some(driver.error.as_ref()?.kind)
}

fn miswritten(facts: &Facts, driver: &Driver, file: &VendorsFile) -> FindingDraft {
    let (path, name, host) = (&file.path, driver.name(), facts.host);
    let losses = losses_of(facts, file);
    let blame = |summary| {
        FindingDraft::for_broken_driver(facts, &losses, FindingCode::IcdMalformed, path, summary)
    };
    let error = driver.error.as_ref().map(ToString::to_string);
    let reinstall =
        registration::disable("Reinstall the driver that it belongs to, or", driver, host);

    let draft = match (&file.text, file.library()) {
        (Some(text), Some(library)) => {
            let draft = blame(format!("{name} has {}", flaw_in(text, library)));
            with_proof_of(facts, library, draft)
                .evidence(format!(
                    "It holds {text:?}, and the loader trims nothing but one line feed."
                ))
                .fix(registration::write_icd_file(
                    FixStep::new("Rewrite it."),
                    path,
                    library,
                    host,
                ))
        }
        (Some(_), None) => blame(format!("{name} names no library"))
            .all_evidence(error)
            .fix(reinstall),
        (None, _) if error_kind(driver) == Some(LoadErrorKind::FileDenied) => {
            blame(format!("{name} cannot be read"))
                .all_evidence(error)
                .fix(access::let_read(path, host))
        }
        (None, _) => blame(format!("{name} cannot be read"))
            .all_evidence(error)
            .fix(reinstall),
    };
    with_harm_of_an_empty_name(facts, driver, draft)
}

/// For an empty name, the dynamic linker hands back the program itself. A loader of the Khronos family
/// then finds its own entry points there, takes itself for a driver, and waits for itself.
fn with_harm_of_an_empty_name(facts: &Facts, driver: &Driver, draft: FindingDraft) -> FindingDraft {
    let is_khronos = facts.loader.family == Some(LoaderFamily::Khronos);
    if !is_khronos || error_kind(driver) != Some(LoadErrorKind::FileEmpty) {
        return draft;
    }
    let draft = draft
        .evidence(
            "With this loader, such a file makes a program that is linked to OpenCL hang at \
             start-up.",
        )
        .at_least(Severity::Error);
    let has_own_culprit = facts.faults.iter().any(|faults| !faults.is_empty());
    if has_own_culprit {
        draft
    } else {
        draft.explains([Symptom::JointFault])
    }
}

fn flaw_in(text: &str, library: &str) -> &'static str {
    if text.contains('\r') {
        "a Windows line ending"
    } else if text.starts_with('\u{feff}') {
        "a byte order mark"
    } else if text.trim() != library {
        "more than the library's name"
    } else if text.starts_with('\n') || text.ends_with("\n\n") {
        "a blank line"
    } else {
        "spaces around the library's name"
    }
}

fn misnamed(facts: &Facts, file: &VendorsFile) -> Option<FindingDraft> {
    let (path, name, library) = (&file.path, file_name(&file.path), file.library()?);
    if is_icd_file(name) || facts.drivers().any(|(_, driver)| driver.library == library) {
        return None;
    }
    let summary = format!("The loader skips {name}, whose name does not end in .icd");
    let losses = losses_of(facts, file);
    let draft =
        FindingDraft::for_broken_driver(facts, &losses, FindingCode::IcdMalformed, path, summary);
    if file.library_not_found {
        let evidence = format!("It names {library}, which was not found.");
        return Some(draft.evidence(evidence).fix(install_again(facts, file)));
    }
    Some(
        with_proof_of(facts, library, draft)
            .evidence(format!("It names {library}."))
            .fixes(rename(facts, file)),
    )
}

fn install_again(facts: &Facts, file: &VendorsFile) -> FixStep {
    let advice = "Renaming the file is not enough, so install the driver again";
    file.runtime()
        .and_then(|runtime| drivers::install(runtime, advice, facts.host))
        .unwrap_or_else(|| FixStep::new(format!("{advice}.")))
}

fn rename(facts: &Facts, file: &VendorsFile) -> Option<FixStep> {
    let (path, name) = (&file.path, file_name(&file.path));
    let stem = name.split('.').next().filter(|stem| !stem.is_empty());
    let proper_path = format!(
        "{}{}.icd",
        path.strip_suffix(name)?,
        stem.unwrap_or("driver")
    );
    let advice = if file.is_set_aside() {
        "Someone has set this driver aside, perhaps because it failed. To use it again, rename the \
         file."
    } else {
        "To use it, rename it."
    };
    Some(FixStep::new(advice).run_as_root(facts.host, "sudo mv -i {} {}", &[path, &proper_path]))
}

/// A driver that was set aside on purpose, and without which a GPU is missing.
pub fn set_aside_for_a_gpu(facts: &Facts) -> Vec<FindingDraft> {
    let mut drafts = Vec::new();
    for file in files_in_force(facts)
        .iter()
        .filter(|file| file.is_set_aside())
    {
        let is_replaced = file
            .runtime()
            .is_some_and(|runtime| facts.is_registered(runtime));
        let losses = losses_of(facts, file);
        if !is_replaced
            && !losses.is_empty()
            && let Some(draft) = misnamed(facts, file)
        {
            let draft = draft.about(losses.iter().map(|loss| loss.symptom));
            drafts.push(draft.at_most(facts.error_unless_usable(Severity::Warning)));
        }
    }
    drafts
}

/// Any other such driver is worth a word only when nothing works and nothing else says why.
/// A file whose library is gone is what a removed driver left behind.
pub fn set_aside(facts: &Facts) -> Vec<FindingDraft> {
    if facts.usable_devices > 0 {
        return Vec::new();
    }
    let files = files_in_force(facts)
        .iter()
        .filter(|file| file.is_set_aside() && !file.library_not_found);
    let drafts = files.filter_map(|file| misnamed(facts, file));
    drafts.map(FindingDraft::unless_error_found).collect()
}

pub fn not_a_driver(facts: &Facts, index: usize, driver: &Driver) -> Option<FindingDraft> {
    // A loader that is made to load a loader may do anything, and some drivers do bear this name.
    let has_run = driver.path.is_some() || !driver.faults.is_empty();
    let what = if has_run && driver.failed() && is_loader_file(&driver.library) {
        "a loader, not a driver"
    } else if driver.status == DriverStatus::NotADriver {
        "no OpenCL driver"
    } else {
        return None;
    };
    let summary = format!(
        "{} names {}, which is {what}",
        driver.name(),
        driver.library
    );
    let faults = driver
        .faults
        .iter()
        .map(|fault| format!("It {}.", wording::fault_in_full(fault)));
    let losses = facts.losses_of(driver);
    let code = FindingCode::IcdNotADriver;
    let mut draft =
        FindingDraft::for_broken_driver(facts, &losses, code, &driver.registration, summary)
            .all_evidence(driver.error.as_ref().map(ToString::to_string))
            .all_evidence(faults)
            .fix(registration::disable(
                "It gives no device, so",
                driver,
                facts.host,
            ))
            .about([Symptom::Driver(index)]);
    if !driver.faults.is_empty() {
        draft = draft.explains([Symptom::JointFault]);
    }
    Some(draft)
}
