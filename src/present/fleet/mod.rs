//! The documents of the commands that go over many devices: `diff`, `table`, `common` and `audit`.

pub mod audit;
mod changes;
pub mod common;
pub mod diff;
mod hosts;
pub mod requirements;
pub mod table;
