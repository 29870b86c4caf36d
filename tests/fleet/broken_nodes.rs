//! A broken node never passes unnoticed.

use serde_json::{Value, json};

use super::{gpu_of, gpu_with, run_on};
use crate::support::{Machine, saved_machine};

/// Two healthy nodes, and `n3`.
fn nodes_with(odd: impl ToString) -> Machine {
    Machine::new()
        .file("nodes/n1", saved_machine())
        .file("nodes/n2", saved_machine())
        .file("nodes/n3", odd)
}

fn without_devices() -> Value {
    let mut machine = saved_machine();
    machine["platforms"] = json!([]);
    machine
}

fn with_self_test(test: Value) -> Value {
    let mut machine = saved_machine();
    gpu_of(&mut machine)["self_test"] = test;
    machine
}

#[test]
fn a_failed_self_test_is_a_difference_even_beside_one_that_never_ran() {
    let failure = json!({ "kind": "crashed", "detail": "SIGABRT" });
    let crashed = nodes_with(with_self_test(
        json!({ "stage": "create_context", "failure": failure }),
    ));
    run_on(&crashed, "clexplore diff nodes")
        .exits(1)
        .prints("Group 2: 1 machine\n nodes/n3")
        .prints("Runs a kernel yes no");
    run_on(&crashed, "clexplore diff nodes/n1 nodes/n3").exits(1);
    run_on(&crashed, "clexplore diff nodes --ignore works").exits(0);

    let machine = crashed.file("untested", with_self_test(Value::Null));
    run_on(&machine, "clexplore diff untested nodes/n3").exits(1);
    run_on(&machine, "clexplore diff untested nodes/n1 nodes/n2").exits(0);
}

#[test]
fn an_unavailable_device_passes_no_check() {
    let machine = nodes_with(gpu_with(json!({ "CL_DEVICE_AVAILABLE": false })));
    for requirements in ["gpu", "--count 1", "'!fp16'", "available"] {
        let line = format!("clexplore check -d gpu {requirements} --from nodes/n3");
        let run = run_on(&machine, &line)
            .exits(1)
            .prints("fails available: no");
        assert_eq!(run.stdout.matches("fails").count(), 1, "{requirements}");
    }
}

#[test]
fn check_gives_a_verdict_for_each_node() {
    let machine = nodes_with(gpu_with(json!({ "CL_DEVICE_LOCAL_MEM_SIZE": 1024 })));
    let check = "clexplore check -d gpu 'local_mem_size>=32KiB'";
    for from in [
        "nodes",
        "nodes/*",
        "nodes/n3 --from nodes/n1 --from nodes/n2",
    ] {
        run_on(&machine, &format!("{check} --from {from}"))
            .exits(1)
            .prints("✓ n1: 1 of 1 device passed")
            .prints("✗ n3: 0 of 1 device passed; 1 needed; 0:0 NVIDIA H200 fails local_mem_size")
            .prints("2 of 3 machines passed.");
    }
    run_on(
        &machine,
        &format!("{check} --from nodes/n1 --from nodes/n2"),
    )
    .exits(0);
    run_on(&machine, &format!("{check} --from nodes --format line"))
        .exits(1)
        .prints("n2: OpenCL check passed")
        .prints("n3: OpenCL check failed");
    let quiet = run_on(&machine, &format!("{check} --from nodes -q")).exits(1);
    assert_eq!(quiet.stdout + &quiet.stderr, "");

    let json = run_on(&machine, &format!("{check} --from nodes --json"))
        .exits(1)
        .json();
    assert_eq!(json["passed"], false);
    assert_eq!(json["machines"][2]["source"], "nodes/n3");
    assert_eq!(json["machines"][2]["passing"], 0);
}

#[test]
fn a_count_needs_no_other_requirement() {
    let machine = nodes_with(without_devices());
    run_on(&machine, "clexplore check --count 2 --from nodes/n1").exits(0);
    run_on(&machine, "clexplore check --count 3 --from nodes/n1").exits(1);
    run_on(&machine, "clexplore check -d gpu --count 1 --from nodes")
        .exits(1)
        .prints("✗ n3: no OpenCL device was found");
}

#[test]
fn an_unreadable_node_passes_no_check() {
    run_on(&nodes_with(""), "clexplore check gpu --from nodes")
        .exits(2)
        .prints("✗ n3: unreadable: it is empty")
        .says("1 of 3 files could not be read");
}

#[test]
fn an_inventory_shows_the_nodes_that_gave_no_device_in_every_format() {
    let machine = nodes_with(without_devices()).file("nodes/n4", "");
    run_on(&machine, "clexplore table nodes --columns name")
        .exits(0)
        .prints("n3 – – no device\n")
        .prints("n4 – – unreadable: it is empty\n");
    run_on(
        &machine,
        "clexplore table nodes --columns name --format csv",
    )
    .prints("CL_DEVICE_NAME,problem\nnodes/n1,0,0,NVIDIA H200,\n")
    .prints("nodes/n3,,,,no device\nnodes/n4,,,,unreadable: it is empty\n");
    run_on(&machine, "clexplore table nodes --format markdown").prints("| no device |");
    for format in ["text", "markdown", "requirements"] {
        run_on(
            &machine,
            &format!("clexplore common nodes --format {format}"),
        )
        .exits(0)
        .prints("Not covered: n3 (no device)")
        .prints("Not covered: n4 (unreadable: it is empty)");
    }
    for command in ["table", "common"] {
        let json = run_on(&machine, &format!("clexplore {command} nodes --json")).json();
        assert_eq!(json["without_devices"], json!(["nodes/n3"]));
        assert_eq!(json["unreadable"][0]["file"], "nodes/n4");
    }
}

#[test]
fn the_name_of_a_file_cannot_add_a_requirement() {
    let machine = nodes_with(saved_machine()).file("nodes/x\ncl_khr_fp16", "");
    let line = "clexplore common nodes --format requirements > needs.txt \
                && clexplore check --every --requirements needs.txt --from nodes/n1";
    run_on(&machine, line).exits(0);
}
