//! A map of fixed size that any thread, and a child after `fork`, can use without a lock.

use core::sync::atomic::{AtomicU64, Ordering};

const VALUE_BITS: u32 = 21;
const VALUE_MASK: u64 = (1 << VALUE_BITS) - 1;
/// How many places a key can have. When all are taken, it pushes another key out.
const PLACES_PER_KEY: usize = 16;

/// A hash, which stands for all that went into it.
#[derive(Clone, Copy)]
pub struct Key(u64);

impl Key {
    pub fn of(numbers: &[u64]) -> Self {
        Self(0).and_numbers(numbers)
    }

    pub fn and_numbers(self, numbers: &[u64]) -> Self {
        numbers.iter().copied().fold(self, Self::and)
    }

    pub fn and_text(self, text: &[u8]) -> Self {
        let bytes = text.iter().copied().map(u64::from);
        bytes.fold(self.and(text.len() as u64), Self::and)
    }

    fn and(self, number: u64) -> Self {
        const GOLDEN_RATIO: u64 = 0x9e37_79b9_7f4a_7c15;
        let product = (self.0 ^ number).wrapping_add(1).wrapping_mul(GOLDEN_RATIO);
        Self(product ^ (product >> 29))
    }

    /// The part that is stored beside a value. It is never zero, which marks a free place.
    fn tag(self) -> u64 {
        (self.0 | 1 << 63) & !VALUE_MASK
    }
}

/// Each word holds a key's tag and a small value, such as an entry's id, so both change at once.
pub struct Table<const SIZE: usize>([AtomicU64; SIZE]);

impl<const SIZE: usize> Table<SIZE> {
    pub const fn new() -> Self {
        Self([const { AtomicU64::new(0) }; SIZE])
    }

    fn places(&self, key: Key) -> impl Iterator<Item = &AtomicU64> {
        let first = key.0 as usize % SIZE;
        (0..PLACES_PER_KEY).map(move |step| &self.0[(first + step) % SIZE])
    }

    pub fn get(&self, key: Key) -> Option<u64> {
        let words = self.places(key).map(|place| place.load(Ordering::Acquire));
        let mut used = words.take_while(|word| *word != 0);
        let word = used.find(|word| word & !VALUE_MASK == key.tag())?;
        Some(word & VALUE_MASK)
    }

    pub fn set(&self, key: Key, value: u64) {
        let is_fit = |place: &&AtomicU64| {
            let word = place.load(Ordering::Relaxed);
            word == 0 || word & !VALUE_MASK == key.tag()
        };
        let place = self.places(key).find(is_fit).or(self.places(key).next());
        if let Some(place) = place.filter(|_| value <= VALUE_MASK) {
            place.store(key.tag() | value, Ordering::Release);
        }
    }
}
