//! `audit`, on changed copies of a real machine, on real drivers and on other people's reports.

use std::collections::BTreeSet;
use std::fs;

use serde_json::{Value, json};

use super::audit_cases::{cases, versioned};
use super::{GIB, MEMORY, gpu_of, gpu_with, run_on};
use crate::support::{Machine, RealDriver, Run, Runnable, clexplore, project, saved_machine};

fn audit_gpu(machine: &Value, flags: &[&str]) -> Run {
    clexplore(&["audit", "-", "-d", "0"])
        .args(flags)
        .run_with_input(machine.to_string())
}

fn violations(machine: &Value) -> Vec<Value> {
    audit_gpu(machine, &["--json"]).json()["violations"]
        .as_array()
        .unwrap()
        .clone()
}

fn errors(violations: &[Value]) -> BTreeSet<&str> {
    let errors = violations
        .iter()
        .filter(|violation| violation["severity"] == "error");
    errors
        .map(|violation| violation["rule"].as_str().unwrap())
        .collect()
}

fn breaks(machine: &Value, rule: &str) -> bool {
    violations(machine)
        .iter()
        .any(|violation| violation["rule"] == rule)
}

#[test]
fn a_violation_says_what_was_reported_what_is_required_and_where() {
    let machine = gpu_with(json!({ "CL_DEVICE_LOCAL_MEM_SIZE": 1024 }));
    assert_eq!(
        *violations(&machine)
            .iter()
            .find(|violation| violation["severity"] == "error")
            .unwrap(),
        json!({
            "platform": 0, "device": 0, "rule": "local-memory-minimum", "severity": "error",
            "queries": ["CL_DEVICE_LOCAL_MEM_SIZE"], "summary": "1 KiB, and OpenCL 3.0 requires 32 KiB",
            "reported": "1 KiB", "required": "OpenCL 3.0 requires 32 KiB",
            "source": "OpenCL API specification, Querying Devices, table of device queries",
        })
    );
    audit_gpu(&machine, &[])
        .exits(1)
        .prints("error Local memory: 1 KiB, and OpenCL 3.0 requires 32 KiB.")
        .prints("not a conformance test");
}

#[test]
fn a_note_does_not_change_the_exit_status() {
    audit_gpu(&saved_machine(), &[])
        .exits(0)
        .prints("note Max images to write: 32,");
    audit_gpu(
        &gpu_with(json!({ "CL_DEVICE_MAX_WRITE_IMAGE_ARGS": 4 })),
        &[],
    )
    .exits(1);
}

#[test]
fn each_rule_is_broken_by_its_case_and_kept_by_the_real_gpu() {
    let kept_before = violations(&saved_machine());
    let mut tested = BTreeSet::new();
    for (rule, machine) in cases() {
        let mut new = violations(&machine);
        new.retain(|violation| !kept_before.contains(violation));
        assert!(
            new.iter().any(|violation| violation["rule"] == rule),
            "{rule}: {new:#?}"
        );
        tested.insert(rule);
    }
    let tested: BTreeSet<_> = tested.into_iter().map(String::from).collect();
    assert_eq!(tested, rules_in_source());
}

