//! The operating system, the user, and the environment.

use super::Machine;
use crate::model::{Distribution, Host, Runtime, Sandbox};

/// With those that hide devices, the only variables that are recorded. They are named in full, since a prefix such
/// as `NVIDIA_` would also catch people's keys.
const VARIABLES: &[&str] = &[
    "LD_LIBRARY_PATH",
    "LP_CL",
    "NEOReadDebugKeys",
    "NVIDIA_DRIVER_CAPABILITIES",
    "NVIDIA_VISIBLE_DEVICES",
    "OCL_ICD_FILENAMES",
    "OCL_ICD_VENDORS",
    "OPENCL_DYLIB_PATH",
    "OPENCL_LAYERS",
    "OPENCL_VENDOR_PATH",
    "OverrideGpuAddressSpace",
    "POCL_CACHE_DIR",
    "ROC_ENABLE_PRE_VEGA",
    "RUSTICL_ENABLE",
];

/// A file, or a variable, that each leaves in what it runs.
const SANDBOX_MARKS: &[(&str, Sandbox)] = &[
    ("/.flatpak-info", Sandbox::Flatpak),
    // Not the SNAP variables, which an unconfined editor hands down to its terminal.
    ("/meta/snap.yaml", Sandbox::Snap),
    ("/.singularity.d", Sandbox::Apptainer),
    ("KUBERNETES_SERVICE_HOST", Sandbox::Kubernetes),
    ("/run/.containerenv", Sandbox::Podman),
    ("/.dockerenv", Sandbox::Docker),
    ("/run/systemd/container", Sandbox::Other),
];

const SCHEDULER_MARKS: &[(&str, &str)] = &[
    ("SLURM_JOB_ID", "Slurm"),
    ("PBS_JOBID", "PBS"),
    ("LSB_JOBID", "LSF"),
    ("_CONDOR_JOB_AD", "HTCondor"),
];

pub fn describe(machine: &Machine) -> Host {
    let first_of = |names: &[&str]| {
        names
            .iter()
            .find_map(|name| machine.variable(name))
            .map(String::from)
    };
    let is_marked = |mark: &str| {
        if mark.starts_with('/') {
            machine.has(mark)
        } else {
            first_of(&[mark]).is_some()
        }
    };
    let recorded = VARIABLES.iter().chain(
        Runtime::ALL
            .iter()
            .flat_map(|runtime| runtime.hiding_variables()),
    );
    let Identity {
        kernel,
        name,
        user_id,
    } = identity();
    Host {
        os: machine.os.to_owned(),
        architecture: std::env::consts::ARCH.to_owned(),
        kernel,
        distribution: distribution(machine),
        name,
        user: user_id
            .and_then(|id| name_in(machine, "/etc/passwd", id))
            .or_else(|| first_of(&["USER", "USERNAME"])),
        home: first_of(&["HOME", "USERPROFILE"]),
        superuser: user_id == Some(0),
        sandbox: SANDBOX_MARKS
            .iter()
            .find(|(mark, _)| is_marked(mark))
            .map(|(_, sandbox)| *sandbox),
        scheduler: SCHEDULER_MARKS
            .iter()
            .find(|(mark, _)| is_marked(mark))
            .map(|(_, name)| (*name).to_owned()),
        variables: recorded
            .filter_map(|name| Some(((*name).to_owned(), first_of(&[name])?)))
            .collect(),
        ..Host::default()
    }
}

/// The name of an id in `/etc/passwd` or `/etc/group`. Asking the C library could mean waiting for a server.
pub fn name_in(machine: &Machine, file: &str, id: u32) -> Option<String> {
    let table = machine.read(file)?;
    let row = table
        .lines()
        .find(|row| row.split(':').nth(2).and_then(|field| field.parse().ok()) == Some(id))?;
    row.split(':').next().map(String::from)
}

fn distribution(machine: &Machine) -> Option<Distribution> {
    let release = machine
        .read("/etc/os-release")
        .or_else(|| machine.read("/usr/lib/os-release"))?;
    let words = |key| {
        release
            .lines()
            .find_map(|line| shlex::split(line.strip_prefix(key)?))
            .unwrap_or_default()
    };
    let ids = [words("ID="), words("ID_LIKE=")].concat().join(" ");
    Some(Distribution {
        name: words("PRETTY_NAME=").join(" "),
        ids: ids.split_whitespace().map(String::from).collect(),
    })
}

struct Identity {
    kernel: Option<String>,
    name: Option<String>,
    user_id: Option<u32>,
}

#[cfg(unix)]
fn identity() -> Identity {
    let system = rustix::system::uname();
    let text = |text: &std::ffi::CStr| Some(text.to_string_lossy().into_owned());
    let user_id = Some(rustix::process::geteuid().as_raw());
    Identity {
        kernel: text(system.release()),
        name: text(system.nodename()),
        user_id,
    }
}

#[cfg(windows)]
fn identity() -> Identity {
    Identity {
        kernel: None,
        name: std::env::var("COMPUTERNAME").ok(),
        user_id: None,
    }
}
