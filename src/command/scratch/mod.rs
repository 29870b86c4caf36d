//! Temporary folders for trials and builds, which must not outlive this process.
//!
//! Both run on threads of their own. If the user quits or presses Ctrl-C, those threads run no
//! destructor, so the folders are also kept in a list that any thread can clear.

#[cfg(unix)]
mod interruption;

use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::{env, fs, io};

use tempfile::TempDir;

/// A worker that is still running may add a file while its folder is being removed.
const REMOVAL_ATTEMPTS: usize = 5;

static FOLDERS: Mutex<FolderList> = Mutex::new(FolderList {
    paths: Vec::new(),
    is_closed: false,
});

struct FolderList {
    paths: Vec<PathBuf>,
    /// True once the process is about to end. A new folder would then be left behind.
    is_closed: bool,
}

fn folders() -> MutexGuard<'static, FolderList> {
    FOLDERS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A folder that is removed when it is dropped, or by [`remove_scratch_folders`].
pub struct ScratchFolder(PathBuf);

impl ScratchFolder {
    pub fn create() -> io::Result<Self> {
        #[cfg(unix)]
        interruption::before_fatal_signal(remove_scratch_folders);

        let mut list = folders();
        if list.is_closed {
            return Err(io::ErrorKind::Interrupted.into());
        }
        let path = new_folder()?.keep();
        list.paths.push(path.clone());
        Ok(Self(path))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }
}

impl Drop for ScratchFolder {
    fn drop(&mut self) {
        let mut list = folders();
        remove(&self.0);
        list.paths.retain(|path| *path != self.0);
    }
}

/// Removes the folders that are still in use. Call it just before the process ends.
pub fn remove_scratch_folders() {
    let mut list = folders();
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

/// A folder that no signal removes, for use within one call.
///
/// The usual place may be the very thing that is broken. One that compilers cannot use comes last.
pub fn new_folder() -> io::Result<TempDir> {
    let mut parents = vec![env::temp_dir()];
    parents.extend(["/tmp", "/var/tmp", "/dev/shm"].map(PathBuf::from));
    parents.extend(env::home_dir());
    parents.sort_by_key(|parent| (is_full(parent), !is_plain(parent)));

    let mut folder = Err(io::ErrorKind::NotFound.into());
    for parent in parents {
        folder = folder.or_else(|_| TempDir::with_prefix_in("clexplore-", parent));
    }
    folder
}

/// Whether no compiler can take a character of the path for the end of an option.
pub fn is_plain(path: &Path) -> bool {
    let is_harmless = |c: char| c.is_ascii_alphanumeric() || "/._-+".contains(c);
    let is_plain = |path: &str| cfg!(windows) || path.chars().all(is_harmless);
    path.to_str().is_some_and(is_plain)
}

/// Whether the disk of a folder has less room than a compiler's files take.
#[cfg(unix)]
pub fn is_full(folder: &Path) -> bool {
    const LEAST_ROOM: u64 = 4 << 20;
    let disk = rustix::fs::statvfs(folder);
    disk.is_ok_and(|disk| {
        disk.f_blocks > 0 && disk.f_bavail.saturating_mul(disk.f_frsize) < LEAST_ROOM
    })
}

#[cfg(not(unix))]
pub fn is_full(_: &Path) -> bool {
    false
}
