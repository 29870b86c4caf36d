use serde_json::{Value as Json, json};

use super::Redactor;

/// A snapshot with this host, this build log and these attributes, redacted.
fn redacted(host: Json, log: &str, attributes: Json) -> Json {
    let device = json!({"index": 0, "attributes": attributes, "self_test": {"stage": "build_kernel", "log": log}});
    let snapshot =
        json!({"host": host, "platforms": [{"index": 0, "attributes": {}, "devices": [device]}]});
    redact(snapshot)
}

fn redact(snapshot: Json) -> Json {
    let snapshot = serde_json::from_value(snapshot).unwrap();
    let redacted = Redactor::default().redact_snapshot(&snapshot);
    serde_json::to_value(redacted.snapshot).unwrap()
}

#[track_caller]
fn assert_gone(snapshot: &Json, names: &[&str]) {
    let text = snapshot.to_string().to_lowercase();
    for name in names {
        assert!(!text.contains(name), "{name} is in {text}");
    }
}

fn log_of(snapshot: &Json) -> &str {
    snapshot["platforms"][0]["devices"][0]["self_test"]["log"]
        .as_str()
        .unwrap()
}

#[test]
fn names_and_home_paths_go_wherever_they_stand() {
    let host =
        json!({"name": "orion7.lab.example", "user": "mwalker", "home": "/nfs/people/m/mwalker/"});
    let log = r"/nfs/people/m/mwalker/.cache /tmp/pocl-mwalker_1 on orion7.lab.example (orion7) C:\Users\Jo.Smith\x";
    let snapshot = redacted(host, log, json!({"CL_DEVICE_NAME": "remote orion7"}));
    assert_eq!(
        log_of(&snapshot),
        r"/home/user/.cache /tmp/pocl-user_1 on host (host) C:\Users\user\x"
    );
    assert!(!snapshot.to_string().contains("orion7") && !snapshot.to_string().contains("mwalker"));
}

#[test]
fn a_name_that_is_a_word_goes_only_where_it_is_a_name() {
    for (user, home) in [
        ("root", "/root"),
        ("pi", "/home/pi"),
        ("nvidia", "/home/nvidia"),
    ] {
        let innocent =
            "square root of pi on the gpu, /usr/lib/nvidia/root/spir, libnvidia-opencl.so";
        let log = format!("{innocent} {home}/.cache {user}@gpu:~$ user {user}");
        let snapshot = redacted(
            json!({"name": "gpu", "user": user, "home": home}),
            &log,
            json!({}),
        );
        assert_eq!(
            log_of(&snapshot),
            format!("{innocent} /home/user/.cache user@host:~$ user user")
        );
    }
}

#[test]
fn a_name_never_damages_the_format() {
    let attributes = json!({"CL_DEVICE_EXTENSIONS": ["cl_khr_3d_image_writes"], "CL_DEVICE_NUMERIC_VERSION": "3.0.0"});
    for name in ["image", "3.0.0", "build_kernel", "clexplore"] {
        let snapshot = redacted(
            json!({"name": name, "user": name}),
            "log",
            attributes.clone(),
        );
        assert_eq!(
            snapshot["platforms"][0]["devices"][0]["attributes"],
            attributes
        );
    }
}

#[test]
fn a_report_without_host_facts_gives_its_names_away_itself() {
    let snapshot = redacted(
        Json::Null,
        "[mwalker@orion7 src]$ clinfo; orion7 says mwalker",
        json!({}),
    );
    assert_eq!(log_of(&snapshot), "[user@host src]$ clinfo; host says user");
}

#[test]
fn identifiers_are_numbered_in_all_their_forms() {
    let (uuid, luid) = ("8a3f2c1d-77aa-4b2e-9c01-5d6e7f809a1b", "1f2e-3d4c5b6a7988");
    let host = json!({"variables": {"CUDA_VISIBLE_DEVICES": format!("GPU-{uuid},GPU-beef1234")}});
    let attributes = json!({"CL_DEVICE_UUID_KHR": uuid, "CL_DEVICE_LUID_KHR": luid, "CL_DEVICE_LATER_SERIAL": "x"});
    let log = format!(
        "{} {luid} at 00007f0012345678",
        uuid.replace('-', "").to_uppercase()
    );
    let snapshot = redacted(host, &log, attributes);

    let (uuid, luid) = ("00000000-0000-0000-0000-000000000002", "0000-000000000001");
    let expected = json!({"CL_DEVICE_UUID_KHR": uuid, "CL_DEVICE_LUID_KHR": luid});
    assert_eq!(
        snapshot["platforms"][0]["devices"][0]["attributes"],
        expected
    );
    assert_eq!(
        snapshot["host"]["variables"]["CUDA_VISIBLE_DEVICES"],
        format!("GPU-{uuid},GPU-00000003")
    );
    assert_eq!(
        log_of(&snapshot),
        format!("{} {luid} at 00007f0012345678", uuid.replace('-', ""))
    );
}

