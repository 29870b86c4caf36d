//! The analyses of many devices, on small made-up snapshots.

use std::path::Path;

use serde_json::json;

use super::*;
use crate::catalog::{QueryId, query};
use crate::command::hosts::{host_names, host_ranges};
use crate::snapshot::property::Tally;
use crate::snapshot::{Answer, Property, Snapshot, Value};

const MEMORY: QueryId = query!("CL_DEVICE_GLOBAL_MEM_SIZE");

/// A machine with one device, which is given as it stands in a file but for its index.
fn machine(mut device: serde_json::Value) -> Snapshot {
    device["index"] = 0.into();
    let file = json!({ "platforms": [{ "index": 0, "attributes": {}, "devices": [device] }] });
    serde_json::from_str(&file.to_string()).unwrap()
}

fn inventory_of(devices: impl IntoIterator<Item = serde_json::Value>) -> Inventory {
    let mut inventory = Inventory::default();
    for device in devices {
        inventory.add(&machine(device));
    }
    inventory
}

#[test]
fn each_kind_of_query_combines_in_its_own_way() {
    let version = |name, version| json!({ "name": name, "version": version });
    #[rustfmt::skip]
    let cases = [
        ("LOCAL_MEM_SIZE", json!([65536, 32768, 49152]), json!(32768), vec![1]),
        ("LOCAL_MEM_SIZE", json!([32768, 32768]), json!(32768), vec![0, 1]),
        ("MEM_BASE_ADDR_ALIGN", json!([1024, 4096, 2048]), json!(4096), vec![1]),
        ("MAX_WORK_ITEM_SIZES", json!([[1024, 1024, 64], [256, 256, 256], [512, 512, 512]]), json!([256, 256, 64]), vec![0, 1]),
        ("VERSION", json!(["OpenCL 3.0 CUDA", "OpenCL 1.2 Mesa 22.3"]), json!("OpenCL 1.2"), vec![1]),
        ("PROFILE", json!(["FULL_PROFILE", "EMBEDDED_PROFILE"]), json!("EMBEDDED_PROFILE"), vec![1]),
        ("IMAGE_SUPPORT", json!([true, false]), json!(false), vec![1]),
        ("KERNEL_EXEC_TIMEOUT_NV", json!([true, false]), json!(true), vec![0]),
        ("SINGLE_FP_CONFIG", json!([["CL_FP_DENORM", "CL_FP_FMA"], ["CL_FP_FMA"]]), json!(["CL_FP_FMA"]), vec![1]),
        ("SUB_GROUP_SIZES_INTEL", json!([[8, 16, 32], [16, 32]]), json!([16, 32]), vec![1]),
        ("COMMAND_BUFFER_REQUIRED_QUEUE_PROPERTIES_KHR", json!([[], ["CL_QUEUE_PROFILING_ENABLE"]]), json!(["CL_QUEUE_PROFILING_ENABLE"]), vec![1]),
        ("ILS_WITH_VERSION", json!([[version("SPIR-V", "1.0.0"), version("SPIR-V", "1.2.0")], [version("SPIR-V", "1.2.0")]]), json!([version("SPIR-V", "1.2.0")]), vec![1]),
        ("EXTENSIONS_WITH_VERSION", json!([[version("cl_a", "2.0.0")], [version("cl_a", "1.0.0")]]), json!([version("cl_a", "1.0.0")]), vec![1]),
        ("NAME", json!(["A", "B"]), json!(null), vec![]),
    ];
    for (name, values, expected, set_by) in cases {
        let name = format!("CL_DEVICE_{name}");
        let values = values.as_array().unwrap().iter();
        let inventory = inventory_of(values.map(|value| json!({ "attributes": { &name: value } })));
        let common = &CommonGround::of(&inventory).attributes[&Property::named(&name).unwrap()];
        assert_eq!(json!(common.value), expected, "{name}");
        assert_eq!(common.set_by, set_by, "{name}");
    }
}

#[test]
fn an_unknown_value_sets_no_limit_and_a_rounded_one_leaves_a_margin() {
    let inventory = inventory_of([
        json!({ "attributes": { "CL_DEVICE_GLOBAL_MEM_SIZE": 1000 } }),
        json!({ "attributes": {} }),
        json!({ "attributes": { "CL_DEVICE_GLOBAL_MEM_SIZE": 1010 }, "rounded": { "CL_DEVICE_GLOBAL_MEM_SIZE": 50 } }),
    ]);
    let memory = &CommonGround::of(&inventory).attributes[&MEMORY.into()];
    assert_eq!(memory.value, Some(Value::Number(1000)));
    assert_eq!((memory.margin, memory.unknown, memory.lack), (40, 1, 0));
}

