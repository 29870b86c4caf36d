//! The order in which the table lists a sheet's rows, under which headings, and which of them are
//! folded into a [`Digest`].

mod digest;
mod folds;
mod purposes;
mod section;
pub mod speed;
mod summary;

use std::collections::HashMap;
use std::sync::{Arc, LazyLock};

pub use self::digest::{Digest, Parts};
pub use self::section::Section;
use crate::document::rows::{AttributeRow, Cell, RowKey};
use crate::snapshot::Property;
use crate::snapshot::property::{Basis, Derived, derived};

/// One row of the table.
#[derive(Clone)]
pub struct Entry {
    pub section: Section,
    pub heading: Arc<str>,
    /// The sheet's row that it shows. For a digest, that is the one by which `t` sorts.
    pub row: usize,
    pub role: Role,
    /// It stands for the row's own label where the heading says the rest, or columns need the room.
    pub short_label: Option<&'static str>,
}

#[derive(Clone)]
pub enum Role {
    /// A row in its own section.
    Plain,
    /// A row for which a digest stands, unless the user asks for all rows.
    Folded,
    /// A row that the Summary of several devices repeats.
    Repeated,
    /// The bandwidth by the size of the data.
    Chart,
    /// What to know before trusting the measured figures.
    Remarks,
    /// A query that a digest of the Summary comes from, which is listed with the `CL_` names.
    Source,
    /// The sheet's row for each of the digest's parts. A sheet can lack a row for an extension.
    Digest(&'static Digest, Vec<Option<usize>>),
}

impl Entry {
    fn new(section: Section, heading: &Arc<str>, row: usize, role: Role) -> Self {
        Self {
            section,
            heading: Arc::clone(heading),
            row,
            role,
            short_label: None,
        }
    }

    fn labelled(self, label: &'static str) -> Self {
        Self {
            short_label: Some(label),
            ..self
        }
    }

    /// The sheet's rows that it speaks for.
    pub fn rows(&self) -> impl Iterator<Item = usize> {
        let parts = match &self.role {
            Role::Digest(_, parts) => parts.as_slice(),
            _ => &[],
        };
        let others = parts.iter().flatten().copied();
        let others = others.filter(|row| *row != self.row);
        std::iter::once(self.row).chain(others)
    }
}

/// Each name in the tables of this folder with its property, so that no key has to look one up.
static NAMED: LazyLock<HashMap<&str, Property>> = LazyLock::new(|| {
    let of_summary = summary::OF_ONE.iter().flat_map(|(_, digests)| *digests);
    let mut names: Vec<&str> = Vec::new();
    for digest in of_summary.chain(&folds::FOLDS) {
        names.extend(digest.parts);
    }
    let of_speed = speed::SECTION.iter().flat_map(|(_, rows)| *rows);
    names.extend(of_speed.chain(&summary::OF_SEVERAL).map(|(_, name)| name));
    let property =
        |name| Property::named(name).expect("every test of the explorer resolves these names");
    names
        .into_iter()
        .map(|name| (name, property(name)))
        .collect()
});

/// The derived properties that a device's sheet needs, beyond those that its sections have anyway.
pub fn needed_beside_sections() -> impl Iterator<Item = &'static Derived> {
    derived::all()
        .filter(|derived| derived.basis != Basis::Machine && !derived.has_place_in_sections())
}

/// The entries for a sheet with this many columns of devices.
pub fn of(rows: &[AttributeRow], columns: usize) -> Vec<Entry> {
    let outliner = Outliner::new(rows);
    let mut entries = match columns {
        0 => Vec::new(),
        1 => outliner.summary_of_one(),
        _ => outliner.summary_of_several(),
    };
    entries.extend(outliner.speed_section());
    entries.extend(outliner.other_sections());
    // The sort is stable, so the order within each section stays.
    entries.sort_by_key(|entry| entry.section);
    entries
}

struct Outliner<'a> {
    rows: &'a [AttributeRow],
    positions: HashMap<&'a Property, usize>,
}

impl<'a> Outliner<'a> {
    fn new(rows: &'a [AttributeRow]) -> Self {
        let numbered = rows.iter().enumerate();
        let positions = numbered.filter_map(|(index, row)| Some((row.key.property()?, index)));
        Self {
            rows,
            positions: positions.collect(),
        }
    }

    fn find(&self, name: &str) -> Option<usize> {
        self.positions.get(&NAMED[name]).copied()
    }

    /// The digest's entry, unless the sheet has none of its parts.
    fn digest(
        &self,
        digest: &'static Digest,
        section: Section,
        heading: &Arc<str>,
    ) -> Option<Entry> {
        let parts: Vec<_> = digest.parts.iter().map(|name| self.find(name)).collect();
        let mut present = parts.iter().flatten().copied();
        // A fold may get its value from any part. A flag that says that there is none is no value.
        let is_value = |cell: &Cell| cell.has_value() && cell.yes_or_no() != Some(false);
        let leads =
            |row: &usize| section == Section::Summary || self.rows[*row].cells.iter().any(is_value);
        let row = present.clone().find(leads).or(present.next())?;
        Some(Entry::new(
            section,
            heading,
            row,
            Role::Digest(digest, parts),
        ))
    }

