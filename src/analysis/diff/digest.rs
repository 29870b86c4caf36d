//! A few numbers that stand for a machine in a fleet, so that its snapshot need not be kept.

use std::hash::{DefaultHasher, Hash, Hasher};

use super::Rules;
use super::machines::failed_driver_names;
use super::subjects::is_blank;
use crate::catalog::QueryId;
use crate::model::{Answer, FailureKind, Snapshot, Subject, Value};

/// In place of the hash of a value. It is also the hash of a set whose items are all ignored.
const NO_VALUE: u64 = 0;

/// Machines with equal digests agree. Machines with equal coverage and unequal digests do not.
#[derive(Debug, Default)]
pub struct Digest {
    /// A hash of all that counts, but for the sizes.
    pub content: u64,
    /// A hash of what was not recorded.
    pub coverage: u64,
    /// The memory sizes, which may differ slightly.
    pub sizes: Vec<u64>,
    /// How many answers were recorded.
    pub answers: usize,
}

fn hash(item: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    item.hash(&mut hasher);
    hasher.finish()
}

/// A hash that ignores order.
fn hash_set(items: impl Iterator<Item = impl Hash>) -> u64 {
    items.map(hash).fold(0, u64::wrapping_add)
}

impl Digest {
    pub fn of(snapshot: &Snapshot, rules: &Rules) -> Self {
        let platforms = snapshot
            .platforms
            .iter()
            .map(|platform| Self::of_subject(platform, rules));
        let devices = snapshot.devices().map(|at| {
            let digest = Self::of_subject(at.device, rules);
            let formats = at
                .device
                .image_formats
                .as_ref()
                .filter(|_| !rules.ignores_image_formats);
            Self {
                content: hash((digest.content, at.platform.name(), formats)),
                coverage: hash((digest.coverage, formats.is_some())),
                ..digest
            }
        });
        let mut parts: Vec<_> = platforms.chain(devices).collect();
        parts.sort_by(|a, b| (a.content, &a.sizes).cmp(&(b.content, &b.sizes)));
        Self {
            content: hash((
                hash_set(parts.iter().map(|part| part.content)),
                failed_driver_names(snapshot),
            )),
            coverage: hash((
                hash_set(parts.iter().map(|part| part.coverage)),
                snapshot.origin as u8,
            )),
            answers: parts.iter().map(|part| part.answers).sum(),
            sizes: parts.into_iter().flat_map(|part| part.sizes).collect(),
        }
    }

    fn of_subject(subject: &dyn Subject, rules: &Rules) -> Self {
        let mut digest = Self::default();
        for id in QueryId::in_scope(subject.scope()).filter(|id| rules.counts(*id)) {
            let content = match subject.answer(id) {
                Answer::Value(Value::Number(size)) if rules.tolerates(id) => {
                    digest.sizes.push(*size);
                    hash("a size")
                }
                Answer::Value(value) if is_blank(value) => NO_VALUE,
                Answer::Value(Value::Names(names)) => {
                    hash_set(names.iter().filter(|name| rules.counts_item(id, name)))
                }
                Answer::Value(Value::NameVersions(items)) => hash_set(
                    items
                        .iter()
                        .filter(|item| rules.counts_item(id, &item.name)),
                ),
                Answer::Value(value) => hash(value),
                Answer::Failed(failure) if failure.kind != FailureKind::Skipped => NO_VALUE,
                Answer::Failed(_) | Answer::NotRecorded => {
                    digest.coverage = hash((digest.coverage, id));
                    continue;
                }
                Answer::DoesNotApply(_) => continue,
            };
            digest.content = hash((digest.content, id, content));
            digest.answers += 1;
        }
        digest
    }
}
