//! The status that an OpenCL call returns.

use std::fmt;

use crate::catalog::constants;

/// An OpenCL status, such as -30 for `CL_INVALID_VALUE`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ErrorCode(pub i32);

impl ErrorCode {
    pub const COMPILER_NOT_AVAILABLE: Self = Self(-3);
    pub const INVALID_BUILD_OPTIONS: Self = Self(-43);

    /// Reads the form in which snapshots store a code: `CL_INVALID_VALUE (-30)`, or `error -9999`
    /// for a code that has no name.
    pub(super) fn from_stored(text: &str) -> Option<Self> {
        let last_word = text.rsplit(' ').next()?;
        let number = last_word.trim_matches(['(', ')']);
        number.parse().ok().map(Self)
    }
}

/// This is also the stored form, so it is part of the snapshot format.
impl fmt::Display for ErrorCode {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self(number) = *self;
        match constants::error_name(number) {
            Some(name) => write!(f, "{name} ({number})"),
            None => write!(f, "error {number}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_code_is_read_back_with_or_without_a_name() {
        for code in [-30, -1001, -9999, 7].map(ErrorCode) {
            assert_eq!(ErrorCode::from_stored(&code.to_string()), Some(code));
        }
    }
}
