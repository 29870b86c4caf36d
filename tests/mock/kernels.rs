//! The calls with which the mock driver pretends to run kernels. Every launch adds 1 to one word,
//! which every buffer shows. That is right for a kernel that counts, and wrong for all others.

use std::sync::atomic::{AtomicU32, Ordering};

use super::faults::misbehave;
use super::{Object, give_object};

static LAUNCHES: AtomicU32 = AtomicU32::new(0);

pub extern "C" fn create_queue(
    _: usize,
    _: usize,
    _: u64,
    status: Option<&mut i32>,
) -> Option<&'static Object> {
    give_object(status)
}

pub extern "C" fn create_buffer(
    _: usize,
    _: u64,
    _: usize,
    _: usize,
    status: Option<&mut i32>,
) -> Option<&'static Object> {
    give_object(status)
}

pub extern "C" fn create_kernel(
    _: usize,
    _: usize,
    status: Option<&mut i32>,
) -> Option<&'static Object> {
    give_object(status)
}

pub extern "C" fn succeed() -> i32 {
    0
}

pub extern "C" fn launch() -> i32 {
    misbehave("launch");
    LAUNCHES.fetch_add(1, Ordering::Relaxed);
    0
}

pub extern "C" fn read_buffer(
    _: usize,
    _: usize,
    _: u32,
    _: usize,
    _: usize,
    first_word: &mut u32,
) -> i32 {
    *first_word = LAUNCHES.load(Ordering::Relaxed);
    0
}
