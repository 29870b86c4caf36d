//! Replaces IP and MAC addresses, and leaves alone the versions that look like them.

use std::net::{IpAddr, Ipv4Addr};
use std::sync::LazyLock;

use regex_lite::{Captures, Regex};

use super::vocabulary::pattern;

pub const IP_STAND_IN: &str = "ip-address";
pub const MAC_STAND_IN: &str = "mac-address";

/// With colons, with dashes, as Cisco writes it, and in the name of a network interface.
static MAC: LazyLock<Regex> = LazyLock::new(|| {
    let byte = "[0-9a-f]{2}";
    let forms = format!(
        r"{byte}(?::{byte}){{5,}}|{byte}(?:-{byte}){{5}}|(?:{byte}{byte}\.){{2}}{byte}{byte}"
    );
    pattern(&format!(r"(?i)\b(?:{forms}|(?:en|wl)x[0-9a-f]{{12}})\b"))
});
/// What may be an address. The standard library decides whether it is.
static IPV6: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?i)(?:\b[0-9a-f]{1,4}|\B:)(?::[0-9a-f]{0,4}){1,8}(?:(?:\.\d+){3})?")
});
static IPV4: LazyLock<Regex> = LazyLock::new(|| pattern(r"\d+(?:\.\d+){3,}"));
/// What stands before a version, as in `Build 1.2.0.25`, `v2.0.0.1` and `libX.so.1.2.0.4`.
#[rustfmt::skip]
const VERSION_LEADS: [&str; 8] = ["version", "build", "driver", "release", "linux", "kernel", ".so.", " v"];

/// `key` is that of the field that holds the text.
pub fn replace_in(key: &str, text: &str) -> String {
    if !text.contains([':', '.', '-', 'x']) {
        return text.to_owned();
    }
    let text = MAC.replace_all(text, MAC_STAND_IN);
    let text = IPV6.replace_all(&text, |found: &Captures| {
        // A port or the colon of a message may follow, and `add::face` is a name from C++.
        let whole = &found[0];
        let without_end = whole.rsplit_once(':').map_or(whole, |(start, _)| start);
        let is_address = |text: &&str| tells_of_machine(text) && text.contains(char::is_numeric);
        match [whole, without_end].into_iter().find(is_address) {
            Some(address) => format!("{IP_STAND_IN}{}", &whole[address.len()..]),
            None => whole.to_owned(),
        }
    });
    let replaced = IPV4.replace_all(&text, |found: &Captures| {
        let place = found
            .get(0)
            .expect("a match has its whole as group 0")
            .range();
        let (before, after) = (&text[..place.start], &text[place.end..]);
        let is_address = tells_of_machine(&found[0]) && !is_version(&found[0], key, before, after);
        if is_address { IP_STAND_IN } else { &found[0] }.to_owned()
    });
    replaced.into_owned()
}

/// Whether it is an address, other than those that every machine has.
fn tells_of_machine(text: &str) -> bool {
    text.parse()
        .is_ok_and(|address: IpAddr| !address.is_loopback() && !address.is_unspecified())
}

/// Four small numbers are an address unless their place says that they are a version.
fn is_version(numbers: &str, key: &str, before: &str, after: &str) -> bool {
    let has_port = after
        .strip_prefix(':')
        .is_some_and(|port| port.starts_with(char::is_numeric));
    let is_private = numbers
        .parse()
        .is_ok_and(|address: Ipv4Addr| address.is_private());
    let key = key.to_ascii_lowercase();
    let is_in_field = VERSION_LEADS.iter().any(|lead| key.ends_with(lead));
    if has_port || is_private {
        // A driver's version may begin with 10, and is then the whole of its field.
        return is_in_field && before.is_empty() && after.is_empty();
    }
    let lead = before.trim_end_matches([' ', ':', '=', '(']).as_bytes();
    let has_lead = |word: &&str| {
        let start = lead.len().saturating_sub(word.len());
        lead[start..].eq_ignore_ascii_case(word.as_bytes())
    };
    let follows_preposition = [" at ", " on ", " from ", " to ", "@", "//"]
        .iter()
        .any(|word| before.ends_with(word));
    let has_suffix =
        after.starts_with(['-', '+', '~']) && after[1..].starts_with(char::is_alphanumeric);
    !follows_preposition && (is_in_field || has_suffix || VERSION_LEADS.iter().any(has_lead))
}
