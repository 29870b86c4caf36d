//! Differences in words.

use crate::analysis::diff::{Change, Difference, Entry, Outcome, Party, Side};
use crate::catalog::QueryId;
use crate::present::table::images::{describe_format, describe_uses};
use crate::present::values::{NOT_SUPPORTED, View, failed};
use crate::present::{Block, Span, Text, Tone, count};

/// The odd machines are all named. The others are in the JSON.
const NAMED_IN_LARGEST_GROUP: usize = 5;

/// `names` head the two columns.
pub fn document(entries: &[Entry], names: [&str; 2], view: View) -> Vec<Block> {
    let mut blocks = Vec::new();
    for Entry { kind, outcome } in entries {
        let (tone, sign, party, side) = match outcome {
            Outcome::Removed(party) => (Tone::Bad, "-", party, names[0]),
            Outcome::Added(party) => (Tone::Good, "+", party, names[1]),
            Outcome::Changed { .. } => continue,
        };
        let slot = party
            .pci_address
            .as_ref()
            .map(|address| format!(" at {address}"))
            .unwrap_or_default();
        blocks.push(Block::item(
            tone,
            sign,
            format!("{kind} {}{slot}: only in {side}", title(party)),
        ));
    }
    for Entry { kind, outcome } in entries {
        let Outcome::Changed { old, new, changes } = outcome else {
            continue;
        };
        let renamed = if title(old) == title(new) {
            String::new()
        } else {
            format!(" → {}", title(new))
        };
        blocks.push(Block::heading(format!("{kind} {}{renamed}", title(old))));
        let heads = ["Attribute", names[0], names[1]].map(Text::from).to_vec();
        blocks.push(Block::Table(
            heads,
            changes
                .iter()
                .flat_map(|change| rows(change, view))
                .collect(),
        ));
    }
    blocks
}

pub fn fleet_totals(machines: usize, groups: usize) -> String {
    match groups {
        1 if machines > 1 => format!("All {machines} machines agree."),
        _ => format!(
            "{} in {}.",
            count(machines, "machine"),
            count(groups, "group")
        ),
    }
}

/// One group of a fleet. The first is the largest, which the others are compared with.
pub fn group(position: usize, members: &[String], entries: &[Entry], view: View) -> Vec<Block> {
    let mut title = format!(
        "Group {}: {}",
        position + 1,
        count(members.len(), "machine")
    );
    let mut names = members.join(", ");
    if position == 0 {
        title += ", the reference";
        if members.len() > NAMED_IN_LARGEST_GROUP {
            let more = members.len() - NAMED_IN_LARGEST_GROUP;
            names = format!(
                "{} and {more} more",
                members[..NAMED_IN_LARGEST_GROUP].join(", ")
            );
        }
    }
    let remark = (position > 0 && entries.is_empty())
        .then_some("What these recorded fits more than one group.");
    let own_name = format!("group {}", position + 1);
    let head = [Block::title(title), Block::paragraph(names)]
        .into_iter()
        .chain(remark.map(Block::paragraph));
    head.chain(document(entries, ["group 1", &own_name], view))
        .collect()
}

fn title(party: &Party) -> String {
    let parts = [
        party.index.as_deref(),
        Some(party.name.as_deref().unwrap_or("(no name)")),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(" ")
}

fn rows(change: &Change, view: View) -> Vec<Vec<Span>> {
    match change {
        Change::Query {
            name: id,
            difference: Difference::Value { old, new },
        } => {
            let mut cells = [old, new].map(|it| side(*id, it, view));
            // Rounding must not hide the difference.
            if cells[0] == cells[1] {
                cells = [old, new].map(|it| {
                    side(
                        *id,
                        it,
                        View {
                            exact_sizes: true,
                            ..view
                        },
                    )
                });
            }
            vec![
                std::iter::once(Tone::Plain.of(view.label(*id)))
                    .chain(cells)
                    .collect(),
            ]
        }
        Change::Query {
            name: id,
            difference: Difference::Set { added, removed },
        } => {
            let words = |items: &[String]| {
                items
                    .iter()
                    .map(|item| view.constant(*id, item).to_owned())
                    .collect()
            };
            set_rows(view.label(*id), words(removed), words(added))
        }
        Change::ImageFormats {
            uses,
            added,
            removed,
        } => {
            let uses: Vec<_> = uses
                .iter()
                .map(|(image_type, access)| (image_type.as_str(), access.as_str()))
                .collect();
            let words = |formats: &[String]| {
                let named: Vec<_> = formats
                    .iter()
                    .map(|it| {
                        if view.api {
                            it.clone()
                        } else {
                            describe_format(it)
                        }
                    })
                    .collect();
                Vec::from_iter((!named.is_empty()).then(|| named.join(", ")))
            };
            set_rows(
                &format!("Image formats: {}", describe_uses(&uses)),
                words(removed),
                words(added),
            )
        }
    }
}

/// What went and what came both stand under the new side.
fn set_rows(label: &str, removed: Vec<String>, added: Vec<String>) -> Vec<Vec<Span>> {
    let removed = removed
        .into_iter()
        .map(|item| Tone::Bad.of(format!("- {item}")));
    let added = added
        .into_iter()
        .map(|item| Tone::Good.of(format!("+ {item}")));
    let labels = std::iter::once(label).chain(std::iter::repeat(""));
    labels
        .zip(removed.chain(added))
        .map(|(label, item)| vec![Tone::Plain.of(label), Span::default(), item])
        .collect()
}

fn side(id: QueryId, side: &Side, view: View) -> Span {
    match side {
        Side::Value(value) => Tone::Plain.of(view.value(id, value)),
        Side::Failed(failure) => failed(failure),
        Side::DoesNotApply => Tone::Faint.of(NOT_SUPPORTED),
    }
}
