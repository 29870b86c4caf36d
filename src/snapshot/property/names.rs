//! Turns a typed name into a property.

use super::{ChannelOrder, Property, derived};
use crate::catalog::constants::CHANNEL_ORDERS;
use crate::catalog::{QueryId, extensions, names};

const IMAGE_FORMATS: &str = "image-formats";

impl Property {
    /// The name may be in any letter case, with spaces, `-` or `_`, and it may be a label of the
    /// screen. The error is a message that suggests the nearest names.
    pub fn named(typed: &str) -> Result<Self, String> {
        let found = names::find_query(typed)
            .map(Self::Query)
            .or_else(|| derived_property(typed))
            .or_else(|| image_property(typed))
            .or_else(|| capability(typed));
        found.ok_or_else(|| unknown(typed))
    }

    /// The shortest convenient way to type it, such as `max-compute-units`.
    pub fn typed_name(&self) -> String {
        match self {
            Self::Query(id) => names::short(*id),
            Self::Derived(derived) => derived.typed_name(),
            Self::ImageFormats => IMAGE_FORMATS.to_owned(),
            Self::Capability(_) | Self::ChannelOrder(_) => self.key().into_owned(),
        }
    }

    /// Whether it is an extension that the catalog does not know. Drivers have such extensions, so
    /// the name is accepted, but it may be a slip.
    pub fn is_unheard_of(&self) -> bool {
        matches!(self, Self::Capability(name) if extensions::find(name).is_none())
    }

    /// The names that are suggested for a slip.
    pub fn known_names() -> Vec<String> {
        let mut known: Vec<_> = QueryId::all_names().map(String::from).collect();
        known.extend(derived::all().map(derived::Derived::typed_name));
        known.extend(extensions::all().map(|extension| extension.name.to_owned()));
        known.push(IMAGE_FORMATS.to_owned());
        known
    }
}

fn derived_property(typed: &str) -> Option<Property> {
    let found = derived::all().find(|row| row.has_name(typed) || row.has_label(typed));
    found.map(Property::Derived)
}

fn image_property(typed: &str) -> Option<Property> {
    let wanted = names::normalize(typed);
    if matches!(&*wanted, "IMAGE_FORMAT" | "IMAGE_FORMATS") {
        return Some(Property::ImageFormats);
    }
    let is_wanted = |name: &str| names::normalize(name) == wanted;
    let mut orders = CHANNEL_ORDERS.constants.iter();
    let order = orders.find(|order| is_wanted(order.name) || is_wanted(order.words))?;
    Some(ChannelOrder::of_plain_images(order.name).into())
}

fn capability(typed: &str) -> Option<Property> {
    let name = extensions::full_name(typed)?;
    // Some extensions have capitals in their names, such as `cl_APPLE_gl_sharing`.
    let spelling = extensions::find(&name).map_or(&*name, |known| known.name);
    Some(Property::capability(spelling))
}

fn unknown(typed: &str) -> String {
    let known = Property::known_names();
    names::unknown("property", typed, known.iter().map(String::as_str))
}
