//! Lets Ctrl-C and Ctrl-\ reach the program without ending `doctor`.
#![allow(unsafe_code, reason = "it handles signals through the C library")]

use std::mem;
use std::sync::atomic::{AtomicBool, Ordering};

static HAS_ARRIVED: AtomicBool = AtomicBool::new(false);

/// Catches both signals until it is dropped. The program does not inherit a handler.
pub struct Interrupts {
    earlier: Vec<(libc::c_int, libc::sigaction)>,
}

extern "C" fn note_arrival(_: libc::c_int) {
    HAS_ARRIVED.store(true, Ordering::Relaxed);
}

impl Interrupts {
    pub fn catch() -> Self {
        // SAFETY: all zeroes are a valid `sigaction`.
        let mut catching: libc::sigaction = unsafe { mem::zeroed() };
        catching.sa_sigaction = note_arrival as extern "C" fn(_) as usize;
        catching.sa_flags = libc::SA_RESTART;
        let mut earlier = Vec::new();
        for signal in [libc::SIGINT, libc::SIGQUIT] {
            let action = exchange(signal, &catching);
            // A job in the background ignores them, and so must the program.
            if action.sa_sigaction == libc::SIG_IGN {
                exchange(signal, &action);
            }
            earlier.push((signal, action));
        }
        Self { earlier }
    }

    /// Whether a signal has arrived since this was last asked.
    pub fn take(&self) -> bool {
        HAS_ARRIVED.swap(false, Ordering::Relaxed)
    }
}

impl Drop for Interrupts {
    fn drop(&mut self) {
        for (signal, action) in &self.earlier {
            exchange(*signal, action);
        }
    }
}

fn exchange(signal: libc::c_int, action: &libc::sigaction) -> libc::sigaction {
    // SAFETY: all zeroes are a valid `sigaction`. The handler is one that was there before, or one
    // that only stores to an atomic.
    unsafe {
        let mut earlier = mem::zeroed();
        libc::sigaction(signal, action, &raw mut earlier);
        earlier
    }
}