#[test]
fn a_name_goes_in_any_letter_case_and_from_inside_other_words() {
    let host = json!({"name": "Orion7", "user": "bob", "home": "/Users/JoséK"});
    let log = "ORION7 orion7b BOB bob2 libbob.so JOSÉK /USERS/JOSÉK/x Bobcat";
    let snapshot = redacted(host, log, json!({}));
    assert_eq!(
        log_of(&snapshot),
        "host hostb user user2 libuser.so user /home/user/x Bobcat"
    );
}

#[test]
fn a_short_name_leaves_a_products_name_alone() {
    let name = "RTX 4000 Ada/PCIe/SSE2";
    let host = json!({"name": "box", "user": "ada"});
    let snapshot = redacted(host, "Ada", json!({ "CL_DEVICE_NAME": name }));
    let attributes = &snapshot["platforms"][0]["devices"][0]["attributes"];
    assert_eq!(attributes["CL_DEVICE_NAME"], name);
    assert_eq!(log_of(&snapshot), "user");
}

#[test]
fn a_home_goes_wherever_it_is_and_whoever_ran_the_probe() {
    let root = json!({"name": "orion7", "user": "root", "home": "/root"});
    for host in [Json::Null, root] {
        for path in [
            "/data/people/jdoe77/sdk/libX.so",
            "/home/physics/jdoe77/libX.so",
            "/usr/home/jdoe77",
            "-I/gpfs/JDoe77/include",
            "LD_LIBRARY_PATH=/usr/lib:/scratch/jdoe77:/opt",
            "~jdoe77/lib",
            "../jdoe77/libX.so",
            "/usr/lib/../../u/jdoe77/libX.so",
            "/data/Mary Jdoe77 Smith/libX.so",
            r"D:\Profiles\jdoe77\x.dll",
            r"\\jdoe77-pc\share\x.dll",
        ] {
            assert_gone(&redacted(host.clone(), path, json!({})), &["jdoe77"]);
        }
    }
}

#[test]
fn usual_paths_and_a_linkers_words_stay_and_equal_paths_stay_equal() {
    let usual = "/opt/rocm-6.2.0/lib/libamdocl64.so /usr/lib/x86_64-linux-gnu/odd/libX.so.1 \
        memcpy@GLIBC_2.14 CPU@2.40GHz V@415.0 read/write";
    let log = format!("{usual} /a/first/x.so /a/second/x.so /a/first/y.so");
    assert_eq!(
        log_of(&redacted(Json::Null, &log, json!({}))),
        format!("{usual} /a/dir1/x.so /a/dir2/x.so /a/dir1/y.so")
    );
}

#[test]
fn without_host_facts_an_unknown_folders_name_goes_from_other_text_too() {
    let log = "/u/jdoe77/libjdoe77.so: JDOE77 may not";
    assert_gone(&redacted(Json::Null, log, json!({})), &["jdoe77"]);
}

#[test]
fn a_prompt_in_a_log_gives_its_names_away() {
    for prompt in [
        "mwalker@orion7 src %",
        "mwalker@orion7 /srv>",
        "┌──(mwalker㉿orion7)-[~]",
        "orion7:src mwalker$",
        "ssh mwalker@orion7.lab.example",
        "USER=mwalker HOSTNAME=orion7",
    ] {
        let log = format!("{prompt} clinfo\nMWalker on Orion7");
        let snapshot = redacted(Json::Null, &log, json!({}));
        assert_gone(&snapshot, &["mwalker", "orion7"]);
    }
}

#[test]
fn a_stray_line_stays_only_as_far_as_it_is_known_to_be_harmless() {
    let line = |label: &str, value: &str| json!({ "label": label, "value": value });
    let property = line("Local thread execution (Intel)", "Yes");
    let lines = json!([
        property,
        line("mark in ~ on gpu-01", ""),
        line("➜ mwalker", "orion7"),
        line("uid=1000(mwalker)", "gid=1000(mwalker)"),
        line("gpu-01: Segmentation fault (core dumped)", ""),
    ]);
    let device = json!({"index": 0, "attributes": {}, "extras": lines});
    let platform = json!({"index": 0, "attributes": {}, "devices": [device]});
    let snapshot = redact(json!({ "platforms": [platform], "extras": lines }));
    let crash = line("…: Segmentation fault (core dumped)", "");
    assert_eq!(snapshot["extras"], json!([crash]));
    assert_eq!(
        snapshot["platforms"][0]["devices"][0]["extras"],
        json!([property, crash])
    );
}

