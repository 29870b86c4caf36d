//! Compiles the library that `doctor -- PROGRAM` preloads, so that the program can embed it.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

/// It runs inside other programs, so it is optimised in every profile.
const CODE_OPTIONS: [&str; 7] = [
    "opt-level=s",
    "lto=fat",
    "codegen-units=1",
    "panic=abort",
    "strip=symbols",
    // A thread that is cancelled inside a driver unwinds through the watcher.
    "force-unwind-tables=yes",
    "link-arg=-Wl,--no-as-needed",
];

/// A program may come with an older glibc than this build's, in which threads and `dlopen` have
/// libraries of their own. With these, and no `-lc`, the watcher asks for no recent version.
const FOR_ANY_GLIBC: [&str; 2] = ["-l:libdl.so.2", "-l:libpthread.so.0"];
/// Zig has no such files. It is told which glibc to link for.
const FOR_THE_LINKERS_GLIBC: [&str; 3] = ["-ldl", "-lpthread", "-lc"];

fn main() {
    println!("cargo::rerun-if-changed=watcher");
    let library = PathBuf::from(variable("OUT_DIR")).join("watcher.so");
    if !can_be_watched() {
        fs::write(&library, []).expect("cargo's folder can be written to");
    } else if let Err(message) =
        compile(&library, &FOR_ANY_GLIBC).or_else(|_| compile(&library, &FOR_THE_LINKERS_GLIBC))
    {
        panic!("cannot compile watcher/lib.rs:\n{message}");
    }
}

fn variable(name: &str) -> OsString {
    env::var_os(name).unwrap_or_default()
}

fn can_be_watched() -> bool {
    let architecture = variable("CARGO_CFG_TARGET_ARCH");
    variable("CARGO_CFG_TARGET_OS") == "linux"
        && variable("CARGO_CFG_TARGET_ENV") == "gnu"
        && variable("CARGO_CFG_TARGET_POINTER_WIDTH") == "64"
        && (architecture == "x86_64" || architecture == "aarch64")
}

fn compile(library: &Path, system_libraries: &[&str]) -> Result<(), String> {
    let mut rustc = Command::new(variable("RUSTC"));
    rustc.args(["watcher/lib.rs", "--crate-name=watcher"]);
    rustc.args(["--crate-type=cdylib", "--edition=2024"]);
    rustc.arg("--target").arg(variable("TARGET"));
    rustc.arg("-o").arg(library);
    rustc.args(CODE_OPTIONS.map(|option| format!("-C{option}")));
    for name in system_libraries {
        rustc.arg(format!("-Clink-arg={name}"));
    }
    if let Some(linker) = env::var_os("RUSTC_LINKER") {
        let mut option = OsString::from("-Clinker=");
        option.push(linker);
        rustc.arg(option);
    }
    let output = rustc.output().map_err(|error| error.to_string())?;
    if !output.status.success() {
        return Err(String::from_utf8_lossy(&output.stderr).into_owned());
    }
    Ok(())
}