    fn summary_of_one(&self) -> Vec<Entry> {
        let mut entries = Vec::new();
        for (heading, digests) in &summary::OF_ONE {
            let heading = Arc::from(*heading);
            for digest in *digests {
                entries.extend(self.digest(digest, Section::Summary, &heading));
                for row in self.sources_of(digest) {
                    entries.push(Entry::new(Section::Summary, &heading, row, Role::Source));
                }
            }
        }
        entries
    }

    /// The rows of the queries and the extensions that a digest comes from.
    fn sources_of(&self, digest: &Digest) -> Vec<usize> {
        let mut rows = Vec::new();
        for part in digest.parts.iter().map(|name| &NAMED[name]) {
            let mut sources = match part {
                Property::Derived(derived) => derived.sources().collect(),
                _ => Vec::new(),
            };
            if sources.is_empty() {
                sources.push(part.clone());
            }
            for row in sources
                .iter()
                .filter_map(|source| self.positions.get(source))
            {
                if !rows.contains(row) {
                    rows.push(*row);
                }
            }
        }
        rows
    }

    fn summary_of_several(&self) -> Vec<Entry> {
        let deviations = self
            .rows
            .iter()
            .position(|row| row.key == RowKey::Deviations);
        let mut labelled = vec![("Differs in", deviations)];
        labelled.extend(summary::OF_SEVERAL.map(|(label, name)| (label, self.find(name))));
        // At the top of the table, the heads of the columns are heading enough.
        let follows_builds = self.rows.first().is_some_and(AttributeRow::is_about_build);
        let heading = Arc::from(if follows_builds {
            Section::Summary.name()
        } else {
            ""
        });
        let entry = |(label, row)| {
            Some(Entry::new(Section::Summary, &heading, row?, Role::Repeated).labelled(label))
        };
        labelled.into_iter().filter_map(entry).collect()
    }

    fn speed_section(&self) -> Vec<Entry> {
        let mut entries = Vec::new();
        let remarks = |row| {
            Entry::new(Section::Speed, &speed::SPEED.into(), row, Role::Remarks)
                .labelled("Take care")
        };
        entries.extend(self.find("fp32-speed").map(remarks));
        for (heading, rows) in &speed::SECTION {
            let heading = Arc::from(*heading);
            for (label, name) in *rows {
                let entry =
                    |row| Entry::new(Section::Speed, &heading, row, Role::Plain).labelled(label);
                entries.extend(self.find(name).map(entry));
            }
        }
        let chart = |row| {
            Entry::new(Section::Speed, &speed::BY_SIZE.into(), row, Role::Chart).labelled("Read")
        };
        entries.extend(self.find("memory-bandwidth").map(chart));
        entries
    }

    /// Every other row in its own section, with each fold before the first of its parts.
    fn other_sections(&self) -> Vec<Entry> {
        let of_speed: Vec<usize> = self.speed_section().iter().map(|entry| entry.row).collect();
        let mut ranked: Vec<(usize, Entry)> = Vec::with_capacity(self.rows.len());
        for (index, row) in self.rows.iter().enumerate() {
            if row.key != RowKey::Deviations && !of_speed.contains(&index) {
                let previous = ranked.last().map(|(_, entry)| entry);
                ranked.push(plain_entry(index, row, previous));
            }
        }
        ranked.sort_by_key(|(rank, entry)| (entry.section, *rank));
        let mut entries: Vec<Entry> = ranked.into_iter().map(|(_, entry)| entry).collect();
        for digest in &folds::FOLDS {
            self.add_fold(digest, &mut entries);
        }
        entries
    }

    fn add_fold(&self, digest: &'static Digest, entries: &mut Vec<Entry>) {
        let parts: Vec<usize> = digest
            .parts
            .iter()
            .filter_map(|name| self.find(name))
            .collect();
        let is_part =
            |entry: &Entry| matches!(entry.role, Role::Plain) && parts.contains(&entry.row);
        let Some(position) = entries.iter().position(is_part) else {
            return;
        };
        let fold = self.digest(
            digest,
            entries[position].section,
            &entries[position].heading,
        );
        for entry in entries.iter_mut().filter(|entry| is_part(entry)) {
            entry.role = Role::Folded;
        }
        entries.splice(position..position, fold);
    }
}

/// Also gives the rank of its heading within its section.
fn plain_entry(index: usize, row: &AttributeRow, previous: Option<&Entry>) -> (usize, Entry) {
    let (section, mut rank) = Section::of(&row.section);
    let mut heading = row.section.title();
    if section == Section::Extensions
        && let Some(extension) = row.key.capability()
    {
        let purpose = purposes::of(extension);
        rank += 1 + purpose;
        heading = purposes::PURPOSES[purpose];
    }
    let heading = match previous {
        Some(previous) if *previous.heading == *heading => Arc::clone(&previous.heading),
        _ => heading.into(),
    };
    // What is worked out for the Summary alone is listed by itself only in a search.
    let role = if row.is_summary() {
        Role::Folded
    } else {
        Role::Plain
    };
    (rank, Entry::new(section, &heading, index, role))
}
