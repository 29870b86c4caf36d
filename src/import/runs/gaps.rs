//! Tells the gaps that show a cut from those that have another cause.
//!
//! A gap is a *mark*, such as `[...]`, or a *skip*, where a line that the program always prints is
//! absent. A mark is always a cut. A skip may also come from `grep`, or from an unusual version of
//! the program.

use std::collections::HashMap;

use super::counts::Missing;
use super::record::{Gap, GapKind, Record};
use super::run::PlatformSection;

/// How many devices of a run have each kind of skip. One that several have is no cut.
pub struct SkipCounts(HashMap<GapKind, usize>);

impl SkipCounts {
    pub fn of(sections: &[PlatformSection]) -> Self {
        let mut counts = HashMap::new();
        for device in sections.iter().flat_map(|section| &section.devices) {
            for gap in &device.gaps {
                *counts.entry(gap.kind).or_default() += 1;
            }
        }
        Self(counts)
    }

    /// The device's skips that only a cut explains.
    pub fn unusual_in(&self, device: &Record) -> Vec<Gap> {
        // A mark shows exactly where the lines are missing that the skip around it only hints at.
        let is_around_mark = |skip: &Gap| {
            let range = skip.positions.start..=skip.positions.end;
            device
                .marks()
                .any(|mark| range.contains(&mark.positions.start))
        };
        let mut skips = device.gaps.clone();
        skips.retain(|gap| !gap.is_mark() && self.0[&gap.kind] == 1 && !is_around_mark(gap));
        skips
    }
}

/// The first gap that may have taken the start of another device or platform with it.
///
/// A mark may have unless the counts rule it out. One of the `skips` may have only if they prove it.
pub fn first_cut(record: &Record, skips: &[Gap], missing: Missing) -> Option<Gap> {
    let marks = record.marks().filter(|_| missing != Missing::No);
    let skips = skips.iter().filter(|_| missing == Missing::Yes);
    skips
        .chain(marks)
        .min_by_key(|gap| gap.positions.start)
        .cloned()
}
