//! Values and findings → rows and documents of safe text.

pub mod check;
pub mod doctor;
mod document;
pub mod explain;
pub mod fleet;
pub mod layout;
pub mod machine;
pub mod notes;
pub mod search;
pub mod show;
pub mod table;
mod text;
pub mod values;

pub use document::{Block, Field, Span, Tone};
pub use text::{Text, count};
pub use values::View;
