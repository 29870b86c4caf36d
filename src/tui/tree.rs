//! The left pane: sources, platforms and devices as flat rows.

use std::collections::HashSet;

use super::app::Source;
use super::keymap::Motion;
use crate::present::{Span, Tone, machine};

/// Positions in the list of sources, in a source's platforms and in a platform's devices.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct DeviceId {
    pub source: usize,
    pub platform: usize,
    pub device: usize,
}

/// Each names its source first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Node {
    /// The loader, the drivers and a report's warnings. With several sources, it is the parent of the rest.
    About(usize),
    Platform(usize, usize),
    Device(DeviceId),
    Problem(usize, usize),
    Diagnosis(usize),
    /// The offer to open the sample.
    Sample(usize),
}

impl Node {
    pub fn source(self) -> usize {
        match self {
            Self::Device(id) => id.source,
            Self::About(source)
            | Self::Platform(source, _)
            | Self::Problem(source, _)
            | Self::Diagnosis(source)
            | Self::Sample(source) => source,
        }
    }
}

pub struct TreeRow {
    pub node: Node,
    pub depth: usize,
    pub label: Span,
    /// Whether it is folded, if it has children.
    pub folded: Option<bool>,
}

#[derive(Default)]
pub struct Tree {
    pub rows: Vec<TreeRow>,
    pub cursor: usize,
    /// The first row on the screen.
    pub top: usize,
    /// The width of the widest row.
    pub width: usize,
    folded: HashSet<Node>,
}

impl Tree {
    pub fn node(&self) -> Option<Node> {
        self.rows.get(self.cursor).map(|row| row.node)
    }

    /// Returns whether the node is there.
    pub fn select(&mut self, node: Node) -> bool {
        let position = self.rows.iter().position(|row| row.node == node);
        self.cursor = position.unwrap_or(self.cursor);
        position.is_some()
    }

    pub fn apply(&mut self, motion: Motion, page: usize) {
        self.cursor = motion.apply(self.cursor, self.rows.len().saturating_sub(1), page);
    }

    /// Returns whether that changed anything.
    pub fn set_folded(&mut self, folded: bool, sources: &[Source]) -> bool {
        let Some(row) = self
            .rows
            .get(self.cursor)
            .filter(|row| row.folded == Some(!folded))
        else {
            return false;
        };
        if folded {
            self.folded.insert(row.node)
        } else {
            self.folded.remove(&row.node)
        };
        self.rebuild(sources);
        true
    }

    pub fn select_parent(&mut self) {
        let depth = self.rows.get(self.cursor).map_or(0, |row| row.depth);
        let above = &self.rows[..self.cursor.min(self.rows.len())];
        self.cursor = above
            .iter()
            .rposition(|row| row.depth < depth)
            .unwrap_or(self.cursor);
    }

    /// The cursor stays on its node.
    pub fn rebuild(&mut self, sources: &[Source]) {
        let selected = self.node();
        self.rows.clear();
        for (index, source) in sources.iter().enumerate() {
            if sources.len() == 1 {
                self.add_source(index, source, 0, true);
            } else if self.add_parent(Node::About(index), 0, Tone::Title.of(source.title())) {
                self.add_source(index, source, 1, false);
            }
        }
        self.width = self
            .rows
            .iter()
            .map(|row| 2 * row.depth + row.label.text.width())
            .max()
            .unwrap_or(0);
        self.cursor = self.cursor.min(self.rows.len().saturating_sub(1));
        selected.map(|node| self.select(node));
    }

    fn add_source(&mut self, index: usize, source: &Source, depth: usize, is_only: bool) {
        let snapshot = &source.snapshot;
        for (position, platform) in snapshot.platforms.iter().enumerate() {
            let (node, label) = (
                Node::Platform(index, position),
                machine::platform_line(platform),
            );
            if platform.devices.is_empty() {
                self.add(node, depth, Tone::Faint.of(label));
            } else if self.add_parent(node, depth, Tone::Plain.of(label)) {
                for (device, at) in platform.devices().enumerate() {
                    let id = DeviceId {
                        source: index,
                        platform: position,
                        device,
                    };
                    self.add(
                        Node::Device(id),
                        depth + 1,
                        Tone::Plain.of(machine::device_line(at)),
                    );
                }
            }
        }
        for (position, problem) in machine::problems(snapshot).iter().enumerate() {
            self.add(
                Node::Problem(index, position),
                depth,
                Tone::Bad.of(&*problem.summary),
            );
        }
        if source.is_probing && snapshot.platforms.is_empty() {
            return;
        }
        if is_only {
            let title = if source.is_live {
                "Loader and drivers"
            } else {
                "About this report"
            };
            self.add(
                Node::About(index),
                depth,
                if snapshot.warnings.is_empty() {
                    Tone::Plain
                } else {
                    Tone::Warning
                }
                .of(title),
            );
        }
        self.add(Node::Diagnosis(index), depth, Tone::Plain.of("Diagnosis"));
        if is_only && source.is_live && !source.is_probing && !snapshot.has_devices() {
            self.add(
                Node::Sample(index),
                depth,
                Tone::Plain.of("Open a sample machine"),
            );
        }
    }

    fn add(&mut self, node: Node, depth: usize, label: Span) {
        self.rows.push(TreeRow {
            node,
            depth,
            label,
            folded: None,
        });
    }

    /// Returns whether its children are to be listed.
    fn add_parent(&mut self, node: Node, depth: usize, label: Span) -> bool {
        let folded = self.folded.contains(&node);
        self.rows.push(TreeRow {
            node,
            depth,
            label,
            folded: Some(folded),
        });
        !folded
    }
}
