//! The image formats that all devices of an inventory support.

use std::collections::HashSet;

use super::inventory::Inventory;
use crate::snapshot::ImageFormats;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct CommonFormats {
    /// The formats of all devices whose formats are known. It is absent if there is no such device.
    pub lists: Option<Vec<ImageFormats>>,
    /// How many devices may support images and did not have their formats listed.
    pub unknown: usize,
}

impl CommonFormats {
    pub(super) fn of(inventory: &Inventory) -> Self {
        let mut common = Self::default();
        let mut already_applied = HashSet::new();
        for number in 0..inventory.len() {
            match inventory.images(number).known_lists() {
                // The inventory stores equal lists once, so an address identifies them.
                Some(lists) => {
                    if already_applied.insert(std::ptr::from_ref(lists)) {
                        common.keep_only(lists);
                    }
                }
                None => common.unknown += 1,
            }
        }
        common
    }

    fn keep_only(&mut self, supported: &[ImageFormats]) {
        let lists = self.lists.get_or_insert_with(|| supported.to_vec());
        for list in lists.iter_mut() {
            let other = ImageFormats::find(supported, &list.image_type, &list.access);
            for (order, data_types) in &mut list.formats {
                let other_types = other.and_then(|formats| formats.get(order));
                let other_types: HashSet<_> = other_types.into_iter().flatten().collect();
                data_types.retain(|data_type| other_types.contains(data_type));
            }
            list.formats.retain(|_, data_types| !data_types.is_empty());
        }
        lists.retain(|list| !list.formats.is_empty());
    }
}
