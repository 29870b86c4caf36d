use serde_json::{Value as Json, json};

use super::{Requirement, parse_file};
use crate::snapshot::Snapshot;

const YES: Option<bool> = Some(true);
const NO: Option<bool> = Some(false);
const UNKNOWN: Option<bool> = None;

/// Checks each requirement, and its opposite, against one device.
#[track_caller]
fn assert_answers(mut device: Json, expected: &[(&str, Option<bool>)]) {
    device["index"] = json!(0);
    let platform = json!({ "index": 0, "attributes": {}, "devices": [device] });
    let snapshot: Snapshot = serde_json::from_value(json!({ "platforms": [platform] })).unwrap();
    let at = snapshot.devices().next().unwrap();
    for (text, answer) in expected {
        let requirement: Requirement = text.parse().unwrap();
        assert_eq!(requirement.judge(at), *answer, "{text}");
        let opposite: Requirement = format!("!{text}").parse().unwrap();
        assert_eq!(opposite.judge(at), answer.map(|yes| !yes), "!{text}");
    }
}

#[test]
fn a_bound_means_the_same_in_decimal_and_in_hexadecimal() {
    let attributes = json!({ "CL_DEVICE_MAX_WORK_ITEM_SIZES": [1024, 1024, 64] });
    assert_answers(
        json!({ "attributes": attributes }),
        &[
            ("max_work_item_sizes>=0x400", NO),
            ("max_work_item_sizes>=0X40", YES),
            ("max_work_item_sizes>=0x400x0x400x0x40", YES),
            ("max_work_item_sizes>=0x400x0x400x0x41", NO),
            ("max_work_item_sizes>=1024x0x400x65", NO),
            ("max_work_item_sizes=0x400,0x400,0x40", YES),
            ("max_work_item_sizes=1024 1024 64", YES),
            ("max_work_item_sizes=1024 × 1024 × 64", YES),
            ("max_work_item_sizes<=256 256 64", NO),
            ("max_work_item_sizes>=1,1,1,1", NO),
        ],
    );
}

#[test]
fn a_number_that_can_be_read_in_two_ways_is_refused() {
    for text in [
        "max_work_item_sizes>=1024x0x64",
        "max_work_item_sizes>=0x0x64",
        "max_work_item_sizes>=1,024",
        "max_work_item_sizes>=''",
        "local_mem_size>=32.768",
        "local_mem_size>=32,768",
        "global_mem_size>=1,5GiB",
    ] {
        assert!(text.parse::<Requirement>().is_err(), "{text}");
    }
}

#[test]
fn a_single_bound_applies_to_every_dimension_and_to_one_of_several_choices() {
    let attributes = json!({
        "CL_DEVICE_MAX_WORK_ITEM_SIZES": [1024, 1024, 64],
        "CL_DEVICE_SUB_GROUP_SIZES_INTEL": [8, 16, 32],
        "CL_DEVICE_GLOBAL_FREE_MEMORY_AMD": [2, 2],
        "CL_DEVICE_MAX_CLOCK_FREQUENCY": 1980,
    });
    assert_answers(
        json!({ "attributes": attributes }),
        &[
            ("max_work_item_sizes=1024", NO),
            ("max_work_item_sizes=64", NO),
            ("sub_group_sizes_intel=16", YES),
            ("sub_group_sizes_intel=0x20,8", YES),
            ("sub_group_sizes_intel=16,64", NO),
            ("global_free_memory_amd=2KiB", YES),
            ("global_free_memory_amd<=1500B", NO),
            ("max_clock_frequency>1.9795GHz", YES),
        ],
    );
}

#[test]
fn bits_and_constants_can_be_numbers() {
    let attributes = json!({
        "CL_DEVICE_TYPE": ["CL_DEVICE_TYPE_GPU", "0x300"],
        "CL_DEVICE_LOCAL_MEM_TYPE": "CL_LOCAL",
        "CL_DEVICE_DOUBLE_FP_CONFIG": [],
    });
    assert_answers(
        json!({ "attributes": attributes }),
        &[
            ("type=0x4", YES),
            ("type=0x104", YES),
            ("type=0x6", NO),
            ("type=0", NO),
            ("double_fp_config=0x0", YES),
            ("local_mem_type=0x1", YES),
            ("local_mem_type=0x2", NO),
        ],
    );
}

#[test]
fn an_item_of_a_list_is_compared_by_name_and_version() {
    let item = |name, version| json!({ "name": name, "version": version });
    let attributes = json!({
        "CL_DEVICE_OPENCL_C_ALL_VERSIONS": [item("OpenCL C", "1.2.0"), item("OpenCL C", "3.0.0")],
        "CL_DEVICE_ILS_WITH_VERSION": [item("SPIR-V", "1.1.0"), item("Other", "2.0.0")],
        "CL_DEVICE_EXTENSIONS_WITH_VERSION": [item("cl_khr_fp64", "1.0.0")],
        "CL_DEVICE_IL_VERSION": ["SPIR-V_1.1", "SPIR-V_1.2"],
    });
    assert_answers(
        json!({ "attributes": attributes }),
        &[
            ("opencl_c_all_versions~3.0", YES),
            ("opencl_c_all_versions~2.0", NO),
            ("opencl_c_all_versions~OpenCL C 3.0", YES),
            ("opencl_c_all_versions=OpenCL 3", YES),
            ("opencl_c_all_versions=1.2.0,3.0", YES),
            ("opencl_c_all_versions=1.2,2.0", NO),
            ("ils_with_version~1.0", NO),
            ("ils_with_version~spir", YES),
            ("ils_with_version=SPIR-V:1.1.0", YES),
            ("ils_with_version>=2.0", YES),
            ("ils_with_version>=SPIR-V 1.2", NO),
            ("extensions_with_version=cl_khr_fp64", YES),
            ("extensions_with_version~fp64 1.0", YES),
            ("extensions_with_version=cl_khr_fp64 2", NO),
            ("il_version=SPIR-V_1.2", YES),
            ("il_version=spir-v", YES),
            ("il_version>=1.3", NO),
        ],
    );
}