/// In these files, only the name of a rule is a string of words with hyphens.
fn rules_in_source() -> BTreeSet<String> {
    let name = regex_lite::Regex::new(r#""([a-z0-9]+(?:-[a-z0-9]+)+)""#).unwrap();
    let entries = fs::read_dir(project("src/audit")).unwrap();
    let paths = entries.map(|entry| entry.unwrap().path());
    let mut rules = BTreeSet::new();
    for path in paths.chain([project("src/catalog/minimums.rs")]) {
        let source = fs::read_to_string(path).unwrap();
        rules.extend(name.captures_iter(&source).map(|found| found[1].to_owned()));
    }
    rules
}

#[test]
fn minimums_are_those_of_the_devices_own_version_and_profile() {
    for (version, profile, local_memory, is_broken) in [
        ("1.0", "FULL_PROFILE", 16384, false),
        ("1.1", "FULL_PROFILE", 16384, true),
        ("3.0", "FULL_PROFILE", 32768, false),
        ("3.0", "FULL_PROFILE", 32767, true),
        ("3.0", "EMBEDDED_PROFILE", 1024, false),
        ("3.0", "EMBEDDED_PROFILE", 1023, true),
    ] {
        let machine = gpu_with(json!({
            "CL_DEVICE_VERSION": format!("OpenCL {version}"),
            "CL_DEVICE_PROFILE": profile,
            "CL_DEVICE_LOCAL_MEM_SIZE": local_memory,
        }));
        assert_eq!(
            breaks(&machine, "local-memory-minimum"),
            is_broken,
            "{version} {profile} {local_memory}"
        );
    }
}

#[test]
fn old_devices_are_not_held_to_newer_rules() {
    let old = gpu_with(json!({
        "CL_DEVICE_VERSION": "OpenCL 1.2", "CL_DEVICE_NUMERIC_VERSION": null,
        "CL_DEVICE_IMAGE2D_MAX_WIDTH": 8192, "CL_DEVICE_MAX_WRITE_IMAGE_ARGS": 8,
        "CL_DEVICE_VENDOR_ID": 0x1027f00, "CL_DEVICE_TYPE": ["CL_DEVICE_TYPE_DEFAULT", "CL_DEVICE_TYPE_GPU"],
    }));
    let mut found = violations(&old);
    found.retain(|violation| violation["rule"] != "query-answered");
    assert_eq!(found, [Value::Null; 0]);
}

#[test]
fn a_newer_spirv_stands_for_the_older_ones() {
    let machine = gpu_with(json!({
        "CL_DEVICE_VERSION": "OpenCL 2.1", "CL_DEVICE_IL_VERSION": ["SPIR-V_1.2"],
        "CL_DEVICE_ILS_WITH_VERSION": versioned("SPIR-V", &["1.2.0"]),
    }));
    assert!(!breaks(&machine, "spirv-minimum") && !breaks(&machine, "lists-agree"));
}

#[test]
fn a_value_that_was_not_recorded_breaks_no_rule() {
    let mut machine = saved_machine();
    let gpu = gpu_of(&mut machine).clone();
    let mut devices = Vec::new();
    for (index, name) in gpu["attributes"].as_object().unwrap().keys().enumerate() {
        let mut attributes = gpu["attributes"].clone();
        attributes.as_object_mut().unwrap().remove(name);
        devices.push(json!({ "index": index, "attributes": attributes }));
    }
    machine["platforms"][0]["devices"] = devices.into();
    assert_eq!(errors(&violations(&machine)), BTreeSet::new());
}

#[test]
fn a_rounded_size_or_a_list_that_was_cut_short_breaks_no_rule_that_it_might_keep() {
    let mut machine = gpu_with(json!({
        "CL_DEVICE_LOCAL_MEM_SIZE": 32000, "CL_DEVICE_MAX_MEM_ALLOC_SIZE": GIB / 2, MEMORY: 2 * GIB + 100,
        "CL_DEVICE_EXTENSIONS": null, "CL_DEVICE_EXTENSIONS_WITH_VERSION": null, "CL_DEVICE_OPENCL_C_FEATURES": null,
    }));
    gpu_of(&mut machine)["cut_short"] =
        json!({ "CL_DEVICE_EXTENSIONS": ["cl_khr_icd"], "CL_DEVICE_OPENCL_C_FEATURES": [] });
    assert_eq!(
        errors(&violations(&machine)),
        ["allocation-minimum", "local-memory-minimum"].into()
    );
    gpu_of(&mut machine)["rounded"] = json!({ "CL_DEVICE_LOCAL_MEM_SIZE": 1000, MEMORY: 1000 });
    assert_eq!(errors(&violations(&machine)), BTreeSet::new());
}

#[test]
fn a_refusal_counts_only_when_clexplore_asked() {
    let (_, mut machine) = cases()
        .into_iter()
        .find(|(rule, _)| *rule == "query-answered")
        .unwrap();
    machine["origin"] = "clinfo".into();
    assert!(!breaks(&machine, "query-answered"));
}

#[test]
fn what_was_not_audited_is_said() {
    for (values, reason) in [
        (
            json!({ "CL_DEVICE_TYPE": ["CL_DEVICE_TYPE_CUSTOM"] }),
            "custom_device",
        ),
        (json!({ "CL_DEVICE_VERSION": null }), "unknown_version"),
        (json!({ "CL_DEVICE_PROFILE": null }), "unknown_profile"),
    ] {
        let mut machine = gpu_with(values);
        gpu_of(&mut machine)["attributes"]["CL_DEVICE_LOCAL_MEM_SIZE"] = 0.into();
        let status = i32::from(reason == "unknown_version");
        let answer = audit_gpu(&machine, &["--json"]).exits(status).json();
        assert_eq!(
            answer["not_audited"],
            json!([{ "platform": 0, "device": 0, "reason": reason }])
        );
        audit_gpu(&machine, &[])
            .prints("ot audited")
            .omits("No recorded value");
    }
    run_on(&Machine::new(), "clexplore audit --demo -d accelerator").exits(1);
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs Oclgrind")]
fn oclgrind_reports_a_small_printf_buffer_and_a_small_alignment() {
    let machine = Machine::new().with(RealDriver::Oclgrind);
    let answer = run_on(&machine, "clexplore audit --json").exits(1).json();
    let broken = errors(answer["violations"].as_array().unwrap());
    assert!(
        broken.is_superset(&["printf-buffer-minimum", "data-alignment-minimum"].into()),
        "{broken:?}"
    );
}

#[test]
#[cfg_attr(not(feature = "test-shared-data"), ignore = "needs ../shared")]
fn real_reports_break_the_rules_that_they_are_known_to_and_no_others() {
    #[rustfmt::skip]
    let known = [
        ("human-altera-euler-line-fpga.txt", "double-vector-width"),
        ("human-amd-radeon-vii-pro-empty-clover.txt", "half-precision-bits"),
        ("human-amd-rocm-gfx1010-indented.txt", "half-precision-bits"),
        ("human-apple-m4-pro.txt", "allocation-minimum data-alignment-minimum double-vector-width"),
        ("human-broadcom-videocore-iv.txt", "linker-required printf-buffer-minimum"),
        ("human-intel-beignet-hd-5500-and-sdk.txt", "double-vector-width"),
        ("human-intel-beignet-iris-6100.txt", "double-vector-width"),
        ("human-nvidia-h200-pocl.txt", "global-variable-minimum"),
        ("json-nvidia-h200-pocl.json", "global-variable-minimum"),
        ("raw-nvidia-h200-pocl.txt", "global-variable-minimum"),
    ];
    let folder = crate::support::test_data::folder().join("dumps");
    let dumps: Value =
        serde_json::from_slice(&fs::read(folder.join("expected.json")).unwrap()).unwrap();
    for name in dumps.as_object().unwrap().keys() {
        let path = folder.join(name);
        let rules = known
            .iter()
            .find(|(file, _)| file == name)
            .map_or("", |(_, rules)| rules);
        let answer = clexplore(&["audit", "--json"]).arg(path).run().json();
        let broken = errors(answer["violations"].as_array().unwrap());
        assert_eq!(broken, rules.split_whitespace().collect(), "{name}");
    }
}
