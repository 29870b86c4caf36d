//! Collects the files that arguments name, and reads them on all cores.
//!
//! Nothing here prints, so the explorer can use it on a background thread. Only a few snapshots are
//! in memory at a time, however many files there are.

use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::{fs, thread};

use anyhow::bail;

use super::hosts::host_names;
use super::order::natural_order;
use super::source;
use crate::import;
use crate::snapshot::Snapshot;

/// How many results each thread may have ready before it waits for them to be taken.
const READ_AHEAD: usize = 4;

#[derive(Clone, Debug)]
pub struct Batch {
    pub files: Vec<BatchFile>,
}

#[derive(Clone, Debug)]
pub struct BatchFile {
    pub path: PathBuf,
    /// The path as messages and JSON give it.
    pub name: String,
    /// A short name for the machine, such as `gpu7` for `nodes/gpu7.json`.
    pub host: String,
    /// Why it cannot be read, if that was clear when its folder was listed.
    obstacle: Option<String>,
}

impl Batch {
    /// Lists the files, and the files in and below the folders, without reading any.
    pub fn collect(arguments: &[PathBuf]) -> anyhow::Result<Self> {
        refuse_repeated_stdin(arguments)?;
        let mut batch = Self { files: Vec::new() };
        for argument in arguments {
            if argument.is_dir() {
                batch.add_folder(argument);
            } else {
                batch.add_file(argument.clone(), None);
            }
        }
        if let ([], [folder, ..]) = (batch.files.as_slice(), arguments) {
            bail!("there is no file in {}", folder.display());
        }
        let names: Vec<_> = batch
            .files
            .iter()
            .map(|file| Path::new(&file.name))
            .collect();
        let hosts = host_names(&names);
        for (file, host) in batch.files.iter_mut().zip(hosts) {
            file.host = host;
        }
        Ok(batch)
    }

    fn add_file(&mut self, path: PathBuf, obstacle: Option<String>) {
        self.files.push(BatchFile {
            name: source::name_of(&path),
            host: String::new(),
            path,
            obstacle,
        });
    }

    fn add_folder(&mut self, folder: &Path) {
        let entries = match visible_entries(folder) {
            Ok(entries) => entries,
            Err(error) => return self.add_file(folder.to_owned(), Some(error.to_string())),
        };
        for (path, file_type) in entries {
            if file_type.is_dir() {
                self.add_folder(&path);
            } else if file_type.is_file() || path.is_file() || !path.exists() {
                self.add_file(path, None);
            } else {
                // A named pipe would block for ever, and a link to a folder could form a loop.
                self.add_file(path, Some("it is not a regular file".to_owned()));
            }
        }
    }

    /// The same files for a second reading, in which pipes fail at once.
    pub fn without_pipes(&self) -> Self {
        let mut batch = self.clone();
        for file in batch.files.iter_mut().filter(|file| file.is_pipe()) {
            file.obstacle = Some("it is not a regular file".to_owned());
        }
        batch
    }

    /// Reads the files side by side, and hands over the results in the order of the files.
    ///
    /// `extract` runs on the reading threads, and keeps what is needed of a snapshot. `consume` runs
    /// on the caller's thread with each file's position and result, and can stop the reading.
    pub fn read<T: Send>(
        &self,
        run: Option<NonZeroUsize>,
        extract: impl Fn(Snapshot) -> T + Sync,
        mut consume: impl FnMut(usize, anyhow::Result<T>) -> ControlFlow<()>,
    ) {
        let cores = thread::available_parallelism().map_or(1, usize::from);
        let threads = cores.min(self.files.len());
        let extract = &extract;
        thread::scope(|scope| {
            // The threads take the files in turn, so asking them in turn restores the order.
            let mut receivers = Vec::new();
            for first in 0..threads {
                let (sender, receiver) = mpsc::sync_channel(READ_AHEAD);
                receivers.push(receiver);
                scope.spawn(move || {
                    for file in self.files.iter().skip(first).step_by(threads) {
                        if sender.send(file.read(run).map(extract)).is_err() {
                            break;
                        }
                    }
                });
            }
            for position in 0..self.files.len() {
                // A thread hangs up only if it panics, and the end of the scope passes that on.
                let Ok(result) = receivers[position % threads].recv() else {
                    break;
                };
                if consume(position, result).is_break() {
                    break;
                }
            }
        });
    }
}

impl BatchFile {
    /// Whether it can be read only once, as standard input can. A file that has vanished is no pipe.
    pub fn is_pipe(&self) -> bool {
        import::is_stdin(&self.path) || (!self.path.is_file() && self.path.exists())
    }

    pub fn read(&self, run: Option<NonZeroUsize>) -> anyhow::Result<Snapshot> {
        match &self.obstacle {
            Some(obstacle) => {
                Err(anyhow::anyhow!("{obstacle}").context(format!("cannot read {}", self.name)))
            }
            None => source::read(&self.path, run),
        }
    }
}

pub fn refuse_repeated_stdin(arguments: &[PathBuf]) -> anyhow::Result<()> {
    if arguments
        .iter()
        .filter(|path| import::is_stdin(path))
        .count()
        > 1
    {
        bail!("standard input can be read only once");
    }
    Ok(())
}

/// The entries of a folder that are not hidden, with `node9` before `node10`.
fn visible_entries(folder: &Path) -> std::io::Result<Vec<(PathBuf, fs::FileType)>> {
    let mut entries = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().into_owned();
        if !name.starts_with('.') {
            entries.push((name, entry.path(), entry.file_type()?));
        }
    }
    entries.sort_by(|left, right| natural_order(&left.0, &right.0));
    Ok(entries
        .into_iter()
        .map(|(_, path, file_type)| (path, file_type))
        .collect())
}
