//! Libraries that a driver needs, and does not get.
//!
//! No error message tells of those that it opens while it runs. They come from a trace of the dynamic
//! linker on the driver alone.
//! Drivers also ask for much that they can do without, so only some failures count as a cause.

use super::draft::FindingDraft;
use super::libraries::replace_old_copy;
use crate::doctor::advice::packages;
use crate::doctor::code::FindingCode;
use crate::doctor::facts::Facts;
use crate::doctor::finding::FixStep;
use crate::doctor::wording;
use crate::snapshot::linker::library_stem;
use crate::snapshot::loader_rules::is_loader_file;
use crate::snapshot::{Driver, FailedOpen, LinkerError, Namesake, file_name};

/// The starts of the names of libraries without which their driver cannot work.
const ESSENTIAL: [&str; 14] = [
    "libamd_comgr",
    "libhsa-runtime",
    "libhsakmt",
    "libdrm",
    "libigc.",
    "libigdfcl",
    "libigdgmm",
    "libopencl-clang",
    "libnvidia-nvvm",
    "libnvidia-ptxjitcompiler",
    "libnvidia-compiler",
    "libnvidia-gpucomp",
    "libpocl-devices-pthread",
    "libtbb.",
];
/// The starts of the names of plug-ins that fail to load on many a healthy machine.
const OPTIONAL: [&str; 8] = [
    "hwloc_",
    "libnss_",
    "libhsa-amd-aqlprofile",
    "libpocl-devices-cuda",
    "libpocl-devices-level0",
    "libpocl-devices-vulkan",
    "libigfxdbg",
    "libva",
];

/// As many as a live machine records.
const MOST_FAILURES: usize = 64;

fn is_among(starts: &[&str], library: &str) -> bool {
    starts
        .iter()
        .any(|start| file_name(library).starts_with(start))
}

/// All that a driver asked for in vain, but for what is known not to matter.
pub fn failed_opens<'a>(facts: &Facts<'a>, driver: &Driver) -> Vec<&'a FailedOpen> {
    let Some(trace) = facts.trace_of(driver) else {
        return Vec::new();
    };
    let mut failures = Vec::from_iter(&trace.failed_opens);
    failures.retain(|failure| {
        let is_for_wsl = failure.library.contains("libdxcore");
        !is_loader_file(&failure.opened_by)
            && !is_among(&OPTIONAL, &failure.library)
            && (!is_for_wsl || facts.host.wsl.is_some())
    });
    failures.truncate(MOST_FAILURES);
    failures
}

/// The failure that can be taken for the cause. `printed` is what the driver said when it failed.
fn cause<'a>(facts: &Facts<'a>, driver: &Driver, printed: &str) -> Option<&'a FailedOpen> {
    failed_opens(facts, driver).into_iter().find(|failure| {
        // A library that is installed was meant to be used. One that is not may be an extra.
        let is_installed = match &failure.error {
            LinkerError::NotFound { file } | LinkerError::Unusable { file } => {
                file_name(file) != file_name(&failure.library)
            }
            LinkerError::Other => false,
            _ => true,
        };
        is_installed
            || is_among(&ESSENTIAL, &failure.library)
            || printed.contains(file_name(&failure.library))
    })
}

/// What else the machine has under the name of a library that is lacking.
pub fn namesakes(facts: &Facts, lacking: &str) -> Vec<String> {
    let mut sentences = Vec::new();
    let mut other_versions = Vec::new();
    for Namesake {
        path,
        other_word_size,
    } in facts.namesakes()
    {
        let is_same_version = file_name(path) == file_name(lacking);
        match other_word_size {
            _ if library_stem(path) != library_stem(lacking) => {}
            Some(bits) if is_same_version => {
                sentences.push(format!("{path} is there, and is for {bits}-bit programs."))
            }
            Some(_) => {}
            None if is_same_version => sentences.push(format!("There is a copy at {path}.")),
            None => other_versions.push(path),
        }
    }
    if let Some(paths) = wording::list_if_any(other_versions) {
        sentences.push(format!(
            "Another version is installed, which cannot take its place: {paths}."
        ));
    }
    sentences
}

/// The finding on a library that a driver fails to open, if that can be taken for the cause.
pub fn behind(facts: &Facts, driver: &Driver, printed: &str) -> Option<FindingDraft> {
    let failure = cause(facts, driver, printed)?;
    let name = file_name(&driver.library);
    let file = failure.error.file().unwrap_or(&failure.library);
    let (code, summary, fix) = match &failure.error {
        LinkerError::NotFound { file } | LinkerError::WrongWordSize { file } => (
            FindingCode::DependencyMissing,
            format!("{name} needs {file}, which is not there"),
            packages::search(file, facts.host),
        ),
        LinkerError::VersionMissing { file, .. } => (
            FindingCode::LibraryNotLoaded,
            format!("{file} is too old for {name}"),
            replace_old_copy(),
        ),
        _ => (
            FindingCode::LibraryNotLoaded,
            format!("{name} cannot load {}", failure.library),
            FixStep::new("Reinstall the driver, with all its parts from the same release."),
        ),
    };
    let (opener, library) = (file_name(&failure.opened_by), &failure.library);
    let lacking = failure.error.lacking_file();
    let draft =
        FindingDraft::for_broken_driver(facts, &facts.losses_of(driver), code, file, summary)
            .evidence(format!(
                "While it runs, {opener} opens {library}. That fails, since {}.",
                failure.error
            ))
            .all_evidence(lacking.into_iter().flat_map(|file| namesakes(facts, file)))
            .fix(fix);
    Some(draft)
}