#[test]
fn a_field_of_any_name_is_searched_and_so_is_a_key_that_is_data() {
    let mut json =
        json!({"status": "a", "kind": ["b"], "new": {"/c": {"type": "d"}}, "stage": "load"});
    let mut texts = Vec::new();
    super::texts::visit(&mut json, &mut |_, text| texts.push(text.clone()));
    texts.sort();
    assert_eq!(texts, ["/c", "a", "b", "d"]);
}

#[test]
fn redacted_text_stays_as_it_is() {
    let mut redactor = Redactor::default();
    let once = redactor.redact_text("jo@box /u/jdoe77/x GPU-8a3f2c1d-77aa-4b2e-9c01-5d6e7f809a1b");
    assert_eq!(redactor.redact_text(&once), once);
}

#[test]
fn a_host_that_is_named_after_its_device_leaves_the_devices_name_alone() {
    for (host, name) in [
        ("h200", "NVIDIA H200"),
        ("h200.lab.example", "NVIDIA H200 NVL"),
        ("A100", "NVIDIA A100-SXM4-80GB"),
        ("tesla", "Tesla V100-PCIE-32GB"),
        ("gfx1030", "gfx1030"),
        ("skylake", "cpu-skylake-avx512-Intel(R) Xeon(R) Processor"),
    ] {
        let log = format!("{name} fails on host {host}");
        let snapshot = redacted(
            json!({"name": host, "user": "jo"}),
            &log,
            json!({ "CL_DEVICE_NAME": name }),
        );
        let attributes = &snapshot["platforms"][0]["devices"][0]["attributes"];
        assert_eq!(attributes["CL_DEVICE_NAME"], name);
        assert_eq!(log_of(&snapshot), format!("{name} fails on host host"));
    }
    for name in [
        "NVIDIA H200 (orion7)",
        "GPU on ORION7",
        "orion7-gpu0",
        "Orion7@Orion7",
    ] {
        let host = json!({"name": "orion7", "user": "jo"});
        assert_gone(
            &redacted(host, "", json!({ "CL_DEVICE_NAME": name })),
            &["orion7"],
        );
    }
}

#[test]
fn addresses_go_and_versions_stay() {
    let mut redactor = Redactor::default();
    for (text, expected) in [
        ("cannot reach 10.20.30.40.", "cannot reach ip-address."),
        (
            "tcp://8.8.4.4:1234 and 192.168.0.7-eth0",
            "tcp://ip-address:1234 and ip-address-eth0",
        ),
        (
            "[2001:db8::7]:80 fe80::1ff:fe23:4567:890a%eth0",
            "[ip-address]:80 ip-address%eth0",
        ),
        (
            "2001:db8:0:0:0:0:0:7: refused ::ffff:10.0.0.7",
            "ip-address: refused ip-address",
        ),
        (
            "aa:bb:cc:dd:ee:ff, AA-BB-CC-00-11-22",
            "mac-address, mac-address",
        ),
        (
            "mac=aabb.cc00.1122 enxaabbcc001122",
            "mac=mac-address mac-address",
        ),
    ] {
        assert_eq!(redactor.redact_text(text), expected);
    }
    let harmless = "Build 1.2.0.25, libX.so.1.2.0.4, 5.15.153.1-microsoft, 24.35.30872.22, 1.2.3.4.5, \
        0000:c3:00.0 at 10:00:07, llvm::cl::Option, add::face, k.cl:12:7: error, 127.0.0.1, ::1";
    assert_eq!(redactor.redact_text(harmless), harmless);

    let attributes =
        json!({"CL_DRIVER_VERSION": "10.2.0.25", "CL_DEVICE_VERSION": "OpenCL 1.2 at 8.8.4.4"});
    let snapshot = redacted(Json::Null, "", attributes);
    assert_eq!(
        snapshot["platforms"][0]["devices"][0]["attributes"],
        json!({"CL_DRIVER_VERSION": "10.2.0.25", "CL_DEVICE_VERSION": "OpenCL 1.2 at ip-address"})
    );
}
