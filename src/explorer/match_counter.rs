//! Counts each device's matches for a search, which the tree shows beside the devices.
//!
//! Devices mostly have the same rows. So each distinct row is kept once, and is tested at most once
//! for each search.

use std::collections::HashMap;
use std::rc::Rc;

use super::search::{Search, SearchText};
use crate::document::rows;
use crate::document::rows::Relevance;
use crate::snapshot::{Device, DevicePlace};

#[derive(Default)]
pub struct MatchCounter {
    distinct_rows: Vec<DistinctRow>,
    /// The position of each text in `distinct_rows`.
    positions: HashMap<Rc<SearchText>, usize>,
    /// For each device, the positions of the rows that it has a value for.
    rows_of_device: HashMap<DevicePlace, Vec<usize>>,
    last_search: Search,
}

struct DistinctRow {
    text: Rc<SearchText>,
    /// Whether it matches the last search, once that has been tested.
    matches: Option<bool>,
}

impl MatchCounter {
    /// Does the slow part of counting, so that it can be done before anything is typed.
    pub fn prepare(&mut self, place: DevicePlace, device: &Device) {
        if self.rows_of_device.contains_key(&place) {
            return;
        }
        let mut positions = Vec::new();
        for row in rows::of_devices(&[device]) {
            if row.relevance == Relevance::HasValue {
                positions.push(self.position_of(SearchText::of(&row)));
            }
        }
        self.rows_of_device.insert(place, positions);
    }

    fn position_of(&mut self, text: SearchText) -> usize {
        if let Some(position) = self.positions.get(&text) {
            return *position;
        }
        let text = Rc::new(text);
        let position = self.distinct_rows.len();
        self.positions.insert(Rc::clone(&text), position);
        self.distinct_rows.push(DistinctRow {
            text,
            matches: None,
        });
        position
    }

    /// Descriptions do not count, so that zero means that the device lacks what was typed.
    pub fn count(&mut self, search: &Search, place: DevicePlace, device: &Device) -> usize {
        self.prepare(place, device);
        if self.last_search != *search {
            self.last_search = search.clone();
            for row in &mut self.distinct_rows {
                row.matches = None;
            }
        }
        let mut count = 0;
        for position in &self.rows_of_device[&place] {
            let row = &mut self.distinct_rows[*position];
            if *row.matches.get_or_insert_with(|| search.matches(&row.text)) {
                count += 1;
            }
        }
        count
    }
}
