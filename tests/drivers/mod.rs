//! Real drivers through the real loader, with clinfo as the reference.

use std::collections::BTreeMap;

use crate::support::{Machine, RealDriver, Runnable, Terminal, keys};

const ALL: [RealDriver; 4] = [
    RealDriver::Pocl,
    RealDriver::Rusticl,
    RealDriver::Clover,
    RealDriver::Oclgrind,
];

/// The words of each value in the output of `--raw`, by the line's prefix and the query's name.
fn raw_values(output: &str) -> BTreeMap<String, Vec<&str>> {
    let mut values = BTreeMap::new();
    for line in output.lines().filter(|line| !line.trim().is_empty()) {
        let words: Vec<_> = line.split_whitespace().collect();
        let has_prefix = line.starts_with('[');
        let (key, value) = words.split_at(if has_prefix { 2 } else { 1 });
        values.insert(key.join(" "), value.to_vec());
    }
    values
}

/// Whether our value for a query says the same as clinfo's.
fn agrees_with_clinfo(key: &str, ours: &[&str], theirs: &[&str]) -> bool {
    // An error's text names a place in clinfo's source. Its code comes last.
    let is_error = theirs.first().is_some_and(|word| word.starts_with('<'));
    if is_error {
        return ours.last() == theirs.last();
    }
    // clinfo prints this bit for single precision only.
    match ours.strip_suffix(&["|", "CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT"]) {
        Some(without_bit) if !key.contains("SINGLE") => without_bit == theirs,
        _ => ours == theirs,
    }
}

#[test]
#[cfg_attr(
    not(feature = "test-drivers"),
    ignore = "needs PoCL, Mesa, Oclgrind and clinfo"
)]
fn every_value_of_clinfo_is_there_and_equal() {
    for driver in ALL {
        let machine = Machine::new().with(driver);
        let clinfo = machine.command("clinfo", &["--raw"]).run().exits(0);
        let clexplore = machine.clexplore(&["--raw"]).run().exits(0);
        let their_values = raw_values(&clinfo.stdout);
        let our_values = raw_values(&clexplore.stdout);
        assert!(their_values.len() > 70, "{driver:?} has a device");
        for (key, theirs) in their_values {
            let Some(ours) = our_values.get(&key) else {
                panic!("{driver:?}: {key} is missing");
            };
            assert!(
                agrees_with_clinfo(&key, ours, &theirs),
                "{driver:?}: {key}: {ours:?}, not {theirs:?}"
            );
        }
    }
}

#[test]
#[cfg_attr(
    not(feature = "test-drivers"),
    ignore = "needs PoCL, Mesa, Oclgrind and clinfo"
)]
fn clinfos_lists_and_selections_are_the_same_lines() {
    let machine = ALL.into_iter().fold(Machine::new(), Machine::with);
    for flags in [
        &["-l"][..],
        &["-l", "--raw"],
        &["--raw", "-d", "1:0", "--prop", "MAX_COMPUTE_UNITS"],
        &["--prop", "device-name"],
    ] {
        assert_eq!(
            machine.clexplore(flags).run().exits(0).stdout,
            machine.command("clinfo", flags).run().stdout,
            "{flags:?}"
        );
    }
}

#[test]
#[cfg_attr(
    not(feature = "test-drivers"),
    ignore = "needs PoCL, Mesa and Oclgrind"
)]
fn a_saved_file_shows_what_the_live_run_showed() {
    let machine = ALL.into_iter().fold(Machine::new(), Machine::with);
    machine.clexplore(&["save", "saved.json"]).run().exits(0);
    let commands: [&[&str]; 8] = [
        &["list"],
        &["show"],
        &["show", "--all", "--deep"],
        &["show", "--brief", "-c"],
        &["show", "--format", "csv"],
        &["--raw"],
        &["-pds"],
        &["get", "kernel-preferred-work-group-size-multiple"],
    ];
    for command in commands {
        let live = machine.clexplore(command).run().exits(0);
        let from_file = machine.clexplore(command).arg("saved.json").run().exits(0);
        assert_eq!(from_file.stdout, live.stdout, "{command:?}");
    }
    machine
        .clexplore(&["diff", "--all", "saved.json"])
        .run()
        .exits(0)
        .prints("No differences");
    let saved = std::fs::read_to_string(machine.path("saved.json")).unwrap();
    let printed = machine.clexplore(&["show", "--json", "saved.json"]).run();
    assert_eq!(printed.stdout, saved);
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs PoCL and Mesa")]
fn deep_and_all_ask_more() {
    let pocl = Machine::new().with(RealDriver::Pocl);
    pocl.clexplore(&["show"])
        .run()
        .exits(0)
        .omits("Image formats")
        .omits("Warp size");
    pocl.clexplore(&["show", "--deep"])
        .run()
        .prints("Image formats: all types")
        .prints("BGRA snorm8, unorm8, int8, uint8");
    pocl.clexplore(&["show", "--all"])
        .run()
        .prints("Warp size not supported: needs cl_nv_device_attribute_query");
    let clover = Machine::new().with(RealDriver::Clover);
    clover
        .clexplore(&["show", "--all"])
        .run()
        .prints("Linker available yes (not advertised: needs OpenCL 1.2)");
}

#[test]
#[cfg_attr(
    not(feature = "test-drivers"),
    ignore = "needs PoCL, Mesa and Oclgrind"
)]
fn the_explorer_opens_on_real_drivers() {
    let machine = ALL.into_iter().fold(Machine::new(), Machine::with);
    let mut explorer = Terminal::start(&machine.clexplore(&[]), 120, 40);
    explorer
        .sees("this machine · ✓ all 4 devices work")
        .sees("Summary");
    explorer
        .press("s")
        .press(keys::ENTER)
        .sees("Saved clexplore.json");
    machine
        .clexplore(&["show", "--deep", "-d", "portable", "clexplore.json"])
        .run()
        .prints("Image formats: all types");

    let saved = machine.clexplore(&["--json", "clexplore.json"]).run();
    assert!(saved.json()["trials"].is_array());

    explorer
        .press("G")
        .sees("Enter runs the diagnosis")
        .press(keys::ENTER)
        .sees("✓");
    let _machine = machine.register("gone.icd", "libgone.so");
    explorer.press("r").sees("gone.icd did not load");
}
