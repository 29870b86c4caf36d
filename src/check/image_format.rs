//! An image format as a requirement, such as `image_format=RGBA/float/3D/write`.

use super::numbers::whole_number;
use super::words::{self, squeeze};
use crate::catalog::constants::{CHANNEL_ORDERS, CHANNEL_TYPES, IMAGE_ACCESS, IMAGE_TYPES};
use crate::catalog::{Group, query};
use crate::snapshot::{Device, ImageFormats};

/// Unless told otherwise, a format is that of a 2D image which kernels read.
pub const DEFAULT_IMAGE_TYPE: &str = "CL_MEM_OBJECT_IMAGE2D";
pub const DEFAULT_ACCESS: &str = "CL_MEM_READ_ONLY";

/// Each part is the name of a constant, as a snapshot stores it.
#[derive(Debug)]
pub struct WantedFormat {
    pub channel_order: String,
    pub channel_type: String,
    pub image_type: &'static str,
    pub access: &'static str,
}

impl WantedFormat {
    /// Reads `ORDER/TYPE`, after which an image type and a kind of access may follow in any order.
    pub fn parse(typed: &str) -> Result<Self, String> {
        let parts: Vec<_> = typed.split('/').map(str::trim).collect();
        let [channel_order, channel_type, options @ ..] = parts.as_slice() else {
            return Err(
                "an image format is a channel order and a data type, as in RGBA/float".to_owned(),
            );
        };
        let mut image_type = None;
        let mut access = None;
        for option in options {
            let earlier = if let Some(known) = words::constant(option, &IMAGE_TYPES) {
                image_type.replace(known.name)
            } else if let Some(known) = words::constant(option, &IMAGE_ACCESS) {
                access.replace(known.name)
            } else {
                return Err(format!(
                    "'{option}' is neither an image type ({}) nor a kind of access ({})",
                    words::choices(&IMAGE_TYPES),
                    words::choices(&IMAGE_ACCESS)
                ));
            };
            if earlier.is_some() {
                return Err("give one image type and one kind of access for each format".to_owned());
            }
        }
        Ok(Self {
            channel_order: stored_name(channel_order, &CHANNEL_ORDERS, "channel order")?,
            channel_type: stored_name(channel_type, &CHANNEL_TYPES, "data type")?,
            image_type: image_type.unwrap_or(DEFAULT_IMAGE_TYPE),
            access: access.unwrap_or(DEFAULT_ACCESS),
        })
    }

    /// The answer is unknown unless the device's formats were listed, or it has no images at all.
    pub fn is_supported_by(&self, device: &Device) -> Option<bool> {
        if device.number(query!("CL_DEVICE_IMAGE_SUPPORT")) == Some(0) {
            return Some(false);
        }
        let lists = device.image_formats.as_ref()?;
        let channel_types = ImageFormats::find(lists, self.image_type, self.access)
            .and_then(|formats| formats.get(&self.channel_order));
        Some(channel_types.is_some_and(|types| types.contains(&self.channel_type)))
    }
}

/// A number is accepted too, since vendors have constants that the catalog cannot name.
fn stored_name(typed: &str, group: &'static Group, what: &str) -> Result<String, String> {
    if let Some(known) = words::constant(typed, group) {
        return Ok(group.name_of(known.value));
    }
    match whole_number(&squeeze(typed)) {
        Some(number) => Ok(group.name_of(number)),
        None => Err(format!(
            "'{typed}' is not a {what}; it can be: {}",
            words::choices(group)
        )),
    }
}
