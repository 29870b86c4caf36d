use serde_json::{Value as Json, json};

use super::sign_of;
use crate::catalog::extensions::FEATURES;
use crate::snapshot::Device;

fn has(feature: &str, attributes: Json) -> Option<bool> {
    let device = json!({ "index": 0, "attributes": attributes });
    let device: Device = serde_json::from_value(device).unwrap();
    device.has_feature(&format!("__opencl_c_{feature}"))
}

fn versions(opencl: &str, opencl_c: &str, extensions: &[&str]) -> Json {
    json!({
        "CL_DEVICE_VERSION": format!("OpenCL {opencl} "),
        "CL_DEVICE_OPENCL_C_VERSION": format!("OpenCL C {opencl_c} "),
        "CL_DEVICE_EXTENSIONS": extensions,
        "CL_DEVICE_IMAGE_SUPPORT": true,
    })
}

fn with(mut attributes: Json, name: &str, value: Json) -> Json {
    attributes[format!("CL_DEVICE_{name}")] = value;
    attributes
}

#[test]
fn every_feature_of_the_catalog_has_a_sign_and_is_unknown_without_facts() {
    for feature in FEATURES {
        assert!(sign_of(feature.name).is_some(), "{}", feature.name);
        assert_eq!(Device::default().has_feature(feature.name), None);
    }
}

#[test]
fn opencl_c_2_has_the_features_that_3_made_optional() {
    for feature in [
        "3d_image_writes",
        "atomic_order_seq_cst",
        "device_enqueue",
        "generic_address_space",
        "pipes",
        "read_write_images",
    ] {
        assert_eq!(has(feature, versions("2.0", "2.0", &[])), Some(true));
        assert_eq!(has(feature, versions("1.2", "1.2", &[])), Some(false));
        assert_eq!(has(feature, versions("2.1", "1.2", &[])), Some(false));
    }
    assert_eq!(has("pipes", versions("1.2", "2.0", &[])), None);
    let without_pipes = with(versions("2.0", "2.0", &[]), "MAX_PIPE_ARGS", json!(0));
    assert_eq!(has("pipes", without_pipes), Some(false));
    let without_images = with(versions("2.0", "2.0", &[]), "IMAGE_SUPPORT", json!(false));
    assert_eq!(has("3d_image_writes", without_images), Some(false));
}

#[test]
fn doubles_show_in_the_extension_or_in_the_query() {
    let older = |extensions| versions("1.2", "1.2", extensions);
    assert_eq!(has("fp64", older(&["cl_khr_fp64"])), Some(true));
    assert_eq!(has("fp64", older(&[])), Some(false));
    assert_eq!(has("fp64", older(&["cl_amd_fp64"])), None);
    let by_query = with(older(&[]), "DOUBLE_FP_CONFIG", json!(["CL_FP_FMA"]));
    assert_eq!(has("fp64", by_query), Some(true));
    let empty_list = with(older(&["cl_khr_fp64"]), "OPENCL_C_FEATURES", json!([]));
    assert_eq!(has("fp64", empty_list), Some(true));
}

#[test]
fn only_an_embedded_device_can_lack_64_bit_integers() {
    let profile =
        |name: &str, extensions| with(versions("1.2", "1.2", extensions), "PROFILE", json!(name));
    assert_eq!(has("int64", profile("FULL_PROFILE", &[])), Some(true));
    assert_eq!(has("int64", profile("EMBEDDED_PROFILE", &[])), Some(false));
    let with_extension = profile("EMBEDDED_PROFILE", &["cles_khr_int64"]);
    assert_eq!(has("int64", with_extension), Some(true));
}

#[test]
fn an_extensions_features_follow_its_bits() {
    let unasked = versions("2.1", "2.0", &["cl_ext_float_atomics"]);
    assert_eq!(has("ext_fp32_local_atomic_add", unasked.clone()), None);
    let bits = json!(["CL_DEVICE_LOCAL_FP_ATOMIC_ADD_EXT"]);
    let asked = with(unasked, "SINGLE_FP_ATOMIC_CAPABILITIES_EXT", bits);
    assert_eq!(has("ext_fp32_local_atomic_add", asked.clone()), Some(true));
    assert_eq!(has("ext_fp32_global_atomic_add", asked), Some(false));
}

#[test]
fn the_signs_agree_with_the_list_of_a_real_device() {
    let sample: Json = serde_json::from_str(include_str!("../../../assets/sample.json")).unwrap();
    let listed = &sample["platforms"][0]["devices"][0]["attributes"];
    let mut unlisted = listed.clone();
    unlisted
        .as_object_mut()
        .unwrap()
        .remove("CL_DEVICE_OPENCL_C_FEATURES");
    for (feature, _) in super::SIGNS {
        let expected = has(feature, listed.clone());
        assert_eq!(has(feature, unlisted.clone()), expected, "{feature}");
    }
}
