//! The named constants that a reply can hold, and the error codes.

mod arithmetic;
mod device;
mod errors;
mod images;
mod interop;
mod memory;
mod queues;
mod spirv;

pub use arithmetic::*;
pub use device::*;
pub use errors::*;
pub use images::*;
pub use interop::*;
pub use memory::*;
pub use queues::*;
pub use spirv::*;
