//! Moving about: within a pane, between the panes, and straight to a node of the tree.

use super::app::{App, Pane, PaneContent};
use super::device_list::DeviceList;
use super::keymap::Motion;
use super::tree::TreeNode;
use crate::catalog::query;
use crate::document::Tone;
use crate::document::rows::RowSection;

impl App {
    pub(super) fn move_in(&mut self, pane: Pane, motion: Motion) {
        self.search_origin = None;
        let rows_in_view = self.geometry.rows.len().saturating_sub(1);
        if pane == Pane::Tree {
            let left = self.tree.node();
            self.tree.apply(motion, self.geometry.tree.height.into());
            self.moved_in_tree(left);
        } else if let Some(list) = &mut self.device_list {
            list.apply(motion, rows_in_view);
        } else if self.content == PaneContent::Page {
            // Only drawing knows where a page ends, so it corrects a position that is too far down.
            let height = self.geometry.detail.height.into();
            self.page_top = motion.apply(self.page_top, usize::MAX, height);
        } else {
            self.table.apply(motion, rows_in_view);
        }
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
            self.first_column = Some(first_column - 1);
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
            self.first_column = Some(self.geometry.columns.start + 1);
        } else if !self.fold(false) {
            self.focus = Pane::Detail;
        }
    }

    /// On a page, goes to the nearest table: the source's first device, or else the Overview.
    pub(super) fn leave_page(&mut self) {
        if self.content != PaneContent::Page {
            return;
        }
        let source = self.current_source();
        let inventory = &self.sources.overview.record.inventory;
        let mut places = (0..inventory.len()).map(|number| inventory.place(number));
        match places.find(|place| Some(place.source) == source) {
            Some(place) => self.go_to(TreeNode::Device(place)),
            None if inventory.is_empty() => {}
            None => self.go_to(TreeNode::Overview),
        }
    }

    pub(super) fn go_to_extensions(&mut self) {
        self.device_list = None;
        self.leave_page();
        self.clear_search();
        let sections = [
            RowSection::of(query!("CL_DEVICE_EXTENSIONS")),
            RowSection::of(query!("CL_PLATFORM_EXTENSIONS")),
        ];
        let start = self
            .table
            .listed()
            .position(|row| sections.contains(&row.section));
        match start {
            Some(start) => {
                self.table.jump_to(start);
                self.focus = Pane::Detail;
            }
            None => self.hint("No extensions are listed here."),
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

    pub(super) fn toggle_device_list(&mut self) {
        if self.device_list.take().is_some() {
            return;
        }
        self.leave_page();
        self.device_list = self.list_for_selected_row();
        match self.device_list {
            Some(_) => self.focus = Pane::Detail,
            None => self.hint("Select an attribute of a device first, to sort the devices by it."),
        }
    }

    fn list_for_selected_row(&self) -> Option<DeviceList> {
        DeviceList::new(&self.sources.overview, &self.table.selected()?.key)
    }

    /// Keeps the list of devices up to date when the sources change.
    pub(super) fn sort_list_again(&mut self) {
        let Some(old) = self.device_list.take() else {
            return;
        };
        self.device_list = self.list_for_selected_row();
        if let Some(list) = &mut self.device_list {
            list.cursor = old.cursor.min(list.len() - 1);
            list.top = old.top;
        }
    }

    /// Sorts the list of devices by the table's previous or next row that devices can be sorted by.
    pub(super) fn sort_list_by_neighbour(&mut self, step: isize) {
        let mut position = self.table.cursor;
        while let Some(next) = position.checked_add_signed(step)
            && let Some(row) = self.table.row(next)
        {
            if let Some(list) = DeviceList::new(&self.sources.overview, &row.key) {
                self.device_list = Some(list);
                self.table.select(next);
                return;
            }
            position = next;
        }
    }
}
