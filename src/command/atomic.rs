//! Writes a file whole or not at all, and changes nothing but its contents.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Seek, Write};
use std::path::Path;

use tempfile::NamedTempFile;

/// What to do if the file exists.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Existing {
    Replace,
    /// Fail with [`io::ErrorKind::AlreadyExists`].
    Keep,
}

pub fn write_atomically(path: &Path, contents: &str, existing: Existing) -> io::Result<()> {
    // This also refuses a loop of links, and a link that is unsafe to follow.
    let exists = path.try_exists()?;
    let path = &std::path::absolute(path)?;
    let folder = path.parent().unwrap_or(path);

    #[cfg(unix)]
    if exists && let Some(file) = open_descriptor(path, folder) {
        return file?.write_all(contents.as_bytes());
    }
    if path.is_symlink() {
        write_atomically(&folder.join(fs::read_link(path)?), contents, existing)
    } else if !exists {
        // It is opened like any new file, so that the umask decides who may read it.
        let mut new = tempfile::Builder::new().make_in(folder, |name| File::create_new(name))?;
        fill(new.as_file_mut(), contents.as_bytes())?;
        Ok(new.persist(path).map(drop)?)
    } else if !path.is_file() {
        // A pipe or a device is written to, never replaced.
        fs::write(path, contents)
    } else if existing == Existing::Keep {
        Err(ErrorKind::AlreadyExists.into())
    } else {
        replace(path, folder, contents.as_bytes())
    }
}

fn replace(path: &Path, folder: &Path, contents: &[u8]) -> io::Result<()> {
    let mut old = File::options().write(true).open(path)?;
    let mode = old.metadata()?.permissions();
    // A file that was made read-only is safe even from root.
    if mode.readonly() {
        return Err(ErrorKind::PermissionDenied.into());
    }
    if let Ok(mut new) = NamedTempFile::new_in(folder) {
        fill(new.as_file_mut(), contents)?;
        let is_alike =
            new.as_file().set_permissions(mode).is_ok() && has_same_ties(new.as_file(), &old);
        if is_alike && new.persist(path).is_ok() {
            return Ok(());
        }
    }
    // No new file can take its place, so it is overwritten, and put back if that fails.
    let old_contents = fs::read(path)?;
    fill(&mut old, contents).inspect_err(|_| drop(fill(&mut old, &old_contents)))
}

fn fill(file: &mut File, contents: &[u8]) -> io::Result<()> {
    file.rewind()?;
    file.write_all(contents)?;
    file.sync_all()?;
    file.set_len(contents.len() as u64)
}

/// A path such as `/dev/fd/1` names a file that is open, often a log, which must keep its lines.
#[cfg(unix)]
#[allow(unsafe_code)]
fn open_descriptor(path: &Path, folder: &Path) -> Option<io::Result<File>> {
    let number = path.file_name()?.to_str()?.parse().ok()?;
    let folder = fs::canonicalize(folder).ok()?;
    if fs::canonicalize("/dev/fd").is_ok_and(|ours| ours == folder) {
        // SAFETY: The descriptor is open, since its path exists. It is borrowed only to be
        // duplicated. The duplicate shares its position, which opening the path would not.
        let descriptor = unsafe { std::os::fd::BorrowedFd::borrow_raw(number) };
        return Some(descriptor.try_clone_to_owned().map(File::from));
    }
    let is_of_a_process = folder.starts_with("/proc") && folder.ends_with("fd");
    is_of_a_process.then(|| File::options().append(true).open(path))
}

/// Whether the old file has no owner, second name or access list that the new one would lack.
#[cfg(unix)]
fn has_same_ties(new: &File, old: &File) -> bool {
    use std::os::unix::fs::MetadataExt;

    #[cfg(any(target_os = "linux", target_os = "macos"))]
    {
        // SELinux labels every file, and so a new one too. Any other attribute overflows or differs.
        const LABEL: &[u8] = b"security.selinux\0";
        let mut names = [0_u8; LABEL.len()];
        let listed = rustix::fs::flistxattr(old, &mut names);
        if listed == Err(rustix::io::Errno::RANGE) || names[0] != 0 && names != LABEL {
            return false;
        }
    }
    let ties = |file: fs::Metadata| (file.uid(), file.gid(), file.nlink());
    new.metadata().map(ties).ok() == old.metadata().map(ties).ok()
}

/// On Windows, a file takes its rights from its folder.
#[cfg(not(unix))]
fn has_same_ties(_: &File, _: &File) -> bool {
    true
}
