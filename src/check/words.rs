//! Reads the words in a requirement: text, yes or no, and the names of constants.

use crate::catalog::{Constant, Group, names};

/// Removes all spaces and changes to lower case. Texts are compared in this form.
pub fn squeeze(text: &str) -> String {
    text.chars()
        .filter(|character| !character.is_whitespace())
        .flat_map(char::to_lowercase)
        .collect()
}

/// The text inside a pair of quotation marks, if the marks enclose all of it.
pub fn inside_quotes(text: &str) -> Option<&str> {
    let mark = text.chars().next().filter(|mark| "\"'".contains(*mark))?;
    text[1..].strip_suffix(mark)
}

pub fn boolean(typed: &str) -> Option<bool> {
    match squeeze(typed).trim_start_matches("cl_") {
        "true" | "yes" | "on" | "1" => Some(true),
        "false" | "no" | "off" | "0" => Some(false),
        _ => None,
    }
}

/// Finds a constant by its name, by the words that the screen shows for it, or by the end of its
/// name, such as `gpu` or `fma`.
pub fn constant(typed: &str, group: &'static Group) -> Option<&'static Constant> {
    let name = names::normalize(typed);
    let words = squeeze(typed);
    let prefixed_name = format!("CL_{name}");
    let constants = || group.constants.iter();
    constants()
        .find(|known| known.name.eq_ignore_ascii_case(&name) || squeeze(known.words) == words)
        .or_else(|| constants().find(|known| known.name.eq_ignore_ascii_case(&prefixed_name)))
        .or_else(|| only_constant_ending_in(&name, group))
}

/// The ending may leave out the last word of the name, which is often a vendor's suffix.
fn only_constant_ending_in(ending: &str, group: &'static Group) -> Option<&'static Constant> {
    let ending = format!("_{ending}");
    let mut matches = group.constants.iter().filter(|known| {
        let name = known.name.to_ascii_uppercase();
        let without_suffix = name.rsplit_once('_').map_or(&*name, |(start, _)| start);
        name.ends_with(&ending) || without_suffix.ends_with(&ending)
    });
    let first = matches.next()?;
    let is_unambiguous = matches.all(|other| other.value == first.value);
    is_unambiguous.then_some(first)
}

/// The words for all constants of a group, for a message that lists the choices.
pub fn choices(group: &Group) -> String {
    let words: Vec<_> = group.constants.iter().map(|known| known.words).collect();
    words.join(", ")
}
