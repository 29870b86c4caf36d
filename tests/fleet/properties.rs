//! A name means the same in every command.

use serde_json::{Value, json};

use super::{gpu_of, gpu_with, run_on};
use crate::support::{Machine, saved_machine};

fn opencl_2_machine() -> Value {
    let mut machine = saved_machine();
    gpu_of(&mut machine)["attributes"] = json!({
        "CL_DEVICE_NAME": "Older",
        "CL_DEVICE_TYPE": ["CL_DEVICE_TYPE_GPU"],
        "CL_DEVICE_VERSION": "OpenCL 2.0 ",
        "CL_DEVICE_OPENCL_C_VERSION": "OpenCL C 2.0 ",
        "CL_DEVICE_EXTENSIONS": ["cl_khr_fp16"],
    });
    gpu_of(&mut machine)["failures"] = json!({});
    machine
}

#[test]
fn the_plain_words_work_in_every_command() {
    let machine = Machine::new().file("m.json", saved_machine());
    for (name, has_it) in [
        ("fp16", false),
        ("fp64", true),
        ("int64", true),
        ("svm", true),
        ("spirv", false),
        ("subgroups", false),
        ("images", true),
    ] {
        let run = |line: &str| run_on(&machine, &format!("clexplore -d gpu {line}"));
        assert_eq!(
            run(&format!("get {name} m.json")).exits(0).stdout,
            format!("{has_it}\n")
        );
        run(&format!("check {name} --from m.json")).exits(i32::from(!has_it));
        let table = run(&format!("table m.json --columns {name} --json")).json();
        assert_eq!(table["rows"][0]["values"][name], has_it);
        assert_eq!(
            run("common m.json --json").json()["properties"][name]["value"],
            has_it
        );
        run(&format!("diff m.json m.json --ignore {name}")).exits(0);
        run(&format!("explain {name}"))
            .exits(0)
            .prints("derived row");
    }
}

#[test]
fn every_command_knows_that_an_opencl_2_device_has_pipes() {
    let machine = Machine::new()
        .file("nodes/old", opencl_2_machine())
        .file("nodes/new", saved_machine());
    run_on(&machine, "clexplore get pipe-support -d gpu nodes/old")
        .exits(0)
        .prints("true");
    run_on(
        &machine,
        "clexplore table nodes --where pipe_support --columns pipe-support",
    )
    .prints("old 0:0 yes");
    run_on(&machine, "clexplore show nodes/old -d gpu")
        .prints("Pipe support yes (implied)")
        .prints("__opencl_c_pipes yes (implied)");
    run_on(&machine, "clexplore show nodes/old -d gpu --format raw").omits("PIPE_SUPPORT");
    let common = run_on(&machine, "clexplore common nodes -d gpu --json").json();
    let set_by = &common["attributes"]["CL_DEVICE_PIPE_SUPPORT"]["set_by"];
    assert_eq!(
        *set_by,
        json!([{ "source": "nodes/new", "platform": 0, "device": 0 }])
    );
    run_on(&machine, "clexplore diff nodes/old nodes/new")
        .exits(1)
        .prints("Pipe support yes no");
}

#[test]
fn ignoring_a_plain_word_ignores_what_it_is_worked_out_from() {
    let other = gpu_with(json!({ "CL_DEVICE_SVM_CAPABILITIES": [] }));
    let machine = Machine::new().file("a", saved_machine()).file("b", other);
    run_on(&machine, "clexplore diff a b").exits(1);
    run_on(&machine, "clexplore diff a b --ignore svm").exits(0);
}

#[test]
fn the_versions_of_the_kernel_and_of_nvidias_module_are_properties() {
    let with_host = |kernel: &str, module: &str| {
        let mut machine = saved_machine();
        machine["host"] = json!({ "os": "linux", "kernel": kernel, "nvidia_module": module });
        machine
    };
    let machine = Machine::new()
        .file("nodes/n1", with_host("6.12.1-generic", "580.178.04"))
        .file("nodes/n2", with_host("5.15.0-generic", "570.86.15"));
    run_on(
        &machine,
        "clexplore table nodes -d gpu --columns kernel-version,nvidia-module-version",
    )
    .prints("n2 0:0 5.15.0-generic 570.86.15");
    run_on(
        &machine,
        "clexplore check 'kernel-version>=6.8' 'nvidia-module-version>=580' --from nodes",
    )
    .exits(1)
    .prints("✓ n1")
    .prints("✗ n2");
    run_on(&machine, "clexplore diff nodes").exits(0);
    run_on(&machine, "clexplore diff nodes --all")
        .exits(1)
        .prints("Kernel version 6.12.1-generic 5.15.0-generic");
}

#[test]
fn devices_are_named_only_for_the_thousand_most_held_extensions() {
    let own: Vec<_> = (0..1500).map(|number| format!("cl_own_{number}")).collect();
    let odd = gpu_with(json!({ "CL_DEVICE_EXTENSIONS": own }));
    let machine = Machine::new()
        .file("nodes/n1", saved_machine())
        .file("nodes/n2", odd);
    let json = run_on(&machine, "clexplore common nodes -d gpu --json").json();
    assert!(json["extensions"].as_object().unwrap().len() > 1500);
    let named = json["lacked_by"].as_object().unwrap().len();
    assert!((900..=1000).contains(&named), "{named}");
}
