//! Rows and documents → text, Markdown, CSV and clinfo's lines.

pub mod clinfo;
pub mod csv;
pub mod markdown;
pub mod text;
