//! Whether drivers can write where they keep their caches and temporary files. Nothing is written.

use std::path::Path;

use rustix::fs::{Access, StatVfsMountFlags, access, statvfs};
use rustix::io::Errno;

use super::system_files::SystemFiles;
use crate::snapshot::{UnwritableFolder, WriteObstacle};

pub fn unwritable_folders(files: &SystemFiles) -> Vec<UnwritableFolder> {
    let chosen = |name| files.variable(name).filter(|value| !value.is_empty());
    let in_home = chosen("HOME").map(|home| format!("{}/.cache", home.trim_end_matches('/')));
    let folders = [
        ("POCL_CACHE_DIR", None),
        ("XDG_CACHE_HOME", in_home.as_deref()),
        ("TMPDIR", Some("/tmp")),
    ];

    let mut unwritable = Vec::new();
    for (variable, default) in folders {
        if let Some(path) = chosen(variable).or(default)
            && let Some(obstacle) = obstacle(&files.path(path), variable)
        {
            unwritable.push(UnwritableFolder {
                path: path.to_owned(),
                variable: variable.to_owned(),
                obstacle,
            });
        }
    }
    unwritable
}

fn obstacle(folder: &Path, variable: &str) -> Option<WriteObstacle> {
    if variable == "TMPDIR" && !folder.exists() {
        return Some(WriteObstacle::Absent);
    }
    // Drivers create a cache if they must, so what counts is the nearest one that exists.
    let existing = folder.ancestors().find(|folder| folder.exists())?;
    let mount = statvfs(existing).ok()?;
    if mount.f_flag.contains(StatVfsMountFlags::RDONLY) {
        return Some(WriteObstacle::ReadOnly);
    }
    match access(existing, Access::WRITE_OK | Access::EXEC_OK) {
        Err(Errno::ACCESS) => Some(WriteObstacle::Denied),
        Err(_) => Some(WriteObstacle::Other),
        Ok(()) if mount.f_blocks > 0 && mount.f_bavail == 0 => Some(WriteObstacle::Full),
        #[cfg(target_os = "linux")]
        Ok(()) if mount.f_flag.contains(StatVfsMountFlags::NOEXEC) => Some(WriteObstacle::NoExec),
        Ok(()) => None,
    }
}
