//! GPUs as the Linux kernel shows them.

use super::Machine;
use crate::model::{DeviceNode, Gpu, Vendor, file_name};

const DISPLAY_CLASS: u32 = 0x03;
/// The class of AMD's newer Instinct cards, and of much that has nothing to do with OpenCL.
const ACCELERATOR_CLASS: u32 = 0x12;

pub fn gpus(machine: &Machine) -> Option<Vec<Gpu>> {
    let folders = machine
        .list("/sys/bus/pci/devices")
        .ok()
        .filter(|folders| !folders.is_empty())?;
    let in_kfd = kfd_device_ids(machine);
    let gpus = folders.iter().filter_map(|folder| {
        let number = |file| {
            u32::from_str_radix(
                machine
                    .read(&format!("{folder}/{file}"))?
                    .strip_prefix("0x")?,
                16,
            )
            .ok()
        };
        let class = Some(number("class")? >> 16)
            .filter(|class| [DISPLAY_CLASS, ACCELERATOR_CLASS].contains(class))?;
        let (vendor_id, device_id) = (
            number("vendor")?.try_into().ok()?,
            number("device")?.try_into().ok()?,
        );
        let is_amd = Vendor::with_id(u64::from(vendor_id)) == Some(Vendor::Amd);
        (class == DISPLAY_CLASS || is_amd).then(|| Gpu {
            address: file_name(folder).to_owned(),
            vendor_id,
            device_id,
            kernel_driver: machine.link_name(&format!("{folder}/driver")),
            in_kfd_topology: in_kfd
                .as_ref()
                .filter(|_| is_amd)
                .map(|ids| ids.contains(&device_id)),
        })
    });
    Some(gpus.collect())
}

/// Unknown unless every node can be read, which a container's device filter prevents.
fn kfd_device_ids(machine: &Machine) -> Option<Vec<u16>> {
    let nodes = machine.list("/sys/class/kfd/kfd/topology/nodes").ok()?;
    let ids = nodes.iter().map(|node| {
        let properties = machine.read(&format!("{node}/properties"))?;
        properties
            .lines()
            .find_map(|line| line.strip_prefix("device_id ")?.parse().ok())
    });
    ids.collect()
}

pub fn nodes(machine: &Machine) -> Vec<DeviceNode> {
    let paths = ["/dev", "/dev/dri"]
        .into_iter()
        .flat_map(|folder| machine.list(folder).unwrap_or_default());
    let nodes = paths
        .filter(|path| is_for_compute(file_name(path)))
        .filter_map(|path| {
            let device = format!("/sys/class/drm/{}/device", file_name(&path));
            Some(DeviceNode {
                gpu: machine
                    .link_name(&device)
                    .filter(|name| machine.has(&format!("/sys/bus/pci/devices/{name}"))),
                kernel_driver: machine.link_name(&format!("{device}/driver")),
                ..permissions(machine, path)?
            })
        });
    nodes.collect()
}

fn is_for_compute(name: &str) -> bool {
    let family = name.trim_end_matches(|c: char| c.is_ascii_digit());
    [
        "renderD",
        "kfd",
        "nvidia",
        "nvidiactl",
        "nvidia-uvm",
        "dxg",
        "mali",
    ]
    .contains(&family)
}

#[cfg(unix)]
fn permissions(machine: &Machine, path: String) -> Option<DeviceNode> {
    use std::os::unix::fs::MetadataExt;

    use rustix::fs::Access as Wanted;
    use rustix::io::Errno;

    use crate::model::Access;

    let file = machine.path(&path);
    let metadata = file.metadata().ok()?;
    let access = match rustix::fs::access(&file, Wanted::READ_OK | Wanted::WRITE_OK) {
        Ok(()) => Access::Granted,
        Err(Errno::ACCESS) => Access::Denied,
        Err(Errno::PERM) => Access::Filtered,
        Err(_) => Access::Unknown,
    };
    let group = super::system::name_in(machine, "/etc/group", metadata.gid());
    Some(DeviceNode {
        path,
        access,
        mode: metadata.mode() & 0o777,
        group_id: metadata.gid(),
        group,
        ..DeviceNode::default()
    })
}

#[cfg(windows)]
fn permissions(_: &Machine, _: String) -> Option<DeviceNode> {
    None
}

pub fn nvidia_module(machine: &Machine) -> Option<String> {
    let banner = machine
        .read("/proc/driver/nvidia/version")
        .or_else(|| machine.read("/sys/module/nvidia/version"))?;
    let is_version =
        |word: &&str| word.contains('.') && word.chars().all(|c| c.is_ascii_digit() || c == '.');
    banner
        .lines()
        .next()?
        .split_whitespace()
        .find(is_version)
        .map(String::from)
}
