//! Reads the lines that glibc writes under `LD_DEBUG=libs,files`.

use std::fs::{self, File};
use std::path::Path;

use super::process::{OpenAttempt, TracedProcess};
use crate::snapshot::{LinkerError, file_name};

/// One line of a trace.
enum TraceLine<'a> {
    /// A library is asked for as a dependency.
    Needed {
        library: &'a str,
        by: &'a str,
    },
    /// A library is asked for with `dlopen`.
    Requested {
        library: &'a str,
        by: &'a str,
    },
    Trying(&'a str),
    /// The library that was last asked for has been found.
    Found,
    Error(LinkerError),
    /// All libraries are found and linked, and their code starts to run.
    Initializing,
    /// A call of `dlopen` returns this file.
    Opened(&'a str),
    /// A library is taken out again.
    Unloading,
}

impl<'a> TraceLine<'a> {
    fn parse(line: &'a str) -> Option<Self> {
        let (_process_id, text) = line.split_once(":\t")?;
        let text = text.trim_start();
        if let Some(rest) = text.strip_prefix("file=") {
            return Self::about_a_file(rest);
        }
        if let Some(file) = text.strip_prefix("trying file=") {
            return Some(Self::Trying(file));
        }
        if let Some(rest) = text.strip_prefix("opening file=") {
            return Some(Self::Opened(rest.rsplit_once(" [")?.0));
        }
        if text.starts_with("calling init: ") {
            return Some(Self::Initializing);
        }
        Self::about_an_error(text)
    }

    /// Reads `FILE: error: OCCASION: MESSAGE (OUTCOME)`, where FILE and MESSAGE are what dlerror gives.
    fn about_an_error(text: &str) -> Option<Self> {
        let (text, outcome) = text.strip_suffix(')')?.rsplit_once(" (")?;
        let (file, rest) = text.split_once(": error: ")?;
        let (_occasion, message) = rest.split_once(": ")?;
        let error = LinkerError::parse(&format!("{file}: {message}"));
        // At a program's start, the linker goes on to list every missing version before it gives up.
        let is_fatal = outcome == "fatal" || matches!(error, LinkerError::VersionMissing { .. });
        is_fatal.then_some(Self::Error(error))
    }

    /// Reads `NAME [0];  WHAT HAPPENS`.
    fn about_a_file(text: &'a str) -> Option<Self> {
        let (name, event) = text.split_once("];  ")?;
        let library = name.rsplit_once(" [")?.0;
        let asker = |lead| Some(event.strip_prefix(lead)?.rsplit_once(" [")?.0);
        if event.ends_with("(relocation dependency)") {
            None
        } else if let Some(by) = asker("needed by ") {
            Some(Self::Needed { library, by })
        } else if let Some(by) = asker("dynamically loaded by ") {
            Some(Self::Requested { library, by })
        } else if event == "generating link map" {
            Some(Self::Found)
        } else {
            (event == "destroying link map").then_some(Self::Unloading)
        }
    }
}

/// The loading of a program, or of a library with its dependencies, that has not ended yet.
#[derive(Default)]
struct PendingLoad {
    /// The library and who asked for it. Absent while the program itself is being loaded.
    request: Option<(String, String)>,
    /// The first file that was found, which is the requested library's own.
    file: Option<String>,
    /// The name that is being searched for, and the paths that were tried for it.
    sought: Option<(String, Vec<String>)>,
    error: Option<LinkerError>,
}

impl PendingLoad {
    fn seek(&mut self, library: &str) {
        self.sought = Some((library.to_owned(), Vec::new()));
    }

    fn has_tried(&self, file: &str) -> bool {
        let (Some((name, tried)), Ok(real)) = (&self.sought, fs::canonicalize(file)) else {
            return false;
        };
        let mut paths = tried.iter().chain([name]);
        paths.any(|path| fs::canonicalize(path).is_ok_and(|other| other == real))
    }

    /// Why it failed. The linker gives up at the first library that it cannot find, without a word.
    fn failure(self) -> LinkerError {
        if let Some(error) = self.error {
            return error;
        }
        let Some((name, mut tried)) = self.sought else {
            return LinkerError::Other;
        };
        if name.contains('/') {
            tried.push(name.clone());
        }
        match tried.into_iter().find(|path| Path::new(path).is_file()) {
            Some(file) if File::open(&file).is_err() => LinkerError::Denied { file },
            Some(file) => LinkerError::Unusable { file },
            None => LinkerError::NotFound { file: name },
        }
    }
}

#[derive(Default)]
struct TraceParser {
    finished: Vec<TracedProcess>,
    process: TracedProcess,
    pending: Option<PendingLoad>,
}

/// The programs that one process ran, one after the other.
pub fn parse(text: &str) -> Vec<TracedProcess> {
    let mut parser = TraceParser::default();
    for line in text.lines().filter_map(TraceLine::parse) {
        parser.take(line);
    }
    parser.end_process();
    parser.finished
}

impl TraceParser {
    fn take(&mut self, line: TraceLine) {
        match line {
            TraceLine::Needed { library, by } => {
                if !self.awaits_dependencies() {
                    // Only a new program needs libraries out of the blue: the process has called `exec`.
                    self.end_process();
                    self.process.name = by.to_owned();
                }
                self.pending.get_or_insert_default().seek(library);
            }
            TraceLine::Requested { library, by } => {
                self.fail_pending();
                let load = self.pending.insert(PendingLoad::default());
                load.request = Some((library.to_owned(), by.to_owned()));
                load.seek(library);
            }
            TraceLine::Trying(path) => {
                if let Some((_, tried)) =
                    self.pending.as_mut().and_then(|load| load.sought.as_mut())
                {
                    tried.push(path.to_owned());
                }
            }
            TraceLine::Found => self.note_found(),
            TraceLine::Error(error) => {
                // Outside a load, this is only `dlsym` looking for a function that may be absent.
                if let Some(load) = &mut self.pending {
                    load.error.get_or_insert(error);
                }
            }
            TraceLine::Initializing => {
                let opened = self.pending.as_ref().filter(|load| load.request.is_some());
                self.process
                    .starting
                    .extend(opened.and_then(|load| load.file.clone()));
                self.complete_pending(None);
            }
            TraceLine::Opened(path) => {
                self.process
                    .starting
                    .retain(|file| file_name(file) != file_name(path));
                self.complete_pending(Some(path));
            }
            TraceLine::Unloading => self.fail_pending(),
        }
    }

    fn awaits_dependencies(&self) -> bool {
        let load = self.pending.as_ref();
        load.is_some_and(|load| load.request.is_none() || load.file.is_some())
    }

    fn note_found(&mut self) {
        if let Some(load) = &mut self.pending
            && let Some((name, mut tried)) = load.sought.take()
        {
            let path = tried.pop().unwrap_or(name);
            load.file.get_or_insert(path.clone());
            self.process.found.push(path);
        }
    }

    fn complete_pending(&mut self, opened: Option<&str>) {
        let Some(load) = &self.pending else {
            return;
        };
        // The library may be loaded already under another name, so that it is not found anew. If
        // another file is opened, this line ends an outer `dlopen`, within which this one failed.
        let known_file = opened.filter(|file| load.has_tried(file));
        match load.file.clone().or(known_file.map(String::from)) {
            Some(file) => self.end_pending(|_| Ok(file)),
            None => self.fail_pending(),
        }
    }

    fn fail_pending(&mut self) {
        self.end_pending(|load| Err(load.failure()));
    }

    fn end_pending(&mut self, outcome: impl FnOnce(PendingLoad) -> Result<String, LinkerError>) {
        let Some(mut load) = self.pending.take() else {
            return;
        };
        if let Some((library, opened_by)) = load.request.take() {
            self.process.opens.push(OpenAttempt {
                library,
                opened_by,
                outcome: outcome(load),
            });
        }
    }

    fn end_process(&mut self) {
        self.fail_pending();
        let process = std::mem::take(&mut self.process);
        if process != TracedProcess::default() {
            self.finished.push(process);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const START: &str = "\
file=libc.so.6 [0];  needed by app [0]
  trying file=/made-up/libc.so.6
file=libc.so.6 [0];  generating link map
calling init: /made-up/libc.so.6
";

    fn parse_lines(text: &str) -> Vec<TracedProcess> {
        let lines: Vec<_> = text.lines().map(|line| format!("   7:\t{line}")).collect();
        parse(&lines.join("\n"))
    }

    #[test]
    fn a_dependency_that_is_absent_is_named_and_not_the_library_that_needs_it() {
        let text = START.to_owned()
            + "\
file=libcompiler.so [0];  dynamically loaded by /made-up/libdriver.so [0]
  trying file=/made-up/libcompiler.so
file=libcompiler.so [0];  generating link map
file=libgone.so.5 [0];  needed by /made-up/libcompiler.so [0]
  trying file=/made-up/libgone.so.5
file=/made-up/libcompiler.so [0];  destroying link map
";
        let failures = parse_lines(&text)[0].failed_opens();
        assert_eq!(failures[0].library, "libcompiler.so");
        assert_eq!(failures[0].error.missing_file(), Some("libgone.so.5"));
    }

    #[test]
    fn a_second_name_that_works_and_a_failed_dlsym_are_no_failures() {
        let text = START.to_owned()
            + "\
file=libigc.so.2 [0];  dynamically loaded by /made-up/libdriver.so [0]
file=/made-up/libigc.so.1 [0];  dynamically loaded by /made-up/libdriver.so [0]
file=/made-up/libigc.so.1 [0];  generating link map
calling init: /made-up/libigc.so.1
/made-up/libigc.so.1: error: symbol lookup error: undefined symbol: optional (fatal)
";
        assert_eq!(parse_lines(&text)[0].failed_opens(), []);
    }

    #[test]
    fn a_process_that_calls_exec_counts_as_two_programs() {
        let text = START.to_owned() + "file=libgone.so [0];  needed by second [0]\n";
        let processes = parse_lines(&text);
        let names: Vec<_> = processes.iter().map(|process| &process.name).collect();
        assert_eq!(names, ["app", "second"]);
    }
}
