//! A file or an option that cannot be used is refused before any driver is loaded.

use super::SIMPLE_KERNEL;
use crate::support::{Machine, Runnable};

#[test]
fn each_mistake_gets_its_cause() {
    let machine = Machine::new()
        .file("good.cl", SIMPLE_KERNEL)
        .file("empty.cl", " \n")
        .file("binary.cl", "\x7fELF\0")
        .file("cut.spv", "\x03\x02\x23\x07abc");
    machine.shell("truncate -s 1T huge.cl").run().exits(0);
    for (arguments, cause) in [
        ("absent.cl", "No such file"),
        (".", "it is a folder"),
        ("empty.cl", "it is empty"),
        ("binary.cl", "neither OpenCL C text nor SPIR-V"),
        ("cut.spv", "cut short"),
        ("huge.cl", "larger than 16 MiB"),
        (
            "good.cl -I absent",
            "the include folder absent does not exist",
        ),
        ("good.cl -D 4x", "'4x' is not a macro's name"),
        ("good.cl absent.cl", "cannot build absent.cl"),
        ("good.cl --macros", "cannot be used with"),
        ("good.cl --demo", "cannot use the sample"),
    ] {
        machine
            .shell(&format!("clexplore build {arguments}"))
            .run()
            .exits(2)
            .says(cause);
    }
}

#[test]
fn without_a_device_nothing_is_built() {
    let machine = Machine::new().file("good.cl", SIMPLE_KERNEL);
    machine
        .clexplore(&["build", "good.cl"])
        .run()
        .exits(1)
        .says("clexplore doctor");
}
