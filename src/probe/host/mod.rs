//! Facts about this machine, read from files and variables. Nothing here opens a device or loads a library.

mod hardware;
mod installed;
mod system;
#[cfg(all(test, target_os = "linux"))]
pub mod tree;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{env, fs};

use crate::model::{Host, Snapshot};

/// The facts that bear on a snapshot of this machine.
pub fn gather(snapshot: &Snapshot) -> Host {
    let text = |text: std::ffi::OsString| text.to_string_lossy().into_owned();
    let environment = env::vars_os()
        .map(|(name, value)| (text(name), text(value)))
        .collect();
    Machine {
        root: PathBuf::new(),
        os: env::consts::OS,
        environment,
    }
    .describe(snapshot)
}

/// Where facts are read from.
struct Machine {
    /// What stands before every absolute path: nothing, except in tests.
    root: PathBuf,
    os: &'static str,
    environment: BTreeMap<String, String>,
}

impl Machine {
    fn describe(&self, snapshot: &Snapshot) -> Host {
        let host = system::describe(self);
        if !host.is_linux() {
            return host;
        }
        Host {
            gpus: hardware::gpus(self),
            nodes: hardware::nodes(self),
            nvidia_module: hardware::nvidia_module(self),
            suspends: self
                .read("/sys/power/suspend_stats/success")
                .and_then(|count| count.parse().ok())
                .unwrap_or(0),
            libraries: installed::libraries(self, snapshot),
            vendors_folders: installed::vendors_folders(self, snapshot),
            ..host
        }
    }

    fn variable(&self, name: &str) -> Option<&str> {
        self.environment.get(name).map(String::as_str)
    }

    fn path(&self, path: &str) -> PathBuf {
        let mut whole = self.root.clone().into_os_string();
        whole.push(path);
        whole.into()
    }

    fn has(&self, path: &str) -> bool {
        self.path(path).exists()
    }

    fn read(&self, path: &str) -> Option<String> {
        Some(
            String::from_utf8_lossy(&fs::read(self.path(path)).ok()?)
                .trim()
                .to_owned(),
        )
    }

    /// The paths of what a folder holds, sorted.
    fn list(&self, folder: &str) -> std::io::Result<Vec<String>> {
        let entries = fs::read_dir(self.path(folder))?.flatten();
        let mut paths: Vec<_> = entries
            .map(|entry| {
                Path::new(folder)
                    .join(entry.file_name())
                    .display()
                    .to_string()
            })
            .collect();
        paths.sort();
        Ok(paths)
    }

    /// The path with links resolved, if it exists.
    fn resolve(&self, path: &str) -> Option<String> {
        let target = fs::canonicalize(self.path(path)).ok()?;
        Some(
            Path::new("/")
                .join(target.strip_prefix(&self.root).ok()?)
                .display()
                .to_string(),
        )
    }

    /// The name at the end of a link, which is how sysfs tells a device's driver.
    fn link_name(&self, path: &str) -> Option<String> {
        Some(
            fs::read_link(self.path(path))
                .ok()?
                .file_name()?
                .to_string_lossy()
                .into_owned(),
        )
    }
}
