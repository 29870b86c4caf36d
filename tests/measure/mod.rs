//! `measure` and `save --measure`. These tests assert results and statuses, and never a speed.

mod faults;
mod properties;
mod real_drivers;
mod saved;

use serde_json::Value;

use crate::support::{Machine, RealDriver, Runnable};

/// Beside the other tests, a compiler can take far longer than the default allows.
const TIMEOUT: &str = "120";

/// PoCL with room for a buffer beyond any CPU's caches.
fn pocl() -> Machine {
    Machine::new()
        .with(RealDriver::Pocl)
        .env("POCL_MEMORY_LIMIT", "8")
}

/// The entry of each device.
#[track_caller]
fn measure(machine: &Machine, timeout: &str, exit_status: i32) -> Vec<Value> {
    let mut command = machine.clexplore(&["measure", "--json", "--timeout", timeout]);
    let json = command.run().exits(exit_status).json();
    json["measurements"].as_array().unwrap().clone()
}

/// The keys of the figures that are there.
fn figures(measurement: &Value) -> Vec<&str> {
    let values = measurement["values"].as_object().unwrap();
    assert_eq!(values.len(), 8, "{measurement}");
    let measured = values.iter().filter(|(_, value)| !value.is_null());
    measured
        .inspect(|(key, value)| assert!(value.as_f64().unwrap() > 0.0, "{key}"))
        .map(|(key, _)| key.as_str())
        .collect()
}

#[track_caller]
fn assert_has_no_figure(measurement: &Value, status: &str, detail: &str) {
    assert_eq!(measurement["status"], status, "{measurement}");
    assert!(
        measurement["detail"].as_str().unwrap().contains(detail),
        "{measurement}"
    );
    assert!(figures(measurement).is_empty(), "{measurement}");
    assert_eq!(measurement["bandwidth_by_size"], serde_json::json!([]));
}
