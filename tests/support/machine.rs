//! A vendors folder of a test's own, with real and mock drivers in it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use tempfile::TempDir;

use super::{Runnable, clexplore, project};

#[derive(Clone, Copy, Debug)]
pub enum RealDriver {
    Pocl,
    Rusticl,
    Clover,
    Oclgrind,
}

pub struct Machine {
    folder: TempDir,
    environment: Vec<(String, String)>,
}

static MOCK_DRIVER: LazyLock<PathBuf> = LazyLock::new(|| {
    // Built aside and moved into place, since each test may be a process of its own.
    let scratch = TempDir::new_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let (built, library) = (
        scratch.path().join("mock.so"),
        Path::new(env!("CARGO_TARGET_TMPDIR")).join("libmock.so"),
    );
    let mut rustc = Command::new(std::env::var_os("RUSTC").unwrap_or("rustc".into()));
    rustc
        .args([
            "--edition=2024",
            "--crate-type=cdylib",
            "-Cstrip=symbols",
            "-O",
            "-o",
        ])
        .arg(&built);
    rustc.arg(project("tests/mock/driver.rs")).run().exits(0);
    fs::rename(built, &library).unwrap();
    library
});

impl Machine {
    /// With no driver registered.
    pub fn new() -> Self {
        let machine = Self {
            folder: TempDir::new().unwrap(),
            environment: Vec::new(),
        };
        fs::create_dir(machine.path("vendors")).unwrap();
        // NVIDIA's loader needs the slash.
        let vendors = format!("{}/", machine.path("vendors").display());
        let kernel_cache = format!("{}/pocl", env!("CARGO_TARGET_TMPDIR"));
        // PoCL derives its memory size from the machine's, which can change between two runs.
        machine
            .env("OCL_ICD_VENDORS", &vendors)
            .env("POCL_CACHE_DIR", &kernel_cache)
            .env("POCL_MEMORY_LIMIT", "1")
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn env(mut self, name: &str, value: &str) -> Self {
        self.environment.push((name.to_owned(), value.to_owned()));
        self
    }

    /// Writes a file in the folder in which commands run.
    pub fn file(self, name: &str, contents: impl ToString) -> Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents.to_string()).unwrap();
        self
    }

    /// Runs a shell line, with the binary on the path.
    pub fn shell(&self, line: &str) -> Command {
        let folder = Path::new(super::PROGRAM).parent().unwrap().display();
        let mut shell = self.command("bash", &["-c", line]);
        shell.env(
            "PATH",
            format!("{folder}:{}", std::env::var("PATH").unwrap_or_default()),
        );
        shell
    }

    /// Writes a file in the vendors folder.
    pub fn register(self, file_name: &str, contents: impl AsRef<[u8]>) -> Self {
        fs::write(self.path("vendors").join(file_name), contents).unwrap();
        self
    }

    /// Registers a driver and switches its device on.
    pub fn with(self, driver: RealDriver) -> Self {
        let installed = |name| {
            fs::read(Path::new("/etc/OpenCL/vendors").join(name)).expect("tests/run installs it")
        };
        match driver {
            RealDriver::Pocl => self.register("pocl.icd", installed("pocl.icd")),
            RealDriver::Rusticl => self
                .register("rusticl.icd", installed("rusticl.icd"))
                .env("RUSTICL_ENABLE", "llvmpipe"),
            RealDriver::Clover => self
                .register("mesa.icd", installed("mesa.icd"))
                .env("LP_CL", "1"),
            RealDriver::Oclgrind => {
                self.register("oclgrind.icd", "/usr/lib/oclgrind/liboclgrind-rt-icd.so\n")
            }
        }
    }

    /// Registers the mock driver as `NAME.icd`. `tests/mock/driver.rs` lists the faults.
    pub fn with_mock(self, name: &str, faults: &str) -> Self {
        let library = self.path(&format!("lib{name}.so"));
        fs::copy(&*MOCK_DRIVER, &library).unwrap();
        fs::write(library.with_extension("faults"), faults).unwrap();
        self.register(&format!("{name}.icd"), format!("{}\n", library.display()))
    }

    pub fn clexplore(&self, arguments: &[&str]) -> Command {
        self.prepare(clexplore(arguments))
    }

    /// Another program, which sees the same drivers.
    pub fn command(&self, program: &str, arguments: &[&str]) -> Command {
        let mut command = Command::new(program);
        command.args(arguments).env_remove("OCL_ICD_FILENAMES");
        self.prepare(command)
    }

    fn prepare(&self, mut command: Command) -> Command {
        command
            .current_dir(self.folder.path())
            .envs(self.environment.iter().cloned());
        command
    }
}
