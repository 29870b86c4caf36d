//! Lists of host names that stay short however many hosts there are.

use crate::command::hosts::folded_hosts;

/// The first few names or ranges of names, and then how many hosts are left: `a, n[1-9] and 3 more`.
pub fn first_hosts<'a>(hosts: impl IntoIterator<Item = &'a str>, most_named: usize) -> String {
    let ranges = folded_hosts(hosts);
    let (named, others) = ranges.split_at(ranges.len().min(most_named));
    let named: Vec<_> = named.iter().map(|range| range.text.as_str()).collect();
    match others.iter().map(|range| range.hosts).sum::<usize>() {
        0 => named.join(", "),
        more => format!("{} and {more} more", named.join(", ")),
    }
}
