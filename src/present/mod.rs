//! Puts values and findings into words: rows, documents and lines of text that is safe to show.

pub mod build;
pub mod check;
pub mod doctor;
mod document;
pub mod explain;
pub mod fleet;
pub mod health;
pub mod layout;
pub mod machine;
pub mod notes;
pub mod overview;
pub mod search;
pub mod sheet;
pub mod show;
pub mod table;
mod text;
pub mod values;

pub use document::{Block, Field, Span, Tone};
pub use text::{Text, count};
pub use values::View;
