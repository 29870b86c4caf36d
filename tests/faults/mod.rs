//! A mock driver with each kind of fault, loaded through the real loader beside PoCL.

mod blame;
mod crashes_and_hangs;
mod environment;
mod lifetime;
mod log;
mod replies;
mod slowness;

use serde_json::{Value, json};

use crate::support::{Machine, RealDriver, Run, Runnable, Terminal};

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
    let drivers = snapshot["drivers"].as_array().expect("a list of drivers");
    let is_registered_there =
        |driver: &&Value| driver["registration"].as_str().unwrap().ends_with(file);
    drivers
        .iter()
        .find(is_registered_there)
        .expect("the driver is listed")
}

/// Checks that PoCL is whole and that `warning` is shown, in text, in JSON and in the explorer.
/// An empty `warning` means that there must be none. Returns the JSON.
fn survives(machine: &Machine, warning: &str) -> Value {
    // The three run side by side, so that they wait for a timeout only once.
    let command = machine.clexplore(&["--timeout", TIMEOUT, "-d", "cpu"]);
    let mut explorer = Terminal::start(&command, 200, 50);
    let (text, json) = std::thread::scope(|scope| {
        let text = scope.spawn(|| show_deep(machine, "text"));
        let json = show_deep(machine, "json");
        (text.join().unwrap(), json)
    });

    let text = text
        .prints("Portable Computing Language")
        .prints("Kernel's size multiple")
        .omits("mock noise");
    for run in [&text, &json] {
        assert!(!run.stdout.contains(['\x1b', '\x07', '\u{9b}']), "{run:?}");
    }
    assert_eq!(
        text.stderr.contains("warning"),
        !warning.is_empty(),
        "{text:?}"
    );
    text.says(warning);

    explorer.sees("CPU").loses("probing…").sees("Compute units");
    explorer.sees(warning.split(':').next().unwrap_or_default());
    assert!(explorer.press("q").ends().success());

    let snapshot = json.json();
    assert_pocl_is_whole(&snapshot);
    snapshot
}

fn show_deep(machine: &Machine, format: &str) -> Run {
    let arguments = ["show", "--deep", "--timeout", TIMEOUT, "--format", format];
    machine.clexplore(&arguments).run().exits(0)
}

fn assert_pocl_is_whole(snapshot: &Value) {
    let pocl = platform(snapshot, "Portable Computing Language").expect("PoCL is listed");
    let device = &pocl["devices"][0];
    assert_eq!(
        device["attributes"]["CL_DEVICE_TYPE"],
        json!(["CL_DEVICE_TYPE_CPU"])
    );
    assert!(device["not_recorded"].is_null(), "{device}");
    assert!(device["image_formats"].is_array(), "{device}");
    assert_eq!(driver(snapshot, "pocl.icd")["status"], "ok");
}
