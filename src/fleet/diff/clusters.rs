//! Sorts many machines, or many devices, into clusters whose members `diff` would call the same.
//!
//! [`by_digest`] does most of the work in linear time. Reports of different kinds record different
//! things and so have different digests, so [`join_agreeing`] then compares the clusters for real.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::digest::Digest;
use crate::snapshot::property::Strictness;
use crate::snapshot::{Answer, Property, Value};

/// How many of the largest clusters others can be joined to. It bounds time and memory.
const JOINABLE_CLUSTERS: usize = 48;

/// Members that agree, by the numbers that the caller gave them.
#[derive(Debug)]
pub struct Cluster {
    /// In ascending order.
    pub members: Vec<usize>,
    /// One member for each kind of report in the cluster, the fullest first.
    pub examples: Vec<usize>,
    /// The members that recorded less than half as much as the fullest, and so agree on little evidence.
    pub sparse: Vec<usize>,
    coverage: u64,
    answers: usize,
}

/// Clusters the members that have equal digests, the largest cluster first.
pub fn by_digest<'a>(members: impl IntoIterator<Item = (usize, &'a Digest)>) -> Vec<Cluster> {
    let mut by_hashes: HashMap<_, Vec<_>> = HashMap::new();
    for (member, digest) in members {
        let hashes = (digest.content, digest.coverage);
        by_hashes.entry(hashes).or_default().push((member, digest));
    }
    largest_first(by_hashes.into_values().flat_map(split_by_sizes).collect())
}

/// Sizes are compared with those of the median member, so that no odd one sets the standard.
fn split_by_sizes(mut rest: Vec<(usize, &Digest)>) -> Vec<Cluster> {
    rest.sort_by_key(|&(_, digest)| &digest.sizes);
    let mut clusters = Vec::new();
    while let Some(&(example, median)) = rest.get(rest.len() / 2) {
        let near = rest.extract_if(.., |(_, digest)| sizes_agree(digest, median));
        clusters.push(Cluster {
            members: near.map(|(member, _)| member).collect(),
            examples: vec![example],
            sparse: Vec::new(),
            coverage: median.coverage,
            answers: median.answers,
        });
    }
    clusters
}

fn sizes_agree(first: &Digest, second: &Digest) -> bool {
    let mut pairs = first.sizes.iter().zip(&second.sizes);
    let answer = |size: &u64| Answer::Value(Value::Number(*size));
    pairs.all(|((id, left), (_, right))| {
        Property::Query(*id).are_same(&answer(left), &answer(right), Strictness::Model)
    })
}

fn largest_first(mut clusters: Vec<Cluster>) -> Vec<Cluster> {
    for cluster in &mut clusters {
        cluster.members.sort_unstable();
    }
    clusters.sort_by_key(|cluster| (Reverse(cluster.members.len()), cluster.members[0]));
    clusters
}

/// A cluster that others can be joined to, with its examples loaded.
struct OpenCluster<T> {
    cluster: Cluster,
    examples: Vec<T>,
}

/// Joins the clusters that differ only in what was recorded. One that would fit several stays apart.
///
/// `load` gets a member back from its number, and `agree` compares two members.
pub fn join_agreeing<T, E>(
    mut clusters: Vec<Cluster>,
    mut load: impl FnMut(usize) -> Result<T, E>,
    agree: impl Fn(&T, &T) -> bool,
) -> Result<Vec<Cluster>, E> {
    if clusters
        .iter()
        .all(|cluster| cluster.coverage == clusters[0].coverage)
    {
        return Ok(clusters);
    }
    let joinable = clusters.len().min(JOINABLE_CLUSTERS);
    clusters[..joinable].sort_by_key(|cluster| Reverse(cluster.answers));

    let mut open: Vec<OpenCluster<T>> = Vec::new();
    let mut finished = Vec::new();
    for (position, cluster) in clusters.into_iter().enumerate() {
        let example = load(cluster.examples[0])?;
        let mut agreeing = open
            .iter_mut()
            .filter(|other| other.accepts(&cluster, &example, &agree));
        match (agreeing.next(), agreeing.next()) {
            (Some(only), None) if position < joinable => only.absorb_with_example(cluster, example),
            (Some(only), None) => only.absorb(cluster),
            (None, _) if position < joinable => open.push(OpenCluster {
                cluster,
                examples: vec![example],
            }),
            _ => finished.push(cluster),
        }
    }
    finished.extend(open.into_iter().map(|open| open.cluster));
    Ok(largest_first(finished))
}

impl<T> OpenCluster<T> {
    /// Agreement is not transitive where something was not recorded, so it must hold with every example.
    fn accepts(&self, other: &Cluster, example: &T, agree: impl Fn(&T, &T) -> bool) -> bool {
        self.cluster.coverage != other.coverage
            && self.examples.iter().all(|own| agree(own, example))
    }

    fn absorb(&mut self, other: Cluster) {
        if other.answers * 2 < self.cluster.answers {
            self.cluster.sparse.extend(&other.members);
        }
        self.cluster.members.extend(other.members);
    }

    fn absorb_with_example(&mut self, other: Cluster, example: T) {
        self.cluster.examples.extend(&other.examples);
        self.examples.push(example);
        self.absorb(other);
    }
}
