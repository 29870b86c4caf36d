//! `check` on the command line. The unit tests of `analysis::check` cover each form of requirement.

use serde_json::json;

use super::{desk, run};
use crate::support::{Machine, RealDriver, Runnable, attributes, saved_machine};

fn status_for_gpu(requirement: &str) -> i32 {
    desk()
        .clexplore(&[
            "check",
            "--from",
            "h200.json",
            "-d",
            "gpu",
            "--quiet",
            requirement,
        ])
        .run()
        .code
}

#[test]
fn requirements_that_the_h200_meets() {
    for requirement in [
        "type=gpu",
        "TYPE = GPU",
        "type!=cpu",
        "global mem size >= 139 GiB",
        "global_mem_size>150GB",
        "local-mem-size=48KiB",
        "version>=2.0",
        "version=3",
        "driver_version<=580",
        "gpu",
        "compute units=132",
        "version<10.0",
        "driver_version>=580.95",
        "opencl_c_all_versions>=3.0",
        "name~h200",
        "name=nvidia h200",
        "name!~a100",
        "cl_khr_fp64",
        "CL_KHR_FP64>=1.0",
        "!cl_khr_fp16",
        "__opencl_c_fp64",
        "!__opencl_c_pipes",
        "image_support",
        "image_support=yes",
        "!host_unified_memory",
        "double_fp_config=fma,denorm",
        "CL_DEVICE_SVM_COARSE_GRAIN_BUFFER",
        "!CL_EXEC_NATIVE_KERNEL",
        "local_mem_type=local",
        "vendor_id=0x10de",
        "max_work_item_sizes>=1024x1024x64",
        "max_work_item_sizes>=64",
        "max_clock_frequency>1.9GHz",
        "platform_name~cuda",
        "!cl_vendor_never_registered",
        "!half_fp_config",
        "mem_base_addr_align=512B",
    ] {
        assert_eq!(status_for_gpu(requirement), 0, "{requirement}");
    }
}

#[test]
fn requirements_that_it_does_not() {
    for requirement in [
        "type=cpu",
        "global_mem_size>=150GiB",
        "version>=10.0",
        "version>3.0",
        "driver_version>580",
        "cl_khr_fp16",
        "!cl_khr_fp64",
        "name=h200",
        "svm_capabilities=atomics",
        "max_work_item_sizes>=128",
        "wavefront_width_amd>=0",
        "image_support=false",
        // This query fails.
        "semaphore_types_khr",
        "!semaphore_types_khr",
    ] {
        assert_eq!(status_for_gpu(requirement), 1, "{requirement}");
    }
}

#[test]
fn a_malformed_requirement_is_wrong_usage() {
    for (requirement, advice) in [
        ("global_mem>8GiB", "CL_DEVICE_GLOBAL_MEM_SIZE"),
        ("!cl_khr_fp61", "cl_khr_fp16"),
        ("global_mem_size=>8GiB", "not an operator"),
        ("global_mem_size>8 gallons", "write a number"),
        ("max_compute_units>", "NAME OPERATOR VALUE"),
        ("!CL_UNORM_INT8", "unknown property"),
        ("h200.json", "after --from"),
        ("name>3", "cannot be compared as more or less"),
        ("type=gup", "CPU, GPU"),
        ("CL_FP_FMA", "double-fp-config=CL_FP_FMA"),
    ] {
        desk()
            .clexplore(&["check", requirement])
            .run()
            .exits(2)
            .says(advice);
    }
}

#[test]
fn one_device_must_meet_them_all() {
    let check = |arguments: &str| run(&format!("clexplore check --from h200.json {arguments}"));
    check("type=gpu 'max_compute_units<20'")
        .exits(1)
        .prints("fails max_compute_units<20: 132")
        .prints("fails type=gpu: CPU");
    check("version '>=' 3.0 --count 2")
        .exits(0)
        .prints("✓ 0:0")
        .prints("✓ 1:0");
    check("type=gpu --count 2")
        .exits(1)
        .prints("1 of 2 devices passed; 2 needed");
    check("'!cl_khr_float64'")
        .exits(0)
        .says("not in the Khronos registry");
    check("type=gpu --every").exits(1);
    check("type=gpu --every -d nvidia").exits(0);
    check("type=gpu --every -d accelerator").exits(1);
    let answer = check("cl_khr_fp16 --json").exits(1).json();
    assert_eq!(
        answer["devices"][0]["unmet"],
        json!([{ "requirement": "cl_khr_fp16", "actual": "not supported" }])
    );
}

