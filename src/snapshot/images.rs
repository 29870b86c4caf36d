//! The image formats that a device supports.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// The formats that a device supports for one type of image and one kind of access.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct ImageFormats {
    /// Such as `CL_MEM_OBJECT_IMAGE2D`.
    #[serde(rename = "type")]
    pub image_type: String,
    /// Such as `CL_MEM_READ_ONLY`.
    pub access: String,
    /// The channel data types of each channel order.
    pub formats: Formats,
}

pub type Formats = BTreeMap<String, Vec<String>>;

impl ImageFormats {
    pub fn find<'a>(lists: &'a [Self], image_type: &str, access: &str) -> Option<&'a Formats> {
        lists
            .iter()
            .find(|list| list.image_type == image_type && list.access == access)
            .map(|list| &list.formats)
    }
}
