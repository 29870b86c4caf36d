//! Words for a machine as a whole: the names of its platforms and devices, its drivers, and what is
//! wrong with them.

mod about;
mod drivers;
mod names;

pub use about::{SAMPLE, about, totals};
pub use drivers::{DriverProblem, awaited, problems};
pub use names::{
    device_line, device_title, device_type, platform_line, short_platform_name, shortened, shortest,
};

pub use crate::snapshot::names::{model_name, name};
