//! What watching a program showed, and what of that goes into the snapshot.

use std::fs;
use std::path::{Path, PathBuf};

use super::credentials::Credentials;
use crate::doctor::examine::conditions::TrialOutcome;
use crate::probe::host::system_files::{OWN_WORD_SIZE, word_size_of};
use crate::snapshot::loader_rules::{Variables, is_loader_file};
use crate::snapshot::{
    Driver, FailedOpen, LinkerError, Program, ProgramEvidence, Runtime, ShadowingLibrary,
    file_name, linker, loader_rules,
};

/// The parts of the C library, which cannot be swapped one by one in a running program.
const C_LIBRARY_PARTS: [&str; 6] = ["ld-", "libc.", "libm.", "libdl.", "libpthread.", "librt."];
/// The most failed attempts of each kind that go into a snapshot.
const MOST_FAILURES: usize = 64;

#[derive(Default)]
pub struct ProgramObservation {
    /// What is known without a look at the program's libraries.
    pub program: Program,
    pub libraries: Libraries,
    /// The variables to probe with. Absent if that would be meaningless or unsafe.
    pub variables: Option<Variables>,
    /// The folder from which the program's relative paths start, if it is not our own.
    pub working_folder: Option<PathBuf>,
    /// Those to probe with, if they are not our own.
    pub credentials: Option<Credentials>,
}

#[derive(Default)]
pub struct Libraries {
    pub loaded: Vec<String>,
    /// Those whose OpenCL functions the program calls.
    pub called: Vec<String>,
    /// Those that are no longer there under their names.
    pub replaced: Vec<String>,
    /// Each name that was given to `dlopen`, with the library that gave it.
    pub opens: Vec<(String, String)>,
    pub failed: Vec<FailedOpen>,
    /// True if its first call has not returned, so that it may yet load more drivers.
    pub is_loading_drivers: bool,
}

/// Whether a library is a loader or a well-known driver.
pub fn belongs_to_opencl(library: &str) -> bool {
    is_loader_file(library) || Runtime::of_library(library).is_some()
}

impl ProgramObservation {
    /// Completes the picture by comparing it with what the drivers do without the program.
    pub fn describe(&self, baseline: &TrialOutcome) -> Program {
        let registered = &baseline.snapshot.drivers;
        let mut program = self.program.clone();
        let loader = self.loader();
        program.loader = loader.map(|path| self.real_path(path));
        if program.other_word_size.is_none() {
            program.other_word_size = self.word_size().filter(|bits| *bits != OWN_WORD_SIZE);
        }

        for failure in self.libraries.failed.iter().cloned() {
            if self.has_some_version_of(&failure.library) {
                continue;
            } else if is_loader_file(&failure.opened_by) || names_a_driver(&failure, registered) {
                program.failed_drivers.push(failure);
            } else if is_for_want_of_a_loader(&failure, loader.is_some()) {
                program.failed_loaders.push(failure);
            }
        }
        program.failed_drivers.truncate(MOST_FAILURES);
        program.failed_loaders.truncate(MOST_FAILURES);
        if self.libraries.is_loading_drivers {
            program.failed_drivers.clear();
        } else {
            program.drivers = self.loaded_drivers(registered);
        }
        program.replaced_drivers = self.libraries.replaced.clone();
        program
            .replaced_drivers
            .retain(|file| is_driver(file, registered));
        if program.other_word_size.is_none() && program.sandbox.is_none() {
            program.own_libraries = self.own_libraries(baseline);
        }
        program
    }

    fn loader(&self) -> Option<&str> {
        let Libraries {
            called,
            loaded,
            failed,
            ..
        } = &self.libraries;
        // A loader that is too old for a plug-in is unloaded with it, and named in the error.
        let errors = failed.iter().map(|failure| &failure.error);
        let too_old = errors.filter(|error| error.is_lack_in_loader());
        let files = called.iter().chain(loaded).map(String::as_str);
        let mut files = files.chain(too_old.filter_map(LinkerError::file));
        files.find(|path| is_loader_file(path))
    }

    fn word_size(&self) -> Option<u8> {
        let mut files = self.libraries.loaded.iter();
        files.find_map(|path| word_size_of(Path::new(&self.real_path(path))))
    }

