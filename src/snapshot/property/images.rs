//! The answers about image formats.

use super::Answer;
use crate::catalog::query;
use crate::snapshot::{Device, Failure, Formats, ImageFormats, Value};

/// Unless told otherwise, a format is that of a 2D image which kernels read.
const PLAIN_IMAGE_TYPE: &str = "CL_MEM_OBJECT_IMAGE2D";
const PLAIN_ACCESS: &str = "CL_MEM_READ_ONLY";

/// A channel order for one image type and one kind of access. Each is the name of a constant.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ChannelOrder {
    pub order: String,
    pub image_type: String,
    pub access: String,
}

impl ChannelOrder {
    pub fn of_plain_images(order: &str) -> Self {
        Self {
            order: order.to_owned(),
            image_type: PLAIN_IMAGE_TYPE.to_owned(),
            access: PLAIN_ACCESS.to_owned(),
        }
    }
}

/// What was recorded of one device's images.
#[derive(Clone, Copy, Default)]
pub struct ImageSupport<'a> {
    pub has_images: Option<bool>,
    pub lists: Option<&'a [ImageFormats]>,
    pub failure: Option<&'a Failure>,
}

impl<'a> ImageSupport<'a> {
    pub fn of(device: &'a Device) -> Self {
        let flag = device.number(query!("CL_DEVICE_IMAGE_SUPPORT"));
        Self {
            has_images: flag.map(|flag| flag != 0),
            lists: device.image_formats.as_deref(),
            failure: device.image_formats_failure.as_ref(),
        }
    }

    /// The lists, if they are known. A device without images is known to have none.
    pub fn known_lists(self) -> Option<&'a [ImageFormats]> {
        match self.has_images {
            Some(false) => Some(&[]),
            _ => self.lists,
        }
    }

    pub fn plain_formats(self) -> Answer {
        self.answer(PLAIN_IMAGE_TYPE, PLAIN_ACCESS, |formats| {
            format_names(formats).collect()
        })
    }

    pub fn data_types(self, channels: &ChannelOrder) -> Answer {
        self.answer(&channels.image_type, &channels.access, |formats| {
            formats.get(&channels.order).cloned().unwrap_or_default()
        })
    }

    fn answer(
        self,
        image_type: &str,
        access: &str,
        items_of: impl Fn(&Formats) -> Vec<String>,
    ) -> Answer {
        match (self.known_lists(), self.failure) {
            (Some(lists), _) => {
                let formats = ImageFormats::find(lists, image_type, access);
                Answer::Value(Value::Names(formats.map(items_of).unwrap_or_default()))
            }
            (None, Some(failure)) => Answer::Failed(failure.clone()),
            (None, None) => Answer::Unknown,
        }
    }
}

/// Each format as `ORDER/TYPE`.
pub fn format_names(formats: &Formats) -> impl Iterator<Item = String> {
    formats.iter().flat_map(|(order, data_types)| {
        data_types
            .iter()
            .map(move |data_type| format!("{order}/{data_type}"))
    })
}
