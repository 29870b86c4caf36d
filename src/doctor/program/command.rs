//! `doctor -- PROGRAM` and `doctor --pid N`.

use std::ffi::OsString;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::import;
use crate::probe::Extent;
use crate::snapshot::Snapshot;

/// Whether the one word after `--` names a report, and not a program.
///
/// The contents decide, since on some file systems every file is marked as executable.
pub fn is_report(path: &Path) -> bool {
    if import::is_stdin(path) {
        return true;
    }
    if find_on_path(path).is_some() {
        return false;
    }
    if !path.is_file() {
        // A pipe is a report too. A folder that has a program's name must not hide the program.
        return path.exists() && !path.is_dir();
    }
    let mut start = Vec::new();
    let read = File::open(path).and_then(|file| file.take(4).read_to_end(&mut start));
    read.is_ok() && !start.starts_with(b"\x7fELF") && !start.starts_with(b"#!")
}

/// The file that a shell would run for a name without a folder.
pub fn find_on_path(name: &Path) -> Option<PathBuf> {
    if name.parent() != Some(Path::new("")) {
        return None;
    }
    let folders = std::env::var_os("PATH")?;
    let mut files = std::env::split_paths(&folders).map(|folder| folder.join(name));
    files.find(|file| file.is_file() && is_executable(file))
}

#[cfg(unix)]
fn is_executable(file: &Path) -> bool {
    rustix::fs::access(file, rustix::fs::Access::EXEC_OK).is_ok()
}

#[cfg(not(unix))]
fn is_executable(_: &Path) -> bool {
    false
}

#[cfg(target_os = "linux")]
pub fn examine(
    pid: Option<u32>,
    command: &[OsString],
    timeout: Duration,
    extent: Extent,
) -> anyhow::Result<Snapshot> {
    use super::examine::{examine_process, examine_run, run};
    use crate::command::output;
    use crate::command::output::Status;
    use crate::document::Block;
    use crate::snapshot::ProgramState;

    let mut status = Status::default();
    let mut show = |doing: &str| status.show(doing);
    if let Some(pid) = pid {
        return Ok(examine_process(pid, timeout, extent, &mut show)?);
    }
    let run = run(command, timeout, &|sentence| output::note(sentence))?;
    if !run.output.is_empty() {
        let lead = Block::paragraph("The end of the program's output:");
        output::tell(&[lead, Block::code(&run.output)]);
    }
    if matches!(run.state, ProgramState::Running { .. }) {
        output::note("The program is left running.");
    }
    Ok(examine_run(&run, timeout, extent, &mut show)?)
}

#[cfg(not(target_os = "linux"))]
pub fn examine(_: Option<u32>, _: &[OsString], _: Duration, _: Extent) -> anyhow::Result<Snapshot> {
    anyhow::bail!("a program can be examined only on Linux")
}
