//! The little of the C library that the watcher needs.

use core::ffi::{CStr, c_char, c_int, c_uint, c_ulong, c_void};
use core::ops::ControlFlow;
use core::slice;

/// A buffer for a path, with its zero byte.
pub type PathBuffer = [u8; 4096];

const AT_EXECFN: c_ulong = 31;
const PT_LOAD: u32 = 1;

unsafe extern "C" {
    #[cfg(panic = "abort")]
    pub safe fn abort() -> !;
    pub safe fn getpid() -> c_int;
    safe fn getauxval(key: c_ulong) -> c_ulong;
    safe fn __errno_location() -> *mut c_int;
    fn getcwd(buffer: *mut u8, size: usize) -> *const c_char;
    fn calloc(count: usize, size: usize) -> *mut u8;
    fn free(memory: *mut u8);
    fn dl_iterate_phdr(
        visit: extern "C" fn(&Library, usize, *mut c_void) -> c_int,
        context: *mut c_void,
    ) -> c_int;
    static mut environ: *const *const c_char;
}

/// Puts `errno` back as it was when this is dropped.
pub struct KeptErrno(c_int);

impl KeptErrno {
    pub fn new() -> Self {
        Self(errno())
    }
}

impl Drop for KeptErrno {
    fn drop(&mut self) {
        // SAFETY: the address is that of this thread's `errno`.
        unsafe { *__errno_location() = self.0 };
    }
}

pub fn errno() -> c_int {
    // SAFETY: the address is that of this thread's `errno`.
    unsafe { *__errno_location() }
}

/// The bytes of a C string, or none for a null pointer.
///
/// # Safety
/// The pointer is null, or leads to a string that lives as long as the result is used.
pub unsafe fn text_at<'a>(pointer: *const c_char) -> &'a [u8] {
    if pointer.is_null() {
        return &[];
    }
    // SAFETY: as the caller has promised.
    unsafe { CStr::from_ptr(pointer) }.to_bytes()
}

/// The text at the start of a buffer.
pub fn text_in(buffer: &[u8]) -> &[u8] {
    buffer.split(|byte| *byte == 0).next().unwrap_or_default()
}

/// The path under which this process's executable, or its script, was run.
pub fn executable() -> &'static [u8] {
    // SAFETY: the kernel has put this string on the process's first stack.
    unsafe { text_at(getauxval(AT_EXECFN) as *const c_char) }
}

pub fn working_folder(buffer: &mut PathBuffer) -> &[u8] {
    // SAFETY: the size is the buffer's, and the result is null or leads into it.
    unsafe { text_at(getcwd(buffer.as_mut_ptr(), buffer.len())) }
}

/// The entries of an environment, each of the form `NAME=VALUE`.
#[derive(Clone, Copy)]
pub struct Environment(*const *const c_char);

impl Environment {
    pub fn own() -> Self {
        // SAFETY: this reads the pointer as `getenv` does.
        Self(unsafe { environ })
    }

    /// # Safety
    /// The address is null, or that of a list of strings which ends in a null pointer.
    pub unsafe fn at(address: usize) -> Self {
        Self(address as _)
    }

    pub fn value_of(mut self, name: &CStr) -> Option<&'static [u8]> {
        self.find_map(|entry| entry.strip_prefix(name.to_bytes())?.strip_prefix(b"="))
    }
}

impl Iterator for Environment {
    type Item = &'static [u8];

    fn next(&mut self) -> Option<Self::Item> {
        // SAFETY: the list ends in a null pointer, beyond which this never goes.
        unsafe {
            let entry = *self.0.as_ref().filter(|entry| !entry.is_null())?;
            self.0 = self.0.add(1);
            Some(text_at(entry))
        }
    }
}

/// Zeroed memory from the C library.
pub struct Allocation {
    start: *mut u8,
    length: usize,
}

impl Allocation {
    pub fn new(length: usize) -> Option<Self> {
        // SAFETY: any size may be asked for.
        let start = unsafe { calloc(length.max(1), 1) };
        (!start.is_null()).then(|| Self { start, length })
    }

    pub fn bytes(&mut self) -> &mut [u8] {
        // SAFETY: the memory is this value's own, and is initialised.
        unsafe { slice::from_raw_parts_mut(self.start, self.length) }
    }
}

impl Drop for Allocation {
    fn drop(&mut self) {
        // SAFETY: the memory came from `calloc`, and is not used again.
        unsafe { free(self.start) };
    }
}

/// A library that is loaded, or the executable. This is the start of glibc's `dl_phdr_info`.
#[repr(C)]
pub struct Library {
    pub base: usize,
    path: *const c_char,
    segments: *const Segment,
    segment_count: u16,
}

/// `Elf64_Phdr`.
#[repr(C)]
struct Segment {
    kind: u32,
    flags: c_uint,
    offset: usize,
    address: usize,
    physical_address: usize,
    size_in_file: usize,
    size: usize,
    alignment: usize,
}

impl Library {
    /// It is empty for the executable.
    pub fn path(&self) -> &[u8] {
        // SAFETY: the dynamic linker keeps the string while it shows the library.
        unsafe { text_at(self.path) }
    }

    pub fn holds(&self, address: usize) -> bool {
        // SAFETY: the dynamic linker keeps the segments while it shows the library.
        let segments = unsafe { slice::from_raw_parts(self.segments, self.segment_count.into()) };
        let offset = address.wrapping_sub(self.base);
        let mut loaded = segments.iter().filter(|segment| segment.kind == PT_LOAD);
        loaded.any(|segment| offset.wrapping_sub(segment.address) < segment.size)
    }
}

/// Goes through the libraries in the order of loading. `visit` must not call the dynamic linker.
pub fn each_library<F: FnMut(&Library) -> ControlFlow<()>>(mut visit: F) {
    extern "C" fn call<F: FnMut(&Library) -> ControlFlow<()>>(
        library: &Library,
        _: usize,
        visit: *mut c_void,
    ) -> c_int {
        // SAFETY: this is the closure that was passed below, and nothing else uses it meanwhile.
        let visit = unsafe { &mut *visit.cast::<F>() };
        visit(library).is_break().into()
    }
    // SAFETY: the closure outlives the call.
    unsafe { dl_iterate_phdr(call::<F>, (&raw mut visit).cast()) };
}

/// What stays known of a library after the dynamic linker has shown it.
pub struct FoundLibrary {
    pub base: usize,
    path: PathBuffer,
}

impl FoundLibrary {
    pub fn first(mut is_wanted: impl FnMut(&Library) -> bool) -> Option<Self> {
        let mut found = None;
        each_library(|library| {
            if !is_wanted(library) {
                return ControlFlow::Continue(());
            }
            let mut path: PathBuffer = [0; _];
            for (place, byte) in path.iter_mut().zip(library.path()) {
                *place = *byte;
            }
            let base = library.base;
            found = Some(Self { base, path });
            ControlFlow::Break(())
        });
        found
    }

    pub fn holding(address: usize) -> Option<Self> {
        Self::first(|library| library.holds(address))
    }

    pub fn path(&self) -> &CStr {
        CStr::from_bytes_until_nul(&self.path).unwrap_or_default()
    }
}
