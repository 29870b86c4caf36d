//! What the mock driver answers to each query.

use super::faults::has;

pub const NAME: u32 = 0x102B;
pub const CLOCK: u32 = 0x100C;
pub const GLOBAL_MEMORY: u32 = 0x101F;
const FREE_MEMORY_AMD: u32 = 0x4039;
const TEMPERATURE_ALTERA: u32 = 0x40F3;
const COMPILER_AVAILABLE: u32 = 0x1028;
const VENDOR_ID: u32 = 0x1001;
const EXTENSIONS: u32 = 0x1030;

pub const TYPE_GPU: u64 = 1 << 2;
pub const TYPE_CUSTOM: u64 = 1 << 4;

fn text(text: impl AsRef<[u8]>) -> Vec<u8> {
    [text.as_ref(), b"\0"].concat()
}

fn uint(number: u32) -> Vec<u8> {
    number.to_ne_bytes().to_vec()
}

fn ulong(number: u64) -> Vec<u8> {
    number.to_ne_bytes().to_vec()
}

fn sizes(numbers: &[usize]) -> Vec<u8> {
    numbers
        .iter()
        .flat_map(|number| number.to_ne_bytes())
        .collect()
}

pub fn of_platform(query: u32) -> Option<Vec<u8>> {
    let answer = match query {
        0x0900 => "FULL_PROFILE",
        0x0901 => "OpenCL 1.2 mock",
        0x0902 => "Mock platform",
        0x0903 => "Mock vendor",
        0x0904 if has("altera") => "cl_khr_icd cl_altera_device_temperature",
        0x0904 => "cl_khr_icd",
        0x0920 => "MOCK",
        _ => return None,
    };
    Some(text(answer))
}

/// `room` is the size of the caller's buffer.
pub fn of_device(index: usize, query: u32, room: usize) -> Option<Vec<u8>> {
    let answer = match query {
        NAME if has("nasty-name") => {
            text(b"=Mock \x1b[2J\x1b]0;title\x07\xc2\x9b\"quoted\"|\nline\xff")
        }
        NAME if has("unterminated") => b"Mock GPU".to_vec(),
        NAME if has("twins") => text("Mock GPU"),
        NAME => text(format!("Mock GPU {index}")),
        GLOBAL_MEMORY if has("short") => uint(7),
        GLOBAL_MEMORY if has("empty") => Vec::new(),
        GLOBAL_MEMORY => ulong(8 << 30),
        COMPILER_AVAILABLE if has("no-compiler") => uint(0),
        VENDOR_ID if has("nvidia") => uint(0x10DE),
        CLOCK => uint(1234),
        EXTENSIONS if has("free-memory") => text("cl_amd_device_attribute_query"),
        EXTENSIONS => text("cl_khr_fp64 cl_mock_unheard_of"),
        FREE_MEMORY_AMD if has("free-memory") && room >= 2 * size_of::<usize>() => {
            sizes(&[4096, 1024])
        }
        FREE_MEMORY_AMD if has("free-memory") => sizes(&[4096]),
        TEMPERATURE_ALTERA if has("altera") => (-5_i32).to_ne_bytes().to_vec(),
        // The type, the work-item sizes, the floating-point bits and the type of local memory.
        0x1000 if has("custom") => ulong(TYPE_CUSTOM),
        0x1000 => ulong(TYPE_GPU),
        0x1005 => sizes(&[256, 128, 64]),
        0x101B if has("unknown-bits") => ulong(6 | 1 << 40),
        0x101B => ulong(6),
        0x1022 if has("unknown-bits") => uint(0x77),
        // The other strings, and the two lists of partition properties.
        0x102C => text("Mock vendor"),
        0x102D => text("1.0"),
        0x102E => text("FULL_PROFILE"),
        0x102F => text("OpenCL 1.2 mock"),
        0x103D => text("OpenCL C 1.2"),
        0x103F => text(""),
        0x1044 | 0x1046 => Vec::new(),
        // The rest of OpenCL 1.2's queries, by the size of their answers.
        0x1010 | 0x101E | 0x1020 | 0x1023 | 0x1029 | 0x102A | 0x1032 | 0x1045 => ulong(2),
        0x1004 | 0x1011..=0x1015 | 0x1017 | 0x1025 | 0x1040 | 0x1041 | 0x1049 => sizes(&[256]),
        0x1001..=0x1048 => uint(1),
        _ => return None,
    };
    Some(answer)
}

/// A log that is far too long, and tries to clear the screen.
pub fn build_log() -> Vec<u8> {
    text(format!(
        "input.cl:1:1: error: \x1b[2Jmock\n{}",
        "more\n".repeat(300_000)
    ))
}
