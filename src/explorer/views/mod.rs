//! What the right pane can show.
//!
//! A view is a variant of [`PaneContent`], a file here with its state and its keys, and a file of
//! the same name under `draw`. The compiler then points to each `match` below that needs an arm.

pub mod device_list;
pub mod page;
pub mod table;

use self::device_list::DeviceList;
use self::page::Page;
use super::app::App;
use super::copy::Clipping;
use super::keymap::Action;
use super::tree::TreeNode;
use crate::document::Block;
use crate::redact::Redactor;
use crate::snapshot::DevicePlace;

pub enum PaneContent {
    /// Its state is `App::table`, which outlives other views so that the chosen row stays chosen.
    Table,
    Page(Page),
    DeviceList(DeviceList),
}

/// What a view makes of an action.
pub enum Reaction {
    Done,
    /// The action means here what it means everywhere.
    Unhandled,
    /// Show what belongs to the tree's cursor again.
    Close,
    GoTo(TreeNode),
    Mark(DevicePlace),
}

impl App {
    pub(super) fn offer_to_view(&mut self, action: Action) -> Reaction {
        let page_size = self.geometry.page_size;
        match &mut self.content {
            PaneContent::Table => self.table.act(action, page_size),
            PaneContent::Page(page) => page.act(action, page_size),
            PaneContent::DeviceList(list) => list.act(action, page_size, &mut self.table),
        }
    }

    /// Brings the view up to date after the sources have changed.
    pub(super) fn refresh_view(&mut self) {
        let old = std::mem::replace(&mut self.content, PaneContent::Table);
        self.content = match (old, self.content_for_cursor()) {
            (PaneContent::Page(old), PaneContent::Page(new)) => {
                PaneContent::Page(new.scrolled_like(&old))
            }
            (PaneContent::DeviceList(old), PaneContent::Table) => {
                let list = old.sorted_again(&self.sources.overview, &self.table);
                list.map_or(PaneContent::Table, PaneContent::DeviceList)
            }
            (_, new) => new,
        };
    }

    /// What `y` copies, unless a fix is in view.
    pub(super) fn selection(&self) -> Option<Clipping> {
        match &self.content {
            PaneContent::Table => table::copy::selection(self),
            PaneContent::Page(page) => Some(page.clipping()),
            PaneContent::DeviceList(list) => Some(list.selection(self.view)),
        }
    }

    /// What `Y` copies. The redactor learns from the snapshots that it comes from.
    pub(super) fn view_as_document(&self, redactor: &mut Redactor) -> Vec<Block> {
        match &self.content {
            PaneContent::Table => table::copy::document(self, redactor),
            PaneContent::Page(_) => page::document(self, redactor),
            PaneContent::DeviceList(list) => list.document(self.view),
        }
    }

    pub(super) fn shows_table(&self) -> bool {
        matches!(self.content, PaneContent::Table)
    }
}
