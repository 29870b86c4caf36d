//! Lists a device's image formats, for each type of image and each kind of access.

use super::ffi::DeviceContext;
use crate::catalog::constants::{CHANNEL_ORDERS, CHANNEL_TYPES, IMAGE_ACCESS, IMAGE_TYPES};
use crate::catalog::{Constant, Version, query};
use crate::snapshot::{Device, Failure, Formats, ImageFormats};

pub fn list_formats(
    device: &Device,
    context: &DeviceContext,
) -> Result<Vec<ImageFormats>, Failure> {
    if device.number(query!("CL_DEVICE_IMAGE_SUPPORT")) == Some(0) {
        return Ok(Vec::new());
    }
    let version = device.version();
    let is_known =
        |constant: &&Constant| version.is_none_or(|version| version >= first_version(constant));

    let mut lists = Vec::new();
    let mut last_refusal = None;
    for image_type in IMAGE_TYPES.constants.iter().filter(is_known) {
        for access in IMAGE_ACCESS.constants.iter().filter(is_known) {
            match context.image_formats(image_type.value as u32, access.value) {
                Ok(pairs) => lists.push(ImageFormats {
                    image_type: image_type.name.to_owned(),
                    access: access.name.to_owned(),
                    formats: by_channel_order(pairs),
                }),
                Err(failure) => last_refusal = Some(failure),
            }
        }
    }
    // Drivers refuse the combinations that they lack, so only a refusal of all is a failure.
    match last_refusal {
        Some(failure) if lists.is_empty() => Err(failure),
        _ => Ok(lists),
    }
}

/// The version that brought an image type or a kind of access.
fn first_version(constant: &Constant) -> Version {
    match constant.name {
        "CL_MEM_KERNEL_READ_AND_WRITE" => Version::new(2, 0, 0),
        "CL_MEM_OBJECT_IMAGE1D"
        | "CL_MEM_OBJECT_IMAGE1D_ARRAY"
        | "CL_MEM_OBJECT_IMAGE1D_BUFFER"
        | "CL_MEM_OBJECT_IMAGE2D_ARRAY" => Version::new(1, 2, 0),
        _ => Version::new(1, 0, 0),
    }
}

fn by_channel_order(mut pairs: Vec<(u32, u32)>) -> Formats {
    pairs.sort_unstable();
    pairs.dedup();
    let mut formats = Formats::new();
    for (order, data_type) in pairs {
        let data_types = formats
            .entry(CHANNEL_ORDERS.name_of(order.into()))
            .or_default();
        data_types.push(CHANNEL_TYPES.name_of(data_type.into()));
    }
    formats
}
