//! What clinfo prints about a real driver reads back as what the probe finds.

use std::fs;

use super::{answers, clexplore, json, stdout, without_unprinted_bit};
use crate::support::{Machine, RealDriver};

const COVERAGE_PERCENT: usize = 95;

fn assert_reads_back(driver: RealDriver) {
    let machine = Machine::new().with(driver);
    let clinfo = |flags: &[&str]| stdout(&mut machine.command("clinfo", flags));
    let read_back = |text: &str| {
        let file = machine.path("report.txt");
        fs::write(&file, text).unwrap();
        answers(&json(clexplore().args(["show", "--json"]).arg(file)))
    };
    let live = answers(&json(&mut machine.clexplore(&["show", "--deep", "--json"])));
    assert!(
        live.contains_key("0:0 CL_DEVICE_NAME"),
        "{driver:?} gives no device"
    );

    // `--raw` has a line for each query that clinfo asks.
    let raw = clinfo(&["--raw"]);
    let printed = raw
        .lines()
        .filter(|line| line.contains("  CL_") && !line.contains("/*]"))
        .count();
    for flags in [&[][..], &["--raw"], &["--json"]] {
        let found = read_back(&clinfo(flags));
        let expected = if flags == ["--json"] {
            live.clone()
        } else {
            without_unprinted_bit(live.clone())
        };
        for (key, answer) in &found {
            assert_eq!(Some(answer), expected.get(key), "clinfo {flags:?}: {key}");
        }
        println!("clinfo {flags:?}: {} of {printed} answers", found.len());
        assert!(found.len() * 100 >= printed * COVERAGE_PERCENT);
    }

    assert_eq!(read_back(&stdout(&mut machine.clexplore(&["--raw"]))), live);
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs PoCL and clinfo")]
fn pocl() {
    assert_reads_back(RealDriver::Pocl);
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs rusticl and clinfo")]
fn rusticl() {
    assert_reads_back(RealDriver::Rusticl);
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs Clover and clinfo")]
fn clover() {
    assert_reads_back(RealDriver::Clover);
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs Oclgrind and clinfo")]
fn oclgrind() {
    assert_reads_back(RealDriver::Oclgrind);
}
