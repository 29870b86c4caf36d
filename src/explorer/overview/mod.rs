//! The explorer's Overview: a column for each distinct device of one machine or of many, what all
//! of them can do, and what is wrong with them.
//!
//! It is worked out from a [`FleetRecord`], which is much smaller than the snapshots that went into
//! it. It never changes once it is made, so a background thread can make it and hand it over.

mod common;
mod fleet_record;
mod kinds;
mod notices;
mod ranking;

use std::sync::Arc;

pub use fleet_record::FleetRecord;
pub use notices::{Notice, NoticeSubject};
pub use ranking::Ranking;

use self::kinds::DeviceKinds;
use super::sheet::Sheet;
use crate::document::rows::RowKey;

/// What two devices have in common is seen at a glance, without a column for it.
const FEWEST_FOR_ALL: usize = 3;

#[derive(Default)]
pub struct Overview {
    pub record: FleetRecord,
    pub kinds: DeviceKinds,
    pub sheet: Arc<Sheet>,
    /// Each distinct problem and warning, the gravest first.
    pub notices: Vec<Notice>,
    pub problem_count: usize,
    pub warning_count: usize,
}

impl Overview {
    pub fn new(record: FleetRecord) -> Self {
        let kinds = DeviceKinds::of(&record.inventory);
        let mut sheet = kinds.sheet(&record);
        if record.inventory.len() >= FEWEST_FOR_ALL && kinds.groups.len() > 1 {
            sheet.common = Some(common::column(&sheet.rows, &record.inventory));
        }
        let healths = || record.healths.iter();
        Self {
            sheet: Arc::new(sheet),
            notices: notices::gather(&record),
            problem_count: healths().map(|health| health.problems.len()).sum(),
            warning_count: healths().map(|health| health.warnings.len()).sum(),
            kinds,
            record,
        }
    }

    /// Sorts all devices by a row, unless devices have no value of their own in such a row.
    pub fn rank_by(&self, key: &RowKey) -> Option<Ranking> {
        Ranking::new(key, &self.record, &self.kinds)
    }
}
