//! Reads the user's program, and has it built. `build` and the explorer both do this.

use std::path::{Component, Path, PathBuf};

use anyhow::{Context, bail};

use super::includes::IncludePaths;
use crate::command::scratch::{ScratchFolder, is_full};
use crate::command::source;
use crate::kernels::headers::headers_of;
use crate::kernels::source::{FILE_LIMIT_MIB, read_text};
use crate::kernels::{CompilerOptions, DeviceBuild, IdenticalDevices, LogNames, MacroDefinition};
use crate::probe::{self, BuildLimits, BuildOrder};
use crate::snapshot::{Build, BuildRequest, BuildStatus, DeviceAt, ProgramCode, Snapshot};
use crate::{import, kernels};

#[derive(Clone, clap::Args)]
pub struct CompilerArgs {
    /// Look for headers in this folder too; those beside the file are always found
    #[arg(short = 'I', value_name = "FOLDER")]
    include_folders: Vec<PathBuf>,
    /// Define this macro for the compiler
    #[arg(short = 'D', value_name = "NAME[=VALUE]")]
    definitions: Vec<MacroDefinition>,
    /// Give the driver these options as they are, such as '-cl-std=CL3.0 -Werror'
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    options: Option<String>,
}

impl CompilerArgs {
    pub fn options(&self) -> CompilerOptions {
        CompilerOptions {
            include_folders: self.include_folders.clone(),
            definitions: self.definitions.clone(),
            text: self.options.clone().unwrap_or_default(),
        }
    }
}

pub struct UserProgram {
    pub job: BuildJob,
    /// Kept for its temporary links, which the job needs while it runs.
    _includes: IncludePaths,
}

/// All that a build of the user's program takes. A copy can be handed to another thread.
#[derive(Clone)]
pub struct BuildJob {
    request: BuildRequest,
    log_names: LogNames,
    /// Where headers are looked for, in order.
    folders: Vec<PathBuf>,
}

impl UserProgram {
    pub fn read(file: &Path, args: &CompilerArgs) -> anyhow::Result<Self> {
        let name = source::name_of(file);
        let code = read_code(file).with_context(|| format!("cannot build {name}"))?;
        let options = args.options();
        let own_folder = file.parent().unwrap_or(Path::new(""));
        let mut folders = Vec::new();
        let code = match code {
            ProgramCode::OpenClC(text) => {
                folders = search_folders(own_folder, &options);
                ProgramCode::OpenClC(kernels::with_preamble(&text, &options.definitions))
            }
            ProgramCode::SpirV(_)
                if !options.include_folders.is_empty() || !options.definitions.is_empty() =>
            {
                bail!(
                    "{name} is SPIR-V, which is compiled already, so -I and -D cannot apply to it"
                )
            }
            module => module,
        };
        let includes = IncludePaths::new(&folders)?;
        let request = BuildRequest {
            code,
            options: options.to_text(&includes.paths),
            folder: includes.paths.first().cloned(),
            cache_folder: None,
        };
        let log_names = LogNames {
            file: name,
            own_folder: own_folder.join("").display().to_string(),
            preamble_length: kernels::preamble_length(&options.definitions),
            folders: includes.renames.clone(),
        };
        Ok(Self {
            job: BuildJob {
                request,
                log_names,
                folders: [folders, options.folders_in_text()].concat(),
            },
            _includes: includes,
        })
    }
}

/// The compilers work in the file's folder, so that a header there wins. What an application would
/// find from the working folder, they are therefore given by its full path.
fn search_folders(own_folder: &Path, options: &CompilerOptions) -> Vec<PathBuf> {
    let mut folders = vec![own_folder.to_owned()];
    folders.extend_from_slice(&options.include_folders);
    let is_working_folder = own_folder
        .components()
        .all(|part| part == Component::CurDir);
    // They must also come before the working folder.
    let comes_early = |folder: &PathBuf| folder.is_dir() && !is_working_folder;
    folders.extend(options.folders_in_text().into_iter().filter(comes_early));
    folders.extend((!is_working_folder).then(PathBuf::new));
    folders
}

impl BuildJob {
    pub fn file_name(&self) -> &str {
        &self.log_names.file
    }

    /// The files that the program includes, as they are now.
    pub fn headers(&self) -> Vec<PathBuf> {
        headers_of(self.source().unwrap_or_default(), &self.folders)
    }

    /// The text that the compilers get.
    fn source(&self) -> Option<&str> {
        match &self.request.code {
            ProgramCode::OpenClC(text) => Some(text),
            ProgramCode::SpirV(_) => None,
        }
    }

    fn faulty_line(&self, log: &str) -> Option<String> {
        let place = kernels::first_error(log)?.place?;
        let position = place.line.checked_sub(1)?;
        let line_of = |text: &str, position| text.lines().nth(position).map(String::from);
        if place.file == self.log_names.file {
            line_of(self.source()?, self.log_names.preamble_length + position)
        } else {
            line_of(&read_text(Path::new(place.file))?, position)
        }
    }

    /// Like [`build_each`]. The logs name the user's own files.
    pub fn run<'a>(
        &self,
        machine: &Snapshot,
        groups: Vec<IdenticalDevices<'a>>,
        limits: &BuildLimits,
        mut on_built: impl FnMut(DeviceBuild<'a>),
    ) {
        let request_for = |_: DeviceAt| self.request.clone();
        build_each(machine, groups, request_for, limits, |mut result| {
            result.build.log = self.log_names.apply_to(&result.build.log);
            result.build.faulty_line = self.faulty_line(&result.build.log);
            on_built(result);
        });
    }
}

fn read_code(file: &Path) -> anyhow::Result<ProgramCode> {
    if file.is_dir() {
        bail!("it is a folder");
    }
    let bytes = import::read_bytes(file, FILE_LIMIT_MIB)?;
    Ok(kernels::program_code(bytes)?)
}

/// Builds a program once for each group, and hands over each result as its build ends.
pub fn build_each<'a>(
    machine: &Snapshot,
    groups: Vec<IdenticalDevices<'a>>,
    request_for: impl Fn(DeviceAt) -> BuildRequest,
    limits: &BuildLimits,
    mut on_built: impl FnMut(DeviceBuild<'a>),
) {
    // PoCL writes each program to its cache even when that is switched off, and never reads it again.
    let cache = ScratchFolder::create().ok();
    let cache = cache.as_ref().map(ScratchFolder::path);
    let mut orders = Vec::new();
    let mut ordered_groups = Vec::new();
    for devices in groups {
        let mut request = request_for(devices.first);
        request.cache_folder = cache.and_then(Path::to_str).map(String::from);
        if let Some(build) = kernels::refusal(devices.first, &request.code) {
            on_built(DeviceBuild { devices, build });
        } else {
            orders.push(BuildOrder {
                device: devices.first,
                request,
            });
            ordered_groups.push(devices);
        }
    }

    probe::build_on_devices(machine, &orders, limits, |position, mut build| {
        name_full_disk(&mut build, cache);
        let devices = ordered_groups[position].clone();
        on_built(DeviceBuild { devices, build });
    });
}

/// A compiler that cannot write its files fails without saying why.
fn name_full_disk(build: &mut Build, cache: Option<&Path>) {
    let temporary = std::env::temp_dir();
    let mut folders = cache
        .and_then(Path::parent)
        .into_iter()
        .chain([&*temporary]);
    if build.status != BuildStatus::Ok
        && kernels::first_error(&build.log).is_none_or(|error| error.place.is_none())
        && let Some(full) = folders.find(|folder| is_full(folder))
    {
        build.detail += &format!("; the disk of {} is full", full.display());
    }
}
