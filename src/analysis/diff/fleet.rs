//! Sorts many machines into groups that agree.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::{Digest, Entry, Rules, compare_machines, is_near};
use crate::model::Snapshot;

/// How many groups' snapshots are held while groups from reports of different kinds are joined.
const HELD_GROUPS: usize = 48;

/// Machines that agree, by their positions in the list of files.
#[derive(Debug)]
pub struct Group {
    pub members: Vec<usize>,
    /// One member for each kind of report in the group, the fullest first.
    pub examples: Vec<usize>,
    /// The members that recorded less than half as much as the fullest, and so agree on little evidence.
    pub sparse: Vec<usize>,
    coverage: u64,
    answers: usize,
}

/// Groups machines with equal digests, the largest group first.
pub fn group(digests: Vec<(usize, Digest)>) -> Vec<Group> {
    let mut by_content: HashMap<_, Vec<_>> = HashMap::new();
    for (member, digest) in digests {
        by_content
            .entry((digest.content, digest.coverage))
            .or_default()
            .push((member, digest));
    }
    let mut groups = Vec::new();
    for mut rest in by_content.into_values() {
        rest.sort_by(|(_, a), (_, b)| a.sizes.cmp(&b.sizes));
        // Sizes are held against the median's, so that no odd machine sets the standard.
        while let Some((example, median)) = rest.get(rest.len() / 2) {
            let (examples, standard) = (vec![*example], median.sizes.clone());
            let (coverage, answers) = (median.coverage, median.answers);
            let near = rest.extract_if(.., |(_, it)| {
                it.sizes.iter().zip(&standard).all(|(a, b)| is_near(*a, *b))
            });
            let members = near.map(|(member, _)| member).collect();
            groups.push(Group {
                members,
                examples,
                sparse: Vec::new(),
                coverage,
                answers,
            });
        }
    }
    largest_first(groups)
}

fn largest_first(mut groups: Vec<Group>) -> Vec<Group> {
    groups
        .iter_mut()
        .for_each(|group| group.members.sort_unstable());
    groups.sort_by_key(|group| (Reverse(group.members.len()), group.members.first().copied()));
    groups
}

/// Joins groups that differ only in what their reports recorded. One that would fit several stays apart.
///
/// `load` reads a member again.
pub fn join_agreeing<E>(
    mut groups: Vec<Group>,
    rules: &Rules,
    mut load: impl FnMut(usize) -> Result<Snapshot, E>,
) -> Result<Vec<Group>, E> {
    if groups
        .windows(2)
        .all(|pair| pair[0].coverage == pair[1].coverage)
    {
        return Ok(groups);
    }
    let held = groups.len().min(HELD_GROUPS);
    groups[..held].sort_by_key(|group| Reverse(group.answers));
    let mut open: Vec<(Group, Vec<Snapshot>)> = Vec::new();
    let mut closed = Vec::new();
    for (position, group) in groups.into_iter().enumerate() {
        let snapshot = load(group.examples[0])?;
        // Agreement is not transitive where something was not recorded, so it must hold with every example.
        let mut agreeing = open.iter_mut().filter(|(other, examples)| {
            other.coverage != group.coverage && differences(examples, &snapshot, rules).is_empty()
        });
        match (agreeing.next(), agreeing.next()) {
            (Some((other, examples)), None) => {
                if group.answers * 2 < other.answers {
                    other.sparse.extend(&group.members);
                }
                other.members.extend(group.members);
                if position < held {
                    other.examples.extend(group.examples);
                    examples.push(snapshot);
                }
            }
            (None, _) if position < held => open.push((group, vec![snapshot])),
            _ => closed.push(group),
        }
    }
    Ok(largest_first(
        open.into_iter()
            .map(|(group, _)| group)
            .chain(closed)
            .collect(),
    ))
}

/// How a machine differs from a group, by the first of the group's examples that shows a difference.
pub fn differences(examples: &[Snapshot], machine: &Snapshot, rules: &Rules) -> Vec<Entry> {
    let mut found = examples
        .iter()
        .map(|example| compare_machines(example, machine, rules));
    found
        .find(|entries| !entries.is_empty())
        .unwrap_or_default()
}