#[test]
fn a_rounded_size_settles_only_what_lies_outside_its_margin() {
    let size = "CL_DEVICE_GLOBAL_MEM_SIZE";
    assert_answers(
        json!({ "attributes": { size: 1000 }, "rounded": { size: 10 } }),
        &[
            ("global_mem_size>=990", YES),
            ("global_mem_size>990", UNKNOWN),
            ("global_mem_size>=1000", UNKNOWN),
            ("global_mem_size=1000", UNKNOWN),
            ("global_mem_size=1010", UNKNOWN),
            ("global_mem_size=1011", NO),
            ("global_mem_size>1010", NO),
        ],
    );
}

#[test]
fn a_list_that_was_cut_short_proves_no_absence() {
    let seen = json!({ "CL_DEVICE_EXTENSIONS": ["cl_khr_fp64", "cl_VENDOR_own"] });
    assert_answers(
        json!({ "attributes": {}, "cut_short": seen }),
        &[
            ("cl_khr_fp64", YES),
            ("cl_vendor_own", YES),
            ("__opencl_c_fp64", YES),
            ("extensions~fp64", YES),
            ("cl_khr_fp16", UNKNOWN),
            ("extensions~fp16", UNKNOWN),
            ("extensions=cl_khr_fp64,cl_khr_fp16", UNKNOWN),
            ("half_fp_config", UNKNOWN),
        ],
    );
}

#[test]
fn a_bitfield_that_was_cut_short_is_not_known_to_be_zero() {
    assert_answers(
        json!({ "attributes": {}, "cut_short": { "CL_DEVICE_SINGLE_FP_CONFIG": [] } }),
        &[("single_fp_config=0", UNKNOWN)],
    );
}

#[test]
fn an_older_device_does_not_lack_what_only_a_newer_query_names() {
    let attributes = json!({
        "CL_DEVICE_VERSION": "OpenCL 2.0 ",
        "CL_DEVICE_OPENCL_C_VERSION": "OpenCL C 2.0 ",
        "CL_DEVICE_EXTENSIONS": ["cl_khr_fp64"],
    });
    assert_answers(
        json!({ "attributes": attributes }),
        &[
            ("__opencl_c_fp64", YES),
            ("__opencl_c_fp64>=3.0", UNKNOWN),
            ("__opencl_c_subgroups", NO),
            ("__opencl_c_images", UNKNOWN),
            ("opencl_c_features~fp64", YES),
            ("opencl_c_features=__opencl_c_images", UNKNOWN),
            ("opencl_c_all_versions~1.2", YES),
            ("opencl_c_all_versions>=3.0", NO),
            ("numeric_version>=2.0", YES),
            ("extensions_with_version~fp64", YES),
            ("extensions_with_version~fp64 1.0", UNKNOWN),
            ("generic_address_space_support", YES),
            ("pipe_support", YES),
            ("device_enqueue_capabilities", YES),
            ("atomic_memory_capabilities=seq_cst", UNKNOWN),
            ("half_fp_config", NO),
        ],
    );
}

#[test]
fn an_image_format_is_sought_for_one_type_of_image_and_one_kind_of_access() {
    let formats = json!({ "CL_sRGBA": ["CL_UNORM_INT8"], "CL_RGBA": ["CL_FLOAT", "0x4100"] });
    let lists = json!([
        { "type": "CL_MEM_OBJECT_IMAGE2D", "access": "CL_MEM_READ_ONLY", "formats": formats },
        { "type": "CL_MEM_OBJECT_IMAGE3D", "access": "CL_MEM_WRITE_ONLY", "formats": formats },
    ]);
    assert_answers(
        json!({ "attributes": {}, "image_formats": lists }),
        &[
            ("image_format=RGBA/float", YES),
            ("image-format=CL_sRGBA/CL_UNORM_INT8,rgba/0x4100", YES),
            ("image_format=RGBA/float,RGBA/half", NO),
            ("image_format=RGBA/float/write", NO),
            ("image_format=RGBA/float/write/3D", YES),
        ],
    );
    let unlisted = json!({ "attributes": { "CL_DEVICE_IMAGE_SUPPORT": true } });
    assert_answers(unlisted, &[("image_format=RGBA/float", UNKNOWN)]);
    let no_images = json!({ "attributes": { "CL_DEVICE_IMAGE_SUPPORT": false } });
    assert_answers(no_images, &[("image_format=RGBA/float", NO)]);
}

#[test]
fn a_file_is_read_as_people_write_it() {
    let text =
        "# It's needed.\r\n\r\n\ttype=gpu# a GPU\r'version≥2.0';\nname=“Card #2”  # its name";
    let requirements = parse_file(text).unwrap();
    let texts: Vec<_> = requirements.iter().map(|one| &*one.text).collect();
    assert_eq!(texts, ["type=gpu", "version>=2.0", "name=\"Card #2\""]);
}

#[test]
fn a_file_that_cannot_be_understood_is_refused_with_its_line() {
    for (text, message) in [
        ("# nothing\n\n", "holds no requirement"),
        ("gpu\r\n\r\ntype=gup", "line 3: 'type=gup'"),
        ("name!~a100 version>=2.0", "line 1 seems to hold more"),
        ("gpu\nname!~caf\u{fffd}", "line 2 holds characters"),
        ("#\0 \0a\0\n\0g\0p\0u\0", "line 1 holds characters"),
    ] {
        let error = parse_file(text).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}
