//! One way in which two platforms or two devices differ. These types are also `diff`'s JSON.

use std::collections::BTreeSet;

use serde::Serialize;

use crate::catalog::QueryId;
use crate::snapshot::{Failure, Value};

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum AttributeChange {
    Query {
        name: QueryId,
        #[serde(flatten)]
        difference: Difference,
    },
    ImageFormats {
        /// The pairs of image type and kind of access that gained and lost exactly these formats.
        #[serde(rename = "image_formats")]
        uses: Vec<(String, String)>,
        /// Each format is written `ORDER/TYPE`.
        added: Vec<String>,
        removed: Vec<String>,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Difference {
    Value {
        old: Side,
        new: Side,
    },
    Set {
        added: Vec<String>,
        removed: Vec<String>,
    },
}

/// What one of the two compared platforms or devices answered.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Side {
    Value(Value),
    Failed(Failure),
    DoesNotApply,
}

/// The items that `these` has and `others` lacks, in alphabetical order.
pub(super) fn only_in(these: &BTreeSet<String>, others: &BTreeSet<String>) -> Vec<String> {
    these.difference(others).cloned().collect()
}
