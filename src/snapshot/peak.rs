//! Estimates a GPU's highest speed from what its driver reports.
//!
//! The estimate is compute units × lanes × 2 × clock, since each lane multiplies and adds once in
//! a cycle. No query tells the lanes of a unit, so they follow from the GPU's architecture. A card
//! that boosts beyond its reported clock can be half as fast again.

use super::{Device, DeviceAt, Value};
use crate::catalog::{QueryId, query};

/// Drivers that do not know the clock report 0, 1, 100 or 300 MHz.
const HIGHEST_PLACEHOLDER_CLOCK: u64 = 300;

const NVIDIA: u64 = 0x10de;
const AMD: u64 = 0x1002;
const INTEL: u64 = 0x8086;
const APPLE: u64 = 0x0102_7f00;

/// The chips that drivers name by a word, all of which have 64 lanes in a unit.
#[rustfmt::skip]
const AMD_CHIPS_WITH_64_LANES: &[&str] = &[
    "baffin", "bonaire", "capeverde", "carrizo", "ellesmere", "fiji", "hainan", "hawaii", "iceland", "kabini",
    "kalindi", "kaveri", "mullins", "navi10", "navi12", "navi14", "navi21", "navi22", "navi23", "navi24",
    "oland", "pitcairn", "polaris10", "polaris11", "polaris12", "raphael", "raven", "raven2", "rembrandt",
    "renoir", "spectre", "spooky", "stoney", "tahiti", "tonga", "vangogh", "vega10", "vega12", "vega20", "verde",
];
/// The same for the chips that issue two instructions at once.
const AMD_CHIPS_WITH_128_LANES: &[&str] = &["navi31", "navi32", "navi33", "phoenix", "phoenix2"];

/// In operations a second, if the architecture and the clock are known.
pub fn fp32_peak(at: DeviceAt) -> Option<f64> {
    let device = at.device;
    if device.has_type("CL_DEVICE_TYPE_GPU") != Some(true) {
        return None;
    }
    let units = device.number(query!("CL_DEVICE_MAX_COMPUTE_UNITS"))?;
    let megahertz = device.number(query!("CL_DEVICE_MAX_CLOCK_FREQUENCY"))?;
    if units == 0 || megahertz <= HIGHEST_PLACEHOLDER_CLOCK {
        return None;
    }
    let lanes = match device.number(query!("CL_DEVICE_VENDOR_ID"))? {
        NVIDIA => nvidia_lanes(device)?,
        AMD => amd_lanes(&device.name()?.to_lowercase())?,
        INTEL => intel_lanes(device)?,
        APPLE => 128,
        _ => return None,
    };
    Some(units as f64 * f64::from(lanes) * 2.0 * megahertz as f64 * 1e6)
}

fn nvidia_lanes(device: &Device) -> Option<u32> {
    let major = device.number(query!("CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV"))?;
    let minor = device.number(query!("CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV"))?;
    Some(match (major, minor) {
        (0, _) => return None,
        (1, _) => 8,
        (2, 0) => 32,
        (2, _) => 48,
        (3, _) => 192,
        (6, 0) | (7, _) | (8, 0) => 64,
        _ => 128,
    })
}

/// AMD's driver calls a device by its chip alone. Mesa names the chip after the card, in brackets.
fn amd_lanes(name: &str) -> Option<u32> {
    let is_amds_driver = name.starts_with("gfx");
    let mut words = name.split(|c: char| !c.is_ascii_alphanumeric());
    words.find_map(|word| match word.strip_prefix("gfx") {
        Some(number) => lanes_of_gfx(number, is_amds_driver),
        None if AMD_CHIPS_WITH_64_LANES.contains(&word) => Some(64),
        None => AMD_CHIPS_WITH_128_LANES.contains(&word).then_some(128),
    })
}

/// The last two characters of a number such as `90a` or `1030` tell the chip within its generation.
fn lanes_of_gfx(number: &str, is_amds_driver: bool) -> Option<u32> {
    let generation = &number[..number.len().checked_sub(2)?];
    // From gfx10 on, AMD's driver counts each pair of units as one.
    let units_in_one = if is_amds_driver { 2 } else { 1 };
    match (generation, number) {
        (_, "90a") => Some(128),
        (_, "942" | "950") => Some(256),
        ("6" | "7" | "8" | "9", _) => Some(64),
        ("10", _) => Some(64 * units_in_one),
        ("11" | "12", _) => Some(128 * units_in_one),
        _ => None,
    }
}

