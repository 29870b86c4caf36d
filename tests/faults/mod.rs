//! A mock driver with each kind of fault, loaded through the real loader beside PoCL.

mod lifetime;
mod replies;

use serde_json::{Value, json};

use crate::support::{Machine, RealDriver, Runnable, Terminal};

/// Long enough for PoCL on a busy machine, since it also bounds the healthy driver.
const TIMEOUT: &str = "5";
const CLOCK: &str = "CL_DEVICE_MAX_CLOCK_FREQUENCY";

fn beside_pocl(faults: &str) -> Machine {
    Machine::new()
        .with(RealDriver::Pocl)
        .with_mock("faulty", faults)
}

fn platform<'a>(snapshot: &'a Value, name: &str) -> Option<&'a Value> {
    snapshot["platforms"]
        .as_array()?
        .iter()
        .find(|platform| platform["attributes"]["CL_PLATFORM_NAME"] == name)
}

fn mock_devices(snapshot: &Value) -> &[Value] {
    platform(snapshot, "Mock platform")
        .and_then(|platform| platform["devices"].as_array())
        .map_or(&[], Vec::as_slice)
}

fn driver<'a>(snapshot: &'a Value, file: &str) -> &'a Value {
    let is_it = |driver: &&Value| {
        driver["registration"]
            .as_str()
            .is_some_and(|path| path.ends_with(file))
    };
    snapshot["drivers"]
        .as_array()
        .and_then(|drivers| drivers.iter().find(is_it))
        .expect("the driver is listed")
}

/// Checks that PoCL is whole and `line` is shown, in text, in JSON and in the explorer. Returns the JSON.
fn survives(machine: &Machine, line: &str) -> Value {
    // Timeouts are waited for side by side.
    let mut explorer = Terminal::start(
        &machine.clexplore(&["--timeout", TIMEOUT, "-d", "cpu"]),
        200,
        50,
    );
    let show = |format| {
        machine
            .clexplore(&["show", "--deep", "--timeout", TIMEOUT, "--format", format])
            .run()
            .exits(0)
    };
    let (text, json) = std::thread::scope(|scope| {
        let text = scope.spawn(|| show("text"));
        let json = show("json");
        (text.join().unwrap(), json)
    });

    let text = text
        .prints("Portable Computing Language")
        .prints("Kernel's size multiple");
    assert!(
        !text.stdout.contains(['\x1b', '\x07', '\u{9b}']) && !text.stdout.contains("mock noise"),
        "{text:?}"
    );
    assert!(
        !json.stdout.contains(['\x1b', '\x07', '\u{9b}']),
        "{json:?}"
    );
    assert_eq!(
        text.stderr.contains("warning"),
        !line.is_empty(),
        "{text:?}"
    );
    text.says(line);
    explorer
        .sees("Portable Computing Language")
        .loses("probing…")
        .sees("Type CPU");
    explorer.sees(line.split(':').next().unwrap_or_default());
    assert!(explorer.press("q").ends().success());

    let snapshot = json.json();
    let pocl =
        &platform(&snapshot, "Portable Computing Language").expect("PoCL is listed")["devices"][0];
    assert_eq!(
        pocl["attributes"]["CL_DEVICE_TYPE"],
        json!(["CL_DEVICE_TYPE_CPU"])
    );
    assert!(
        pocl["not_recorded"].is_null() && pocl["image_formats"].is_array(),
        "{pocl}"
    );
    assert_eq!(driver(&snapshot, "pocl.icd")["status"], "ok");
    snapshot
}

/// A test of each fault that keeps the loader from listing any platform.
macro_rules! start_up_faults {
    ($($test:ident: $fault:literal => $status:literal, $stage:literal, $line:literal;)*) => {$(
        #[test]
        #[cfg_attr(not(feature = "test-drivers"), ignore = "needs PoCL")]
        fn $test() {
            let snapshot = survives(&beside_pocl($fault), concat!("faulty.icd ", $line));
            let culprit = driver(&snapshot, "faulty.icd");
            assert_eq!((&culprit["status"], &culprit["faults"][0]["stage"]), (&json!($status), &json!($stage)));
            assert_eq!(snapshot["indexes_inferred"], true);
            // What it answered before the fault is kept.
            assert_eq!(platform(&snapshot, "Mock platform").is_some(), $stage == "list_devices");
        }
    )*};
}

