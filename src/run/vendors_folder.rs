//! Makes a folder of `.icd` files that registers some drivers and no others.
//!
//! The program reads the folder long after we have gone, so it cannot be a temporary one. It is
//! kept in a cache, under a name that follows from its content, and is used again.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use tempfile::TempDir;

use crate::command::atomic::{Existing, write_atomically};

/// The path of a folder that registers exactly these libraries.
pub fn holding(libraries: &[&str]) -> io::Result<String> {
    let mut hasher = DefaultHasher::new();
    libraries.hash(&mut hasher);
    let name = format!("clexplore/vendors/{:016x}", hasher.finish());

    let caches = users_cache()
        .into_iter()
        .chain(cfg!(unix).then(|| "/var/cache".into()));
    for folder in caches.map(|cache| cache.join(&name)) {
        if fill(&folder, libraries).is_ok() && program_can_reach(&folder) {
            return Ok(folder.display().to_string());
        }
    }
    // Services and batch jobs often have no home that they can write to.
    let parent = Some(env::temp_dir()).filter(|folder| program_can_reach(folder));
    let folder =
        TempDir::with_prefix_in("clexplore-vendors-", parent.unwrap_or("/tmp".into()))?.keep();
    set_mode(&folder, 0o755)?;
    fill(&folder, libraries)?;
    Ok(folder.display().to_string())
}

fn users_cache() -> Option<PathBuf> {
    let chosen = env::var_os("XDG_CACHE_HOME")
        .map(PathBuf::from)
        .filter(|folder| folder.is_absolute());
    chosen.or_else(|| Some(env::home_dir()?.join(".cache")))
}

fn fill(folder: &Path, libraries: &[&str]) -> io::Result<()> {
    let missing: Vec<&Path> = folder
        .ancestors()
        .take_while(|folder| !folder.exists())
        .collect();
    fs::create_dir_all(folder)?;
    // The cache itself is not ours to open up, and a umask must not close what we make in it.
    for made in missing.into_iter().take(3) {
        set_mode(made, 0o755)?;
    }
    for (number, library) in libraries.iter().enumerate() {
        let file = folder.join(format!("{number}.icd"));
        // Another `run` may be reading this very file.
        write_atomically(&file, &format!("{library}\n"), Existing::Replace)?;
        set_mode(&file, 0o644)?;
    }
    Ok(())
}

/// A program that root starts may become any other user, who must be able to enter each folder on the way.
#[cfg(unix)]
fn program_can_reach(folder: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;

    let is_open = |folder: &Path| {
        folder
            .metadata()
            .is_ok_and(|folder| folder.mode() & 0o001 != 0)
    };
    let is_open_to_all = |folder: &Path| folder.ancestors().all(is_open);
    !rustix::process::geteuid().is_root()
        || is_open_to_all(folder)
            && folder
                .canonicalize()
                .is_ok_and(|real| is_open_to_all(&real))
}

#[cfg(unix)]
fn set_mode(path: &Path, mode: u32) -> io::Result<()> {
    fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(mode))
}

#[cfg(not(unix))]
fn program_can_reach(_: &Path) -> bool {
    true
}

#[cfg(not(unix))]
fn set_mode(_: &Path, _: u32) -> io::Result<()> {
    Ok(())
}
