//! Answers to common questions that no single query gives in so many words.

use super::cell::Cell;
use crate::catalog::{QueryId, Version, names, query};
use crate::snapshot::{Device, Value};

/// A row whose value is worked out from other rows.
#[derive(Debug)]
pub struct Derived {
    pub label: &'static str,
    pub meaning: &'static str,
    /// Other words by which a search finds it, in lower case.
    pub synonyms: &'static [&'static str],
    /// The query whose row this one follows. Without one, it appears only in the summary.
    follows: Option<QueryId>,
    work_out: fn(&Device) -> Cell,
}

pub static OPENCL: Derived = Derived {
    label: "OpenCL",
    meaning: "The newest version of the API that works on the device.",
    synonyms: &["api"],
    follows: None,
    work_out: |device| match device.version() {
        Some(version) => Cell::Words(version.short()),
        None => Cell::NotRecorded,
    },
};

pub static OPENCL_C: Derived = Derived {
    label: "OpenCL C",
    meaning: "Every version of the kernel language that the compiler accepts. Choose one with -cl-std.",
    synonyms: &["language", "cl-std"],
    follows: None,
    work_out: opencl_c_versions,
};

pub static PRECISION: Derived = Derived {
    label: "Precision",
    meaning: "The floating-point types that kernels can compute with.",
    synonyms: &[],
    follows: None,
    work_out: precision,
};

pub static HALF: Derived = Derived {
    label: "Half (fp16)",
    meaning: "Whether kernels can compute with 16-bit floating-point numbers.",
    synonyms: &["half", "halves", "fp16"],
    follows: None,
    work_out: |device| Cell::of_yes_or_no(has_half(device)),
};

pub static DOUBLE: Derived = Derived {
    label: "Double (fp64)",
    meaning: "Whether kernels can compute with 64-bit floating-point numbers.",
    synonyms: &["double", "fp64"],
    follows: None,
    work_out: |device| Cell::of_yes_or_no(has_double(device)),
};

pub static RUNS_A_KERNEL: Derived = Derived {
    label: "Runs a kernel",
    meaning: "Whether a small test kernel was built, ran and gave the right result.",
    synonyms: &["works", "test"],
    follows: None,
    work_out: |device| {
        let passed = device.self_test.as_ref().map(|test| test.failure.is_none());
        Cell::of_yes_or_no(passed)
    },
};

static BYTE_ORDER: Derived = Derived {
    label: "Byte order",
    meaning: "Data from a host with the other order must be swapped.",
    synonyms: &["endianness"],
    follows: Some(query!("CL_DEVICE_ENDIAN_LITTLE")),
    work_out: |device| match device.number(query!("CL_DEVICE_ENDIAN_LITTLE")) {
        Some(0) => Cell::Words("big-endian".to_owned()),
        Some(_) => Cell::Words("little-endian".to_owned()),
        None => Cell::NotRecorded,
    },
};

static WRITABLE_3D_IMAGES: Derived = Derived {
    label: "Writable 3D images",
    meaning: "Whether kernels can write to 3D images, as cl_khr_3d_image_writes and OpenCL 2.x promise.",
    synonyms: &[],
    follows: Some(query!("CL_DEVICE_IMAGE3D_MAX_DEPTH")),
    work_out: |device| Cell::of_yes_or_no(writes_3d_images(device)),
};

static OUT_OF_ORDER_QUEUES: Derived = Derived {
    label: "Out-of-order queues",
    meaning: "Whether a queue may reorder commands, so that only events keep them in order.",
    synonyms: &[],
    follows: Some(query!("CL_DEVICE_QUEUE_ON_HOST_PROPERTIES")),
    work_out: |device| {
        let properties = query!("CL_DEVICE_QUEUE_ON_HOST_PROPERTIES");
        Cell::of_yes_or_no(device.lists(properties, "CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE"))
    },
};

static NATIVE_KERNELS: Derived = Derived {
    label: "Native kernels",
    meaning: "Whether a host function can be enqueued like a kernel.",
    synonyms: &[],
    follows: Some(query!("CL_DEVICE_EXECUTION_CAPABILITIES")),
    work_out: |device| {
        let capabilities = query!("CL_DEVICE_EXECUTION_CAPABILITIES");
        Cell::of_yes_or_no(device.lists(capabilities, "CL_EXEC_NATIVE_KERNEL"))
    },
};

