//! Saving, and reading our own format.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use serde_json::json;

use super::{desk, run};
use crate::support::{Runnable, attributes, saved_machine};

#[test]
fn a_version_1_file_opens_whole() {
    assert_eq!(
        run("clexplore show --json h200.json").exits(0).json(),
        saved_machine()
    );
}

#[test]
fn a_snapshot_survives_saving_and_pasting() {
    let text = serde_json::to_string_pretty(&saved_machine()).unwrap();
    let crlf = text.replace('\n', "\r\n");
    let utf16: Vec<u8> = format!("\u{feff}{crlf}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let pasted = format!(
        "Here it is:\n```json\n$ clexplore save -\nwarning: x\n{text}\n```\nThanks {{all}}"
    );
    let quoted: String = text.lines().map(|line| format!("> {line}\n")).collect();
    for input in [
        utf16,
        format!("\u{feff}{text}").into(),
        pasted.into(),
        quoted.into(),
    ] {
        assert_eq!(
            desk()
                .clexplore(&["--json", "-"])
                .run_with_input(input)
                .exits(0)
                .json(),
            saved_machine()
        );
    }
    run("cat h200.json <(echo) h200.json | clexplore list -")
        .exits(0)
        .says("holds 2 snapshots");
}

#[test]
fn keys_of_a_later_release_do_not_stop_the_reader() {
    let mut later = saved_machine();
    later["novelty"] = json!({ "a": [1] });
    attributes(&mut later, 0)["CL_DEVICE_FUTURE"] = json!([7]);
    let desk = desk().file("later.json", later);
    desk.clexplore(&["show", "later.json"])
        .run()
        .exits(0)
        .prints("CL_DEVICE_FUTURE [7]");
    assert_eq!(
        attributes(
            &mut desk.clexplore(&["--json", "later.json"]).run().json(),
            0
        )["CL_DEVICE_FUTURE"],
        json!([7])
    );
}

#[test]
fn names_of_a_later_release_read_as_unknown() {
    let mut later = saved_machine();
    let failure = json!({ "kind": "melted", "detail": "" });
    later["origin"] = json!("clinfo_4");
    later["loader"]["family"] = json!("new_loader");
    later["drivers"][0]["status"] = json!("asleep");
    later["drivers"][1]["error"] = json!("it is sealed");
    later["drivers"][1]["error_kind"] = json!("sealed");
    later["platforms"][0]["devices"][0]["self_test"] =
        json!({ "stage": "warm_up", "failure": failure });
    later["trials"] = json!([{ "change": "new_idea" }]);
    let desk = desk().file("later.json", later);

    let read = desk
        .clexplore(&["--json", "later.json"])
        .run()
        .exits(0)
        .json();
    for place in [
        "/origin",
        "/loader/family",
        "/drivers/0/status",
        "/drivers/1/error_kind",
        "/platforms/0/devices/0/self_test/stage",
        "/platforms/0/devices/0/self_test/failure/kind",
    ] {
        assert_eq!(read.pointer(place), Some(&json!("unknown")), "{place}");
    }
    // The format has always had this name for a trial of no known kind.
    assert_eq!(read["trials"][0]["change"], "other");
    desk.clexplore(&["show", "later.json"])
        .run()
        .exits(0)
        .prints("NVIDIA H200");
}

#[test]
fn a_run_is_picked_by_its_number() {
    let mut older = saved_machine();
    attributes(&mut older, 0)["CL_DEVICE_NAME"] = json!("Older GPU");
    let desk = desk().file("both.json", format!("{older}\n{}\n", saved_machine()));
    let list = |arguments: &[&str]| desk.clexplore(&["list", "both.json"]).args(arguments).run();
    list(&[])
        .exits(0)
        .prints("NVIDIA H200")
        .says("this is run 2");
    list(&["--run", "1"])
        .exits(0)
        .prints("Older GPU")
        .says("this is run 1");
    list(&["--run", "3"]).exits(2).says("the file holds 2 runs");
}

#[test]
fn not_recorded_is_told_from_does_not_apply() {
    let mut partial = saved_machine();
    attributes(&mut partial, 0)
        .as_object_mut()
        .unwrap()
        .remove("CL_DEVICE_WARP_SIZE_NV");
    let desk = desk().file("partial.json", partial);
    let read = desk.clexplore(&["--json", "partial.json"]).run().json();
    assert_eq!(
        read["platforms"][0]["devices"][0]["not_recorded"],
        json!(["CL_DEVICE_WARP_SIZE_NV"])
    );
    desk.clexplore(&["show", "--all", "partial.json"])
        .run()
        .prints("Warp size not recorded")
        .prints("Warp size not supported");
}

