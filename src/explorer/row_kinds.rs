//! What the explorer needs to know about a row in order to draw it.

use crate::catalog::{QueryId, Variation, query};
use crate::document::rows::{RowKey, derived, is_capability_flag};

/// Flags that tell how a device is built. A no there is no lack.
const PLAIN_FACTS: [QueryId; 2] = [
    query!("CL_DEVICE_HOST_UNIFIED_MEMORY"),
    query!("CL_DEVICE_INTEGRATED_MEMORY_NV"),
];

/// The row with this name. The name stands in the explorer's own tables, which a test goes through.
pub fn named(name: &str) -> RowKey {
    if let Some(id) = QueryId::named(name) {
        return RowKey::Query(id);
    }
    match (name, derived::find(name)) {
        (_, Some(derived)) => RowKey::Derived(derived),
        ("fp16", _) => RowKey::Derived(&derived::HALF),
        ("fp64", _) => RowKey::Derived(&derived::DOUBLE),
        _ => RowKey::Capability(name.to_owned()),
    }
}

pub fn query_of(key: &RowKey) -> Option<QueryId> {
    match key {
        RowKey::Query(id) => Some(*id),
        _ => None,
    }
}

/// The name of the extension or the OpenCL C feature, if the row is about one.
pub fn capability_of(key: &RowKey) -> Option<&str> {
    match key {
        RowKey::Capability(name) => Some(name),
        _ => None,
    }
}

/// Whether a no in this row means that programs must do without something. Only such a no is red.
pub fn is_about_ability(key: &RowKey) -> bool {
    query_of(key).is_none_or(|id| is_capability_flag(id) && !PLAIN_FACTS.contains(&id))
}

/// Whether more is better in this row across all kinds of device. Only such rows get bars.
pub fn has_bars(key: &RowKey) -> bool {
    query_of(key) == Some(query!("CL_DEVICE_GLOBAL_MEM_SIZE"))
}

/// Whether the values of this row can tell whose machine it is.
pub fn is_private(key: &RowKey) -> bool {
    matches!(key, RowKey::OtherLine(_))
        || query_of(key).is_some_and(|id| id.variation == Variation::Unique)
}
