//! Each format's spellings become the values that a driver gives.

use serde_json::{Value as Json, json};

use super::support::*;
use crate::catalog::query;
use crate::import::formats::oclinfo::{Layout, write};
use crate::snapshot::{ErrorCode, Failure, Origin};

#[test]
fn each_format_is_told_from_its_content() {
    let origins = SAMPLES.map(|sample| snapshot(sample).origin);
    assert_eq!(
        origins,
        [
            Origin::Clinfo,
            Origin::ClinfoRaw,
            Origin::ClinfoJson,
            Origin::AmdClinfo,
            Origin::Oclinfo
        ]
    );
    for sample in SAMPLES {
        assert_eq!(snapshot(sample).warnings, [""; 0]);
    }
}

#[test]
fn the_three_formats_of_clinfo_agree() {
    let human = snapshot(HUMAN);
    for other in [RAW, JSON].map(snapshot) {
        assert_eq!(
            (&other.platforms, &other.loader),
            (&human.platforms, &human.loader)
        );
    }
    assert_eq!(
        json!(human.loader),
        json!({ "name": "Acme Loader", "opencl_version": "OpenCL 3.0" })
    );
    assert_eq!(human.platforms[0].devices[0].extras, []);
}

#[test]
fn values_are_typed() {
    let mut found = attributes(HUMAN);
    for name in ["CL_DEVICE_EXTENSIONS", "CL_DEVICE_EXTENSIONS_WITH_VERSION"] {
        let list = found.as_object_mut().unwrap().remove(name).unwrap();
        assert_eq!(list.as_array().unwrap().len(), 9);
    }
    let expected = json!({
        "CL_DEVICE_NAME": "Anvil 9000",
        "CL_DEVICE_VENDOR_ID": 0x1ac3,
        "CL_DEVICE_VERSION": "OpenCL 3.0",
        "CL_DEVICE_UUID_KHR": "00112233-4455-6677-8899-aabbccddeeff",
        "CL_DEVICE_LUID_VALID_KHR": false,
        "CL_DEVICE_NUMERIC_VERSION": "3.0.0",
        "CL_DEVICE_OPENCL_C_ALL_VERSIONS":
            [{ "name": "OpenCL C", "version": "1.2.0" }, { "name": "OpenCL C", "version": "3.0.0" }],
        "CL_DEVICE_TYPE": ["CL_DEVICE_TYPE_GPU"],
        "CL_DEVICE_PCI_BUS_INFO_KHR": "0000:c3:00.0",
        "CL_DEVICE_MAX_COMPUTE_UNITS": 24,
        "CL_DEVICE_MAX_CLOCK_FREQUENCY": 1500,
        "CL_DEVICE_PARTITION_PROPERTIES": [],
        "CL_DEVICE_PARTITION_AFFINITY_DOMAIN": [],
        "CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS": 3,
        "CL_DEVICE_MAX_WORK_ITEM_SIZES": [1024, 512, 64],
        "CL_DEVICE_PREFERRED_VECTOR_WIDTH_CHAR": 4,
        "CL_DEVICE_NATIVE_VECTOR_WIDTH_CHAR": 16,
        "CL_DEVICE_SINGLE_FP_CONFIG": ["CL_FP_DENORM", "CL_FP_INF_NAN", "CL_FP_ROUND_TO_NEAREST", "CL_FP_FMA"],
        "CL_DEVICE_ADDRESS_BITS": 64,
        "CL_DEVICE_ENDIAN_LITTLE": true,
        "CL_DEVICE_GLOBAL_MEM_SIZE": 8u64 << 30,
        "CL_DEVICE_ATOMIC_FENCE_CAPABILITIES": [
            "CL_DEVICE_ATOMIC_ORDER_RELAXED", "CL_DEVICE_ATOMIC_ORDER_ACQ_REL",
            "CL_DEVICE_ATOMIC_SCOPE_WORK_ITEM", "CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP",
        ],
        "CL_DEVICE_GLOBAL_MEM_CACHE_TYPE": "CL_READ_WRITE_CACHE",
        "CL_DEVICE_IMAGE_SUPPORT": true,
        "CL_DEVICE_IMAGE2D_MAX_WIDTH": 16384,
        "CL_DEVICE_IMAGE2D_MAX_HEIGHT": 8192,
    });
    assert_eq!(found, expected);
}

#[test]
fn an_error_is_a_failure() {
    let failures = &snapshot(HUMAN).platforms[0].devices[0].failures;
    assert_eq!(
        failures.iter().collect::<Vec<_>>(),
        [(
            query!("CL_DEVICE_SEMAPHORE_TYPES_KHR"),
            &Failure::error(ErrorCode(-30))
        )]
    );
}

