//! Turns what the workers said into one snapshot.
//!
//! Each worker's results are kept apart (`record`), because two workers need not see the same
//! devices: some drivers admit one process at a time. A snapshot is merged from them afresh each
//! time (`merge`), and two records of a device are merged only if `identity` pairs them.

mod gaps;
mod identity;
mod merge;
mod record;

pub use gaps::Gaps;
pub use identity::{identifying_queries, may_be_same};
pub use merge::{FirstListing, merge};
pub use record::{Listing, WorkerRecord};
