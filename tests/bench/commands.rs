//! The printing commands against clinfo.

use std::process::Command;

use tempfile::TempDir;

use crate::measure::{clexplore, command, medians, ratio, time};

const ROUNDS: usize = 31;
const COLD_ROUNDS: usize = 15;

pub fn run() {
    // Fills the drivers' kernel caches.
    time(&mut command("clinfo", &[]));
    time(&mut clexplore(&["show", "--deep"]));

    let [floor, show, list, get, check, clinfo, deep] = medians(ROUNDS, || {
        [
            command("clinfo", &["-l"]),
            clexplore(&["show"]),
            clexplore(&["list"]),
            clexplore(&["get", "name"]),
            clexplore(&["check", "cl_khr_fp64"]),
            command("clinfo", &[]),
            clexplore(&["show", "--deep"]),
        ]
    });
    for (name, ours) in [
        ("show", show),
        ("list", list),
        ("get", get),
        ("check", check),
    ] {
        ratio(
            &format!("`{name}` / `clinfo -l`"),
            ours,
            floor,
            "1.10; GPU 1.0",
        );
    }
    ratio(
        "`show` / `clinfo`, warm cache",
        show,
        clinfo,
        "0.60; GPU 0.35",
    );
    ratio(
        "`show --deep` / `clinfo`, warm cache",
        deep,
        clinfo,
        "1.0; GPU 0.6",
    );

    let caches = TempDir::new().unwrap();
    let cold = |mut command: Command| {
        let empty = TempDir::new_in(&caches).unwrap().keep();
        command.envs(
            ["POCL_CACHE_DIR", "CUDA_CACHE_PATH", "MESA_SHADER_CACHE_DIR"]
                .map(|name| (name, &empty)),
        );
        command
    };
    let commands = || {
        [
            command("clinfo", &[]),
            clexplore(&["show"]),
            clexplore(&["show", "--deep"]),
        ]
        .map(cold)
    };
    let [clinfo, show, deep] = medians(COLD_ROUNDS, commands);
    ratio("`show` / `clinfo`, cold cache", show, clinfo, "0.10");
    ratio("`show --deep` / `clinfo`, cold cache", deep, clinfo, "1.0");
}
