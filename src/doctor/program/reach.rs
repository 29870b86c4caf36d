//! How far the program that was asked about gets with each of the machine's drivers and devices.

use crate::snapshot::{
    Device, DeviceAt, DeviceNode, DeviceSummary, Driver, FailedOpen, Host, NodeKind, Program,
    ProgramDevice, Runtime, Snapshot, Vendor, file_name,
};

/// What became of a driver in the program.
#[derive(Clone, Copy, PartialEq)]
pub enum DriverInProgram<'a> {
    Loaded,
    Refused(&'a FailedOpen),
    /// The program has been through its drivers, and this one is not among them.
    LeftOut,
    /// The program has not been seen to try any driver.
    NotTried,
}

impl<'a> DriverInProgram<'a> {
    pub fn of(program: &'a Program, driver: &Driver) -> Self {
        let mut failures = program.failed_drivers.iter();
        if program
            .drivers
            .iter()
            .any(|path| is_same_driver(path, driver))
        {
            Self::Loaded
        } else if let Some(failure) = failures.find(|failure| failure.library == driver.library) {
            Self::Refused(failure)
        } else if program.drivers.is_empty() && program.failed_drivers.is_empty() {
            Self::NotTried
        } else {
            Self::LeftOut
        }
    }
}

/// A program of another word size, or in a sandbox, has another copy of the same driver.
fn is_same_driver(path: &str, driver: &Driver) -> bool {
    let own_path = driver.path.as_deref().unwrap_or(&driver.library);
    let is_same_family =
        driver.runtime().is_some() && driver.runtime() == Runtime::of_library(path);
    is_same_family || file_name(path) == file_name(own_path)
}

/// The drivers that the program has loaded and that the probe knows nothing of.
pub fn drivers_of_its_own(snapshot: &Snapshot) -> Vec<&String> {
    let program = snapshot
        .host
        .as_ref()
        .and_then(|host| host.program.as_ref());
    let mut paths = Vec::from_iter(program.iter().flat_map(|program| &program.drivers));
    paths.retain(|path| {
        !snapshot
            .drivers
            .iter()
            .any(|driver| is_same_driver(path, driver))
    });
    paths
}

/// How many devices the program has used that the probe knows nothing of.
pub fn count_own_devices(host: &Host) -> usize {
    let usage = host.program.as_ref().and_then(|own| own.usage.as_ref());
    let devices = usage.iter().flat_map(|usage| &usage.devices);
    let own = devices.filter(|own| own.device.address.is_none() && !own.device.name.is_empty());
    own.count()
}

/// What the probe knows of a device of the program's.
pub fn device_of<'a>(snapshot: &'a Snapshot, device: &ProgramDevice) -> Option<&'a Device> {
    let address = device.address.as_ref()?;
    let at = snapshot.devices().find(|at| at.address() == *address)?;
    Some(at.device)
}

/// Whether a device works for clexplore, and is known not to for the program.
pub fn is_out_of_reach(snapshot: &Snapshot, at: DeviceAt) -> bool {
    let Some(host) = &snapshot.host else {
        return false;
    };
    let Some(program) = &host.program else {
        return false;
    };
    let used = program.usage.iter().flat_map(|usage| &usage.devices);
    if used
        .map(|own| &own.device.address)
        .any(|own| *own == Some(at.address()))
    {
        return false;
    }
    let driver = snapshot.driver_of(at.platform);
    let lacks_driver = matches!(
        driver.map(|driver| DriverInProgram::of(program, driver)),
        Some(DriverInProgram::Refused(_) | DriverInProgram::LeftOut)
    );
    let lacks_loader = !program.failed_loaders.is_empty() && program.drivers.is_empty();
    program.start_error.is_some()
        || lacks_loader
        || lacks_driver
        || !barred_nodes(host, program, at, driver).is_empty()
}

/// The nodes that a listed GPU needs, and that the program cannot get at.
pub fn barred_nodes<'a>(
    host: &'a Host,
    program: &Program,
    at: DeviceAt,
    driver: Option<&Driver>,
) -> Vec<&'a DeviceNode> {
    let barred = [&program.closed_nodes[..], &program.absent_nodes[..]].concat();
    needed_among(&barred, host, at, driver)
}

/// Those of these nodes without which a listed GPU is lost for certain.
pub fn needed_among<'a>(
    paths: &[String],
    host: &'a Host,
    at: DeviceAt,
    driver: Option<&Driver>,
) -> Vec<&'a DeviceNode> {
    let mut needs = needed_nodes(host, at, driver);
    // Where several nodes could be the device's, it is lost for certain only if all are among them.
    needs.retain(|nodes| nodes.iter().all(|node| paths.contains(&node.path)));
    needs.concat()
}

/// For each kind of node that a listed GPU needs, the nodes that could be its own.
pub fn needed_nodes<'a>(
    host: &'a Host,
    at: DeviceAt,
    driver: Option<&Driver>,
) -> Vec<Vec<&'a DeviceNode>> {
    let device = DeviceSummary::from(at);
    let is_rocm = driver.and_then(Driver::runtime) == Some(Runtime::Rocm);
    let needed: &[NodeKind] = match device.gpu_vendor() {
        _ if !device.gpu => &[],
        _ if host.wsl.is_some() => &[NodeKind::Dxg],
        Some(Vendor::Nvidia) => &[
            NodeKind::NvidiaControl,
            NodeKind::NvidiaGpu,
            NodeKind::NvidiaUvm,
        ],
        Some(Vendor::Amd) if is_rocm => &[NodeKind::Kfd, NodeKind::Render],
        None if host.has_node(NodeKind::Board) => &[NodeKind::Board],
        _ => &[NodeKind::Render],
    };

    let address = at.device.pci_address();

    let mut needs = Vec::new();
    for kind in needed {
        let mut nodes = Vec::from_iter(&host.nodes);
        nodes.retain(|node| node.kind() == Some(*kind));
        if address.is_some() && nodes.iter().any(|node| node.gpu.as_deref() == address) {
            nodes.retain(|node| node.gpu.as_deref() == address);
        }
        needs.push(nodes);
    }
    needs
}
