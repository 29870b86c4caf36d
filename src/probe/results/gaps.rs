//! Says why answers are missing from a driver that the probe gave up on.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::record::PlatformRecord;
use crate::catalog::QueryId;
use crate::probe::options::Extent;
use crate::probe::step::Owner;
use crate::snapshot::{Device, Failure, FailureKind, SelfTest, Stage, Subject};

/// The owners whose work was not finished.
#[derive(Default)]
pub struct Gaps {
    /// For each such owner, the words that say why.
    pub reasons: BTreeMap<Owner, &'static str>,
    /// What should have been done.
    pub extent: Extent,
}

impl Gaps {
    /// Marks all that should have been asked of this platform, and was not, as skipped.
    pub(super) fn mark(&self, record: &mut PlatformRecord) {
        let Some(reason) = self.reasons.get(&record.owner) else {
            return;
        };
        let skipped = Failure::new(FailureKind::Skipped, *reason);
        let platform = &mut record.platform;
        for id in unasked_queries(platform) {
            platform.failures.insert(id, skipped.clone());
        }
        if !record.has_device_list {
            platform
                .devices_failure
                .get_or_insert_with(|| skipped.clone());
        }
        for device in &mut platform.devices {
            mark_device(Arc::make_mut(device), self.extent, &skipped);
        }
    }
}

fn mark_device(device: &mut Device, extent: Extent, skipped: &Failure) {
    for id in unasked_queries(device) {
        device.failures.insert(id, skipped.clone());
    }
    if extent.deep && device.image_formats.is_none() {
        device
            .image_formats_failure
            .get_or_insert_with(|| skipped.clone());
    }
    if extent.self_test && device.self_test.is_none() {
        device.self_test = Some(SelfTest {
            stage: Stage::CreateContext,
            failure: Some(skipped.clone()),
            log: String::new(),
        });
    }
}

/// The plain queries that are known to apply, and have no answer.
fn unasked_queries(subject: &Subject) -> Vec<QueryId> {
    QueryId::in_scope(subject.scope)
        .filter(|id| !id.needs_kernel() && subject.advertises(*id) == Some(true))
        .filter(|id| subject.is_unanswered(*id))
        .collect()
}