#[test]
fn an_unusable_file_gets_its_cause_within_a_gigabyte() {
    let mut long = saved_machine();
    attributes(&mut long, 0)["CL_DEVICE_NAME"] = "x".repeat(3 << 20).into();
    let desk = desk().file("long.json", long);
    let devices = r#"{ printf '{"format":"clexplore","version":1,"platforms":[{"index":0,"attributes":{},"devices":['; yes '{"index":0,"attributes":{}}' | head -240000 | paste -sd,; echo ']}]}'; }"#;
    let trials =
        r#"{ printf '{"format":"clexplore","version":1,"trials":['; yes {}, | head -1900000; }"#;
    for (input, cause) in [
        (
            r#"echo '{"format": "clexplore", "version": 2, "platforms": 7}'"#,
            "format version 2",
        ),
        (
            r#"echo '{"format": "clexplore", "platforms": [], "version": 12}'"#,
            "format version 12",
        ),
        ("head -c 9000 h200.json", "cut off"),
        (
            r#"sed 's/"CL_DEVICE_MAX_COMPUTE_UNITS":132/"CL_DEVICE_MAX_COMPUTE_UNITS":"x"/' h200.json"#,
            "CL_DEVICE_MAX_COMPUTE_UNITS",
        ),
        (devices, "more than 4096 devices"),
        (trials, "more than 500000 JSON objects"),
        ("clexplore show h200.json", "clexplore save FILE"),
        (
            "clexplore show --brief h200.json | sed 's/^/> /'",
            "clexplore save FILE",
        ),
        ("cat long.json", "bytes for one device, one platform"),
        ("true", "it is empty"),
        ("echo Dear diary", "not a report"),
        ("echo '[opencl_init] found 1 platform'", "darktable-cltest"),
        ("gzip -c h200.json", "not text"),
        ("yes", "larger than 64 MiB"),
    ] {
        desk.shell(&format!("ulimit -v 1000000; {input} | clexplore list -"))
            .run()
            .exits(2)
            .says(cause);
    }
    run("truncate -s 1T huge && clexplore huge")
        .exits(2)
        .says("larger than 64 MiB");
}

#[test]
fn a_failed_save_leaves_the_old_file_whole() {
    let desk = desk().file("old.json", "precious");
    desk.shell("trap '' XFSZ; ulimit -f 4; clexplore save --demo old.json")
        .run()
        .exits(2)
        .says("cannot write old.json");
    assert_eq!(
        fs::read_to_string(desk.path("old.json")).unwrap(),
        "precious"
    );
    assert_eq!(
        desk.shell("ls -A").run().stdout,
        "h200.json\nold.json\nvendors\n"
    );
    desk.clexplore(&["save", "--demo", "nowhere/new.json"])
        .run()
        .exits(2)
        .says("nowhere/new.json");
}

#[test]
fn a_save_keeps_modes_links_and_pipes() {
    let desk = desk().file("old.json", "");
    let line = "umask 022; chmod 640 old.json; ln -s old.json link; clexplore save --demo link; clexplore save --demo new.json";
    desk.shell(line).run().exits(0);
    let mode = |name| fs::metadata(desk.path(name)).unwrap().permissions().mode() & 0o777;
    assert_eq!((mode("old.json"), mode("new.json")), (0o640, 0o644));
    assert!(desk.path("link").is_symlink());
    let piped = desk
        .clexplore(&["save", "--demo", "/dev/stdout"])
        .run()
        .exits(0)
        .stdout;
    assert_eq!(piped, fs::read_to_string(desk.path("old.json")).unwrap());
}

#[test]
fn redaction_removes_what_identifies_a_machine() {
    let mut mine = saved_machine();
    attributes(&mut mine, 0)["CL_DEVICE_UUID_KHR"] = "8c2f64d1-77aa-4bde-9a31-5d0c3e1f2b90".into();
    mine["drivers"][0]["library"] = "/home/ada/cuda/libnvidia-opencl.so.1".into();
    let desk = desk().file("mine.json", mine);
    for line in [
        "clexplore save --redact --from mine.json -",
        "clexplore show --redact --format markdown mine.json",
    ] {
        desk.shell(line)
            .run()
            .exits(0)
            .omits("8c2f64d1")
            .omits("/ada")
            .prints("H200");
    }
}

#[test]
fn a_device_is_selected_by_any_name_that_the_screen_shows() {
    for selector in ["pocl", "'Intel Xeon Processor'", "'Portable Comp…'"] {
        let run = run(&format!(
            "clexplore get max-compute-units --demo -d {selector}"
        ));
        assert_eq!(run.exits(0).stdout, "16\n", "{selector}");
    }
}
