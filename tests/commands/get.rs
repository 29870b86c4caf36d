//! `get`, and the selectors that choose its devices.

use serde_json::json;

use super::{desk, run};
use crate::support::{Runnable, saved_machine};

#[test]
fn selectors_name_devices() {
    for (selector, name) in [
        ("0:0", "NVIDIA H200"),
        ("1", "cpu-sky"),
        ("GPU", "NVIDIA H200"),
        ("portable", "cpu-sky"),
        ("200", "NVIDIA H200"),
    ] {
        let names = run(&format!("clexplore get name -d {selector} h200.json"))
            .exits(0)
            .stdout;
        assert!(
            names.starts_with(name) && names.lines().count() == 1,
            "{selector}: {names}"
        );
    }
    assert_eq!(
        run("clexplore get max-compute-units -d cpu -d gpu h200.json").stdout,
        "132\n16\n"
    );
    // 5 is a platform's index, and no part of "avx512".
    run("clexplore list -d 5 h200.json")
        .exits(1)
        .says("matches '5'")
        .says("0:0 GPU NVIDIA H200");
    assert_eq!(
        run("clexplore show --json -d accelerator h200.json")
            .exits(1)
            .json()["platforms"],
        json!([])
    );
}

#[test]
fn get_prints_bare_values_under_any_spelling() {
    for (name, value) in [
        ("global-mem-size", "150109880320"),
        ("cl_device_max_work_group_sizes", "1024 1024 64"),
        ("Driver_Version", "580.178.04"),
        ("platform-name", "NVIDIA CUDA"),
        ("image_support", "true"),
        ("type", "CL_DEVICE_TYPE_GPU"),
        ("vendor-id", "4318"),
    ] {
        assert_eq!(
            run(&format!("clexplore get {name} -d gpu h200.json"))
                .exits(0)
                .stdout,
            format!("{value}\n")
        );
    }
    assert_eq!(
        run("clexplore get warp-size-nv -d cpu h200.json")
            .exits(1)
            .says("needs cl_nv_device_attribute_query")
            .stdout,
        ""
    );
    assert_eq!(
        run("clexplore get warp-size-nv h200.json").exits(1).stdout,
        "32\n\n"
    );
    let answer = run("clexplore get semaphore-types-khr -d gpu --json h200.json")
        .exits(1)
        .json();
    assert_eq!(
        answer["values"][0]["failure"]["detail"],
        "CL_INVALID_VALUE (-30)"
    );
}

#[test]
fn an_address_without_a_device_makes_the_answer_no() {
    for command in [
        "get name h200.json",
        "check --from h200.json gpu",
        "check -q --from h200.json gpu",
    ] {
        for missing in ["0:1", "7", "100:0", "0:99999999999999999999999"] {
            run(&format!("clexplore {command} -d 0:0 -d {missing}")).exits(1);
            run(&format!("clexplore -d {missing} {command} -d 0:0")).exits(1);
        }
        run(&format!(
            "clexplore {command} -d gpu -d accelerator -d a100"
        ))
        .exits(0);
    }
}

#[test]
fn get_takes_every_label_of_the_report() {
    let report = run("clexplore show --all --deep -d gpu --format csv h200.json").stdout;
    let mut labels = std::collections::BTreeSet::new();
    for record in csv::Reader::from_reader(report.as_bytes()).records() {
        labels.insert(record.unwrap()[6].to_owned());
    }
    assert!(labels.len() > 200, "{labels:?}");
    // The rows of extensions have a name and no label.
    labels.remove("");
    let machine = desk();
    for label in labels {
        let answer = machine.clexplore(&["get", &label, "h200.json"]).run();
        assert!(answer.code < 2, "{label}: {}", answer.stderr);
    }
}

#[test]
fn get_answers_for_rows_that_are_no_query() {
    for (label, value) in [
        ("Global memory", "150109880320"),
        ("ICD suffix", "NV"),
        ("Byte order", "little-endian"),
        ("Double (fp64)", "yes"),
        ("Runs a kernel", "yes"),
        ("cl_khr_fp16", "false"),
        ("__opencl_c_fp64", "true"),
        ("depth", "CL_UNORM_INT16 CL_FLOAT"),
        ("Vendors folder", "/etc/OpenCL/vendors"),
    ] {
        let answer = run(&format!("clexplore get '{label}' -d gpu h200.json")).exits(0);
        assert_eq!(answer.stdout.trim_end_matches(['\n', '/']), value);
    }
}

#[test]
fn get_finds_an_extension_that_only_the_platform_lists() {
    let answer = run("clexplore get cl_khr_icd -d cpu --json h200.json").exits(0);
    let expected = json!([{ "platform": 1, "device": null, "value": true }]);
    assert_eq!(answer.json()["values"], expected);
}

#[test]
fn get_says_when_a_size_was_rounded() {
    let mut rounded = saved_machine();
    rounded["platforms"][0]["devices"][0]["rounded"] = json!({ "CL_DEVICE_GLOBAL_MEM_SIZE": 512 });
    let answer = desk()
        .file("rounded.json", rounded)
        .shell("clexplore get global-mem-size -d gpu --json rounded.json")
        .run()
        .exits(0)
        .says("off by up to 512");
    assert_eq!(answer.json()["values"][0]["margin"], 512);
}
