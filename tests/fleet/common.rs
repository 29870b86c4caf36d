//! `common`.

use std::fs;

use serde_json::{Value, json};

use super::{GIB, MEMORY, gpu_with, nodes, run_on};
use crate::support::{Machine, RealDriver, saved_machine};

#[test]
fn json_gives_each_limit_with_who_sets_it_and_counts_the_unknown() {
    let answer = run_on(&nodes(), "clexplore common nodes -d gpu --format json")
        .exits(0)
        .json();
    assert_eq!(answer["devices"], 4);
    assert_eq!(
        answer["attributes"]["CL_DEVICE_LOCAL_MEM_SIZE"],
        json!({
            "value": 32768, "set_by": [{ "source": "nodes/n9.json", "platform": 0, "device": 0 }],
            "set_by_count": 1, "lack": 0, "unknown": 1,
        })
    );
    assert_eq!(answer["attributes"][MEMORY]["margin"], GIB / 2);
    assert_eq!(
        answer["extensions"]["cl_khr_fp64"],
        json!({ "have": 4, "lack": 0, "unknown": 0 })
    );
    assert_eq!(
        answer["extensions"]["cl_khr_icd"],
        json!({ "have": 3, "lack": 0, "unknown": 1 })
    );
}

#[test]
fn text_names_who_sets_a_limit_and_who_lacks_an_extension() {
    run_on(&nodes(), "clexplore common nodes")
        .exits(0)
        .prints("8 devices of 4 machines")
        .prints("Local memory 32 KiB (1 unknown) n9 0:0 NVIDIA H200\n")
        .prints("Global memory ≈8 GiB n10 0:0 NVIDIA H200\n")
        .prints("cl_khr_fp64 all\n")
        .prints("cl_khr_spir 4 of 8, 1 unknown 3 × NVIDIA H200 on n[1-2,9]\n");
}

#[test]
fn only_the_image_formats_of_all_devices_are_common() {
    let mut poorer = saved_machine();
    poorer["platforms"][0]["devices"][0]["image_formats"] = json!([{
        "type": "CL_MEM_OBJECT_IMAGE2D", "access": "CL_MEM_READ_ONLY",
        "formats": { "CL_RGBA": ["CL_FLOAT", "0x9999"], "0x8888": ["CL_FLOAT"] },
    }]);
    let answer = run_on(
        &nodes().file("nodes/n5.json", poorer),
        "clexplore common nodes --json",
    )
    .json();
    assert_eq!(
        answer["image_formats"],
        json!([{ "type": "CL_MEM_OBJECT_IMAGE2D", "access": "CL_MEM_READ_ONLY", "formats": { "CL_RGBA": ["CL_FLOAT"] } }])
    );
}

/// Writes the requirements of some files, and checks each of the files against them.
fn assert_all_pass(machine: &Machine, files: &str) -> String {
    let line = format!(
        "set -e; clexplore common {files} --format requirements > needs; \
         for file in {files}; do clexplore check --every --requirements needs --from $file; done"
    );
    run_on(machine, &line).exits(0);
    fs::read_to_string(machine.path("needs")).unwrap()
}

#[test]
fn every_device_passes_the_requirements_although_values_are_unknown_rounded_or_cut_short() {
    let needs = assert_all_pass(&nodes(), "nodes/*");
    let lines: Vec<_> = needs.lines().collect();
    for line in [
        "global-mem-size>=8053063680",
        "# local-mem-size>=32768   (unknown for 1 device)",
        "mem-base-addr-align<=4096",
        "max-work-item-sizes>=1024x1024x64",
        "version>=3.0",
        "opencl-c-all-versions=OpenCL C 1.2.0",
        "single-fp-config=CL_FP_FMA",
        "cl_khr_fp64",
        "__opencl_c_images",
        "image-format=CL_RGBA/CL_FLOAT/CL_MEM_OBJECT_IMAGE2D/CL_MEM_READ_ONLY",
    ] {
        assert!(lines.contains(&line), "no {line} in:\n{needs}");
    }
}

#[test]
fn a_weaker_device_fails_the_requirements() {
    let machine = nodes().file(
        "weak.json",
        gpu_with(json!({ "CL_DEVICE_MAX_WORK_GROUP_SIZE": 256 })),
    );
    assert_all_pass(&machine, "nodes/*");
    run_on(
        &machine,
        "clexplore check -d gpu --requirements needs --from weak.json",
    )
    .exits(1)
    .prints("max-work-group-size>=1024");
}

#[test]
fn a_drivers_odd_text_does_not_become_a_requirement() {
    let mut odd = gpu_with(json!({
        "CL_DEVICE_EXTENSIONS": ["cl_khr_fp64", "cl_x\ntype=cpu", "available", "cl_khr_fp65", "#", "cl_new_thing"],
        "CL_DEVICE_BUILT_IN_KERNELS": ["a,b", "c #d", "\u{1b}[2J"],
    }));
    odd["platforms"].as_array_mut().unwrap().truncate(1);
    let needs = assert_all_pass(&Machine::new().file("odd.json", odd), "odd.json");
    assert!(
        needs.contains("\ncl_new_thing\n")
            && !needs.contains("type=cpu")
            && !needs.contains('\u{1b}')
    );
}

#[test]
fn reports_that_share_no_known_value_give_no_requirements() {
    let line = "clexplore -l nodes/n1.json > names.txt; clexplore common names.txt nodes --format requirements";
    run_on(&nodes(), line).exits(1).says("has no requirements");
}

#[test]
fn no_selected_device_is_no_answer() {
    let answer = run_on(&nodes(), "clexplore common nodes -d accelerator --json")
        .exits(1)
        .says("-d matches no device in nodes/n[1-2,9-10].json")
        .json();
    assert_eq!(answer["devices"], 0);
    assert_eq!(answer["image_formats"], Value::Null);
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs PoCL and Oclgrind")]
fn this_machine_passes_its_own_requirements() {
    let machine = Machine::new()
        .with(RealDriver::Pocl)
        .with(RealDriver::Oclgrind);
    let line = "clexplore save live.json && clexplore common --format requirements > needs \
                && grep -c ^image-format needs && clexplore check --every --requirements needs";
    run_on(&machine, line).exits(0);
    assert_all_pass(&machine, "live.json");
}

#[test]
#[cfg_attr(not(feature = "test-shared-data"), ignore = "needs ../shared")]
fn real_reports_pass_their_requirements_alone_and_together() {
    let folder = crate::support::test_data::folder().join("dumps");
    let expected: Value =
        serde_json::from_slice(&fs::read(folder.join("expected.json")).unwrap()).unwrap();
    let machine = Machine::new();
    let mut files = Vec::new();
    for (name, devices) in expected.as_object().unwrap() {
        let has_values = devices[0]["compute_units"].is_number();
        if has_values {
            files.push(folder.join(name).display().to_string());
        }
    }
    assert!(files.len() > 30);
    for file in &files {
        assert_all_pass(&machine, file);
    }
    assert_all_pass(&machine, &files.join(" "));
}
