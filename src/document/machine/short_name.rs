//! Makes a device's name fit a narrow column without losing its model.
//!
//! The model usually stands last, so cutting off the end would hide what matters most. Instead, the
//! words that say least are left out first.

use crate::document::safe_text::Text;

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

/// The name without trademark signs and double spaces.
fn tidied(name: &str) -> String {
    let mut name = name.to_owned();
    for sign in TRADEMARKS {
        name = name.replace(sign, "");
    }
    name.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// As much of the name as fits in `width` cells.
pub fn shortened(name: &str, width: usize) -> Text {
    let name = without_needless_words(name, width);
    let cut = name.cut(width);
    // Half a model's number would name another model, so whole words go if any is left then.
    let kept = cut.strip_suffix('…').filter(|_| cut != name);
    let splits_a_word = |kept: &&str| name[kept.len()..].starts_with(char::is_alphanumeric);
    match kept
        .filter(splits_a_word)
        .and_then(|kept| kept.rsplit_once([' ', '-']))
    {
        Some((words, _)) => format!("{words}…").into(),
        None => cut,
    }
}

/// As much of a platform's name as fits in `width` cells.
pub fn short_platform_name(name: &str, width: usize) -> Text {
    let mut name = Text::from(tidied(name));
    for (long, short) in PLATFORM_NICKNAMES {
        if name.width() > width {
            name = name.replace(long, short).into();
        }
    }
    name.cut(width)
}

/// The model alone, such as `RTX 3050`.
pub fn shortest(name: &str) -> Text {
    without_needless_words(name, 0)
}

/// Stops leaving words out as soon as the name fits in `width` cells.
fn without_needless_words(name: &str, width: usize) -> Text {
    let mut name = Text::from(tidied(name));
    for step in STEPS {
        if name.width() <= width {
            break;
        }
        let shorter = step(&name);
        if !shorter.is_empty() {
            name = shorter.into();
        }
    }
    name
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_model_is_the_last_thing_to_go() {
        for (name, expected) in [
            ("NVIDIA GeForce RTX 3050", "RTX 3050"),
            ("NVIDIA H200", "NVIDIA H200"),
            ("12th Gen Intel(R) Core(TM) i5-12400F", "i5-12400F"),
            ("Intel(R) Core(TM) i7-4800MQ CPU @ 2.70GHz", "i7-4800MQ"),
            ("pthread-skylake-avx512-AMD EPYC", "AMD EPYC"),
            ("pthread-cortex-a55", "cortex-a55"),
            ("AMD Radeon 890M Graphics (gfx1150)", "Radeon 890M"),
            ("AMD Radeon Graphics (gfx1151)", "gfx1151"),
            ("AMD Radeon RX 5500 XT (navi14, LLVM 15.0.7)", "RX 5500 XT"),
            ("An unheard-of accelerator", "An unheard…"),
            ("gfx908:sramecc+:xnack-", "gfx908"),
        ] {
            assert_eq!(&*shortened(name, 12), expected);
        }
    }
}
