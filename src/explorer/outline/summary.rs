//! The Summary: what a kernel may launch, allocate and use, on one screen.

use super::digest::{Digest, Parts, check, checks};
use super::speed;
use crate::document::Tone;
use crate::explorer::phrase::{Phrase, Piece};

/// The headings of one device's Summary, each with its rows.
pub static OF_ONE: [(&str, &[Digest]); 4] = [
    (speed::SPEED, &speed::SPEED_DIGESTS),
    (speed::NOW, &speed::NOW_DIGESTS),
    ("Limits", &LIMITS),
    ("Kernels can use", &ABILITIES),
];

/// Narrow columns need short values, so several devices get a row for each property.
pub static OF_SEVERAL: [(&str, &str); 19] = [
    ("fp32 speed", "fp32-speed"),
    ("Estimated peak", "fp32-peak"),
    ("Bandwidth", "memory-bandwidth"),
    ("Global memory", "CL_DEVICE_GLOBAL_MEM_SIZE"),
    ("In one buffer", "CL_DEVICE_MAX_MEM_ALLOC_SIZE"),
    ("Local memory", "CL_DEVICE_LOCAL_MEM_SIZE"),
    ("Work-group", "CL_DEVICE_MAX_WORK_GROUP_SIZE"),
    ("fp16", "fp16"),
    ("fp64", "fp64"),
    ("Sub-groups", "subgroups"),
    ("SVM", "svm"),
    ("SPIR-V", "spirv"),
    ("Images", "images"),
    ("Runs a kernel", "works"),
    ("Compute units", "CL_DEVICE_MAX_COMPUTE_UNITS"),
    ("Clock", "clock-rate"),
    ("OpenCL", "opencl"),
    ("OpenCL C", "opencl-c"),
    ("Driver", "CL_DRIVER_VERSION"),
];

static LIMITS: [Digest; 4] = [
    Digest {
        label: "Work-group",
        meaning: "The most work-items in a group, and how many of them run in step. \
                  Make a group a multiple of that. Where a dimension allows fewer, all three are given.",
        parts: &[
            "CL_DEVICE_MAX_WORK_GROUP_SIZE",
            "CL_DEVICE_MAX_WORK_ITEM_SIZES",
            "subgroup-size",
            "CL_DEVICE_WARP_SIZE_NV",
            "CL_DEVICE_WAVEFRONT_WIDTH_AMD",
            "CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE",
            "CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE",
        ],
        word: work_group,
    },
    Digest {
        label: "Compute units",
        meaning: "Each runs whole work-groups, so launch at least this many groups.",
        parts: &["CL_DEVICE_MAX_COMPUTE_UNITS", "clock-rate"],
        word: |parts| {
            let [units, clock] = parts.all();
            units.followed_by(&clock.between(" at ", ""))
        },
    },
    Digest {
        label: "Global memory",
        meaning: "The room for all buffers and images, and the largest single buffer.",
        parts: &["CL_DEVICE_GLOBAL_MEM_SIZE", "CL_DEVICE_MAX_MEM_ALLOC_SIZE"],
        word: |parts| {
            let [total, largest] = parts.all();
            total.followed_by(&largest.between(", ", " in one buffer"))
        },
    },
    Digest {
        label: "Local memory",
        meaning: "What the work-items of one group share. Beside it stands the largest constant buffer.",
        parts: &[
            "CL_DEVICE_LOCAL_MEM_SIZE",
            "CL_DEVICE_LOCAL_MEM_TYPE",
            "CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE",
        ],
        word: |parts| {
            let [size, kind, constant] = parts.all();
            let mut phrase = size.followed_by(&kind.between(", ", ""));
            if constant.value().is_some() {
                phrase.push(Piece::Aside(constant.between("constant: ", "").into()));
            }
            phrase
        },
    },
];

