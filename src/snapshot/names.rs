//! What platforms and devices are called: their whole names, and the ever shorter forms of those
//! that narrow columns show. `-d` accepts them all.
//!
//! The model usually stands last, so cutting off the end would hide what matters most. Instead, the
//! words that say least are left out first.

use super::{Device, Subject};
use crate::catalog::query;

/// A name is repeated in titles and on every line of CSV. Its own row has the whole of it.
const LONGEST_NAME: usize = 200;

const TRADEMARKS: [&str; 4] = ["(R)", "(TM)", "(tm)", "(r)"];
const MAKERS: [&str; 7] = ["NVIDIA", "AMD", "Intel", "Mesa", "QUALCOMM", "ARM", "Apple"];
const FILLERS: [&str; 9] = [
    "CPU",
    "GPU",
    "APU",
    "Processor",
    "Graphics",
    "Device",
    "Series",
    "Simulator",
    "GeForce",
];
const BRANDS: [&str; 3] = ["Radeon", "Core", "Xeon"];

const SHORTEST_MODEL_WITHOUT_BRAND: usize = 5;

const PLATFORM_NICKNAMES: [(&str, &str); 5] = [
    ("NVIDIA CUDA", "CUDA"),
    ("Portable Computing Language", "PoCL"),
    ("Accelerated Parallel Processing", "APP"),
    (" Platform for OpenCL", ""),
    (" OpenCL", ""),
];

/// Each step gives a shorter name than the one before.
const STEPS: [fn(&str) -> String; 7] = [
    without_pocl_prefix,
    without_details,
    |name| without_words(name, &MAKERS),
    |name| without_words(name, &FILLERS),
    without_parentheses,
    without_generation,
    without_brand,
];

/// The name that the driver gives, or the board's name if that is empty.
pub fn name(subject: &Subject) -> &str {
    let own = subject.name().filter(|name| !name.is_empty());
    let board = subject.text(query!("CL_DEVICE_BOARD_NAME_AMD"));
    limited(own.or(board).unwrap_or("(no name)"))
}

fn limited(name: &str) -> &str {
    match name.char_indices().nth(LONGEST_NAME) {
        Some((end, _)) => &name[..end],
        None => name,
    }
}

/// The product's name, where AMD's drivers give one beside the name of the chip.
fn board_name(device: &Device) -> Option<&str> {
    let board = limited(device.text(query!("CL_DEVICE_BOARD_NAME_AMD"))?);
    // The driver makes up a name such as `Device 731f` for a board that it does not know.
    let is_made_up = board.is_empty() || board.starts_with("Device ");
    (!is_made_up && board != name(device)).then_some(board)
}

/// The driver's name first, which scripts look for: `gfx1150 (AMD Radeon 890M Graphics)`.
pub fn full_name(device: &Device) -> String {
    match board_name(device) {
        Some(board) => format!("{} ({board})", name(device)),
        None => name(device).to_owned(),
    }
}

/// The product's name first, which people look for: `AMD Radeon 890M Graphics (gfx1150)`.
pub fn model_name(device: &Device) -> String {
    match board_name(device) {
        Some(board) => format!("{board} ({})", name(device)),
        None => name(device).to_owned(),
    }
}

/// The name without trademark signs and double spaces.
fn tidied(name: &str) -> String {
    let mut name = name.to_owned();
    for sign in TRADEMARKS {
        name = name.replace(sign, "");
    }
    name.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// A device's name, from the whole of it down to the model alone.
pub fn device_forms(name: &str) -> impl Iterator<Item = String> {
    forms(name, STEPS, |name, step| step(name))
}

pub fn platform_forms(name: &str) -> impl Iterator<Item = String> {
    forms(name, PLATFORM_NICKNAMES, |name, (long, short)| {
        name.replace(long, short)
    })
}

/// Each form is worked out only when it is asked for. A step that would leave nothing is left out.
fn forms<S>(
    name: &str,
    steps: impl IntoIterator<Item = S>,
    shorten: fn(&str, S) -> String,
) -> impl Iterator<Item = String> {
    let mut steps = steps.into_iter();
    std::iter::successors(Some(tidied(name)), move |name| {
        steps
            .by_ref()
            .map(|step| shorten(name, step))
            .find(|shorter| !shorter.is_empty())
    })
}

/// PoCL puts its back end and the instruction set first: `pthread-skylake-avx512-AMD EPYC`.
fn without_pocl_prefix(name: &str) -> String {
    let Some((back_end, rest)) = name.split_once('-') else {
        return name.to_owned();
    };
    if !["pthread", "cpu", "basic"].contains(&back_end) {
        return name.to_owned();
    }
    let first_word = rest.split(' ').next().unwrap_or(rest);
    match first_word.rfind('-') {
        Some(dash) if first_word != rest => rest[dash + 1..].to_owned(),
        _ => rest.to_owned(),
    }
}

/// Leaves out a clock speed, an integrated GPU, Mesa's list of versions, or a chip's settings.
fn without_details(name: &str) -> String {
    let lists_versions = name.contains(", ");
    let name = &without_chip_settings(name);
    let end = [" @ ", " with "]
        .iter()
        .find_map(|start| name.find(start))
        .or(name.rfind(" (").filter(|_| lists_versions));
    name[..end.unwrap_or(name.len())].to_owned()
}

/// Makes `gfx908` of `gfx908:sramecc+:xnack-`.
fn without_chip_settings(name: &str) -> String {
    let settings = [":sramecc+", ":sramecc-", ":xnack+", ":xnack-"];
    let remove = |name: String, setting: &&str| name.replace(setting, "");
    settings.iter().fold(name.to_owned(), remove)
}

/// Keeps whichever part has a model number: `Radeon VII (gfx906)` and `Radeon (gfx1151)` differ in that.
fn without_parentheses(name: &str) -> String {
    let Some((before, inside)) = name.rsplit_once(" (") else {
        return name.to_owned();
    };
    if BRANDS.contains(&before) {
        inside.trim_end_matches(')').to_owned()
    } else {
        before.to_owned()
    }
}

/// Leaves out the `12th Gen` of Intel's processors.
fn without_generation(name: &str) -> String {
    let model = name.split_once("th Gen ").map_or(name, |(_, model)| model);
    model.to_owned()
}

/// Keeps the brand if too little would be left, as of `Radeon VII`.
fn without_brand(name: &str) -> String {
    let model = without_words(name, &BRANDS);
    if model.len() < SHORTEST_MODEL_WITHOUT_BRAND {
        name.to_owned()
    } else {
        model
    }
}

fn without_words(name: &str, unwanted: &[&str]) -> String {
    let kept: Vec<_> = name
        .split(' ')
        .filter(|word| !unwanted.contains(word))
        .collect();
    kept.join(" ")
}
