//! Which differences count.

use crate::catalog::{QueryId, Variation, query};

#[derive(Clone, Debug, Default)]
pub struct DiffRules {
    /// Also count what differs between two cards of one model, such as the PCI address.
    pub all: bool,
    pub ignored: Vec<QueryId>,
    /// Items of lists, such as an extension, in lower case.
    pub ignored_items: Vec<String>,
    pub ignores_image_formats: bool,
}

impl DiffRules {
    /// Leaves out a query, and also the query that gives the same fact in another form.
    pub fn ignore(&mut self, id: QueryId) {
        self.ignored.push(id);
        self.ignored.extend(other_form(id));
    }

    pub(super) fn counts(&self, id: QueryId) -> bool {
        let is_of_the_model = matches!(id.variation, Variation::None | Variation::Slight);
        (self.all || is_of_the_model) && !self.ignored.contains(&id)
    }

    pub(super) fn counts_item(&self, id: QueryId, name: &str) -> bool {
        // This bit is defined for single precision only. Some drivers set it for other precisions
        // too, where clinfo does not print it.
        if name == "CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT"
            && id != query!("CL_DEVICE_SINGLE_FP_CONFIG")
        {
            return false;
        }
        let mut ignored_items = self.ignored_items.iter();
        !ignored_items.any(|ignored| ignored.eq_ignore_ascii_case(name))
    }

    /// Whether two values of this query count as equal when they are [`is_near`] each other.
    pub(super) fn tolerates(&self, id: QueryId) -> bool {
        !self.all && id.variation == Variation::Slight
    }
}

fn other_form(id: QueryId) -> Option<QueryId> {
    if id == query!("CL_DEVICE_VERSION") {
        Some(query!("CL_DEVICE_NUMERIC_VERSION"))
    } else if id == query!("CL_PLATFORM_VERSION") {
        Some(query!("CL_PLATFORM_NUMERIC_VERSION"))
    } else {
        QueryId::named(&format!("{}_WITH_VERSION", id.name))
    }
}

/// By how much two memory sizes may differ and still count as equal: 1% of the larger.
pub(super) fn tolerance(first: u64, second: u64) -> u64 {
    first.max(second) / 100
}

pub(super) fn is_near(first: u64, second: u64) -> bool {
    first.abs_diff(second) <= tolerance(first, second)
}
