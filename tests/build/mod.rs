//! `clexplore build`, on real compilers and on one that misbehaves.

mod bad_input;
mod compilers;
mod explorer;
mod faults;
mod files;

use serde_json::Value;

use crate::support::{Machine, Runnable};

const SIMPLE_KERNEL: &str = "__kernel void one(__global int *out) { out[0] = 1; }";

/// The entries of `build --json`, which must end with this exit status.
fn builds(machine: &Machine, arguments: &[&str], status: i32) -> Vec<Value> {
    let mut command = machine.clexplore(&["build", "--json"]);
    let json = command.args(arguments).run().exits(status).json();
    json["builds"].as_array().unwrap().clone()
}

fn statuses(builds: &[Value]) -> Vec<&str> {
    let mut statuses: Vec<_> = builds
        .iter()
        .map(|build| build["status"].as_str().unwrap())
        .collect();
    statuses.sort_unstable();
    statuses
}
