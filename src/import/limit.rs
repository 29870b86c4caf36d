//! Limits that keep time and memory small. They are far above what any machine reports, and
//! `docs/files.md` states them.

/// A limit, which is also the error for a file that is past it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("it holds more than {most} {of}, which is the limit")]
pub struct Limit {
    pub most: usize,
    pub of: &'static str,
}

impl Limit {
    pub const PLATFORMS: Self = Self {
        most: 256,
        of: "platforms",
    };
    pub const DEVICES: Self = Self {
        most: 4096,
        of: "devices",
    };
    pub const RUNS: Self = Self {
        most: 4096,
        of: "runs",
    };

    // For other programs' reports.
    pub const PLATFORMS_IN_ALL_RUNS: Self = Self {
        most: 16_384,
        of: "platforms in all its runs",
    };
    pub const LINES: Self = Self {
        most: 1_000_000,
        of: "lines",
    };
    pub const ITEMS: Self = Self {
        most: 2_000_000,
        of: "values and list items",
    };
    pub const VALUE_BYTES: Self = Self {
        most: 1 << 20,
        of: "bytes in one value",
    };
    pub const EXTRAS: Self = Self {
        most: 100_000,
        of: "lines that are not understood",
    };
    pub const NESTING: Self = Self {
        most: 16,
        of: "levels of JSON",
    };

    // For our own format.
    pub const TOKENS: Self = Self {
        most: 4_000_000,
        of: "keys, values and lists",
    };
    pub const OBJECTS: Self = Self {
        most: 500_000,
        of: "JSON objects",
    };
    pub const PART_BYTES: Self = Self {
        most: 2 << 20,
        of: "bytes for one device, one platform or the rest",
    };
    pub const DRIVERS: Self = Self {
        most: 256,
        of: "drivers",
    };
    pub const TRIALS: Self = Self {
        most: 1024,
        of: "trials",
    };
    pub const IMAGE_LISTS: Self = Self {
        most: 64,
        of: "lists of image formats for one device",
    };

    pub fn check(self, count: usize) -> Result<(), Self> {
        if count > self.most { Err(self) } else { Ok(()) }
    }
}
