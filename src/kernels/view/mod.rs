//! Documents and JSON about builds of the user's program.

mod error;
pub mod json;
mod kernels;
mod macros;
mod outcome;

pub use error::first_error;
pub use kernels::{excess_warnings, kernel_answer};
pub use macros::macros_document;
pub use outcome::{build_document, log_lines, status_span, verdict};
