//! The state of the left pane: the Overview, sources, platforms and devices, as flat rows.

use std::collections::HashSet;

use super::keymap::Motion;
use super::sources::{SourceKind, Sources};
use crate::snapshot::DevicePlace;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TreeNode {
    Overview,
    /// The loader, the drivers and the warnings. With several sources, it is the parent of the rest.
    Source(usize),
    Platform {
        source: usize,
        index: usize,
    },
    Device(DevicePlace),
    Problem {
        source: usize,
        position: usize,
    },
    Diagnosis(usize),
    /// The offer to open the sample, which is made when this machine has no device.
    SampleOffer,
}

impl TreeNode {
    pub fn source(self) -> Option<usize> {
        match self {
            Self::Overview | Self::SampleOffer => None,
            Self::Device(place) => Some(place.source),
            Self::Source(source)
            | Self::Platform { source, .. }
            | Self::Problem { source, .. }
            | Self::Diagnosis(source) => Some(source),
        }
    }
}

#[derive(Clone, Copy)]
pub struct TreeRow {
    pub node: TreeNode,
    pub depth: usize,
    /// Whether it is folded, if it has children.
    pub folded: Option<bool>,
}

const OVERVIEW: TreeRow = TreeRow {
    node: TreeNode::Overview,
    depth: 0,
    folded: None,
};

/// It always has a row: the Overview, or else the only device.
pub struct DeviceTree {
    pub rows: Vec<TreeRow>,
    pub cursor: usize,
    /// The first row on the screen.
    pub top: usize,
    /// The nodes that the user has folded, or unfolded if they start out folded.
    toggled: HashSet<TreeNode>,
}

impl DeviceTree {
    pub fn new() -> Self {
        Self {
            rows: vec![OVERVIEW],
            cursor: 0,
            top: 0,
            toggled: HashSet::new(),
        }
    }

    pub fn current(&self) -> TreeRow {
        self.rows[self.cursor]
    }

    pub fn node(&self) -> TreeNode {
        self.current().node
    }

    /// The cursor stays where it is if no row has this node.
    pub fn select(&mut self, node: TreeNode) {
        if let Some(position) = self.rows.iter().position(|row| row.node == node) {
            self.cursor = position;
        }
    }

    pub fn apply(&mut self, motion: Motion, page: usize) {
        self.cursor = motion.apply(self.cursor, self.rows.len() - 1, page);
    }

    pub fn select_parent(&mut self) {
        let depth = self.current().depth;
        let above = &self.rows[..self.cursor];
        if let Some(parent) = above.iter().rposition(|row| row.depth < depth) {
            self.cursor = parent;
        }
    }

    /// Many files start out folded, and everything else unfolded.
    pub fn is_folded(&self, node: TreeNode, sources: &Sources) -> bool {
        let starts_folded =
            matches!(node, TreeNode::Source(source) if sources.is_one_of_many_files(source));
        starts_folded != self.toggled.contains(&node)
    }

    pub fn set_folded(&mut self, node: TreeNode, folded: bool, sources: &Sources) {
        if self.is_folded(node, sources) == folded {
            return;
        }
        if !self.toggled.remove(&node) {
            self.toggled.insert(node);
        }
        self.rebuild(sources);
    }

    /// Lists the rows anew. The cursor stays on its node.
    pub fn rebuild(&mut self, sources: &Sources) {
        let selected = self.node();
        self.rows.clear();
        if sources.only_device().is_none() {
            self.rows.push(OVERVIEW);
        }
        if sources.list.len() == 1 {
            self.add_only_source(sources);
        } else {
            for source in 0..sources.list.len() {
                self.add_one_of_several_sources(source, sources);
            }
        }
        self.cursor = self.cursor.min(self.rows.len() - 1);
        self.select(selected);
    }

    fn add_only_source(&mut self, sources: &Sources) {
        let only = &sources.list[0];
        self.add_platforms_and_problems(0, 0, sources);
        if only.is_probing() && only.platforms().is_empty() {
            return;
        }
        self.add_leaf(TreeNode::Source(0), 0);
        self.add_leaf(TreeNode::Diagnosis(0), 0);
        let has_no_device = sources.overview.record.inventory.is_empty();
        if only.kind == SourceKind::ThisMachine && !only.is_probing() && has_no_device {
            self.add_leaf(TreeNode::SampleOffer, 0);
        }
    }

    fn add_one_of_several_sources(&mut self, source: usize, sources: &Sources) {
        let node = TreeNode::Source(source);
        let has_snapshot = sources.list[source].snapshot.is_some();
        if !has_snapshot && !sources.is_one_of_many_files(source) {
            self.add_leaf(node, 0);
        } else if self.add_parent(node, 0, sources) && has_snapshot {
            self.add_platforms_and_problems(source, 1, sources);
            self.add_leaf(TreeNode::Diagnosis(source), 1);
        }
    }

    fn add_platforms_and_problems(&mut self, source: usize, depth: usize, sources: &Sources) {
        for platform in sources.list[source].platforms() {
            let index = platform.index;
            let node = TreeNode::Platform { source, index };
            if platform.devices.is_empty() {
                self.add_leaf(node, depth);
            } else if self.add_parent(node, depth, sources) {
                for device in &platform.devices {
                    let place = DevicePlace {
                        source,
                        platform: index,
                        device: device.index,
                    };
                    self.add_leaf(TreeNode::Device(place), depth + 1);
                }
            }
        }
        for position in 0..sources.list[source].health.problems.len() {
            self.add_leaf(TreeNode::Problem { source, position }, depth);
        }
    }

    fn add_leaf(&mut self, node: TreeNode, depth: usize) {
        self.rows.push(TreeRow {
            node,
            depth,
            folded: None,
        });
    }

    /// Returns whether its children are to be listed.
    fn add_parent(&mut self, node: TreeNode, depth: usize, sources: &Sources) -> bool {
        let folded = self.is_folded(node, sources);
        self.rows.push(TreeRow {
            node,
            depth,
            folded: Some(folded),
        });
        !folded
    }
}
