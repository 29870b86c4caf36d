//! Paths as text. A snapshot may come from another system, whose paths `std::path` would misread.

/// The last part of a path from any system.
pub fn file_name(path: &str) -> &str {
    let mut parts = path.rsplit(['/', '\\']);
    parts.find(|part| !part.is_empty()).unwrap_or(path)
}

/// Whether a file has the suffix by which loaders know a driver's registration.
pub fn is_icd_file(path: &str) -> bool {
    path.ends_with(".icd")
}
