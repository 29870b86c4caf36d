//! Cleans up before a signal such as Ctrl-C ends this process.
#![allow(unsafe_code, reason = "it asks the C library about signals")]

use std::sync::Once;
use std::{mem, ptr, thread};

use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use signal_hook::iterator::Signals;
use signal_hook::low_level::emulate_default_handler;

/// From the first call on, `clean_up` runs before a signal ends the process.
///
/// A signal that is ignored, as under `nohup`, or that the explorer handles is left as it is.
pub fn before_fatal_signal(clean_up: fn()) {
    static WATCHING: Once = Once::new();
    WATCHING.call_once(|| {
        // The handlers are set up on the new thread, so that none is left without a listener.
        let _ = thread::Builder::new().spawn(move || watch(clean_up));
    });
}

fn watch(clean_up: fn()) {
    let mut fatal = vec![SIGHUP, SIGINT, SIGTERM];
    fatal.retain(|signal| has_default_action(*signal));
    let Ok(mut signals) = Signals::new(fatal) else {
        return;
    };
    for signal in signals.forever() {
        clean_up();
        let _ = emulate_default_handler(signal);
    }
}

fn has_default_action(signal: i32) -> bool {
    // SAFETY: all zeroes are a valid `sigaction`. With a null second argument, the call changes
    // nothing and only writes into that value.
    unsafe {
        let mut action: libc::sigaction = mem::zeroed();
        let status = libc::sigaction(signal, ptr::null(), &raw mut action);
        status == 0 && action.sa_sigaction == libc::SIG_DFL
    }
}
