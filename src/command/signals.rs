//! The signals that must wait until the terminal is restored.
#![allow(
    unsafe_code,
    reason = "it changes a signal's action through the C library"
)]

/// A signal that has arrived, and has had no effect yet.
#[derive(Clone, Copy, Debug)]
pub struct Signal(i32);

impl Signal {
    /// Ends or stops the process, as the signal would have. `clean_up` runs before an end.
    pub fn take_effect(self, #[cfg_attr(windows, allow(unused))] clean_up: fn()) {
        #[cfg(unix)]
        if self.0 != signal_hook::consts::SIGTSTP {
            clean_up();
        }
        let _ = signal_hook::low_level::emulate_default_handler(self.0);
    }
}

/// Hands each signal that would end or stop the process to `deliver`, on a thread of its own.
/// The receiver must let SIGHUP take effect at once, because crossterm spins on a closed terminal.
#[cfg(unix)]
pub fn forward(deliver: impl Fn(Signal) + Send + 'static) -> std::io::Result<()> {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP};
    let mut signals =
        signal_hook::iterator::Signals::new([SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP])?;
    std::thread::Builder::new().spawn(move || signals.forever().map(Signal).for_each(deliver))?;
    Ok(())
}

/// Windows has no such signals.
#[cfg(windows)]
pub fn forward(_: impl Fn(Signal)) -> std::io::Result<()> {
    Ok(())
}

/// Stops the whole job, as Ctrl-Z does outside raw mode. Returns when it is continued.
///
/// The other processes of the job get SIGTSTP and not SIGSTOP. A worker that is just leaving the
/// job discards the former, whereas the latter would stop it where `fg` cannot reach it.
#[cfg(unix)]
pub fn suspend_job() {
    // SAFETY: all zeroes are a valid `sigaction`, and both live through the calls. The handler
    // that is put back is the one that was there.
    unsafe {
        let mut ignore: libc::sigaction = std::mem::zeroed();
        let mut handler: libc::sigaction = std::mem::zeroed();
        ignore.sa_sigaction = libc::SIG_IGN;
        libc::sigaction(libc::SIGTSTP, &raw const ignore, &raw mut handler);
        libc::kill(0, libc::SIGTSTP);
        libc::sigaction(libc::SIGTSTP, &raw const handler, std::ptr::null_mut());
        libc::raise(libc::SIGSTOP);
    }
}

/// Windows has no jobs to stop.
#[cfg(windows)]
pub fn suspend_job() {}
