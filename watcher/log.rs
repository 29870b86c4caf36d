//! Writes to the log, whose layout is in [`format`](crate::format).

use core::ptr;
use core::sync::atomic::{AtomicPtr, AtomicU64, Ordering};

use crate::connection::LogMemory;
use crate::format::{Kind, entry, header};
use crate::system;
use crate::table::{Key, Table};

static MEMORY: AtomicPtr<LogMemory> = AtomicPtr::new(ptr::null_mut());
/// The id of this executable's first entry.
static EXECUTABLE: AtomicU64 = AtomicU64::new(0);
/// The ids of the entries that this process has made, or has inherited.
static ENTRIES: Table<16384> = Table::new();

pub fn begin(memory: &'static LogMemory, executable: &[u8]) {
    MEMORY.store(ptr::from_ref(memory).cast_mut(), Ordering::Release);
    let id = tally(Kind::Started, &[], &[executable]);
    EXECUTABLE.store(id.unwrap_or_default(), Ordering::Relaxed);
}

fn memory() -> Option<&'static LogMemory> {
    // SAFETY: the pointer is null, or was made from a reference that lives for ever.
    let memory = unsafe { MEMORY.load(Ordering::Acquire).as_ref() }?;
    (memory[header::IS_CLOSED].load(Ordering::Relaxed) == 0).then_some(memory)
}

pub fn is_open() -> bool {
    memory().is_some()
}

/// Counts an event, and gives the id of its entry.
pub fn tally(kind: Kind, numbers: &[u64], texts: &[&[u8]]) -> Option<u64> {
    let key = texts.iter().copied().fold(Key::of(numbers), Key::and_text);
    tally_as(key, kind, numbers, texts)
}

/// As [`tally`], where events with one key count as the same. The first one's details are kept.
pub fn tally_as(key: Key, kind: Kind, numbers: &[u64], texts: &[&[u8]]) -> Option<u64> {
    let memory = memory()?;
    let key = key.and_numbers(&[kind.to_word()]);
    let id = match ENTRIES.get(key) {
        Some(id) => id,
        None => {
            let id = append(memory, kind, numbers, texts)?;
            ENTRIES.set(key, id);
            id
        }
    };
    let words = memory
        .get(id as usize..)?
        .first_chunk::<{ entry::WORDS }>()?;
    let tick = memory[header::CLOCK].fetch_add(1, Ordering::Relaxed);
    words[entry::TICK].store(tick, Ordering::Relaxed);
    words[entry::COUNT].fetch_add(1, Ordering::Relaxed);
    Some(id)
}

fn append(memory: &LogMemory, kind: Kind, numbers: &[u64], texts: &[&[u8]]) -> Option<u64> {
    let text_bytes: usize = texts.iter().map(|text| text.len() + 1).sum();
    let size = entry::WORDS + numbers.len() + text_bytes.div_ceil(8);
    let used = memory[header::USED].fetch_add(size as u64, Ordering::Relaxed);
    let id = header::WORDS.checked_add(used as usize)?;
    let words = memory.get(id..)?.get(..size)?;
    let (head, body) = words.split_first_chunk::<{ entry::WORDS }>()?;

    let put = |place: &AtomicU64, word| place.store(word, Ordering::Release);
    put(&head[entry::SIZE], size as u64);
    put(&head[entry::EXECUTABLE], EXECUTABLE.load(Ordering::Relaxed));
    put(&head[entry::PROCESS_ID], system::getpid() as u64);
    put(&head[entry::NUMBER_COUNT], numbers.len() as u64);

    let mut numbers = numbers.iter().copied();
    let mut bytes = texts.iter().flat_map(|text| text.iter().chain(&[0]));
    let mut next_of_text = || u64::from_ne_bytes([(); 8].map(|()| *bytes.next().unwrap_or(&0)));
    for place in body {
        put(place, numbers.next().unwrap_or_else(&mut next_of_text));
    }
    put(&head[entry::KIND], kind.to_word());
    Some(id as u64)
}
