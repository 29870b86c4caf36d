//! A row for each extension and each optional feature of OpenCL C.

mod features;
mod registered;
mod row;
mod unregistered;

use std::collections::HashMap;
use std::sync::LazyLock;

pub use features::FEATURES;
pub use registered::EXTENSIONS;
pub use row::Extension;
pub use unregistered::UNREGISTERED;

pub fn all() -> impl Iterator<Item = &'static Extension> {
    EXTENSIONS.iter().chain(UNREGISTERED).chain(FEATURES)
}

/// The extension or feature of this name, in any letter case.
pub fn find(name: &str) -> Option<&'static Extension> {
    static BY_NAME: LazyLock<HashMap<String, &Extension>> = LazyLock::new(|| {
        all()
            .map(|extension| (extension.name.to_ascii_lowercase(), extension))
            .collect()
    });
    BY_NAME.get(&name.to_ascii_lowercase()).copied()
}

/// The full name, in lower case, of an extension or a feature as it was typed, unless it cannot be one.
pub fn full_name(typed: &str) -> Option<String> {
    let name = super::names::normalize(typed).to_lowercase();
    if let Some(known) = ["", "__", "cl_"]
        .iter()
        .find_map(|prefix| find(&format!("{prefix}{name}")))
    {
        return Some(known.name.to_lowercase());
    }
    // Drivers have extensions that no registry lists, so only a near miss is taken for a slip.
    let is_slip = all().any(|known| strsim::damerau_levenshtein(&name, known.name) <= 1);
    let is_query = ["cl_device_", "cl_platform_", "cl_driver_"]
        .iter()
        .any(|prefix| name.starts_with(prefix));
    let is_constant = super::glossary::terms().any(|term| term.name.eq_ignore_ascii_case(&name));
    let has_prefix = name.starts_with("cl_") || name.starts_with("__opencl_c_");
    let is_word = name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    (has_prefix && is_word && !is_query && !is_constant && !is_slip).then_some(name)
}

/// Whether a name is that of an OpenCL C feature, and not of an extension.
pub fn is_feature(name: &str) -> bool {
    name.starts_with("__")
}