#[test]
fn a_limit_that_one_device_does_not_support_cannot_be_relied_on() {
    let inventory = inventory_of([
        json!({ "attributes": { "CL_DEVICE_IMAGE_SUPPORT": true, "CL_DEVICE_IMAGE2D_MAX_WIDTH": 8192 } }),
        json!({ "attributes": { "CL_DEVICE_IMAGE_SUPPORT": false } }),
    ]);
    let common = CommonGround::of(&inventory);
    let width = &common.attributes[&query!("CL_DEVICE_IMAGE2D_MAX_WIDTH").into()];
    assert_eq!(width.value, None);
    assert_eq!(width.value_where_supported, Some(Value::Number(8192)));
    assert_eq!(width.set_by, [1]);
    assert_eq!(common.image_formats.lists, Some(Vec::new()));
}

#[test]
fn a_list_that_was_cut_short_proves_presence_and_never_absence() {
    let old = "OpenCL 1.2";
    let inventory = inventory_of([
        json!({ "attributes": { "CL_DEVICE_VERSION": old, "CL_DEVICE_EXTENSIONS": ["cl_khr_fp64"] } }),
        json!({ "attributes": { "CL_DEVICE_VERSION": old, "CL_DEVICE_EXTENSIONS": [] } }),
        json!({ "attributes": {}, "cut_short": { "CL_DEVICE_EXTENSIONS": ["cl_khr_fp16"] } }),
    ]);
    let common = CommonGround::of(&inventory);
    let holders = |have, lack, unknown| Tally {
        have,
        lack,
        unknown,
    };
    assert_eq!(common.extensions["cl_khr_fp64"], holders(1, 1, 1));
    assert_eq!(common.extensions["cl_khr_fp16"], holders(1, 2, 0));
    assert_eq!(common.features["__opencl_c_fp64"], holders(1, 1, 1));
    assert_eq!(
        *inventory.answer(2, Property::capability("cl_khr_fp64")),
        Answer::Unknown
    );
}

#[test]
fn devices_are_grouped_as_diff_would_group_them() {
    let card = |memory: u64, bus: u32| {
        json!({ "attributes": {
            "CL_DEVICE_NAME": "Card", "CL_DEVICE_GLOBAL_MEM_SIZE": memory, "CL_DEVICE_PCI_BUS_ID_NV": bus,
        } })
    };
    let mut rounded = card(1_100_000, 4);
    rounded["rounded"] = json!({ "CL_DEVICE_GLOBAL_MEM_SIZE": 100_000 });
    let inventory = inventory_of([
        card(1_000_000, 1),
        card(500_000, 2),
        card(1_000_900, 3),
        rounded,
    ]);
    let members: Vec<_> = inventory
        .groups()
        .into_iter()
        .map(|group| group.members)
        .collect();
    assert_eq!(members, [vec![0, 2, 3], vec![1]]);
}

#[test]
fn a_device_comes_back_as_it_was_added() {
    let saved = include_str!("../../tests/snapshots/version-1.json");
    let snapshot: Snapshot = serde_json::from_str(saved).unwrap();
    let mut inventory = Inventory::default();
    inventory.add(&snapshot);
    assert_eq!(inventory.len(), 2);
    for (number, at) in snapshot.devices().enumerate() {
        let rebuilt = inventory.device(number);
        assert_eq!(rebuilt.attributes, at.device.attributes);
        assert_eq!(rebuilt.failures, at.device.failures);
        assert_eq!(rebuilt.image_formats, at.device.image_formats);
    }
}

#[test]
fn host_names_fold_into_ranges() {
    for (names, expected) in [
        ("gpu102 gpu101 gpu103 gpu110 gpu101", "gpu[101-103,110]"),
        ("n9 n10 n11 login", "login, n[9-11]"),
        ("n08 n09 n10 n011", "n[08-10,011]"),
        ("r1-h200.lab r2-h200.lab r3-h200.lab", "r[1-3]-h200.lab"),
        ("r1n1 r1n2 r2n1 r2n2", "r1n[1-2], r2n[1-2]"),
        ("node node7", "node, node7"),
        ("é99999999999999999999 é1", "é[1,99999999999999999999]"),
    ] {
        assert_eq!(host_ranges(names.split(' ')), expected);
    }
}

#[test]
fn a_host_is_named_by_what_tells_its_file_from_the_others() {
    for (paths, expected) in [
        ("nodes/gpu1.json nodes/gpu2.lab", "gpu1 gpu2.lab"),
        ("/a/rack1/n1.txt /a/rack2/n2.txt", "rack1/n1 rack2/n2"),
        ("nodes/n1/clinfo.txt nodes/n2/clinfo.txt", "n1 n2"),
        ("n1.json n1.txt", "n1.json n1.txt"),
        ("/dev/fd/63 n1.json", "/dev/fd/63 n1"),
        ("nodes/n1.json", "n1"),
    ] {
        let paths: Vec<_> = paths.split(' ').map(Path::new).collect();
        assert_eq!(host_names(&paths).join(" "), expected);
    }
}
