//! How software is installed where the user is.

use crate::snapshot::{Host, Sandbox};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SoftwareSource {
    Debian,
    Ubuntu,
    Fedora,
    Arch,
    Suse,
    NixOs,
    /// The application's runtime brings the drivers, and the host's packages change nothing.
    Flatpak,
    /// The snap brings the drivers, and the host's packages change nothing.
    Snap,
    /// A distribution whose packages are not known here.
    OtherDistribution,
    /// The report does not name the distribution.
    NotRecorded,
}

impl SoftwareSource {
    pub fn of(host: &Host) -> Self {
        match (host.sandbox, &host.distribution) {
            (Some(Sandbox::Flatpak), _) => Self::Flatpak,
            (Some(Sandbox::Snap), _) => Self::Snap,
            (_, None) => Self::NotRecorded,
            (_, Some(distribution)) => {
                let known = distribution.ids.iter().find_map(|id| Self::with_id(id));
                known.unwrap_or(Self::OtherDistribution)
            }
        }
    }

    fn with_id(id: &str) -> Option<Self> {
        match id {
            "debian" => Some(Self::Debian),
            "ubuntu" => Some(Self::Ubuntu),
            "fedora" => Some(Self::Fedora),
            "arch" => Some(Self::Arch),
            "nixos" => Some(Self::NixOs),
            _ => id.contains("suse").then_some(Self::Suse),
        }
    }

    /// Whether the user is in an application's sandbox, in which nothing can be installed.
    pub fn is_sealed(self) -> bool {
        matches!(self, Self::Flatpak | Self::Snap)
    }

    /// Whether files under `/etc` and `/usr` can be changed by hand.
    pub fn has_editable_files(self) -> bool {
        !self.is_sealed() && self != Self::NixOs
    }
}

/// Whether a file lies where the distribution's packages put their libraries.
pub fn is_distributions(path: &str) -> bool {
    ["/usr/lib", "/lib", "/nix/store/"]
        .iter()
        .any(|start| path.starts_with(start))
}

/// The number of the release, if this is that very distribution. A rolling branch has none.
pub fn release_of<'a>(host: &'a Host, id: &str) -> Option<&'a str> {
    let distribution = host.distribution.as_ref()?;
    let version = distribution.version.as_deref();
    version.filter(|_| distribution.ids.first().is_some_and(|own| own == id))
}
