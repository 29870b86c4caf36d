//! `diff` of two devices, of two machines and of a fleet, on changed copies of a saved machine.

use serde_json::{Value, json};

use super::{desk, run};
use crate::support::{Machine, Run, Runnable, attributes, saved_machine};

const MEMORY: u64 = 150_109_880_320;

/// The saved machine with another value on its GPU.
fn with(name: &str, value: impl Into<Value>) -> Value {
    let mut machine = saved_machine();
    attributes(&mut machine, 0)[name] = value.into();
    machine
}

/// Compares the saved machine with a changed copy.
fn against(new: Value, flags: &str) -> Run {
    desk()
        .file("new.json", new)
        .shell(&format!("clexplore diff h200.json new.json {flags}"))
        .run()
}

#[test]
fn two_devices() {
    run("clexplore diff -d gpu -d cpu h200.json")
        .exits(1)
        .prints("Compute units 132 16")
        .prints("- cl_khr_device_uuid");
    run("clexplore diff -d gpu -d 0:0 h200.json")
        .exits(0)
        .prints("No differences");
    run("clexplore diff -d gpu -d i h200.json")
        .exits(2)
        .says("matches several devices");
    assert_eq!(
        run("clexplore diff -d gpu -d 7 --json h200.json")
            .exits(1)
            .json()["same"],
        false
    );
}

#[test]
fn what_two_cards_of_one_model_differ_in_counts_only_with_all() {
    for (name, value) in [
        (
            "CL_DEVICE_UUID_KHR",
            json!("11111111-2222-3333-4444-555555555555"),
        ),
        ("CL_DEVICE_PCI_BUS_INFO_KHR", json!("0000:c3:00.0")),
        ("CL_DEVICE_GLOBAL_MEM_SIZE", json!(MEMORY - 65536)),
    ] {
        against(with(name, value.clone()), "").exits(0);
        against(with(name, value), "--all -c").exits(1).prints(name);
    }
    against(with("CL_DEVICE_GLOBAL_MEM_SIZE", MEMORY - 65536), "--all")
        .prints("150109880320 bytes 150109814784 bytes");
    against(with("CL_DEVICE_GLOBAL_MEM_SIZE", MEMORY / 100 * 98), "").exits(1);
}

#[test]
fn lists_differ_as_sets() {
    let mut new = saved_machine();
    let extensions = attributes(&mut new, 0)["CL_DEVICE_EXTENSIONS"]
        .as_array_mut()
        .unwrap();
    extensions.reverse();
    against(new.clone(), "").exits(0);
    attributes(&mut new, 0)["CL_DEVICE_EXTENSIONS"]
        .as_array_mut()
        .unwrap()
        .push("cl_khr_fp16".into());
    against(new.clone(), "--format markdown")
        .exits(1)
        .prints("| Extensions | | + cl_khr_fp16 |");
    let changes = &against(new.clone(), "--json").json()["differences"][0]["changes"];
    assert_eq!(
        *changes,
        json!([{ "name": "CL_DEVICE_EXTENSIONS", "added": ["cl_khr_fp16"], "removed": [] }])
    );
    against(new, "--ignore cl_khr_fp16").exits(0);
}

#[test]
fn what_was_not_recorded_is_no_difference() {
    let mut new = saved_machine();
    attributes(&mut new, 0)
        .as_object_mut()
        .unwrap()
        .retain(|name, _| !name.contains("MEM") && !name.contains("EXTENSIONS"));
    new["platforms"][0]["devices"][0]["image_formats"] = Value::Null;
    against(new, "--all").exits(0);
    run("clexplore --raw h200.json | clexplore diff h200.json -").exits(0);
}

#[test]
fn devices_are_paired_across_a_new_order_and_a_new_name() {
    let mut new = saved_machine();
    attributes(&mut new, 1)["CL_DEVICE_NAME"] = "pthread-skylake".into();
    let platforms = new["platforms"].as_array_mut().unwrap();
    platforms.reverse();
    for (index, platform) in platforms.iter_mut().enumerate() {
        platform["index"] = index.into();
    }
    against(new.clone(), "")
        .exits(1)
        .prints("Processor → 0:0 pthread-skylake")
        .omits("H200");
    against(new.clone(), "--ignore name").exits(0);
    new["platforms"][1]["devices"] = json!([]);
    against(new, "").prints("- device 0:0 NVIDIA H200 at 0000:00:06.0: only in h200.json");
}

