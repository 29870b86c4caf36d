//! What surrounds a build of the user's program: what to hand to the compilers, on which devices,
//! and what their answers mean. The building itself is in `probe`.

pub mod command;
mod devices;
mod limits;
mod log;
pub mod macros;
mod options;
mod source;
pub mod view;

pub use devices::{DeviceBuild, IdenticalDevices, group_identical, refusal};
pub use limits::{Excess, device_limit, excesses};
pub use log::LogNames;
pub use options::{CompilerOptions, MacroDefinition};
pub use source::{preamble_length, program_code, with_preamble};
