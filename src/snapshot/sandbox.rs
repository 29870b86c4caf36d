//! The containers and sandboxes that keep a program from the host's devices and drivers.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Sandbox {
    Docker,
    Podman,
    Kubernetes,
    Apptainer,
    Lxc,
    Flatpak,
    Snap,
    #[serde(other)]
    Other,
}

impl Sandbox {
    pub fn name(self) -> &'static str {
        match self {
            Self::Docker => "Docker",
            Self::Podman => "Podman",
            Self::Kubernetes => "Kubernetes",
            Self::Apptainer => "Apptainer",
            Self::Lxc => "LXC",
            Self::Flatpak => "Flatpak",
            Self::Snap => "a snap",
            Self::Other => "a container",
        }
    }
}
