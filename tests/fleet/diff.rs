//! What `diff` says about machines with many devices, and about reports that are not exact.

use serde_json::{Value, json};

use super::{GIB, MEMORY, gpu_of, gpu_with, poorly_reported, run_on};
use crate::support::{Machine, saved_machine};

/// A machine with ten copies of its GPU, which differ as real cards do.
fn with_ten_gpus(mut machine: Value) -> Value {
    let gpu = gpu_of(&mut machine).clone();
    let memory = gpu["attributes"][MEMORY].as_u64().unwrap();
    let mut gpus = Vec::new();
    for index in 0..10 {
        let mut copy = gpu.clone();
        copy["index"] = index.into();
        copy["image_formats"] = Value::Null;
        copy["attributes"][MEMORY] = (memory - index * 4096).into();
        copy["attributes"]["CL_DEVICE_PCI_BUS_INFO_KHR"] = format!("0000:0{index}:00.0").into();
        gpus.push(copy);
    }
    machine["platforms"][0]["devices"] = gpus.into();
    machine
}

#[test]
fn a_change_on_many_devices_is_said_once_and_hosts_are_ranges() {
    let usual = with_ten_gpus(saved_machine());
    let mut odd = with_ten_gpus(gpu_with(
        json!({ "CL_DRIVER_VERSION": "535.0", MEMORY: 80 * GIB }),
    ));
    for index in [3, 7] {
        odd["platforms"][0]["devices"][index]["attributes"]["CL_DEVICE_ERROR_CORRECTION_SUPPORT"] =
            false.into();
    }
    let mut without_gpus = usual.clone();
    without_gpus["platforms"][0]["devices"] = json!([]);
    let mut machine = Machine::new().file("nodes/gpu108", without_gpus);
    for node in 101..=107 {
        machine = machine.file(
            &format!("nodes/gpu{node}"),
            if node < 106 { &usual } else { &odd },
        );
    }

    let report = run_on(&machine, "clexplore diff nodes")
        .exits(1)
        .prints("nodes/gpu[101-105]\n")
        .prints("nodes/gpu[106-107]\n")
        .prints(" all 10 GPUs (NVIDIA H200)\n")
        .prints("2 of 10 GPUs (NVIDIA H200), numbered 0:3, 0:7\n")
        .prints("- all 10 GPUs (NVIDIA H200): only in group 1");
    for label in ["Driver version", "Global memory", "Error correction"] {
        assert_eq!(report.stdout.matches(label).count(), 1, "{label}");
    }
}

#[test]
fn columns_stay_aligned_around_a_long_value() {
    let old = gpu_with(
        json!({ "CL_DEVICE_VENDOR": "a long name ".repeat(8).trim(), "CL_DRIVER_VERSION": "1" }),
    );
    let machine = Machine::new().file("old", old).file("new", saved_machine());
    let report = run_on(&machine, "clexplore diff old new").exits(1).stdout;
    let column_of = |text| report.lines().find_map(|line| line.find(text)).unwrap();
    assert_eq!(column_of("NVIDIA Corporation"), column_of("580.178.04"));
}

fn poor_report_against(values: Value) -> Value {
    let machine = Machine::new()
        .file("poor", poorly_reported())
        .file("exact", gpu_with(values));
    run_on(&machine, "clexplore diff --all --json poor exact").json()["differences"][0]["changes"]
        .clone()
}

#[test]
fn a_size_differs_only_beyond_its_rounding_margin() {
    assert_eq!(
        poor_report_against(json!({ MEMORY: 8 * GIB + GIB / 2 })),
        Value::Null
    );
    assert_eq!(
        poor_report_against(json!({ MEMORY: 9 * GIB }))[0]["name"],
        MEMORY
    );
}

#[test]
fn a_list_that_was_cut_short_differs_only_by_what_it_shows() {
    let changes =
        poor_report_against(json!({ MEMORY: 8 * GIB, "CL_DEVICE_EXTENSIONS": ["cl_khr_icd"] }));
    assert_eq!(
        changes,
        json!([{ "name": "CL_DEVICE_EXTENSIONS", "added": [], "removed": ["cl_khr_fp64"] }])
    );
}

#[test]
fn a_poor_report_joins_the_group_that_it_agrees_with() {
    let exact = gpu_with(json!({ MEMORY: 8 * GIB + GIB / 4 }));
    let machine = Machine::new()
        .file("a", &exact)
        .file("b", &exact)
        .file("c", poorly_reported());
    run_on(&machine, "clexplore diff a b c")
        .exits(0)
        .prints("All 3 machines agree");
}

#[test]
fn a_bit_is_the_same_whether_or_not_a_report_could_name_it() {
    const NAME: &str = "CL_DEVICE_COMMAND_BUFFER_CAPABILITIES_KHR";
    let machine = Machine::new()
        .file(
            "named",
            gpu_with(json!({ NAME: ["CL_COMMAND_BUFFER_CAPABILITY_OUT_OF_ORDER_KHR"] })),
        )
        .file("unnamed", gpu_with(json!({ NAME: ["0x8"] })))
        .file("other", gpu_with(json!({ NAME: ["0x40"] })));
    run_on(&machine, "clexplore diff named unnamed").exits(0);
    run_on(&machine, "clexplore diff named other").exits(1);
}

#[test]
fn a_value_that_a_tool_asked_for_regardless_proves_no_support() {
    let mut poor = poorly_reported();
    gpu_of(&mut poor)["attributes"]["CL_DEVICE_HALF_FP_CONFIG"] = json!([]);
    let machine = Machine::new()
        .file("poor", poor)
        .file("exact", gpu_with(json!({ MEMORY: 8 * GIB })));
    run_on(&machine, "clexplore diff poor exact").exits(0);
}
