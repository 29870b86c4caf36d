//! Listings of `CL_NAME: value` are read with their units, whatever the order of their keys.

use serde_json::json;

use super::support::*;
use crate::catalog::query;
use crate::snapshot::Origin;

const KEYS: [&str; 4] = [
    "CL_DEVICE_NAME: Anvil §",
    "CL_DEVICE_MAX_COMPUTE_UNITS: §",
    "CL_DEVICE_VENDOR: Acme",
    "CL_DEVICE_GLOBAL_MEM_SIZE: §000000000",
];

#[test]
fn a_listing_in_the_style_of_a_vendors_sample_is_read() {
    let found = snapshot(LISTING);
    assert_eq!(found.origin, Origin::Listing);
    assert_eq!(found.warnings, [""; 0]);
    assert_eq!(
        outline(&found),
        ["0 Acme Compute", "0:0 Anvil 9000", "0:1 Mallet"]
    );
    let expected = json!({
        "CL_DEVICE_NAME": "Anvil 9000",
        "CL_DEVICE_TYPE": ["CL_DEVICE_TYPE_DEFAULT", "CL_DEVICE_TYPE_GPU"],
        "CL_DEVICE_MAX_COMPUTE_UNITS": 24,
        "CL_DEVICE_MAX_WORK_ITEM_SIZES": [1024, 512, 64],
        "CL_DEVICE_MAX_CLOCK_FREQUENCY": 1500,
        "CL_DEVICE_GLOBAL_MEM_SIZE": 8191_u64 << 20,
        "CL_DEVICE_ERROR_CORRECTION_SUPPORT": false,
        "CL_DEVICE_LOCAL_MEM_TYPE": "CL_LOCAL",
        "CL_DEVICE_QUEUE_ON_HOST_PROPERTIES": ["CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE", "CL_QUEUE_PROFILING_ENABLE"],
        "CL_DEVICE_IMAGE_SUPPORT": true,
        "CL_DEVICE_IMAGE2D_MAX_WIDTH": 16384,
        "CL_DEVICE_IMAGE2D_MAX_HEIGHT": 8192,
        "CL_DEVICE_EXTENSIONS": ["cl_khr_byte_addressable_store", "cl_nv_device_attribute_query", "cl_khr_fp64"],
        "CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV": 2,
        "CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV": 1,
        "CL_DEVICE_PREFERRED_VECTOR_WIDTH_CHAR": 16,
        "CL_DEVICE_PREFERRED_VECTOR_WIDTH_SHORT": 8,
        "CL_DEVICE_PREFERRED_VECTOR_WIDTH_INT": 4,
        "CL_DEVICE_PREFERRED_VECTOR_WIDTH_LONG": 2,
        "CL_DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT": 4,
        "CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE": 1,
    });
    assert_eq!(attributes(LISTING), expected);
}

#[test]
fn any_key_may_come_first() {
    let mut keys = KEYS;
    for _ in 0..keys.len() {
        keys.rotate_left(1);
        let device = keys.join("\n") + "\n";
        let text = device.replace('§', "1") + &device.replace('§', "2");
        let answers = answers(&snapshot(&text));
        assert_eq!(answers.len(), 8, "{text}");
        assert_eq!(answers["0:1 CL_DEVICE_NAME"], "Anvil 2");
        assert_eq!(answers["0:1 CL_DEVICE_MAX_COMPUTE_UNITS"], 2);
        assert_eq!(answers["0:0 CL_DEVICE_GLOBAL_MEM_SIZE"], 1_000_000_000);
    }
}

#[test]
fn a_paste_that_may_begin_within_a_device_gives_only_names() {
    let text =
        KEYS[1..].join("\n").replace('§', "1") + "\n" + &KEYS.join("\n").replace('§', "2") + "\n";
    assert_eq!(attributes(&text), json!({ "CL_DEVICE_NAME": "Anvil 2" }));
    assert_warns(&snapshot(&text), "lines 1 to 7 are not recorded");
}

