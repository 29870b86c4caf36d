//! The order in which the table lists a sheet's rows, under which headings, and which of them are
//! folded into a [`Digest`].

mod digest;
mod folds;
mod purposes;
mod section;
mod summary;

use std::collections::HashSet;
use std::sync::Arc;

pub use self::digest::{Digest, Parts};
pub use self::section::Section;
use super::row_kinds;
use crate::document::rows::{AttributeRow, Cell, RowKey};

/// One row of the table.
#[derive(Clone)]
pub struct Entry {
    pub section: Section,
    pub heading: Arc<str>,
    /// The sheet's row that it shows. For a digest, that is the one by which `t` sorts.
    pub row: usize,
    pub role: Role,
}

#[derive(Clone)]
pub enum Role {
    /// A row in its own section.
    Plain,
    /// A row for which a digest stands, unless the user asks for all rows.
    Folded,
    /// A row that the Summary of several devices repeats, under this short label.
    Repeated(&'static str),
    /// A query that a digest of the Summary comes from, which is listed with the `CL_` names.
    Source,
    /// The sheet's row for each of the digest's parts. A sheet can lack a row for an extension.
    Digest(&'static Digest, Vec<Option<usize>>),
}

impl Entry {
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

/// Which Summary a table has.
#[derive(Clone, Copy, PartialEq)]
pub enum Summary {
    None,
    OfOne,
    OfSeveral,
}

pub fn of(rows: &[AttributeRow], summary: Summary) -> Vec<Entry> {
    let mut entries = match summary {
        Summary::None => Vec::new(),
        Summary::OfOne => summary_of_one(rows),
        Summary::OfSeveral => summary_of_several(rows),
    };
    entries.extend(sections(rows));
    // The sort is stable, so the order within each section stays.
    entries.sort_by_key(|entry| entry.section);
    entries
}

fn find(rows: &[AttributeRow], name: &str) -> Option<usize> {
    let key = row_kinds::named(name);
    rows.iter().position(|row| row.key == key)
}

/// The digest's entry, unless the sheet has none of its parts.
fn digest_entry(
    digest: &'static Digest,
    section: Section,
    heading: &Arc<str>,
    rows: &[AttributeRow],
) -> Option<Entry> {
    let parts: Vec<_> = digest.parts.iter().map(|name| find(rows, name)).collect();
    let mut present = parts.iter().flatten().copied();
    // A fold may get its value from any part. A flag that says that there is none is no value.
    let is_value = |cell: &Cell| cell.has_value() && cell.yes_or_no() != Some(false);
    let leads = |row: &usize| section == Section::Summary || rows[*row].cells.iter().any(is_value);
    let row = present.clone().find(leads).or(present.next())?;
    Some(Entry {
        section,
        heading: Arc::clone(heading),
        row,
        role: Role::Digest(digest, parts),
    })
}

fn summary_of_one(rows: &[AttributeRow]) -> Vec<Entry> {
    let mut entries = Vec::new();
    for (heading, digests) in &summary::OF_ONE {
        let heading = Arc::from(*heading);
        for digest in *digests {
            entries.extend(digest_entry(digest, Section::Summary, &heading, rows));
            let queries = match digest.queries {
                [] => digest.parts,
                queries => queries,
            };
            for row in queries.iter().filter_map(|name| find(rows, name)) {
                entries.push(Entry {
                    section: Section::Summary,
                    heading: Arc::clone(&heading),
                    row,
                    role: Role::Source,
                });
            }
        }
    }
    entries
}

/// It needs no heading, since the heads of the columns stand above it.
fn summary_of_several(rows: &[AttributeRow]) -> Vec<Entry> {
    let deviations = rows.iter().position(|row| row.key == RowKey::Deviations);
    let mut labelled = vec![("Differs in", deviations)];
    labelled.extend(summary::OF_SEVERAL.map(|(label, name)| (label, find(rows, name))));
    let entry = |(label, row): (&'static str, Option<usize>)| {
        Some(Entry {
            section: Section::Summary,
            heading: Arc::default(),
            row: row?,
            role: Role::Repeated(label),
        })
    };
    labelled.into_iter().filter_map(entry).collect()
}

/// Every row in its own section, with each fold before the first of its parts.
fn sections(rows: &[AttributeRow]) -> Vec<Entry> {
    let mut ranked: Vec<(usize, Entry)> = Vec::with_capacity(rows.len());
    for (index, row) in rows.iter().enumerate() {
        if row.key != RowKey::Deviations {
            let previous = ranked.last().map(|(_, entry)| entry);
            ranked.push(plain_entry(index, row, previous));
        }
    }
    ranked.sort_by_key(|(rank, entry)| (entry.section, *rank));
    let mut entries: Vec<Entry> = ranked.into_iter().map(|(_, entry)| entry).collect();
    for digest in &folds::FOLDS {
        add_fold(digest, &mut entries, rows);
    }
    entries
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
    // What is worked out for the Summary alone is listed only by a search.
    let role = if row.is_summary() {
        Role::Folded
    } else {
        Role::Plain
    };
    let entry = Entry {
        section,
        heading,
        row: index,
        role,
    };
    (rank, entry)
}

fn add_fold(digest: &'static Digest, entries: &mut Vec<Entry>, rows: &[AttributeRow]) {
    let parts: HashSet<usize> = digest
        .parts
        .iter()
        .filter_map(|name| find(rows, name))
        .collect();
    let is_part = |entry: &Entry| matches!(entry.role, Role::Plain) && parts.contains(&entry.row);
    let Some(position) = entries.iter().position(is_part) else {
        return;
    };
    let Entry {
        section, heading, ..
    } = &entries[position];
    let Some(fold) = digest_entry(digest, *section, heading, rows) else {
        return;
    };
    for entry in entries.iter_mut().filter(|entry| is_part(entry)) {
        entry.role = Role::Folded;
    }
    entries.insert(position, fold);
}
