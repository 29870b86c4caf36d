//! What differs between two devices, two machines or a fleet.

mod digest;
pub mod fleet;
mod machines;
mod pairing;
mod subjects;

pub use digest::Digest;
pub use machines::{Entry, Outcome, Party, compare_machines, device_entry};
pub use subjects::{Change, Difference, Side, differs};

use crate::catalog::{QueryId, Variation, query};

/// Which differences count.
#[derive(Clone, Debug, Default)]
pub struct Rules {
    /// Also those that two cards of one model have.
    pub all: bool,
    pub ignored: Vec<QueryId>,
    /// Items of lists, such as an extension, in lower case.
    pub ignored_items: Vec<String>,
    pub ignores_image_formats: bool,
}

impl Rules {
    fn counts(&self, id: QueryId) -> bool {
        (self.all || matches!(id.variation, Variation::None | Variation::Slight))
            && !self.ignored.contains(&id)
    }

    fn counts_item(&self, id: QueryId, name: &str) -> bool {
        // This bit is defined for single precision only. Some drivers set it elsewhere, where clinfo does not print it.
        let is_void = name == "CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT"
            && id != query!("CL_DEVICE_SINGLE_FP_CONFIG");
        !is_void
            && !self
                .ignored_items
                .iter()
                .any(|ignored| ignored.eq_ignore_ascii_case(name))
    }

    fn tolerates(&self, id: QueryId) -> bool {
        !self.all && id.variation == Variation::Slight
    }
}

/// Whether two memory sizes are within 1% of each other.
fn is_near(a: u64, b: u64) -> bool {
    a.abs_diff(b) <= a.max(b) / 100
}
