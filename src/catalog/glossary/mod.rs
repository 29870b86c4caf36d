//! Every constant and error code in one form, for looking up by name.
//!
//! The tables in this folder hold the constants that never appear in the answer to a query of a
//! platform or a device. Those that do are in `constants`.

mod avc;
mod contexts;
mod events;
mod family;
mod images;
mod limits;
mod memory;
mod motion;
mod programs;
mod queues;
mod sharing;

use std::collections::HashSet;

use self::family::ConstantFamily;
use super::constants::ERRORS;
use super::groups::groups;
use super::{Group, KernelQuery};

static TABLES: [&[ConstantFamily]; 10] = [
    contexts::FAMILIES,
    queues::FAMILIES,
    memory::FAMILIES,
    images::FAMILIES,
    programs::FAMILIES,
    events::FAMILIES,
    sharing::FAMILIES,
    limits::FAMILIES,
    motion::FAMILIES,
    avc::FAMILIES,
];

#[derive(Clone, Debug)]
pub struct Term {
    pub name: &'static str,
    pub category: Category,
    /// As C would write it: `0x10B5`, `1 << 3`, `-5`.
    pub value: String,
    /// The C type or the call.
    pub belongs_to: &'static str,
    /// `OpenCL 1.2` or an extension's name. The registry has a few names that belong to neither.
    pub origin: Option<&'static str>,
    pub meaning: &'static str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Category {
    Constant,
    Error,
}

/// Each error code and constant, once. The platform and device queries are not among them.
pub fn terms() -> impl Iterator<Item = Term> {
    let errors = ERRORS.iter().map(|error| Term {
        name: error.name,
        category: Category::Error,
        value: error.code.to_string(),
        belongs_to: "cl_int",
        origin: error.origin,
        meaning: error.cause,
    });
    // Several queries share a group, and groups also name what is no constant of OpenCL.
    let mut seen = HashSet::new();
    let in_replies = groups()
        .flat_map(terms_of_group)
        .filter(move |term| term.name.starts_with("CL_") && seen.insert(term.name));
    errors
        .chain(in_replies)
        .chain(kernel_terms())
        .chain(TABLES.into_iter().flatten().flat_map(terms_of_family))
}

/// The queries of a kernel, except the one that is also stored as a query of a device.
fn kernel_terms() -> impl Iterator<Item = Term> {
    let rows = KernelQuery::ALL.into_iter().map(KernelQuery::row);
    rows.filter(|row| !row.needs_kernel()).map(|row| Term {
        name: row.name,
        category: Category::Constant,
        value: format!("{:#X}", row.number),
        belongs_to: "clGetKernelWorkGroupInfo",
        origin: Some("OpenCL 1.0"),
        meaning: row.meaning,
    })
}

fn terms_of_group(group: &'static Group) -> impl Iterator<Item = Term> {
    group.constants.iter().map(|constant| Term {
        name: constant.name,
        category: Category::Constant,
        value: if group.is_bitfield && constant.value.is_power_of_two() {
            format!("1 << {}", constant.value.ilog2())
        } else {
            format!("{:#X}", constant.value)
        },
        belongs_to: group.name,
        origin: Some(constant.origin.unwrap_or(group.origin)),
        meaning: constant.meaning,
    })
}

fn terms_of_family(family: &'static ConstantFamily) -> impl Iterator<Item = Term> {
    family.rows.iter().map(|&(value, name, meaning)| Term {
        name,
        category: Category::Constant,
        value: value.to_owned(),
        belongs_to: family.belongs_to,
        origin: family.origin,
        meaning,
    })
}
