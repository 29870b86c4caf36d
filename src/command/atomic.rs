//! Writes a file whole or not at all, and changes nothing but its contents.
//!
//! The usual way is to write a temporary file and rename it. But that puts a new file in the old
//! one's place, which would cut off the old file's other names, owner or access list, and would
//! wreck a pipe, a link or the log behind `/dev/stdout`. Each of these gets a way of its own.

use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind, Read, Seek, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

/// As many links in a row as Linux follows.
const MOST_LINKS: usize = 40;

/// What to do if the file exists.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Existing {
    Replace,
    /// Fail with [`io::ErrorKind::AlreadyExists`].
    Keep,
}

/// What a path leads to, once its links are followed.
enum Destination {
    /// A file that need not exist yet.
    Path(PathBuf),
    /// A file that a process holds open, such as `/dev/stdout` or `/dev/fd/3`.
    Descriptor(File),
}

pub fn write_atomically(path: &Path, contents: &str, existing: Existing) -> io::Result<()> {
    let contents = contents.as_bytes();
    // Asking the system first lets it refuse a link that is unsafe to follow, or a loop of links.
    let old = match fs::metadata(path) {
        Ok(old) => Some(old),
        Err(error) if error.kind() == ErrorKind::NotFound => None,
        Err(error) => return Err(error),
    };
    let target = match follow_links(path)? {
        Destination::Descriptor(mut file) => return file.write_all(contents),
        Destination::Path(target) => target,
    };
    match old {
        None => create(&target, contents, existing),
        // A pipe or a device is written to, never replaced.
        Some(old) if !old.is_file() => File::options().write(true).open(path)?.write_all(contents),
        Some(_) if existing == Existing::Keep => Err(ErrorKind::AlreadyExists.into()),
        Some(old) => replace(&target, contents, &old),
    }
}

/// Unlike `canonicalize`, this also follows a link whose target does not exist yet.
fn follow_links(path: &Path) -> io::Result<Destination> {
    let mut path = std::path::absolute(path)?;
    for _ in 0..=MOST_LINKS {
        if let Some(file) = system::open_descriptor(&path)? {
            return Ok(Destination::Descriptor(file));
        }
        if !path.is_symlink() {
            return Ok(Destination::Path(path));
        }
        path = folder_of(&path).join(fs::read_link(&path)?);
    }
    Err(io::Error::other("it is a chain of too many links"))
}

fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}

fn create(path: &Path, contents: &[u8], existing: Existing) -> io::Result<()> {
    // It is opened like any new file, so that the umask decides who may read it.
    let mut temporary =
        tempfile::Builder::new().make_in(folder_of(path), |name| File::create_new(name))?;
    write_and_sync(temporary.as_file_mut(), contents)?;
    match existing {
        Existing::Replace => temporary.persist(path)?,
        Existing::Keep => temporary.persist_noclobber(path)?,
    };
    Ok(())
}

fn replace(path: &Path, contents: &[u8], old: &Metadata) -> io::Result<()> {
    // Renaming needs no right to the file itself, so that right is tested here. A file that was
    // made read-only is safe even from root.
    if old.permissions().readonly() {
        return Err(ErrorKind::PermissionDenied.into());
    }
    File::options().write(true).open(path)?;

    if system::has_more_than_a_copy_keeps(path, old) {
        return overwrite_in_place(path, contents);
    }
    match replace_by_renaming(path, contents, old) {
        Err(error) if forbids_only_renaming(&error) => overwrite_in_place(path, contents),
        result => result,
    }
}

fn replace_by_renaming(path: &Path, contents: &[u8], old: &Metadata) -> io::Result<()> {
    // It is private until it has the old file's owner and mode.
    let mut temporary = NamedTempFile::new_in(folder_of(path))?;
    write_and_sync(temporary.as_file_mut(), contents)?;
    system::copy_owner(old, temporary.as_file())?;
    temporary.as_file().set_permissions(old.permissions())?;
    temporary.persist(path)?;
    Ok(())
}

/// The folder is not ours to write in, the owner cannot be copied, or the file is mounted by itself,
/// as in a container.
fn forbids_only_renaming(error: &io::Error) -> bool {
    matches!(
        error.kind(),
        ErrorKind::PermissionDenied
            | ErrorKind::ReadOnlyFilesystem
            | ErrorKind::ResourceBusy
            | ErrorKind::CrossesDevices
            | ErrorKind::InvalidInput
            | ErrorKind::Unsupported
    )
}

