//! What surrounds a build of the user's program: what to hand to the compilers, on which devices,
//! and what their answers mean. The building itself is in `probe`.

pub mod command;
mod devices;
mod headers;
mod limits;
mod log;
pub mod macros;
mod options;
mod source;
pub mod view;

pub use devices::{DeviceBuild, IdenticalDevices, group_identical, refusal};
pub use limits::{Excess, device_limit, doubtful_group, excesses};
pub use log::{LogNames, first_error};
pub use options::{CompilerOptions, MacroDefinition};
pub use source::{preamble_length, program_code, with_preamble};
