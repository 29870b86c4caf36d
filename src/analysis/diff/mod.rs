//! What differs between two devices, two machines or a fleet.

pub mod fleet;
mod machines;
mod pairing;
mod subjects;

pub use machines::{Entry, Outcome, Party, compare_machines, device_entry};
pub use subjects::{Change, Difference, Side, differs};

use crate::catalog::{QueryId, Variation};

/// Which differences count.
#[derive(Clone, Debug, Default)]
pub struct Rules {
    /// Also those that two cards of one model have.
    pub all: bool,
    pub ignored: Vec<QueryId>,
    /// Items of lists, such as an extension, in lower case.
    pub ignored_items: Vec<String>,
}

impl Rules {
    /// In `ignored_items`, this stands for all image formats.
    pub const IMAGE_FORMATS: &str = "image_formats";

    fn counts(&self, id: QueryId) -> bool {
        (self.all || matches!(id.variation, Variation::None | Variation::Slight)) && !self.ignored.contains(&id)
    }

    fn counts_item(&self, name: &str) -> bool {
        !self.ignored_items.iter().any(|ignored| ignored.eq_ignore_ascii_case(name))
    }

    fn tolerates(&self, id: QueryId) -> bool {
        !self.all && id.variation == Variation::Slight
    }
}

/// Whether two memory sizes are within 1% of each other.
fn is_near(a: u64, b: u64) -> bool {
    a.abs_diff(b) <= a.max(b) / 100
}
