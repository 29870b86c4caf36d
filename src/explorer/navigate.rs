//! Moving about: within a pane, between the panes, and straight to a node of the tree.

use super::app::{App, Pane};
use super::keymap::Motion;
use super::outline::Section;
use super::tree::TreeNode;
use super::views::table::Topic;
use crate::document::Tone;

impl App {
    pub(super) fn move_in_tree(&mut self, motion: Motion) {
        let left = self.tree.node();
        self.tree.apply(motion, self.geometry.tree.height.into());
        self.moved_in_tree(left);
    }

    /// Call this after moving the tree's cursor away from the node `left`.
    pub(super) fn moved_in_tree(&mut self, left: TreeNode) {
        let entered = self.tree.node().source();
        if let Some(source) = left.source()
            && Some(source) != entered
            && self.tree.is_folded(TreeNode::Source(source), &self.sources)
        {
            self.sources.unload(source);
        }
        if let Some(source) = entered {
            self.load(source);
        }
        self.follow_tree();
    }

    fn load(&mut self, source: usize) {
        if let Err(reason) = self.sources.load(source) {
            self.say(Tone::Bad.of(reason));
        }
    }

    /// Unfolds whatever hides a node, and puts the tree's cursor on it.
    pub(super) fn reveal(&mut self, node: TreeNode) {
        if let Some(source) = node.source()
            && node != TreeNode::Source(source)
        {
            self.load(source);
            self.tree
                .set_folded(TreeNode::Source(source), false, &self.sources);
            if let TreeNode::Device(place) = node {
                let index = place.platform;
                let platform = TreeNode::Platform { source, index };
                self.tree.set_folded(platform, false, &self.sources);
            }
        }
        self.tree.select(node);
    }

    pub(super) fn go_to(&mut self, node: TreeNode) {
        let left = self.tree.node();
        self.reveal(node);
        self.moved_in_tree(left);
    }

    /// Folds or unfolds the node under the cursor. Returns whether that changed anything.
    pub(super) fn fold(&mut self, folded: bool) -> bool {
        let row = self.tree.current();
        if row.folded != Some(!folded) {
            return false;
        }
        self.tree.set_folded(row.node, folded, &self.sources);
        true
    }

    pub(super) fn go_left(&mut self) {
        let first_column = self.geometry.columns.start;
        if self.focus == Pane::Detail && first_column > 0 {
            self.table.first_column = Some(first_column - 1);
        } else if self.focus == Pane::Detail {
            self.focus = Pane::Tree;
        } else if !self.fold(true) {
            let left = self.tree.node();
            self.tree.select_parent();
            self.moved_in_tree(left);
        }
    }

    pub(super) fn go_right(&mut self) {
        if self.focus == Pane::Detail {
            self.table.first_column = Some(self.geometry.columns.start + 1);
        } else if !self.fold(false) {
            self.focus = Pane::Detail;
        }
    }

    /// Shows the table. From a page, that is the nearest one: the source's first device, or else
    /// the Overview.
    pub(super) fn show_table(&mut self) {
        if self.table.topic != Topic::Nothing {
            self.content = self.content_for_cursor();
            return;
        }
        let record = &self.sources.overview.record;
        let source = self.current_source();
        match source.and_then(|source| record.first_device_of(source)) {
            Some(place) => self.go_to(TreeNode::Device(place)),
            None if record.inventory.is_empty() => {}
            None => self.go_to(TreeNode::Overview),
        }
    }

    /// A machine with one device has no Overview, and that device stands in for it.
    pub(super) fn go_to_overview(&mut self) {
        let only = self.sources.only_device();
        self.go_to(only.map_or(TreeNode::Overview, TreeNode::Device));
    }

    pub(super) fn go_to_section(&mut self, section: Section) {
        self.show_table();
        match self.table.start_of(section) {
            Some(start) => {
                self.table.jump_to(start);
                self.focus = Pane::Detail;
            }
            None => self.hint(&format!("Nothing is listed under {} here.", section.name())),
        }
    }

    /// Goes to the first problem or warning, or to the one after that under the cursor.
    pub(super) fn go_to_next_notice(&mut self) {
        let notices = &self.sources.overview.notices;
        let mut nodes: Vec<TreeNode> = notices.iter().map(super::notices::node_of).collect();
        // The warnings of one source share a page.
        nodes.dedup();
        if nodes.is_empty() {
            return self.hint("No problem has been found.");
        }
        let current = nodes.iter().position(|node| *node == self.tree.node());
        let next = current.map_or(0, |position| (position + 1) % nodes.len());
        self.go_to(nodes[next]);
    }
}
