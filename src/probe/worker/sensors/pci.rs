//! What Linux's sysfs tells of a card: its link, and the sensors of AMD's, Intel's and the free drivers.

use std::path::Path;

use super::Counter;
use crate::probe::host::system_files::SystemFiles;
use crate::snapshot::{PcieLink, Sensors};

/// The rate of a lane in each generation of PCIe, in GT/s.
const LANE_RATES: [f64; 6] = [2.5, 5.0, 8.0, 16.0, 32.0, 64.0];
const MOST_LANES: u64 = 32;

#[derive(Default)]
pub struct PciMeter {
    /// In microjoules. Intel's cards count their energy, and tell no power.
    energy: Counter<u64>,
}

/// A folder whose files each hold one value.
struct Folder<'a> {
    files: &'a SystemFiles,
    path: String,
}

impl PciMeter {
    pub fn read(&mut self, files: &SystemFiles, address: &str) -> Sensors {
        let card = Folder {
            files,
            path: format!("/sys/bus/pci/devices/{address}"),
        };
        // Reading nearly any other file would wake the card.
        if let Some("suspended" | "suspending") = card.text("power/runtime_status").as_deref() {
            *self = Self::default();
            return Sensors {
                asleep: true,
                ..Sensors::default()
            };
        }

        let own_switch = card.own_switch();
        let connector = own_switch.as_ref().unwrap_or(&card);
        let mut sensors = Sensors {
            load: card
                .number("gpu_busy_percent")
                .map(|percent| percent as f64),
            memory_in_use: card.number("mem_info_vram_used"),
            memory_total: card.number("mem_info_vram_total"),
            pcie_link: connector.link("current"),
            pcie_link_max: connector.link("max"),
            ..Sensors::default()
        };
        if let Some(path) = files.entries(&format!("{}/hwmon", card.path)).pop() {
            self.add_monitor(&Folder { files, path }, &mut sensors);
        }
        sensors
    }

    /// Where a card has several sensors of a kind, the first is for the whole card or its chip.
    fn add_monitor(&mut self, monitor: &Folder, sensors: &mut Sensors) {
        let first = |names: &[&str]| names.iter().find_map(|name| monitor.number(name));
        let millidegrees = first(&["temp1_input", "temp2_input"]);
        sensors.temperature = millidegrees.map(|value| value as f64 / 1e3);

        let watts = |microwatts| microwatts as f64 / 1e6;
        let limit = first(&["power1_cap", "power1_max", "power2_max"]);
        // A limit of zero means that there is none.
        sensors.power_limit = limit.filter(|limit| *limit > 0).map(watts);
        sensors.power = first(&["power1_average", "power1_input"]).map(watts);
        if sensors.power.is_none() {
            let change = self
                .energy
                .change(|| first(&["energy1_input", "energy2_input"]));
            sensors.power = change.and_then(|change| {
                let used = change.after.checked_sub(change.before)?;
                Some(watts(used) / change.time.as_secs_f64())
            });
        }
    }
}

impl Folder<'_> {
    fn text(&self, name: &str) -> Option<String> {
        self.files.read(&format!("{}/{name}", self.path))
    }

    fn number(&self, name: &str) -> Option<u64> {
        self.text(name)?.parse().ok()
    }

    /// `which` is `current` or `max`. A GPU that is part of the processor has no link.
    fn link(&self, which: &str) -> Option<PcieLink> {
        let speed = self.text(&format!("{which}_link_speed"))?;
        let rate: f64 = speed.split(' ').next()?.parse().ok()?;
        let generation = LANE_RATES.iter().position(|known| *known == rate)? + 1;
        let lanes = self.number(&format!("{which}_link_width"))?;
        (1..=MOST_LANES).contains(&lanes).then_some(PcieLink {
            generation: generation as u32,
            lanes: lanes as u32,
        })
    }

    /// Newer cards of AMD and Intel have a switch of their own between the slot and the GPU. The
    /// GPU then reports its link to that switch, and only the switch's upper port has the slot's.
    fn own_switch(&self) -> Option<Self> {
        let real_path = self.files.resolve(&self.path)?;
        let above = |levels| {
            let path = Path::new(&real_path).ancestors().nth(levels)?;
            Some(Folder {
                files: self.files,
                path: path.display().to_string(),
            })
        };
        let vendor = self.text("vendor")?;
        let is_of_card = |port: &Folder| port.text("vendor").as_ref() == Some(&vendor);
        let (lower_port, upper_port) = (above(1)?, above(2)?);
        // A port with no device above it is the processor's, even if the card's maker made it.
        let has_port_above = above(3)?.text("vendor").is_some();
        (is_of_card(&lower_port) && is_of_card(&upper_port) && has_port_above).then_some(upper_port)
    }
}
