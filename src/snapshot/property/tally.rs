//! Counts the devices that say yes, no or nothing.

use serde::Serialize;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Tally {
    pub have: usize,
    pub lack: usize,
    pub unknown: usize,
}

impl Tally {
    /// `None` stands for an answer that is not known.
    pub fn add(&mut self, answer: Option<bool>, devices: usize) {
        *self.count_of(answer) += devices;
    }

    pub fn count_of(&mut self, answer: Option<bool>) -> &mut usize {
        match answer {
            Some(true) => &mut self.have,
            Some(false) => &mut self.lack,
            None => &mut self.unknown,
        }
    }

    pub fn devices(self) -> usize {
        self.have + self.lack + self.unknown
    }
}
