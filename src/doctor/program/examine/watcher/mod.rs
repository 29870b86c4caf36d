//! `doctor`'s side of the library in `watcher/`: it has a program load that, and reads its log.

#[path = "../../../../../watcher/format.rs"]
mod format;
mod listener;
mod log;
mod surroundings;
mod unpack;
mod usage;

use std::ffi::OsString;
use std::process::Command;
use std::{env, io};

use self::listener::Listener;
pub use self::log::WatcherLog;
pub use self::surroundings::Attempt;
use crate::snapshot::linker;
use crate::snapshot::loader_rules::Variables;

const SANITIZER_OPTIONS: &str = "ASAN_OPTIONS";

pub struct Watcher {
    library: String,
    listener: Listener,
}

impl Watcher {
    /// It is `None` on a system for which there is no watcher.
    pub fn start() -> io::Result<Option<Self>> {
        let Some(library) = unpack::library()? else {
            return Ok(None);
        };
        let listener = Listener::start()?;
        Ok(Some(Self { library, listener }))
    }

    /// The watcher comes first among the preloads, since one of the others may be a loader.
    pub fn attach_to(&self, command: &mut Command) {
        let sanitizer_option = format::SANITIZER_OPTION.to_string_lossy();
        for (name, first) in [
            (linker::PRELOAD, self.library.as_str()),
            (SANITIZER_OPTIONS, &sanitizer_option),
        ] {
            let mut list = OsString::from(first);
            if let Some(rest) = env::var_os(name).filter(|rest| !rest.is_empty()) {
                list.push(":");
                list.push(rest);
            }
            command.env(name, list);
        }
        let name = format::ADDRESS_VARIABLE.to_string_lossy();
        command.env(&*name, self.listener.address());
    }

    /// All that has been reported so far.
    pub fn log(&self) -> WatcherLog {
        self.listener.read()
    }
}

/// Takes out of a program's variables what [`Watcher::attach_to`] has put in. Workers must not get it.
pub fn detach_from(variables: &mut Variables) {
    variables.remove(&*format::ADDRESS_VARIABLE.to_string_lossy());
    let sanitizer_option = format::SANITIZER_OPTION.to_string_lossy();
    for (name, mark) in [
        (linker::PRELOAD, format::FILE_STEM),
        (SANITIZER_OPTIONS, &sanitizer_option),
    ] {
        let Some(list) = variables.remove(name) else {
            continue;
        };
        let entries = list.split_inclusive([':', ' ']);
        let rest: String = entries.filter(|entry| !entry.contains(mark)).collect();
        let rest = rest.trim_end_matches([':', ' ']);
        if !rest.is_empty() {
            variables.insert(name.to_owned(), rest.to_owned());
        }
    }
}
