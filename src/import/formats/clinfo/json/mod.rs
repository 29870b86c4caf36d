//! clinfo's `--json`. Each value is put back into the spelling of `--raw`, and then read as that.

mod node;
mod parser;
mod reader;
mod search;

pub use search::read_reports;
