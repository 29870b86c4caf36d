//! Fits the measuring kernels to a device, and puts their source together.

use crate::catalog::{QueryId, query};
use crate::snapshot::{Device, Figure, Value};

const COMMON: &str = include_str!("../../../../assets/measure/common.cl");
const MEMORY: &str = include_str!("../../../../assets/measure/memory.cl");
const ARITHMETIC: &str = include_str!("../../../../assets/measure/arithmetic.cl");

/// The kernels fill and read memory in pages of this size.
pub const PAGE_BYTES: u64 = 4096;
/// Enough groups for each compute unit that none waits for work.
const GROUPS_PER_UNIT: u64 = 16;
/// Some drivers report 9999 units for want of the true number.
const MOST_UNITS: u64 = 2048;

/// How the kernels are laid out for one device.
pub struct Shape {
    pub group_size: u32,
    /// How many groups keep the whole device busy.
    pub groups: u32,
    /// How many results a work-item works on at once, so that it need not wait for any.
    pub chains: u32,
    /// How many pairs of steps each chain makes between two looks at the loop's counter.
    pub pairs_per_round: u32,
    /// The types that the device can compute in.
    pub types: Vec<VectorType>,
    /// The lanes of the vector in which memory is read.
    word_lanes: u32,
    /// How many pages in a row a group reads.
    run: u32,
}

/// A type of number, in the vector in which a device computes it.
#[derive(Clone, Copy)]
pub struct VectorType {
    pub number: &'static NumberType,
    pub lanes: u32,
}

pub struct NumberType {
    pub figure: Figure,
    /// Its name in OpenCL C.
    pub name: &'static str,
    /// It holds every whole number up to this one.
    pub exact_up_to: u32,
    extension: Option<&'static str>,
    native_lanes: QueryId,
    /// GPUs reach their speed in half precision only on pairs, whatever they report.
    fewest_lanes: u32,
}

#[rustfmt::skip]
const NUMBER_TYPES: &[NumberType] = &[
    NumberType { figure: Figure::Fp32Speed, name: "float", exact_up_to: 1 << 24, extension: None,
        native_lanes: query!("CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT"), fewest_lanes: 1 },
    NumberType { figure: Figure::Fp64Speed, name: "double", exact_up_to: u32::MAX, extension: Some("cl_khr_fp64"),
        native_lanes: query!("CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE"), fewest_lanes: 1 },
    NumberType { figure: Figure::Fp16Speed, name: "half", exact_up_to: 1 << 11, extension: Some("cl_khr_fp16"),
        native_lanes: query!("CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF"), fewest_lanes: 2 },
    NumberType { figure: Figure::Int32Speed, name: "uint", exact_up_to: u32::MAX, extension: None,
        native_lanes: query!("CL_DEVICE_NATIVE_VECTOR_WIDTH_INT"), fewest_lanes: 1 },
];

impl Shape {
    pub fn of(device: &Device) -> Self {
        let types: Vec<_> = NUMBER_TYPES
            .iter()
            .filter_map(|number| VectorType::on(device, number))
            .collect();
        let units = device.number(query!("CL_DEVICE_MAX_COMPUTE_UNITS"));
        let groups = (units.unwrap_or(1).clamp(1, MOST_UNITS) * GROUPS_PER_UNIT) as u32;

        // A CPU's driver that reports no vectors makes them from work-items, as a GPU does.
        let is_cpu = device.has_type("CL_DEVICE_TYPE_CPU") == Some(true);
        if is_cpu && types[0].lanes > 1 {
            // One work-item has a core to itself. Twelve chains and the constants fill 16 registers.
            return Self {
                group_size: 1,
                groups,
                chains: 12,
                pairs_per_round: 2,
                types,
                word_lanes: 16,
                run: 16,
            };
        }
        Self {
            group_size: largest_group(device),
            groups,
            chains: 8,
            // The loop's own instructions take the place of arithmetic on a GPU, so they must be rare.
            pairs_per_round: 32,
            types,
            word_lanes: 4,
            run: 4,
        }
    }

    pub fn pages_per_group(&self) -> u32 {
        4 * self.run
    }

    /// The files under `assets/measure` say what each definition means.
    pub fn source(&self) -> String {
        let chains: String = (0..self.chains)
            .map(|chain| format!("f({chain}) "))
            .collect();
        let mut source = definitions(&[
            ("GROUP", self.group_size.to_string()),
            ("WORDS", format!("uint{}", self.word_lanes)),
            ("RUN", self.run.to_string()),
            ("EACH_CHAIN(f)", chains),
            ("EACH_PAIR(s)", "s ".repeat(self.pairs_per_round as usize)),
        ]);
        source += COMMON;
        source += MEMORY;
        for vector in &self.types {
            source += &vector.source();
        }
        source
    }
}

impl VectorType {
    fn on(device: &Device, number: &'static NumberType) -> Option<Self> {
        let extension = number.extension;
        if extension.is_some_and(|name| device.has_extension(name) != Some(true)) {
            return None;
        }
        let native = device.number(number.native_lanes).unwrap_or(1);
        let lanes = power_of_two_within(native.clamp(number.fewest_lanes.into(), 16)) as u32;
        Some(Self { number, lanes })
    }

    pub fn kernel_name(self) -> String {
        format!("multiply_{}", self.number.name)
    }

    fn source(self) -> String {
        let scalar = self.number.name;
        let suffix = match self.lanes {
            1 => String::new(),
            lanes => lanes.to_string(),
        };
        let lane_numbers: Vec<_> = (0..self.lanes).map(|lane| lane.to_string()).collect();
        let mut source = definitions(&[
            ("NAME", self.kernel_name()),
            ("SCALAR", scalar.to_owned()),
            ("VECTOR", format!("{scalar}{suffix}")),
            (
                "LANE_NUMBERS",
                format!("(VECTOR)({})", lane_numbers.join(", ")),
            ),
            ("SUMS", format!("uint{suffix}")),
            ("TO_SUMS", format!("convert_uint{suffix}")),
        ]);
        if let Some(extension) = self.number.extension {
            source += &format!("#pragma OPENCL EXTENSION {extension} : enable\n");
        }
        source + ARITHMETIC
    }
}

/// A power of two, and no more work-items than a page has vectors.
fn largest_group(device: &Device) -> u32 {
    let whole = device.number(query!("CL_DEVICE_MAX_WORK_GROUP_SIZE"));
    let first_dimension = match device.value(query!("CL_DEVICE_MAX_WORK_ITEM_SIZES")) {
        Some(Value::Numbers(sizes)) => sizes.first().copied(),
        _ => None,
    };
    let limit = whole.into_iter().chain(first_dimension).min().unwrap_or(1);
    power_of_two_within(limit.min(256)) as u32
}

/// The largest that is not above the limit, and at least 1.
pub fn power_of_two_within(limit: u64) -> u64 {
    1 << limit.max(1).ilog2()
}

fn definitions(macros: &[(&str, String)]) -> String {
    let line = |(name, value): &(&str, String)| format!("#define {name} {value}\n");
    macros.iter().map(line).collect()
}
