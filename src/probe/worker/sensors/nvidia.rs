//! The sensors of NVIDIA's cards, through NVIDIA's management library, NVML.

use std::cell::OnceCell;
use std::cmp::Reverse;

use nvml_wrapper::enum_wrappers::device::TemperatureSensor;
use nvml_wrapper::enums::device::UsedGpuMemory;
use nvml_wrapper::struct_wrappers::device::ProcessInfo;
use nvml_wrapper::{Device, Nvml};

use crate::probe::host::system_files::SystemFiles;
use crate::snapshot::{DeviceUser, PcieLink, Sensors, file_name};

/// What `/proc/self/ns/pid` leads to outside all containers.
const HOSTS_PROCESS_IDS: &str = "pid:[4026531836]";

/// Starting the library wakes the cards, so that waits until one is known to be awake.
#[derive(Default)]
pub struct NvidiaLibrary(pub(super) OnceCell<Option<Nvml>>);

impl NvidiaLibrary {
    /// What the library cannot tell stays as it is.
    pub fn add_readings(&self, files: &SystemFiles, address: &str, sensors: &mut Sensors) {
        let Some(nvml) = self.0.get_or_init(|| Nvml::init().ok()) else {
            return;
        };
        let Ok(card) = nvml.device_by_pci_bus_id(address) else {
            return;
        };
        let watts = |milliwatts| f64::from(milliwatts) / 1e3;
        let link = |generation: Result<_, _>, lanes: Result<_, _>| {
            Some(PcieLink {
                generation: generation.ok()?,
                lanes: lanes.ok()?,
            })
        };
        let memory = card.memory_info().ok();
        let link_now = link(card.current_pcie_link_gen(), card.current_pcie_link_width());
        let best_link = link(card.max_pcie_link_gen(), card.max_pcie_link_width());
        *sensors = Sensors {
            asleep: false,
            load: card.utilization_rates().ok().map(|rates| rates.gpu.into()),
            memory_in_use: memory.as_ref().map(|memory| memory.used),
            memory_total: memory.as_ref().map(|memory| memory.total),
            temperature: card.temperature(TemperatureSensor::Gpu).ok().map(f64::from),
            power: card.power_usage().ok().map(watts),
            power_limit: card.enforced_power_limit().ok().map(watts),
            pcie_link: link_now.or(sensors.pcie_link),
            pcie_link_max: best_link.or(sensors.pcie_link_max),
            processes: users(nvml, &card, files),
        };
    }
}

/// Those that compute come first, and then those that draw, each by their memory.
fn users(nvml: &Nvml, card: &Device, files: &SystemFiles) -> Option<Vec<DeviceUser>> {
    let computing = card.running_compute_processes().ok()?;
    let drawing = card.running_graphics_processes().unwrap_or_default();
    let mut users: Vec<DeviceUser> = Vec::new();
    for mut processes in [computing, drawing] {
        processes.sort_by_key(|process| Reverse(memory_of(process)));
        for ProcessInfo { pid, .. } in processes {
            if users.iter().all(|user| user.pid != pid) {
                let name = name_of(pid, nvml, files);
                users.push(DeviceUser { pid, name });
            }
        }
    }
    Some(users)
}

fn memory_of(process: &ProcessInfo) -> u64 {
    match process.used_gpu_memory {
        UsedGpuMemory::Used(bytes) => bytes,
        UsedGpuMemory::Unavailable => 0,
    }
}

fn name_of(pid: u32, nvml: &Nvml, files: &SystemFiles) -> Option<String> {
    if !cfg!(target_os = "linux") {
        let path = nvml.sys_process_name(pid, 1024).ok()?;
        return Some(file_name(&path).to_owned());
    }
    // In a container the library may give the host's id, which is another process's there.
    let is_on_host = files.link_name("/proc/self/ns/pid").as_deref() == Some(HOSTS_PROCESS_IDS);
    let is_nvidias = |link: &String| files.link_name(link).as_deref() == Some("nvidiactl");
    let has_driver_open = || {
        files
            .entries(&format!("/proc/{pid}/fd"))
            .iter()
            .any(is_nvidias)
    };
    if is_on_host || has_driver_open() {
        files.read(&format!("/proc/{pid}/comm"))
    } else {
        None
    }
}
