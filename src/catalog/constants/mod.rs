//! The named constants that a reply can hold, and the error codes.

mod arithmetic;
mod device;
mod errors;
mod images;
mod interop;
mod memory;
mod queues;
mod spirv;

pub use arithmetic::*;
pub use device::*;
pub use errors::*;
pub use images::*;
pub use interop::*;
pub use memory::*;
pub use queues::*;
pub use spirv::*;

use super::{Group, QueryId};

/// Every group whose constants can appear in a snapshot. A group that several queries share repeats.
pub fn groups() -> impl Iterator<Item = &'static Group> {
    let beyond_queries = [
        &QUEUE_CAPABILITIES,
        &IMAGE_TYPES,
        &IMAGE_ACCESS,
        &CHANNEL_ORDERS,
        &CHANNEL_TYPES,
    ];
    QueryId::all()
        .flat_map(|id| id.row().groups())
        .chain(beyond_queries)
}
