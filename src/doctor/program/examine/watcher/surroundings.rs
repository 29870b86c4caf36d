//! What the log tells of a program's executables, and of the one among them that meets OpenCL.

use std::path::PathBuf;

use super::format::{FILE_STEM, Kind};
use super::log::{Entry, EntryId, WatcherLog};
use crate::doctor::program::examine::credentials::Credentials;
use crate::doctor::program::examine::observation::{Libraries, belongs_to_opencl};
use crate::snapshot::loader_rules::Variables;
use crate::snapshot::{FailedOpen, LinkerError, file_name};

pub struct WatchedExecutable {
    pub path: String,
    pub user_id: u32,
    pub credentials: Option<Credentials>,
    /// As they were at its first call of OpenCL.
    pub variables: Variables,
    pub working_folder: PathBuf,
    pub libraries: Libraries,
}

/// A try at running an executable.
pub struct Attempt {
    /// A path, or a name to look for on the `PATH`.
    pub name: String,
    pub user_id: u32,
    pub working_folder: PathBuf,
    /// Its `LD_LIBRARY_PATH`.
    pub search_path: String,
    /// False if its variables did not ask for the watcher.
    pub keeps_watcher: bool,
}

impl WatcherLog {
    /// Whether any executable with this file's name has loaded the watcher.
    pub fn has_heard_from(&self, path: &str) -> bool {
        let mut started = self.of_kind(Kind::Started);
        started.any(|entry| file_name(entry.text(0)) == file_name(path))
    }

    pub fn is_silent(&self) -> bool {
        self.of_kind(Kind::Started).next().is_none()
    }

    /// The executables that the program's processes went to run, the last first.
    pub fn attempts(&self) -> Vec<Attempt> {
        let attempt = |entry: &Entry| Attempt {
            name: entry.text(0).to_owned(),
            user_id: self.users[entry.id.user].0,
            working_folder: entry.text(1).into(),
            search_path: entry.text(2).to_owned(),
            keeps_watcher: entry.number(0) == Some(1),
        };
        self.of_kind(Kind::Starting).rev().map(attempt).collect()
    }

    /// The executable that came closest to using OpenCL. Of equals it is the last, since a
    /// launcher's helpers run before the program itself.
    pub fn principal(&self) -> Option<WatchedExecutable> {
        let names_opencl = |entry: &&Entry| belongs_to_opencl(entry.text(0));
        let failed_for_opencl = |entry: &&Entry| {
            let error = LinkerError::parse(entry.text(0));
            error.is_lack_in_loader() || error.file().is_some_and(belongs_to_opencl)
        };
        let last_call = self.of_kind(Kind::Began).next_back();
        let sign = last_call
            .or_else(|| self.of_kind(Kind::OpenFailed).rfind(failed_for_opencl))
            .or_else(|| self.of_kind(Kind::Library).rfind(names_opencl))?;
        Some(self.executable(sign.executable))
    }

    fn executable(&self, id: EntryId) -> WatchedExecutable {
        let own = |kind| {
            self.of_kind(kind)
                .filter(move |entry| entry.executable == id)
        };
        let environment = own(Kind::Environment).max_by_key(|entry| entry.last);
        let mut variables = Variables::new();
        for entry in own(Kind::Variable) {
            if environment.is_some_and(|start| start.last < entry.last)
                && let Some((name, value)) = entry.text(0).split_once('=')
            {
                variables.insert(name.to_owned(), value.to_owned());
            }
        }
        super::detach_from(&mut variables);

        let paths = |kind| {
            let paths = own(kind).map(|entry| entry.text(0).to_owned());
            paths.filter(|path| path.contains('/') && !path.contains(FILE_STEM))
        };
        let mut libraries = Libraries {
            loaded: paths(Kind::Library).collect(),
            called: paths(Kind::Loader).collect(),
            ..Libraries::default()
        };
        for opening in own(Kind::Opening) {
            let (library, opened_by) = (opening.text(0), opening.text(1));
            libraries.opens.push((library.into(), opened_by.into()));
        }
        for failure in own(Kind::OpenFailed) {
            let opening = failure.reference(0).and_then(|id| self.entry(id));
            libraries.failed.extend(opening.map(|opening| FailedOpen {
                library: opening.text(0).to_owned(),
                opened_by: opening.text(1).to_owned(),
                error: LinkerError::parse(failure.text(0)),
            }));
        }
        libraries.is_loading_drivers =
            own(Kind::Began).next().is_some() && own(Kind::Returned).next().is_none();

        let (user_id, credentials) = self.users[id.user].clone();
        WatchedExecutable {
            path: self.entry(id).map_or("", |entry| entry.text(0)).to_owned(),
            user_id,
            credentials,
            variables,
            working_folder: environment.map_or("", |entry| entry.text(0)).into(),
            libraries,
        }
    }
}
