//! clinfo's output: for people, with `--raw`, with `-l` and with `--json`.

pub mod json;
mod labels;
mod lines;
mod order;
mod spelling;
pub(super) mod words;

use crate::catalog::query;
use crate::import::format::{Arrangement, LineFormat};
use crate::snapshot::Origin;

pub static HUMAN: LineFormat = LineFormat {
    origin: Origin::Clinfo,
    recognize: lines::human,
    read_value: spelling::read_value,
    line_starts: &[
        "Number of ",
        "Platform Name",
        "Platform V",
        "Device Name",
        "Device Type",
        "Device V",
        "Max compute units",
        "Max work",
        "ICD loader ",
    ],
    arrangement: Arrangement::Fixed,
    platform_order: order::PLATFORM_ORDER,
    device_order: order::DEVICE_ORDER,
    has_appendix: true,
    has_value_column: true,
};

pub static RAW: LineFormat = LineFormat {
    origin: Origin::ClinfoRaw,
    recognize: lines::raw,
    // The last of these begins the JSON, whose other lines begin as those of `--raw` do.
    line_starts: &[
        "#PLATFORMS",
        "CL_PLATFORM_",
        "CL_DEVICE_",
        "{ \"platforms\"",
    ],
    // `clexplore --raw` prints the same lines in another order, but also begins with the name.
    platform_order: &[query!("CL_PLATFORM_NAME")],
    has_value_column: false,
    ..HUMAN
};

pub static LIST: LineFormat = LineFormat {
    recognize: lines::list,
    line_starts: &["Platform #", "Device #"],
    arrangement: Arrangement::NamesOnly,
    platform_order: &[],
    device_order: &[],
    has_value_column: false,
    ..HUMAN
};

pub static RAW_LIST: LineFormat = LineFormat {
    origin: Origin::ClinfoRaw,
    recognize: lines::raw_list,
    line_starts: &[],
    ..LIST
};

/// The JSON has a reader of its own, and shares the order of the other formats.
static JSON: LineFormat = LineFormat {
    origin: Origin::ClinfoJson,
    ..HUMAN
};

static JSON_LIST: LineFormat = LineFormat {
    arrangement: Arrangement::NamesOnly,
    device_order: &[],
    ..JSON
};
