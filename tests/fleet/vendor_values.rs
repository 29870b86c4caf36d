//! Vendors' queries whose values need more than the usual decoding.

use serde_json::json;

use super::{gpu_with, run_on};
use crate::support::{Machine, attributes};

#[test]
fn intels_ip_version_is_shown_by_its_own_fields_and_stored_as_before() {
    const NAME: &str = "CL_DEVICE_IP_VERSION_INTEL";
    // The first is an Arc A380, and the second is in the layout of older drivers.
    for (stored, meant) in [("12.224.5", "12.56.5"), ("0.192.1793", "12.7.1")] {
        let machine = Machine::new().file("arc.json", gpu_with(json!({ NAME: stored })));
        let shown = run_on(&machine, "clexplore get ip-version-intel -d gpu arc.json");
        assert_eq!(shown.stdout.trim(), meant);
        run_on(
            &machine,
            &format!("clexplore check --from arc.json ip-version-intel={meant}"),
        )
        .exits(0);
        let mut saved = run_on(&machine, "clexplore save - --from arc.json").json();
        assert_eq!(attributes(&mut saved, 0)[NAME], stored);
    }
}

#[test]
fn alteras_temperature_can_be_below_zero() {
    const NAME: &str = "CL_DEVICE_CORE_TEMPERATURE_ALTERA";
    let machine = Machine::new()
        .file(
            "signed.json",
            gpu_with(json!({ NAME: -5, "CL_DEVICE_EXTENSIONS": ["cl_altera_device_temperature"] })),
        )
        .file("unsigned.json", gpu_with(json!({ NAME: u32::MAX - 4 })));
    run_on(&machine, "clexplore --raw signed.json > raw.txt").exits(0);
    for file in ["signed.json", "unsigned.json", "raw.txt"] {
        run_on(&machine, &format!("clexplore show -d gpu {file}")).prints("Core temperature -5 °C");
        run_on(
            &machine,
            &format!("clexplore check --from {file} '{NAME}<0'"),
        )
        .exits(0);
    }
}

#[test]
fn arms_warp_count_and_register_allocations_depend_on_capability_bits() {
    let machine = Machine::new().file("mali.json", gpu_with(json!({
        "CL_DEVICE_EXTENSIONS": ["cl_arm_scheduling_controls"],
        "CL_DEVICE_SCHEDULING_CONTROLS_CAPABILITIES_ARM": ["CL_DEVICE_SCHEDULING_REGISTER_ALLOCATION_ARM"],
    })));
    let columns = "supported-register-allocations-arm,max-warp-count-arm";
    run_on(
        &machine,
        &format!("clexplore table mali.json -d gpu --columns {columns}"),
    )
    .prints("0:0 not recorded not supported");
}