/// If the write fails, as on a full disk, the old contents are put back.
fn overwrite_in_place(path: &Path, contents: &[u8]) -> io::Result<()> {
    let mut file = File::options().read(true).write(true).open(path)?;
    let old_length = file.metadata()?.len();
    let new_length = contents.len() as u64;
    let mut overwritten = Vec::new();
    (&file).take(new_length).read_to_end(&mut overwritten)?;

    file.rewind()?;
    if let Err(error) = write_and_sync(&mut file, contents) {
        // The first error is the one to report, whatever comes of the repair.
        let _ = file.set_len(old_length);
        let _ = file.rewind().and_then(|()| file.write_all(&overwritten));
        return Err(error);
    }
    file.set_len(new_length)
}

fn write_and_sync(file: &mut File, contents: &[u8]) -> io::Result<()> {
    file.write_all(contents)?;
    file.sync_all()
}

#[cfg(unix)]
mod system {
    use std::fs::{self, File, Metadata};
    use std::io;
    use std::os::fd::{BorrowedFd, RawFd};
    use std::os::unix::fs::{MetadataExt, fchown};
    use std::path::Path;

    /// The folders in which a process finds its own descriptors.
    const OWN_DESCRIPTORS: [&str; 3] = ["/dev/fd", "/proc/self/fd", "/proc/thread-self/fd"];

    /// Opens the path if it names a descriptor, in a way that keeps what was written there before.
    pub fn open_descriptor(path: &Path) -> io::Result<Option<File>> {
        let name = path.file_name().and_then(|name| name.to_str());
        let Some(number) = name.and_then(|name| name.parse::<RawFd>().ok()) else {
            return Ok(None);
        };
        let folder = fs::canonicalize(super::folder_of(path))?;
        let is_that_folder = |own: &&str| fs::canonicalize(own).is_ok_and(|own| own == folder);
        if OWN_DESCRIPTORS.iter().any(is_that_folder) {
            fs::symlink_metadata(path)?;
            // SAFETY: The descriptor is open, since its entry exists. It is borrowed only to be
            // duplicated. The duplicate shares its position, which opening the path would not.
            let descriptor = unsafe { BorrowedFd::borrow_raw(number) };
            return Ok(Some(descriptor.try_clone_to_owned()?.into()));
        }
        if folder.starts_with("/proc") && folder.ends_with("fd") {
            return File::options().append(true).open(path).map(Some);
        }
        Ok(None)
    }

    pub fn copy_owner(old: &Metadata, new: &File) -> io::Result<()> {
        let present = new.metadata()?;
        if (present.uid(), present.gid()) == (old.uid(), old.gid()) {
            return Ok(());
        }
        fchown(new, Some(old.uid()), Some(old.gid()))
    }

    /// Whether the file has other names, or extended attributes such as an access list.
    pub fn has_more_than_a_copy_keeps(path: &Path, file: &Metadata) -> bool {
        file.nlink() > 1 || has_extended_attributes(path)
    }

    #[cfg(any(target_os = "linux", target_os = "macos"))]
    fn has_extended_attributes(path: &Path) -> bool {
        let mut names = [0_u8; 4096];
        match rustix::fs::listxattr(path, &mut names[..]) {
            // SELinux labels every file, and gives a new one the label that its folder calls for.
            Ok(length) => length > 0 && names[..length] != *b"security.selinux\0",
            Err(error) => error == rustix::io::Errno::RANGE,
        }
    }

    #[cfg(not(any(target_os = "linux", target_os = "macos")))]
    fn has_extended_attributes(_: &Path) -> bool {
        false
    }
}

/// Windows has no paths for descriptors, and a new file there takes its rights from its folder.
#[cfg(not(unix))]
mod system {
    use std::fs::{File, Metadata};
    use std::io;
    use std::path::Path;

    pub fn open_descriptor(_: &Path) -> io::Result<Option<File>> {
        Ok(None)
    }

    pub fn copy_owner(_: &Metadata, _: &File) -> io::Result<()> {
        Ok(())
    }

    pub fn has_more_than_a_copy_keeps(_: &Path, _: &Metadata) -> bool {
        false
    }
}
