mod analysis;
mod catalog;
mod model;
mod present;
mod probe;
mod report;

fn main() -> std::process::ExitCode {
    if probe::worker::is_requested() {
        return probe::worker::main();
    }
    let e = probe::Extent { deep: true, unadvertised: true, self_test: true, exit: true };
    let s = probe::run(&probe::Options::new(std::time::Duration::from_secs(15), e), |_| {}).unwrap();
    println!("{}", serde_json::to_string_pretty(&s).unwrap());
    std::process::ExitCode::SUCCESS
}
