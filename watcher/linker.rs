//! Stands in for the dynamic linker's functions, since many programs open their loader by name.
//!
//! `dlsym` hands out wrappers for OpenCL's functions. `dlopen` is jumped to, so its result is not
//! seen. Its error is read when the program asks for it, or just before the next call would clear it.

use core::ffi::{CStr, c_char, c_int};
use core::hint::black_box;
use core::mem::transmute;
use core::sync::atomic::{AtomicUsize, Ordering};

use crate::calls::{FUNCTIONS, Function};
use crate::format::Kind;
use crate::redirect::{Registers, redirect};
use crate::system::{FoundLibrary, KeptErrno, text_at};
use crate::thread::{IS_IN_CALL, LAST_OPENING};
use crate::{loaders, log, surroundings};

const RTLD_DEFAULT: usize = 0;
const RTLD_NEXT: usize = usize::MAX;
const RTLD_LAZY: c_int = 1;
const RTLD_NOLOAD: c_int = 4;
/// The first version of glibc for this processor, in which every later one still offers `dlsym`.
const FIRST_VERSION: &CStr = if cfg!(target_arch = "x86_64") {
    c"GLIBC_2.2.5"
} else {
    c"GLIBC_2.17"
};

/// What a loader looks for in each driver that it has opened.
const DRIVERS_ENTRANCE: &CStr = c"clGetExtensionFunctionAddress";

type Dlsym = unsafe extern "C" fn(usize, *const c_char) -> usize;
type Dlopen = unsafe extern "C" fn(*const c_char, c_int) -> usize;
type Dlclose = unsafe extern "C" fn(usize) -> c_int;
type Dlerror = unsafe extern "C" fn() -> *const c_char;

unsafe extern "C" {
    fn dlvsym(handle: usize, name: *const c_char, version: *const c_char) -> usize;
}

/// The function that the program would call if the watcher had none of that name.
pub struct Original {
    name: &'static CStr,
    address: AtomicUsize,
}

static DLSYM: Original = Original::new(c"dlsym");
static DLOPEN: Original = Original::new(c"dlopen");
static DLCLOSE: Original = Original::new(c"dlclose");
static DLERROR: Original = Original::new(c"dlerror");

impl Original {
    pub const fn new(name: &'static CStr) -> Self {
        let address = AtomicUsize::new(0);
        Self { name, address }
    }

    pub fn address(&self) -> usize {
        if self.address.load(Ordering::Relaxed) == 0 {
            let address = look_up(RTLD_NEXT, self.name);
            self.address.store(address, Ordering::Relaxed);
        }
        self.address.load(Ordering::Relaxed)
    }
}

/// Looking a function up clears the last error, so that must be done before there is one.
pub fn prepare() {
    for original in [&DLSYM, &DLOPEN, &DLCLOSE, &DLERROR] {
        original.address();
    }
}

/// Calls glibc's own `dlsym`, whatever other libraries stand in for it.
fn look_up(handle: usize, name: &CStr) -> usize {
    // SAFETY: the names are strings, the handle is a valid one, and the function is `dlsym`.
    let address = unsafe {
        let dlsym = dlvsym(RTLD_NEXT, c"dlsym".as_ptr(), FIRST_VERSION.as_ptr());
        transmute::<usize, Dlsym>(dlsym)(handle, name.as_ptr())
    };
    // This keeps the call from becoming a jump, after which "next" would be counted from the program.
    black_box(address)
}

fn take_error() -> *const c_char {
    // SAFETY: the function is `dlerror`.
    unsafe { transmute::<usize, Dlerror>(DLERROR.address())() }
}

fn close(handle: usize) -> c_int {
    // SAFETY: the function is `dlclose`, and the handle is what its caller would have passed.
    unsafe { transmute::<usize, Dlclose>(DLCLOSE.address())(handle) }
}

/// Looks for a function on the watcher's own behalf, and leaves no error behind.
fn find(handle: usize, name: &CStr) -> Option<usize> {
    let address = look_up(handle, name);
    if address == 0 {
        take_error();
    }
    Some(address).filter(|address| *address != 0 && !is_in_watcher(*address))
}

/// A function among the libraries that all others can see.
pub fn find_global(name: &CStr) -> Option<usize> {
    find(RTLD_NEXT, name)
}

/// A function in a library, or in those that it is linked to.
pub fn find_in(library: &FoundLibrary, name: &CStr) -> Option<usize> {
    let path = library.path().as_ptr();
    // SAFETY: the function is `dlopen`, and with these flags it loads nothing.
    let handle =
        unsafe { transmute::<usize, Dlopen>(DLOPEN.address())(path, RTLD_LAZY | RTLD_NOLOAD) };
    if handle == 0 {
        take_error();
        return None;
    }
    let address = find(handle, name);
    close(handle);
    address
}

fn is_in_watcher(address: usize) -> bool {
    let own_address = (&raw const DLSYM).addr();
    FoundLibrary::first(|library| library.holds(own_address) && library.holds(address)).is_some()
}

