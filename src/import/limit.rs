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
    pub const PLATFORMS: Self = Self::new(256, "platforms");
    pub const DEVICES: Self = Self::new(4096, "devices");
    pub const RUNS: Self = Self::new(4096, "runs");

    // For other programs' reports.
    pub const PLATFORMS_IN_ALL_RUNS: Self = Self::new(16_384, "platforms in all its runs");
    pub const LINES: Self = Self::new(1_000_000, "lines");
    pub const ITEMS: Self = Self::new(2_000_000, "values and list items");
    pub const VALUE_BYTES: Self = Self::new(1 << 20, "bytes in one value");
    pub const EXTRAS: Self = Self::new(100_000, "lines that are not understood");
    pub const NESTING: Self = Self::new(16, "levels of JSON");

    // For our own format.
    pub const TOKENS: Self = Self::new(4_000_000, "keys, values and lists");
    pub const OBJECTS: Self = Self::new(500_000, "JSON objects");
    pub const PART_BYTES: Self =
        Self::new(2 << 20, "bytes for one device, one platform or the rest");
    pub const DRIVERS: Self = Self::new(256, "drivers");
    pub const TRIALS: Self = Self::new(1024, "trials");
    pub const IMAGE_LISTS: Self = Self::new(64, "lists of image formats for one device");

    const fn new(most: usize, of: &'static str) -> Self {
        Self { most, of }
    }

    pub fn check(self, count: usize) -> Result<(), Self> {
        if count > self.most { Err(self) } else { Ok(()) }
    }
}
