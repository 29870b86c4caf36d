//! Windows is not asked about the libraries in this process. A worker matches platforms to
//! drivers by asking each driver for its own.

use std::ffi::CStr;

/// The name under which programs look for the loader.
pub const LOADER_NAME: &str = "OpenCL.dll";

pub fn file_of_loaded(_library: &str, _symbol: &CStr) -> Option<String> {
    None
}

pub fn file_holding(_address: usize) -> Option<String> {
    None
}

pub fn read_word(_address: usize) -> Option<usize> {
    None
}
