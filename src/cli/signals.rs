//! The signals that must wait until the terminal is restored.
//!
//! SIGHUP is not among them: with it caught, crossterm spins on the closed terminal.

#[derive(Clone, Copy, Debug)]
pub struct Signal(i32);

impl Signal {
    /// Ends or stops the process, as the signal would have.
    pub fn take_effect(self) {
        let _ = signal_hook::low_level::emulate_default_handler(self.0);
    }
}

#[cfg(unix)]
pub fn forward(deliver: impl Fn(Signal) + Send + 'static) -> std::io::Result<()> {
    use signal_hook::consts::{SIGINT, SIGQUIT, SIGTERM, SIGTSTP};
    let mut signals = signal_hook::iterator::Signals::new([SIGTERM, SIGINT, SIGQUIT, SIGTSTP])?;
    std::thread::spawn(move || signals.forever().map(Signal).for_each(deliver));
    Ok(())
}

/// Windows has no such signals.
#[cfg(windows)]
pub fn forward(_: impl Fn(Signal)) -> std::io::Result<()> {
    Ok(())
}

/// Stops the whole job, as Ctrl-Z does outside raw mode. Returns when it is continued.
pub fn suspend_job() {
    #[cfg(unix)]
    // SAFETY: `kill` takes no pointers. The workers are in groups of their own.
    unsafe {
        libc::kill(0, libc::SIGSTOP);
    }
}
