//! What the watcher remembers for each thread.

use core::ffi::{c_int, c_uint};
use core::sync::atomic::{AtomicU32, Ordering};

unsafe extern "C" {
    safe fn pthread_key_create(key: &mut c_uint, destructor: usize) -> c_int;
    safe fn pthread_getspecific(key: c_uint) -> usize;
    safe fn pthread_setspecific(key: c_uint, value: usize) -> c_int;
}

/// Not zero inside an OpenCL call. What loaders and drivers call there is not the program's doing.
pub static IS_IN_CALL: PerThread = PerThread::new();
/// The id of the entry for the last `dlopen`, until its outcome has been looked at.
pub static LAST_OPENING: PerThread = PerThread::new();

/// A number that starts as zero in each thread. It is used only after [`prepare`] has succeeded.
pub struct PerThread(AtomicU32);

impl PerThread {
    const fn new() -> Self {
        Self(AtomicU32::new(0))
    }

    fn create(&self) -> bool {
        let mut key = 0;
        let status = pthread_key_create(&mut key, 0);
        self.0.store(key, Ordering::Relaxed);
        status == 0
    }

    pub fn get(&self) -> usize {
        pthread_getspecific(self.0.load(Ordering::Relaxed))
    }

    pub fn set(&self, value: usize) {
        pthread_setspecific(self.0.load(Ordering::Relaxed), value);
    }
}

pub fn prepare() -> bool {
    IS_IN_CALL.create() && LAST_OPENING.create()
}
