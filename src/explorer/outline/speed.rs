//! The rows about speed and load: in the Summary, and in the Speed section.

use super::digest::{Digest, Part, Parts};
use crate::document::Tone;
use crate::explorer::phrase::{Bar, Phrase, Piece};
use crate::explorer::sheet::SheetColumn;
use crate::explorer::wording;
use crate::snapshot::property::derived;
use crate::snapshot::{BandwidthAtSize, Figure, Property, Value};

pub const SPEED: &str = "Speed";
pub const NOW: &str = "Now";
pub const BY_SIZE: &str = "Bandwidth by size of the data";

/// The headings of the Speed section, each with the labels and the names of its rows.
#[rustfmt::skip]
pub static SECTION: [(&str, &[(&str, &str)]); 2] = [
    ("Speed of arithmetic", &[
        ("fp32", "fp32-speed"), ("Estimated peak", "fp32-peak"),
        ("fp64", "fp64-speed"), ("fp16", "fp16-speed"), ("int32", "int32-speed"),
    ]),
    ("Speed of memory and launches", &[
        ("Global memory", "memory-bandwidth"), ("Upload", "upload-speed"), ("Download", "download-speed"),
        ("Launch", "launch-latency"),
    ]),
];

pub static SPEED_DIGESTS: [Digest; 2] = [
    Digest {
        label: "fp32 speed",
        meaning: "How fast it multiplies and adds 32-bit floats. A measurement is a short burst whose result is checked. \
                  The peak is an estimate.",
        parts: &["fp32-speed", "fp32-peak"],
        word: arithmetic,
    },
    Digest {
        label: "Bandwidth",
        meaning: "How fast a kernel reads a buffer that is larger than the caches. The upload is from the host.",
        parts: &["memory-bandwidth", "upload-speed"],
        word: |parts| {
            let [bandwidth, upload] = parts.all();
            let mut phrase = figure(bandwidth, parts);
            if bandwidth.value().is_some() && upload.value().is_some() {
                phrase.push(Piece::Aside(upload.between("upload: ", "").into()));
            }
            phrase
        },
    },
];

pub static NOW_DIGESTS: [Digest; 2] = [
    Digest {
        label: "Load",
        meaning: "The share of each second in which it was working. Its temperature and power follow, if they can be read.",
        parts: &["load", "temperature", "power", "pcie-link"],
        word: load,
    },
    Digest {
        label: "Memory in use",
        meaning: "How much of its memory is taken, and which program uses the device most.",
        parts: &["memory-in-use", "used-by"],
        word: memory_in_use,
    },
];

/// A measured figure, or why there is none. Of a file without it there is nothing to say.
fn figure(part: Part, parts: &Parts) -> Phrase {
    match parts.column {
        _ if !part.cell.is_unknown() => part.phrase(),
        Some(column) if column.is_here || column.measurement.is_some() => {
            Piece::faint(wording::without_figure(column.measurement.as_ref())).into()
        }
        _ => Phrase::default(),
    }
}

fn arithmetic(parts: &Parts) -> Phrase {
    let [speed, peak] = parts.all();
    let measurement = parts.column.and_then(|column| column.measurement.as_ref());
    if measurement.is_none()
        && let Some(peak) = peak.value()
    {
        return Phrase(vec![Piece::plain(peak), Piece::faint("estimated peak")]);
    }
    let mut phrase = figure(speed, parts);
    let Some(measured) = speed.number() else {
        return phrase;
    };
    if parts
        .column
        .is_some_and(|column| !column.remarks.is_empty())
    {
        let is_busy = measurement.is_some_and(|measurement| measurement.busy == Some(true));
        let warning = if is_busy {
            "! while busy"
        } else {
            "! see Speed"
        };
        phrase.push(Piece::Words(Tone::Warning.of(warning)));
    }
    if let Some(peak @ 1..) = peak.number() {
        let share = measured as f64 / peak as f64;
        // A card that boosts its clock passes the estimate, which is no cause for alarm.
        phrase.start_with(Piece::Bar(Bar {
            share: share.min(1.0),
            is_alarming: false,
        }));
        phrase.push(Piece::Aside(
            format!("{:.0}% of est. peak", share * 100.0).into(),
        ));
    }
    phrase
}

fn load(parts: &Parts) -> Phrase {
    let [load, temperature, power, _link] = parts.all();
    let Some(now) = parts.column.and_then(|column| column.now.as_ref()) else {
        return Phrase::default();
    };
    let Some(sensors) = &now.sensors else {
        return Piece::faint("reading…").into();
    };
    if sensors.asleep {
        return Phrase(vec![
            Piece::plain("asleep"),
            Piece::Aside("not woken to be read".into()),
        ]);
    }
    let mut phrase = Phrase::default();
    if let Some(percent) = load.number() {
        phrase.push(Piece::Columns(now.loads.clone()));
        // The words after it stay in place while the number changes.
        phrase.push(Piece::plain(format!("{percent:>3}%")));
    }
    phrase.0.extend(temperature.value().map(Piece::plain));
    match (power.number(), sensors.power_limit) {
        (Some(watts), Some(limit)) => phrase.push(Piece::plain(format!("{watts} of {limit:.0} W"))),
        _ => phrase.0.extend(power.value().map(Piece::plain)),
    }
    phrase
}

fn memory_in_use(parts: &Parts) -> Phrase {
    let [in_use, users] = parts.all();
    let Some(now) = parts.column.and_then(|column| column.now.as_ref()) else {
        return Phrase::default();
    };
    let Some(sensors) = &now.sensors else {
        return Piece::faint("reading…").into();
    };
    let mut phrase = Phrase::default();
    match (in_use.number(), sensors.memory_total) {
        (Some(taken), Some(total)) => {
            phrase.push(Piece::bar(taken as f64, total as f64));
            let property = Property::from(&derived::MEMORY_IN_USE);
            let [taken, total] =
                [taken, total].map(|bytes| parts.view.value(&property, &Value::Number(bytes)));
            phrase.push(Piece::plain(wording::with_one_unit(&taken, "of", &total)));
        }
        _ => phrase.0.extend(in_use.value().map(Piece::plain)),
    }
    if let Some((_, Value::Names(names))) = users.cell.exact()
        && let [heaviest, others @ ..] = names.as_slice()
    {
        phrase.push(Piece::Aside(heaviest.as_str().into()));
        if !others.is_empty() {
            phrase.push(Piece::Aside(format!("+{}", others.len()).into()));
        }
    }
    phrase
}

pub fn bandwidth_by_size(column: &SheetColumn) -> &[BandwidthAtSize] {
    let measurement = column.measurement.as_ref();
    measurement.map_or(&[], |measurement| &measurement.bandwidth_by_size)
}

pub fn spell_size(bytes: u64) -> String {
    humansize::format_size(bytes, humansize::BINARY)
}

pub fn spell_bandwidth(bytes_per_second: f64) -> String {
    Figure::MemoryBandwidth.unit().spell(bytes_per_second)
}
