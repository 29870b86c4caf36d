//! Facts about this machine, read from files and variables. Nothing here opens a device or loads a library.

#[cfg(all(test, target_os = "linux"))]
pub mod fake_system;
mod folders;
mod hardware;
mod kernel;
mod libraries;
mod releases;
pub mod system;
pub mod system_files;
#[cfg(all(test, target_os = "linux"))]
mod tests;
#[cfg(unix)]
mod writable;

use self::system_files::SystemFiles;
use super::registrations::own_variables;
use crate::snapshot::{Host, Snapshot};

/// The facts that bear on a snapshot of this machine.
pub fn gather(snapshot: &Snapshot) -> Host {
    gather_from(&SystemFiles::new(own_variables()), snapshot)
}

pub fn gather_from(files: &SystemFiles, snapshot: &Snapshot) -> Host {
    let mut host = system::describe(files);
    #[cfg(windows)]
    {
        host.display_adapters = super::os::display_adapters();
    }
    if !host.is_linux() {
        return host;
    }
    host.gpus = hardware::gpus(files);
    host.board_gpus = hardware::board_gpus(files);
    host.nodes = hardware::nodes(files, host.user.as_deref());
    host.nvidia_module = kernel::nvidia_module(files);
    host.suspends = kernel::suspends(files);
    host.wsl = kernel::wsl(files, &host);
    host.libraries = libraries::installed(files, snapshot, &host);
    host.vendors_folders = folders::vendors_folders(files, snapshot, &host);
    host.layers = folders::layers(files);
    host.conda = folders::conda_environment(files, snapshot);
    #[cfg(unix)]
    {
        host.unwritable_folders = writable::unwritable_folders(files);
    }

    // These facts take reading large files, and matter only for a GPU that is missing.
    if has_gpu(&host) && may_lack_a_gpu(snapshot, &host) {
        host.signed_modules_only = kernel::takes_signed_modules_only(files);
        host.blocked_modules = kernel::blocked_modules(files);
        host.absent_modules = kernel::absent_modules(files, host.kernel.as_deref());
        releases::look_up(files, &mut host.libraries);
    }
    host
}

/// False if OpenCL lists a GPU, and every card is known to be among those that it lists.
fn may_lack_a_gpu(snapshot: &Snapshot, host: &Host) -> bool {
    let mut listed = Vec::from_iter(snapshot.devices().map(|at| at.device));
    listed.retain(|device| device.has_type("CL_DEVICE_TYPE_GPU") == Some(true));
    let is_listed = |address| listed.iter().any(|gpu| gpu.pci_address() == Some(address));
    let mut cards = host.gpus.iter().flatten();
    listed.is_empty() || cards.any(|card| card.vendor().is_some() && !is_listed(&*card.address))
}

fn has_gpu(host: &Host) -> bool {
    let mut cards = host.gpus.iter().flatten();
    cards.any(|card| card.vendor().is_some())
        || !host.board_gpus.is_empty()
        || !host.nodes.is_empty()
}
