//! The operating system, the user, the sandbox and the environment.

use super::system_files::SystemFiles;
use crate::snapshot::{Distribution, Host, Runtime, Sandbox, linker, loader_rules};

/// Variables that are recorded beside those of the loader and those that hide or tune devices.
const OTHER_VARIABLES: [&str; 9] = [
    linker::SEARCH_PATH,
    linker::PRELOAD,
    "LP_CL",
    "NVIDIA_DRIVER_CAPABILITIES",
    "NVIDIA_VISIBLE_DEVICES",
    "OverrideGpuAddressSpace",
    "POCL_CACHE_DIR",
    "ROC_ENABLE_PRE_VEGA",
    "RUSTICL_ENABLE",
];

/// A file that each sandbox leaves in what it runs.
const SANDBOX_FILES: [(&str, Sandbox); 8] = [
    ("/.flatpak-info", Sandbox::Flatpak),
    // The SNAP variables prove nothing: an unconfined editor hands them down to its terminal.
    ("/meta/snap.yaml", Sandbox::Snap),
    ("/.singularity.d", Sandbox::Apptainer),
    ("/run/.containerenv", Sandbox::Podman),
    ("/.dockerenv", Sandbox::Docker),
    ("/dev/lxd", Sandbox::Lxc),
    ("/dev/incus", Sandbox::Lxc),
    ("/dev/.lxc-boot-id", Sandbox::Lxc),
];

const SCHEDULER_VARIABLES: [(&str, &str); 5] = [
    ("SLURM_JOB_ID", "Slurm"),
    ("PBS_JOBID", "PBS"),
    ("LSB_JOBID", "LSF"),
    ("_CONDOR_JOB_AD", "HTCondor"),
    ("SGE_TASK_ID", "Grid Engine"),
];

/// The only variables that are recorded. They are named in full, since a prefix such as `NVIDIA_`
/// would also catch people's keys.
pub fn recorded_variables() -> Vec<&'static str> {
    let mut names = Vec::from(OTHER_VARIABLES);
    names.extend(loader_rules::VARIABLES);
    for runtime in Runtime::ALL {
        names.extend(runtime.hiding_variables());
        names.extend(runtime.tuning_variables());
    }
    names.sort_unstable();
    names.dedup();
    names
}

/// The facts that every operating system has.
pub fn describe(files: &SystemFiles) -> Host {
    let recorded = recorded_variables();
    let mut variables = files.variables.clone();
    variables.retain(|name, _| recorded.contains(&name.as_str()));

    let uname = Uname::of_this_process();
    let user = uname.user_id.and_then(|id| files.user_name(id));
    Host {
        os: std::env::consts::OS.to_owned(),
        architecture: std::env::consts::ARCH.to_owned(),
        kernel: uname.kernel,
        // On Windows, these would be read from whatever folders the current drive has.
        distribution: distribution(files).filter(|_| cfg!(unix)),
        name: uname.host_name,
        user: user.or_else(|| first_variable(files, ["USER", "USERNAME"])),
        home: first_variable(files, ["HOME", "USERPROFILE"]),
        superuser: uname.user_id == Some(0),
        sandbox: sandbox(files).filter(|_| cfg!(unix)),
        flatpak_id: flatpak_id(files),
        scheduler: scheduler(files),
        variables,
        ..Host::default()
    }
}

fn first_variable(files: &SystemFiles, names: [&str; 2]) -> Option<String> {
    let value = names.iter().find_map(|name| files.variable(name));
    value.map(String::from)
}

pub fn sandbox(files: &SystemFiles) -> Option<Sandbox> {
    if files.variable("KUBERNETES_SERVICE_HOST").is_some() {
        return Some(Sandbox::Kubernetes);
    }
    if let Some((_, sandbox)) = SANDBOX_FILES.iter().find(|(file, _)| files.has(file)) {
        return Some(*sandbox);
    }
    let manager = files.read("/run/systemd/container");
    match manager.as_deref().or(files.variable("container"))? {
        "lxc" | "lxc-libvirt" => Some(Sandbox::Lxc),
        // systemd counts WSL as a container, though nothing has to be passed into it.
        "wsl" => None,
        _ => Some(Sandbox::Other),
    }
}

fn flatpak_id(files: &SystemFiles) -> Option<String> {
    let info = files.read("/.flatpak-info")?;
    let id = info.lines().find_map(|line| line.strip_prefix("name="));
    id.or(files.variable("FLATPAK_ID")).map(String::from)
}

fn scheduler(files: &SystemFiles) -> Option<String> {
    let (_, name) = SCHEDULER_VARIABLES
        .iter()
        .find(|(variable, _)| files.variable(variable).is_some())?;
    Some((*name).to_owned())
}

fn distribution(files: &SystemFiles) -> Option<Distribution> {
    let release = files
        .read("/etc/os-release")
        .or_else(|| files.read("/usr/lib/os-release"))?;
    let value = |key| os_release_value(&release, key);
    let ids = [value("ID="), value("ID_LIKE=")].map(Option::unwrap_or_default);
    Some(Distribution {
        name: value("PRETTY_NAME=").unwrap_or_default(),
        ids: ids.join(" ").split_whitespace().map(String::from).collect(),
        version: value("VERSION_ID="),
    })
}

/// The file has a shell's syntax.
fn os_release_value(release: &str, key: &str) -> Option<String> {
    let quoted = release.lines().find_map(|line| line.strip_prefix(key))?;
    Some(shlex::split(quoted)?.join(" "))
}

/// What the kernel says of itself and of this process.
struct Uname {
    kernel: Option<String>,
    host_name: Option<String>,
    user_id: Option<u32>,
}

impl Uname {
    #[cfg(unix)]
    fn of_this_process() -> Self {
        let system = rustix::system::uname();
        Self {
            kernel: Some(system.release().to_string_lossy().into_owned()),
            host_name: Some(system.nodename().to_string_lossy().into_owned()),
            user_id: Some(rustix::process::geteuid().as_raw()),
        }
    }

    #[cfg(windows)]
    fn of_this_process() -> Self {
        Self {
            kernel: None,
            host_name: std::env::var("COMPUTERNAME").ok(),
            user_id: None,
        }
    }
}
