//! Measures clexplore beside clinfo and jq, on the drivers of this machine: `cargo bench [-- PART...]`.
//!
//! The parts are `commands`, `explorer` and `fleet`. `CLEXPLORE` names another binary to measure.

#[cfg(target_os = "linux")]
mod commands;
#[cfg(target_os = "linux")]
mod explorer;
#[cfg(target_os = "linux")]
mod fleet;
#[cfg(target_os = "linux")]
mod measure;
#[cfg(target_os = "linux")]
#[path = "../support/mod.rs"]
#[expect(dead_code, unused_imports, reason = "the tests use the rest")]
mod support;

#[cfg(target_os = "linux")]
fn main() {
    let chosen: Vec<_> = std::env::args()
        .skip(1)
        .filter(|argument| !argument.starts_with('-'))
        .collect();
    let parts: [(&str, fn()); 3] = [
        ("commands", commands::run),
        ("explorer", explorer::run),
        ("fleet", fleet::run),
    ];
    println!("| what | measured | target |\n| --- | --- | --- |");
    parts
        .iter()
        .filter(|(name, _)| chosen.is_empty() || chosen.iter().any(|it| it == name))
        .for_each(|(_, run)| run());
}

#[cfg(not(target_os = "linux"))]
fn main() {
    eprintln!("The benchmark needs Linux.");
}
