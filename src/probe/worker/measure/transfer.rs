//! Measures how fast data gets from pinned host memory to the device, and back.

use std::time::Duration;

use super::memory::Data;
use super::trials::{Bench, Trial, time_to_finish};
use crate::snapshot::{Failure, FailureKind};

/// More is no faster, and takes long to pin.
const LARGEST_TRANSFER: u64 = 32 << 20;
const ROUND_TRIPS: u32 = 8;
/// The host writes and checks one word in this many. With all, it would take far longer than the transfers.
const MARK_EVERY: usize = 256;

/// In bytes a second.
pub struct Transfers {
    pub upload: f64,
    pub download: f64,
}

/// This overwrites the data.
pub fn measure(bench: &Bench, data: Data) -> Result<Transfers, Failure> {
    let bytes = data.filled.min(LARGEST_TRANSFER);
    let kernels = bench.kernels;
    let words = bench.announced(|| kernels.allocate_pinned(bytes))?;
    // The device's own words do not compress, unlike fresh memory.
    bench.announced(|| kernels.download(&data.buffer, words))?;

    let mut upload = Duration::MAX;
    let mut download = Duration::MAX;
    for trip in 1..=ROUND_TRIPS {
        set_marks(words, trip);
        let send = || time_to_finish(kernels, |kernels| kernels.upload(words, &data.buffer));
        upload = upload.min(bench.announced(send)?);

        set_marks(words, 0);
        let fetch = || time_to_finish(kernels, |kernels| kernels.download(&data.buffer, words));
        download = download.min(bench.announced(fetch)?);
        if !has_marks(words, trip) {
            let detail = "data that came back changed";
            return Err(Failure::new(FailureKind::BadReply, detail));
        }
    }
    let rate = |time| {
        Trial {
            work: bytes as f64,
            time,
        }
        .rate()
    };
    Ok(Transfers {
        upload: rate(upload),
        download: rate(download),
    })
}

/// It differs between any two places and any two trips.
fn mark(place: usize, trip: u32) -> u32 {
    place as u32 * (ROUND_TRIPS + 1) + trip
}

fn set_marks(words: &mut [u32], trip: u32) {
    for (place, word) in words.iter_mut().step_by(MARK_EVERY).enumerate() {
        *word = mark(place, trip);
    }
}

fn has_marks(words: &[u32], trip: u32) -> bool {
    let mut marked = words.iter().step_by(MARK_EVERY).enumerate();
    marked.all(|(place, word)| *word == mark(place, trip))
}
