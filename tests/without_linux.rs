//! Lists the tests of the binary as ignored on systems where they cannot even be compiled.
//!
//! They need Linux's loader, signals and `/proc`. Their names are read from their source files.

#[cfg(target_os = "linux")]
fn main() {}

#[cfg(not(target_os = "linux"))]
fn main() -> std::process::ExitCode {
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests");
    let ignored = |name| {
        libtest_mimic::Trial::test(name, || Err("this test needs Linux".into()))
            .with_ignored_flag(true)
    };
    let tests = tests_in(&folder, "").into_iter().map(ignored).collect();
    libtest_mimic::run(&libtest_mimic::Arguments::from_args(), tests).exit_code()
}

/// The full names of the tests in a file or a folder. `module` is its own name and `::`.
#[cfg(not(target_os = "linux"))]
fn tests_in(path: &std::path::Path, module: &str) -> Vec<String> {
    let mut names = Vec::new();
    if let Ok(entries) = std::fs::read_dir(path) {
        for entry in entries {
            let path = entry.unwrap().path();
            let inner_module = match path.file_stem().unwrap().to_string_lossy() {
                stem if stem == "mod" => module.to_owned(),
                stem => format!("{module}{stem}::"),
            };
            names.extend(tests_in(&path, &inner_module));
        }
    } else if path.extension().is_some_and(|extension| extension == "rs") {
        let source = std::fs::read_to_string(path).unwrap();
        let mut lines = source.lines().map(str::trim);
        while lines.any(|line| line == "#[test]") {
            let function = lines.find_map(|line| line.strip_prefix("fn ")).unwrap();
            names.push(format!("{module}{}", function.split('(').next().unwrap()));
        }
    }
    names
}