static ABILITIES: [Digest; 6] = [
    Digest {
        label: "OpenCL C",
        meaning: "The versions of the language for -cl-std, and whether it takes SPIR-V.",
        parts: &["opencl-c", "spirv"],
        word: |parts| {
            let [versions, spirv] = parts.all();
            let mut phrase = versions.phrase();
            phrase.push(check("SPIR-V", spirv.is_yes()));
            phrase
        },
    },
    Digest {
        label: "Types",
        meaning: "Whether kernels can compute with half, double and long.",
        parts: &["fp16", "fp64", "int64"],
        word: |parts| {
            let [half, double, long] = parts.all().map(|part| part.is_yes());
            checks(&[("fp16", half), ("fp64", double), ("int64", long)])
        },
    },
    Digest {
        label: "Cooperation",
        meaning: "Functions that reduce, scan and broadcast in a sub-group, or in a work-group.",
        parts: &["subgroups", "__opencl_c_work_group_collective_functions"],
        word: |parts| {
            let [sub_groups, collectives] = parts.all().map(|part| part.is_yes());
            checks(&[("sub-groups", sub_groups), ("group functions", collectives)])
        },
    },
    Digest {
        label: "Atomics",
        meaning: "Whether kernels can add atomically to a long, and to a global float.",
        parts: &["int64-atomics", "float-atomics"],
        word: |parts| {
            let [long, float] = parts.all().map(|part| part.is_yes());
            checks(&[("64-bit", long), ("float", float)])
        },
    },
    Digest {
        label: "SVM",
        meaning: "Pointers that host and device share. Coarse buffers must be mapped, fine ones need not, and system means any memory.",
        parts: &["svm-coarse", "svm-fine", "svm-system"],
        word: |parts| {
            let [coarse, fine, system] = parts.all().map(|part| part.is_yes());
            checks(&[("coarse", coarse), ("fine", fine), ("system", system)])
        },
    },
    Digest {
        label: "Images",
        meaning: "Whether kernels can use images, and the largest 2D image in pixels.",
        parts: &[
            "images",
            "CL_DEVICE_IMAGE2D_MAX_WIDTH",
            "CL_DEVICE_IMAGE2D_MAX_HEIGHT",
        ],
        word: images,
    },
];

/// Such as `1024 (1024 × 1024 × 64), in warps of 32`.
fn work_group(parts: &Parts) -> Phrase {
    let [
        size,
        sides,
        in_step,
        warp,
        wavefront,
        multiple,
        kernel_multiple,
    ] = parts.all();
    // On most devices each side may be as long as the whole group, and then the sides say nothing.
    let is_shorter = |side: &u64| size.number().is_some_and(|size| *side < size);
    let mut more = String::new();
    if sides.numbers().iter().any(is_shorter) {
        more += &sides.between(" (", ")");
    }
    // Each vendor has its own word for the work-items that run in step.
    let (word, step) = match (warp.value(), wavefront.value()) {
        _ if in_step.value().is_none() && multiple.value().is_none() => {
            ("multiples", kernel_multiple)
        }
        _ if in_step.value().is_none() => ("multiples", multiple),
        (Some(_), _) => ("warps", in_step),
        (_, Some(_)) => ("wavefronts", in_step),
        _ => ("sub-groups", in_step),
    };
    more += &match step.numbers() {
        [smallest, _, _, .., largest] => format!(", in {word} of {smallest} to {largest}"),
        _ => step.between(&format!(", in {word} of "), ""),
    };
    size.followed_by(&more)
}

fn images(parts: &Parts) -> Phrase {
    let [support, width, height] = parts.all();
    let words = match (support.is_yes(), width.number(), height.number()) {
        (None, ..) => return support.phrase(),
        (Some(false), ..) => "no".to_owned(),
        (_, Some(width), Some(height)) => format!("up to {width} × {height}"),
        _ => "yes".to_owned(),
    };
    Piece::Check(support.is_yes() == Some(true), Tone::Plain.of(words)).into()
}
