//! How the answers of several devices to one query combine into what holds on all of them.

/// The profiles of OpenCL, the weaker one first.
pub const PROFILES: &[&str] = &["EMBEDDED_PROFILE", "FULL_PROFILE"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Combine {
    /// An upper limit, so the lowest number holds. A list has one limit for each dimension.
    Lowest,
    /// An alignment or a granularity, so the highest number is the strictest.
    Highest,
    /// A version, so the oldest holds.
    Oldest,
    /// One of these constants, which are listed from the weakest to the strongest.
    Weakest(&'static [&'static str]),
    /// A capability or a list of them, which holds only if every device has it.
    Shared,
    /// A list of names with versions. The names that every device has hold, at their oldest version.
    SharedNames,
    /// A restriction or a list of them, which holds if any device has it.
    Any,
    /// A description, such as a name. It holds only if all devices give the same one.
    Same,
    /// It is about one card, such as its address, and says nothing about what a program can do.
    Never,
}

impl Combine {
    /// Completes the sentence "Across several devices, … holds."
    pub fn description(self) -> Option<&'static str> {
        match self {
            Self::Lowest => Some("the lowest value"),
            Self::Highest => Some("the highest value"),
            Self::Oldest => Some("the oldest version"),
            Self::Weakest(_) => Some("the weakest value"),
            Self::Shared | Self::SharedNames => Some("what all of them have"),
            Self::Any => Some("what any of them has"),
            Self::Same => Some("only a value that all of them give"),
            Self::Never => None,
        }
    }

    /// Whether the query states a demand that a device makes of programs. A device to which such a
    /// query does not apply makes no demand, so the demands of the other devices still hold.
    pub fn is_restriction(self) -> bool {
        matches!(self, Self::Highest | Self::Any)
    }
}
