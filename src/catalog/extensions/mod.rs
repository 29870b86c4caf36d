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

/// The full name, in lower case, of the extension or feature that someone typed.
///
/// Drivers have extensions that no registry lists, so an unknown name is accepted if it looks like one.
pub fn full_name(typed: &str) -> Option<String> {
    let name = super::names::normalize(typed).to_lowercase();
    for prefix in ["", "__", "cl_"] {
        if let Some(known) = find(&format!("{prefix}{name}")) {
            return Some(known.name.to_lowercase());
        }
    }
    let is_plausible = has_form_of_extension(&name) && !is_something_else(&name);
    is_plausible.then_some(name)
}

fn has_form_of_extension(name: &str) -> bool {
    let has_prefix = name.starts_with("cl_") || name.starts_with("__opencl_c_");
    let is_word = name
        .bytes()
        .all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    has_prefix && is_word
}

/// Whether a name is more likely a query, a constant or a misspelling of a known extension.
fn is_something_else(name: &str) -> bool {
    let query_prefixes = ["cl_device_", "cl_platform_", "cl_driver_"];
    query_prefixes.iter().any(|prefix| name.starts_with(prefix))
        || super::glossary::terms().any(|term| term.name.eq_ignore_ascii_case(name))
        || all().any(|known| strsim::damerau_levenshtein(name, known.name) <= 1)
}

/// Whether a name is that of an OpenCL C feature, and not of an extension.
pub fn is_feature(name: &str) -> bool {
    name.starts_with("__")
}
