//! Version numbers, as OpenCL packs them into an integer and as drivers write them in text.

use std::fmt;

/// A version of OpenCL, of OpenCL C or of an extension.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Version {
    pub major: u32,
    pub minor: u32,
    pub patch: u32,
}

/// How a version is packed into 32 bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum VersionLayout {
    OpenCl,
    IntelIp,
}

impl Version {
    pub const fn new(major: u32, minor: u32, patch: u32) -> Self {
        Self {
            major,
            minor,
            patch,
        }
    }

    /// Unpacks a `cl_version`: 10 bits of major, 10 of minor and 12 of patch.
    pub const fn unpack(packed: u32) -> Self {
        Self::new(packed >> 22, (packed >> 12) & 0x3ff, packed & 0xfff)
    }

    /// Unpacks the version of an Intel GPU: 10 bits of architecture, 8 of release, 8 that are reserved
    /// and 6 of revision. Older drivers leave the top 10 bits empty and use a byte for each part.
    pub const fn unpack_intel_ip(packed: u32) -> Self {
        match packed >> 22 {
            0 => Self::new(packed >> 16, (packed >> 8) & 0xff, packed & 0xff),
            architecture => Self::new(architecture, (packed >> 14) & 0xff, packed & 0x3f),
        }
    }

    pub const fn pack(self) -> u32 {
        (self.major & 0x3ff) << 22 | (self.minor & 0x3ff) << 12 | self.patch & 0xfff
    }

    /// Reads `3`, `3.0` or `3.0.1`.
    pub fn parse(text: &str) -> Option<Self> {
        let mut numbers = [0; 3];
        for (position, part) in text.split('.').enumerate() {
            *numbers.get_mut(position)? = part.parse().ok()?;
        }
        let [major, minor, patch] = numbers;
        Some(Self::new(major, minor, patch))
    }

    /// The version in a text such as `OpenCL 3.0 CUDA` or `OpenCL C 1.2 PoCL`.
    pub fn in_text(text: &str) -> Option<Self> {
        Self::parse(Self::digits_in(text)?)
    }

    /// The first run of digits and dots in a text.
    pub fn digits_in(text: &str) -> Option<&str> {
        let start = text.find(|character: char| character.is_ascii_digit())?;
        let rest = &text[start..];
        let is_other = |character: char| !character.is_ascii_digit() && character != '.';
        let end = rest.find(is_other).unwrap_or(rest.len());
        Some(rest[..end].trim_end_matches('.'))
    }

    /// Without the patch number, as the specification names its versions.
    pub fn short(self) -> String {
        format!("{}.{}", self.major, self.minor)
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}.{}.{}", self.major, self.minor, self.patch)
    }
}
