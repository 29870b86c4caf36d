//! What distributions call the things that a fix installs, and how each installs them.

use super::place::{SoftwareSource, release_of};
use crate::doctor::finding::FixStep;
use crate::snapshot::{Host, Sandbox, file_name};

#[derive(Clone, Copy)]
pub struct Package<'a> {
    pub debian: &'a str,
    pub ubuntu: &'a str,
    pub fedora: &'a str,
    pub arch: &'a str,
    pub suse: &'a str,
    /// A line for `configuration.nix`.
    pub nixos: &'a str,
}

#[derive(Clone, Copy)]
enum PackageAction {
    Install,
    Reinstall,
}

/// Takes the names in Debian and Ubuntu, in Fedora, in Arch and in openSUSE.
pub const fn package<'a>(
    [debian, fedora, arch, suse]: [&'a str; 4],
    nixos: &'a str,
) -> Package<'a> {
    Package {
        debian,
        ubuntu: debian,
        fedora,
        arch,
        suse,
        nixos,
    }
}

const ONE_OF_THREE: &str = "Run the line for apt, dnf or pacman, whichever you have.";
const NIXOS_LOADER: &str = r#"environment.variables.LD_LIBRARY_PATH = "${pkgs.ocl-icd}/lib";"#;

pub const LOADER: Package = package(
    ["ocl-icd-libopencl1", "ocl-icd", "ocl-icd", "libOpenCL1"],
    NIXOS_LOADER,
);
pub const LOADER_LINK: Package = package(
    [
        "ocl-icd-opencl-dev",
        "ocl-icd-devel",
        "ocl-icd",
        "ocl-icd-devel",
    ],
    NIXOS_LOADER,
);
pub const LOADER_32_BIT: Package = package(
    [
        "ocl-icd-libopencl1:i386",
        "ocl-icd.i686",
        "lib32-ocl-icd",
        "libOpenCL1-32bit",
    ],
    "hardware.graphics.enable32Bit = true;",
);
pub const POCL: Package = package(
    ["pocl-opencl-icd", "pocl", "pocl", "pocl"],
    "hardware.graphics.extraPackages = [ pkgs.pocl ];",
);
pub const MESA: Package = package(
    [
        "mesa-opencl-icd",
        "mesa-libOpenCL",
        "opencl-mesa",
        "Mesa-libRusticlOpenCL",
    ],
    "hardware.graphics.extraPackages = [ pkgs.mesa.opencl ];",
);
pub const ROCM: Package = package(
    [
        "rocm-opencl-icd",
        "rocm-opencl",
        "rocm-opencl-runtime",
        "rocm-opencl",
    ],
    "hardware.graphics.extraPackages = [ pkgs.rocmPackages.clr.icd ];",
);
pub const INTEL: Package = package(
    [
        "intel-opencl-icd",
        "intel-opencl",
        "intel-compute-runtime",
        "intel-opencl",
    ],
    "hardware.graphics.extraPackages = [ pkgs.intel-compute-runtime ];",
);
pub const BINUTILS: Package = package(
    ["binutils"; 4],
    "environment.systemPackages = [ pkgs.binutils ];",
);
pub const LLD: Package = package(["lld"; 4], "environment.systemPackages = [ pkgs.lld ];");
pub const GCC: Package = package(["gcc"; 4], "environment.systemPackages = [ pkgs.gcc ];");
pub const C_LIBRARY: Package = package(
    ["libc6-dev", "glibc-devel", "glibc", "glibc-devel"],
    "environment.systemPackages = [ pkgs.gcc ];",
);
const CLANG: Package = package(["clang"; 4], "environment.systemPackages = [ pkgs.clang ];");
const LIBCLC: Package = package([MESA.debian, "libclc", "libclc", "libclc"], MESA.nixos);
pub const ROCM_DEVICE_LIBRARIES: Package = package(["rocm-device-libs"; 4], ROCM.nixos);

