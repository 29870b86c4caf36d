//! The immutable [`Snapshot`]: all that is known about one machine.

mod attributes;
mod driver;
mod failure;
mod host;
mod images;
mod runtime;
mod snapshot;
mod subject;
mod trial;
mod value;

pub use attributes::{Attributes, Failures};
pub use driver::{Driver, DriverStatus, Loader, LoaderFamily};
pub use failure::{Call, Failure, FailureKind, Fault, Stage, Wait};
pub use host::{
    Access, Distribution, Gpu, Host, Library, Node, Sandbox, VendorsFile, VendorsFolder, file_name,
};
pub use images::{Formats, ImageFormats};
pub use runtime::{Runtime, Vendor, mesa_driver};
pub use snapshot::{Device, DeviceAt, Extra, Origin, Platform, SelfTest, Snapshot, Unadvertised};
pub use subject::{Answer, Subject, Unmet};
pub use trial::{Change, Sighting, Trial};
pub use value::{NameVersion, QueueFamily, Shape, Value, is_unsafe};
