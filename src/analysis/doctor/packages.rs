//! What distributions call the things that a fix installs.

use super::fix::Step;
use crate::model::{Host, Runtime, Vendor, file_name};

#[derive(Clone, Copy)]
pub struct Package<'a> {
    pub debian: &'a str,
    pub ubuntu: &'a str,
    pub fedora: &'a str,
    pub arch: &'a str,
}

pub const LOADER: Package = Package::new("ocl-icd-libopencl1", "ocl-icd", "ocl-icd");
pub const LOADER_LINK: Package = Package::new("ocl-icd-opencl-dev", "ocl-icd-devel", "ocl-icd");
pub const POCL: Package = Package::new("pocl-opencl-icd", "pocl", "pocl");
pub const MESA: Package = Package::new("mesa-opencl-icd", "mesa-libOpenCL", "opencl-mesa");
pub const BINUTILS: Package = Package::new("binutils", "binutils", "binutils");
const ROCM: Package = Package::new("rocm-opencl-icd", "rocm-opencl", "rocm-opencl-runtime");
const INTEL: Package = Package::new("intel-opencl-icd", "intel-opencl", "intel-compute-runtime");
const NVIDIA: Package = Package::new(
    "nvidia-opencl-icd",
    "xorg-x11-drv-nvidia-cuda",
    "opencl-nvidia",
);

impl<'a> Package<'a> {
    pub const fn new(debian: &'a str, fedora: &'a str, arch: &'a str) -> Self {
        Self {
            debian,
            ubuntu: debian,
            fedora,
            arch,
        }
    }

    pub fn install(self, advice: &str, host: &Host) -> Step {
        self.step(advice, host, "sudo apt install {}", "sudo dnf install {}")
    }

    pub fn reinstall(self, advice: &str, host: &Host) -> Step {
        self.step(
            advice,
            host,
            "sudo apt reinstall {}",
            "sudo dnf reinstall {}",
        )
    }

    /// Names the package everywhere, and gives the command for this distribution or, failing that, for each.
    fn step(self, advice: &str, host: &Host, apt: &str, dnf: &str) -> Step {
        let Self {
            debian,
            ubuntu,
            fedora,
            arch,
        } = self;
        let on_debian = if debian == ubuntu {
            format!("Debian, Ubuntu: {debian}")
        } else {
            format!("Debian: {debian}; Ubuntu: {ubuntu}")
        };
        let step = Step::new(format!(
            "{advice} ({on_debian}; Fedora: {fedora}; Arch: {arch})."
        ));
        let ways = [
            ("ubuntu", (apt, ubuntu)),
            ("debian", (apt, debian)),
            ("fedora", (dnf, fedora)),
            ("arch", ("sudo pacman -S {}", arch)),
        ];
        for_distribution(&ways, host).fold(step, |step, (template, name)| {
            step.run_as_root(host, template, &[name])
        })
    }
}

/// Adds the command that tells which package has a file.
pub fn search(step: Step, file: &str, host: &Host) -> Step {
    let ways = [
        ("debian", "apt-file search {}"),
        ("fedora", "dnf provides '*/'{}"),
        ("arch", "pacman -F {}"),
    ];
    for_distribution(&ways, host).fold(step, |step, template| {
        step.run(template, &[file_name(file)])
    })
}

/// The way of the host's distribution or, if the report does not name one, every way.
fn for_distribution<'a, T>(ways: &'a [(&str, T)], host: &'a Host) -> impl Iterator<Item = &'a T> {
    let own = host.distribution.as_ref().map(|own| {
        own.ids
            .iter()
            .find(|id| ways.iter().any(|(name, _)| name == id))
    });
    let fits = move |name: &str| own.map_or(name != "ubuntu", |id| id.is_some_and(|id| id == name));
    ways.iter()
        .filter(move |(name, _)| fits(name))
        .map(|(_, way)| way)
}

/// Installs a runtime, if distributions have it.
pub fn install_runtime(runtime: Runtime, advice: &str, host: &Host) -> Option<Step> {
    let package = match runtime {
        // Its libraries must match the kernel module, so a sandbox gets them from its host.
        Runtime::Nvidia => {
            return Some(host.sandbox.map_or_else(
                || install_nvidia(advice, host),
                |it| Step::pass_in(it, Vendor::Nvidia),
            ));
        }
        Runtime::Rocm => {
            let mut step = ROCM.install(advice, host);
            step.advice +=
                " Older releases of Debian and Ubuntu lack it; use AMD's own repository there.";
            return Some(step);
        }
        Runtime::IntelGpu => INTEL,
        Runtime::Pocl => POCL,
        Runtime::Rusticl | Runtime::Clover => MESA,
        Runtime::IntelCpu => return None,
    };
    Some(package.install(advice, host))
}

/// Ubuntu has a package for each series of the driver, which must be the kernel module's.
fn install_nvidia(advice: &str, host: &Host) -> Step {
    let series = host
        .nvidia_module
        .as_deref()
        .and_then(|version| version.split('.').next());
    let ubuntu = format!("libnvidia-compute-{}", series.unwrap_or("SERIES"));
    let mut step = Package {
        ubuntu: &ubuntu,
        ..NVIDIA
    }
    .install(advice, host);
    step.commands.retain(|command| !command.ends_with("SERIES"));
    step.advice += " Debian has it in non-free, and Fedora in RPM Fusion.";
    step
}
