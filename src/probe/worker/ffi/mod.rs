//! Every raw pointer that passes between us and a driver.
//!
//! The functions here are safe to call with any argument. They rely on one thing: that a driver
//! keeps the promises of the OpenCL specification about the pointers that it gives and takes. A
//! driver that does not can crash this process, which is what a worker is for.
//!
//! Nothing is ever released. The process ends soon, a release can be slow, and `opencl3` panics
//! when one fails.
#![allow(unsafe_code, reason = "drivers are called through C")]

mod context;
mod dispatch;
mod driver;
mod loader;
mod reply;
mod self_test;
mod speed_test;

pub use context::{BuildFailure, BuiltProgram, DeviceContext, KernelHandle};
pub use driver::{DirectPlatform, DriverLibrary};
pub use loader::{DeviceHandle, OpenClLoader, PlatformHandle};
pub use reply::{InfoCall, text};
pub use self_test::{SELF_TEST_ITEMS, SelfTestKernel};
pub use speed_test::{DeviceBuffer, SpeedKernels};
