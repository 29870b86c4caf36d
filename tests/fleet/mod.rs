//! The commands that go over many devices: `table`, `common`, `audit` and the `diff` of a fleet.

mod audit;
mod audit_cases;
mod broken_nodes;
mod common;
mod diff;
mod properties;
mod speeds;
mod table;
mod vendor_values;

use serde_json::{Value, json};

use crate::support::{Machine, Run, Runnable, attributes, saved_machine};

const MEMORY: &str = "CL_DEVICE_GLOBAL_MEM_SIZE";
const GIB: u64 = 1 << 30;

/// The saved machine with other values on its GPU. A value of `null` is removed.
fn gpu_with(values: Value) -> Value {
    let mut machine = saved_machine();
    let gpu = attributes(&mut machine, 0).as_object_mut().unwrap();
    for (name, value) in values.as_object().unwrap() {
        if value.is_null() {
            gpu.remove(name).expect(name);
        } else {
            gpu.insert(name.clone(), value.clone());
        }
    }
    machine
}

fn gpu_of(machine: &mut Value) -> &mut Value {
    &mut machine["platforms"][0]["devices"][0]
}

/// The saved machine as a poor report gives it. The GPU's memory is rounded to 8 GiB, its local
/// memory is missing, and its list of extensions is cut short after `cl_khr_fp64`.
fn poorly_reported() -> Value {
    let mut machine = gpu_with(json!({
        MEMORY: 8 * GIB,
        "CL_DEVICE_LOCAL_MEM_SIZE": null,
        "CL_DEVICE_EXTENSIONS": null,
        "CL_DEVICE_EXTENSIONS_WITH_VERSION": null,
    }));
    gpu_of(&mut machine)["rounded"] = json!({ MEMORY: GIB / 2 });
    gpu_of(&mut machine)["cut_short"] = json!({ "CL_DEVICE_EXTENSIONS": ["cl_khr_fp64"] });
    machine
}

/// A folder `nodes` with two like machines, one with a smaller GPU, and one that is poorly reported.
fn nodes() -> Machine {
    let smaller = json!({ MEMORY: 16 * GIB, "CL_DEVICE_LOCAL_MEM_SIZE": 32768 });
    Machine::new()
        .file("nodes/n1.json", saved_machine())
        .file("nodes/n2.json", saved_machine())
        .file("nodes/n9.json", gpu_with(smaller))
        .file("nodes/n10.json", poorly_reported())
}

fn run_on(machine: &Machine, line: &str) -> Run {
    machine.shell(line).run()
}
