use serde_json::json;

use super::*;
use crate::snapshot::{Device, Value};

fn device(attributes: serde_json::Value) -> Device {
    let file = json!({ "index": 0, "attributes": attributes });
    serde_json::from_str(&file.to_string()).unwrap()
}

fn yes_or_no(name: &str, device: &Device) -> Option<bool> {
    Property::named(name).unwrap().answer(device).yes_or_no()
}

#[test]
fn no_other_name_hides_a_derived_property() {
    for row in derived::all() {
        let property = Property::from(row);
        for name in [row.label, &row.typed_name(), &property.key()] {
            assert_eq!(Property::named(name).as_ref(), Ok(&property), "{name}");
        }
    }
}

#[test]
fn every_source_of_a_derived_property_is_in_the_catalog() {
    for source in derived::all().flat_map(Derived::sources) {
        assert!(!source.is_unheard_of(), "{source:?}");
    }
}

#[test]
fn nothing_is_known_of_a_device_without_a_record() {
    for row in derived::all() {
        let answer = Property::from(row).answer(&Device::default());
        assert_eq!(answer, Answer::Unknown, "{row:?}");
    }
}

#[test]
fn an_opencl_2_device_has_what_it_cannot_be_asked_about() {
    let older = device(json!({
        "CL_DEVICE_VERSION": "OpenCL 2.1 ",
        "CL_DEVICE_OPENCL_C_VERSION": "OpenCL C 2.0 ",
        "CL_DEVICE_PROFILE": "FULL_PROFILE",
        "CL_DEVICE_EXTENSIONS": ["cl_khr_fp64"],
        "CL_DEVICE_IL_VERSION": ["SPIR-V_1.2"],
        "CL_DEVICE_SVM_CAPABILITIES": ["CL_DEVICE_SVM_COARSE_GRAIN_BUFFER"],
    }));
    for name in [
        "pipe-support",
        "fp64",
        "int64",
        "svm",
        "svm-coarse",
        "spirv",
    ] {
        assert_eq!(yes_or_no(name, &older), Some(true), "{name}");
    }
    for name in ["fp16", "svm-fine", "float-atomics"] {
        assert_eq!(yes_or_no(name, &older), Some(false), "{name}");
    }
    for name in ["images", "subgroups"] {
        assert_eq!(yes_or_no(name, &older), None, "{name}");
    }

    let newer = device(json!({ "CL_DEVICE_PIPE_SUPPORT": true }));
    let pipes = Property::named("pipe-support").unwrap();
    assert!(pipes.is_implied(&older) && !pipes.is_implied(&newer));
    assert!(!pipes.differs_between((&older).into(), (&newer).into(), Strictness::Exact));
}

#[test]
fn a_type_that_was_not_recorded_is_not_among_the_precisions_or_missing_from_them() {
    let cut = device(json!({ "CL_DEVICE_DOUBLE_FP_CONFIG": ["CL_FP_FMA"] }));
    let answer = Property::from(&derived::PRECISION).answer(&cut);
    assert_eq!(answer.lists("double"), Some(true));
    assert_eq!(answer.lists("half"), None);
}

#[test]
fn sizes_within_a_hundredth_are_the_same_for_a_model_and_not_exactly() {
    let memory = Property::named("global-mem-size").unwrap();
    let size = |number| Answer::Value(Value::Number(number));
    assert!(memory.are_same(&size(1000), &size(991), Strictness::Model));
    assert!(!memory.are_same(&size(1000), &size(989), Strictness::Model));
    assert!(!memory.are_same(&size(1000), &size(999), Strictness::Exact));
    assert!(memory.are_same(&size(1000), &Answer::Unknown, Strictness::Exact));
}

#[test]
fn a_failed_self_test_differs_from_one_that_passed_or_never_ran() {
    let works = Property::from(&derived::RUNS_A_KERNEL);
    let are_same = |old: Option<bool>, new: Option<bool>| {
        works.are_same(&old.into(), &new.into(), Strictness::Model)
    };
    assert!(are_same(Some(true), None));
    assert!(!are_same(Some(false), None));
    assert!(!are_same(Some(true), Some(false)));
}
