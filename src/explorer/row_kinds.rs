//! What the explorer needs to know about a row in order to draw it.

use crate::catalog::{QueryId, Unit, Variation, query};
use crate::document::rows::{RowKey, is_capability_flag};
use crate::snapshot::Property;
use crate::snapshot::property::{Basis, derived};

/// Flags that tell how a device is built. A no there is no lack.
const PLAIN_FACTS: [QueryId; 2] = [
    query!("CL_DEVICE_HOST_UNIFIED_MEMORY"),
    query!("CL_DEVICE_INTEGRATED_MEMORY_NV"),
];

/// Whether a no in this row means that programs must do without something. Only such a no is red.
pub fn is_about_ability(key: &RowKey) -> bool {
    key.query()
        .is_none_or(|id| is_capability_flag(&id.into()) && !PLAIN_FACTS.contains(&id))
}

/// Whether more is better in this row across all kinds of device. Only such rows get bars.
pub fn has_bars(key: &RowKey) -> bool {
    let is_speed = matches!(
        key.property().map(Property::unit),
        Some(Unit::Flops | Unit::Operations | Unit::BytesPerSecond)
    );
    is_speed || key.query() == Some(query!("CL_DEVICE_GLOBAL_MEM_SIZE"))
}

pub fn is_measured(key: &RowKey) -> bool {
    key.property().map(Property::basis) == Some(Basis::Measurement)
}

pub fn is_sensed(key: &RowKey) -> bool {
    key.property().map(Property::basis) == Some(Basis::Sensors)
}

/// Whether the values of this row can tell whose machine it is.
pub fn is_private(key: &RowKey) -> bool {
    matches!(key, RowKey::OtherLine(_))
        || *key == RowKey::of(&derived::USED_BY)
        || key
            .query()
            .is_some_and(|id| id.variation == Variation::Unique)
}
