//! The immutable [`Snapshot`]: all that is known about one machine.

mod attributes;
mod build;
pub mod build_log;
mod display_adapter;
mod driver;
mod error_code;
mod failure;
mod features;
mod gpu;
mod host;
mod ignored_driver;
mod images;
pub mod linker;
mod load_error;
#[cfg(unix)]
pub mod loader_build;
pub mod loader_rules;
mod measurement;
pub mod names;
mod paths;
pub mod peak;
mod program;
pub mod property;
mod record;
mod release;
mod runtime;
mod sandbox;
#[cfg(test)]
mod schema;
pub mod select;
mod sensors;
mod stored;
mod subject;
mod trial;
mod usage;
mod value;

pub use attributes::{Attributes, Failures, Margins};
pub use build::{Build, BuildRequest, BuildStatus, BuiltKernel, ProgramCode};
pub use display_adapter::DisplayAdapter;
pub use driver::{Driver, DriverStatus, Loader, LoaderFamily};
pub use error_code::ErrorCode;
pub use failure::{Call, Failure, FailureKind, Fault, Stage, Wait};
pub use gpu::{Access, BoardGpu, DeviceNode, Gpu, NodeKind};
pub use host::{
    BlockedModule, CondaEnvironment, Distribution, Host, Layer, Library, Namesake,
    UnwritableFolder, VendorsFile, VendorsFolder, WriteObstacle, Wsl,
};
pub use ignored_driver::{IgnoreReason, IgnoredDriver};
pub use images::{Formats, ImageFormats};
pub use linker::{FailedOpen, LinkerError, LinkerTrace, ShadowingLibrary};
pub use load_error::{LoadError, LoadErrorKind};
pub use measurement::{BandwidthAtSize, Figure, FigureUnit, Measurement, MeasurementStatus};
pub use paths::{file_name, is_icd_file};
pub use program::{Program, ProgramEvidence, ProgramState, Unwatched, UnwatchedReason, WaitEnd};
pub use property::{Answer, Owner, Property};
pub use record::{
    Device, DeviceAt, DevicePlace, Extra, Origin, Platform, SelfTest, Snapshot, Unadvertised,
};
pub use release::Release;
pub use runtime::{GFX_OVERRIDE, Runtime, Vendor};
pub use sandbox::Sandbox;
pub use sensors::{DeviceUser, PcieLink, Sensors};
pub use subject::{Subject, Unmet};
pub use trial::{DeviceSummary, Trial, TrialKind};
pub use usage::{DeviceUsage, FailedCall, ProgramDevice, Request, Usage};
pub use value::{NameVersion, QueueFamily, Shape, Value, is_unsafe};
