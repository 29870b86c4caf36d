//! Which of NVIDIA's packages may be installed.
//!
//! Most of them bring a kernel module along. One of another series would replace the module that is
//! loaded, and may lack the card. So there is a command only where the package is known to fit.

use std::ops::RangeInclusive;

use super::place::{SoftwareSource, release_of};
use super::{access, packages};
use crate::doctor::finding::FixStep;
use crate::doctor::gpus::{GpuFamily, MakerSupport};
use crate::snapshot::{Gpu, Host, Sandbox, Vendor};

/// A package of NVIDIA's OpenCL driver.
struct Offer {
    source: SoftwareSource,
    debian_release: Option<&'static str>,
    /// The series that it goes with. It installs the last of them.
    series: RangeInclusive<u32>,
    package: &'static str,
}

/// Whichever series is the newest.
const NEWEST: u32 = u32::MAX;
/// The series up to this one are kept only for the cards that later ones dropped.
const LAST_LEGACY: u32 = 470;
const NIXOS_LINE: &str = r#"services.xserver.videoDrivers = [ "nvidia" ];"#;

const fn offer(
    source: SoftwareSource,
    debian_release: Option<&'static str>,
    series: RangeInclusive<u32>,
    package: &'static str,
) -> Offer {
    Offer {
        source,
        debian_release,
        series,
        package,
    }
}

#[rustfmt::skip]
const OFFERS: [Offer; 8] = [
    offer(SoftwareSource::Debian, Some("12"), 535..=535,    "nvidia-opencl-icd"),
    offer(SoftwareSource::Debian, Some("12"), 470..=470,    "nvidia-tesla-470-opencl-icd"),
    offer(SoftwareSource::Debian, Some("13"), 550..=550,    "nvidia-opencl-icd"),
    offer(SoftwareSource::Fedora, None,       495..=NEWEST, "xorg-x11-drv-nvidia-cuda"),
    offer(SoftwareSource::Fedora, None,       470..=470,    "xorg-x11-drv-nvidia-470xx-cuda"),
    offer(SoftwareSource::Arch,   None,       590..=NEWEST, "opencl-nvidia"),
    offer(SoftwareSource::Suse,   None,       525..=580,    "nvidia-compute-G06"),
    offer(SoftwareSource::NixOs,  None,       495..=NEWEST, NIXOS_LINE),
];

impl Offer {
    fn fits(&self, host: &Host, loaded: Option<u32>) -> bool {
        let is_here = self.source == SoftwareSource::of(host)
            && self.debian_release == release_of(host, "debian");
        let fits_module = match loaded {
            Some(series) => self.series.contains(&series),
            None => host.gpus_of(Vendor::Nvidia).next().is_some(),
        };
        is_here
            && fits_module
            && host
                .gpus_of(Vendor::Nvidia)
                .all(|card| self.has(card, loaded.is_some()))
    }

    fn has(&self, card: &Gpu, is_loaded: bool) -> bool {
        let own = *self.series.end();
        let is_wanted = is_loaded || own > LAST_LEGACY;
        match card.support() {
            Some(MakerSupport::Until(last)) => last
                .parse()
                .is_ok_and(|last: u32| own == last || (own < last && is_wanted)),
            Some(MakerSupport::Since(first)) => {
                is_wanted && first.parse().is_ok_and(|first: u32| own >= first)
            }
            _ => is_loaded,
        }
    }
}

/// `advice` is a sentence without its full stop.
pub fn install(advice: &str, host: &Host) -> FixStep {
    if let Some(sandbox) = host.sandbox {
        return from_the_host(sandbox);
    }
    let source = SoftwareSource::of(host);
    let version = host.nvidia_module.as_deref();
    let loaded = version.and_then(|version| version.split('.').next()?.parse::<u32>().ok());
    let install = |name| packages::package([name; 4], name).install(advice, host);

    if let Some(offer) = OFFERS.iter().find(|offer| offer.fits(host, loaded)) {
        return match source {
            SoftwareSource::Debian => install(offer.package).adding("It is in non-free."),
            SoftwareSource::Fedora => install(offer.package).adding("It is in RPM Fusion."),
            SoftwareSource::Suse => install(offer.package).adding("It is in NVIDIA's repository."),
            _ => install(offer.package),
        };
    }
    match (source, version.zip(loaded)) {
        // Ubuntu has a package for each series, and a tool that picks one for the card.
        (SoftwareSource::Ubuntu, Some((_, series @ 390..))) => {
            install(&format!("libnvidia-compute-{series}"))
        }
        (SoftwareSource::Ubuntu, None) => {
            FixStep::new(format!("{advice}.")).run_as_root(host, "sudo ubuntu-drivers install", &[])
        }
        (_, Some((version, series))) => {
            let step = FixStep::new(format!(
                "{advice} in exactly the version of the loaded kernel module, {version}, and from \
                 the same source. A package of another series would replace that module."
            ));
            if source == SoftwareSource::Arch && [390, 470, 580].contains(&series) {
                return step.adding(&format!("The AUR has opencl-nvidia-{series}xx."));
            }
            step
        }
        (_, None) => fitting_series(
            advice,
            host.gpus_of(Vendor::Nvidia).next().and_then(Gpu::family),
        ),
    }
}

/// Says which series has the cards of a family, and leaves the package to the user.
pub fn fitting_series(advice: &str, family: Option<&GpuFamily>) -> FixStep {
    let step = FixStep::new(match family.map(|family| family.support) {
        Some(MakerSupport::Until(last)) => {
            format!("{advice} from the series {last}, which is the last that has this GPU.")
        }
        Some(MakerSupport::Since(first)) => format!(
            "{advice} from a current series, and not one before {first}. If your distribution has \
             none, take NVIDIA's own packages."
        ),
        _ => format!("{advice} from a series that has this GPU."),
    });
    match family.and_then(GpuFamily::needs_open_module) {
        Some(true) => step.adding("This GPU needs the open kernel module."),
        _ => step,
    }
}

/// NVIDIA's libraries must match the kernel module, so a sandbox gets them from its host.
fn from_the_host(sandbox: Sandbox) -> FixStep {
    match sandbox {
        Sandbox::Flatpak => {
            let advice = "Flatpak needs its own copy of NVIDIA's driver, in the host's version. \
                          Fetch it on the host.";
            FixStep::new(advice).run("flatpak update", &[])
        }
        Sandbox::Lxc => FixStep::new(
            "Inside the container, install NVIDIA's libraries in exactly the host's version, \
             without the kernel module.",
        ),
        _ => access::pass_in(sandbox, Vendor::Nvidia, &[]),
    }
}
