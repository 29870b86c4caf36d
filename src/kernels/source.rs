//! Turns the bytes of the user's file into code for a compiler.

use std::path::Path;

use super::options::MacroDefinition;
use crate::import;
use crate::snapshot::ProgramCode;

/// What compilers are told to call the user's file. Its real name might need escaping.
pub(super) const STAND_IN_NAME: &str = "clexplore-source.cl";
/// What compilers are told to call the macros from `-D`.
pub(super) const COMMAND_LINE: &str = "<command line>";

pub(super) const FILE_LIMIT_MIB: u64 = 16;
const SPIRV_MAGIC: u32 = 0x0723_0203;
/// A module's header has five words.
const SHORTEST_SPIRV: usize = 20;

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum SourceError {
    #[error("it is empty")]
    Empty,
    #[error(
        "it is neither OpenCL C text nor SPIR-V. If it is UTF-16 without a byte-order mark, save it as UTF-8"
    )]
    Binary,
    #[error("it is a SPIR-V module that has been cut short")]
    CutSpirV,
}

/// Tells OpenCL C from SPIR-V by the content.
pub fn program_code(bytes: Vec<u8>) -> Result<ProgramCode, SourceError> {
    if bytes.starts_with(&SPIRV_MAGIC.to_le_bytes())
        || bytes.starts_with(&SPIRV_MAGIC.to_be_bytes())
    {
        if bytes.len() < SHORTEST_SPIRV || !bytes.len().is_multiple_of(4) {
            return Err(SourceError::CutSpirV);
        }
        return Ok(ProgramCode::SpirV(bytes));
    }
    // This follows a byte-order mark and drops it, since some compilers stumble over one.
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    if text.contains('\0') {
        Err(SourceError::Binary)
    } else if text.trim().is_empty() {
        Err(SourceError::Empty)
    } else {
        Ok(ProgramCode::OpenClC(text.into_owned()))
    }
}

/// The text of a header. To read anything but a regular file could take for ever.
pub(super) fn read_text(file: &Path) -> Option<String> {
    let is_readable = file.is_file() && !import::is_stdin(file);
    let bytes = is_readable.then(|| import::read_bytes(file, FILE_LIMIT_MIB))?;
    match program_code(bytes.ok()?) {
        Ok(ProgramCode::OpenClC(text)) => Some(text),
        _ => None,
    }
}

/// Puts the macros before the source, in a way that keeps the numbers of the source's lines.
pub fn with_preamble(source: &str, definitions: &[MacroDefinition]) -> String {
    let mut whole = format!("#line 1 \"{COMMAND_LINE}\"\n");
    whole.extend(definitions.iter().map(MacroDefinition::directive));
    format!("{whole}#line 1 \"{STAND_IN_NAME}\"\n{source}\n")
}

/// How many lines [`with_preamble`] puts before the source.
pub fn preamble_length(definitions: &[MacroDefinition]) -> usize {
    definitions.len() + 2
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_kind_of_file_is_told_from_its_content() {
        let text = |bytes: &[u8]| program_code(bytes.to_vec());
        let kernel = Ok(ProgramCode::OpenClC("k".to_owned()));
        assert_eq!(text(b"\xef\xbb\xbfk"), kernel);
        assert_eq!(text(b"\xff\xfek\0"), kernel);
        assert_eq!(text(b"\xef\xbb\xbf \r\n"), Err(SourceError::Empty));
        assert_eq!(text(b"\x7fELF\0"), Err(SourceError::Binary));

        let module = [&SPIRV_MAGIC.to_le_bytes()[..], &[0; 16]].concat();
        assert_eq!(text(&module), Ok(ProgramCode::SpirV(module.clone())));
        assert_eq!(text(&module[..19]), Err(SourceError::CutSpirV));
    }
}
