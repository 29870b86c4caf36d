//! Values and findings → rows and documents of safe text.

pub mod doctor;
mod document;
pub mod layout;
mod text;

pub use document::{Block, Field, Span, Tone};
pub use text::{Text, count, is_unsafe};
