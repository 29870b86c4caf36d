//! The shape of a row that describes an extension or an OpenCL C feature.

#[derive(Debug)]
pub struct Extension {
    pub name: &'static str,
    pub meaning: &'static str,
    /// Other words that people search for it by, in lower case.
    pub synonyms: &'static [&'static str],
}

pub const fn row(name: &'static str, meaning: &'static str) -> Extension {
    Extension {
        name,
        meaning,
        synonyms: &[],
    }
}

impl Extension {
    pub const fn synonyms(self, synonyms: &'static [&'static str]) -> Self {
        Self { synonyms, ..self }
    }
}
