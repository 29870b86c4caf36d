//! The immutable [`Snapshot`]: all that is known about one machine.

mod attributes;
mod build;
mod driver;
mod error_code;
mod failure;
mod features;
mod host;
mod images;
mod load_error;
pub mod loader_rules;
mod paths;
mod runtime;
mod snapshot;
mod subject;
mod trial;
mod value;

pub use attributes::{Attributes, Failures, Margins};
pub use build::{Build, BuildRequest, BuildStatus, BuiltKernel, ProgramCode};
pub use driver::{Driver, DriverStatus, Loader, LoaderFamily};
pub use error_code::ErrorCode;
pub use failure::{Call, Failure, FailureKind, Fault, Stage, Wait};
pub use host::{
    Access, DeviceNode, Distribution, Gpu, Host, Library, Sandbox, VendorsFile, VendorsFolder,
};
pub use images::{Formats, ImageFormats};
pub use load_error::{LoadError, LoadErrorKind};
pub use paths::{file_name, is_icd_file};
pub use runtime::{Runtime, Vendor, mesa_driver};
pub use snapshot::{Device, DeviceAt, Extra, Origin, Platform, SelfTest, Snapshot, Unadvertised};
pub use subject::{Answer, Subject, Unmet};
pub use trial::{DeviceSummary, Trial, TrialKind};
pub use value::{NameVersion, QueueFamily, Shape, Value, is_unsafe};
