//! Reads the two things that register drivers on most systems: variables and `.icd` files.

use std::io::{self, Read};
use std::path::Path;
use std::{env, fs};

use crate::snapshot::loader_rules::Variables;

/// No path is longer.
const ICD_FILE_LIMIT: u64 = 4096;

/// The environment of this process.
pub fn own_variables() -> Variables {
    let mut variables = Variables::new();
    for (name, value) in env::vars_os() {
        let name = name.to_string_lossy().into_owned();
        variables.insert(name, value.to_string_lossy().into_owned());
    }
    variables
}

/// As much of a file as could be a library's path.
pub fn read_start(path: &Path) -> io::Result<String> {
    let mut bytes = Vec::new();
    fs::File::open(path)?
        .take(ICD_FILE_LIMIT)
        .read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
