//! An OpenCL driver that misbehaves on request, for loading through a real loader.
//!
//! It reads its faults, as words, from the file with its own path and the extension `faults`:
//!
//! - `crash-`, `hang-`, `exit-`, `abort-` or `slow-`, then `load`, `platforms`, `devices`, `query` (the clock's),
//!   `queries` (all but the name's), `context` or `exit`;
//! - `aborts-beside-rival` and `hides-beside-rival`, when a `librival.so` is loaded too; `refuses-devices`;
//! - `noisy`, `nasty-name`, `unterminated`, `short`, `empty`, `huge`, `refuses`, `unknown-bits`, `devices=N`.
#![cfg(target_os = "linux")]
#![allow(non_snake_case)]

use std::ffi::{CStr, c_char, c_int, c_void};
use std::io::Write;
use std::sync::LazyLock;
use std::time::Duration;

const INVALID_VALUE: i32 = -30;
const DEVICE_NOT_FOUND: i32 = -1;
const OUT_OF_RESOURCES: i32 = -5;
const NAME: u32 = 0x102B;
const CLOCK: u32 = 0x100C;
const GLOBAL_MEMORY: u32 = 0x101F;

#[repr(C)]
struct DlInfo {
    file: *const c_char,
    rest: [usize; 3],
}

unsafe extern "C" {
    fn dladdr(address: *const c_void, info: *mut DlInfo) -> c_int;
    safe fn atexit(callback: extern "C" fn()) -> c_int;
    safe fn exit(status: c_int) -> !;
}

static FAULTS: LazyLock<String> = LazyLock::new(|| {
    let mut info = DlInfo {
        file: std::ptr::null(),
        rest: [0; 3],
    };
    // SAFETY: the address is in this library, so `dladdr` fills in its file's name.
    let library = unsafe {
        dladdr(on_load as *const c_void, &raw mut info);
        CStr::from_ptr(info.file)
    };
    std::fs::read_to_string(
        std::path::Path::new(&*library.to_string_lossy()).with_extension("faults"),
    )
    .unwrap_or_default()
});

fn has(fault: &str) -> bool {
    FAULTS.split_whitespace().any(|word| word == fault)
}

fn misbehave(place: &str) {
    if has("noisy") {
        let _ = std::io::stdout().write_all(b"\"End\"\nmock noise on stdout\x1b[2J\n");
        let _ = std::io::stderr().write_all(b"mock noise on stderr\n");
    }
    match FAULTS
        .split_whitespace()
        .find_map(|word| word.strip_suffix(place)?.strip_suffix('-'))
    {
        // SAFETY: none; this is the crash.
        Some("crash") => unsafe { std::ptr::without_provenance_mut::<u8>(8).write_volatile(0) },
        Some("hang") => std::thread::sleep(Duration::from_secs(3600)),
        Some("slow") => std::thread::sleep(Duration::from_millis(1500)),
        Some("exit") => exit(0),
        Some("abort") => {
            let _ = std::io::stderr().write_all(b"mock: giving up\n");
            std::process::abort();
        }
        _ => {}
    }
}

#[used]
#[unsafe(link_section = ".init_array")]
static CONSTRUCTOR: extern "C" fn() = on_load;

extern "C" fn on_load() {
    misbehave("load");
    atexit(on_exit);
}

extern "C" fn on_exit() {
    misbehave("exit");
}

/// A platform or a device. Each begins with the table through which the loader calls the driver.
#[repr(C)]
struct Object {
    dispatch: &'static Dispatch,
    index: usize,
}

type Info = extern "C" fn(&Object, u32, usize, *mut u8, Option<&mut usize>) -> i32;

