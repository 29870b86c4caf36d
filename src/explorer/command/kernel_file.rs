//! The file that `--kernel` names, which is read anew before each build.

use std::path::{Path, PathBuf};

use anyhow::bail;

use crate::import;
use crate::kernels::command::program::{BuildJob, CompilerArgs, UserProgram};

pub struct KernelFile {
    path: PathBuf,
    compiler: CompilerArgs,
    /// What the file held when it was last read.
    program: UserProgram,
}

impl KernelFile {
    pub fn open(path: &Path, compiler: &CompilerArgs) -> anyhow::Result<Self> {
        // Reading a pipe a second time could block the explorer for ever.
        let is_stream = path.exists() && !path.is_file() && !path.is_dir();
        if import::is_stdin(path) || is_stream {
            bail!("--kernel needs a regular file; `clexplore build` can also read a pipe");
        }
        Ok(Self {
            path: path.to_owned(),
            compiler: compiler.clone(),
            program: UserProgram::read(path, compiler)?,
        })
    }

    /// If this fails, the program stays as it was.
    pub fn read_again(&mut self) -> anyhow::Result<()> {
        *self = Self::open(&self.path, &self.compiler)?;
        Ok(())
    }

    pub fn job(&self) -> &BuildJob {
        &self.program.job
    }
}