/// Where one release of a distribution has a package under another name, or not at all.
const EXCEPTIONS: [(&str, &str, &str, Option<&str>); 3] = [
    ("debian", "12", ROCM.debian, None),
    ("debian", "13", INTEL.debian, None),
    (
        "debian",
        "13",
        ROCM_DEVICE_LIBRARIES.debian,
        Some("rocm-device-libs-17"),
    ),
];

impl<'a> Package<'a> {
    /// Its name where the user is, unless that release of the distribution is known to lack it.
    pub fn name_on(self, host: &Host) -> Option<&'a str> {
        let name = self.name_in(SoftwareSource::of(host));
        let mut rows = EXCEPTIONS.iter();
        let row = rows.find(|(id, release, usual, _)| {
            *usual == name && release_of(host, id) == Some(release)
        });
        row.map_or(Some(name), |(.., other)| *other)
    }

    /// The same package under another name in Debian and Ubuntu, which put releases into names.
    pub fn in_debian_as(self, name: &'a str) -> Self {
        Self {
            debian: name,
            ubuntu: name,
            ..self
        }
    }

    /// `advice` is a sentence without its full stop, such as "Install a loader".
    pub fn install(self, advice: &str, host: &Host) -> FixStep {
        self.step(advice, host, PackageAction::Install)
    }

    pub fn reinstall(self, advice: &str, host: &Host) -> FixStep {
        self.step(advice, host, PackageAction::Reinstall)
    }

    fn step(self, advice: &str, host: &Host, action: PackageAction) -> FixStep {
        let source = SoftwareSource::of(host);
        if source.is_sealed() {
            return nothing_to_install(source);
        }
        if source == SoftwareSource::NixOs {
            let line = self.nixos;
            let step = FixStep::new(format!(
                "{advice}: add `{line}` to configuration.nix, and rebuild."
            ));
            return step.run_as_root(host, "sudo nixos-rebuild switch", &[]);
        }
        if let Some((template, _)) = self.command(source, action) {
            let Some(name) = self.name_on(host) else {
                return FixStep::new(format!(
                    "{advice}. This release of the distribution has no package of it."
                ));
            };
            let step = FixStep::new(format!("{advice}{}.", where_to_install(host)));
            return step.run_as_root(host, template, &[name]);
        }

        let mut step = FixStep::new(format!("{advice} ({}).", self.all_names()));
        if source == SoftwareSource::NotRecorded {
            step = step.adding(ONE_OF_THREE);
            step.is_one_for_each_system = true;
            let common = [
                SoftwareSource::Debian,
                SoftwareSource::Fedora,
                SoftwareSource::Arch,
            ];
            for (template, name) in common
                .iter()
                .filter_map(|source| self.command(*source, action))
            {
                step = step.run_as_root(host, template, &[name]);
            }
        }
        step
    }

    pub fn name_in(self, source: SoftwareSource) -> &'a str {
        match source {
            SoftwareSource::Ubuntu => self.ubuntu,
            SoftwareSource::Fedora => self.fedora,
            SoftwareSource::Arch => self.arch,
            SoftwareSource::Suse => self.suse,
            _ => self.debian,
        }
    }

    /// The template of the shell line, and the name that goes into it.
    fn command(
        self,
        source: SoftwareSource,
        action: PackageAction,
    ) -> Option<(&'static str, &'a str)> {
        use PackageAction::{Install, Reinstall};
        let template = match (source, action) {
            (SoftwareSource::Debian | SoftwareSource::Ubuntu, Install) => "sudo apt install {}",
            (SoftwareSource::Debian | SoftwareSource::Ubuntu, Reinstall) => "sudo apt reinstall {}",
            (SoftwareSource::Fedora, Install) => "sudo dnf install {}",
            (SoftwareSource::Fedora, Reinstall) => "sudo dnf reinstall {}",
            (SoftwareSource::Arch, _) => "sudo pacman -S {}",
            (SoftwareSource::Suse, Install) => "sudo zypper install {}",
            (SoftwareSource::Suse, Reinstall) => "sudo zypper install --force {}",
            _ => return None,
        };
        Some((template, self.name_in(source)))
    }

    fn all_names(self) -> String {
        let in_debian = if self.debian == self.ubuntu {
            format!("Debian, Ubuntu: {}", self.debian)
        } else {
            format!("Debian: {}; Ubuntu: {}", self.debian, self.ubuntu)
        };
        let (fedora, arch, suse) = (self.fedora, self.arch, self.suse);
        format!("{in_debian}; Fedora: {fedora}; Arch: {arch}; openSUSE: {suse}")
    }
}

