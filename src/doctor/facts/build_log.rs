//! Reads a kernel's build log for the file, the tool or the chip that the compiler missed.

use std::sync::LazyLock;

use regex_lite::Regex;

use crate::snapshot::file_name;

/// Something that a driver's compiler or linker looked for in vain.
#[derive(Clone, Debug, PartialEq)]
pub struct MissingPiece {
    /// A path, a file's name or a tool's name.
    pub name: String,
    pub provider: Provider,
}

/// The software that a missing piece is part of.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Provider {
    Binutils,
    Lld,
    Gcc,
    CLibrary,
    ClangHeaders,
    Libclc,
    RocmDeviceLibraries,
    Pocl,
    Unknown,
}

/// The words of GNU ld, lld, Clang, GCC, the shell and the dynamic linker. Each has one group, for the name.
const COMPLAINTS: [&str; 10] = [
    r"(?:cannot find|unable to find library) (-l[\w+.-]*\w)",
    r"cannot (?:find|open) (\S+\.[oa])\b",
    r#"Executable "([^"]+)" doesn't exist"#,
    r"'([^'\s]+)' file not found",
    r"(?i)(?:cannot|could not|unable to|failed to) (?:open|find|read) file '([^']+)'",
    r"cannot find (ROCm device library)",
    r"([^\s:]+): cannot open shared object file: No such file",
    r"([^\s:]+\.(?:h|bc|spv)): No such file",
    r"([^\s:]+): (?:command )?not found",
    r"(?i)failed to (?:load|open) (libclc)",
];

static PATTERNS: LazyLock<[Regex; COMPLAINTS.len()]> = LazyLock::new(|| {
    COMPLAINTS.map(|pattern| Regex::new(pattern).expect("the patterns are constant, and tested"))
});

pub fn missing_piece(log: &str) -> Option<MissingPiece> {
    let found = PATTERNS.iter().find_map(|pattern| pattern.captures(log))?;
    let name = match found[1].strip_prefix("-l") {
        Some(library) => format!("lib{library}"),
        None => found[1].to_owned(),
    };
    Some(MissingPiece {
        provider: provider_of(&name),
        name,
    })
}

/// The words of Clang and of LLVM's back ends for a chip that they do not know.
static UNKNOWN_TARGET: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = concat!(
        r"(?:unknown target CPU|invalid target ID) '([^']+)'",
        r"|'([^']+)' is not a recognized processor"
    );
    Regex::new(pattern).expect("the pattern is constant, and tested")
});

/// The compiler's name for a processor or a GPU that it cannot build for.
pub fn unknown_target(log: &str) -> Option<&str> {
    let found = UNKNOWN_TARGET.captures(log)?;
    Some(found.get(1).or(found.get(2))?.as_str())
}

impl MissingPiece {
    /// The release of Clang that the piece's path names, as in `/usr/lib/clang/17/include`.
    pub fn clang_release(&self) -> Option<&str> {
        let (_, rest) = self.name.rsplit_once("/clang/")?;
        let number = rest.split(['/', '.']).next()?;
        number.parse::<u8>().is_ok().then_some(number)
    }
}

fn provider_of(path: &str) -> Provider {
    let name = file_name(path);
    let starts_with_any = |starts: &[&str]| starts.iter().any(|start| name.starts_with(start));
    if name == "lld" || name.starts_with("ld.lld") {
        Provider::Lld
    } else if ["ld", "ld.bfd", "as"].contains(&name) || name.ends_with("-ld") {
        Provider::Binutils
    } else if starts_with_any(&["libgcc", "crtbegin", "crtend"]) || ["gcc", "cc"].contains(&name) {
        Provider::Gcc
    } else if ["libc", "libm", "libpthread", "crti.o", "crtn.o", "crt1.o"].contains(&name) {
        Provider::CLibrary
    } else if path.contains("share/pocl/") {
        Provider::Pocl
    } else if starts_with_any(&["opencl-c", "stddef.h", "stdint.h"]) {
        Provider::ClangHeaders
    } else if name.contains("mesa3d") || name == "libclc" || path.contains("clc/") {
        Provider::Libclc
    } else if starts_with_any(&["ROCm device", "ocml", "ockl", "oclc_", "opencl.bc"]) {
        Provider::RocmDeviceLibraries
    } else {
        Provider::Unknown
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_tools_complaint_names_the_piece_and_what_provides_it() {
        #[rustfmt::skip]
        let cases = [
            ("/usr/bin/ld: cannot find -lgcc: No such file or directory", "libgcc", Provider::Gcc),
            ("ld.lld: error: unable to find library -lm", "libm", Provider::CLibrary),
            ("/usr/bin/ld: cannot find crtbeginS.o: No such file", "crtbeginS.o", Provider::Gcc),
            (r#"unable to execute command: Executable "ld" doesn't exist!"#, "ld", Provider::Binutils),
            ("sh: 1: ld.lld: not found", "ld.lld", Provider::Lld),
            ("fatal error: 'opencl-c.h' file not found", "opencl-c.h", Provider::ClangHeaders),
            ("fatal error: 'clc/clc.h' file not found", "clc/clc.h", Provider::Libclc),
            ("error: cannot open file '/a/ocml.bc': No such file", "/a/ocml.bc", Provider::RocmDeviceLibraries),
            ("error: '/usr/share/pocl/opencl-c.h' file not found", "/usr/share/pocl/opencl-c.h", Provider::Pocl),
            ("fatal error: 'other.h' file not found", "other.h", Provider::Unknown),
        ];
        for (log, name, provider) in cases {
            let name = name.to_owned();
            assert_eq!(missing_piece(log), Some(MissingPiece { name, provider }));
        }
    }

    #[test]
    fn a_headers_path_tells_the_release_of_clang() {
        let log =
            "error: 'could not find file '/usr/lib/clang/17/include/opencl-c-base.h' for 'a.pch''";
        let piece = missing_piece(log).unwrap();
        assert_eq!(piece.provider, Provider::ClangHeaders);
        assert_eq!(piece.clang_release(), Some("17"));
    }

    #[test]
    fn a_chip_that_the_compiler_lacks_is_named() {
        assert_eq!(
            unknown_target("error: unknown target CPU 'generic'"),
            Some("generic")
        );
        assert_eq!(
            unknown_target("'gfx1103' is not a recognized processor"),
            Some("gfx1103")
        );
        assert_eq!(unknown_target("error: unknown type name 'half'"), None);
    }

    #[test]
    fn an_error_in_the_source_names_nothing() {
        assert_eq!(
            missing_piece("input.cl:3:9: error: expected identifier"),
            None
        );
    }
}
