//! What the explorer needs to know about a row in order to draw it.

use crate::catalog::{QueryId, Variation, query};
use crate::document::rows::{RowKey, is_capability_flag};
use crate::snapshot::Property;

/// Flags that tell how a device is built. A no there is no lack.
const PLAIN_FACTS: [QueryId; 2] = [
    query!("CL_DEVICE_HOST_UNIFIED_MEMORY"),
    query!("CL_DEVICE_INTEGRATED_MEMORY_NV"),
];

/// The row with this name. The name stands in the explorer's own tables, which a test goes through.
pub fn named(name: &str) -> RowKey {
    RowKey::Property(Property::named(name).expect("a test goes through the names"))
}

/// Whether a no in this row means that programs must do without something. Only such a no is red.
pub fn is_about_ability(key: &RowKey) -> bool {
    key.query()
        .is_none_or(|id| is_capability_flag(&id.into()) && !PLAIN_FACTS.contains(&id))
}

/// Whether more is better in this row across all kinds of device. Only such rows get bars.
pub fn has_bars(key: &RowKey) -> bool {
    key.query() == Some(query!("CL_DEVICE_GLOBAL_MEM_SIZE"))
}

/// Whether the values of this row can tell whose machine it is.
pub fn is_private(key: &RowKey) -> bool {
    matches!(key, RowKey::OtherLine(_))
        || key
            .query()
            .is_some_and(|id| id.variation == Variation::Unique)
}
