//! Where other people's data lies, which is no part of the project. The unit tests use this file too.

use std::path::{Path, PathBuf};

/// The folder that holds `registry/cl.xml` and `dumps/`. A relative one starts at the project's root.
pub fn folder() -> PathBuf {
    let named = std::env::var_os("CLEXPLORE_TEST_DATA").filter(|folder| !folder.is_empty());
    Path::new(env!("CARGO_MANIFEST_DIR")).join(named.unwrap_or_else(|| "../shared".into()))
}
