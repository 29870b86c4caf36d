//! Measures clexplore beside clinfo, clpeak and jq, on the drivers of this machine: `cargo bench [-- PART...]`.
//!
//! The parts are `commands`, `build`, `measure`, `explorer`, `fleet` and `watching`. `CLEXPLORE` names another binary to measure.

#[cfg(target_os = "linux")]
mod clpeak;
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
mod watching;

#[cfg(target_os = "linux")]
fn main() {
    // Cargo adds `--bench` to the arguments.
    let arguments = std::env::args().skip(1);
    let chosen: Vec<_> = arguments
        .filter(|argument| !argument.starts_with('-'))
        .collect();
    let parts: [(&str, fn()); 6] = [
        ("commands", commands::run),
        ("build", commands::build),
        ("measure", clpeak::run),
        ("explorer", explorer::run),
        ("fleet", fleet::run),
        ("watching", watching::run),
    ];

    println!("| what | measured | target |\n| --- | --- | --- |");
    for (name, run) in parts {
        if chosen.is_empty() || chosen.iter().any(|part| part == name) {
            run();
        }
    }
}

#[cfg(not(target_os = "linux"))]
fn main() {
    eprintln!("The benchmark needs Linux.");
}
