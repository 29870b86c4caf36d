//! What clinfo prints about a real driver reads back as what the probe finds.
#![cfg(target_os = "linux")]

use std::fs;
use std::process::Command;

use super::{answers, clexplore, json, stdout, without_unprinted_bit};

const COVERAGE_PERCENT: usize = 95;

fn assert_reads_back(library: &str, variables: &[(&str, &str)]) {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("driver.icd"), library).unwrap();
    let with_driver = |mut command: Command| {
        command
            .env("OCL_ICD_VENDORS", folder.path().join(""))
            .env_remove("OCL_ICD_FILENAMES")
            .envs(variables.iter().copied());
        command
    };
    let print = |program: Command, flags: &[&str]| stdout(with_driver(program).args(flags));
    let read_back = |text: &str| {
        let file = folder.path().join("report.txt");
        fs::write(&file, text).unwrap();
        answers(&json(clexplore().args(["show", "--json"]).arg(file)))
    };
    let live = answers(&json(with_driver(clexplore()).args(["show", "--deep", "--json"])));
    assert!(live.contains_key("0:0 CL_DEVICE_NAME"), "{library} gives no device");

    // `--raw` has a line for each query that clinfo asks.
    let raw = print(Command::new("clinfo"), &["--raw"]);
    let printed = raw.lines().filter(|line| line.contains("  CL_") && !line.contains("/*]")).count();
    for flags in [&[][..], &["--raw"], &["--json"]] {
        let found = read_back(&print(Command::new("clinfo"), flags));
        let expected = if flags == ["--json"] { live.clone() } else { without_unprinted_bit(live.clone()) };
        for (key, answer) in &found {
            assert_eq!(Some(answer), expected.get(key), "clinfo {flags:?}: {key}");
        }
        println!("clinfo {flags:?}: {} of {printed} answers", found.len());
        assert!(found.len() * 100 >= printed * COVERAGE_PERCENT);
    }

    assert_eq!(read_back(&print(clexplore(), &["--raw"])), live);
}

#[test]
#[ignore = "needs PoCL and clinfo"]
fn pocl() {
    // Without a limit its memory follows what is free at the moment.
    assert_reads_back("libpocl.so.2", &[("POCL_MEMORY_LIMIT", "1")]);
}

#[test]
#[ignore = "needs rusticl and clinfo"]
fn rusticl() {
    assert_reads_back("libRusticlOpenCL.so.1", &[("RUSTICL_ENABLE", "llvmpipe")]);
}

#[test]
#[ignore = "needs Clover and clinfo"]
fn clover() {
    assert_reads_back("libMesaOpenCL.so.1", &[("LP_CL", "1")]);
}

#[test]
#[ignore = "needs Oclgrind and clinfo"]
fn oclgrind() {
    assert_reads_back("/usr/lib/oclgrind/liboclgrind-rt-icd.so", &[]);
}
