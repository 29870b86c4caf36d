//! The shape of a named constant, and the way from numbers to names.

#[derive(Debug)]
pub struct Constant {
    pub value: u64,
    pub name: &'static str,
    /// What the plain view shows in place of the name.
    pub words: &'static str,
    pub meaning: &'static str,
    /// The version or extension that added it, if its group came with another.
    pub origin: Option<&'static str>,
}

/// The constants of one enumeration or bitfield.
#[derive(Debug)]
pub struct Group {
    /// The C type, such as `cl_device_fp_config`.
    pub name: &'static str,
    /// The version or extension that added most of them.
    pub origin: &'static str,
    pub is_bitfield: bool,
    /// Where two share a value, the first one names it.
    pub constants: &'static [Constant],
}

pub const fn constant(
    value: u64,
    name: &'static str,
    words: &'static str,
    meaning: &'static str,
) -> Constant {
    Constant {
        value,
        name,
        words,
        meaning,
        origin: None,
    }
}

impl Constant {
    /// Names the version or extension that added this constant to its group.
    pub const fn added_by(self, origin: &'static str) -> Self {
        Self {
            origin: Some(origin),
            ..self
        }
    }
}

impl Group {
    /// An enumeration, of which a reply holds one constant or an array.
    pub const fn values(
        name: &'static str,
        origin: &'static str,
        constants: &'static [Constant],
    ) -> Self {
        Self {
            name,
            origin,
            is_bitfield: false,
            constants,
        }
    }

    /// A bitfield, in which each constant is one bit.
    pub const fn bits(
        name: &'static str,
        origin: &'static str,
        constants: &'static [Constant],
    ) -> Self {
        Self {
            name,
            origin,
            is_bitfield: true,
            constants,
        }
    }

    pub fn named(&self, name: &str) -> Option<&'static Constant> {
        self.constants.iter().find(|constant| constant.name == name)
    }

    pub fn valued(&self, value: u64) -> Option<&'static Constant> {
        self.constants
            .iter()
            .find(|constant| constant.value == value)
    }

    /// The constant's name, or the value in hex if it has none.
    pub fn name_of(&self, value: u64) -> String {
        match self.valued(value) {
            Some(constant) => constant.name.to_owned(),
            None => format!("{value:#x}"),
        }
    }

    /// The names in an array of constants, without the zeroes that end it, unless the group names zero.
    pub fn names_of_list(&self, values: impl IntoIterator<Item = u64>) -> Vec<String> {
        let named = values
            .into_iter()
            .filter(|value| *value != 0 || self.valued(0).is_some());
        named.map(|value| self.name_of(value)).collect()
    }

    /// The names of the set bits, lowest first, and then all unknown bits as one number in hex.
    pub fn names_of_bits(&self, bits: u64) -> Vec<String> {
        let mut names = Vec::new();
        let mut unknown_bits = 0;
        for position in 0..u64::BITS {
            let bit = bits & (1 << position);
            match self.valued(bit) {
                Some(constant) if bit != 0 => names.push(constant.name.to_owned()),
                _ => unknown_bits |= bit,
            }
        }
        if unknown_bits != 0 {
            names.push(format!("{unknown_bits:#x}"));
        }
        names
    }
}
