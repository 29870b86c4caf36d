//! The readers of sysfs and `/proc`, on made-up trees.

use std::fs;
use std::os::unix::fs::symlink;

use tempfile::TempDir;

use super::*;
use crate::snapshot::PcieLink;

const ADDRESS: &str = "0000:03:00.0";
const ROOT_PORT: &str = "sys/devices/pci0000:00/0000:00:01.0";

/// A machine with one card, whose folder is at `place` below a port of the processor.
struct Tree {
    root: TempDir,
    card: String,
}

impl Tree {
    fn with_card_at(place: &str) -> Self {
        let root = TempDir::new().unwrap();
        let card = format!("{ROOT_PORT}/{place}{ADDRESS}");
        let links = root.path().join("sys/bus/pci/devices");
        fs::create_dir_all(&links).unwrap();
        fs::create_dir_all(root.path().join(&card)).unwrap();
        symlink(root.path().join(&card), links.join(ADDRESS)).unwrap();
        Self { root, card }
    }

    /// The names start at the card's folder.
    fn write(&self, files: &[(&str, &str)]) {
        for (name, text) in files {
            let path = self.root.path().join(&self.card).join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, format!("{text}\n")).unwrap();
        }
    }

    fn meters(&self) -> Meters {
        let mut files = SystemFiles::new(BTreeMap::new());
        files.root = self.root.path().canonicalize().unwrap();
        Meters::new(files)
    }
}

fn read(meters: &mut Meters, is_nvidia: bool) -> Option<Sensors> {
    let address = ADDRESS.to_owned();
    meters
        .read_all(&[Some(SensorSource::Card { address, is_nvidia })])
        .remove(0)
}

fn link(generation: u32, lanes: u32) -> Option<PcieLink> {
    Some(PcieLink { generation, lanes })
}

#[test]
fn an_amd_card_gives_all_its_sensors_in_plain_units() {
    let tree = Tree::with_card_at("");
    tree.write(&[
        ("power/runtime_status", "active"),
        ("gpu_busy_percent", "37"),
        ("mem_info_vram_used", "1024"),
        ("mem_info_vram_total", "4096"),
        ("hwmon/hwmon4/temp1_input", "49000"),
        ("hwmon/hwmon4/power1_average", "30500000"),
        ("hwmon/hwmon4/power1_cap", "155000000"),
        ("current_link_speed", "2.5 GT/s PCIe"),
        ("current_link_width", "4"),
        ("max_link_speed", "8.0 GT/s PCIe"),
        ("max_link_width", "16"),
    ]);
    let expected = Sensors {
        asleep: false,
        load: Some(37.0),
        memory_in_use: Some(1024),
        memory_total: Some(4096),
        temperature: Some(49.0),
        power: Some(30.5),
        power_limit: Some(155.0),
        pcie_link: link(1, 4),
        pcie_link_max: link(3, 16),
        processes: None,
    };
    assert_eq!(read(&mut tree.meters(), false), Some(expected));
}

#[test]
fn an_arc_has_its_link_on_its_switch_and_its_power_in_its_energy() {
    let tree = Tree::with_card_at("0000:01:00.0/0000:02:01.0/");
    tree.write(&[
        ("vendor", "0x8086"),
        ("../vendor", "0x8086"),
        ("../../vendor", "0x8086"),
        ("../../../vendor", "0x8086"),
        ("current_link_speed", "2.5 GT/s PCIe"),
        ("current_link_width", "1"),
        ("../../current_link_speed", "16.0 GT/s PCIe"),
        ("../../current_link_width", "8"),
        ("hwmon/hwmon0/energy2_input", "5000000"),
        ("hwmon/hwmon0/power2_max", "0"),
    ]);
    let mut meters = tree.meters();
    let first = read(&mut meters, false).unwrap();
    assert_eq!((first.pcie_link, first.power), (link(4, 8), Some(0.0)));
    assert_eq!((first.load, first.power_limit), (None, None));

    // One joule in a tenth of a second or more.
    tree.write(&[("hwmon/hwmon0/energy2_input", "6000000")]);
    let power = read(&mut meters, false).unwrap().power.unwrap();
    assert!(power > 0.0 && power <= 10.0, "{power}");
}

#[test]
fn a_sleeping_card_is_left_alone() {
    let tree = Tree::with_card_at("");
    tree.write(&[
        ("power/runtime_status", "suspended"),
        ("gpu_busy_percent", "5"),
    ]);
    let mut meters = tree.meters();
    let asleep = Sensors {
        asleep: true,
        ..Sensors::default()
    };
    assert_eq!(read(&mut meters, true), Some(asleep));
    assert!(meters.nvidia.0.get().is_none(), "NVML was started");
}

#[test]
fn a_gpu_without_sensors_or_a_link_has_no_reading() {
    let tree = Tree::with_card_at("");
    tree.write(&[
        ("current_link_speed", "Unknown"),
        ("current_link_width", "0"),
    ]);
    assert_eq!(read(&mut tree.meters(), false), None);
}

#[test]
fn the_cpus_load_is_that_since_the_last_reading_and_names_who_caused_it() {
    let tree = Tree::with_card_at("");
    let write = |name: &str, text: String| {
        let path = tree.root.path().join("proc").join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    };
    let pass_time = |ticks: u64| {
        write(
            "stat",
            format!("cpu  {ticks} 0 0 {} 0 0 0 0 0 0\n", 3 * ticks),
        );
        write(
            "7/stat",
            format!("7 (a) b) R 1 7 7 0 -1 0 0 0 0 0 {ticks} 0 0 0"),
        );
        write(
            "8/stat",
            "8 (idle) S 1 8 8 0 -1 0 0 0 0 0 99999 0 0 0".to_owned(),
        );
    };
    write(
        "meminfo",
        "MemTotal: 8 kB\nMemFree: 1 kB\nMemAvailable: 6 kB\n".to_owned(),
    );
    let mut meters = tree.meters();

    pass_time(1000);
    let first = meters.read(&SensorSource::Cpu);
    assert_eq!(
        (first.memory_in_use, first.memory_total),
        (Some(2048), Some(8192))
    );
    assert_eq!(first.load, None, "no time has passed");

    // The processes are looked through only now and then.
    let users = (2..600).find_map(|round| {
        pass_time(1000 * round);
        let reading = meters.read(&SensorSource::Cpu);
        assert_eq!(reading.load, Some(25.0));
        reading.processes.filter(|users| !users.is_empty())
    });
    let names: Vec<_> = users.unwrap().iter().map(ToString::to_string).collect();
    assert_eq!(names, ["a) b"]);
}
