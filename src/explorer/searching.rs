//! Starting a search, following what is typed, and leaving it.

use super::app::{App, InputMode, Pane, SearchOrigin};
use super::search::Search;
use super::tree::TreeNode;
use crate::snapshot::DevicePlace;

impl App {
    pub(super) fn start_search(&mut self) {
        self.clear_search();
        let origin = SearchOrigin {
            node: self.tree.node(),
            focus: self.focus,
            position: self.table.position(),
        };
        self.show_table();
        self.search_origin = Some(origin);
        self.mode = InputMode::Search;
        self.focus = Pane::Detail;
    }

    /// Narrows the table to what is typed now, and selects the best match.
    pub(super) fn search_changed(&mut self) {
        self.filter.search = Search::new(self.typed_search.value());
        self.refilter();
        match &self.search_origin {
            Some(origin) if self.filter.search.is_empty() => self.table.return_to(&origin.position),
            _ => {
                self.table.select(0);
                self.table.top = 0;
            }
        }
    }

    /// Stops typing and keeps the filter. That counts as choosing the selected row, if there is one.
    /// A search that found a machine instead goes to it.
    pub(super) fn keep_search(&mut self) {
        let machine = self.machine_searched_for();
        self.mode = InputMode::Browse;
        if let Some(source) = machine {
            self.clear_search();
            self.go_to(TreeNode::Source(source));
            self.focus = Pane::Tree;
        } else if self.table.selected().is_some() {
            self.search_origin = None;
        }
    }

    /// The machine whose name is being typed, if no row matches the search.
    pub(super) fn machine_searched_for(&self) -> Option<usize> {
        let is_typing = matches!(self.mode, InputMode::Search) && !self.filter.search.is_empty();
        if !is_typing || self.table.len() > 0 || self.sources.list.len() < 2 {
            return None;
        }
        let typed = self.typed_search.value().trim().to_lowercase();
        let sources = self.sources.list.iter().enumerate();
        let matching = sources.filter(|(_, source)| source.name.to_lowercase().contains(&typed));
        // The shortest name is the closest: `gpu1` means that host, and not `gpu10`.
        let (position, _) = matching.min_by_key(|(_, source)| source.name.len())?;
        Some(position)
    }

    /// Lists all rows again. The cursor stays on a row that was chosen, and otherwise goes back to
    /// where it was before the search.
    pub(super) fn clear_search(&mut self) {
        if !self.filter.search.is_empty() {
            self.table.select(self.table.cursor);
        }
        self.typed_search.reset();
        self.filter.search = Search::default();
        self.refilter();
        if let Some(origin) = self.search_origin.take() {
            self.go_to(origin.node);
            self.focus = origin.focus;
            self.table.return_to(&origin.position);
        }
    }

    /// How many of a device's rows match the search, if there is one.
    pub(super) fn count_matches(&mut self, place: DevicePlace) -> Option<usize> {
        if self.filter.search.is_empty() {
            return None;
        }
        let device = self.sources.loaded_device(place)?;
        Some(self.match_counter.count(&self.filter.search, place, device))
    }
}
