//! Asks this machine's OpenCL drivers, and gives a [`Snapshot`](crate::snapshot::Snapshot).
//!
//! Drivers crash, hang and print, so this process never loads one. It starts itself again as a
//! [`worker`], which announces each call before making it. The [`supervisor`] decides which workers
//! are needed, the [`runner`] carries that out, and [`results`] merges what the workers saw.

mod build;
mod error;
mod event;
pub mod host;
mod limits;
mod log;
mod options;
pub mod os;
mod process;
mod protocol;
pub mod registrations;
mod results;
mod runner;
mod skip_list;
mod step;
mod supervisor;
pub mod worker;

pub use build::{BuildOrder, build_on_devices};
pub use error::ProbeError;
pub use options::{Extent, Options};
pub use registrations::own_variables;
pub use runner::{Progress, run};
