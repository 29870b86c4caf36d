//! An image format as a requirement, such as `image_format=RGBA/float/3D/write`.

use super::numbers::whole_number;
use super::words::{self, squeeze};
use crate::catalog::Group;
use crate::catalog::constants::{CHANNEL_ORDERS, CHANNEL_TYPES, IMAGE_ACCESS, IMAGE_TYPES};
use crate::snapshot::property::ChannelOrder;
use crate::snapshot::{Owner, Property};

#[derive(Debug)]
pub struct WantedFormat {
    pub channels: ChannelOrder,
    /// The name of a constant, as a snapshot stores it.
    pub channel_type: String,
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
        let order = stored_name(channel_order, &CHANNEL_ORDERS, "channel order")?;
        let plain = ChannelOrder::of_plain_images(&order);
        Ok(Self {
            channels: ChannelOrder {
                order,
                image_type: image_type.map_or(plain.image_type, String::from),
                access: access.map_or(plain.access, String::from),
            },
            channel_type: stored_name(channel_type, &CHANNEL_TYPES, "data type")?,
        })
    }

    pub fn is_supported_by(&self, owner: Owner) -> Option<bool> {
        let data_types = Property::from(self.channels.clone()).answer(owner);
        data_types.lists(&self.channel_type)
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
