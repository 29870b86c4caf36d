//! A line on each extension and each optional feature of OpenCL C.

mod features;
mod registered;
mod unregistered;

use std::collections::HashMap;
use std::sync::LazyLock;

pub use features::FEATURES;
pub use registered::EXTENSIONS;
pub use unregistered::UNREGISTERED;

#[derive(Debug)]
pub struct Extension {
    pub name: &'static str,
    pub meaning: &'static str,
}

const fn line(name: &'static str, meaning: &'static str) -> Extension {
    Extension { name, meaning }
}

pub fn all() -> impl Iterator<Item = &'static Extension> {
    EXTENSIONS.iter().chain(UNREGISTERED).chain(FEATURES)
}

/// The extension or feature of this name, in any letter case.
pub fn find(name: &str) -> Option<&'static Extension> {
    static BY_NAME: LazyLock<HashMap<String, &Extension>> =
        LazyLock::new(|| all().map(|extension| (extension.name.to_ascii_lowercase(), extension)).collect());
    BY_NAME.get(&name.to_ascii_lowercase()).copied()
}
