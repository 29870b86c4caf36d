//! A terminal explorer for OpenCL platforms and devices. `docs/architecture.md` shows how the modules fit together.

mod audit;
mod catalog;
mod check;
mod cli;
mod command;
mod doctor;
mod document;
mod explorer;
mod fleet;
mod import;
mod kernels;
mod measure;
mod probe;
mod redact;
mod report;
mod run;
mod snapshot;
#[cfg(test)]
#[path = "../tests/support/test_data.rs"]
mod test_data;

fn main() -> std::process::ExitCode {
    if probe::worker::is_requested() {
        probe::worker::main()
    } else {
        command::source::WHY_EMPTY.get_or_init(|| doctor::why_empty);
        cli::main()
    }
}