fn intel_lanes(device: &Device) -> Option<u32> {
    const IP_VERSION: QueryId = query!("CL_DEVICE_IP_VERSION_INTEL");
    let Some(Value::Version(stored)) = device.value(IP_VERSION) else {
        // Intel's drivers that lack the query are older than the wide units. Mesa has other units.
        let is_early_driver = device.advertises(IP_VERSION) == Some(false)
            && device.has_extension("cl_intel_subgroups") == Some(true);
        return is_early_driver.then_some(8);
    };
    let version = IP_VERSION.meant_version(*stored);
    Some(match (version.major, version.minor) {
        (12, 60..=69) | (20.., _) => 16,
        _ => 8,
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::snapshot::Platform;

    fn teraflops(
        vendor: u64,
        name: &str,
        units: u64,
        clock: u64,
        more: &[(QueryId, Value)],
    ) -> Option<f64> {
        let mut device = Device::default();
        let answers = [
            (
                query!("CL_DEVICE_TYPE"),
                Value::Names(vec!["CL_DEVICE_TYPE_GPU".into()]),
            ),
            (query!("CL_DEVICE_VENDOR_ID"), Value::Number(vendor)),
            (query!("CL_DEVICE_NAME"), Value::Text(name.into())),
            (query!("CL_DEVICE_MAX_COMPUTE_UNITS"), Value::Number(units)),
            (
                query!("CL_DEVICE_MAX_CLOCK_FREQUENCY"),
                Value::Number(clock),
            ),
        ];
        for (id, value) in answers.iter().chain(more) {
            device.attributes.insert(*id, value.clone());
        }
        let at = DeviceAt {
            platform: &Platform::default(),
            device: &device,
        };
        fp32_peak(at).map(|peak| (peak / 1e11).round() / 10.0)
    }

    #[test]
    fn nvidias_lanes_follow_the_compute_capability() {
        for (major, minor, units, clock, peak) in [
            (9, 0, 132, 1980, 66.9),
            (7, 5, 68, 1545, 13.4),
            (6, 1, 10, 1670, 4.3),
        ] {
            let capability = [
                (
                    query!("CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV"),
                    Value::Number(major),
                ),
                (
                    query!("CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV"),
                    Value::Number(minor),
                ),
            ];
            assert_eq!(
                teraflops(NVIDIA, "GPU", units, clock, &capability),
                Some(peak)
            );
        }
        assert_eq!(teraflops(NVIDIA, "GPU", 132, 1980, &[]), None);
    }

    #[test]
    fn an_amd_gpu_has_one_peak_under_both_of_its_drivers() {
        for (name, units, clock, peak) in [
            ("gfx1151", 20, 2900, Some(29.7)),
            (
                "AMD Radeon Graphics (radeonsi, gfx1151, LLVM 19.1.7)",
                40,
                2900,
                Some(29.7),
            ),
            ("Hawaii", 44, 1080, Some(6.1)),
            (
                "AMD Radeon R9 390 Series (HAWAII, DRM 3.35.0)",
                44,
                1080,
                Some(6.1),
            ),
            ("gfx908:sramecc+:xnack-", 120, 1502, Some(23.1)),
            ("gfx942", 304, 2100, Some(326.9)),
            ("gfx1010", 20, 100, None),
            ("gfx1300", 20, 2900, None),
            ("gfx", 20, 2900, None),
        ] {
            assert_eq!(teraflops(AMD, name, units, clock, &[]), peak, "{name}");
        }
    }

    #[test]
    fn intels_units_are_wider_from_the_second_xe_on() {
        for (major, minor, units, clock, peak) in
            [(12, 56, 128, 2450, 5.0), (20, 1, 160, 2850, 14.6)]
        {
            let stored = crate::catalog::Version::unpack(major << 22 | minor << 14);
            let version = [(query!("CL_DEVICE_IP_VERSION_INTEL"), Value::Version(stored))];
            assert_eq!(teraflops(INTEL, "Arc", units, clock, &version), Some(peak));
        }
        assert_eq!(
            teraflops(INTEL, "Mesa Intel(R) UHD Graphics", 3, 400, &[]),
            None
        );
    }
}
