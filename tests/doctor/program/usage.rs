//! What a program does with its devices is counted, and what goes wrong is found.

use serde_json::json;

use super::{LINKED, WATCH, app, app_named, assert_counts, findings, launches, watch};
use crate::doctor::loaders::under_nvidias_loader;
use crate::support::RealDriver::Pocl;
use crate::support::{Machine, Runnable};

fn pocl_with_app(options: &[&str]) -> Machine {
    let machine = Machine::new().with(Pocl);
    app(&machine, options);
    machine
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs PoCL")]
fn a_program_that_uses_its_device_is_told_so_also_from_a_saved_file() {
    let machine = pocl_with_app(&[]);
    findings(&machine, &["./app"]).has_no_problem();

    let arguments = [&WATCH[..], &["--save", "seen.json", "--", "./app"]].concat();
    let live = machine.clexplore(&arguments).run();
    let saved = machine.clexplore(&["doctor", "seen.json"]).run();
    assert_eq!(live.stdout, saved.stdout);
    live.prints("./app, which exited with status 0")
        .prints("listed 0:0 ")
        .prints("built 1 program, launched 37 kernels");
}

fn assert_each_way_to_a_loader_is_counted(machine: &Machine) {
    for options in [
        &[LINKED][..],
        &[LINKED, "-fno-plt", "-O2"],
        &[LINKED, "-DCALL=AS_NEXT"],
        &["-DCALL=BY_NAME"],
    ] {
        app_named(machine, "app", options);
        assert_counts(machine, &["./app"], 37);
    }
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs PoCL")]
fn calls_are_seen_however_the_program_gets_to_the_loader() {
    assert_each_way_to_a_loader_is_counted(&Machine::new().with(Pocl));
}

#[test]
#[cfg_attr(not(feature = "test-nvidia-loader"), ignore = "needs NVIDIA's loader")]
fn calls_are_seen_under_nvidias_loader() {
    assert_each_way_to_a_loader_is_counted(&under_nvidias_loader(Machine::new().with(Pocl)));
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs PoCL")]
fn threads_forks_daemons_and_children_are_counted_together() {
    for (statement, expected) in [
        (
            "pthread_t t; pthread_create(&t, 0, count, 0); pthread_join(t, 0)",
            74,
        ),
        ("if (fork()) wait(0)", 74),
        ("if (daemon(1, 1)) abort()", 37),
        ("for (int file = 3; file < 999; file++) close(file)", 37),
    ] {
        let machine = pocl_with_app(&[&format!("-DFIRST={statement}")]);
        assert_counts(&machine, &["./app"], expected);
    }
    let line = "./app; env nice ./app & wait; exec ./app";
    assert_counts(&pocl_with_app(&[]), &["sh", "-c", line], 111);
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs PoCL")]
fn counts_outlast_any_end_and_a_crash_is_an_error() {
    assert_counts(&pocl_with_app(&["-DLAST=_exit(0)"]), &["./app"], 37);
    let killed = pocl_with_app(&["-DLAST=raise(SIGKILL)"]);
    assert_counts(&killed, &["./app"], 37);

    let daemon = pocl_with_app(&["-DFIRST=if (daemon(1, 1)) return 0", "-DLAST=abort()"]);
    findings(&daemon, &["./app"])
        .only("error", "program-crashed")
        .has("summary", "SIGABRT");
    findings(
        &pocl_with_app(&["-DLAST=abort()"]),
        &["sh", "-c", "./app; exit"],
    )
    .only("error", "program-crashed")
    .has("summary", "SIGABRT");
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs PoCL")]
fn a_failed_build_comes_with_its_options_and_its_log() {
    let machine = pocl_with_app(&["-DOPTIONS=\"-DSTEP=misspelt\""]);
    findings(&machine, &["./app"])
        .only("error", "program-build-failed")
        .has("evidence", "-DSTEP=misspelt")
        .has("log", "undeclared identifier");
    let call = &watch(&machine, &["./app"]).json()["usage"]["failed_calls"][0];
    assert_eq!(
        [&call["function"], &call["error"], &call["count"]],
        [
            &json!("clBuildProgram"),
            &json!("CL_BUILD_PROGRAM_FAILURE"),
            &json!(1)
        ]
    );

    let retry = "-DWITH_PROGRAM=clBuildProgram(program, 0, 0, \"-DSTEP=misspelt\", 0, 0)";
    findings(&pocl_with_app(&[retry]), &["./app"]).only("note", "program-build-failed");
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs PoCL")]
fn a_refusal_comes_with_its_sizes_and_the_devices_limits() {
    findings(&pocl_with_app(&["-DGROUP=1000000"]), &["./app"])
        .only("error", "program-call-failed")
        .has("summary", "count_up")
        .has("evidence", "CL_INVALID_WORK_")
        .has("evidence", "in groups of 1000000")
        .has("evidence", "4096 work-items on this device");

    let too_much = "-DWITH_PROGRAM=clCreateBuffer(context, 0, 1UL << 40, 0, 0)";
    findings(&pocl_with_app(&[too_much]), &["./app"])
        .only("warning", "program-call-failed")
        .has("evidence", "CL_INVALID_BUFFER_SIZE")
        .has("evidence", "It asked for 1 TiB. The device allows");

    let machine = Machine::new().with_mock("mock", "");
    app(&machine, &[]);
    findings(&machine, &["./app"])
        .only("error", "program-call-failed")
        .has("summary", "refused a context on 0:0");
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs PoCL")]
fn a_context_that_a_program_only_tries_out_is_no_error() {
    let try_out = "-DLAST=clCreateContextFromType(0, TYPE, 0, \"data without a callback\", 0)";
    findings(&pocl_with_app(&[try_out]), &["./app"])
        .only("warning", "program-call-failed")
        .has("summary", "refused a context, and went on");
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs PoCL")]
fn a_program_that_takes_no_device_is_told_what_it_asked() {
    findings(&pocl_with_app(&["-DTYPE=4"]), &["./app"])
        .only("warning", "program-uses-no-device")
        .has("evidence", "CL_DEVICE_TYPE_GPU");

    let machine = Machine::new().with(Pocl);
    app_named(&machine, "hashcat", &[LINKED, "-DWITH_DEVICE=exit(3)"]);
    findings(&machine, &["./hashcat"])
        .only("error", "program-uses-no-device")
        .has("evidence", "CL_DEVICE_GLOBAL_MEM_SIZE (1 GiB)")
        .has("fix", "hashcat -I");
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs PoCL")]
fn a_gpu_that_is_left_for_a_processor_gets_a_note() {
    let machine = Machine::new().with(Pocl).with_mock("mock", "");
    let second = "-DWITH_DEVICE=object all[2]; clGetPlatformIDs(2, all, 0); \
                  clGetDeviceIDs(all[1], TYPE, 1, &device, 0)";
    app(&machine, &[second]);
    findings(&machine, &["./app"])
        .only("note", "program-passes-over-gpu")
        .has("evidence", "CL_DEVICE_GLOBAL_MEM_SIZE");
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs PoCL")]
fn a_driver_that_only_the_program_has_counts_as_its_device() {
    let machine = Machine::new();
    // It has its loader find a driver in a way that leaves no trace in its variables.
    let hide = "-DFIRST=setenv(\"OCL_ICD_VENDORS\", \"libpocl.so.2\", 1); \
                void *(*ask)(char *) = dlsym(RTLD_DEFAULT, \"clGetExtensionFunctionAddress\"); \
                ask(\"clNothing\"); setenv(\"OCL_ICD_VENDORS\", \"vendors\", 1)";
    app(&machine, &[hide]);
    let run = watch(&machine, &["./app"]);
    assert_eq!(launches(&run), 37);
    assert_eq!(run.exits(0).json()["usable_devices"], 1);
    findings(&machine, &["./app"]).has_no_problem();
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs PoCL")]
fn a_context_alone_is_no_all_clear() {
    let arguments = [&WATCH[..], &["--", "./app"]].concat();
    let machine = pocl_with_app(&["-DWITH_PROGRAM=exit(0)"]);
    let run = machine.clexplore(&arguments).run();
    run.prints("made 1 context, launched no kernel")
        .omits("All clear");

    findings(&pocl_with_app(&["-DWITH_PROGRAM=exit(1)"]), &["./app"])
        .only("error", "program-uses-no-device")
        .has("evidence", "built nothing there");
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs PoCL and clinfo")]
fn a_context_from_a_type_that_no_device_has_is_neither_counted_nor_a_failure() {
    let usage = &watch(&Machine::new().with(Pocl), &["clinfo"]).json()["usage"];
    assert_eq!(usage["devices"].as_array().unwrap().len(), 1, "{usage}");
    assert_eq!(usage["failed_calls"], json!([]));
}
