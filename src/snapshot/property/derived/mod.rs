//! The properties that no single query gives. Each is a row of data with the function that answers it.
//!
//! A new row in [`ALL`] is all that a new property needs.

mod observed;
mod worked_out;

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};

pub use observed::*;
pub use worked_out::*;

use super::{Answer, Owner, Property};
use crate::catalog::{Combine, QueryId, Unit, names};
use crate::snapshot::Shape;

#[rustfmt::skip]
static ALL: &[&Derived] = &[
    &OPENCL, &OPENCL_C, &CLOCK_RATE, &SPIRV, &PRECISION, &FP16, &FP64, &INT64, &SUBGROUPS, &SUBGROUP_SIZE,
    &INT64_ATOMICS, &FLOAT_ATOMICS, &SVM, &SVM_COARSE, &SVM_FINE, &SVM_SYSTEM, &IMAGES,
    &WRITABLE_3D_IMAGES, &BYTE_ORDER, &OUT_OF_ORDER_QUEUES, &NATIVE_KERNELS,
    &RUNS_A_KERNEL,
    &FP32_SPEED, &FP64_SPEED, &FP16_SPEED, &INT32_SPEED, &MEMORY_BANDWIDTH, &UPLOAD_SPEED,
    &DOWNLOAD_SPEED, &LAUNCH_LATENCY, &FP32_PEAK,
    &LOAD, &MEMORY_IN_USE, &TEMPERATURE, &POWER, &PCIE_LINK, &USED_BY,
    &TAKEN_AT, &KERNEL_VERSION, &NVIDIA_MODULE,
];

pub fn all() -> impl Iterator<Item = &'static Derived> {
    ALL.iter().copied()
}

/// The rows that stand directly below the row of this query.
pub fn following(id: QueryId) -> impl Iterator<Item = &'static Derived> {
    all().filter(move |derived| derived.follows == Some(id))
}

/// What an answer rests on, and so what must be done on a live machine to learn it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Basis {
    Queries,
    /// Image formats and the queries of a kernel need a context on the device.
    Context,
    SelfTest,
    Measurement,
    Sensors,
    /// A fact about the machine, which all of its devices share.
    Machine,
}

pub struct Derived {
    pub label: &'static str,
    /// A short name for scripts. Without one, the label serves.
    name: Option<&'static str>,
    pub meaning: &'static str,
    /// Other words by which a search finds it, in lower case.
    pub synonyms: &'static [&'static str],
    pub shape: Shape,
    pub unit: Unit,
    pub combine: Combine,
    pub basis: Basis,
    /// The names of the queries, extensions and features that it is worked out from.
    sources: &'static [&'static str],
    /// The query whose row this one follows in a device's sections.
    follows: Option<QueryId>,
    work_out: fn(Owner) -> Answer,
}

/// Starts the row of a property that is yes or no, and is worked out from queries.
const fn row(label: &'static str, meaning: &'static str, work_out: fn(Owner) -> Answer) -> Derived {
    Derived {
        label,
        name: None,
        meaning,
        synonyms: &[],
        shape: Shape::Bool,
        unit: Unit::None,
        combine: Combine::Shared,
        basis: Basis::Queries,
        sources: &[],
        follows: None,
        work_out,
    }
}

impl Derived {
    const fn name(mut self, name: &'static str) -> Self {
        self.name = Some(name);
        self
    }

    const fn synonyms(mut self, synonyms: &'static [&'static str]) -> Self {
        self.synonyms = synonyms;
        self
    }

    const fn value(mut self, shape: Shape, combine: Combine) -> Self {
        self.shape = shape;
        self.combine = combine;
        self
    }

    const fn unit(mut self, unit: Unit) -> Self {
        self.unit = unit;
        self
    }

    const fn basis(mut self, basis: Basis) -> Self {
        self.basis = basis;
        self
    }

    const fn based_on(mut self, sources: &'static [&'static str]) -> Self {
        self.sources = sources;
        self
    }

    const fn follows(mut self, id: QueryId) -> Self {
        self.follows = Some(id);
        self
    }

    pub(super) fn work_out(&self, owner: Owner) -> Answer {
        (self.work_out)(owner)
    }

    /// The queries, extensions and features that it is worked out from.
    pub fn sources(&self) -> impl Iterator<Item = Property> + use<> {
        self.sources.iter().map(|name| match QueryId::named(name) {
            Some(id) => Property::Query(id),
            None => Property::capability(name),
        })
    }

    /// Whether a device's sections list it, below the query that it follows.
    pub fn has_place_in_sections(&self) -> bool {
        self.follows.is_some()
    }

    /// Its short name, or its label as one would type it.
    pub fn typed_name(&self) -> String {
        match self.name {
            Some(name) => name.to_owned(),
            None => self.label.to_lowercase().replace(' ', "-"),
        }
    }

    pub fn has_name(&self, typed: &str) -> bool {
        self.name.is_some_and(|name| is_spelling_of(typed, name))
    }

    pub fn has_label(&self, typed: &str) -> bool {
        is_spelling_of(typed, self.label)
    }

    /// Its place in [`ALL`], which is the order of display.
    fn position(&self) -> Option<usize> {
        all().position(|other| other == self)
    }
}

fn is_spelling_of(typed: &str, name: &str) -> bool {
    names::normalize(typed) == names::normalize(name)
}

/// Each row is a static, so its address identifies it.
impl PartialEq for Derived {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Eq for Derived {}

impl Hash for Derived {
    fn hash<H: Hasher>(&self, state: &mut H) {
        std::ptr::hash(self, state);
    }
}

impl Ord for Derived {
    fn cmp(&self, other: &Self) -> Ordering {
        self.position().cmp(&other.position())
    }
}

impl PartialOrd for Derived {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Debug for Derived {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.label)
    }
}
