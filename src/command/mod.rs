//! What all commands share: their common options, where a snapshot comes from, and how a result is printed.

pub mod atomic;
pub mod batch;
pub mod hosts;
pub mod inputs;
pub mod options;
pub mod order;
pub mod output;
pub mod redaction;
pub mod saving;
pub mod scratch;
pub mod signals;
pub mod source;
pub mod verdict;
