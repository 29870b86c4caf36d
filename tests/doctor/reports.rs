//! Diagnoses of other programs' reports, and of files that lack a part or have too much of one.

use serde_json::json;

use crate::support::{Machine, Run, Runnable, clexplore, saved_machine};

fn doctor(input: impl ToString) -> Run {
    clexplore(&["doctor", "-"]).run_with_input(input.to_string())
}

/// clinfo's report of one device, with lines before it and among the device's answers.
fn report(before: &str, within: &str) -> String {
    format!(
        "{before}
Number of platforms                               1
  Platform Name                                   Clover

  Platform Name                                   Clover
Number of devices                                 1
  Device Name                                     Radeon (navi10, LLVM 15.0.7)
  Device Vendor                                   AMD
{within}
"
    )
}

#[test]
fn a_foreign_report_says_what_could_not_be_checked() {
    let run = doctor("Number of platforms                               0\n");
    run.exits(1)
        .prints("error[no-usable-device]")
        .prints("Not checked")
        .prints("no host facts");
    doctor(report("", ""))
        .exits(0)
        .prints("All clear as far as checked: 1 usable device.");
}

#[test]
fn clinfos_build_log_is_read() {
    let log = "\
=== CL_PROGRAM_BUILD_LOG ===
fatal error: cannot open file '/usr/lib/clc/gfx1010-amdgcn-mesa-mesa3d.bc': No such file or directory
  Preferred work group size multiple (kernel)     <getWGsizes:1504: create kernel : error -46>";
    let run = doctor(report("", log))
        .exits(1)
        .prints("passed on 0 of 1 device")
        .prints("0 usable devices.");
    run.prints("error[clover-no-libclc]")
        .prints("sudo apt install libclc-15")
        .prints("sudo pacman -S libclc");
}

#[test]
fn a_report_that_ends_in_a_crash_is_no_all_clear() {
    for line in [
        "Memory access fault by GPU node-1 on address 0x1000.",
        "Aborted",
        "Segmentation fault (core dumped)",
        "zsh: bus error  clinfo",
        "LLVM ERROR: inconsistency in registered CommandLine options",
    ] {
        let run = doctor(report("", line))
            .exits(1)
            .prints("error[driver-fault]")
            .prints("0 usable devices.");
        run.prints(&line.replace("  ", " "))
            .prints("✗ Drivers: see the findings");
    }
    doctor(
        ": CommandLine Error: Option 'h' registered more than once!\nAborted\n".to_owned()
            + &report("", ""),
    )
    .exits(1);
}

#[test]
fn the_dynamic_linkers_complaints_are_quoted_once() {
    let gone =
        "dlerror: /opt/old/libold.so: cannot open shared object file: No such file or directory";
    let run = doctor(report(&format!("{gone}\n{gone}"), ""))
        .exits(0)
        .prints("warning[library-missing]")
        .prints(gone);
    run.prints("Culprit: /opt/old/libold.so")
        .prints("1 warning;");
    let refused = "dlerror: libnew.so: undefined symbol: fresh";
    doctor(report(refused, ""))
        .exits(0)
        .prints("warning[library-not-loaded]")
        .prints(refused);
}

#[test]
fn a_device_without_a_compiler_is_a_note() {
    let lines = "  Compiler Available                              No
  Preferred work group size multiple              <getWGsizes:498: build program : error -3>";
    doctor(report("", lines))
        .exits(0)
        .prints("[no-compiler]")
        .prints("1 usable device.");
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs a loader")]
fn a_file_without_trials_says_so_and_guesses_no_fix() {
    let machine = Machine::new().with_mock("idle", "devices=0");
    let mut saved = machine.clexplore(&["save", "-"]).run().json();
    saved["trials"] = json!([]);
    let run = doctor(&saved)
        .exits(1)
        .prints("Not checked")
        .prints("no trials were made");
    run.prints("clexplore doctor").omits("install PoCL");

    let mut saved = saved_machine();
    (saved["trials"], saved["platforms"]) = (json!([]), json!([]));
    doctor(saved)
        .exits(1)
        .prints("a setting that hides the GPU is not ruled out");
}

#[test]
fn an_empty_platform_is_a_warning_only_when_it_comes_first() {
    let mut saved = saved_machine();
    saved["host"] = json!({});
    saved["trials"] = json!([]);
    let emptied = |index: usize| {
        let mut saved = saved.clone();
        saved["platforms"][index]["devices"] = json!([]);
        doctor(saved).exits(0)
    };
    emptied(0).prints("warning[empty-platform]: The first platform");
    emptied(1).omits("warning[");
}

#[test]
fn a_snapshot_with_huge_lists_gets_a_report_of_bounded_size() {
    let mut saved = saved_machine();
    let gpu = |number: u16| json!({"address": number.to_string(), "vendor_id": 0x1002, "device_id": 0x7000 + number, "kernel_driver": "amdgpu"});
    let node = |number| json!({"path": format!("/dev/dri/renderD{number}"), "access": "denied", "gpu": format!("{number}")});
    saved["host"]["gpus"] = (0..5000).map(gpu).collect();
    saved["host"]["nodes"] = (0..5000).map(node).collect();
    let run = doctor(saved).prints("usable device");
    assert!(run.stdout.len() < 50_000);
}

#[test]
fn a_further_fix_is_an_alternative_or_a_next_step() {
    let mut saved = saved_machine();
    saved["platforms"] = json!([]);
    saved["drivers"] = json!([]);
    saved["host"] = json!({
        "os": "linux",
        "distribution": {"name": "Fedora", "ids": ["fedora"]},
        "gpus": [{"address": "a", "vendor_id": 0x1002, "device_id": 0x744c, "kernel_driver": "amdgpu"}],
        "nodes": [{"path": "/dev/dri/renderD128", "access": "granted", "gpu": "a"}],
    });
    saved["loader"] = json!({});
    doctor(&saved)
        .prints("Fix: Install ROCm")
        .prints("Or: Install Mesa's rusticl");
    saved["host"]["gpus"][0]["kernel_driver"] = json!(null);
    doctor(&saved)
        .prints("Fix: Load the amdgpu module")
        .prints("Then: If it is loaded already");
}

#[test]
fn windows_is_told_of_a_restart_that_is_due_and_of_its_layers() {
    let mut saved = saved_machine();
    (saved["platforms"], saved["drivers"]) = (json!([]), json!([]));
    saved["trials"] = json!([]);
    saved["host"] = json!({
        "os": "windows",
        "display_adapters": [{"name": "GeForce", "vendor_id": 0x10de, "library": "nvopencl64.dll"}],
        "layers": [{"library": "trace.dll", "file": r"HKLM\SOFTWARE\Khronos\OpenCL\Layers"}],
    });
    let entry =
        json!({"registration": "key", "library": "nvopencl64.dll", "reason": "awaits_restart"});
    saved["loader"] = json!({"family": "khronos", "ignored_drivers": [entry]});
    doctor(&saved)
        .exits(1)
        .prints("Fix: Restart Windows.")
        .prints("1 error;");

    saved["joint_fault"] =
        json!({"stage": "load", "kind": "crashed", "detail": "access violation"});
    doctor(&saved).prints("Try without the layers, which are in every program: trace.dll");
}
