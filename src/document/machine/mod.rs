//! Words for a machine as a whole: the names of its platforms and devices, its drivers, and what is
//! wrong with them.

mod about;
mod drivers;
mod names;
mod short_name;

pub use about::{SAMPLE, about, totals};
pub use drivers::{DriverProblem, awaited, problems};
pub use names::{device_line, device_title, device_type, model_name, name, platform_line};
pub use short_name::{short_platform_name, shortened, shortest};
