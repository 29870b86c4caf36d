//! How to register a driver with the loader, and how to take one out of use.

use super::place::SoftwareSource;
use super::{environment, windows};
use crate::doctor::finding::FixStep;
use crate::snapshot::{Driver, Host, Loader, LoaderFamily, file_name, is_icd_file, loader_rules};

/// Writes a new `.icd` file where the loader looks.
pub fn register(library: &str, loader: &Loader, host: &Host) -> FixStep {
    if !SoftwareSource::of(host).has_editable_files() {
        let advice = "The vendors folder cannot be changed here, so name the driver in variables.";
        return load_alone(advice, library, loader, host);
    }
    let folder = loader
        .vendors_folder
        .as_deref()
        .unwrap_or(loader_rules::DEFAULT_FOLDER);
    let folder = folder.trim_end_matches('/');
    let name = file_name(library).trim_start_matches("lib");
    let stem = name.split(['.', '-']).next().unwrap_or_default();

    let mut step = FixStep::new("Register the driver.");
    if host.vendors_folder(folder).is_none() {
        step = step.run_as_root(host, "sudo mkdir -p {}", &[folder]);
    }
    // A file of that name may register another copy, which other GPUs or programs need.
    let mut file = format!("{folder}/{stem}.icd");
    if host.vendors_files().any(|known| known.path == file) {
        file = format!("{folder}/{stem}-added.icd");
    }
    write_icd_file(step, &file, library, host)
}

/// Sets the variables under which this loader loads one driver and no other.
pub fn load_alone(advice: &str, library: &str, loader: &Loader, host: &Host) -> FixStep {
    if host.is_windows() {
        return windows::keep_only(advice, library);
    }
    if loader.family != Some(LoaderFamily::OclIcd) {
        return environment::change(advice, &loader_rules::load_alone(library), host);
    }
    let mut changes = loader_rules::load_with_ocl_icd(library);
    if host.variable(loader_rules::FILENAMES).is_some() {
        changes.insert(loader_rules::FILENAMES.to_owned(), None);
    }
    environment::change(advice, &changes, host)
}

/// Adds the line that makes an `.icd` file name a library.
pub fn write_icd_file(step: FixStep, file: &str, library: &str, host: &Host) -> FixStep {
    if !is_icd_file(file) {
        return step;
    }
    step.run_as_root(host, r"printf '%s\n' {} | sudo tee {}", &[library, file])
}

/// Takes a registration out of use, in a way that can be undone. `lead` starts the sentence.
pub fn disable(lead: &str, driver: &Driver, host: &Host) -> FixStep {
    if host.is_windows() {
        return windows::disable(lead, driver);
    }
    let (file, name) = (&driver.registration, driver.name());
    if !is_icd_file(file) {
        return FixStep::new(format!("{lead} take {} out of {file}.", driver.library));
    }
    match SoftwareSource::of(host) {
        SoftwareSource::NixOs => FixStep::new(format!(
            "{lead} take the package that brings {name} out of hardware.graphics.extraPackages."
        )),
        source if source.is_sealed() => FixStep::new(format!(
            "{lead} copy every .icd file but {name} to a folder of your own, and name that in {}.",
            loader_rules::VENDORS
        )),
        _ => rename_aside(FixStep::new(format!("{lead} disable {name}.")), file, host),
    }
}

/// Adds the line that gives a file a name under which nothing reads it.
pub fn rename_aside(step: FixStep, file: &str, host: &Host) -> FixStep {
    step.run_as_root(host, "sudo mv {} {}", &[file, &format!("{file}.disabled")])
}

/// Lets the loader of a conda environment read the system's vendors folder too.
pub fn link_conda_to_system(prefix: &str) -> FixStep {
    FixStep::new("Let the conda environment see the system's drivers.").run(
        "conda install -p {} -c conda-forge ocl-icd-system",
        &[prefix],
    )
}
