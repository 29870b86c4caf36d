//! Lines find their platform and device, whatever else the file holds or lacks.

use super::super::ForeignError;
use super::*;

const MACHINE: [&str; 4] = [
    "0 Acme Compute",
    "0:0 Anvil 9000",
    "1 Acme Legacy",
    "1:0 Mallet",
];

fn grep(text: &str, wanted: &str) -> String {
    text.split_inclusive('\n')
        .filter(|line| line.contains(wanted))
        .collect()
}

#[track_caller]
fn assert_warns(snapshot: &Snapshot, words: &str) {
    assert!(
        snapshot
            .warnings
            .iter()
            .any(|warning| warning.contains(words)),
        "{words}: {:?}",
        snapshot.warnings
    );
}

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
fn the_last_of_two_runs_is_read() {
    for sample in SAMPLES {
        let earlier = sample.replace("Anvil", "Hammer");
        let both = snapshot(&format!("{earlier}$ clinfo\n{sample}"));
        assert_eq!(both.platforms, snapshot(sample).platforms);
        assert_warns(&both, "2 runs");
    }
    let headless = HUMAN.split_once('\n').unwrap().1;
    assert_eq!(outline(&snapshot(&headless.repeat(2))), MACHINE);
}

#[test]
fn mingled_hosts_are_separate_runs() {
    let both = each_line(HUMAN, |_, line| {
        format!("alpha: {}\nbeta: {line}", line.replace("Anvil", "Hammer"))
    });
    assert_eq!(snapshot(&both).platforms, snapshot(HUMAN).platforms);
    assert_warns(&snapshot(&both), "2 runs");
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
        assert_warns(&found, "lacks its start");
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
    assert_eq!(
        snapshot(&text).warnings,
        ["platform 0 announces 3 device(s) and describes 2"]
    );
}

#[test]
fn another_programs_output_adds_no_device() {
    let other = "Agent 1\n  Name:     gfx000\n  Device Type:     GPU\n  Profile:     BASE\nDriver version:   5\n";
    for text in [
        format!("{other}{AMD}"),
        format!("{AMD}{other}"),
        format!("{other}{HUMAN}Driver Version   5\n"),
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
        "",
        "Device Name is what I looked for.\nNumber of platforms should be 2.\nMax compute units were too few.\n",
        "Name: numpy\nVersion: 2.1.0\nVendor: nobody\n",
        "#define CL_PLATFORM_NAME      0x0902\n#define CL_PLATFORM_VENDOR    0x0903\n#define CL_DEVICE_NAME  0x102B\n",
        "CL_DEVICE_NAME: the name\nCL_DEVICE_TYPE: the type\nCL_DEVICE_VENDOR: who made it\n",
        "0: eggs\n1: milk\n2: flour\n",
        r#"{ "name": "app", "platforms": ["linux", "macos"], "devices": [{ "id": 1 }] }"#,
        r#"{ "name": "app", "platforms": [] }"#,
    ] {
        assert_eq!(read(text), Err(ForeignError::Unrecognized), "{text}");
    }
}
