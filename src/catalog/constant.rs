//! The shape of a named constant, and the way from numbers to names.

#[derive(Debug)]
pub struct Constant {
    pub value: u64,
    pub name: &'static str,
    /// What the plain view shows in place of the name.
    pub words: &'static str,
    pub meaning: &'static str,
    /// The version or extension that brings it, where that is not its group's.
    pub origin: Option<&'static str>,
}

/// The constants of one enumeration or bitfield.
#[derive(Debug)]
pub struct Group {
    /// The C type, such as `cl_device_fp_config`.
    pub name: &'static str,
    /// The version or extension that brings most of them.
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
    pub const fn with(self, origin: &'static str) -> Self {
        Self {
            origin: Some(origin),
            ..self
        }
    }
}

impl Group {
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
        self.valued(value).map_or_else(
            || format!("{value:#x}"),
            |constant| constant.name.to_owned(),
        )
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
        let set = (0..64)
            .map(|position| 1 << position)
            .filter(|bit| bits & bit != 0);
        let mut unknown = bits;
        let mut names = Vec::new();
        for constant in set.filter_map(|bit| self.valued(bit)) {
            unknown &= !constant.value;
            names.push(constant.name.to_owned());
        }
        names.extend((unknown != 0).then(|| format!("{unknown:#x}")));
        names
    }
}
