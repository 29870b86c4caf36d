//! A terminal explorer for OpenCL platforms and devices. `docs/architecture.md` shows how the modules fit together.

mod analysis;
mod catalog;
mod cli;
mod files;
mod model;
mod present;
mod probe;
mod report;
mod tui;

fn main() -> std::process::ExitCode {
    if probe::worker::is_requested() {
        probe::worker::main()
    } else {
        cli::main()
    }
}
