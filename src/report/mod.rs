//! Rows and documents → text, Markdown, CSV and clinfo's lines.

pub mod markdown;
pub mod text;
