//! A row for each platform and device query, in sections.

use super::query::row;
use super::{Kind, Scope, Section};

pub static SECTIONS: &[&Section] = &[&PLATFORM];

#[rustfmt::skip]
static PLATFORM: Section = Section { title: "Platform", scope: Scope::Platform, queries: &[
    row(0x0902, "CL_PLATFORM_NAME", Kind::Text, "Name", "What the driver calls its OpenCL implementation.").since(1, 0),
]};
