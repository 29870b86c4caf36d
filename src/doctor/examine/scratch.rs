//! Temporary folders for trials, which must not outlive this process.
//!
//! Trials run on threads of their own. If the user quits or presses Ctrl-C, those threads run no
//! destructor, so the folders are also kept in a list that any thread can clear.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::{env, fs, io};

use tempfile::TempDir;

/// A worker that is still running may add a file while its folder is being removed.
const REMOVAL_ATTEMPTS: usize = 5;

static TRIAL_FOLDERS: Mutex<FolderList> = Mutex::new(FolderList {
    paths: Vec::new(),
    is_closed: false,
});

struct FolderList {
    paths: Vec<PathBuf>,
    /// True once the process is about to end. A new folder would then be left behind.
    is_closed: bool,
}

fn trial_folders() -> MutexGuard<'static, FolderList> {
    TRIAL_FOLDERS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A folder that is removed when it is dropped, or by [`remove_trial_folders`].
pub struct TrialFolder(PathBuf);

impl TrialFolder {
    pub fn create() -> io::Result<Self> {
        #[cfg(unix)]
        super::interruption::before_fatal_signal(remove_trial_folders);

        let mut list = trial_folders();
        if list.is_closed {
            return Err(io::ErrorKind::Interrupted.into());
        }
        let path = scratch_folder()?.keep();
        list.paths.push(path.clone());
        Ok(Self(path))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }
}

impl Drop for TrialFolder {
    fn drop(&mut self) {
        let mut list = trial_folders();
        remove(&self.0);
        list.paths.retain(|path| *path != self.0);
    }
}

/// Removes the folders of the trials that are still running. Call it just before the process ends.
pub fn remove_trial_folders() {
    let mut list = trial_folders();
    list.is_closed = true;
    for path in list.paths.drain(..) {
        remove(&path);
    }
}

fn remove(folder: &Path) {
    for _ in 0..REMOVAL_ATTEMPTS {
        if fs::remove_dir_all(folder).is_ok() {
            return;
        }
    }
}

/// A temporary folder. The usual place for one may be the very thing that is broken.
pub fn scratch_folder() -> io::Result<TempDir> {
    let create_in = |parent| TempDir::with_prefix_in("clexplore-", parent);
    let mut folder = create_in(env::temp_dir());
    let others = ["/tmp", "/var/tmp", "/dev/shm"].map(PathBuf::from);
    for parent in others.into_iter().chain(env::home_dir()) {
        folder = folder.or_else(|_| create_in(parent));
    }
    folder
}
