//! `--redact` leaves no name on either stream. The unit tests of `analysis::redact` cover the forms
//! in which a name can stand.

use serde_json::json;

use super::desk;
use crate::support::{Machine, Run, Runnable, saved_machine};

/// Each command that has the flag, up to the file that it reads.
const COMMANDS: [&str; 4] = [
    "save --redact - --from",
    "show --redact",
    "show --redact --json",
    "doctor --redact --notes",
];

#[track_caller]
fn assert_no_names(run: &Run) {
    let streams = format!("{}{}", run.stdout, run.stderr).to_lowercase();
    for name in ["jdoe77", "orion7"] {
        assert!(!streams.contains(name), "{name} is in {run:#?}");
    }
}

/// A folder with a snapshot that records no host, and whose failed driver lies in an unusual home.
fn desk_with_report() -> Machine {
    let library = "/data/people/JDoe77/sdk/libX.so";
    let mut report = saved_machine();
    report.as_object_mut().unwrap().remove("host");
    report["drivers"].as_array_mut().unwrap().push(json!({
        "registration": "/etc/OpenCL/vendors/x.icd",
        "library": library,
        "status": "not_loaded",
        "error": format!("{library}: cannot open shared object file: No such file or directory"),
    }));
    report["extras"] = json!([{ "label": "jdoe77 in ~ on orion7", "value": "" }]);
    desk().file("orion7.json", report)
}

#[test]
fn someone_elses_report_loses_its_names_with_a_warning() {
    let machine = desk_with_report();
    for command in COMMANDS {
        let run = machine
            .shell(&format!("clexplore {command} orion7.json -d gpu -d 9:9"))
            .run()
            .prints("libX.so")
            .says("read the result before you share it");
        assert_no_names(&run);
    }
}

#[test]
fn an_error_names_no_one() {
    let machine = desk().env("SUDO_USER", "jdoe77").env("HOSTNAME", "orion7");
    for command in COMMANDS {
        let line = format!("clexplore {command} JDOE77-on-orion7.json");
        assert_no_names(&machine.shell(&line).run().exits(2).says("cannot read"));
    }
    let line = "clexplore save --redact --demo /nowhere/jdoe77/x.json";
    assert_no_names(&desk().shell(line).run().exits(2));
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs a loader")]
fn this_machine_loses_its_names_whoever_runs_the_command() {
    for home in ["/data/people/jdoe77", "/root"] {
        let machine = Machine::new()
            .with_mock("good", "")
            .register("x.icd", "/data/people/jdoe77/sdk/libX.so\n")
            .env("HOME", home);
        for command in ["save --redact -", "show --redact", "doctor --redact"] {
            let run = machine.shell(&format!("clexplore {command}")).run();
            assert_no_names(&run.prints("libX.so"));
        }
    }
}