start_up_faults! {
    crash_while_loading: "crash-load" => "crashed", "load", "crashed: SIGSEGV while loading";
    hang_while_loading: "hang-load" => "timed_out", "load", "hung: no answer in 5 s while loading";
    exit_while_loading: "exit-load" => "exited", "load", "exited: exit status 0 while loading";
    crash_listing_platforms: "crash-platforms" => "crashed", "list_platforms", "crashed: SIGSEGV while listing platforms";
    hang_listing_platforms: "hang-platforms" => "timed_out", "list_platforms", "hung: no answer in 5 s while listing platforms";
    crash_listing_devices: "crash-devices" => "crashed", "list_devices", "crashed: SIGSEGV while listing devices";
    hang_listing_devices: "hang-devices" => "timed_out", "list_devices", "hung: no answer in 5 s while listing devices";
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs PoCL")]
fn crash_on_one_query_loses_only_that_value() {
    let snapshot = survives(
        &beside_pocl("crash-query"),
        &format!("faulty.icd crashed: SIGSEGV while answering {CLOCK}"),
    );
    let device = &mock_devices(&snapshot)[0];
    assert_eq!(
        device["failures"][CLOCK],
        json!({ "kind": "crashed", "detail": "SIGSEGV" })
    );
    assert!(device["attributes"][CLOCK].is_null() && device["not_recorded"].is_null());
    assert_eq!(
        device["attributes"]["CL_DEVICE_GLOBAL_MEM_SIZE"],
        8_u64 << 30
    );
    assert!(snapshot["indexes_inferred"].is_null());
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs PoCL")]
fn a_query_that_hangs_is_not_waited_for_on_each_of_256_devices() {
    let snapshot = survives(
        &beside_pocl("hang-query devices=256"),
        "faulty.icd hung: no answer in 5 s while answering",
    );
    let kinds: Vec<_> = mock_devices(&snapshot)
        .iter()
        .map(|device| &device["failures"][CLOCK]["kind"])
        .collect();
    assert_eq!(
        kinds,
        [["timed_out"; 2].as_slice(), &["skipped"; 254]].concat()
    );
    assert!(
        mock_devices(&snapshot)
            .iter()
            .all(|device| device["attributes"]["CL_DEVICE_GLOBAL_MEM_SIZE"].is_u64())
    );
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs PoCL")]
fn a_driver_that_hangs_or_crashes_on_every_query_is_given_up() {
    for (fault, line, most_faults) in [
        ("hang-queries", "faulty.icd hung", 3),
        ("crash-queries", "faulty.icd crashed", 24),
    ] {
        let snapshot = survives(&beside_pocl(fault), line);
        assert_eq!(
            driver(&snapshot, "faulty.icd")["faults"]
                .as_array()
                .unwrap()
                .len(),
            most_faults
        );
        assert_eq!(
            mock_devices(&snapshot)[0]["attributes"],
            json!({ "CL_DEVICE_NAME": "Mock GPU 0" })
        );
    }
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs PoCL")]
fn abort_on_creating_a_context_keeps_the_plain_values() {
    let snapshot = survives(
        &beside_pocl("abort-context"),
        "faulty.icd crashed: SIGABRT while creating a context",
    );
    assert_eq!(
        driver(&snapshot, "faulty.icd")["faults"][0]["output"],
        "mock: giving up"
    );
    let device = &mock_devices(&snapshot)[0];
    assert_eq!(device["attributes"][CLOCK], 1234);
    assert_eq!(device["image_formats_failure"]["detail"], "SIGABRT");
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs PoCL")]
fn harmless_faults_cost_nothing() {
    for fault in [
        "crash-exit",
        "hang-exit",
        "slow-load",
        "slow-query",
        "noisy",
    ] {
        let snapshot = survives(&beside_pocl(fault), "");
        assert_eq!(
            mock_devices(&snapshot)[0]["attributes"][CLOCK],
            1234,
            "{fault}"
        );
        assert!(snapshot["indexes_inferred"].is_null(), "{fault}");
    }
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs PoCL")]
fn a_driver_that_does_not_load_has_the_linkers_reason() {
    let machine = Machine::new()
        .with(RealDriver::Pocl)
        .register("gone.icd", "libgone.so\n");
    let snapshot = survives(
        &machine,
        "gone.icd did not load: libgone.so: cannot open shared object file",
    );
    assert_eq!(driver(&snapshot, "gone.icd")["status"], "not_loaded");
    machine
        .clexplore(&["list"])
        .run()
        .exits(0)
        .prints("✗ gone.icd did not load")
        .says("clexplore doctor");
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs PoCL and clinfo")]
fn indexes_are_those_that_an_application_sees() {
    let machine = beside_pocl("devices=256")
        .with_mock("bare", "devices=0")
        .with(RealDriver::Rusticl);
    let expected = machine.command("clinfo", &["-l"]).run().stdout;
    assert_eq!(machine.clexplore(&["-l"]).run().exits(0).stdout, expected);
    // With a driver that takes the loader down, they are those that it would see without that driver.
    assert_eq!(
        machine
            .with_mock("fatal", "crash-load")
            .clexplore(&["-l"])
            .run()
            .exits(0)
            .stdout,
        expected
    );
}
