//! Finds the function that a call was meant for.
//!
//! One process can have several loaders: a Python wheel brings its own, and the next one opens the
//! system's. Each gets a set of wrappers, so that no call ends up in another loader than its own.

use core::ffi::CStr;
use core::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering};

use crate::calls::{self, FUNCTION_COUNT, FUNCTIONS};
use crate::format::Kind;
use crate::system::{FoundLibrary, KeptErrno};
use crate::table::{Key, Table};
use crate::thread::IS_IN_CALL;
use crate::{linker, log};

/// Calls into further libraries are passed on unseen.
pub const MOST_LOADERS: usize = 8;

/// The functions with which the watcher asks for names and logs.
#[derive(Clone, Copy)]
pub enum Inquiry {
    DeviceIds,
    Platform,
    Device,
    Context,
    Queue,
    Program,
    Build,
    Kernel,
    WorkGroup,
}

const INQUIRIES: [(Inquiry, &CStr); 9] = [
    (Inquiry::DeviceIds, c"clGetDeviceIDs"),
    (Inquiry::Platform, c"clGetPlatformInfo"),
    (Inquiry::Device, c"clGetDeviceInfo"),
    (Inquiry::Context, c"clGetContextInfo"),
    (Inquiry::Queue, c"clGetCommandQueueInfo"),
    (Inquiry::Program, c"clGetProgramInfo"),
    (Inquiry::Build, c"clGetProgramBuildInfo"),
    (Inquiry::Kernel, c"clGetKernelInfo"),
    (Inquiry::WorkGroup, c"clGetKernelWorkGroupInfo"),
];

/// A library that offers OpenCL's functions. It may also be a driver, or a program's own go-between.
pub struct Loader {
    /// One more than the address at which it is loaded, or zero while this place is free.
    identity: AtomicUsize,
    functions: [AtomicUsize; FUNCTION_COUNT],
    inquiries: [AtomicUsize; INQUIRIES.len()],
}

pub static LOADERS: [Loader; MOST_LOADERS] = [const { Loader::new() }; _];
/// The position in [`LOADERS`] for each place in the program that calls a function by its name.
static CALLERS: Table<1024> = Table::new();
/// Goes up whenever a library may have been unloaded, which puts all keys of [`CALLERS`] out of date.
static GENERATION: AtomicU64 = AtomicU64::new(0);
/// Whether a loader came with the executable. Then it serves all callers, and stays.
static IS_LINKED: AtomicBool = AtomicBool::new(false);

impl Loader {
    const fn new() -> Self {
        Self {
            identity: AtomicUsize::new(0),
            functions: [const { AtomicUsize::new(0) }; _],
            inquiries: [const { AtomicUsize::new(0) }; _],
        }
    }

    pub fn function(&self, function: usize) -> usize {
        self.functions[function].load(Ordering::Acquire)
    }

    pub fn inquiry(&self, inquiry: Inquiry) -> Option<usize> {
        let address = self.inquiries[inquiry as usize].load(Ordering::Acquire);
        (address != 0).then_some(address)
    }

    /// Whether this is the library's place. If it is free, it becomes that.
    fn claim_for(&self, library: &FoundLibrary) -> bool {
        let identity = library.base + 1;
        let (Ok(before) | Err(before)) =
            self.identity
                .compare_exchange(0, identity, Ordering::Relaxed, Ordering::Relaxed);
        before == 0 || before == identity
    }
}

/// Says whether the executable is linked to OpenCL.
pub fn prepare() -> bool {
    let is_linked = linker::find_global(c"clGetPlatformIDs").is_some();
    IS_LINKED.store(is_linked, Ordering::Relaxed);
    is_linked
}

pub fn forget_callers() {
    GENERATION.fetch_add(1, Ordering::Relaxed);
}

/// Where a call should go that the dynamic linker has bound to the watcher.
pub fn route(function: usize, caller: usize) -> Option<usize> {
    crate::start();
    let key = if IS_LINKED.load(Ordering::Relaxed) {
        Key::of(&[function as u64])
    } else {
        let generation = GENERATION.load(Ordering::Relaxed);
        Key::of(&[function as u64, caller as u64, generation])
    };
    if let Some(position) = CALLERS.get(key) {
        return calls::wrapper(function, position as usize);
    }

    let _errno = KeptErrno::new();
    linker::note_failed_open();
    let address = find_for(function, caller).or_else(|| find_anywhere(function))?;
    let Some(position) = enrol(function, address) else {
        return Some(address);
    };
    CALLERS.set(key, position as u64);
    calls::wrapper(function, position)
}

/// The function that the caller would have been bound to.
pub fn find_for(function: usize, caller: usize) -> Option<usize> {
    let name = FUNCTIONS[function].name;
    let global = || linker::find_global(name);
    let callers_own = || linker::find_in(&FoundLibrary::holding(caller)?, name);
    if IS_LINKED.load(Ordering::Relaxed) {
        global().or_else(callers_own)
    } else {
        callers_own().or_else(global)
    }
}

/// A function that ends by jumping to OpenCL leaves no trace of which library it is in.
fn find_anywhere(function: usize) -> Option<usize> {
    let nth_library = |wanted: usize| {
        let mut positions = 0..;
        FoundLibrary::first(|_| positions.next() == Some(wanted))
    };
    let mut libraries = (0..).map_while(nth_library);
    libraries.find_map(|library| linker::find_in(&library, FUNCTIONS[function].name))
}

/// A wrapper that passes calls on to this address.
pub fn wrapper_of(function: usize, address: usize) -> Option<usize> {
    calls::wrapper(function, enrol(function, address)?)
}

/// Notes a function, and gives the position of its library in [`LOADERS`].
fn enrol(function: usize, address: usize) -> Option<usize> {
    let library = FoundLibrary::holding(address)?;
    let position = LOADERS.iter().position(|place| place.claim_for(&library))?;
    let loader = LOADERS.get(position)?;
    // The address also differs if another library has been loaded where the last one was.
    if loader.function(function) != address {
        for (inquiry, name) in INQUIRIES {
            let found = linker::find_in(&library, name).or_else(|| linker::find_global(name));
            loader.inquiries[inquiry as usize].store(found.unwrap_or(0), Ordering::Release);
        }
        loader.functions[function].store(address, Ordering::Release);
        if log::is_open() && IS_IN_CALL.get() == 0 {
            log::tally(Kind::Loader, &[], &[library.path().to_bytes()]);
        }
    }
    Some(position)
}