#[test]
fn a_lost_image_format_is_named() {
    let mut new = saved_machine();
    let list = &mut new["platforms"][1]["devices"][0]["image_formats"][0];
    list["formats"]["CL_BGRA"]
        .as_array_mut()
        .unwrap()
        .retain(|data_type| data_type != "CL_UNORM_INT8");
    against(new.clone(), "").exits(1).prints("- BGRA/unorm8");
    against(new, "--ignore image-formats").exits(0);
}

/// Twelve nodes whose memory sizes differ slightly. Two have an older driver, and one has no ECC.
fn fleet() -> Machine {
    let mut machine = Machine::new();
    for node in 1..=12 {
        let snapshot = match node {
            1 | 10 => with("CL_DRIVER_VERSION", "535.0"),
            7 => with("CL_DEVICE_ERROR_CORRECTION_SUPPORT", false),
            _ => with("CL_DEVICE_GLOBAL_MEM_SIZE", MEMORY - 4096 * node),
        };
        machine = machine.file(&format!("nodes/n{node}.json"), snapshot);
    }
    machine
}

#[test]
fn a_fleet_shows_how_the_odd_machines_differ_from_the_most() {
    let fleet = fleet();
    let report = fleet
        .clexplore(&["diff", "nodes"])
        .run()
        .exits(1)
        .prints("12 machines in 3 groups");
    let report = report
        .prints("Group 2: 2 machines\n nodes/n[1,10].json")
        .prints("Driver version 580.178.04 535.0");
    report
        .prints("Error correction yes no")
        .omits("Global memory");
    let agreed = fleet
        .clexplore(&[
            "diff",
            "nodes",
            "--ignore",
            "driver-version,error-correction-support",
        ])
        .run();
    agreed.exits(0).prints("All 12 machines agree");
}

#[test]
fn a_selector_that_matches_no_machine_is_no_agreement() {
    assert_eq!(
        fleet()
            .clexplore(&["diff", "nodes", "-d", "a100", "--json"])
            .run()
            .exits(1)
            .json()["same"],
        false
    );
    run("clexplore diff h200.json h200.json -d a100")
        .exits(1)
        .says("matches 'a100'");
}

#[test]
fn a_report_with_too_little_in_it_takes_no_side() {
    let report = fleet()
        .shell("clexplore -l nodes/n1.json > nodes/names.txt; clexplore diff nodes")
        .run();
    report.prints("nodes/names.txt\n\n These files have too few values to tell");
    run("clexplore -l h200.json > l.txt; clexplore diff h200.json h200.json l.txt")
        .exits(0)
        .says("less than half");
}

#[test]
fn a_fleets_sizes_are_held_against_the_usual_one() {
    let sizes: [u64; 5] = [148_650, 150_000, 150_000, 150_000, 150_600];
    let mut fleet = Machine::new();
    for (node, megabytes) in sizes.into_iter().enumerate() {
        let snapshot = with("CL_DEVICE_GLOBAL_MEM_SIZE", megabytes * 1_000_000);
        fleet = fleet.file(&format!("nodes/{node}"), snapshot);
    }
    fleet
        .clexplore(&["diff", "nodes"])
        .run()
        .exits(0)
        .prints("All 5 machines agree");
}

#[test]
fn a_fleet_takes_any_format_and_goes_on_past_a_bad_file() {
    let fleet = fleet()
        .file("nodes/n13.json", "ssh: connection refused")
        .file("nodes/.hidden", "");
    let line = "clexplore --raw nodes/n1.json > nodes/raw.txt; clexplore diff --json nodes <(clexplore -pds nodes/n7.json)";
    let answer = fleet
        .shell(line)
        .run()
        .exits(2)
        .says("cannot read nodes/n13.json")
        .json();
    let sizes: Vec<_> = answer["groups"]
        .as_array()
        .unwrap()
        .iter()
        .map(|group| group["files"].as_array().unwrap().len())
        .collect();
    assert_eq!(sizes, [9, 3, 2]);
    assert_eq!(answer["unreadable"][0]["file"], "nodes/n13.json");
}
