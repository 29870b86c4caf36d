//! Anything that a user can name about a device, and the three questions that are asked of it.
//!
//! - [`Property::named`] turns a name into a property.
//! - [`Property::answer`] gives its answer on a device.
//! - [`Property::are_same`] says whether two answers are the same.
//!
//! Every command and the explorer use these three and have no others, so that they cannot disagree.

mod answer;
pub mod derived;
mod equality;
mod images;
mod lookup;
mod names;
mod older_devices;
mod owner;
mod tally;
#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::sync::Arc;

pub use answer::Answer;
pub use derived::{Basis, Derived};
pub use equality::{ListItem, Strictness, are_identical};
pub use images::{ChannelOrder, ImageSupport, format_names};
pub use lookup::capability_version;
pub use owner::Owner;
pub use tally::Tally;

use super::Shape;
use crate::catalog::constants::{CHANNEL_ORDERS, CHANNEL_TYPES};
use crate::catalog::{Combine, Constant, Group, QueryId, Scope, Unit, extensions};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Property {
    Query(QueryId),
    /// What is worked out from queries, or found by running, measuring or looking at the machine.
    Derived(&'static Derived),
    /// Whether the device has this extension or OpenCL C feature.
    Capability(Arc<str>),
    /// The formats of the 2D images that kernels can read, each as `ORDER/TYPE`.
    ImageFormats,
    /// The data types that images with one channel order can have.
    ChannelOrder(Arc<ChannelOrder>),
}

impl From<QueryId> for Property {
    fn from(id: QueryId) -> Self {
        Self::Query(id)
    }
}

impl From<&'static Derived> for Property {
    fn from(derived: &'static Derived) -> Self {
        Self::Derived(derived)
    }
}

impl From<ChannelOrder> for Property {
    fn from(order: ChannelOrder) -> Self {
        Self::ChannelOrder(Arc::new(order))
    }
}

impl From<&Self> for Property {
    fn from(property: &Self) -> Self {
        property.clone()
    }
}

impl Property {
    /// The queries and then the derived properties. A driver can add any number of capabilities.
    pub fn all_but_lists() -> impl Iterator<Item = Self> {
        let queries = QueryId::all().map(Self::Query);
        queries.chain(derived::all().map(Self::Derived))
    }

    pub fn capability(name: &str) -> Self {
        Self::Capability(name.into())
    }

    pub fn query(&self) -> Option<QueryId> {
        match self {
            Self::Query(id) => Some(*id),
            _ => None,
        }
    }

    /// Its name in JSON and CSV, which never changes.
    pub fn key(&self) -> Cow<'_, str> {
        match self {
            Self::Query(id) => id.row().name.into(),
            Self::Derived(derived) => derived.typed_name().replace('-', "_").into(),
            Self::Capability(name) => Cow::Borrowed(name),
            Self::ImageFormats => "image_formats".into(),
            Self::ChannelOrder(channels) => Cow::Borrowed(&channels.order),
        }
    }

    /// What the screen calls it.
    pub fn label(&self) -> &str {
        match self {
            Self::Query(id) => id.row().label,
            Self::Derived(derived) => derived.label,
            Self::Capability(name) => name,
            Self::ImageFormats => "Image formats",
            Self::ChannelOrder(channels) => match CHANNEL_ORDERS.named(&channels.order) {
                Some(known) => known.words,
                None => &channels.order,
            },
        }
    }

    /// One sentence on what it means to someone who writes kernels.
    pub fn meaning(&self) -> &'static str {
        match self {
            Self::Query(id) => id.row().meaning,
            Self::Derived(derived) => derived.meaning,
            Self::Capability(name) => match extensions::find(name) {
                Some(known) => known.meaning,
                None => "The Khronos registry does not list it.",
            },
            Self::ImageFormats => "The channel orders and data types that images can have.",
            Self::ChannelOrder(channels) => match CHANNEL_ORDERS.named(&channels.order) {
                Some(known) => known.meaning,
                None => "An unknown channel order.",
            },
        }
    }

    /// Other words that people search for it by, in lower case.
    pub fn synonyms(&self) -> &'static [&'static str] {
        match self {
            Self::Query(id) => id.row().synonyms,
            Self::Derived(derived) => derived.synonyms,
            Self::Capability(name) => extensions::find(name).map_or(&[], |known| known.synonyms),
            Self::ImageFormats | Self::ChannelOrder(_) => &[],
        }
    }

    pub fn shape(&self) -> Shape {
        match self {
            Self::Query(id) => Shape::of(id.kind),
            Self::Derived(derived) => derived.shape,
            Self::Capability(_) => Shape::Bool,
            Self::ImageFormats | Self::ChannelOrder(_) => Shape::Names,
        }
    }

    pub fn unit(&self) -> Unit {
        match self {
            Self::Query(id) => id.unit,
            Self::Derived(derived) => derived.unit,
            _ => Unit::None,
        }
    }

    /// How the answers of several devices give what holds on all of them.
    pub fn combine(&self) -> Combine {
        match self {
            Self::Query(id) => id.combine,
            Self::Derived(derived) => derived.combine,
            _ => Combine::Shared,
        }
    }

    /// What must be done on a live machine to learn its answer.
    pub fn basis(&self) -> Basis {
        match self {
            Self::Query(id) if id.needs_kernel() => Basis::Context,
            Self::Query(_) | Self::Capability(_) => Basis::Queries,
            Self::Derived(derived) => derived.basis,
            Self::ImageFormats | Self::ChannelOrder(_) => Basis::Context,
        }
    }

    pub fn is_of_platform(&self) -> bool {
        matches!(self, Self::Query(id) if id.scope() == Scope::Platform)
    }

    /// The constants that its value is made of.
    pub fn group(&self) -> Option<&'static Group> {
        match self {
            Self::Query(id) => id.kind.group(),
            Self::ChannelOrder(_) => Some(&CHANNEL_TYPES),
            _ => None,
        }
    }

    /// The constant with this name, among those that its value can hold.
    pub fn constant(&self, name: &str) -> Option<&'static Constant> {
        match self {
            Self::Query(id) => id.constant(name),
            _ => self.group()?.named(name),
        }
    }
}
