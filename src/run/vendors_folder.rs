//! Makes a folder of `.icd` files that registers some drivers and no others.
//!
//! The program reads the folder long after we have gone, so it cannot be a temporary one. It is
//! kept in the user's cache, under a name that follows from its content, and is used again.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use tempfile::TempDir;

use crate::command::atomic::Existing;

/// The path of a folder that registers exactly these libraries.
pub fn holding(libraries: &[&str]) -> io::Result<String> {
    let mut hasher = DefaultHasher::new();
    libraries.hash(&mut hasher);
    let name = format!("clexplore/vendors/{:016x}", hasher.finish());

    if let Some(folder) = cache_folder().map(|cache| cache.join(name))
        && fill(&folder, libraries).is_ok()
    {
        return Ok(folder.display().to_string());
    }
    // Services and batch jobs often have no home that they can write to.
    let folder = TempDir::with_prefix("clexplore-vendors-")?.keep();
    fill(&folder, libraries)?;
    Ok(folder.display().to_string())
}

fn cache_folder() -> Option<PathBuf> {
    let chosen = env::var_os("XDG_CACHE_HOME")
        .map(PathBuf::from)
        .filter(|folder| folder.is_absolute());
    chosen.or_else(|| Some(env::home_dir()?.join(".cache")))
}

fn fill(folder: &Path, libraries: &[&str]) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    for (number, library) in libraries.iter().enumerate() {
        // Another `run` may be reading this very file.
        crate::command::atomic::write_atomically(
            &folder.join(format!("{number}.icd")),
            &format!("{library}\n"),
            Existing::Replace,
        )?;
    }
    Ok(())
}
