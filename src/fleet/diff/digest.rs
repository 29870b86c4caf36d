//! A few numbers that stand for a machine or a device, so that thousands can be sorted into groups
//! without keeping their snapshots or comparing each with all others.

use std::hash::{DefaultHasher, Hash, Hasher};

use super::machines::failed_driver_names;
use super::rules::DiffRules;
use super::subjects::{is_blank, was_asked};
use crate::catalog::QueryId;
use crate::snapshot::{Answer, Device, Snapshot, Subject, Value};

/// Stands for an empty value and for a failure, which `diff` does not tell apart. It is also the
/// hash of a list whose items are all ignored.
const NO_VALUE: u64 = 0;

/// Two things with equal digests agree. With equal coverage and unequal content, they differ. With
/// unequal coverage, only a real comparison can tell.
#[derive(Clone, Debug, Default)]
pub struct Digest {
    /// A hash of all exact values that count, except the memory sizes.
    pub content: u64,
    /// A hash of what was not recorded, or was recorded only roughly.
    pub coverage: u64,
    /// The memory sizes, which may differ slightly.
    pub sizes: Vec<u64>,
    /// How many answers were recorded.
    pub answers: usize,
}

impl Digest {
    pub fn of_machine(snapshot: &Snapshot, rules: &DiffRules) -> Self {
        let mut parts = Vec::new();
        for platform in &snapshot.platforms {
            parts.push(Self::of_subject(platform, rules));
        }
        for at in snapshot.devices() {
            let mut part = Self::of_device(at.device, rules);
            part.add_content(at.platform.name());
            parts.push(part);
        }
        // The order in which a loader lists platforms and devices is no difference.
        parts
            .sort_by(|left, right| (left.content, &left.sizes).cmp(&(right.content, &right.sizes)));

        let mut machine = Self {
            content: hash_unordered(parts.iter().map(|part| part.content)),
            coverage: hash_unordered(parts.iter().map(|part| part.coverage)),
            answers: parts.iter().map(|part| part.answers).sum(),
            sizes: parts.into_iter().flat_map(|part| part.sizes).collect(),
        };
        machine.add_content(failed_driver_names(snapshot));
        machine.add_coverage(snapshot.origin as u8);
        machine
    }

    pub fn of_device(device: &Device, rules: &DiffRules) -> Self {
        let mut digest = Self::of_subject(device, rules);
        if !rules.ignores_image_formats {
            digest.add_content(&device.image_formats);
            digest.add_coverage(device.image_formats.is_some());
        }
        digest
    }

    fn of_subject(subject: &Subject, rules: &DiffRules) -> Self {
        let mut digest = Self::default();
        for id in QueryId::in_scope(subject.scope).filter(|id| rules.counts(*id)) {
            match (subject.answer(id), subject.rounding_margin(id)) {
                (Answer::Value(value), Some(margin)) => {
                    digest.add_coverage((id, value, margin));
                    digest.answers += 1;
                }
                (Answer::Value(Value::Number(size)), None) if rules.tolerates(id) => {
                    digest.sizes.push(*size);
                    digest.add_answer(id, hash("a size"));
                }
                (Answer::Value(value), None) => digest.add_answer(id, hash_value(id, value, rules)),
                (Answer::Failed(failure), _) if was_asked(failure.kind) => {
                    digest.add_answer(id, NO_VALUE);
                }
                (Answer::Failed(_) | Answer::NotRecorded, _) => {
                    digest.add_coverage((id, subject.cut_short.get(id)));
                }
                (Answer::DoesNotApply(_), _) => {}
            }
        }
        digest
    }

    fn add_answer(&mut self, id: QueryId, value_hash: u64) {
        self.add_content((id, value_hash));
        self.answers += 1;
    }

    fn add_content(&mut self, item: impl Hash) {
        self.content = hash((self.content, item));
    }

    fn add_coverage(&mut self, item: impl Hash) {
        self.coverage = hash((self.coverage, item));
    }
}

fn hash_value(id: QueryId, value: &Value, rules: &DiffRules) -> u64 {
    match value {
        _ if is_blank(value) => NO_VALUE,
        Value::Names(names) => {
            hash_unordered(names.iter().filter(|name| rules.counts_item(id, name)))
        }
        Value::NameVersions(items) => hash_unordered(
            items
                .iter()
                .filter(|item| rules.counts_item(id, &item.name)),
        ),
        _ => hash(value),
    }
}

fn hash(item: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    item.hash(&mut hasher);
    hasher.finish()
}

fn hash_unordered(items: impl Iterator<Item = impl Hash>) -> u64 {
    items.map(hash).fold(0, u64::wrapping_add)
}