#[test]
fn sizes_get_their_unit_and_their_margin() {
    let cases = [
        (": 767 MByte", Some(767 << 20), Some(1 << 20)),
        (": 1.5 GB", Some(3 << 29), Some(107_374_183)),
        (" (in MB): 512", Some(512 << 20), Some(1 << 20)),
        (" = 4,294,967,296", Some(1 << 32), None),
        (": 4294967296 bytes", Some(1 << 32), None),
        (
            ": 4095 MBytes (4294967040 bytes)",
            Some(4_294_967_040),
            None,
        ),
        (": 4095", None, None),
        (": 1,5 GB", None, None),
        (": 900 MHz", None, None),
    ];
    for (spelling, size, margin) in cases {
        let found = snapshot(&format!(
            "CL_DEVICE_MAX_COMPUTE_UNITS: 24\nCL_DEVICE_GLOBAL_MEM_SIZE{spelling}\n"
        ));
        let device = &found.platforms[0].devices[0];
        let id = query!("CL_DEVICE_GLOBAL_MEM_SIZE");
        assert_eq!(
            (device.number(id), device.rounding_margin(id)),
            (size, margin),
            "{spelling}"
        );
    }
}

#[test]
fn a_key_that_is_printed_twice_begins_no_device() {
    let with_widths = |second: u32| {
        format!(
            "CL_DEVICE_NAME: Anvil\nCL_DEVICE_MAX_SAMPLERS: 16\nCL_DEVICE_MAX_SAMPLERS: {second}\nCL_DEVICE_ADDRESS_BITS: 64\n"
        )
    };
    let agreeing = json!({ "CL_DEVICE_NAME": "Anvil", "CL_DEVICE_MAX_SAMPLERS": 16, "CL_DEVICE_ADDRESS_BITS": 64 });
    assert_eq!(attributes(&with_widths(16)), agreeing);
    assert_eq!(
        attributes(&with_widths(32)),
        json!({ "CL_DEVICE_NAME": "Anvil", "CL_DEVICE_ADDRESS_BITS": 64 })
    );
    assert_warns(
        &snapshot(&with_widths(32)),
        "line 3 gives CL_DEVICE_MAX_SAMPLERS a second value",
    );
}

#[test]
fn headings_notes_and_numbered_sizes_are_understood() {
    let text = "Available platforms: 1\nPlatform ID: 0\n\tCL_PLATFORM_NAME: Acme Compute\n\
                Device ID: 0\n[Device 0] CL_DEVICE_NAME: Anvil\n\
                CL_DEVICE_MAX_WORK_ITEM_SIZES[0]: 8\nCL_DEVICE_MAX_WORK_ITEM_SIZES[1]: 4\nCL_DEVICE_MAX_WORK_ITEM_SIZES[2]: 2\n\
                Device ID: 1\nCL_DEVICE_ADDRESS_BITS: 32\n[Device 1] CL_DEVICE_NAME: Mallet\n";
    assert_eq!(
        outline(&snapshot(text)),
        ["0 Acme Compute", "0:0 Anvil", "0:1 Mallet"]
    );
    assert_eq!(
        attributes(text),
        json!({ "CL_DEVICE_NAME": "Anvil", "CL_DEVICE_MAX_WORK_ITEM_SIZES": [8, 4, 2] })
    );
}

#[test]
fn devices_below_several_platforms_belong_to_none_of_them() {
    let text = "CL_PLATFORM_NAME: Acme\nCL_PLATFORM_NAME: Zenith\nCL_DEVICE_NAME: Anvil\nCL_DEVICE_ADDRESS_BITS: 64\n";
    let found = snapshot(text);
    assert_eq!(found.devices().next().unwrap().platform.name(), None);
}

#[test]
fn a_note_on_every_line_is_no_prefix() {
    let device = KEYS
        .map(|key| format!("[Platform 0] [Device §] {key}\n"))
        .concat();
    let found = snapshot(&(device.replace('§', "1") + &device.replace('§', "2")));
    assert_eq!(outline(&found), ["0 ?", "0:0 Anvil 1", "0:1 Anvil 2"]);
}

#[test]
fn a_platform_may_be_named_again_for_each_device() {
    let device = "CL_PLATFORM_PROFILE = FULL_PROFILE\nCL_PLATFORM_NAME = Acme\n".to_owned()
        + &KEYS.join("\n")
        + "\n";
    let [one, two] = ["1", "2"].map(|digit| device.replace('§', digit));
    for count in ["", "Number of platforms: 1\n"] {
        let found = snapshot(&format!("{count}{one}{two}"));
        assert_eq!(outline(&found), ["0 Acme", "0:0 Anvil 1", "0:1 Anvil 2"]);
        assert_eq!(found.warnings, [""; 0]);
    }
    let with_other = snapshot(&format!("{one}{two}{}", one.replace("= Acme", "= Zenith")));
    assert_eq!(outline(&with_other)[3..], ["1 Zenith", "1:0 Anvil 1"]);
    assert_warns(&snapshot(&one.repeat(2)), "may hold two runs");
}