    /// Programs try one name of a library after another.
    fn has_some_version_of(&self, library: &str) -> bool {
        let stem = |path| file_name(path).split(".so").next();
        let mut loaded = self.libraries.loaded.iter();
        loaded.any(|path| stem(path) == stem(library))
    }

    fn loaded_drivers(&self, registered: &[Driver]) -> Vec<String> {
        let opens = self.libraries.opens.iter();
        let by_a_loader = opens.filter(|(_, opened_by)| is_loader_file(opened_by));
        let names: Vec<_> = by_a_loader.map(|(name, _)| file_name(name)).collect();
        let mut drivers = Vec::new();
        for file in &self.libraries.loaded {
            let path = self.real_path(file);
            // A program may also have a loader built in, or be linked to a driver.
            if names.contains(&file_name(file)) || is_driver(&path, registered) {
                drivers.push(path);
            }
        }
        drivers.sort();
        drivers.dedup();
        drivers
    }

    /// The program's copies of the libraries that the drivers load without it.
    fn own_libraries(&self, baseline: &TrialOutcome) -> Vec<ShadowingLibrary> {
        let mut own = Vec::new();
        for system_copy in baseline.processes.iter().flat_map(|process| &process.found) {
            let name = file_name(system_copy);
            let is_swappable = !belongs_to_opencl(name)
                && !C_LIBRARY_PARTS.iter().any(|part| name.starts_with(part));
            let Some(path) = self.copy_named(name).filter(|_| is_swappable) else {
                continue;
            };
            let library = ShadowingLibrary {
                path: path.display().to_string(),
                system_copy: system_copy.clone(),
            };
            if path.canonicalize().ok() != fs::canonicalize(system_copy).ok()
                && !own.contains(&library)
            {
                own.push(library);
            }
        }
        own
    }

    fn copy_named(&self, name: &str) -> Option<PathBuf> {
        // Mappings show a library with links resolved, such as `libz.so.1.2.11` for `libz.so.1`.
        let is_mapped = self.program.seen_through == ProgramEvidence::Mappings;
        let with_version = format!("{name}.");
        let file = self.libraries.loaded.iter().find(|path| {
            file_name(path) == name || (is_mapped && file_name(path).starts_with(&with_version))
        })?;
        let file = self.absolute(file);
        let folder = file.parent()?.canonicalize().ok()?;
        let by_name = Some(folder.join(name)).filter(|path| path.is_file());
        by_name.or_else(|| file.canonicalize().ok())
    }

    /// The program's variables, made to work from our own folder.
    pub fn variables_to_probe_with(&self) -> Option<Variables> {
        let mut variables = self.variables.clone()?;
        if self.working_folder.is_some() && variables.contains_key(linker::SEARCH_PATH) {
            let folders: Vec<_> = loader_rules::list_in(&variables, linker::SEARCH_PATH)
                .map(|folder| self.absolute(folder).display().to_string())
                .collect();
            variables.insert(linker::SEARCH_PATH.to_owned(), folders.join(":"));
        }
        Some(variables)
    }

    fn absolute(&self, path: &str) -> PathBuf {
        let folder = self.working_folder.as_deref().unwrap_or(Path::new(""));
        folder.join(path)
    }

    fn real_path(&self, path: &str) -> String {
        // A path inside a sandbox means nothing out here.
        if self.program.sandbox.is_some() {
            return path.to_owned();
        }
        let absolute = self.absolute(path);
        let real = absolute.canonicalize().unwrap_or(absolute);
        real.display().to_string()
    }
}

fn is_driver(path: &str, registered: &[Driver]) -> bool {
    let mut paths = registered
        .iter()
        .filter_map(|driver| driver.path.as_deref());
    Runtime::of_library(path).is_some() || paths.any(|known| known == path)
}

fn names_a_driver(failure: &FailedOpen, registered: &[Driver]) -> bool {
    let mut libraries = registered.iter().map(|driver| &driver.library);
    libraries.any(|library| *library == failure.library)
}

/// Whether the program failed to open a loader, or a library of its own that is linked to one.
fn is_for_want_of_a_loader(failure: &FailedOpen, has_loader: bool) -> bool {
    if has_loader {
        return failure.error.is_lack_in_loader();
    }
    is_loader_file(&failure.library) || failure.error.file().is_some_and(is_loader_file)
}
