//! Reads the system's files and variables. Tests put a made-up tree in their place.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use crate::snapshot::loader_rules::Variables;

/// The word size of this program in bits.
pub const OWN_WORD_SIZE: u8 = usize::BITS as u8;

/// Where host facts are read from.
pub struct SystemFiles {
    /// What stands before every absolute path. It is empty for this process's own view.
    pub root: PathBuf,
    pub variables: Variables,
}

impl SystemFiles {
    pub fn new(variables: Variables) -> Self {
        Self {
            root: PathBuf::new(),
            variables,
        }
    }

    pub fn variable(&self, name: &str) -> Option<&str> {
        self.variables.get(name).map(String::as_str)
    }

    /// Where a path of the system really is.
    pub fn path(&self, path: &str) -> PathBuf {
        let mut whole = self.root.clone().into_os_string();
        whole.push(path);
        whole.into()
    }

    pub fn has(&self, path: &str) -> bool {
        self.path(path).exists()
    }

    /// A file's text, trimmed.
    pub fn read(&self, path: &str) -> Option<String> {
        let bytes = fs::read(self.path(path)).ok()?;
        Some(String::from_utf8_lossy(&bytes).trim().to_owned())
    }

    /// The paths of what a folder holds, sorted.
    pub fn list(&self, folder: &str) -> io::Result<Vec<String>> {
        let mut paths = Vec::new();
        for entry in fs::read_dir(self.path(folder))?.flatten() {
            let path = Path::new(folder).join(entry.file_name());
            paths.push(path.display().to_string());
        }
        paths.sort();
        Ok(paths)
    }

    /// As [`Self::list`], with nothing for a folder that cannot be listed.
    pub fn entries(&self, folder: &str) -> Vec<String> {
        self.list(folder).unwrap_or_default()
    }

    /// The path with links resolved, if it exists.
    pub fn resolve(&self, path: &str) -> Option<String> {
        let target = fs::canonicalize(self.path(path)).ok()?;
        let inside = target.strip_prefix(&self.root).ok()?;
        Some(Path::new("/").join(inside).display().to_string())
    }

    /// The name at the end of a link, which is how sysfs tells a device's driver.
    pub fn link_name(&self, path: &str) -> Option<String> {
        let target = fs::read_link(self.path(path)).ok()?;
        Some(target.file_name()?.to_string_lossy().into_owned())
    }

    /// The fields of the row for an id in `/etc/passwd` or `/etc/group`.
    ///
    /// Asking the C library could mean waiting for a server.
    pub fn account(&self, file: &str, id: u32) -> Option<Vec<String>> {
        let table = self.read(file)?;
        let id = id.to_string();
        let row = table
            .lines()
            .find(|row| row.split(':').nth(2) == Some(&id))?;
        Some(row.split(':').map(String::from).collect())
    }

    pub fn user_name(&self, user_id: u32) -> Option<String> {
        self.account("/etc/passwd", user_id)?.into_iter().next()
    }
}

/// The word size in bits of a program or a library, if the file is one.
pub fn word_size_of(file: &Path) -> Option<u8> {
    // Opening a pipe would wait for a writer.
    if !file.is_file() {
        return None;
    }
    let mut start = [0; 5];
    File::open(file).ok()?.read_exact(&mut start).ok()?;
    match start {
        [0x7f, b'E', b'L', b'F', 1] => Some(32),
        [0x7f, b'E', b'L', b'F', 2] => Some(64),
        _ => None,
    }
}
