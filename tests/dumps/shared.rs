//! Other people's reports, which lie in the folder of test data.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::{answers, clexplore, each, json, stdout, subjects, without_unprinted_bit};

fn shared(folder: &str) -> PathBuf {
    crate::support::test_data::folder().join(folder)
}

fn read(path: &Path) -> Value {
    json(clexplore().args(["show", "--json"]).arg(path))
}

/// Each dump's name, its snapshot and the devices that it should give.
fn dumps(folder: &Path) -> Vec<(String, Value, Value)> {
    let text = fs::read_to_string(folder.join("expected.json")).unwrap();
    let expected: serde_json::Map<String, Value> = serde_json::from_str(&text).unwrap();
    assert!(!expected.is_empty());
    expected
        .into_iter()
        .map(|(name, devices)| (name.clone(), read(&folder.join(name)), devices))
        .collect()
}

fn summary(platform: &Value, device: &Value) -> Value {
    let attributes = &device["attributes"];
    json!({
        "platform": platform["attributes"]["CL_PLATFORM_NAME"],
        "name": attributes["CL_DEVICE_NAME"],
        "compute_units": attributes["CL_DEVICE_MAX_COMPUTE_UNITS"],
        "global_mem_size": attributes["CL_DEVICE_GLOBAL_MEM_SIZE"],
        "max_work_group_size": attributes["CL_DEVICE_MAX_WORK_GROUP_SIZE"],
        "extension_count": attributes["CL_DEVICE_EXTENSIONS"].as_array().map(Vec::len),
    })
}

/// What `expected.json` has for a file.
fn summaries(snapshot: &Value) -> Value {
    let mut summaries = Vec::new();
    for platform in each(snapshot, "platforms") {
        for device in each(platform, "devices") {
            summaries.push(summary(platform, device));
        }
    }
    Value::Array(summaries)
}

#[test]
#[cfg_attr(not(feature = "test-shared-data"), ignore = "needs ../shared")]
fn every_dump_gives_its_devices_and_warns_only_of_real_damage() {
    const WORDS_FOR_DAMAGE: [&str; 6] = [
        "elided",
        "truncated",
        "aborted",
        "two-runs",
        "headless",
        "grepped",
    ];
    for (name, snapshot, expected) in dumps(&shared("dumps")) {
        assert_eq!(summaries(&snapshot), expected, "{name}");
        let is_damaged = WORDS_FOR_DAMAGE.iter().any(|word| name.contains(word));
        let warnings = &snapshot["warnings"];
        assert_eq!(!warnings.is_null(), is_damaged, "{name}: {warnings}");
    }
}

#[test]
#[cfg_attr(not(feature = "test-shared-data"), ignore = "needs ../shared")]
fn every_awkward_report_gives_its_devices() {
    for (name, snapshot, expected) in dumps(&shared("cases/reports")) {
        assert_eq!(summaries(&snapshot), expected, "{name}");
    }
}

#[test]
#[cfg_attr(not(feature = "test-shared-data"), ignore = "needs ../shared")]
fn every_label_that_gives_a_value_is_understood() {
    // No query stands behind these, or their program prints only a part of the value.
    const KEPT: [&str; 8] = [
        "Platform ID",
        "Local thread execution (Intel)",
        "Single precision floating point capability",
        "Floating-point atomic capabilities",
        "FP_ATOMIC_CAPABILITIES_EXT",
        "CL_DEVICE_QUEUE_FAMILY_PROPERTIES_INTEL",
        "CL_DEVICE_OPENCL_C_ALL_VERSIONS",
        "CL_DEVICE_ILS_WITH_VERSION",
    ];
    let folder = shared("dumps");
    for (name, snapshot, _) in dumps(&folder) {
        for (_, subject) in subjects(&snapshot) {
            for extra in each(subject, "extras") {
                let has_no_value = extra["value"] == "" || extra["value"] == "<REDACTED_UUID>";
                let label = extra["label"].as_str().unwrap();
                let is_kept = KEPT.iter().any(|kept| label.ends_with(kept));
                assert!(has_no_value || is_kept, "{name}: {extra}");
            }
        }
    }
}

#[test]
#[cfg_attr(not(feature = "test-shared-data"), ignore = "needs ../shared")]
fn three_formats_of_one_machine_agree() {
    let folder = shared("dumps");
    let [human, raw, mut json] = [
        "human-nvidia-h200-pocl.txt",
        "raw-nvidia-h200-pocl.txt",
        "json-nvidia-h200-pocl.json",
    ]
    .map(|name| answers(&read(&folder.join(name))));
    assert!(human.len() > 250);
    assert_eq!(human, raw);
    // Only `--json` has these right.
    json.retain(|key, _| !key.ends_with("FP_ATOMIC_CAPABILITIES_EXT"));
    assert_eq!(human, without_unprinted_bit(json));
}

#[test]
#[cfg_attr(not(feature = "test-shared-data"), ignore = "needs ../shared")]
fn oclinfo_is_translated_between_its_labels_and_cl_names() {
    let folder = shared("oclinfo");
    // The source of these files lost two spaces in one list of extensions.
    let lines = |text: &str| -> Vec<String> {
        text.replace(" cl_", "cl_")
            .lines()
            .map(|line| line.trim().to_owned())
            .filter(|line| !line.is_empty())
            .collect()
    };
    for (flags, from, to) in [
        (&["-pds"][..], "pds-cl.txt", "pds.txt"),
        (&["-cl", "-pds"], "pds.txt", "pds-cl.txt"),
    ] {
        let printed = stdout(clexplore().args(flags).arg(folder.join(from)));
        assert_eq!(
            lines(&printed),
            lines(&fs::read_to_string(folder.join(to)).unwrap())
        );
    }
}

#[test]
#[cfg_attr(not(feature = "test-shared-data"), ignore = "needs ../shared")]
fn a_dump_in_utf_16_or_with_a_mark_reads_the_same() {
    let folder = shared("dumps");
    let original = folder.join("amd-multi-windows-gfx90c-rtx-3050-cpu.md");
    let marked = format!(
        "\u{feff}{}",
        fs::read_to_string(&original).unwrap().replace('\n', "\r\n")
    );
    let file = tempfile::NamedTempFile::new().unwrap();
    for bytes in [
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.into_bytes(),
    ] {
        fs::write(&file, bytes).unwrap();
        assert_eq!(read(file.path()), read(&original));
    }
}

#[test]
#[cfg_attr(not(feature = "test-shared-data"), ignore = "needs ../shared")]
fn our_raw_lines_of_every_dump_read_back_the_same() {
    let folder = shared("dumps");
    let file = tempfile::NamedTempFile::new().unwrap();
    for (name, snapshot, _) in dumps(&folder) {
        fs::write(
            &file,
            stdout(clexplore().arg("--raw").arg(folder.join(&name))),
        )
        .unwrap();
        assert_eq!(answers(&read(file.path())), answers(&snapshot), "{name}");
    }
}
