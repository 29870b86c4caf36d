//! Lists the groups of constants that are in use.

use super::constants::{
    CHANNEL_ORDERS, CHANNEL_TYPES, IMAGE_ACCESS, IMAGE_TYPES, QUEUE_CAPABILITIES,
};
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
