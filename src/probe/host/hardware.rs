//! GPUs and their device nodes, read from `/sys` and `/dev`.

use std::fs::File;
use std::io::Read;

use super::system_files::SystemFiles;
use crate::snapshot::{BoardGpu, DeviceNode, Gpu, NodeKind, Vendor, file_name};

const DISPLAY_CLASS: u64 = 0x03;
/// The class of AMD's newer Instinct cards, and of much that has nothing to do with OpenCL.
const ACCELERATOR_CLASS: u64 = 0x12;

/// The nodes of board makers' own kernel drivers, which are no part of the kernel's graphics layer.
const BOARD_NODES: [(&str, &str); 3] = [
    ("/dev/mali0", "mali"),
    ("/dev/kgsl-3d0", "kgsl"),
    ("/dev/galcore", "galcore"),
];

/// The GPUs on the PCI bus, if the bus can be seen.
pub fn gpus(files: &SystemFiles) -> Option<Vec<Gpu>> {
    let folders = files.entries("/sys/bus/pci/devices");
    if folders.is_empty() {
        return None;
    }
    let mut gpus: Vec<_> = folders
        .iter()
        .filter_map(|folder| gpu_at(files, folder))
        .collect();
    if let Some(known_to_kfd) = kfd_device_ids(files) {
        for gpu in &mut gpus {
            if gpu.vendor() == Some(Vendor::Amd) {
                gpu.in_kfd_topology = Some(known_to_kfd.contains(&gpu.device_id));
            }
        }
    }
    Some(gpus)
}

fn gpu_at(files: &SystemFiles, folder: &str) -> Option<Gpu> {
    let number = |name| hexadecimal(&files.read(&format!("{folder}/{name}"))?);
    let is_gpu = match number("class")? >> 16 {
        DISPLAY_CLASS => true,
        ACCELERATOR_CLASS => Vendor::with_pci_id(number("vendor")?) == Some(Vendor::Amd),
        _ => false,
    };
    // A virtual function is a slice of a GPU that is meant for a guest, and has a link to that GPU.
    if !is_gpu || files.link_name(&format!("{folder}/physfn")).is_some() {
        return None;
    }
    Some(Gpu {
        address: file_name(folder).to_owned(),
        vendor_id: number("vendor")?.try_into().ok()?,
        device_id: number("device")?.try_into().ok()?,
        kernel_driver: files.link_name(&format!("{folder}/driver")),
        in_kfd_topology: None,
        largest_bar: largest_bar(files, folder),
        is_powered_off: false,
    })
}

/// A card without power answers every read of its configuration with ones.
pub fn is_powered_off(files: &SystemFiles, gpu: &Gpu) -> bool {
    let folder = format!("/sys/bus/pci/devices/{}", gpu.address);
    let is_cold = files.read(&format!("{folder}/power_state")).as_deref() == Some("D3cold");
    // A kernel driver puts an idle card to sleep, and the read would wake it for nothing.
    if is_cold && gpu.kernel_driver.is_some() {
        return false;
    }
    let mut vendor_id = [0; 2];
    let config = File::open(files.path(&format!("{folder}/config")));
    match config.and_then(|mut file| file.read_exact(&mut vendor_id)) {
        Ok(()) => vendor_id == [0xff; 2],
        Err(_) => is_cold,
    }
}

fn hexadecimal(text: &str) -> Option<u64> {
    u64::from_str_radix(text.strip_prefix("0x")?, 16).ok()
}

/// Each of the first six lines of `resource` has the first and the last address of one window.
fn largest_bar(files: &SystemFiles, folder: &str) -> Option<u64> {
    let resources = files.read(&format!("{folder}/resource"))?;
    let size = |line: &str| {
        let mut addresses = line.split_whitespace().map_while(hexadecimal);
        let first = addresses.next()?;
        let span = addresses.next()?.checked_sub(first)?;
        (span > 0).then(|| span.saturating_add(1))
    };
    resources.lines().take(6).filter_map(size).max()
}

