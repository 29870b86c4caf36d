//! What the dynamic linker did for one program, and what can be learnt from that.

use std::fs;
use std::path::Path;

use crate::probe::host::system_files::{OWN_WORD_SIZE, word_size_of};
use crate::snapshot::{FailedOpen, LinkerError, ShadowingLibrary, file_name, loader_rules};

/// What the dynamic linker did for one program.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TracedProcess {
    /// The name under which the program was started.
    pub name: String,
    /// The paths of the libraries that were found, whether or not they then loaded.
    pub found: Vec<String>,
    pub opens: Vec<OpenAttempt>,
    /// The libraries that were opened and whose start-up code has not returned, the innermost last.
    pub starting: Vec<String>,
}

/// A call of `dlopen`.
#[derive(Clone, Debug, PartialEq)]
pub struct OpenAttempt {
    pub library: String,
    pub opened_by: String,
    /// The file that was opened, or why none was.
    pub outcome: Result<String, LinkerError>,
}

impl TracedProcess {
    /// The calls of `dlopen` that failed, but for those that another name for the library made good.
    pub fn failed_opens(&self) -> Vec<FailedOpen> {
        let mut failures = Vec::new();
        for attempt in &self.opens {
            if let Err(error) = &attempt.outcome
                && !self.has_opened_some_version_of(&attempt.library)
            {
                failures.push(FailedOpen {
                    library: attempt.library.clone(),
                    opened_by: attempt.opened_by.clone(),
                    error: error.clone(),
                });
            }
        }
        failures
    }

    fn has_opened_some_version_of(&self, library: &str) -> bool {
        let stem = |path| file_name(path).split(".so").next();
        let mut opened = self.opens.iter().flat_map(|attempt| &attempt.outcome);
        opened.any(|path| stem(path) == stem(library))
    }

    /// The libraries that were found in another place than the system's copy of them.
    pub fn shadows(&self) -> Vec<ShadowingLibrary> {
        // The C library lies among the distribution's other libraries, whatever that folder is called.
        let c_library = self
            .found
            .iter()
            .find(|path| file_name(path) == "libc.so.6");
        let beside_c_library = c_library.and_then(|path| Path::new(path).parent());
        let mut system_folders = Vec::from_iter(beside_c_library);
        system_folders.extend(["/usr/lib64", "/usr/lib"].map(Path::new));

        let mut shadows = Vec::new();
        for path in &self.found {
            let name = file_name(path);
            let mut copies = system_folders.iter().map(|folder| folder.join(name));
            if !loader_rules::is_loader_file(path)
                && let Some(copy) = copies.find(|copy| word_size_of(copy) == Some(OWN_WORD_SIZE))
                && fs::canonicalize(path).ok() != fs::canonicalize(&copy).ok()
            {
                shadows.push(ShadowingLibrary {
                    path: path.clone(),
                    system_copy: copy.display().to_string(),
                });
            }
        }
        shadows
    }
}
