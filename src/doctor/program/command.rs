//! `doctor -- PROGRAM` and `doctor --pid N`.

use std::ffi::OsString;
use std::fs::File;
use std::io::Read;
use std::path::Path;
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
    if !path.is_file() {
        // A pipe is a report too. A folder that has a program's name must not hide the program.
        return path.exists() && !path.is_dir();
    }
    let mut start = Vec::new();
    let read = File::open(path).and_then(|file| file.take(4).read_to_end(&mut start));
    read.is_ok() && !start.starts_with(b"\x7fELF") && !start.starts_with(b"#!")
}

#[cfg(target_os = "linux")]
pub fn examine(
    pid: Option<u32>,
    command: &[OsString],
    timeout: Duration,
    extent: Extent,
) -> anyhow::Result<Snapshot> {
    use super::examine::{examine_command, examine_process};
    use crate::command::output;
    use crate::command::output::Status;
    use crate::document::Block;

    let mut status = Status::default();
    let mut show = |doing: &str| status.show(doing);
    if let Some(pid) = pid {
        return Ok(examine_process(pid, timeout, extent, &mut show)?);
    }
    let examined = examine_command(command, timeout, extent, &mut show)?;
    status.clear();
    if !examined.output.is_empty() {
        let lead = Block::paragraph("The end of the program's output:");
        output::tell(&[lead, Block::code(&examined.output)]);
    }
    if let Some(folder) = examined.folder_in_use {
        output::note(format_args!(
            "The program is left running. It writes to {}, which you can delete once it has ended.",
            folder.display()
        ));
    }
    Ok(examined.snapshot)
}

#[cfg(not(target_os = "linux"))]
pub fn examine(_: Option<u32>, _: &[OsString], _: Duration, _: Extent) -> anyhow::Result<Snapshot> {
    anyhow::bail!("a program can be examined only on Linux")
}