#[test]
fn what_was_not_recorded_never_passes() {
    let mut partial = saved_machine();
    *attributes(&mut partial, 0) = json!({ "CL_DEVICE_TYPE": ["CL_DEVICE_TYPE_GPU"] });
    let desk = desk().file("partial.json", partial);
    for requirement in [
        "cl_khr_fp64",
        "!cl_khr_fp64",
        "!image_support",
        "name!~x",
        "global_mem_size>=0",
        "!__opencl_c_pipes",
    ] {
        desk.clexplore(&["check", "--from", "partial.json", "-d", "gpu", requirement])
            .run()
            .exits(1)
            .prints("not recorded");
    }
}

#[test]
fn a_file_of_requirements_is_read_in_any_encoding_that_announces_itself() {
    let text = "\u{feff}# What the solver needs\r\ntype = gpu\r\n\r\nglobal_mem_size >= 8 GiB  # at least\r\n";
    let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [text.as_bytes().to_vec(), utf16] {
        let arguments = ["check", "--from", "h200.json", "--requirements", "-"];
        desk()
            .clexplore(&arguments)
            .run_with_input(bytes)
            .exits(0)
            .prints("✓ 0:0")
            .prints("fails type = gpu: CPU");
    }
    run("echo gpu > needs; clexplore check --demo --requirements needs cl_khr_fp16").exits(1);
}

#[test]
fn a_file_of_requirements_that_cannot_be_used_is_an_error() {
    for (line, cause) in [
        (": > needs", "holds no requirement"),
        ("printf 'gpu\\nversion>=new' > needs", "line 2"),
        ("truncate -s 1G needs", "larger than 1 MiB"),
        ("true", "cannot read the requirements in needs"),
    ] {
        run(&format!(
            "{line}; clexplore check --demo --requirements needs"
        ))
        .exits(2)
        .says(cause);
    }
    run("clexplore check --from - --requirements -")
        .exits(2)
        .says("only once");
}

#[test]
fn the_one_line_form_gives_the_reason() {
    for (arguments, line) in [
        ("--demo gpu", "passed: 1 of 2 devices passed; 1 needed"),
        (
            "--demo -d gpu cl_khr_fp16",
            "failed: 0 of 1 device passed; 1 needed; 0:0 NVIDIA H200 fails cl_khr_fp16: not supported",
        ),
        ("--demo -d 0:0 -d 0:1 gpu", "failed: there is no device 0:1"),
        (
            "--demo -d accelerator gpu",
            "failed: no device matches the selection",
        ),
        ("gpu", "failed: no OpenCL device was found"),
    ] {
        let answer = run(&format!("clexplore check --format line {arguments}"));
        assert_eq!(answer.stdout, format!("OpenCL check {line}\n"));
        assert_eq!(answer.code == 0, line.starts_with("passed"));
    }
}

#[test]
fn a_file_works_only_if_it_records_a_self_test() {
    run("clexplore check --works --every --from h200.json").exits(0);
    run("clexplore -l h200.json | clexplore check --works --from -")
        .exits(1)
        .prints("fails the self-test: not recorded");
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs PoCL")]
fn works_runs_a_kernel_and_names_the_step_that_fails() {
    let machine = Machine::new()
        .with(RealDriver::Pocl)
        .with_mock("broken", "crash-context");
    machine
        .shell("clexplore check --works -d portable image_format=RGBA/float")
        .run()
        .exits(0);
    let answer = machine
        .shell("clexplore check --works --every --format line")
        .run()
        .exits(1)
        .prints("while creating a context");
    assert_eq!((answer.stdout.lines().count(), &*answer.stderr), (1, ""));
}