#[repr(C)]
struct Dispatch {
    platforms: extern "C" fn(u32, *mut &'static Object, Option<&mut u32>) -> i32,
    platform_info: Info,
    devices: extern "C" fn(&Object, u64, u32, *mut &'static Object, Option<&mut u32>) -> i32,
    device_info: Info,
    create_context: extern "C" fn(usize, u32, usize, usize, usize, Option<&mut i32>) -> usize,
    unimplemented: [usize; 160],
}

static DISPATCH: Dispatch = Dispatch {
    platforms,
    platform_info,
    devices,
    device_info,
    create_context,
    unimplemented: [0; 160],
};
static PLATFORM: Object = Object {
    dispatch: &DISPATCH,
    index: 0,
};
static DEVICES: LazyLock<Vec<Object>> = LazyLock::new(|| {
    let count = FAULTS
        .split_whitespace()
        .find_map(|word| word.strip_prefix("devices=")?.parse().ok());
    (0..count.unwrap_or(1))
        .map(|index| Object {
            dispatch: &DISPATCH,
            index,
        })
        .collect()
});

#[unsafe(no_mangle)]
extern "C" fn clGetExtensionFunctionAddress(name: *const c_char) -> *const c_void {
    // SAFETY: the loader passes a C string.
    match unsafe { CStr::from_ptr(name) }.to_bytes() {
        b"clIcdGetPlatformIDsKHR" => platforms as *const c_void,
        b"clGetPlatformInfo" => platform_info as *const c_void,
        _ => std::ptr::null(),
    }
}

fn list(
    objects: &'static [Object],
    room: u32,
    list: *mut &'static Object,
    count: Option<&mut u32>,
) {
    for (position, object) in objects.iter().take(room as usize).enumerate() {
        // SAFETY: the caller's list has this much room.
        unsafe { list.add(position).write(object) };
    }
    if let Some(count) = count {
        *count = objects.len() as u32;
    }
}

extern "C" fn platforms(
    room: u32,
    platforms: *mut &'static Object,
    count: Option<&mut u32>,
) -> i32 {
    misbehave("platforms");
    list(std::slice::from_ref(&PLATFORM), room, platforms, count);
    0
}

extern "C" fn devices(
    _: &Object,
    types: u64,
    room: u32,
    devices: *mut &'static Object,
    count: Option<&mut u32>,
) -> i32 {
    misbehave("devices");
    let beside_rival = |fault| {
        has(fault)
            && std::fs::read_to_string("/proc/self/maps")
                .is_ok_and(|maps| maps.contains("librival.so"))
    };
    if beside_rival("aborts-beside-rival") {
        let _ = std::io::stderr().write_all(b"mock: option registered more than once\n");
        std::process::abort();
    }
    if has("refuses-devices") {
        return OUT_OF_RESOURCES;
    }
    const GPU: u64 = 4;
    if DEVICES.is_empty() || beside_rival("hides-beside-rival") || types & GPU == 0 {
        return DEVICE_NOT_FOUND;
    }
    list(&DEVICES, room, devices, count);
    0
}

extern "C" fn create_context(
    _: usize,
    _: u32,
    _: usize,
    _: usize,
    _: usize,
    status: Option<&mut i32>,
) -> usize {
    misbehave("context");
    if let Some(status) = status {
        *status = OUT_OF_RESOURCES;
    }
    0
}

fn text(text: impl AsRef<[u8]>) -> Vec<u8> {
    [text.as_ref(), b"\0"].concat()
}

fn reply(bytes: &[u8], room: usize, buffer: *mut u8, size: Option<&mut usize>) -> i32 {
    if !buffer.is_null() {
        if room < bytes.len() {
            return INVALID_VALUE;
        }
        // SAFETY: the caller's buffer has `room` bytes.
        unsafe { buffer.copy_from(bytes.as_ptr(), bytes.len()) };
    }
    if let Some(size) = size {
        *size = bytes.len();
    }
    0
}

extern "C" fn platform_info(
    _: &Object,
    query: u32,
    room: usize,
    buffer: *mut u8,
    size: Option<&mut usize>,
) -> i32 {
    let answer = match query {
        0x0900 => "FULL_PROFILE",
        0x0901 => "OpenCL 1.2 mock",
        0x0902 => "Mock platform",
        0x0903 => "Mock vendor",
        0x0904 => "cl_khr_icd",
        0x0920 => "MOCK",
        _ => return INVALID_VALUE,
    };
    reply(&text(answer), room, buffer, size)
}

fn device_answer(device: &Object, query: u32) -> Option<Vec<u8>> {
    let (narrow, wide) = (
        |number: u32| number.to_ne_bytes().to_vec(),
        |number: u64| number.to_ne_bytes().to_vec(),
    );
    let unknown = if has("unknown-bits") { 1 << 40 } else { 0 };
    Some(match query {
        NAME if has("nasty-name") => {
            text(b"=Mock \x1b[2J\x1b]0;title\x07\xc2\x9b\"quoted\"|\nline\xff")
        }
        NAME if has("unterminated") => b"Mock GPU".to_vec(),
        NAME => text(format!("Mock GPU {}", device.index)),
        GLOBAL_MEMORY if has("short") => narrow(7),
        GLOBAL_MEMORY if has("empty") => Vec::new(),
        GLOBAL_MEMORY => wide(8 << 30),
        CLOCK => narrow(1234),
        0x1000 => wide(4),
        0x1005 => [256_usize, 128, 64].map(usize::to_ne_bytes).concat(),
        0x101B => wide(6 | unknown),
        0x1022 => narrow(if unknown == 0 { 1 } else { 0x77 }),
        0x102C => text("Mock vendor"),
        0x102D => text("1.0"),
        0x102E => text("FULL_PROFILE"),
        0x102F => text("OpenCL 1.2 mock"),
        0x1030 => text("cl_khr_fp64 cl_mock_unheard_of"),
        0x103D => text("OpenCL C 1.2"),
        0x103F => text(""),
        0x1044 | 0x1046 => Vec::new(),
        0x1010 | 0x101E | 0x1020 | 0x1023 | 0x1029 | 0x102A | 0x1032 | 0x1045 => wide(2),
        0x1004 | 0x1011..=0x1015 | 0x1017 | 0x1025 | 0x1040 | 0x1041 | 0x1049 => {
            256_usize.to_ne_bytes().to_vec()
        }
        0x1001..=0x1048 => narrow(1),
        _ => return None,
    })
}

extern "C" fn device_info(
    device: &Object,
    query: u32,
    room: usize,
    buffer: *mut u8,
    size: Option<&mut usize>,
) -> i32 {
    match query {
        NAME => {}
        _ if has("refuses") => return INVALID_VALUE,
        CLOCK => ["query", "queries"].into_iter().for_each(misbehave),
        _ => misbehave("queries"),
    }
    match (device_answer(device, query), size) {
        (Some(_), Some(size)) if query == GLOBAL_MEMORY && has("huge") => {
            *size = usize::try_from(1_u64 << 40).unwrap_or(usize::MAX);
            0
        }
        (Some(answer), size) => reply(&answer, room, buffer, size),
        (None, _) => INVALID_VALUE,
    }
}