/// The device ids that AMD's compute driver lists. They are unknown unless every entry can be read,
/// which a container's device filter prevents.
fn kfd_device_ids(files: &SystemFiles) -> Option<Vec<u16>> {
    let mut ids = Vec::new();
    for entry in files.list("/sys/class/kfd/kfd/topology/nodes").ok()? {
        let properties = files.read(&format!("{entry}/properties"))?;
        let id = properties
            .lines()
            .find_map(|line| line.strip_prefix("device_id "))?;
        ids.push(id.parse().ok()?);
    }
    Some(ids)
}

pub fn board_gpus(files: &SystemFiles) -> Vec<BoardGpu> {
    let mut gpus = Vec::new();
    for (node, kernel_driver) in BOARD_NODES {
        // In a container, sysfs shows the device although its node was not passed in.
        if files.has(node) || files.has(&format!("/sys/class/misc/{}", file_name(node))) {
            gpus.push(BoardGpu {
                kernel_driver: kernel_driver.to_owned(),
                node: node.to_owned(),
            });
        }
    }
    for folder in files.entries("/sys/class/drm") {
        if NodeKind::of(&folder) == Some(NodeKind::Render)
            && let Some(kernel_driver) = files.link_name(&format!("{folder}/device/driver"))
            && Vendor::of_board_driver(&kernel_driver).is_some()
        {
            let node = format!("/dev/dri/{}", file_name(&folder));
            gpus.push(BoardGpu {
                kernel_driver,
                node,
            });
        }
    }
    // A board has one GPU. Where two drivers show, the other one drives the display: vc4 beside v3d
    // on a Raspberry Pi, or msm beside kgsl.
    gpus.sort_by_key(|gpu| gpu.kernel_driver.starts_with("vc4"));
    gpus.truncate(1);
    gpus
}

pub fn nodes(files: &SystemFiles, user: Option<&str>) -> Vec<DeviceNode> {
    let mut paths = [files.entries("/dev"), files.entries("/dev/dri")].concat();
    paths.retain(|path| NodeKind::of(path).is_some());
    paths
        .into_iter()
        .filter_map(|path| node_at(files, path, user))
        .collect()
}

#[cfg(unix)]
pub fn node_at(files: &SystemFiles, path: String, user: Option<&str>) -> Option<DeviceNode> {
    use std::os::unix::fs::MetadataExt;

    use rustix::io::Errno;

    use crate::snapshot::Access;

    let file = files.path(&path);
    let metadata = file.metadata().ok()?;
    let mut needed = rustix::fs::Access::READ_OK;
    if path.starts_with("/dev/") && !metadata.is_dir() {
        needed |= rustix::fs::Access::WRITE_OK;
    }
    let access = match rustix::fs::access(&file, needed) {
        Ok(()) => Access::Granted,
        Err(Errno::ACCESS) => Access::Denied,
        Err(Errno::PERM) => Access::Filtered,
        Err(_) => Access::Unknown,
    };

    let group = files.account("/etc/group", metadata.gid());
    let group = group.unwrap_or_default();
    let members = group.get(3).map_or("", String::as_str);
    let device = format!("/sys/class/drm/{}/device", file_name(&path));
    let address = files.link_name(&device);
    Some(DeviceNode {
        path,
        access,
        mode: metadata.mode() & 0o777,
        group_id: metadata.gid(),
        group: group.first().cloned(),
        group_is_joined: members.split(',').any(|member| Some(member) == user),
        gpu: address.filter(|address| files.has(&format!("/sys/bus/pci/devices/{address}"))),
        kernel_driver: files.link_name(&format!("{device}/driver")),
    })
}

#[cfg(windows)]
pub fn node_at(_: &SystemFiles, _: String, _: Option<&str>) -> Option<DeviceNode> {
    None
}
