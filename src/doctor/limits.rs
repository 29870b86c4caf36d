//! Rules check the lists of a snapshot against each other, and repeat its texts. These limits keep that quick.

use serde::Serialize;
use serde_json::Value as Json;

use crate::snapshot::Snapshot;

const TEXT_LIMIT: usize = 16 << 10;
const LIST_LIMIT: usize = 1024;
/// A trial lists devices, of which a snapshot may have this many.
const TRIAL_LIST_LIMIT: usize = 4096;

#[derive(Debug, PartialEq, thiserror::Error)]
#[error("the record of {part} has {what} of more than {limit} {unit}, which is the limit")]
pub struct TooLarge {
    part: &'static str,
    what: &'static str,
    limit: usize,
    unit: &'static str,
}

/// Platforms and devices need no limit here: readers limit their number, and no rule repeats a long text of theirs.
pub fn check(snapshot: &Snapshot) -> Result<(), TooLarge> {
    check_part("the loader", &snapshot.loader, LIST_LIMIT)?;
    check_part("the host", &snapshot.host, LIST_LIMIT)?;
    snapshot
        .drivers
        .iter()
        .try_for_each(|driver| check_part("a driver", driver, LIST_LIMIT))?;
    snapshot
        .trials
        .iter()
        .try_for_each(|trial| check_part("a trial", trial, TRIAL_LIST_LIMIT))
}

fn check_part(part: &'static str, record: &impl Serialize, limit: usize) -> Result<(), TooLarge> {
    let mut unseen = vec![serde_json::to_value(record).expect("maps have string keys")];
    while let Some(value) = unseen.pop() {
        match value {
            Json::String(text) if text.len() > TEXT_LIMIT => {
                return Err(TooLarge {
                    part,
                    what: "a text",
                    limit: TEXT_LIMIT,
                    unit: "bytes",
                });
            }
            Json::Array(items) if items.len() > limit => {
                return Err(TooLarge {
                    part,
                    what: "a list",
                    limit,
                    unit: "items",
                });
            }
            Json::Array(items) => unseen.extend(items),
            Json::Object(fields) => unseen.extend(fields.into_iter().map(|(_, value)| value)),
            _ => {}
        }
    }
    Ok(())
}
