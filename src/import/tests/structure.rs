//! Lines find their platform and device, whatever else the file holds or lacks.

use serde_json::json;

use super::support::*;
use crate::import::ReadError;

const MACHINE: [&str; 4] = [
    "0 Acme Compute",
    "0:0 Anvil 9000",
    "1 Acme Legacy",
    "1:0 Mallet",
];

#[test]
fn the_null_platform_adds_no_device() {
    assert_eq!(outline(&snapshot(HUMAN)), MACHINE);
    assert_eq!(outline(&snapshot(&grep(HUMAN, " Name"))), MACHINE);
    let section = "NULL platform behavior\nclCreateContextFromType(NULL, CL_DEVICE_TYPE_ALL)  CL_SUCCESS (1)\n\
                   CL_PLATFORM_NAME  Acme Compute\nCL_DEVICE_NAME  Anvil 9000\n[OCLICD/*]";
    assert_eq!(
        outline(&snapshot(&RAW.replacen("[OCLICD/*]", section, 1))),
        MACHINE
    );
}

#[test]
fn a_list_is_not_recorded_from_the_one_row_that_grep_leaves() {
    let found = attributes(&grep(HUMAN, "ersion"));
    assert_eq!(
        found,
        json!({ "CL_DEVICE_VERSION": "OpenCL 3.0", "CL_DEVICE_NUMERIC_VERSION": "3.0.0" })
    );
    let on_one_line = attributes(&grep(RAW, "ALL_VERSIONS"));
    assert_eq!(
        on_one_line["CL_DEVICE_OPENCL_C_ALL_VERSIONS"],
        attributes(RAW)["CL_DEVICE_OPENCL_C_ALL_VERSIONS"]
    );
}

#[test]
fn platforms_may_share_a_suffix() {
    assert_eq!(outline(&snapshot(RAW)), MACHINE);
    assert_eq!(outline(&snapshot(&grep(RAW, "_NAME"))), MACHINE);
    assert_eq!(
        outline(&snapshot(&grep(RAW, "CL_DEVICE_NAME"))),
        ["0 ?", "0:0 Anvil 9000", "1 ?", "1:0 Mallet"]
    );
}

#[test]
fn platforms_may_share_a_name_or_have_no_device() {
    let text = "Platform Name  A\nPlatform Name  A\nPlatform Name  B\n\
                Platform Name  A\nPlatform Name  A\nDevice Name  X\nDevice Name  X\nPlatform Name  B\n";
    assert_eq!(
        outline(&snapshot(text)),
        ["0 A", "1 A", "1:0 X", "1:1 X", "2 B"]
    );
}

#[test]
fn lists_are_read() {
    let human = "Platform #0: Acme Compute\n `-- Device #0: Anvil 9000\nPlatform #1: Acme Legacy\n +-- Device #0: Mallet\n";
    let raw = "0: Acme Compute\n0.0: Anvil 9000\n1: Acme Legacy\n1.0: Mallet\n";
    let json = r#"{ "platforms" : [ "Acme Compute", "Acme Legacy" ],
                    "devices" : [ { "online" : [ "Anvil 9000" ] }, { "online" : [ "Mallet" ] } ] }"#;
    for list in [human, raw, json].map(snapshot) {
        assert_eq!(
            (outline(&list), list.warnings),
            (MACHINE.map(String::from).into(), vec![])
        );
    }
}

#[test]
fn indexes_are_those_of_the_file() {
    assert_eq!(
        outline(&snapshot("[P3/4000000000] CL_DEVICE_NAME X\n")),
        ["3 ?", "3:4000000000 X"]
    );
    assert_eq!(
        outline(&snapshot("Platform #2: A\n `-- Device #1: X\n")),
        ["2 A", "2:1 X"]
    );
}

#[test]
fn offline_devices_are_not_the_machines() {
    let human = "Number of offine devices (AMD)   1\n  Device Name   Tongs\n\nNULL platform";
    let raw = "[ACME/*] #OFFDEVICES 2\n[ACME/0] CL_DEVICE_NAME Tongs\n[ACME/-1] CL_DEVICE_NAME Vise\n[OCLICD/*]";
    let json = r#"], "offline" : [ { "CL_DEVICE_NAME" : "Tongs" } ] } ], "icd"#;
    for text in [
        HUMAN.replace("NULL platform", human),
        RAW.replacen("[OCLICD/*]", raw, 1),
        JSON.replace("] } ], \"icd", json),
    ] {
        let found = snapshot(&text);
        assert_eq!(outline(&found), MACHINE);
        assert!(
            found.platforms[1]
                .extras
                .iter()
                .any(|extra| extra.value.contains("Tongs")),
            "{text}"
        );
    }
}

