//! Takes out of a snapshot whatever tells whose machine it is.
//!
//! Drivers print what they like, so every text in the snapshot is searched, by way of its JSON form.
//! That also covers fields that are added later. The texts are read twice: first to learn names from
//! them, and then to replace those names everywhere.
//!
//! Not every name can be learned. So a folder's name, and a stray line of a pasted report, are kept
//! only if they are made of words that are known to be harmless.

mod addresses;
mod folders;
mod identifiers;
mod names;
mod stray_lines;
#[cfg(test)]
mod tests;
mod texts;
mod vocabulary;

use std::sync::Arc;

use self::folders::FolderNames;
use self::identifiers::Identifiers;
pub use self::names::NameKind;
use self::names::PrivateNames;
use self::texts::TextPlace;
use crate::snapshot::{Snapshot, Subject};

/// Replaces each name in the same way wherever it meets it, in a snapshot or in a message.
#[derive(Default)]
pub struct Redactor {
    names: PrivateNames,
    folders: FolderNames,
    identifiers: Identifiers,
}

pub struct RedactedSnapshot {
    pub snapshot: Snapshot,
    /// Whether the snapshot said who its user and what its host was. If not, a name may be left.
    pub had_names: bool,
    /// How many lines of a pasted report were left out.
    pub dropped_lines: usize,
}

impl Redactor {
    /// Adds a name or a home folder that the snapshot itself may not record.
    pub fn learn(&mut self, kind: NameKind, name: &str) {
        self.names.add(kind, name);
    }

    pub fn redact_snapshot(&mut self, snapshot: &Snapshot) -> RedactedSnapshot {
        let host = snapshot.host.clone().unwrap_or_default();
        let had_names = host.user.is_some() && host.name.is_some();
        for (kind, name) in [
            (NameKind::User, host.user),
            (NameKind::Host, host.name),
            (NameKind::Home, host.home),
        ] {
            self.learn(kind, &name.unwrap_or_default());
        }

        let mut json = serde_json::to_value(without_what_cannot_be_judged(snapshot))
            .expect("a snapshot's keys are all strings");
        texts::visit(&mut json, &mut |place, text| self.learn_from(place, text));
        if !had_names {
            texts::visit(&mut json, &mut |place, text| {
                self.suspect_folders_in(place, text)
            });
        }
        texts::visit(&mut json, &mut |place, text| {
            *text = self.replace_in(place, text)
        });
        let mut snapshot: Snapshot =
            serde_json::from_value(json).expect("only free text has changed");

        if let Some(host) = &mut snapshot.host {
            host.name = None;
            host.user = None;
            host.home = None;
        }
        let dropped_lines = stray_lines::drop_or_mask(&mut snapshot);
        RedactedSnapshot {
            snapshot,
            had_names,
            dropped_lines,
        }
    }

    /// Redacts text from outside the snapshot. Text that is redacted already stays as it is.
    pub fn redact_text(&mut self, text: &str) -> String {
        self.replace_in(TextPlace::MESSAGE, text)
    }

    fn learn_from(&mut self, place: TextPlace, text: &str) {
        if let Some(kind) = NameKind::of_key(place.key) {
            self.names.add(kind, text);
        }
        self.names.learn_from(text);
        self.names.learn_product(place.key, text);
        self.identifiers.learn_from(place.key, text);
    }

    /// Any unknown folder may be named after the user, whose name may then stand elsewhere too.
    fn suspect_folders_in(&mut self, place: TextPlace, text: &str) {
        let text = self.names.replace_in(text, place);
        for (folder, stand_in) in self.folders.unknown_in(&text, place) {
            self.names.add_guess(&folder, stand_in);
        }
    }

    fn replace_in(&mut self, place: TextPlace, text: &str) -> String {
        if let Some(kind) = NameKind::of_key(place.key) {
            return kind.stand_in().to_owned();
        }
        let text = self.identifiers.replace_in(place.key, text);
        let text = addresses::replace_in(place.key, &text);
        let text = self.names.replace_in(&text, place);
        self.folders.replace_in(&text, place, &self.names)
    }
}

/// There is no telling what the answer to a query from a later catalog gives away, or the name of
/// a program that was using a device.
fn without_what_cannot_be_judged(snapshot: &Snapshot) -> Snapshot {
    let mut snapshot = snapshot.clone();
    for platform in &mut snapshot.platforms {
        keep_known(platform);
        for device in platform.devices.iter_mut().map(Arc::make_mut) {
            keep_known(device);
            if let Some(sensors) = &mut device.sensors {
                sensors.processes = None;
            }
        }
    }
    snapshot
}

/// `only` passes over the keys that the catalog does not know.
fn keep_known(subject: &mut Subject) {
    subject.attributes = subject.attributes.only(|_| true);
    subject.failures = subject.failures.only(|_| true);
    subject.cut_short = subject.cut_short.only(|_| true);
    let unadvertised = &mut subject.unadvertised;
    unadvertised.attributes = unadvertised.attributes.only(|_| true);
    unadvertised.failures = unadvertised.failures.only(|_| true);
}
