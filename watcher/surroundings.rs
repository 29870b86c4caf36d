//! Reports the variables and the libraries under which the program meets OpenCL.

use core::ops::ControlFlow;
use core::sync::atomic::{AtomicBool, Ordering};

use crate::format::Kind;
use crate::log;
use crate::system::{self, Environment};

/// Loaders read their variables in the first call. They and the drivers may then change them.
static HAS_CALLED_OPENCL: AtomicBool = AtomicBool::new(false);

pub fn report() {
    if !HAS_CALLED_OPENCL.load(Ordering::Relaxed) {
        report_environment();
    }
    report_libraries();
}

pub fn before_call() {
    if !HAS_CALLED_OPENCL.load(Ordering::Relaxed)
        && !HAS_CALLED_OPENCL.swap(true, Ordering::Relaxed)
    {
        report_environment();
        report_libraries();
    }
}

fn report_environment() {
    let mut buffer = [0; _];
    let folder = system::working_folder(&mut buffer);
    log::tally(Kind::Environment, &[], &[folder]);
    for variable in Environment::own() {
        log::tally(Kind::Variable, &[], &[variable]);
    }
}

fn report_libraries() {
    system::each_library(|library| {
        log::tally(Kind::Library, &[], &[library.path()]);
        ControlFlow::Continue(())
    });
}
