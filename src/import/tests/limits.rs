//! Input past a limit is refused with the limit's name, and input at it is read.

use super::support::*;
use crate::import::limit::Limit;

#[track_caller]
fn assert_refused(text: &str, limit: Limit) {
    assert_eq!(read(text).unwrap_err().to_string(), limit.to_string());
}

#[test]
fn devices_and_platforms() {
    let devices = |count| "Device Name   X\n".repeat(count);
    assert_eq!(snapshot(&devices(4096)).devices().count(), 4096);
    assert_refused(&devices(4097), Limit::DEVICES);
    assert_refused(&"Platform Vendor   X\n".repeat(513), Limit::PLATFORMS);
    assert_refused(
        &format!(
            r#"{{ "devices" : [ {{ "online" : [ {} ] }} ] }}"#,
            "{},".repeat(4097)
        ),
        Limit::DEVICES,
    );
}

#[test]
fn runs() {
    assert_refused(&"Number of platforms   0\n".repeat(4097), Limit::RUNS);
    let run = format!("#PLATFORMS  200\n{}", "CL_PLATFORM_VENDOR  X\n".repeat(200));
    assert_refused(&run.repeat(82), Limit::PLATFORMS_IN_ALL_RUNS);
}

#[test]
fn lines() {
    assert_refused(&"x\n".repeat(1_000_001), Limit::LINES);
    assert_refused(&format!("{RAW}{}", "x\n".repeat(100_001)), Limit::EXTRAS);
}

#[test]
fn values() {
    let list = |items| format!("Device Extensions   {}\n", "_ ".repeat(items));
    assert_refused(&list(600_000), Limit::VALUE_BYTES);
    assert_refused(&list(450_000).repeat(5), Limit::ITEMS);
}

#[test]
fn nesting() {
    let deep = format!("{{ \"platforms\" : [ {}", "{".repeat(1_000_000));
    assert_eq!(
        read(&deep).unwrap_err().to_string(),
        "it holds more than 16 levels of JSON, which is the limit"
    );
}
