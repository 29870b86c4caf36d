//! A made-up machine in every format, with all the lines that the programs always print.
//!
//! It has three platforms with five devices between them. Each device's digit replaces the `§` in the
//! templates, so that a value on the wrong device is a wrong value.

use super::support::{each_line, snapshot};
use crate::import::formats::oclinfo;
use crate::import::formats::oclinfo::Layout;

const HUMAN_DEVICE: &str = include_str!("samples/device-human.txt");
const RAW_DEVICE: &str = include_str!("samples/device-raw.txt");
const AMD_DEVICE: &str = include_str!("samples/device-amd.txt");

struct MadeUpPlatform {
    name: &'static str,
    /// Two platforms share one, as Intel's do.
    suffix: &'static str,
    devices: &'static [&'static str],
}

#[rustfmt::skip]
const PLATFORMS: [MadeUpPlatform; 3] = [
    MadeUpPlatform { name: "Acme Compute", suffix: "ACME", devices: &["1", "2", "3"] },
    MadeUpPlatform { name: "Acme Legacy", suffix: "ACME", devices: &["4"] },
    MadeUpPlatform { name: "Zenith", suffix: "ZEN", devices: &["5"] },
];

impl MadeUpPlatform {
    /// Each query's name after `CL_PLATFORM_`, its label after `Platform`, and its value.
    fn entries(&self) -> [(&'static str, &'static str, String); 6] {
        [
            ("NAME", "Name", self.name.to_owned()),
            ("VENDOR", "Vendor", format!("{} Inc", self.name)),
            ("VERSION", "Version", format!("OpenCL 3.0 {}", self.name)),
            ("PROFILE", "Profile", "FULL_PROFILE".to_owned()),
            (
                "EXTENSIONS",
                "Extensions",
                format!("cl_acme_{} cl_khr_icd", self.devices[0]),
            ),
            (
                "ICD_SUFFIX_KHR",
                "Extensions function suffix",
                self.suffix.to_owned(),
            ),
        ]
    }
}

pub fn all() -> [String; 6] {
    [human(), amd(), raw(), json(), oclinfo(), listing()]
}

fn row(label: &str, value: impl std::fmt::Display) -> String {
    format!("{label:50}{value}\n")
}

pub fn human() -> String {
    let mut text = row("Number of platforms", PLATFORMS.len());
    for platform in &PLATFORMS {
        for (_, label, value) in platform.entries() {
            text += &row(&format!("  Platform {label}"), value);
        }
    }
    for platform in &PLATFORMS {
        text += &row("  Platform Name", platform.name);
        text += &row("Number of devices", platform.devices.len());
        for digit in platform.devices {
            text += &HUMAN_DEVICE.replace('§', digit);
        }
    }
    text + "NULL platform behavior\n" + &row("  ICD loader Profile", "OpenCL 3.0")
}

pub fn amd() -> String {
    let mut text = row("Number of platforms:", PLATFORMS.len());
    for platform in &PLATFORMS {
        let [name, vendor, version, profile, extensions, _] = platform.entries();
        for (_, label, value) in [profile, version, name, vendor, extensions] {
            text += &row(&format!("  Platform {label}:"), value);
        }
    }
    for platform in &PLATFORMS {
        text += &row("  Platform Name:", platform.name);
        text += &row("Number of devices:", platform.devices.len());
        for digit in platform.devices {
            text += &AMD_DEVICE.replace('§', digit);
        }
    }
    text
}

pub fn raw() -> String {
    let mut text = row("#PLATFORMS", PLATFORMS.len());
    for platform in &PLATFORMS {
        for (name, _, value) in platform.entries() {
            text += &row(&format!("  CL_PLATFORM_{name}"), value);
        }
    }
    for platform in &PLATFORMS {
        let suffix = platform.suffix;
        text += &row(&format!("[{suffix}/*]  CL_PLATFORM_NAME"), platform.name);
        text += &row(&format!("[{suffix}/*] #DEVICES"), platform.devices.len());
        for (index, digit) in platform.devices.iter().enumerate() {
            let device = RAW_DEVICE.replace('§', digit);
            text += &each_line(&device, |_, line| format!("[{suffix}/{index}]  {line}"));
        }
    }
    text + &row("[OCLICD/*]  CL_ICDL_OCL_VERSION", "OpenCL 3.0")
}

/// The names and values of a platform's queries.
fn platform_entries(platform: &MadeUpPlatform) -> Vec<(String, String)> {
    let entries = platform.entries().into_iter();
    entries
        .map(|(name, _, value)| (format!("CL_PLATFORM_{name}"), value))
        .collect()
}

/// The names and values of a device's queries.
fn device_entries(digit: &str) -> Vec<(String, String)> {
    let mut entries = Vec::new();
    for line in RAW_DEVICE.lines() {
        let (name, value) = line.split_once(' ').unwrap();
        entries.push((name.to_owned(), value.trim().replace('§', digit)));
    }
    entries
}

/// clinfo's JSON as `jq` lays it out, with a line for each value.
pub fn json() -> String {
    let mut platforms = Vec::new();
    let mut sections = Vec::new();
    for platform in &PLATFORMS {
        platforms.push(json_object(&platform_entries(platform)));
        let devices: Vec<String> = platform
            .devices
            .iter()
            .map(|digit| json_object(&device_entries(digit)))
            .collect();
        sections.push(format!(
            "  {{\n  \"online\": [\n{}\n  ]\n  }}",
            devices.join(",\n")
        ));
    }
    let (platforms, sections) = (platforms.join(",\n"), sections.join(",\n"));
    format!("{{\n  \"platforms\": [\n{platforms}\n  ],\n  \"devices\": [\n{sections}\n  ]\n}}\n")
}

fn json_object(entries: &[(String, String)]) -> String {
    let members: Vec<String> = entries
        .iter()
        .map(|(name, value)| format!("      {name:?}: {value:?}"))
        .collect();
    format!("    {{\n{}\n    }}", members.join(",\n"))
}

pub fn oclinfo() -> String {
    let layout = Layout {
        platform_fields: true,
        device_counts: true,
        device_fields: true,
        cl_names: false,
    };
    oclinfo::write(&snapshot(&raw()), layout).join("\n") + "\n"
}

pub fn listing() -> String {
    let mut text = format!("Number of platforms: {}\n", PLATFORMS.len());
    for platform in &PLATFORMS {
        text += &listing_lines(&platform_entries(platform));
        text += &format!("Number of devices: {}\n", platform.devices.len());
        for digit in platform.devices {
            text += &listing_lines(&device_entries(digit));
        }
    }
    text
}

fn listing_lines(entries: &[(String, String)]) -> String {
    entries
        .iter()
        .map(|(name, value)| format!("  {name}: {value}\n"))
        .collect()
}
