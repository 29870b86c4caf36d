//! Puts the embedded watcher where the dynamic linker can load it.
//!
//! It stays there, as a cache. A program's children inherit its path for as long as they live, and
//! the linker would complain in each of them once the file was gone.

use std::fs::{self, DirBuilder, Permissions};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::io::{self, Write};
use std::os::unix::fs::{DirBuilderExt, MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::{env, iter};

use rustix::fs::{StatVfsMountFlags, statvfs};
use rustix::process::geteuid;
use tempfile::NamedTempFile;

use super::format::FILE_STEM;

const LIBRARY: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/watcher.so"));

/// What glibc puts for `${PLATFORM}` in a path, in programs that can load the watcher and in those
/// of the other word size. Another C library leaves the word as it is, and so loads nothing.
#[cfg(target_arch = "x86_64")]
const PLATFORMS: (&[&str], &[&str]) = (&["x86_64", "haswell", "xeon_phi"], &["i586", "i686"]);
#[cfg(not(target_arch = "x86_64"))]
const PLATFORMS: (&[&str], &[&str]) = (&[env::consts::ARCH], &[]);

/// A 32-bit library for x86 with nothing in it, which spares such programs the linker's complaint.
#[rustfmt::skip]
const EMPTY_LIBRARY: [u32; 47] = [
    // The header: ELF, 32-bit, little-endian; a shared object for i386, with three segments at 52.
    0x464c_457f, 0x0001_0101, 0, 0, 0x0003_0003, 1, 0, 52, 0, 0, 0x0020_0034, 3, 0,
    // Each segment has a type, an offset, two addresses, two sizes, its rights and its alignment.
    1, 0, 0, 0, 188, 188, 6, 4096, // PT_LOAD: the whole file.
    2, 148, 148, 148, 24, 24, 6, 4, // PT_DYNAMIC.
    0x6474_e551, 0, 0, 0, 0, 0, 6, 16, // PT_GNU_STACK, without which the stack would become executable.
    // The dynamic section: DT_STRTAB, DT_SYMTAB and its end. Both tables are the zeroes that follow.
    5, 172, 6, 172, 0, 0,
    0, 0, 0, 0,
];

const OTHERS_MAY_WRITE: u32 = 0o022;
/// In a folder with this bit, only its owner can rename or remove an entry.
const STICKY: u32 = 0o1000;

/// The entry for `LD_PRELOAD`, unless there is no watcher for this system.
pub fn library() -> io::Result<Option<String>> {
    if LIBRARY.is_empty() {
        return Ok(None);
    }
    let mut failure = io::Error::from(io::ErrorKind::NotFound);
    for parent in places() {
        match unpack_in(&parent) {
            Ok(folder) => return Ok(Some(format!("{folder}/${{PLATFORM}}.so"))),
            Err(error) => failure = error,
        }
    }
    Err(failure)
}

/// Only root's programs can become another user, so root's copy goes where everybody can read it.
fn places() -> Vec<PathBuf> {
    let in_home = || Some(env::home_dir()?.join(".cache"));
    let own_cache = env::var_os("XDG_CACHE_HOME").map(PathBuf::from);
    let own_cache = own_cache.filter(|path| path.is_absolute()).or_else(in_home);
    let shared = ["/var/cache", "/var/tmp", "/tmp", "/dev/shm"].map(PathBuf::from);
    let mut places = Vec::from(shared);
    let position = if geteuid().is_root() { places.len() } else { 0 };
    places.splice(position..position, own_cache);
    places.extend(iter::once(env::temp_dir()));
    places
}

fn unpack_in(parent: &Path) -> io::Result<String> {
    // A home folder may not have its cache yet.
    let _ = DirBuilder::new().mode(0o700).create(parent);
    let parent = parent.canonicalize()?;
    if statvfs(&parent)?.f_flag.contains(StatVfsMountFlags::NOEXEC) {
        return Err(io::Error::other("it is mounted with noexec"));
    }
    parent.ancestors().try_for_each(check_parent)?;

    let user = geteuid().as_raw();
    let version = BuildHasherDefault::<DefaultHasher>::new().hash_one(LIBRARY);
    let folder = parent.join(format!("{FILE_STEM}-{user}-{version:016x}"));
    let path = folder
        .to_str()
        .filter(|path| !path.contains([' ', ':', '$']));
    let path = path.ok_or(io::Error::other("LD_PRELOAD cannot name it"))?;
    let _ = DirBuilder::new().mode(0o700).create(&folder);
    let found = fs::symlink_metadata(&folder)?;
    if !found.is_dir() || found.uid() != user || found.mode() & OTHERS_MAY_WRITE != 0 {
        return Err(others_can_replace_it());
    }

    let empty_library = EMPTY_LIBRARY.map(u32::to_le_bytes);
    for (platforms, bytes) in [
        (PLATFORMS.0, LIBRARY),
        (PLATFORMS.1, empty_library.as_flattened()),
    ] {
        for platform in platforms {
            keep_file(&folder, &format!("{platform}.so"), bytes)?;
        }
    }
    fs::set_permissions(&folder, Permissions::from_mode(0o755))?;
    Ok(path.to_owned())
}

fn others_can_replace_it() -> io::Error {
    io::Error::other("another user could replace it")
}

/// In a user namespace root's files may show as nobody's, so whoever owns `/` counts as root.
fn check_parent(folder: &Path) -> io::Result<()> {
    let found = fs::metadata(folder)?;
    let trusted = [0, geteuid().as_raw(), fs::metadata("/")?.uid()];
    let is_guarded = found.mode() & OTHERS_MAY_WRITE == 0 || found.mode() & STICKY != 0;
    if trusted.contains(&found.uid()) && is_guarded {
        Ok(())
    } else {
        Err(others_can_replace_it())
    }
}

/// A file that programs have loaded must not be written to, so it is replaced whole or left alone.
fn keep_file(folder: &Path, name: &str, bytes: &[u8]) -> io::Result<()> {
    let path = folder.join(name);
    if fs::read(&path).is_ok_and(|found| found == bytes) {
        return Ok(());
    }
    let mut file = NamedTempFile::new_in(folder)?;
    file.write_all(bytes)?;
    file.as_file()
        .set_permissions(Permissions::from_mode(0o644))?;
    file.persist(path)?;
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folder_that_others_can_change_is_refused_and_a_damaged_file_is_mended() {
        let parent = tempfile::tempdir().unwrap();
        let set_mode = |path: &Path, mode| fs::set_permissions(path, Permissions::from_mode(mode));
        set_mode(parent.path(), 0o777).unwrap();
        assert!(unpack_in(parent.path()).is_err());

        set_mode(parent.path(), 0o1777).unwrap();
        let folder = PathBuf::from(unpack_in(parent.path()).unwrap());
        let file = folder.join(format!("{}.so", PLATFORMS.0[0]));
        fs::write(&file, "damaged").unwrap();
        unpack_in(parent.path()).unwrap();
        assert_eq!(fs::read(&file).unwrap(), LIBRARY);

        set_mode(&folder, 0o777).unwrap();
        assert!(unpack_in(parent.path()).is_err());
    }
}
