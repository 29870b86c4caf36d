//! One way in which two platforms or two devices differ. These types are also `diff`'s JSON.

use std::collections::BTreeSet;

use serde::{Serialize, Serializer};

use crate::snapshot::{Answer, Property};

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum AttributeChange {
    Property {
        #[serde(serialize_with = "as_key")]
        name: Property,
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
        #[serde(serialize_with = "as_side")]
        old: Answer,
        #[serde(serialize_with = "as_side")]
        new: Answer,
    },
    Set {
        added: Vec<String>,
        removed: Vec<String>,
    },
}

fn as_key<S: Serializer>(property: &Property, output: S) -> Result<S::Ok, S::Error> {
    output.serialize_str(&property.key())
}

/// As much of the value as was seen, or the failure, or else `null`.
fn as_side<S: Serializer>(answer: &Answer, output: S) -> Result<S::Ok, S::Error> {
    match answer {
        Answer::Failed(failure) => failure.serialize(output),
        Answer::Partial(seen) => seen.serialize(output),
        _ => answer.value().serialize(output),
    }
}

/// The items that `these` has and `others` lacks, in alphabetical order.
pub(super) fn only_in(these: &BTreeSet<String>, others: &BTreeSet<String>) -> Vec<String> {
    these.difference(others).cloned().collect()
}
