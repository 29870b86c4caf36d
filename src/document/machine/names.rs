//! What platforms and devices are called in titles, lists and the explorer's tree.

use crate::catalog::query;
use crate::document::safe_text::Text;
use crate::document::values::{View, failed};
use crate::snapshot::names::{device_forms, full_name, name, platform_forms};
use crate::snapshot::{Device, DeviceAt, Platform};

/// As much of a device's name as fits in `width` cells.
pub fn shortened(name: &str, width: usize) -> Text {
    // Half a model's number would name another model.
    first_that_fits(device_forms(name), width).cut_after_word(width)
}

/// The model alone, such as `RTX 3050`.
pub fn shortest(name: &str) -> Text {
    first_that_fits(device_forms(name), 0)
}

/// As much of a platform's name as fits in `width` cells.
pub fn short_platform_name(name: &str, width: usize) -> Text {
    first_that_fits(platform_forms(name), width).cut(width)
}

/// It gives the last form if none fits.
fn first_that_fits(forms: impl Iterator<Item = String>, width: usize) -> Text {
    let mut name = Text::default();
    for form in forms {
        name = form.into();
        if name.width() <= width {
            break;
        }
    }
    name
}

/// `GPU`, or `CPU/GPU/accelerator` for a device that claims several types.
pub fn device_type(device: &Device) -> String {
    let id = query!("CL_DEVICE_TYPE");
    let mut types = Vec::new();
    for name in device.value(id).iter().flat_map(|value| value.names()) {
        if name != "CL_DEVICE_TYPE_DEFAULT" && id.constant(name).is_some() {
            types.push(View::PLAIN.constant(id, name));
        }
    }
    types.join("/")
}

/// `0:0 NVIDIA H200`.
pub fn device_title(at: DeviceAt) -> String {
    format!("{} {}", at.address(), full_name(at.device))
}

/// `0:0 GPU NVIDIA H200`.
pub fn device_line(at: DeviceAt) -> String {
    match device_type(at.device).as_str() {
        "" => device_title(at),
        types => format!("{} {types} {}", at.address(), full_name(at.device)),
    }
}

/// `0 NVIDIA CUDA`, with the reason if it has no devices.
pub fn platform_line(platform: &Platform) -> String {
    let remark = match &platform.devices_failure {
        Some(failure) => format!(" (devices {})", failed(failure).text),
        None if platform.devices.is_empty() => " (no devices)".to_owned(),
        None => String::new(),
    };
    format!("{} {}{remark}", platform.index, name(platform))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_model_is_the_last_thing_to_go() {
        for (name, expected) in [
            ("NVIDIA GeForce RTX 3050", "RTX 3050"),
            ("NVIDIA H200", "NVIDIA H200"),
            ("12th Gen Intel(R) Core(TM) i5-12400F", "i5-12400F"),
            ("Intel(R) Core(TM) i7-4800MQ CPU @ 2.70GHz", "i7-4800MQ"),
            ("pthread-skylake-avx512-AMD EPYC", "AMD EPYC"),
            ("pthread-cortex-a55", "cortex-a55"),
            ("AMD Radeon 890M Graphics (gfx1150)", "Radeon 890M"),
            ("AMD Radeon Graphics (gfx1151)", "gfx1151"),
            ("AMD Radeon RX 5500 XT (navi14, LLVM 15.0.7)", "RX 5500 XT"),
            ("An unheard-of accelerator", "An unheard…"),
            ("gfx908:sramecc+:xnack-", "gfx908"),
        ] {
            assert_eq!(&*shortened(name, 12), expected);
        }
    }
}