#[test]
fn no_platform_is_a_report() {
    for text in [
        "Number of platforms     0\n",
        "#PLATFORMS  0",
        "{ \"platforms\" : [ ] }",
        "Platform(s): 0\n",
    ] {
        let found = snapshot(text);
        assert_eq!(
            (found.platforms, found.warnings),
            (vec![], vec![]),
            "{text}"
        );
    }
}

#[test]
fn a_missing_start_gives_the_rest() {
    for sample in [HUMAN, RAW, AMD] {
        let start = sample[..sample.find("24\n").unwrap()].rfind('\n').unwrap();
        let found = snapshot(&sample[start..]);
        assert_eq!(found.devices().count(), 2);
        assert_eq!(
            attributes(&sample[start..])["CL_DEVICE_MAX_COMPUTE_UNITS"],
            24
        );
        assert_warns(&found, "start of the report is missing");
    }
    let within_list = &HUMAN[HUMAN.find("  Platform Version").unwrap()..];
    assert_eq!(
        snapshot(within_list).platforms[0].attributes.iter().count(),
        4,
        "a platform took the name of the next"
    );
    assert_eq!(outline(&snapshot(within_list)), MACHINE);
}

#[test]
fn a_missing_end_gives_what_there_is() {
    for sample in SAMPLES {
        let cut = &sample[..sample.find("8589934592").unwrap() + 4];
        assert_eq!(attributes(cut)["CL_DEVICE_GLOBAL_MEM_SIZE"], json!(null));
        assert_warns(&snapshot(cut), "cut off");
    }
}

#[test]
fn a_count_that_is_not_met_is_a_warning() {
    let text = AMD.replace("\t 2\n", "\t 3\n");
    assert_warns(
        &snapshot(&text),
        "platform 0 announces 3 device(s) and describes 2",
    );
}

#[test]
fn another_programs_output_adds_no_device() {
    let other = "Agent 1\n  Name:     gfx000\n  Device Type:     GPU\n  Profile:     BASE\n";
    for text in [
        format!("{other}{AMD}"),
        format!("{AMD}{other}"),
        format!("{other}{HUMAN}{other}"),
    ] {
        let found = snapshot(&text);
        assert_eq!(
            (found.devices().count(), found.warnings),
            (2, vec![]),
            "{text}"
        );
    }
}

#[test]
fn other_text_is_no_report() {
    for text in [
        "CL_DEVICE_NAME = 0x102B\nCL_DEVICE_VENDOR = 0x102C\nCL_DEVICE_MAX_COMPUTE_UNITS = 4098\n",
        "Device Name is what I looked for.\nNumber of platforms should be 2.\nMax compute units were too few.\n",
        "Name: numpy\nVersion: 2.1.0\nVendor: nobody\n",
        "#define CL_PLATFORM_NAME      0x0902\n#define CL_PLATFORM_VENDOR    0x0903\n#define CL_DEVICE_NAME  0x102B\n",
        "CL_DEVICE_NAME: the name\nCL_DEVICE_TYPE: the type\nCL_DEVICE_VENDOR: who made it\n",
        "0: eggs\n1: milk\n2: flour\n",
        r#"{ "name": "app", "platforms": ["linux", "macos"], "devices": [{ "id": 1 }] }"#,
        r#"{ "name": "app", "platforms": [] }"#,
    ] {
        assert!(matches!(read(text), Err(ReadError::NoReport)), "{text}");
    }
}

