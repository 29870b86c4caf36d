//! Reads the entries of the log. Any program can have written anything there.

use super::format::{Kind, LOG_WORDS, UNKNOWN, entry, header};
use crate::doctor::program::examine::credentials::Credentials;

/// No sum of such counts overflows, and no program gets that far.
const LARGEST_COUNT: u64 = 1 << 40;

/// The logs of all of a program's users, one after the other.
#[derive(Default)]
pub struct WatcherLog {
    entries: Vec<Entry>,
    pub(super) users: Vec<(u32, Option<Credentials>)>,
    pub(super) is_cut_short: bool,
}

/// An entry, by its user and its position in that user's log.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct EntryId {
    pub user: usize,
    position: u64,
}

/// When something last happened. A program is taken to go from one user to the next.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Moment {
    user: usize,
    tick: u64,
}

pub struct Entry {
    pub id: EntryId,
    pub kind: Kind,
    pub executable: EntryId,
    pub process_id: u32,
    pub count: u64,
    pub last: Moment,
    numbers: Vec<u64>,
    texts: Vec<String>,
}

impl WatcherLog {
    pub(super) fn add(&mut self, words: &[u64], user_id: u32, credentials: Option<Credentials>) {
        let user = self.users.len();
        self.users.push((user_id, credentials));
        let used = words.get(header::USED).copied().unwrap_or_default();
        self.is_cut_short |= used > (LOG_WORDS - header::WORDS) as u64;

        let mut position = header::WORDS;
        while let Some(&size) = words.get(position + entry::SIZE) {
            // A process that was killed may have taken room, and written nothing there.
            let size = size.clamp(1, LOG_WORDS as u64) as usize;
            let id = EntryId {
                user,
                position: position as u64,
            };
            let own_words = words.get(position..position + size);
            self.entries
                .extend(own_words.and_then(|words| Entry::read(id, words)));
            position += size;
        }
    }

    /// In the order in which they first happened.
    pub(super) fn of_kind(&self, kind: Kind) -> impl DoubleEndedIterator<Item = &Entry> {
        self.entries.iter().filter(move |entry| entry.kind == kind)
    }

    pub(super) fn entry(&self, id: EntryId) -> Option<&Entry> {
        let position = self.entries.binary_search_by_key(&id, |entry| entry.id);
        self.entries.get(position.ok()?)
    }

    /// The processes that were seen to call OpenCL.
    pub fn callers(&self) -> Vec<u32> {
        let calls = self.of_kind(Kind::Began);
        let mut callers: Vec<_> = calls.map(|entry| entry.process_id).collect();
        callers.sort_unstable();
        callers.dedup();
        callers
    }
}

impl Entry {
    fn read(id: EntryId, words: &[u64]) -> Option<Self> {
        let (head, body) = words.split_first_chunk::<{ entry::WORDS }>()?;
        let (numbers, rest) = body.split_at_checked(head[entry::NUMBER_COUNT] as usize)?;
        let bytes: Vec<u8> = rest.iter().flat_map(|word| word.to_ne_bytes()).collect();
        let texts = String::from_utf8_lossy(&bytes);
        Some(Self {
            id,
            kind: Kind::from_word(head[entry::KIND])?,
            executable: EntryId {
                position: head[entry::EXECUTABLE],
                ..id
            },
            process_id: head[entry::PROCESS_ID] as u32,
            count: head[entry::COUNT].min(LARGEST_COUNT),
            last: Moment {
                user: id.user,
                tick: head[entry::TICK],
            },
            numbers: numbers.to_vec(),
            texts: texts
                .trim_end_matches('\0')
                .split('\0')
                .map(String::from)
                .collect(),
        })
    }

    pub fn number(&self, position: usize) -> Option<u64> {
        let number = self.numbers.get(position).copied();
        number.filter(|number| *number != UNKNOWN)
    }

    /// The entry whose id is the number at this position.
    pub fn reference(&self, position: usize) -> Option<EntryId> {
        Some(EntryId {
            position: self.number(position)?,
            ..self.id
        })
    }

    pub fn text(&self, position: usize) -> &str {
        self.texts.get(position).map_or("", String::as_str)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::snapshot::Snapshot;

    #[test]
    fn an_entry_that_was_never_finished_hides_no_later_one() {
        let text = u64::from_ne_bytes(*b"app\0\0\0\0\0");
        let started = [8, Kind::Started.to_word(), 0, 7, 1, 0, 0, text];
        let unfinished = [8, 0, 0, 7, 0, 0, 0, text];
        let words = [&[21, 0, 0][..], &[0; 5], &unfinished, &started].concat();
        let mut log = WatcherLog::default();
        log.add(&words, 0, None);
        let names: Vec<_> = log.entries.iter().map(|entry| entry.text(0)).collect();
        assert_eq!(names, ["app"]);
    }

    proptest! {
        #[test]
        fn a_log_that_the_program_has_scribbled_over_is_read_without_a_panic(
            words in prop::collection::vec(prop_oneof![8 => 0..24_u64, 1 => any::<u64>()], 0..400)
        ) {
            let mut log = WatcherLog::default();
            log.add(&words, 0, None);
            prop_assert!(log.entries.len() <= words.len() / entry::WORDS);
            log.usage(&Snapshot::default());
            log.principal();
            log.attempts();
        }
    }
}
