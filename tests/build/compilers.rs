//! Real compilers.

use serde_json::json;

use super::{SIMPLE_KERNEL, builds, statuses};
use crate::support::{Machine, RealDriver, Runnable};

const BLUR: &str = r#"#include "beside.h"
#include <elsewhere.h>
__kernel __attribute__((reqd_work_group_size(8, 4, 1))) void blur(__global float *out) {
    __local float tile[TILE];
    tile[get_local_id(0)] = out[0];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = tile[RADIUS] + OFFSET;
}"#;

pub fn all_compilers() -> Machine {
    let drivers = [
        RealDriver::Pocl,
        RealDriver::Rusticl,
        RealDriver::Clover,
        RealDriver::Oclgrind,
    ];
    drivers.into_iter().fold(Machine::new(), Machine::with)
}

fn with_blur(machine: Machine) -> Machine {
    machine
        .file("my kernels/blur.cl", BLUR)
        .file("my kernels/beside.h", "#define TILE 10000")
        .file("more headers/elsewhere.h", "#define RADIUS 3")
}

#[test]
#[cfg_attr(
    not(feature = "test-drivers"),
    ignore = "needs PoCL, Mesa and Oclgrind"
)]
fn headers_and_macros_reach_every_compiler_whatever_spaces_they_hold() {
    let machine = with_blur(all_compilers());
    let options = ["-I", "more headers", "-D", "OFFSET=1 + 2"];
    // The tile is too large for some of the devices.
    let builds = builds(
        &machine,
        &[&["my kernels/blur.cl"], &options[..]].concat(),
        1,
    );
    assert_eq!(statuses(&builds), ["ok"; 4]);
    for build in builds {
        let kernel = &build["kernels"][0];
        assert_eq!(kernel["name"], "blur");
        assert_eq!(
            kernel["attributes"]["CL_KERNEL_COMPILE_WORK_GROUP_SIZE"],
            json!([8, 4, 1])
        );
    }
}

#[test]
#[cfg_attr(
    not(feature = "test-drivers"),
    ignore = "needs PoCL, Mesa and Oclgrind"
)]
fn every_log_names_the_users_file_and_line() {
    let machine = with_blur(all_compilers());
    let arguments = ["my kernels/blur.cl", "-I", "more headers", "-D", "UNUSED"];
    let builds = builds(&machine, &arguments, 1);
    assert_eq!(statuses(&builds), ["failed"; 4]);
    for build in builds {
        let log = build["log"].as_str().unwrap();
        assert!(
            log.lines()
                .any(|line| line.starts_with("my kernels/blur.cl:7:44: error: ")),
            "{log}"
        );
    }
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs Oclgrind")]
fn a_kernel_that_is_over_a_limit_is_flagged() {
    let machine = with_blur(Machine::new().with(RealDriver::Oclgrind));
    let arguments = ["my kernels/blur.cl", "-I", "more headers", "-D", "OFFSET"];
    let kernel = &builds(&machine, &arguments, 1)[0]["kernels"][0];
    assert_eq!(kernel["attributes"]["CL_KERNEL_LOCAL_MEM_SIZE"], 40000);
    assert_eq!(kernel["over_limit"], json!(["CL_KERNEL_LOCAL_MEM_SIZE"]));

    let run = machine.clexplore(&["build"]).args(arguments).run();
    run.prints("blur 1024 of 1024 8×4×1 1 ! 39.06 KiB of 32 KiB")
        .prints("it uses 40000 bytes of local memory, and the device has 32768");
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs PoCL")]
fn a_warning_is_shown_on_every_run() {
    let source = format!("#warning take care\n{SIMPLE_KERNEL}");
    let machine = Machine::new().with(RealDriver::Pocl).file("k.cl", source);
    for _ in 0..2 {
        let run = machine.clexplore(&["build", "k.cl"]).run().exits(0);
        run.prints("\nk.cl:1:2: warning: take care");
    }
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs PoCL")]
fn a_source_may_come_from_standard_input_as_powershell_saves_it() {
    let text = format!("\u{feff}// größe\r\n{SIMPLE_KERNEL}\r\n");
    let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let machine = Machine::new().with(RealDriver::Pocl);
    machine
        .clexplore(&["build", "-"])
        .run_with_input(utf16)
        .exits(0)
        .prints("1 kernel");
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs PoCL")]
fn a_bad_option_is_named() {
    let machine = Machine::new()
        .with(RealDriver::Pocl)
        .file("k.cl", SIMPLE_KERNEL);
    let run = machine
        .clexplore(&["build", "k.cl", "--options", "-bogus"])
        .run();
    run.exits(1)
        .prints("the compiler refuses one of the options")
        .prints("-bogus");
}

/// A module with one kernel, `k`, that does nothing.
#[rustfmt::skip]
const SPIRV_MODULE: [u32; 36] = [
    0x0723_0203, 0x0001_0000, 0, 5, 0,      // the header
    0x0002_0011, 4,                         // OpCapability Addresses
    0x0002_0011, 6,                         // OpCapability Kernel
    0x0003_000e, 2, 2,                      // OpMemoryModel Physical64 OpenCL
    0x0004_000f, 6, 3, 0x6b,                // OpEntryPoint Kernel %3 "k"
    0x0003_0003, 3, 102_000,                // OpSource OpenCL_C 1.2
    0x0003_0005, 3, 0x6b,                   // OpName %3 "k"
    0x0002_0013, 1,                         // %1 = OpTypeVoid
    0x0003_0021, 2, 1,                      // %2 = OpTypeFunction %1
    0x0005_0036, 1, 3, 0, 2,                // %3 = OpFunction %1 None %2
    0x0002_00f8, 4,                         // %4 = OpLabel
    0x0001_00fd,                            // OpReturn
    0x0001_0038,                            // OpFunctionEnd
];

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs Mesa and Oclgrind")]
fn spirv_is_built_where_it_is_taken() {
    let machine = Machine::new()
        .with(RealDriver::Clover)
        .with(RealDriver::Oclgrind);
    let bytes: Vec<u8> = SPIRV_MODULE
        .into_iter()
        .flat_map(u32::to_le_bytes)
        .collect();
    std::fs::write(machine.path("k.spv"), bytes).unwrap();
    let builds = builds(&machine, &["k.spv"], 1);
    assert_eq!(statuses(&builds), ["ok", "unsupported"], "{builds:?}");
    assert!(
        builds
            .iter()
            .any(|build| build["kernels"][0]["name"] == "k")
    );
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs PoCL and Oclgrind")]
fn macros_are_held_against_what_is_advertised() {
    let pocl = &builds(&Machine::new().with(RealDriver::Pocl), &["--macros"], 0)[0]["macros"];
    assert_eq!(pocl["language"], "3.0.0");
    assert!(
        pocl["defined"]
            .as_array()
            .unwrap()
            .contains(&json!("__opencl_c_fp64"))
    );
    assert_eq!(pocl["not_defined"], json!([]));

    let oclgrind = Machine::new().with(RealDriver::Oclgrind);
    let macros = &builds(&oclgrind, &["--macros"], 0)[0]["macros"];
    assert!(
        macros["not_advertised"]
            .as_array()
            .unwrap()
            .contains(&json!("cl_khr_fp16"))
    );
    oclgrind
        .clexplore(&["build", "--macros"])
        .run()
        .prints("! Defined, but not advertised: ");
}
