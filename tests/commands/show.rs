//! The reports of `show`, and the flags of other tools.

use serde_json::json;

use super::{desk, run};
use crate::support::Terminal;

#[test]
fn the_full_report_answers_the_classic_questions() {
    let mut report = run("clexplore show -d gpu h200.json").exits(0);
    for line in [
        "ICD suffix NV",
        "Vendor ID 0x10de",
        "Byte order little-endian",
        "Local memory type dedicated",
        "Cache line 128 B",
        "Base address alignment 4096 bits (512 B)",
        "Half precision not supported",
        "Max 3D image depth 16384 pixels",
        "Writable 3D images yes",
        "Native kernels no",
        "Out-of-order queues yes",
        "Preferred float width 1",
        "Semaphore types failed: CL_INVALID_VALUE (-30)",
    ] {
        report = report.prints(&format!(" {line}\n"));
    }
    report.omits("\x1b").omits("LUID 0");
    run("clexplore show --bytes h200.json").prints("Global memory 150109880320 bytes");
    run("clexplore -c h200.json")
        .prints("CL_DEVICE_LOCAL_MEM_TYPE CL_LOCAL")
        .prints("CL_DEVICE_LOCAL_MEM_SIZE 49152\n");
    run("clexplore show --prop nonsense h200.json")
        .exits(1)
        .says("unknown attribute");
}

#[test]
fn on_a_terminal_a_report_is_coloured_and_wrapped() {
    let desk = desk();
    let mut terminal = Terminal::start(&desk.clexplore(&["show", "h200.json"]), 60, 1000);
    assert!(terminal.ends().success());
    assert!(
        (0..1000).all(|row| !terminal.screen().row_wrapped(row)),
        "the terminal had to wrap a line"
    );
    assert!(terminal.output.windows(4).any(|bytes| bytes == b"\x1b[4m"));

    let mut plain = Terminal::start(
        desk.clexplore(&["show", "h200.json"]).env("NO_COLOR", "1"),
        60,
        1000,
    );
    assert!(plain.ends().success() && !plain.output.contains(&0x1b));
    run("clexplore show --color always h200.json").prints("\x1b[4m");
}

#[test]
fn csv_is_rectangular_and_exact() {
    let output = run("clexplore show --all --deep --format csv h200.json")
        .exits(0)
        .stdout;
    let records: Vec<_> = csv::Reader::from_reader(output.as_bytes())
        .records()
        .map(Result::unwrap)
        .collect();
    let memory = records
        .iter()
        .find(|record| &record[5] == "CL_DEVICE_GLOBAL_MEM_SIZE")
        .unwrap();
    let expected = [
        "0",
        "0",
        "NVIDIA CUDA",
        "NVIDIA H200",
        "Memory",
        "CL_DEVICE_GLOBAL_MEM_SIZE",
        "Global memory",
        "150109880320",
        "bytes",
        "",
    ];
    assert_eq!(*memory, expected[..]);
}

#[test]
fn oclinfos_flags_combine_in_any_order() {
    assert_eq!(
        run("clexplore -np h200.json").exits(0).stdout,
        "Platform(s): 2\n"
    );
    run("clexplore --num-devices h200.json")
        .prints("Platform # 2\n")
        .prints("Device(s): 1\n")
        .omits("name");
    run("clexplore -ps h200.json")
        .prints("Platform name: NVIDIA CUDA")
        .omits("Device");
    run("clexplore h200.json -cl -ds")
        .prints("CL_DEVICE_GLOBAL_MEM_SIZE: 150109880320")
        .omits("CL_PLATFORM");
    let whole = run("clexplore -pds h200.json")
        .prints("Half precision floating-point capability:\n")
        .stdout;
    assert_eq!(
        run("clexplore -ds -np --platforms -pds h200.json").stdout,
        whole
    );
    run("mv h200.json oclinfo; clexplore oclinfo")
        .exits(0)
        .prints("Device 0:0 NVIDIA H200");
    run("clexplore -pds -h").exits(0).prints("--num-platforms");
}

#[test]
fn without_a_platform_commands_explain_and_never_use_the_sample() {
    for command in [
        "list",
        "show",
        "get name",
        "check type=gpu",
        "-l",
        "--raw",
        "",
    ] {
        run(&format!("clexplore {command}"))
            .exits(1)
            .omits("NVIDIA")
            .says("no driver is registered")
            .says("clexplore doctor");
    }
    assert_eq!(
        run("clexplore --json").exits(1).json()["platforms"],
        json!([])
    );
    assert_eq!(run("clexplore -pds").exits(0).stdout, "Platform(s): 0\n");
}

#[test]
fn the_sample_is_always_labelled() {
    for command in ["list", "show", "show --brief --format markdown"] {
        run(&format!("clexplore {command} --demo"))
            .exits(0)
            .prints("SAMPLE");
    }
    for command in [
        "get name",
        "-l",
        "--raw",
        "-pds",
        "check type=gpu",
        "doctor",
        "show --format csv",
    ] {
        run(&format!("clexplore {command} --demo"))
            .exits(0)
            .says("SAMPLE");
    }
    run("clexplore save --demo copy.json && clexplore list copy.json").prints("SAMPLE");
}
