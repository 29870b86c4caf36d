//! The printing commands against clinfo, and `build` against itself.

use std::fs;
use std::process::Command;

use tempfile::TempDir;

use crate::measure::{clexplore, command, median_of, medians, ratio, time};

const ROUNDS: usize = 31;
const SLOW_ROUNDS: usize = 15;
pub const CACHE_VARIABLES: [&str; 3] =
    ["POCL_CACHE_DIR", "CUDA_CACHE_PATH", "MESA_SHADER_CACHE_DIR"];

pub fn run() {
    without_contexts();
    with_warm_caches();
    with_cold_caches();
}

/// NVIDIA's driver loads faster for a second or two after any program has had a context. So the
/// commands that make none are timed apart from those that do.
fn without_contexts() {
    let [clinfo, show, list, get, check, audit] = medians(ROUNDS, || {
        [
            command("clinfo", &["-l"]),
            clexplore(&["show"]),
            clexplore(&["list"]),
            clexplore(&["get", "name"]),
            clexplore(&["check", "cl_khr_fp64"]),
            clexplore(&["audit"]),
        ]
    });
    for (name, ours) in [
        ("show", show),
        ("list", list),
        ("get", get),
        ("check", check),
    ] {
        let what = format!("`{name}` / `clinfo -l`");
        ratio(&what, ours, clinfo, "1.10; GPU 1.0");
    }
    ratio("`audit` / `show`", audit, show, "1.1");
}

fn with_warm_caches() {
    // These fill the drivers' kernel caches.
    time(&mut command("clinfo", &[]));
    time(&mut clexplore(&["doctor"]));

    let [clinfo, show, deep, doctor] = medians(ROUNDS, || {
        [
            command("clinfo", &[]),
            clexplore(&["show"]),
            clexplore(&["show", "--deep"]),
            clexplore(&["doctor"]),
        ]
    });
    for (name, ours, target) in [
        ("show", show, "0.60; GPU 0.35"),
        ("show --deep", deep, "1.0; GPU 0.5"),
        ("doctor", doctor, "GPU 1.0"),
    ] {
        ratio(
            &format!("`{name}` / `clinfo`, warm cache"),
            ours,
            clinfo,
            target,
        );
    }
}

fn with_cold_caches() {
    let caches = TempDir::new().unwrap();
    let with_empty_cache = |mut command: Command| {
        let empty = TempDir::new_in(&caches).unwrap().keep();
        command.envs(CACHE_VARIABLES.map(|name| (name, &empty)));
        command
    };
    let [clinfo, show, deep] = medians(SLOW_ROUNDS, || {
        [
            command("clinfo", &[]),
            clexplore(&["show"]),
            clexplore(&["show", "--deep"]),
        ]
        .map(with_empty_cache)
    });
    ratio(
        "`show` / `clinfo`, cold cache",
        show,
        clinfo,
        "0.10; GPU 0.35",
    );
    ratio("`show --deep` / `clinfo`, cold cache", deep, clinfo, "1.0");
}

/// A build on all platforms, against that on the slowest one alone.
pub fn build() {
    let folder = TempDir::new().unwrap();
    let file = folder.path().join("kernel.cl");
    fs::write(&file, include_str!("../../assets/self-test.cl")).unwrap();
    let file = file.to_str().unwrap();

    let listing = clexplore(&["list", "--json"]).output().unwrap();
    let listing: serde_json::Value = serde_json::from_slice(&listing.stdout).unwrap();
    let platforms = listing["platforms"].as_array().unwrap().len();
    let mut slowest = 0.0_f64;
    for platform in 0..platforms {
        let selector = platform.to_string();
        slowest = slowest.max(median_of(SLOW_ROUNDS, || {
            clexplore(&["build", file, "-d", &selector])
        }));
    }
    let all = median_of(SLOW_ROUNDS, || clexplore(&["build", file]));
    ratio(
        &format!("`build` on {platforms} platforms / on the slowest"),
        all,
        slowest,
        "1.25",
    );
}