/// A driver needs the headers of the very release of Clang that it was built with.
pub fn install_clang_headers(release: Option<&str>, host: &Host) -> FixStep {
    let Some(release) = release else {
        return CLANG.install(
            "Install the headers of the Clang that the driver was built with",
            host,
        );
    };
    let in_debian = format!("libclang-common-{release}-dev");
    let elsewhere = format!("clang{release}");
    let package = package(
        [&in_debian, &elsewhere, &elsewhere, &elsewhere],
        CLANG.nixos,
    );
    let advice = format!("Install Clang {release}, whose headers the driver needs");
    package.install(&advice, host)
}

/// Debian has a libclc for each release of LLVM, with the headers in a package of their own.
pub fn install_libclc(file: &str, llvm_release: Option<&str>, host: &Host) -> FixStep {
    let (advice, suffix) = if file.ends_with(".h") {
        ("Install libclc's headers", "-dev")
    } else {
        ("Install libclc", "")
    };
    match llvm_release {
        Some(release) => {
            let name = format!("libclc-{release}{suffix}");
            LIBCLC.in_debian_as(&name).install(advice, host)
        }
        None => LIBCLC.install(advice, host),
    }
}

fn where_to_install(host: &Host) -> &'static str {
    match host.sandbox {
        None => "",
        Some(Sandbox::Lxc | Sandbox::Other) => ", inside the container",
        Some(_) => ", in the container's image",
    }
}

/// The advice inside an application's sandbox, in place of any package.
pub fn nothing_to_install(source: SoftwareSource) -> FixStep {
    FixStep::new(if source == SoftwareSource::Flatpak {
        "Flatpak's sandbox cannot see the host's drivers or libraries, so a package on the host \
         changes nothing. It has only what the application and its runtime bring. For anything \
         else, use a build of the application from outside Flatpak."
    } else {
        "A snap cannot see the host's drivers or libraries, NVIDIA's aside, so a package on the \
         host changes nothing. Ask the snap's publisher to include what is missing, or use a build \
         of the application that is no snap."
    })
}

/// Tells how to find the package that has a file.
pub fn search(file: &str, host: &Host) -> FixStep {
    const APT: &str = "apt-file search {}";
    const DNF: &str = "dnf provides '*/'{}";
    const PACMAN: &str = "pacman -F {}";
    let source = SoftwareSource::of(host);
    let templates: &[&str] = match source {
        SoftwareSource::Flatpak | SoftwareSource::Snap => return nothing_to_install(source),
        SoftwareSource::Debian | SoftwareSource::Ubuntu => &[APT],
        SoftwareSource::Fedora => &[DNF],
        SoftwareSource::Arch => &[PACMAN],
        SoftwareSource::Suse => &["zypper search --provides {}"],
        SoftwareSource::NixOs => &["nix-locate {}"],
        SoftwareSource::OtherDistribution => &[],
        SoftwareSource::NotRecorded => &[APT, DNF, PACMAN],
    };
    let name = file_name(file);
    let mut step = FixStep::new(format!("Find the package that has {name}, and install it."));
    step.is_one_for_each_system = templates.len() > 1;
    if templates.len() > 1 {
        step = step.adding(ONE_OF_THREE);
    }
    for template in templates {
        step = step.run(template, &[name]);
    }
    step
}
