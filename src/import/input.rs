//! Reads a file that the user names, or standard input, up to a limit.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

#[derive(Debug, thiserror::Error)]
pub enum InputError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("it is larger than {limit_mib} MiB, which is the limit")]
    TooLarge { limit_mib: u64 },
}

pub fn is_stdin(path: &Path) -> bool {
    path.as_os_str() == "-"
}

pub fn read_bytes(path: &Path, limit_mib: u64) -> Result<Vec<u8>, InputError> {
    let limit = limit_mib << 20;
    let mut bytes = Vec::new();
    if is_stdin(path) {
        io::stdin().take(limit + 1).read_to_end(&mut bytes)?;
    } else {
        let file = File::open(path)?;
        let length = file.metadata()?.len();
        if length > limit {
            return Err(InputError::TooLarge { limit_mib });
        }
        bytes.reserve(length as usize + 1);
        file.take(limit + 1).read_to_end(&mut bytes)?;
    }
    // A pipe tells no length beforehand.
    if bytes.len() as u64 > limit {
        return Err(InputError::TooLarge { limit_mib });
    }
    Ok(bytes)
}

/// Takes the bytes for UTF-8, unless they start with a byte-order mark, as PowerShell's UTF-16 does.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    text
}
