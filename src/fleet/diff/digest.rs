//! A few numbers that stand for a machine or a device, so that thousands can be sorted into groups
//! without keeping their snapshots or comparing each with all others.

use std::hash::{DefaultHasher, Hash, Hasher};

use super::machines::failed_driver_names;
use super::rules::{DiffRules, observed};
use crate::catalog::QueryId;
use crate::snapshot::property::{Basis, derived};
use crate::snapshot::{Answer, Device, Property, Snapshot, Subject, Value};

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
    pub sizes: Vec<(QueryId, u64)>,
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
        for property in observed(Basis::Machine).filter(|property| rules.counts(property)) {
            match property.answer(snapshot) {
                Answer::Unknown => machine.add_coverage(&property),
                answer => machine.add_content(answer),
            }
        }
        machine.add_coverage(snapshot.origin as u8);
        machine
    }

    pub fn of_device(device: &Device, rules: &DiffRules) -> Self {
        let mut digest = Self::of_subject(device, rules);
        if rules.counts(&Property::ImageFormats) {
            let lists = device.image_formats.iter().flatten();
            for list in lists {
                let formats = list
                    .formats
                    .iter()
                    .filter(|(order, _)| rules.counts_item(order));
                digest.add_content((&list.image_type, &list.access, hash_unordered(formats)));
            }
            digest.add_coverage(device.image_formats.is_some());
        }
        let self_test = Property::from(&derived::RUNS_A_KERNEL);
        if rules.counts(&self_test) {
            digest.add_content(self_test.answer(device).yes_or_no() == Some(false));
        }
        digest
    }

    /// It takes the driver's own replies, from which all other answers follow.
    fn of_subject(subject: &Subject, rules: &DiffRules) -> Self {
        let mut digest = Self::default();
        for id in QueryId::in_scope(subject.scope) {
            let property = Property::Query(id);
            if !rules.counts(&property) {
                continue;
            }
            let is_tolerated = property.tolerance(rules.strictness).is_some();
            match subject.reply(id) {
                rounded @ Answer::Rounded { .. } => {
                    digest.add_coverage((id, rounded));
                    digest.answers += 1;
                }
                Answer::Value(Value::Number(size)) if is_tolerated => {
                    digest.sizes.push((id, size));
                    digest.add_answer(id, hash("a size"));
                }
                Answer::Value(value) => digest.add_answer(id, hash_value(&property, &value, rules)),
                Answer::Failed(failure) if failure.was_asked() => digest.add_answer(id, NO_VALUE),
                Answer::NotSupported => {}
                unknown => digest.add_coverage((id, unknown.seen())),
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

fn hash_value(property: &Property, value: &Value, rules: &DiffRules) -> u64 {
    let counts = |name: &str| property.is_item_compared(name) && rules.counts_item(name);
    match value {
        _ if value.is_blank() => NO_VALUE,
        Value::Names(names) => hash_unordered(names.iter().filter(|name| counts(name))),
        Value::NameVersions(items) => {
            hash_unordered(items.iter().filter(|item| counts(&item.name)))
        }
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
