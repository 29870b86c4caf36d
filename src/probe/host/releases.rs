//! Which release an installed driver is. A driver that lists no device has no other way to say.

use std::fs;
use std::sync::LazyLock;

use regex_lite::Regex;

use super::system_files::SystemFiles;
use crate::snapshot::{Library, Release, Runtime, file_name};

/// Intel numbers its releases by year, week and build.
static INTEL_RELEASE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^(1[89]|[23]\d)\.[0-5]\d\.\d{5,6}(\.\d+)?$").expect("the pattern is constant")
});

pub fn look_up(files: &SystemFiles, libraries: &mut [Library]) {
    for library in libraries {
        library.release = release_of(files, library);
    }
}

fn release_of(files: &SystemFiles, library: &Library) -> Option<Release> {
    let packaged = |packages: &[&str]| in_package_database(files, library, packages);
    match Runtime::of_library(&library.path)? {
        Runtime::Nvidia => Release::at_start_of(library.target.rsplit_once(".so.")?.1),
        Runtime::Rocm => in_rocm_folder(files, library)
            .or_else(|| packaged(&["rocm-opencl-icd", "rocm-opencl-runtime"])),
        Runtime::IntelGpu if library.path.contains("_legacy") => Release::at_start_of("24.35"),
        Runtime::IntelGpu => packaged(&["intel-opencl-icd", "intel-compute-runtime"])
            .filter(|release| release.is_after("17"))
            .or_else(|| in_intel_library(files, library)),
        Runtime::Rusticl => packaged(&["mesa-opencl-icd", "opencl-mesa", "opencl-rusticl-mesa"]),
        _ => None,
    }
}

/// AMD installs into a folder such as `/opt/rocm-6.2.0`, and leaves the release in a file there.
fn in_rocm_folder(files: &SystemFiles, library: &Library) -> Option<Release> {
    if let Some((_, rest)) = library.target.split_once("/rocm-") {
        return Release::at_start_of(rest);
    }
    let (before, _) = library.target.split_once("/rocm/")?;
    Release::at_start_of(&files.read(&format!("{before}/rocm/.info/version"))?)
}

/// The library holds its release as a string, which it gives as `CL_DRIVER_VERSION`.
fn in_intel_library(files: &SystemFiles, library: &Library) -> Option<Release> {
    let contents = fs::read(files.path(&library.target)).ok()?;
    let release = contents
        .split(|byte| *byte == 0)
        .filter(|bytes| bytes.get(2) == Some(&b'.'))
        .filter_map(|bytes| str::from_utf8(bytes).ok())
        .find(|text| INTEL_RELEASE.is_match(text))?;
    Release::at_start_of(release)
}

/// The version of the first of these packages that dpkg or pacman has installed.
fn in_package_database(
    files: &SystemFiles,
    library: &Library,
    packages: &[&str],
) -> Option<Release> {
    // A copy elsewhere was not put there by these packages.
    if !library.target.starts_with("/usr/") {
        return None;
    }
    let version = in_dpkg(files, packages).or_else(|| in_pacman(files, packages))?;
    let without_epoch = version.split_once(':').map_or(&*version, |(_, rest)| rest);
    Release::at_start_of(without_epoch)
}

fn in_dpkg(files: &SystemFiles, packages: &[&str]) -> Option<String> {
    let database = files.read("/var/lib/dpkg/status")?;
    for entry in database.split("\n\n") {
        let field = |name| entry.lines().find_map(|line| line.strip_prefix(name));
        if field("Package: ").is_some_and(|name| packages.contains(&name))
            && field("Status: ").is_some_and(|status| status.ends_with(" installed"))
        {
            return field("Version: ").map(String::from);
        }
    }
    None
}

/// pacman has a folder for each package, named `NAME-VERSION-BUILD`.
fn in_pacman(files: &SystemFiles, packages: &[&str]) -> Option<String> {
    for folder in files.entries("/var/lib/pacman/local") {
        let parts: Vec<_> = file_name(&folder).rsplitn(3, '-').collect();
        if let [_, version, name] = parts[..]
            && packages.contains(&name)
        {
            return Some(version.to_owned());
        }
    }
    None
}
