//! Decides what is left of the lines of a pasted report that stand for no query.
//!
//! Such a line can be anything: a prompt of any shell, the output of `id`, or a greeting with the
//! sender's name. No pattern finds every name in those, so a line has to be shown to be harmless.

use std::collections::HashSet;
use std::sync::{Arc, LazyLock};

use regex_lite::{Captures, Regex};

use super::vocabulary::{self, pattern};
use crate::snapshot::{Attributes, Extra, Snapshot, Value};

const MASK: &str = "…";

/// Dots, dashes and underscores join words, so that `gpu-01` is not taken for `gpu` and `01`.
static WORD: LazyLock<Regex> = LazyLock::new(|| {
    let letter = r"[^\x00-\x2f\x3a-\x40\x5b-\x60\x7b-\x7f]";
    pattern(&format!("{letter}+(?:[._+-]+{letter}+)*"))
});
/// A number, an address, a version, or a name from OpenCL's API or from a linker's message.
static TECHNICAL_WORD: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"^(?:\d+(?:\.\d+){0,2}|0x[0-9a-fA-F]+|(?:CL_|cl_|cl[A-Z]|_Z|GLIBC|CXXABI_|DRM_)[\w.]*)$",
    )
});
/// What `doctor` looks for: a message from a driver, the linker or the shell that something failed.
static FAILURE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"(?i)error|fail|\bfault|abort|cannot|denied|not found|no such|core dumped",
        r"|illegal instruction|assert|undefined|BUILD_LOG",
    ))
});

/// Keeps a device's or a platform's labelled line if all its words are known, and a message about a
/// failure with its unknown words masked. Returns how many lines were dropped.
pub fn drop_or_mask(snapshot: &mut Snapshot) -> usize {
    let mut dropped = filter_lines(&mut snapshot.extras, None);
    for platform in &mut snapshot.platforms {
        let own_words = words_of(&platform.attributes);
        dropped += filter_lines(&mut platform.extras, Some(&own_words));
        for device in platform.devices.iter_mut().map(Arc::make_mut) {
            let own_words = words_of(&device.attributes);
            dropped += filter_lines(&mut device.extras, Some(&own_words));
        }
    }
    dropped
}

/// `own_words` are those of the platform or the device that the lines belong to, if there is one.
fn filter_lines(lines: &mut Vec<Extra>, own_words: Option<&HashSet<String>>) -> usize {
    let count_before = lines.len();
    lines.retain_mut(|line| {
        let masked = Extra {
            label: mask_unknown_words(&line.label, own_words),
            value: mask_unknown_words(&line.value, own_words),
        };
        let is_harmless_property = own_words.is_some() && !line.value.is_empty() && masked == *line;
        let tells_of_failure = FAILURE.is_match(&line.label) || FAILURE.is_match(&line.value);
        *line = masked;
        is_harmless_property || tells_of_failure
    });
    count_before - lines.len()
}

fn mask_unknown_words(text: &str, own_words: Option<&HashSet<String>>) -> String {
    let masked = WORD.replace_all(text, |found: &Captures| {
        let word = &found[0];
        let folded = word.to_lowercase();
        let is_known = TECHNICAL_WORD.is_match(word)
            || vocabulary::is_in_messages(&folded)
            || vocabulary::is_software_file(word)
            || vocabulary::is_ordinary_folder(word)
            || own_words.is_some_and(|words| words.contains(&folded));
        if is_known { word } else { MASK }.to_owned()
    });
    masked.into_owned()
}

/// The words of the answers that are text, which have been redacted already.
fn words_of(attributes: &Attributes) -> HashSet<String> {
    let mut words = HashSet::new();
    for (_, value) in attributes.iter() {
        if let Value::Text(text) = value {
            words.extend(
                WORD.find_iter(text)
                    .map(|word| word.as_str().to_lowercase()),
            );
        }
    }
    words
}
