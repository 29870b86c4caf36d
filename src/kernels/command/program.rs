//! Reads the user's program, and has it built. `build` and the explorer both do this.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, bail};

use super::includes::IncludePaths;
use crate::command::source;
use crate::kernels::{CompilerOptions, DeviceBuild, IdenticalDevices, LogNames, MacroDefinition};
use crate::probe::{self, BuildOrder};
use crate::snapshot::{BuildRequest, DeviceAt, ProgramCode, Snapshot};
use crate::{import, kernels};

const FILE_LIMIT_MIB: u64 = 16;

#[derive(Clone, clap::Args)]
pub struct CompilerArgs {
    /// Look for headers in this folder too; those beside the file are always found
    #[arg(short = 'I', value_name = "FOLDER")]
    include_folders: Vec<PathBuf>,
    /// Define this macro for the compiler
    #[arg(short = 'D', value_name = "NAME[=VALUE]")]
    definitions: Vec<MacroDefinition>,
    /// Give the compiler these options, such as '-cl-std=CL3.0 -Werror'
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    options: Option<CompilerOptions>,
}

impl CompilerArgs {
    pub fn options(&self) -> CompilerOptions {
        let mut options = self.options.clone().unwrap_or_default();
        options
            .include_folders
            .extend_from_slice(&self.include_folders);
        options.definitions.extend_from_slice(&self.definitions);
        options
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
}

impl UserProgram {
    pub fn read(file: &Path, args: &CompilerArgs) -> anyhow::Result<Self> {
        let name = source::name_of(file);
        let code = read_code(file).with_context(|| format!("cannot build {name}"))?;
        let mut options = args.options();
        let code = match code {
            ProgramCode::OpenClC(text) => {
                let own_folder = file.parent().unwrap_or(Path::new(""));
                options.include_folders.insert(0, own_folder.to_owned());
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
        let includes = IncludePaths::new(&options.include_folders)?;
        let request = BuildRequest {
            code,
            options: options.to_text(&includes.paths),
        };
        let log_names = LogNames {
            file: name,
            preamble_length: kernels::preamble_length(&options.definitions),
            folders: includes.renames.clone(),
        };
        Ok(Self {
            job: BuildJob { request, log_names },
            _includes: includes,
        })
    }
}

impl BuildJob {
    pub fn file_name(&self) -> &str {
        &self.log_names.file
    }

    /// Like [`build_each`]. The logs name the user's own files.
    pub fn run<'a>(
        &self,
        machine: &Snapshot,
        groups: Vec<IdenticalDevices<'a>>,
        timeout: Duration,
        mut on_built: impl FnMut(DeviceBuild<'a>),
    ) {
        let request_for = |_: DeviceAt| self.request.clone();
        build_each(machine, groups, request_for, timeout, |mut result| {
            result.build.log = self.log_names.apply_to(&result.build.log);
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
    timeout: Duration,
    mut on_built: impl FnMut(DeviceBuild<'a>),
) {
    let mut orders = Vec::new();
    let mut ordered_groups = Vec::new();
    for devices in groups {
        let request = request_for(devices.first);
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

    probe::build_on_devices(machine, &orders, timeout, |position, build| {
        let devices = ordered_groups[position].clone();
        on_built(DeviceBuild { devices, build });
    });
}