/// Compares two names without the C library, which may not work yet.
///
/// # Safety
/// `name` leads to a C string.
unsafe fn is_same(name: *const c_char, known: &CStr) -> bool {
    let mut bytes = known.to_bytes_with_nul().iter().enumerate();
    // SAFETY: the comparison ends at the name's zero byte at the latest. The read is volatile, so
    // that the compiler cannot make a call of it.
    bytes
        .all(|(position, byte)| unsafe { name.cast::<u8>().add(position).read_volatile() } == *byte)
}

redirect!(dlsym => route_dlsym);

/// Sanitizers and allocators call `dlsym` before the C library works. So for other names than
/// OpenCL's, this calls nothing but the dynamic linker until the log is open.
extern "C" fn route_dlsym(&[handle, name, _]: &Registers, caller: usize) -> usize {
    note_failed_open();
    // SAFETY: the second argument of `dlsym` is a string.
    let has_name = |known| unsafe { is_same(name as *const c_char, known) };
    let Some(function) = FUNCTIONS.iter().position(|known| has_name(known.name)) else {
        if has_name(DRIVERS_ENTRANCE) && log::is_open() && IS_IN_CALL.get() == 0 {
            // A loader that is built into the program shows in no other way.
            let _errno = KeptErrno::new();
            surroundings::report();
        }
        return DLSYM.address();
    };
    let _errno = KeptErrno::new();
    crate::start();
    let replacement: Dlsym = match handle {
        // The search ends at the watcher's function, which passes calls on, or at the real one.
        RTLD_DEFAULT | RTLD_NEXT if loaders::find_for(function, caller).is_some() => {
            return DLSYM.address();
        }
        RTLD_DEFAULT | RTLD_NEXT => dlsym_past_watcher,
        _ => dlsym_with_wrapper,
    };
    replacement as usize
}

/// A program that looks whether it has OpenCL must not find the watcher's functions in its place.
unsafe extern "C" fn dlsym_past_watcher(_: usize, name: *const c_char) -> usize {
    // SAFETY: the second argument of `dlsym` is a string.
    look_up(RTLD_NEXT, unsafe { CStr::from_ptr(name) })
}

unsafe extern "C" fn dlsym_with_wrapper(handle: usize, name: *const c_char) -> usize {
    // SAFETY: the function is `dlsym`, and the arguments are those that were meant for it.
    let (address, function) = unsafe {
        let mut address = transmute::<usize, Dlsym>(DLSYM.address())(handle, name);
        if is_in_watcher(address) {
            address = dlsym_past_watcher(handle, name);
        }
        let is_meant = |known: &Function| is_same(name, known.name);
        (address, FUNCTIONS.iter().position(is_meant))
    };
    let _errno = KeptErrno::new();
    let is_watched = address != 0 && log::is_open() && IS_IN_CALL.get() == 0;
    let function = function.filter(|_| is_watched);
    let wrapper = function.and_then(|function| loaders::wrapper_of(function, address));
    wrapper.unwrap_or(address)
}

redirect!(dlopen => route_dlopen);

extern "C" fn route_dlopen(&[name, ..]: &Registers, caller: usize) -> usize {
    let _errno = KeptErrno::new();
    crate::start();
    note_failed_open();
    if log::is_open()
        && let Some(caller) = FoundLibrary::holding(caller)
    {
        // SAFETY: the first argument of `dlopen` is a string, or null.
        let name = unsafe { text_at(name as *const c_char) };
        let id = log::tally(Kind::Opening, &[], &[name, caller.path().to_bytes()]);
        LAST_OPENING.set(id.unwrap_or_default() as usize);
    }
    DLOPEN.address()
}

#[unsafe(no_mangle)]
unsafe extern "C" fn dlclose(handle: usize) -> c_int {
    note_failed_open();
    if log::is_open() && IS_IN_CALL.get() != 0 {
        // A loader closes a driver that has no platform. It did load, though.
        surroundings::report();
    }
    let status = close(handle);
    loaders::forget_callers();
    status
}

#[unsafe(no_mangle)]
extern "C" fn dlerror() -> *const c_char {
    let message = take_error();
    if let Some(opening) = take_last_opening() {
        note_outcome(opening, message);
    }
    message
}

/// Reads the error of this thread's last `dlopen`. Call it only where that error is about to be lost.
pub extern "C" fn note_failed_open() {
    if let Some(opening) = take_last_opening() {
        note_outcome(opening, take_error());
    }
}

fn take_last_opening() -> Option<u64> {
    if !log::is_open() {
        return None;
    }
    let id = Some(LAST_OPENING.get()).filter(|id| *id != 0)?;
    LAST_OPENING.set(0);
    Some(id as u64)
}

fn note_outcome(opening: u64, error: *const c_char) {
    if !error.is_null() {
        let _errno = KeptErrno::new();
        // SAFETY: the message lives until this thread next calls the dynamic linker's functions.
        log::tally(Kind::OpenFailed, &[opening], &[unsafe { text_at(error) }]);
        surroundings::report();
    }
}
