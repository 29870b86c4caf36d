//! The shape of the glossary's tables.

/// The constants that one version or extension adds to one type or call.
pub struct ConstantFamily {
    pub belongs_to: &'static str,
    pub origin: Option<&'static str>,
    pub rows: &'static [TermRow],
}

/// A value, a name and a meaning. The value is text because not all are integers.
pub type TermRow = (&'static str, &'static str, &'static str);

pub const fn family(
    belongs_to: &'static str,
    origin: Option<&'static str>,
    rows: &'static [TermRow],
) -> ConstantFamily {
    ConstantFamily {
        belongs_to,
        origin,
        rows,
    }
}
