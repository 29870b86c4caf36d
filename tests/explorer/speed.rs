//! Measured and estimated speeds, and the sensors of this machine. No test asserts a speed.

use serde_json::{Value, json};

use super::{desk, go_to_section, open_gpu, start};
use crate::support::keys::ENTER;
use crate::support::{Machine, RealDriver, Runnable, eventually, saved_machine};

/// The saved machine, with a measurement of its GPU.
fn measured(fp32_speed: f64) -> Value {
    let mut machine = saved_machine();
    machine["platforms"][0]["devices"][0]["measurement"] = json!({
        "status": "ok",
        "values": { "fp32_speed": fp32_speed, "fp64_speed": 3e13, "memory_bandwidth": 4.34e12 },
        "bandwidth_by_size": [
            { "bytes": 65536, "bytes_per_second": 2.8e13 },
            { "bytes": 268435456, "bytes_per_second": 4e12 },
        ],
    });
    machine
}

#[test]
fn a_report_has_an_estimate_and_neither_sensors_nor_a_way_to_measure() {
    let mut explorer = open_gpu(&desk(), 120, 36);
    explorer.sees("fp32 speed 66.9 TFLOPS estimated peak");
    assert!(!explorer.text().contains("Now ─"));
    explorer
        .press("m")
        .sees("Only this machine can be measured.");
    explorer
        .press("o")
        .sees("Estimated peak 66.9 TFLOPS unknown");
}

#[test]
fn saved_figures_stand_in_the_summary_and_in_a_chart() {
    let desk = Machine::new().file("h200.json", measured(6.52e13));
    let mut explorer = open_gpu(&desk, 80, 24);
    explorer.sees("━ 65.2 TFLOPS 97% of est. peak");
    explorer.sees("Bandwidth 4.34 TB/s");
    explorer.resize(120, 40).press("]").sees("▶ fp32 ━");
    explorer
        .sees("28.0 TB/s ┤████████ ")
        .sees("│████████ ████████");
    explorer.sees("64 KiB 256 MiB");
    assert!(
        explorer
            .copies("Y")
            .contains("| NVIDIA H200 | 256 MiB | 4.00 TB/s |")
    );
}

#[test]
fn a_low_figure_gets_its_remark() {
    let desk = Machine::new().file("h200.json", measured(1e13));
    let mut explorer = open_gpu(&desk, 120, 36);
    explorer.sees("10.0 TFLOPS ! see Speed");
    explorer
        .press("]")
        .sees("▶ Take care")
        .sees("of its estimated peak");
}

#[test]
fn a_shared_column_gives_the_range_of_its_figures_and_counts_those_without() {
    let desk = desk()
        .file("fast.json", measured(6.5e13))
        .file("slow.json", measured(4e13));
    let mut explorer = start(&desk, &["h200.json", "fast.json", "slow.json"], 200, 40);
    explorer.sees("3 × NVIDIA H200").sees("40.0 to 65.0 TFLOPS");
    explorer.sees("1 unknown");
    explorer.press("t").sees("▶ fast 0:0");
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs PoCL")]
fn m_measures_and_the_figures_outlive_a_new_probe_and_are_saved() {
    let machine = Machine::new().with(RealDriver::Pocl);
    let mut explorer = start(&machine, &["--timeout", "120"], 120, 36);
    explorer.sees("Bandwidth not measured").loses("probing…");
    explorer.press("m").sees("m measures again").sees("FLOPS");
    explorer.press("r").sees("testing…").loses("testing…");
    go_to_section(&mut explorer, "Speed").sees("Bandwidth by size of the data");

    explorer
        .press("s")
        .press(ENTER)
        .sees("Saved clexplore.json");
    let saved = machine
        .clexplore(&["--json", "clexplore.json"])
        .run()
        .json();
    assert_eq!(
        saved["platforms"][0]["devices"][0]["measurement"]["status"],
        "ok"
    );
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs a loader")]
fn a_driver_that_computes_wrongly_gets_no_figure() {
    let machine = Machine::new().with_mock("faulty", "runs");
    let mut explorer = start(&machine, &[], 120, 36);
    explorer.sees("Bandwidth not measured").loses("probing…");
    explorer
        .press("m")
        .sees("fp32 speed failed: ")
        .loses("Now ─");
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs PoCL")]
fn sensors_are_read_only_while_they_are_on_the_screen() {
    let machine = Machine::new().with(RealDriver::Pocl);
    let mut explorer = start(&machine, &[], 80, 24);
    explorer
        .sees("✓ the device works")
        .sees("Now ─")
        .loses("reading…");
    // The whole Summary fits beside them.
    explorer
        .sees("%")
        .sees("Memory in use")
        .sees("Images ✓ up to");
    assert_eq!(explorer.workers().len(), 1);
    explorer.press("e").loses("Now ─");
    eventually("the end of the worker", || explorer.workers().is_empty());
    explorer.press("g").sees("Now ─");
    eventually("a new worker", || explorer.workers().len() == 1);
}
