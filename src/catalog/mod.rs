//! What OpenCL can be asked: a static row for each query, constant, extension and error.

mod combine;
mod constant;
pub mod constants;
pub mod extensions;
pub mod glossary;
mod groups;
mod id;
mod kernel;
mod minimum;
pub mod minimums;
pub mod names;
pub mod queries;
mod query;
#[cfg(test)]
mod tests;
mod version;

pub use combine::Combine;
pub use constant::{Constant, Group};
pub use groups::groups;
pub use id::QueryId;
pub(crate) use id::query;
pub use kernel::KernelQuery;
pub use minimum::{Demand, DemandStep, Minimum, Prerequisite, Profile};
pub use query::{Condition, Kind, Query, Scope, Section, Unit, Variation, Width};
pub use version::{Version, VersionLayout};