#[test]
fn rarer_lines_of_clinfo_are_understood() {
    #[rustfmt::skip]
    let cases = [
        ("Device Topology (NV)   PCI-E, 0001:2b:03.1", "PCI_SLOT_ID_NV", json!(25)),
        ("Device Topology (NV)   PCI-E, 2b:03.1", "PCI_DOMAIN_ID_NV", json!(null)),
        ("Device Topology (AMD)   PCI-E, 0000:ffffffc1:00.0", "TOPOLOGY_AMD", json!("0000:c1:00.0")),
        ("Compute Capability (NV)   8.6", "COMPUTE_CAPABILITY_MINOR_NV", json!(6)),
        ("Available core IDs   0-2, 16", "COMPUTE_UNITS_BITFIELD_ARM", json!(0x1_0007)),
        ("Global free memory (AMD)   2048 (2MiB) 1024 (1024KiB)", "GLOBAL_FREE_MEMORY_AMD", json!([2048, 1024])),
        ("Alignment of base address   1024 bits (128 bytes)", "MEM_BASE_ADDR_ALIGN", json!(1024)),
        ("Max compute units   : 12", "MAX_COMPUTE_UNITS", json!(12)),
        ("Local memory syze per CU (AMD)   65536 (64KiB)", "LOCAL_MEM_SIZE_PER_COMPUTE_UNIT_AMD", json!(65536)),
        ("Motion Estimation accelerator version\t(Intel)   2", "ME_VERSION_INTEL", json!(2)),
        ("Max planar YUV image size   16384x16352 pixels", "PLANAR_YUV_MAX_HEIGHT_INTEL", json!(16352)),
        ("Device Type   GPU, Default, 0x100", "TYPE", json!(["CL_DEVICE_TYPE_DEFAULT", "CL_DEVICE_TYPE_GPU", "0x100"])),
        ("Supported partition types   equally, by <unknown> (0x7F)", "PARTITION_PROPERTIES",
            json!(["CL_DEVICE_PARTITION_EQUALLY", "0x7f"])),
        ("Simultaneous interops   GL WGL, D3D9 (KHR)", "SIMULTANEOUS_INTEROPS_INTEL",
            json!(["CL_GL_CONTEXT_KHR", "CL_WGL_HDC_KHR", "END_OF_SET", "CL_CONTEXT_ADAPTER_D3D9_KHR", "END_OF_SET"])),
        ("Device Version   <redacted>", "VERSION", json!(null)),
        ("Built-in kernels   blur;edge.detect;", "BUILT_IN_KERNELS", json!(["blur", "edge.detect"])),
    ];
    for (line, name, expected) in cases {
        assert_eq!(
            attributes(&format!("Device Name   X\n{line}\n"))[format!("CL_DEVICE_{name}")],
            expected,
            "{line}"
        );
    }
}

#[test]
fn bits_are_named_for_the_version_of_their_extension() {
    let with_version = |packed| {
        let text = format!(
            "[A/0] CL_DEVICE_COMMAND_BUFFER_CAPABILITIES_KHR  CL_COMMAND_BUFFER_CAPABILITY_OUT_OF_ORDER_KHR\n\
             [A/0] CL_DEVICE_EXTENSIONS_WITH_VERSION  cl_khr_command_buffer:{packed}\n"
        );
        attributes(&text)["CL_DEVICE_COMMAND_BUFFER_CAPABILITIES_KHR"].clone()
    };
    assert_eq!(
        with_version("0x9004"),
        json!(["CL_COMMAND_BUFFER_CAPABILITY_OUT_OF_ORDER_KHR"])
    );
    assert_eq!(with_version("0x9007"), json!(["0x8"]));
}

#[test]
fn answers_that_the_device_does_not_advertise_are_set_apart() {
    let text = "Device Version   OpenCL 1.1\nPipe support   No\nWarp size (NV)   <f:1: get X : error -30>\n\
                Device Extensions   cl_khr_fp64\n";
    let device = &snapshot(text).platforms[0].devices[0];
    assert_eq!(
        json!(device.unadvertised.attributes),
        json!({ "CL_DEVICE_PIPE_SUPPORT": false })
    );
    assert!(device.failures.is_empty());
}

#[test]
fn what_is_not_understood_stays_under_its_label() {
    let odd = "  Max size of the moon     3474 km\n  Max work group size     many\n  Image support";
    let extras = &snapshot(&HUMAN.replace("  Image support", odd)).platforms[0].devices[0].extras;
    let expected = json!([
        { "label": "Max size of the moon", "value": "3474 km" },
        { "label": "Max work group size", "value": "many" },
    ]);
    assert_eq!(json!(extras), expected);
}

