//! Logs all that passes between us and the workers, for whoever debugs a driver.
//!
//! The log is a file, because the explorer has the terminal. Each line has the seconds since the
//! log was opened, the worker's process id, a word for what happened, and the details. A worker's
//! last `Begin` is the call that the driver crashed or hung in.

use std::env;
use std::fs::File;
use std::io::{self, Write};
use std::path::Path;
use std::sync::LazyLock;
use std::time::Instant;

/// Names the file to which the log is added.
const VARIABLE: &str = "CLEXPLORE_WORKER_LOG";

static LOG: LazyLock<Result<Option<Log>, String>> = LazyLock::new(Log::open);

struct Log {
    file: File,
    opened_at: Instant,
}

impl Log {
    fn open() -> Result<Option<Self>, String> {
        let Some(path) = env::var_os(VARIABLE).filter(|path| !path.is_empty()) else {
            return Ok(None);
        };
        match File::options().create(true).append(true).open(&path) {
            Ok(file) => Ok(Some(Self {
                file,
                opened_at: Instant::now(),
            })),
            Err(error) => {
                let path = Path::new(&path).display();
                Err(format!(
                    "{VARIABLE} names {path}, which cannot be written: {error}"
                ))
            }
        }
    }
}

/// Fails if a log is asked for and cannot be written.
pub fn open() -> io::Result<()> {
    match &*LOG {
        Ok(_) => Ok(()),
        Err(reason) => Err(io::Error::other(reason.clone())),
    }
}

pub fn add(pid: u32, event: &str, details: impl AsRef<[u8]>) {
    let Ok(Some(log)) = &*LOG else {
        return;
    };
    let seconds = log.opened_at.elapsed().as_secs_f64();
    let mut line = format!("{seconds:9.6} {pid} {event} ");
    for character in String::from_utf8_lossy(details.as_ref()).trim_end().chars() {
        // The log may be a terminal, and the details are a driver's.
        if crate::snapshot::is_unsafe(character) {
            line.extend(character.escape_default());
        } else {
            line.push(character);
        }
    }
    line.push('\n');
    // One write keeps the lines of several threads apart. A full disk is no reason to stop probing.
    let _ = (&log.file).write_all(line.as_bytes());
}
