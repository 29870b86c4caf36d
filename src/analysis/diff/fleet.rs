//! Sorts many machines into groups that agree, holding a small digest of each instead of its snapshot.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use super::machines::failed_driver_names;
use super::subjects::is_blank;
use super::{Entry, Rules, compare_machines, is_near};
use crate::catalog::QueryId;
use crate::model::{Answer, FailureKind, Snapshot, Subject, Value};

/// How many snapshots are held while groups from reports of different kinds are joined.
const HELD_SNAPSHOTS: usize = 48;
/// In place of the hash of a value. It is also the hash of a set whose items are all ignored.
const NO_VALUE: u64 = 0;

/// Machines with equal digests agree. Machines with equal coverage and unequal digests do not.
#[derive(Debug, Default)]
pub struct Digest {
    /// A hash of all that counts, but for the sizes.
    content: u64,
    /// A hash of what was not recorded.
    coverage: u64,
    /// The memory sizes, which may differ slightly.
    sizes: Vec<u64>,
}

/// Machines that agree, by their positions in the list of files.
#[derive(Debug)]
pub struct Group {
    pub members: Vec<usize>,
    /// One member for each kind of report in the group.
    pub examples: Vec<usize>,
    coverage: u64,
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
        let platforms = snapshot.platforms.iter().map(|platform| Self::of_subject(platform, rules));
        let devices = snapshot.devices().map(|at| {
            let digest = Self::of_subject(at.device, rules);
            let formats = at.device.image_formats.as_ref().filter(|_| !rules.ignores_image_formats);
            Self {
                content: hash((digest.content, at.platform.name(), formats)),
                coverage: hash((digest.coverage, formats.is_some())),
                sizes: digest.sizes,
            }
        });
        let mut parts: Vec<_> = platforms.chain(devices).collect();
        parts.sort_by(|a, b| (a.content, &a.sizes).cmp(&(b.content, &b.sizes)));
        Self {
            content: hash((hash_set(parts.iter().map(|part| part.content)), failed_driver_names(snapshot))),
            coverage: hash((hash_set(parts.iter().map(|part| part.coverage)), snapshot.origin as u8)),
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
                Answer::Value(Value::Names(names)) => hash_set(names.iter().filter(|name| rules.counts_item(id, name))),
                Answer::Value(Value::NameVersions(items)) => {
                    hash_set(items.iter().filter(|item| rules.counts_item(id, &item.name)))
                }
                Answer::Value(value) => hash(value),
                Answer::Failed(failure) if failure.kind != FailureKind::Skipped => NO_VALUE,
                Answer::Failed(_) | Answer::NotRecorded => {
                    digest.coverage = hash((digest.coverage, id));
                    continue;
                }
                Answer::DoesNotApply(_) => continue,
            };
            digest.content = hash((digest.content, id, content));
        }
        digest
    }
}

/// Groups machines with equal digests, the largest group first.
pub fn group(digests: impl IntoIterator<Item = (usize, Digest)>) -> Vec<Group> {
    let mut groups: Vec<Group> = Vec::new();
    let mut by_content: HashMap<_, Vec<(Vec<u64>, usize)>> = HashMap::new();
    for (member, Digest { content, coverage, sizes }) in digests {
        let alike = by_content.entry((content, coverage)).or_default();
        match alike.iter().find(|(theirs, _)| theirs.iter().zip(&sizes).all(|(a, b)| is_near(*a, *b))) {
            Some((_, group)) => groups[*group].members.push(member),
            None => {
                alike.push((sizes, groups.len()));
                groups.push(Group { members: vec![member], examples: vec![member], coverage });
            }
        }
    }
    groups.sort_by_key(|group| Reverse(group.members.len()));
    groups
}

/// Joins groups that differ only in what their reports recorded. `load` reads a member again.
pub fn join_agreeing<E>(
    groups: Vec<Group>,
    rules: &Rules,
    mut load: impl FnMut(usize) -> Result<Snapshot, E>,
) -> Result<Vec<Group>, E> {
    if groups.windows(2).all(|pair| pair[0].coverage == pair[1].coverage) {
        return Ok(groups);
    }
    let mut open: Vec<(Group, Vec<Snapshot>)> = Vec::new();
    let mut closed = Vec::new();
    for group in groups {
        let snapshot = load(group.examples[0])?;
        let has_room = open.iter().map(|(_, examples)| examples.len()).sum::<usize>() < HELD_SNAPSHOTS;
        // Agreement is not transitive where something was not recorded, so it must hold with every example.
        let agreeing = open.iter_mut().find(|(other, examples)| {
            other.coverage != group.coverage && differences(examples, &snapshot, rules).is_empty()
        });
        match agreeing {
            Some((other, examples)) => {
                other.members.extend(group.members);
                if has_room {
                    other.examples.extend(group.examples);
                    examples.push(snapshot);
                }
            }
            None if has_room => open.push((group, vec![snapshot])),
            None => closed.push(group),
        }
    }
    let mut groups: Vec<_> = open.into_iter().map(|(group, _)| group).chain(closed).collect();
    groups.iter_mut().for_each(|group| group.members.sort_unstable());
    groups.sort_by_key(|group| Reverse(group.members.len()));
    Ok(groups)
}

/// How a machine differs from a group, by the first of the group's examples that shows a difference.
pub fn differences(examples: &[Snapshot], machine: &Snapshot, rules: &Rules) -> Vec<Entry> {
    let mut found = examples.iter().map(|example| compare_machines(example, machine, rules));
    found.find(|entries| !entries.is_empty()).unwrap_or_default()
}
