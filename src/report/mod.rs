//! Writes rows and documents as terminal text, Markdown, CSV or the lines of clinfo.

pub mod clinfo;
pub mod csv;
pub mod markdown;
pub mod text;