#[test]
fn a_bitfield_with_bits_left_out_is_not_recorded() {
    let partial = "  Single precision floating point capability\n    Denorms:\t No\n    Quiet NaNs:\t Yes\n  Name:";
    let text = AMD.replacen("  Name:", partial, 1);
    assert_eq!(attributes(&text), attributes(AMD));
    assert_eq!(
        snapshot(&text).platforms[0].devices[0].extras[0].value,
        "Denorms: No, Quiet NaNs: Yes"
    );
    assert_eq!(
        attributes(&HUMAN.replace("Denormals", "..."))["CL_DEVICE_SINGLE_FP_CONFIG"],
        json!(null)
    );
}

#[test]
fn amd_spells_values_its_own_way() {
    let found = attributes(AMD);
    assert_eq!(found["CL_DEVICE_VENDOR_ID"], 0x1ac3);
    assert_eq!(found["CL_DEVICE_TOPOLOGY_AMD"], "0000:c3:00.0");
    assert_eq!(
        found["CL_DEVICE_MAX_WORK_ITEM_SIZES"],
        json!([1024, 512, 64])
    );
    assert_eq!(found["CL_DEVICE_LOCAL_MEM_TYPE"], "CL_LOCAL");
    assert_eq!(found["CL_DEVICE_ERROR_CORRECTION_SUPPORT"], false);
    assert_eq!(
        found["CL_DEVICE_QUEUE_ON_HOST_PROPERTIES"],
        json!(["CL_QUEUE_PROFILING_ENABLE"])
    );
}

#[test]
fn json_that_clinfo_gets_wrong_is_read() {
    let text = "{ \"platforms\" : [, { } ], \"devices\" : [, { \"online\" : [, { \"CL_DEVICE_NAME\" : \"A\tB\", \
                \"CL_DEVICE_P2P_DEVICES_AMD\" : [ 0x55e0 ], \"CL_DEVICE_MAX_SAMPLERS\" : 16, \
                \"CL_DEVICE_EXTENSIONS_WITH_VERSION\" : <f:5: get number of X : error -30> } ] } ] }";
    assert_eq!(
        attributes(text),
        json!({ "CL_DEVICE_NAME": "A\tB", "CL_DEVICE_MAX_SAMPLERS": 16 })
    );
    let device = &snapshot(text).platforms[0].devices[0];
    assert_eq!(
        (device.failures.iter().count(), &*device.extras[0].value),
        (1, "0x55e0")
    );
}

#[test]
fn json_that_lost_repeated_keys_does_not_record_their_lists() {
    let sorted = format!("{:#}", serde_json::from_str::<Json>(JSON).unwrap());
    assert_eq!(outline(&snapshot(&sorted)), outline(&snapshot(JSON)));
    assert_eq!(
        attributes(&sorted)["CL_DEVICE_OPENCL_C_ALL_VERSIONS"],
        json!(null)
    );
    assert_eq!(attributes(&sorted)["CL_DEVICE_MAX_COMPUTE_UNITS"], 24);
}

#[test]
fn oclinfo_is_read_back_as_written() {
    let original = snapshot(OCLINFO);
    assert_eq!(
        attributes(OCLINFO)["CL_DEVICE_SINGLE_FP_CONFIG"],
        json!(["CL_FP_DENORM", "CL_FP_INF_NAN"])
    );
    for cl_names in [false, true] {
        let lines = write(
            &original,
            Layout {
                platform_fields: true,
                device_counts: true,
                device_fields: true,
                cl_names,
            },
        );
        assert_eq!(lines.len(), 1 + 2 + 5 + 1 + 2 + 51);
        assert_eq!(snapshot(&(lines.join("\n") + "\n")), original);
    }
}

#[test]
fn oclinfo_has_shorter_layouts() {
    let machine = snapshot(OCLINFO);
    assert_eq!(write(&machine, Layout::default()), ["Platform(s): 1"]);
    let counts = write(
        &machine,
        Layout {
            device_counts: true,
            ..Layout::default()
        },
    );
    assert_eq!(
        counts,
        [
            "Platform(s): 1",
            "Platform # 1",
            "============",
            "Device(s): 1"
        ]
    );
    let fields = write(
        &machine,
        Layout {
            platform_fields: true,
            cl_names: true,
            ..Layout::default()
        },
    );
    assert_eq!(
        [&fields[3], &fields[5]],
        ["CL_PLATFORM_NAME: Acme Compute", "CL_PLATFORM_VENDOR:"]
    );
}
