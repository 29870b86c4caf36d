//! Stores each distinct value once. The nodes of a fleet repeat nearly all of their values.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::Arc;

/// The position of a value in its [`Pool`]. It is small because every device has hundreds.
pub type PoolIndex = u32;

#[derive(Clone, Debug)]
pub struct Pool<T> {
    values: Vec<Arc<T>>,
    indexes: HashMap<Arc<T>, PoolIndex>,
    /// How often each value was added.
    counts: Vec<usize>,
}

impl<T> Default for Pool<T> {
    fn default() -> Self {
        Self {
            values: Vec::new(),
            indexes: HashMap::new(),
            counts: Vec::new(),
        }
    }
}

impl<T: Clone + Eq + Hash> Pool<T> {
    /// Copies the value only if it is new.
    pub fn add(&mut self, value: &T) -> PoolIndex {
        if let Some(&index) = self.indexes.get(value) {
            self.counts[index as usize] += 1;
            return index;
        }
        let index = PoolIndex::try_from(self.values.len()).expect("memory ends before 2^32 values");
        let shared = Arc::new(value.clone());
        self.values.push(Arc::clone(&shared));
        self.indexes.insert(shared, index);
        self.counts.push(1);
        index
    }

    pub fn get(&self, index: PoolIndex) -> &T {
        &self.values[index as usize]
    }

    /// Each distinct value with how often it was added, in the order of their indexes.
    pub fn counted(&self) -> impl Iterator<Item = (&T, usize)> {
        self.values
            .iter()
            .map(Arc::as_ref)
            .zip(self.counts.iter().copied())
    }
}
