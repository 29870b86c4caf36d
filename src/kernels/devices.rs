//! Decides on which devices a program needs building.

use super::excesses;
use crate::catalog::query;
use crate::snapshot::{Build, BuildStatus, DeviceAt, ProgramCode, property};

/// Identical devices of one platform. One build, on the first, stands for all.
#[derive(Clone)]
pub struct IdenticalDevices<'a> {
    pub first: DeviceAt<'a>,
    pub twins: Vec<DeviceAt<'a>>,
}

pub struct DeviceBuild<'a> {
    pub devices: IdenticalDevices<'a>,
    pub build: Build,
}

impl DeviceBuild<'_> {
    /// Whether the program was built, and none of its kernels is over a limit.
    pub fn can_launch(&self) -> bool {
        let fits = |kernel| excesses(kernel, self.devices.first.device).is_empty();
        self.build.status == BuildStatus::Ok && self.build.kernels.iter().all(fits)
    }
}

impl<'a> IdenticalDevices<'a> {
    pub fn all(&self) -> impl Iterator<Item = DeviceAt<'a>> {
        std::iter::once(self.first).chain(self.twins.iter().copied())
    }
}

pub fn group_identical<'a>(
    devices: impl Iterator<Item = DeviceAt<'a>>,
) -> Vec<IdenticalDevices<'a>> {
    let mut groups: Vec<IdenticalDevices> = Vec::new();
    for device in devices {
        match groups
            .iter_mut()
            .find(|group| are_identical(group.first, device))
        {
            Some(group) => group.twins.push(device),
            None => groups.push(IdenticalDevices {
                first: device,
                twins: Vec::new(),
            }),
        }
    }
    groups
}

fn are_identical(one: DeviceAt, other: DeviceAt) -> bool {
    one.platform.index == other.platform.index
        && one.device.name().is_some()
        && one.device.name() == other.device.name()
        && property::are_identical(one.device, other.device)
}

/// The result for a device that says it cannot build this kind of program. One that does not say
/// is tried.
pub fn refusal(at: DeviceAt, code: &ProgramCode) -> Option<Build> {
    let reason = match code {
        ProgramCode::OpenClC(_)
            if at.device.number(query!("CL_DEVICE_COMPILER_AVAILABLE")) == Some(0) =>
        {
            "the device has no compiler"
        }
        ProgramCode::SpirV(_) if takes_spirv(at) == Some(false) => "the device takes no SPIR-V",
        _ => return None,
    };
    Some(Build::without_result(BuildStatus::Unsupported, reason))
}

fn takes_spirv(at: DeviceAt) -> Option<bool> {
    let id = query!("CL_DEVICE_IL_VERSION");
    if !at.device.advertises(id)? {
        return Some(false);
    }
    let languages = at.device.value(id)?;
    Some(
        languages
            .names()
            .any(|language| language.starts_with("SPIR-V")),
    )
}
