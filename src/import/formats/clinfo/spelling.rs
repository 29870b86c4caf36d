//! How clinfo spells values, errors and empty replies.

use super::words::WORDS;
use crate::catalog::{Kind, QueryId};
use crate::import::fact::Fact;
use crate::import::values;
use crate::snapshot::{ErrorCode, Failure, FailureKind};

const EMPTY_REPLY: &str = "(n/a)";
const END_OF_SET: &str = "END_OF_SET";

pub fn read_value(id: QueryId, text: &str) -> Option<Fact> {
    let text = text.trim();
    if let Some(failure) = parse_failure(text) {
        // The probe never asks for a handle, so it can never fail.
        let is_handle = matches!(id.kind, Kind::Handle);
        return (!is_handle).then(|| Fact::failed(id, failure));
    }
    let text = if text == EMPTY_REPLY { "" } else { text };
    let value = match id.kind.group() {
        Some(group) if group.named(END_OF_SET).is_some() && !text.contains(END_OF_SET) => {
            values::parse(id, &with_ends_of_sets(text), WORDS)?
        }
        Some(_) if text.contains("<unknown>") => {
            values::parse(id, &with_bare_numbers(text), WORDS)?
        }
        _ => values::parse(id, text, WORDS)?,
    };
    Some(Fact::exact(id, value))
}

/// Reads an error such as `<printDeviceInfo:7: get CL_DEVICE_NAME : error -30>`.
fn parse_failure(text: &str) -> Option<Failure> {
    let message = text.strip_prefix('<')?.strip_suffix('>')?;
    let (_, outcome) = message.rsplit_once(" : ")?;
    if outcome.starts_with("size mismatch") {
        return Some(Failure::new(FailureKind::BadReply, outcome));
    }
    let code = outcome.strip_prefix("error ")?.parse().ok()?;
    Some(Failure::error(ErrorCode(code)))
}

/// clinfo writes `by <unknown> (0x7F)` for a constant that it has no word for.
fn with_bare_numbers(text: &str) -> String {
    let mut items = Vec::new();
    for item in text.split([',', '|']) {
        match item.split_once("<unknown> (") {
            Some((_, number)) => items.push(number.trim_end().trim_end_matches(')')),
            None => items.push(item),
        }
    }
    items.join(",")
}

/// clinfo writes `GL WGL, D3D9 (KHR)` for two sets of constants, each of which ends with a zero.
fn with_ends_of_sets(text: &str) -> String {
    let mut items = Vec::new();
    for set in text.split(['|', ',']).map(str::trim) {
        if !set.is_empty() {
            items.push(set.replace(' ', ",").replace(",(", " ("));
            items.push(END_OF_SET.to_owned());
        }
    }
    items.join(",")
}
