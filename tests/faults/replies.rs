//! Replies that are not what the specification promises.

use serde_json::{Value, json};

use super::{beside_pocl, mock_devices, survives};
use crate::support::{Runnable, Terminal};

fn device_with(fault: &str) -> Value {
    mock_devices(&survives(&beside_pocl(fault), ""))[0].clone()
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs PoCL")]
fn a_reply_of_the_wrong_size_is_a_failure_and_no_number() {
    for (fault, kind, detail) in [
        ("short", "bad_reply", "4 bytes, not 8"),
        ("empty", "no_value", "the reply is empty"),
        (
            "huge",
            "bad_reply",
            "it claims to be 1099511627776 bytes long",
        ),
    ] {
        let device = device_with(fault);
        assert_eq!(
            device["failures"]["CL_DEVICE_GLOBAL_MEM_SIZE"],
            json!({ "kind": kind, "detail": detail })
        );
        assert!(device["attributes"]["CL_DEVICE_GLOBAL_MEM_SIZE"].is_null());
    }
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs PoCL")]
fn a_string_ends_with_its_reply() {
    assert_eq!(
        device_with("unterminated")["attributes"]["CL_DEVICE_NAME"],
        "Mock GPU"
    );
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs PoCL")]
fn refused_queries_are_failures() {
    let device = device_with("refuses");
    assert_eq!(
        device["attributes"],
        json!({ "CL_DEVICE_NAME": "Mock GPU 0" })
    );
    assert_eq!(
        device["failures"]["CL_DEVICE_VERSION"],
        json!({ "kind": "error", "detail": "CL_INVALID_VALUE (-30)" })
    );
    // Whether this one was promised cannot be told.
    assert!(device["failures"]["CL_DEVICE_WARP_SIZE_NV"].is_null());
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs PoCL")]
fn unknown_bits_values_and_extensions_are_kept() {
    let attributes = &device_with("unknown-bits")["attributes"];
    assert_eq!(
        attributes["CL_DEVICE_SINGLE_FP_CONFIG"],
        json!(["CL_FP_INF_NAN", "CL_FP_ROUND_TO_NEAREST", "0x10000000000"])
    );
    assert_eq!(attributes["CL_DEVICE_LOCAL_MEM_TYPE"], "0x77");
    let machine = beside_pocl("unknown-bits");
    machine
        .clexplore(&["show"])
        .run()
        .prints("round to nearest, 0x10000000000")
        .prints("cl_mock_unheard_of yes");
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs PoCL")]
fn a_platform_without_devices_is_listed() {
    let machine = beside_pocl("devices=0");
    survives(&machine, "");
    machine
        .clexplore(&["list"])
        .run()
        .exits(0)
        .prints("1 Mock platform (no devices)");
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs PoCL")]
fn a_hostile_name_stays_text_everywhere() {
    let name = "=Mock \x1b[2J\x1b]0;title\x07\u{9b}\"quoted\"|\nline\u{fffd}";
    assert_eq!(
        device_with("nasty-name")["attributes"]["CL_DEVICE_NAME"],
        name
    );

    let machine = beside_pocl("nasty-name");
    let escaped = r#"=Mock \u{1b}[2J\u{1b}]0;title\u{7}\u{9b}"quoted"|\nline"#;
    let printing: [&[&str]; 9] = [
        &["list"],
        &["show"],
        &["-l"],
        &["--raw"],
        &["-pds"],
        &["get", "name"],
        &["check", "type=gpu"],
        &["diff", "-d0", "-d1"],
        &["doctor"],
    ];
    for arguments in printing {
        let run = machine.clexplore(arguments).run().prints(escaped);
        assert!(
            !run.stdout.contains(['\x1b', '\x07', '\u{9b}']),
            "{arguments:?}"
        );
    }
    machine
        .clexplore(&["show", "-d", "nothing"])
        .run()
        .says(escaped);
    machine
        .clexplore(&["show", "--format", "csv"])
        .run()
        .prints("\"'=Mock")
        .omits(",=Mock")
        .omits("\"=Mock");
    machine
        .clexplore(&["show", "--format", "markdown"])
        .run()
        .prints(r#""quoted"\|\\nline"#);

    let mut explorer = Terminal::start(&machine.clexplore(&[]), 200, 50);
    explorer.sees(escaped).press("yq").ends();
    assert!(!String::from_utf8_lossy(&explorer.output).contains("\x1b]0;"));
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs PoCL")]
fn a_custom_device_is_listed_once() {
    let snapshot = survives(&beside_pocl("custom"), "");
    let devices = mock_devices(&snapshot);
    assert_eq!(devices.len(), 1);
    assert_eq!(
        devices[0]["attributes"]["CL_DEVICE_TYPE"],
        json!(["CL_DEVICE_TYPE_CUSTOM"])
    );
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs PoCL")]
fn amds_free_memory_is_given_room_for_both_numbers() {
    let attributes = &device_with("free-memory")["attributes"];
    assert_eq!(
        attributes["CL_DEVICE_GLOBAL_FREE_MEMORY_AMD"],
        json!([4096, 1024])
    );
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs PoCL")]
fn alteras_temperature_is_signed_and_may_be_advertised_by_the_platform() {
    assert_eq!(
        device_with("altera")["attributes"]["CL_DEVICE_CORE_TEMPERATURE_ALTERA"],
        -5
    );
}
