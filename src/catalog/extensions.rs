//! A line on each extension and each optional feature of OpenCL C.

use std::collections::HashMap;
use std::sync::LazyLock;

#[derive(Debug)]
pub struct Extension {
    pub name: &'static str,
    pub meaning: &'static str,
}

pub static EXTENSIONS: &[Extension] = &[];
pub static FEATURES: &[Extension] = &[];

/// The extension or feature of this name, in any letter case.
pub fn find(name: &str) -> Option<&'static Extension> {
    static BY_NAME: LazyLock<HashMap<String, &Extension>> = LazyLock::new(|| {
        EXTENSIONS.iter().chain(FEATURES).map(|extension| (extension.name.to_ascii_lowercase(), extension)).collect()
    });
    BY_NAME.get(&name.to_ascii_lowercase()).copied()
}
