//! The release numbers of drivers and kernels.

use std::cmp::Ordering;
use std::fmt;

use serde::{Deserialize, Serialize};

/// Numbers between dots, such as `22.43.24595`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Release(String);

impl Release {
    /// The release with which a text starts, as in `6.8.0-31-generic`.
    pub fn at_start_of(text: &str) -> Option<Self> {
        let end = text
            .find(|c: char| !c.is_ascii_digit() && c != '.')
            .unwrap_or(text.len());
        let numbers = text[..end].trim_end_matches('.');
        numbers.contains('.').then(|| Self(numbers.to_owned()))
    }

    pub fn is_before(&self, other: &str) -> bool {
        self.compare(other) == Ordering::Less
    }

    pub fn is_after(&self, other: &str) -> bool {
        self.compare(other) == Ordering::Greater
    }

    /// Compares as many numbers as both have, so that 470.256 is neither before nor after 470.
    fn compare(&self, other: &str) -> Ordering {
        for (own, other) in numbers(&self.0).zip(numbers(other)) {
            if own != other {
                return own.cmp(&other);
            }
        }
        Ordering::Equal
    }
}

fn numbers(text: &str) -> impl Iterator<Item = u64> {
    text.split('.').map_while(|number| number.parse().ok())
}

impl fmt::Display for Release {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn releases_are_compared_by_number_as_far_as_both_go() {
        let release = Release::at_start_of("24.35.30872.22-1").unwrap();
        assert!(release.is_after("24.9") && release.is_before("24.100"));
        assert!(!release.is_after("24.35") && !release.is_before("24.35"));
        assert_eq!(Release::at_start_of("1"), None);
    }
}
