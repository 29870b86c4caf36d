//! A program's own loader, libraries, variables and rights are found, and blamed where that is due.

use std::fs;
use std::process::Child;

use serde_json::{Value, json};

use super::{app, doctor, findings};
use crate::doctor::findings::{Findings, library};
use crate::doctor::loaders::under_nvidias_loader;
use crate::doctor::native;
use crate::support::RealDriver::{Pocl, Rusticl};
use crate::support::{Machine, Run, Runnable, clexplore, eventually, saved_machine};

fn wait_until_mapped(process: &Child, library: &str) {
    let maps = format!("/proc/{}/maps", process.id());
    eventually("the program has loaded the library", || {
        fs::read_to_string(&maps).unwrap().contains(library)
    });
}

/// PoCL, and a program `app` that brings a libstdc++ which is too old for it.
fn with_own_libstdcxx() -> (Machine, String) {
    let machine = Machine::new().with(Pocl);
    let library = native::old_libstdcxx(&machine);
    let wait = "-DLAST=if (getenv(\"WAIT\")) pause()";
    app(&machine, &[&library, "-Wl,-rpath,$ORIGIN/old", wait]);
    (machine, library)
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs a loader")]
fn drivers_that_load_slowly_are_not_missed() {
    let mut machine = Machine::new();
    for name in ["one", "two"] {
        let slow =
            "int usleep(int); __attribute__((constructor)) void load(void) { usleep(1500000); }";
        machine = machine.with_mock(name, "");
        let mock = library(&machine, name);
        let front = native::shared_library(&machine, &format!("slow-{name}.so"), slow, &[&mock]);
        machine = machine.register(&format!("{name}.icd"), front);
    }
    native::application(&machine, &[]);
    findings(&machine, &["./app"]).only("warning", "program-uses-no-device");
}

#[test]
#[cfg_attr(not(feature = "test-nvidia-loader"), ignore = "needs NVIDIA's loader")]
fn a_list_of_drivers_is_seen_whole_after_the_loader_has_split_it() {
    let machine = Machine::new().with_mock("one", "").with_mock("two", "");
    for registration in ["vendors/one.icd", "vendors/two.icd"] {
        fs::remove_file(machine.path(registration)).unwrap();
    }
    native::application(&machine, &[]);
    let list = format!("{}:{}", library(&machine, "one"), library(&machine, "two"));
    let machine = under_nvidias_loader(machine).env("OCL_ICD_FILENAMES", &list);

    let mut process = machine.command("./app", &["wait"]).spawn().unwrap();
    wait_until_mapped(&process, &library(&machine, "two"));
    let pid = process.id().to_string();
    let runs = [["--pid", &pid], ["--", "./app"]].map(|target| {
        let mut command = machine.clexplore(&["doctor", "--json", "--no-self-test"]);
        command.args(target).run()
    });
    process.kill().unwrap();
    process.wait().unwrap();
    for run in runs {
        assert_eq!(run.exits(0).json()["usable_devices"], 2);
    }
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs PoCL")]
fn a_programs_own_library_is_named_and_the_fix_works() {
    let (machine, library) = with_own_libstdcxx();
    doctor(&machine, &[]).has_no_problem();
    let finding = doctor(&machine, &["--", "./app"]).only("error", "library-shadowed");
    finding
        .has("culprit", &library)
        .is_cured_for(&machine, "--no-self-test -- ./app");
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs PoCL")]
fn a_running_process_gets_the_same_diagnosis() {
    let (machine, library) = with_own_libstdcxx();
    let mut process = machine
        .command("./app", &[])
        .env("WAIT", "1")
        .spawn()
        .unwrap();
    wait_until_mapped(&process, &library);

    let findings = doctor(&machine, &["--pid", &process.id().to_string()]);
    process.kill().unwrap();
    process.wait().unwrap();
    findings
        .only("error", "library-shadowed")
        .has("culprit", &library);
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs PoCL")]
fn a_launchers_variable_is_named() {
    for (assignment, code) in [
        ("POCL_DEVICES=none", "hidden-by-variable"),
        ("OCL_ICD_VENDORS=/no/such/folder", "vendors-folder"),
    ] {
        let script = format!("#!/bin/sh\nexport {assignment}\nexec ./app\n");
        let machine = Machine::new().with(Pocl).file("launcher", script);
        native::application(&machine, &[]);
        let finding = doctor(&machine, &["--", "sh", "launcher"]).only("error", code);
        finding.has("fix", "whatever starts it");
    }
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs a loader")]
fn a_program_that_asks_for_the_loader_by_a_wrong_name_is_told_so() {
    const SOURCE: &str = r#"
        void *dlopen(const char *, int);
        int main(void) { dlopen("/opt/none/libOpenCL.so", 2); }"#;
    let machine = Machine::new().with_mock("mock", "");
    native::compile(&machine, "app", SOURCE, &[]);
    doctor(&machine, &["--", "./app"])
        .only("error", "program-no-loader")
        .has("culprit", "/opt/none");
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs a loader")]
fn a_program_without_opencl_is_no_all_clear() {
    let machine = Machine::new().with_mock("mock", "");
    doctor(&machine, &["--", "true"]).only("warning", "program-no-opencl");
}

/// Diagnoses the saved machine with an H200, as if this had been seen of a program there.
fn with_saved_program(program: Value) -> Run {
    let mut saved = saved_machine();
    saved["host"]["program"] = program;
    clexplore(&["doctor", "-"]).run_with_input(saved.to_string())
}

#[test]
fn a_32_bit_program_is_told_that_it_needs_32_bit_libraries() {
    let without_drivers = json!({
        "other_word_size": 32,
        "failed_drivers": [{ "library": "libnvidia-opencl.so.1" }],
    });
    let run = with_saved_program(without_drivers).exits(1);
    run.prints("error[program-word-size]")
        .prints("0 usable devices");

    let without_loader = json!({
        "other_word_size": 32,
        "start_error": { "kind": "not_found", "file": "libOpenCL.so.1" },
    });
    with_saved_program(without_loader)
        .exits(1)
        .prints("apt install ocl-icd-libopencl1:i386");
}

#[test]
fn a_service_with_a_private_dev_is_told_where_to_change_that() {
    let service = json!({ "service": "worker.service", "absent_nodes": ["/dev/nvidiactl"] });
    let run = with_saved_program(service)
        .exits(1)
        .prints("error[program-no-access]");
    run.prints("PrivateDevices=no")
        .prints("systemctl edit worker.service");
}

#[test]
fn what_only_the_program_shows_has_its_own_codes() {
    let both = json!(["/lib/libpocl.so.2", "/lib/libnvidia-opencl.so.1"]);
    let gone = json!({ "kind": "not_found", "file": "libgone.so" });
    let killed = json!({ "kind": "killed", "signal": "SIGABRT" });
    for (program, title) in [
        (
            json!({ "start_error": gone }),
            "error[program-does-not-start]",
        ),
        (
            json!({ "drivers": [both[0]] }),
            "error[program-lacks-driver]",
        ),
        (
            json!({ "sandbox": "flatpak" }),
            "warning[program-sandboxed]",
        ),
        (
            json!({ "drivers": both, "replaced_drivers": [both[1]] }),
            "warning[program-outdated]",
        ),
        (
            json!({ "drivers": both, "state": killed }),
            "error[program-crashed]",
        ),
    ] {
        with_saved_program(program).prints(title);
    }
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs a loader")]
fn a_loss_without_a_known_cause_is_admitted() {
    let machine = Machine::new().with_mock("mock", "");
    native::application(&machine, &[]);
    let save = [
        "doctor",
        "--no-self-test",
        "--save",
        "seen.json",
        "--",
        "./app",
    ];
    machine.clexplore(&save).run();
    let mut seen = machine.command("cat", &["seen.json"]).run().json();
    let trials = seen["trials"].as_array_mut().unwrap();
    let without_program = trials
        .iter_mut()
        .find(|trial| trial["change"] == "without_program");
    let devices = without_program.unwrap()["devices"].as_array_mut().unwrap();
    devices.push(json!({ "name": "Another device" }));

    let run = clexplore(&["doctor", "-"]).run_with_input(seen.to_string());
    run.prints("[program-sees-less]").prints("Another device");
}

#[test]
fn a_missing_program_or_process_is_a_clear_error() {
    let run = clexplore(&["doctor", "--", "no-such-program"]).run();
    run.exits(2).says("cannot run no-such-program");
    let run = clexplore(&["doctor", "--pid", "4294967295"]).run();
    run.exits(2).says("no running process");
}

#[test]
fn a_report_after_the_dashes_is_still_read() {
    let machine = Machine::new().file("-saved.json", saved_machine());
    let run = machine.clexplore(&["doctor", "--", "-saved.json"]).run();
    run.exits(0).prints("H200");
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs Mesa")]
fn a_variable_that_only_the_shell_has_is_named() {
    let machine = Machine::new()
        .with(Rusticl)
        .env("RUSTICL_ENABLE", "llvmpipe");
    native::application(&machine, &[]);
    let mut service = machine.command("./app", &["wait"]);
    let mut process = service.env_remove("RUSTICL_ENABLE").spawn().unwrap();
    wait_until_mapped(&process, "libRusticl");

    let findings = doctor(&machine, &["--pid", &process.id().to_string()]);
    process.kill().unwrap();
    process.wait().unwrap();
    findings
        .only("error", "program-lacks-variable")
        .has("fix", "RUSTICL_ENABLE");
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs a loader")]
fn a_loader_that_is_too_old_is_named_for_a_program_and_for_its_plug_in() {
    const OLD_LOADER: &str = "int clGetPlatformIDs(void) { return -1001; }";
    const USER: &str =
        "int clSVMFree(void); int main(int count) { return count > 9 && clSVMFree(); }";
    const HOST: &str =
        r#"void *dlopen(const char *, int); int main(void) { dlopen("./plug.so", 2); }"#;
    let machine = Machine::new()
        .with_mock("mock", "")
        .file("versions", "OPENCL_1.0 { global: *; };");
    let as_loader = "-Wl,-soname,libOpenCL.so.1,--version-script=versions";
    let loader = native::shared_library(&machine, "sdk/libOpenCL.so.1", OLD_LOADER, &[as_loader]);
    let linked = ["-l:libOpenCL.so.1", "-Wl,-rpath,$ORIGIN/sdk"];
    native::compile(&machine, "app", USER, &linked);
    native::shared_library(&machine, "plug.so", USER, &linked);
    native::compile(&machine, "host", HOST, &[]);

    for program in ["./app", "./host"] {
        let finding = doctor(&machine, &["--", program]).only("error", "program-old-loader");
        finding
            .has("culprit", &loader)
            .has("evidence", "OPENCL_2.0")
            .has("fix", "LD_PRELOAD");
    }
}

#[test]
fn a_service_that_is_older_than_a_node_is_told_to_restart() {
    let service = json!({
    "drivers": ["/lib/libpocl.so.2", "/lib/libnvidia-opencl.so.1"],
    "later_nodes": ["/dev/nvidia-uvm"],
    });
    with_saved_program(service)
        .prints("warning[program-started-early]")
        .prints("/dev/nvidia-uvm");
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs PoCL")]
fn a_program_with_a_driver_of_its_own_gets_only_a_warning_whatever_the_systems_folder_has() {
    let machine = Machine::new().with_mock("idle", "devices=0");
    native::application(&machine, &[]);
    doctor(&machine, &["--save", "seen.json", "--", "./app"]);
    let saved = fs::read(machine.path("seen.json")).unwrap();
    let mut snapshot: Value = serde_json::from_slice(&saved).unwrap();
    let drivers = snapshot["host"]["program"]["drivers"].as_array_mut();
    drivers.unwrap().push(json!("/opt/app/libown.so"));
    // Of a running process, the calls are not known.
    snapshot["host"]["program"]["usage"].take();
    snapshot["host"]["program"]["wait_end"].take();

    let machine = machine.file("own.json", snapshot);
    Findings::of(&mut machine.clexplore(&["doctor", "--json", "own.json"]))
        .only("warning", "no-usable-device")
        .has("evidence", "libown.so");
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs a loader")]
fn a_program_that_cannot_start_is_found_behind_its_launcher() {
    let machine = Machine::new().with_mock("mock", "");
    let gone = native::shared_library(&machine, "libgone.so", "", &["-Wl,-soname,libgone.so"]);
    native::application(&machine, &[&gone]);
    for command in [&["./app"][..], &["sh", "-c", "./app; exit 5"]] {
        findings(&machine, command)
            .only("error", "program-does-not-start")
            .has("culprit", "libgone.so");
    }
}

#[test]
fn a_process_that_holds_no_node_of_its_gpu_is_never_all_clear() {
    let mut process = json!({
        "drivers": ["/lib/libpocl.so.2", "/lib/libnvidia-opencl.so.1"],
        "open_nodes": [],
        "security_label": "system_u:system_r:worker_t:s0",
    });
    with_saved_program(process.clone())
        .prints("warning[program-holds-no-gpu]")
        .prints("confined by the SELinux label system_u:system_r:worker_t:s0")
        .omits("All clear");

    process["open_nodes"] = json!(["/dev/nvidiactl"]);
    with_saved_program(process).omits("program-holds-no-gpu");
}

#[test]
fn a_program_that_an_earlier_release_traced_is_kept_whole() {
    let program = json!({
        "name": "app", "state": { "kind": "exited", "status": 0 }, "seen_through": "trace",
        "is_reproduced": true, "loader": "/lib/libOpenCL.so.1", "failed_loaders": [],
        "drivers": ["/lib/libpocl.so.2", "/lib/libnvidia-opencl.so.1"], "failed_drivers": [],
        "own_libraries": [], "replaced_drivers": [], "variables_are_known": false,
        "own_variables": [], "closed_nodes": [], "absent_nodes": [], "later_nodes": [],
    });
    let mut saved = saved_machine();
    saved["host"]["program"] = program.clone();
    let machine = Machine::new().file("old.json", saved);
    let mut command = machine.clexplore(&["doctor", "old.json", "--save", "new.json"]);
    command
        .run()
        .exits(0)
        .prints("whether the program uses a device");
    let again = machine.command("cat", &["new.json"]).run().json();
    assert_eq!(again["host"]["program"], program);
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs a loader")]
fn a_name_on_the_path_is_a_program_beside_a_file_of_that_name() {
    let machine = Machine::new()
        .with_mock("mock", "")
        .file("true", saved_machine());
    findings(&machine, &["true"]).only("warning", "program-no-opencl");
}
