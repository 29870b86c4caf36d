//! Finds the free texts in a snapshot's JSON form.
//!
//! A text is recognised as part of the format by what it says, not by the field that holds it. So a
//! field that is added later is searched without any change here.

use std::collections::HashSet;
use std::sync::LazyLock;

use serde_json::{Map, Value as Json};

use crate::catalog::{QueryId, Version};
use crate::import::json;

/// The names of all variants of the snapshot's enums, which must stay readable.
static FORMAT_WORDS: LazyLock<HashSet<String>> = LazyLock::new(|| {
    let mut words = HashSet::new();
    let schema = serde_json::from_str(json::SCHEMA).expect("a test wrote the schema");
    collect_variants(&schema, &mut words);
    words
});

/// Where a text stands.
#[derive(Clone, Copy)]
pub struct TextPlace<'a> {
    /// The key of its field or, in a stray line of a report, the line's label.
    pub key: &'a str,
    /// Whether it is a driver's answer to a query, such as a device's name. A short word or a slash
    /// is likelier part of a product's name there.
    pub is_answer: bool,
}

impl TextPlace<'_> {
    pub const MESSAGE: Self = Self {
        key: "",
        is_answer: false,
    };
}

/// Calls `action` on each free text, which it may change.
pub fn visit(json: &mut Json, action: &mut impl FnMut(TextPlace, &mut String)) {
    visit_value(json, TextPlace::MESSAGE, action);
}

fn visit_value(json: &mut Json, place: TextPlace, action: &mut impl FnMut(TextPlace, &mut String)) {
    match json {
        Json::String(text) if !is_part_of_format(text) => action(place, text),
        Json::Array(items) => {
            for item in items {
                visit_value(item, place, action);
            }
        }
        Json::Object(members) => visit_members(members, action),
        _ => {}
    }
}

fn visit_members(members: &mut Map<String, Json>, action: &mut impl FnMut(TextPlace, &mut String)) {
    let label = members
        .get("label")
        .and_then(Json::as_str)
        .map(String::from);
    for (mut key, mut member) in std::mem::take(members) {
        let place = TextPlace {
            key: label.as_ref().filter(|_| key == "value").unwrap_or(&key),
            is_answer: QueryId::named(&key).is_some(),
        };
        // Machines are often named after their distribution, whose name tells nothing about them.
        if key != "distribution" {
            visit_value(&mut member, place, action);
        }
        // A key that is not an identifier is data, such as a path.
        if !is_identifier(&key) {
            action(TextPlace::MESSAGE, &mut key);
        }
        members.insert(key, member);
    }
}

fn is_part_of_format(text: &str) -> bool {
    let is_opencl_name = ["CL_", "cl_", "__opencl_c_"]
        .iter()
        .any(|prefix| text.starts_with(prefix));
    (is_opencl_name && is_identifier(text))
        || (text.contains('.') && Version::parse(text).is_some())
        || FORMAT_WORDS.contains(text)
}

fn is_identifier(text: &str) -> bool {
    text.bytes()
        .all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}

/// A schema lists variants under `enum` or, if they have comments, each under a `const`.
fn collect_variants(schema: &Json, words: &mut HashSet<String>) {
    match schema {
        Json::Array(items) => {
            for item in items {
                collect_variants(item, words);
            }
        }
        Json::Object(members) => {
            let listed = members.get("enum").and_then(Json::as_array);
            let variants = listed.into_iter().flatten().chain(members.get("const"));
            words.extend(variants.filter_map(Json::as_str).map(String::from));
            for member in members.values() {
                collect_variants(member, words);
            }
        }
        _ => {}
    }
}
