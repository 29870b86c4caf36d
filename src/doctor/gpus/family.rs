//! The generations of PCI GPUs, and which releases of their maker's OpenCL driver serve them.
//!
//! Each first release is a lower bound: a driver before it certainly lacks the GPU, and one after
//! it may still do so. A GPU that is in no row is taken to be served by every release.

use std::ops::RangeInclusive;

use crate::snapshot::Vendor;

#[derive(Debug, PartialEq)]
pub struct GpuFamily {
    pub name: &'static str,
    device_ids: &'static [RangeInclusive<u16>],
    pub support: MakerSupport,
    /// The kernel driver that its OpenCL drivers work with.
    pub kernel_driver: &'static str,
    /// The first release of Linux that drives it without being forced to.
    pub first_kernel: Option<&'static str>,
    /// The value of `HSA_OVERRIDE_GFX_VERSION` for a chip that ROCm lacks and that runs a sibling's code.
    pub gfx_override: Option<&'static str>,
}

/// How the maker's OpenCL driver stands to a family.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MakerSupport {
    /// The chip is from before OpenCL, or only drives a display.
    DisplayOnly,
    /// The chip can compute, and the maker's present driver never had it.
    Never,
    /// This is the last release that has it.
    Until(&'static str),
    /// No release before this one has it.
    Since(&'static str),
}

use MakerSupport::{DisplayOnly, Never, Since, Until};

/// A series that NVIDIA still maintains.
const NVIDIAS_LAST_FOR_PASCAL: &str = "580";
const NVIDIAS_FIRST_FOR_BLACKWELL: &str = "570";

const fn family(
    name: &'static str,
    kernel_driver: &'static str,
    support: MakerSupport,
    device_ids: &'static [RangeInclusive<u16>],
) -> GpuFamily {
    GpuFamily {
        name,
        device_ids,
        support,
        kernel_driver,
        first_kernel: None,
        gfx_override: None,
    }
}

// In each table the first row that has an id counts.

#[rustfmt::skip]
const NVIDIA: &[GpuFamily] = &[
    family("GeForce 7 or older", "nvidia", DisplayOnly, &[0x0020..=0x018f, 0x01a0..=0x03ff, 0x0530..=0x053f, 0x07e0..=0x07ef]),
    family("Fermi", "nvidia", Until("390"), &[0x06c0..=0x06df, 0x0dc0..=0x0e3f, 0x0f00..=0x0f1f, 0x1040..=0x109f, 0x1140..=0x1140, 0x1200..=0x127f]),
    family("Tesla", "nvidia", Until("340"), &[0x0190..=0x0cbf, 0x10c0..=0x10df]),
    family("Kepler", "nvidia", Until("470"), &[0x0fc0..=0x12ff]),
    family("Maxwell, Pascal or Volta", "nvidia", Until(NVIDIAS_LAST_FOR_PASCAL), &[0x1340..=0x1dff]),
    family("Turing", "nvidia", Since("410"), &[0x1e00..=0x1fff, 0x2180..=0x21ff]),
    family("Hopper", "nvidia", Since("520"), &[0x2300..=0x237f]),
    family("Ampere", "nvidia", Since("450"), &[0x2080..=0x25ff]),
    family("Ada", "nvidia", Since("520"), &[0x2680..=0x28ff]),
    family("Blackwell", "nvidia", Since(NVIDIAS_FIRST_FOR_BLACKWELL), &[0x2b00..=0x2fff]),
];

#[rustfmt::skip]
const AMD: &[GpuFamily] = &[
    family("Radeon HD 4000 or older", "radeon", DisplayOnly, &[0x3150..=0x5fff, 0x7100..=0x72ff, 0x7800..=0x79ff, 0x9400..=0x961f, 0x9710..=0x971f]),
    family("TeraScale", "radeon", Never, &[0x6700..=0x677f, 0x6840..=0x685f, 0x6880..=0x68ff, 0x9640..=0x964f, 0x9800..=0x980f, 0x9900..=0x99ff]),
    family("GCN 1 (gfx6)", "amdgpu", Never, &[0x6600..=0x663f, 0x6660..=0x667f, 0x6780..=0x679f, 0x6800..=0x683f]),
    family("GCN 2 (gfx7)", "amdgpu", Until("1.9"), &[0x1304..=0x131f, 0x6640..=0x665f, 0x67a0..=0x67bf, 0x9830..=0x985f]),
    family("GCN 3 or 4 (gfx8)", "amdgpu", Until("5.7"), &[0x67c0..=0x67ff, 0x6900..=0x694f, 0x6980..=0x699f, 0x6fdf..=0x6fdf, 0x7300..=0x730f, 0x9870..=0x9877, 0x98e4..=0x98e4]),
    family("RDNA 2", "amdgpu", Since("4.0"), &[0x73a0..=0x73bf]),
    family("RDNA 2", "amdgpu", Since("4.0"), &[0x1435..=0x1435, 0x1506..=0x1506, 0x163f..=0x163f, 0x164d..=0x164e, 0x1681..=0x1681, 0x73c0..=0x73ef, 0x73ff..=0x73ff, 0x7420..=0x743f]).run_as("10.3.0"),
    family("RDNA 3", "amdgpu", Since("5.3"), &[0x7440..=0x745f]),
    family("RDNA 3", "amdgpu", Since("5.3"), &[0x15bf..=0x15bf, 0x15c8..=0x15c8, 0x1900..=0x1901, 0x7460..=0x749f]).run_as("11.0.0"),
    family("RDNA 3.5", "amdgpu", Since("5.7"), &[0x1114..=0x1114, 0x150e..=0x150e, 0x1586..=0x1586]),
    family("RDNA 4", "amdgpu", Since("6.2"), &[0x7550..=0x759f]).since_linux("6.11"),
];

#[rustfmt::skip]
const INTEL: &[GpuFamily] = &[
    family("Gen8 to Gen11", "i915", Until("24.31"), &[
        0x0a84..=0x0a84, 0x1600..=0x16ff, 0x1900..=0x1aff, 0x3100..=0x31ff, 0x3e00..=0x3eff, 0x4500..=0x45ff,
        0x4e00..=0x4eff, 0x5900..=0x5aff, 0x8700..=0x87ff, 0x8a00..=0x8aff, 0x9b00..=0x9bff]),
    family("Braswell", "i915", Never, &[0x22b0..=0x22bf]),
    family("Gen7", "i915", Never, &[0x0150..=0x016f, 0x0400..=0x04ff, 0x0a00..=0x0aff, 0x0c00..=0x0dff, 0x0f30..=0x0f3f]),
    family("Gen6 or older", "i915", DisplayOnly, &[
        0x0000..=0x014f, 0x08c0..=0x08cf, 0x0be0..=0x0bef, 0x1132..=0x1132, 0x2500..=0x2fff, 0x3577..=0x358e, 0x4100..=0x410f,
        0x7121..=0x7125, 0x7800..=0x7800, 0x8108..=0x8109, 0xa001..=0xa011]),
    family("Tiger Lake", "i915", Since("19.40"), &[0x9a00..=0x9aff]),
    family("Rocket Lake or DG1", "i915", Since("20.20"), &[0x4905..=0x4909, 0x4c80..=0x4c9f]),
    family("Alder Lake-N", "i915", Since("22.25"), &[0x46d0..=0x46d2]),
    family("Twin Lake", "i915", Since("24.13"), &[0x46d3..=0x46df]),
    family("Raptor Lake-P", "i915", Since("22.16"), &[0xa720..=0xa721, 0xa7a0..=0xa7af]),
    family("Raptor Lake", "i915", Since("22.01"), &[0xa700..=0xa7ff]),
    family("Alder Lake", "i915", Since("21.01"), &[0x4600..=0x46cf]),
    family("Alchemist", "i915", Since("22.01"), &[0x4f80..=0x4f8f, 0x5690..=0x56cf]).since_linux("6.2"),
    family("Arrow Lake", "i915", Since("23.52"), &[0x7d51..=0x7d51]).since_linux("6.7"),
    family("Arrow Lake", "i915", Since("23.40"), &[0x7d41..=0x7d41, 0x7d67..=0x7d67, 0x7dd1..=0x7dd1]).since_linux("6.7"),
    family("Meteor Lake", "i915", Since("22.49"), &[0x7d00..=0x7dff]).since_linux("6.7"),
    family("Lunar Lake", "xe", Since("24.22"), &[0x6420..=0x64bf]).since_linux("6.12"),
    family("Battlemage", "xe", Since("24.26"), &[0xe200..=0xe2ff]).since_linux("6.12"),
    family("Panther Lake", "xe", Since("24.52"), &[0xb080..=0xb0bf]).since_linux("6.17"),
    family("Wildcat Lake", "xe", Since("24.52"), &[0xfd80..=0xfd8f]).since_linux("6.17"),
];

impl GpuFamily {
    pub fn of(vendor: Vendor, device_id: u16) -> Option<&'static Self> {
        let table = match vendor {
            Vendor::Nvidia => NVIDIA,
            Vendor::Amd => AMD,
            Vendor::Intel => INTEL,
            _ => return None,
        };
        table.iter().find(|family| family.has(device_id))
    }

    /// Whether its maker gave it up years ago. Such cards live on to drive a screen.
    pub fn is_obsolete(&self) -> bool {
        matches!(self.support, Never | Until(_)) && self.support != Until(NVIDIAS_LAST_FOR_PASCAL)
    }

    /// For a card of NVIDIA's, whether it needs the open kernel module (true) or the other one (false).
    pub fn needs_open_module(&self) -> Option<bool> {
        match self.support {
            Until(_) => Some(false),
            Since(NVIDIAS_FIRST_FOR_BLACKWELL) => Some(true),
            _ => None,
        }
    }

    fn has(&self, device_id: u16) -> bool {
        self.device_ids.iter().any(|ids| ids.contains(&device_id))
    }

    const fn since_linux(mut self, release: &'static str) -> Self {
        self.first_kernel = Some(release);
        self
    }

    const fn run_as(mut self, gfx_version: &'static str) -> Self {
        self.gfx_override = Some(gfx_version);
        self
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn support(vendor: Vendor, device_id: u16) -> MakerSupport {
        GpuFamily::of(vendor, device_id).unwrap().support
    }

    #[test]
    fn the_small_and_the_integrated_gfx8_chips_count_as_gfx8() {
        for device_id in [0x67df, 0x6900, 0x6901, 0x6907, 0x9874, 0x98e4] {
            assert_eq!(support(Vendor::Amd, device_id), Until("5.7"));
        }
    }

    #[test]
    fn intels_small_chips_came_later_than_their_generation() {
        for (device_id, first) in [
            (0x46d1, "22.25"),
            (0x46d4, "24.13"),
            (0xa7a0, "22.16"),
            (0x7d51, "23.52"),
        ] {
            assert_eq!(support(Vendor::Intel, device_id), Since(first));
        }
        assert_eq!(
            GpuFamily::of(Vendor::Intel, 0xfd80).unwrap().kernel_driver,
            "xe"
        );
    }

    #[test]
    fn intels_first_chips_do_not_compute_and_gen7_is_too_old() {
        for device_id in [
            0x7121, 0x7125, 0x1132, 0x3577, 0x2562, 0x3582, 0x358e, 0x0126,
        ] {
            assert_eq!(support(Vendor::Intel, device_id), DisplayOnly);
        }
        for device_id in [0x0166, 0x0412, 0x0a16, 0x0d22, 0x0f31, 0x22b1] {
            assert_eq!(support(Vendor::Intel, device_id), Never);
        }
    }
}