pub static ALL: [&Derived; 10] = [
    &OPENCL,
    &OPENCL_C,
    &PRECISION,
    &HALF,
    &DOUBLE,
    &RUNS_A_KERNEL,
    &BYTE_ORDER,
    &WRITABLE_3D_IMAGES,
    &OUT_OF_ORDER_QUEUES,
    &NATIVE_KERNELS,
];

/// The derived row with this label, typed in any letter case and with spaces, `-` or `_`.
pub fn find(typed: &str) -> Option<&'static Derived> {
    let wanted = names::normalize(typed);
    ALL.into_iter()
        .find(|derived| names::normalize(derived.label) == wanted)
}

/// The rows that stand directly below the row of this query.
pub fn following(id: QueryId) -> impl Iterator<Item = &'static Derived> {
    ALL.into_iter()
        .filter(move |derived| derived.follows == Some(id))
}

impl Derived {
    pub fn cell(&self, device: &Device) -> Cell {
        (self.work_out)(device)
    }

    /// The answer as the screen shows it, unless too little was recorded to tell.
    pub fn value(&self, device: &Device) -> Option<String> {
        self.cell(device).bare(false)
    }
}

/// Each derived row is a static, so its address identifies it.
impl PartialEq for Derived {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

/// True if any answer is, false if all are, and otherwise unknown.
fn any_of(answers: &[Option<bool>]) -> Option<bool> {
    if answers.contains(&Some(true)) {
        Some(true)
    } else if answers.contains(&None) {
        None
    } else {
        Some(false)
    }
}

fn has_half(device: &Device) -> Option<bool> {
    device.has_extension("cl_khr_fp16")
}

fn has_double(device: &Device) -> Option<bool> {
    let configuration = device.value(query!("CL_DEVICE_DOUBLE_FP_CONFIG"));
    if configuration.is_some_and(|bits| bits.names().next().is_some()) {
        return Some(true);
    }
    any_of(&[
        device.has_extension("cl_khr_fp64"),
        device.has_extension("cl_amd_fp64"),
    ])
}

fn precision(device: &Device) -> Cell {
    let types = [
        ("half", has_half(device)),
        ("single", Some(true)),
        ("double", has_double(device)),
    ];
    let with_answer = |wanted: Option<bool>| -> Vec<&str> {
        let matching = types.iter().filter(|(_, answer)| *answer == wanted);
        matching.map(|(name, _)| *name).collect()
    };
    let supported = with_answer(Some(true)).join(", ");
    match with_answer(None).as_slice() {
        [] => Cell::Words(supported),
        [unknown] => Cell::Words(format!("{supported} ({unknown} not recorded)")),
        _ => Cell::NotRecorded,
    }
}

fn writes_3d_images(device: &Device) -> Option<bool> {
    if device.number(query!("CL_DEVICE_IMAGE_SUPPORT"))? == 0 {
        return Some(false);
    }
    let features = query!("CL_DEVICE_OPENCL_C_FEATURES");
    let is_core = device.version().is_some_and(|version| version.major == 2);
    if is_core || device.lists(features, "__opencl_c_3d_image_writes") == Some(true) {
        return Some(true);
    }
    device.has_extension("cl_khr_3d_image_writes")
}

/// Since OpenCL 3.0, `CL_DEVICE_OPENCL_C_VERSION` may say 1.2 of a compiler that also accepts 3.0.
fn opencl_c_versions(device: &Device) -> Cell {
    let all_versions = query!("CL_DEVICE_OPENCL_C_ALL_VERSIONS");
    if let Some(Value::NameVersions(items)) = device.value(all_versions)
        && !items.is_empty()
    {
        let versions = items.iter().map(|item| item.version).collect();
        return Cell::Words(version_ranges(versions));
    }
    let text = device.text(query!("CL_DEVICE_OPENCL_C_VERSION"));
    let Some(version) = text.and_then(Version::in_text) else {
        return Cell::NotRecorded;
    };
    if device.advertises(all_versions) == Some(true) {
        Cell::Words(format!("{} at least", version.short()))
    } else {
        Cell::Words(version.short())
    }
}

/// Such as `1.0–1.2, 3.0`.
fn version_ranges(mut versions: Vec<Version>) -> String {
    versions.sort();
    versions.dedup_by_key(|version| (version.major, version.minor));
    let are_neighbours = |a: &Version, b: &Version| a.major == b.major && a.minor + 1 == b.minor;
    let mut ranges = Vec::new();
    for run in versions.chunk_by(are_neighbours) {
        match run {
            [first, .., last] => ranges.push(format!("{}–{}", first.short(), last.short())),
            _ => ranges.push(run[0].short()),
        }
    }
    ranges.join(", ")
}