#[test]
fn short_outputs_are_found_amid_other_text() {
    let outputs = [
        (
            "Platform #0: Acme Compute\n `-- Device #0: Anvil 9000\n",
            "0 Acme Compute",
        ),
        ("0: Acme Compute\n0.0: Anvil 9000\n", "0 Acme Compute"),
        ("[ACME/0]  CL_DEVICE_NAME  Anvil 9000\n", "0 ?"),
    ];
    for (output, platform) in outputs {
        let text = format!(
            "It fails.\nSteps:\n1: build\n2: run\nI get this:\n{output}The log follows.\n3: crash\n"
        );
        assert_eq!(
            outline(&snapshot(&text)),
            [platform, "0:0 Anvil 9000"],
            "{text}"
        );
    }
    let without_devices =
        "It fails.\n$ clinfo -l\nPlatform #0: Acme Compute\nWhy?\nThanks.\nBye.\n";
    assert_eq!(outline(&snapshot(without_devices)), ["0 Acme Compute"]);
}

#[test]
fn a_property_of_some_platforms_does_not_say_which() {
    let text = "CL_PLATFORM_NAME  Acme Compute\nCL_PLATFORM_NAME  Zenith\n[ZEN/0]  CL_DEVICE_NAME  Mallet\n";
    assert_eq!(outline(&snapshot(text)), ["0 ?", "0:0 Mallet", "1 ?"]);
    assert_warns(&snapshot(text), "lines 1 to 2 are not recorded");
}

#[test]
fn a_stray_line_does_not_change_the_format() {
    let strays = [
        "Using Device 0:0 for the job",
        "Device 0:0 is busy",
        "CL_DEVICE_NAME: Hammer",
        r#"It says "format": "clexplore" at the top."#,
    ];
    for sample in SAMPLES {
        for stray in strays {
            let found = snapshot(&format!("{stray}\n{sample}"));
            assert_eq!(found.origin, snapshot(sample).origin);
            assert_eq!(answers(&found), answers(&snapshot(sample)), "{stray}");
        }
    }
}

#[test]
fn a_program_that_shares_some_labels_is_refused() {
    let devices = "Platform #0\n  Name:   Acme\n  Device #0\n    Name:   Anvil\n    Kind:   GPU\n    Vendor ID:   4660\n\
                   Driver version:   7.1\n    Max compute units:   24\n    Max work group size:   256\n";
    let platforms =
        "Number of platforms:   1\n  Index:   0\n  Profile:   FULL_PROFILE\n  Name:   Acme\n";
    let names = "Platform #0: Acme\n  Version: 1.2\n  Device #0: Anvil\n  Memory: 4 GB\n  Device #1: Mallet\n";
    let count = "Number of platforms: 2\n0) Acme\n1) Zenith\n";
    for text in [devices, platforms, names, count] {
        assert!(matches!(read(text), Err(ReadError::NoReport)), "{text}");
    }
}

#[test]
fn well_known_programs_are_named_with_the_command_to_ask_for() {
    let outputs = [
        (
            "darktable-cltest",
            "  0.0312 [opencl_init] found 1 platform\n[dt_opencl_device_init]\n   DEVICE:   0: 'Anvil'\n",
        ),
        (
            "hashcat -I",
            "OpenCL Platform ID #1\n  Vendor..: Acme\n  Backend Device ID #1\n    Name...........: Anvil\n",
        ),
        (
            "rocminfo",
            "HSA Agents\n==========\nAgent 1\n  Name:     gfx000\n  Device Type:     GPU\n",
        ),
    ];
    for (program, output) in outputs {
        let message = read(output).unwrap_err().to_string();
        assert!(
            message.contains(&format!("the output of `{program}`")),
            "{message}"
        );
        assert!(
            message.contains("ask for the output of `clinfo`"),
            "{message}"
        );
        assert_eq!(
            answers(&snapshot(&format!("{output}{HUMAN}"))),
            answers(&snapshot(HUMAN))
        );
    }
}

#[test]
fn labelled_lines_around_a_short_report_do_not_hide_it() {
    let text = "OS: Linux\nNumber of platforms   0\nGPU: Anvil 9000\n";
    assert_eq!(snapshot(text).platforms, []);
}

#[test]
fn a_label_of_both_platforms_and_devices_needs_a_heading_above_it() {
    let found = snapshot(&OCLINFO[OCLINFO.find("  OpenCL version").unwrap()..]);
    assert_eq!(outline(&found), ["0 ?", "0:0 Anvil 9000"]);
    assert_warns(&found, "lines 1 to 2 are not recorded");
}
