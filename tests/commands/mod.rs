//! The commands, on saved machines. None of these needs OpenCL.

mod check;
mod diff;
mod documents;
mod files;
mod usage;

use serde_json::json;

use crate::support::{Machine, Runnable, Terminal, saved_machine};

/// A folder with `h200.json` in it.
fn desk() -> Machine {
    Machine::new().file("h200.json", saved_machine())
}

fn run(line: &str) -> crate::support::Run {
    desk().shell(line).run()
}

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
    assert!(terminal.output.windows(5).any(|bytes| bytes == b"\x1b[34m"));

    let mut plain = Terminal::start(
        desk.clexplore(&["show", "h200.json"]).env("NO_COLOR", "1"),
        60,
        1000,
    );
    assert!(plain.ends().success() && !plain.output.contains(&0x1b));
    run("clexplore show --color always h200.json").prints("\x1b[34m");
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
            .says("install")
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

#[test]
fn explain_knows_names_and_numbers() {
    for (typed, name) in [
        ("-1001", "CL_PLATFORM_NOT_FOUND_KHR"),
        ("out_of_resources", "CL_OUT_OF_RESOURCES"),
        ("1001", "CL_PLATFORM_NOT_FOUND_KHR"),
        ("5", "CL_OUT_OF_RESOURCES"),
        ("0x1010", "CL_DEVICE_MAX_MEM_ALLOC_SIZE"),
        ("uuid", "CL_DEVICE_UUID_KHR"),
        ("CL_SRGBA", "CL_sRGBA"),
        ("KHR-fp16", "cl_khr_fp16"),
        ("opencl_c_pipes", "__opencl_c_pipes"),
        ("cl_mem_read_only", "CL_MEM_READ_ONLY"),
    ] {
        assert_eq!(
            run(&format!("clexplore explain {typed} --json"))
                .exits(0)
                .json()["matches"][0]["name"],
            name
        );
    }
    run("clexplore explain CL_OUT_OF_RESOURSES")
        .exits(2)
        .says("did you mean CL_OUT_OF_RESOURCES");
}
