//! Writes rows and documents as terminal text, Markdown, CSV or the lines of clinfo.

pub mod clinfo;
pub mod csv;
pub mod explain;
pub mod get;
pub mod list;
pub mod notes;
pub mod oclinfo;
pub mod save;
pub mod show;
