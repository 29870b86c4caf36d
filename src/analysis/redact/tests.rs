use serde_json::{Value as Json, json};

use super::redact;

/// A snapshot with this host, this build log and these attributes, redacted.
fn redacted(host: Json, log: &str, attributes: Json) -> Json {
    let device = json!({"index": 0, "attributes": attributes, "self_test": {"stage": "build_kernel", "log": log}});
    let snapshot =
        json!({"host": host, "platforms": [{"index": 0, "attributes": {}, "devices": [device]}]});
    serde_json::to_value(redact(&serde_json::from_value(snapshot).unwrap())).unwrap()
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
