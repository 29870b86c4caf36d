//! Facts about this machine, read from files and variables. Nothing here opens a device or loads a library.

mod complaints;
#[cfg(all(test, target_os = "linux"))]
pub mod fake_system;
mod folders;
mod hardware;
mod kernel;
mod libraries;
mod releases;
mod search;
pub mod system;
pub mod system_files;
#[cfg(all(test, target_os = "linux"))]
mod tests;
#[cfg(unix)]
mod writable;

pub use self::complaints::follow_up;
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
        host.layers = folders::layers(files);
    }
    if !host.is_linux() {
        return host;
    }
    host.gpus = hardware::gpus(files);
    host.board_gpus = hardware::board_gpus(files);
    host.nodes = hardware::nodes(files, host.user.as_deref());
    host.nvidia_module = kernel::nvidia_module(files);
    host.nvidia_module_is_open = kernel::nvidia_module_is_open(files);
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

    follow_up(files, snapshot, &mut host);

    // These facts take reading large files and many folders, and matter only if something is missing.
    if snapshot.loader.is_some() && may_lack_a_device(snapshot, &host) {
        libraries::add_stray_drivers(files, snapshot, &mut host);
        releases::look_up(files, &mut host.libraries);
        host.signed_modules_only = kernel::takes_signed_modules_only(files);
        host.blocked_modules = kernel::blocked_modules(files);
        host.absent_modules = kernel::absent_modules(files, host.kernel.as_deref());
        for gpu in host.gpus.iter_mut().flatten() {
            gpu.is_powered_off = hardware::is_powered_off(files, gpu);
        }
    }
    host
}

/// False if there is a device, and every GPU is known to be among those that OpenCL lists.
fn may_lack_a_device(snapshot: &Snapshot, host: &Host) -> bool {
    let mut listed = Vec::from_iter(snapshot.devices().map(|at| at.device));
    listed.retain(|device| device.has_type("CL_DEVICE_TYPE_GPU") == Some(true));
    let is_listed = |address| listed.iter().any(|gpu| gpu.pci_address() == Some(address));
    let mut cards = host.gpus.iter().flatten();
    let lacks_card = cards.any(|card| card.vendor().is_some() && !is_listed(&*card.address));
    let has_other_gpu = !host.board_gpus.is_empty() || !host.nodes.is_empty();
    lacks_card || (listed.is_empty() && has_other_gpu) || !snapshot.has_devices()
}
