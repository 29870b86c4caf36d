//! `table`.

use serde_json::{Value, json};

use super::{GIB, MEMORY, gpu_with, nodes, run_on};
use crate::support::{Machine, RealDriver, saved_machine};

fn sources(arguments: &str) -> Vec<String> {
    let line = format!("cd nodes; clexplore table * -d gpu --json {arguments}");
    let answer = run_on(&nodes(), &line).exits(0).json();
    let rows = answer["rows"].as_array().unwrap().iter();
    rows.map(|row| row["source"].as_str().unwrap().replace(".json", ""))
        .collect()
}

#[test]
fn text_has_a_row_for_each_device_with_human_sizes() {
    let table = run_on(
        &nodes(),
        "clexplore table nodes --columns name,global-mem-size,cl_khr_fp16",
    )
    .exits(0)
    .prints("n9 0:0 NVIDIA H200 16 GiB no\n")
    .prints("n10 0:0 NVIDIA H200 ≈8 GiB not recorded\n");
    assert_eq!(table.stdout.lines().count(), 1 + 8);
}

#[test]
fn json_is_exact_and_tells_unknown_from_no() {
    let columns = "global-mem-size,local-mem-size,cl_khr_fp64,cl_khr_fp16,__opencl_c_pipes";
    let line = format!("clexplore table nodes -d gpu --columns {columns} --format json");
    let rows = &run_on(&nodes(), &line).exits(0).json()["rows"];
    assert_eq!(rows[0]["values"]["cl_khr_fp16"], false);
    assert_eq!(
        rows[3],
        json!({
            "source": "nodes/n10.json", "platform": 0, "device": 0,
            "values": {
                MEMORY: 8 * GIB, "CL_DEVICE_LOCAL_MEM_SIZE": null,
                "cl_khr_fp64": true, "cl_khr_fp16": null, "__opencl_c_pipes": false,
            },
            "rounded": { MEMORY: GIB / 2 },
        })
    );
    let cpu = run_on(
        &nodes(),
        "clexplore table nodes/n1.json -d cpu --columns warp-size-nv --json",
    )
    .json();
    assert_eq!(
        cpu["rows"][0]["not_supported"],
        json!(["CL_DEVICE_WARP_SIZE_NV"])
    );
}

#[test]
fn sorting_puts_unknown_values_last_in_either_direction() {
    assert_eq!(sources("--sort local-mem-size"), ["n9", "n1", "n2", "n10"]);
    assert_eq!(
        sources("--sort local-mem-size --reverse"),
        ["n1", "n2", "n9", "n10"]
    );
    assert_eq!(sources("--sort global-mem-size"), ["n10", "n9", "n1", "n2"]);
}

#[test]
fn a_filter_keeps_what_is_known_to_meet_it_and_counts_the_unknown() {
    assert_eq!(sources("--where 'local_mem_size<40KiB'"), ["n9"]);
    assert_eq!(
        sources("--where cl_khr_fp64 --where 'global_mem_size<20GiB'"),
        ["n10", "n9"]
    );
    run_on(
        &nodes(),
        "clexplore table nodes -d gpu --where '!cl_khr_fp16'",
    )
    .exits(0)
    .omits("n10")
    .says("left out 1 device for which the answer is unknown");
    run_on(&nodes(), "clexplore table nodes --where type=accelerator").exits(1);
}

#[test]
fn no_cell_becomes_a_formula_or_markup() {
    let hostile = gpu_with(json!({ "CL_DEVICE_NAME": "=1+1,\"|\u{1b}[2J" }));
    let machine = Machine::new().file("@node.json", hostile);
    let line = "clexplore table @node.json -d gpu --columns name,global-mem-size --format";
    assert_eq!(
        run_on(&machine, &format!("{line} csv")).exits(0).stdout,
        "source,platform,device,CL_DEVICE_NAME,CL_DEVICE_GLOBAL_MEM_SIZE\n\
         '@node.json,0,0,\"'=1+1,\"\"|\\u{1b}[2J\",150109880320\n"
    );
    run_on(&machine, &format!("{line} markdown"))
        .prints(r#"| =1+1,"\|"#)
        .omits("\u{1b}");
}

#[test]
fn csv_names_the_sizes_that_were_rounded() {
    run_on(
        &nodes(),
        "clexplore table nodes -d gpu --columns global-mem-size,local-mem-size --format csv",
    )
    .prints("nodes/n9.json,0,0,17179869184,32768,\n")
    .prints("nodes/n10.json,0,0,8589934592,,CL_DEVICE_GLOBAL_MEM_SIZE\n");
}

#[test]
fn the_time_of_a_snapshot_is_a_column_and_no_difference() {
    let mut dated = saved_machine();
    dated["taken_at"] = "2026-03-01T14:05:09Z".into();
    let machine = Machine::new()
        .file("dated", dated)
        .file("undated", saved_machine());
    let answer = run_on(
        &machine,
        "clexplore table dated undated -d gpu --columns taken-at --json",
    )
    .json();
    assert_eq!(
        answer["rows"][0]["values"]["taken_at"],
        "2026-03-01T14:05:09Z"
    );
    assert_eq!(answer["rows"][1]["values"]["taken_at"], Value::Null);
    run_on(&machine, "clexplore diff --all dated undated").exits(0);
}

#[test]
fn what_cannot_be_read_or_has_no_device_is_a_warning() {
    let mut empty = saved_machine();
    empty["platforms"] = json!([]);
    let machine = nodes()
        .file("nodes/n3.json", "ssh: timeout")
        .file("nodes/n4.json", empty);
    let answer = run_on(
        &machine,
        "mkfifo nodes/pipe; ln -s . nodes/loop; clexplore table nodes --json",
    )
    .exits(0)
    .says("warning: cannot read nodes/n3.json")
    .says("nodes/pipe: it is not a regular file")
    .says("there is no device in nodes/n4.json")
    .json();
    assert_eq!(answer["rows"].as_array().unwrap().len(), 8);
    assert_eq!(answer["unreadable"].as_array().unwrap().len(), 3);
    run_on(&machine, "clexplore table nodes/n3.json").exits(2);
    run_on(&machine, "mkdir none; clexplore table none")
        .exits(2)
        .says("no file in none");
}

#[test]
fn a_misspelled_column_is_refused() {
    run_on(&nodes(), "clexplore table nodes --columns global-mem-sise")
        .exits(2)
        .says("CL_DEVICE_GLOBAL_MEM_SIZE");
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs PoCL")]
fn without_files_it_lists_this_machine() {
    let machine = Machine::new().with(RealDriver::Pocl);
    let answer = run_on(&machine, "clexplore table --json").exits(0).json();
    assert_eq!(answer["rows"][0]["source"], "this machine");
    assert_eq!(
        answer["rows"][0]["values"]["CL_DEVICE_TYPE"],
        json!(["CL_DEVICE_TYPE_CPU"])
    );
}
