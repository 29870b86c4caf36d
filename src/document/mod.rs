//! Puts values and findings into words: rows, documents and lines of text that is safe to show.

pub mod block;
pub mod builds;
pub mod csv;
pub mod layout;
pub mod machine;
pub mod markdown;
pub mod rows;
pub mod safe_text;
pub mod text;
pub mod values;

pub use block::{Block, Field, Span, Tone};
pub use safe_text::{Text, count};
pub use values::View;
