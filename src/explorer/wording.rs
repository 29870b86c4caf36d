//! Puts a cell into the words of the screen. Shorter words take over where room is short.

use super::phrase::{Phrase, Piece};
use super::row_kinds;
use crate::catalog::{KernelQuery, query};
use crate::document::rows::{Cell, RowKey};
use crate::document::{Span, Text, Tone, View};
use crate::snapshot::property::Tally;
use crate::snapshot::{Answer, Measurement, MeasurementStatus, Property, Value};

/// Enough room for any words.
pub const UNLIMITED: usize = usize::MAX;

pub fn of_cell(cell: &Cell, key: &RowKey, view: View, room: usize) -> Phrase {
    let is_about_ability = row_kinds::is_about_ability(key);
    match cell {
        Cell::Tally(holders) => of_tally(*holders, is_about_ability),
        // Nothing could have recorded what is only worked out.
        Cell::NotRecorded if matches!(key.property(), Some(Property::Derived(_))) => {
            Piece::faint(if row_kinds::is_measured(key) {
                "not measured"
            } else {
                "unknown"
            })
            .into()
        }
        Cell::Unsupported if key.capability().is_some() => {
            let words = fitting(["not supported", "no"], room.saturating_sub(2));
            Piece::Check(false, Tone::Faint.of(words)).into()
        }
        Cell::Kernel(answer) => {
            let mut phrase = Phrase::from(Piece::Words(answer.value_span(view)));
            phrase.0.extend(answer.limit_text(view).map(Piece::faint));
            if answer.query == KernelQuery::LocalMemSize
                && let (Some(Value::Number(bytes)), Some(limit)) = (&answer.value, answer.limit)
            {
                phrase.start_with(Piece::bar(*bytes as f64, limit as f64));
            }
            phrase
        }
        _ => match cell.yes_or_no() {
            Some(answer) if is_about_ability => Piece::Check(answer, cell.span(view)).into(),
            _ => Piece::Words(words(cell, view, room)).into(),
        },
    }
}

/// The cell's words, without a sign for yes or no.
pub fn words(cell: &Cell, view: View, room: usize) -> Span {
    match cell {
        Cell::Unsupported => Tone::Faint.of(fitting(["not supported", "no"], room)),
        Cell::NotRecorded => Tone::Faint.of(fitting(["not recorded", "unknown"], room)),
        Cell::Varies => Tone::Faint.of(fitting(["differs by device", "differs"], room)),
        // In plain words, "default" is no kind of device, and it would only crowd the real kinds.
        Cell::Answer(Property::Query(id), Answer::Value(Value::Names(types)), _)
            if *id == query!("CL_DEVICE_TYPE") && !view.api && types.len() > 1 =>
        {
            let mut types = types.clone();
            types.retain(|name| name != "CL_DEVICE_TYPE_DEFAULT");
            Tone::Plain.of(view.value(*id, &Value::Names(types)))
        }
        Cell::Spread {
            property,
            lowest,
            highest,
        } => {
            let [lowest, highest] =
                [lowest, highest].map(|size| view.value(property, &Value::Number(*size)));
            if lowest == highest {
                return Tone::Plain.of(lowest);
            }
            Tone::Plain.of(with_one_unit(&lowest, "to", &highest))
        }
        _ => cell.span(view),
    }
}

/// Two amounts with a word between them, such as `18.20 of 139.80 GiB` or `512 MiB to 8 GiB`.
pub fn with_one_unit(first: &str, word: &str, second: &str) -> String {
    match (first.split_once(' '), second.split_once(' ')) {
        (Some((number, unit)), Some((_, other_unit))) if unit == other_unit => {
            format!("{number} {word} {second}")
        }
        _ => format!("{first} {word} {second}"),
    }
}

/// The first words that fit, or else the last.
pub fn fitting<const N: usize>(choices: [&str; N], room: usize) -> Text {
    let mut texts = choices.into_iter().map(Text::from);
    let fitting = texts.find(|text| text.width() <= room);
    fitting.unwrap_or_else(|| choices[N - 1].into())
}

/// Why a device has no figure where one could be measured.
pub fn without_figure(measurement: Option<&Measurement>) -> &'static str {
    match measurement.map(|measurement| measurement.status) {
        Some(MeasurementStatus::Running) => "measuring…",
        Some(MeasurementStatus::Unsupported) => "unsupported",
        _ => "not measured",
    }
}

/// Says for how many devices the value before it does not speak.
pub fn unknown_for(devices: usize) -> Piece {
    Piece::faint(format!("{devices} unknown"))
}

/// Such as `✓ all`, or `✗ 6 of 10` and `1 unknown`.
fn of_tally(holders: Tally, is_about_ability: bool) -> Phrase {
    let devices = holders.devices();
    let words = match holders {
        Tally { have, .. } if have == devices => "all".to_owned(),
        Tally { lack, .. } if lack == devices => "none".to_owned(),
        // Among numbers, a bare count of devices would read as one more value.
        Tally { have, .. } if !is_about_ability => format!("only on {have} of {devices}"),
        Tally { have, .. } => format!("{have} of {devices}"),
    };
    let mut phrase = Phrase::from(match Cell::Tally(holders).yes_or_no() {
        // That only some devices answer a query, such as one vendor's own, is no fault.
        _ if !is_about_ability => Piece::faint(words),
        Some(answer) => Piece::Check(answer, Tone::Plain.of(words)),
        None => Piece::plain(words),
    });
    if holders.unknown > 0 {
        phrase.push(unknown_for(holders.unknown));
    }
    phrase
}

/// Hosts in at most `room` cells. Their names mostly differ at the end, so the first words go.
pub fn shortened_hosts(hosts: &str, room: usize) -> Text {
    let whole = Text::from(hosts);
    if whole.width() <= room {
        return whole;
    }
    let (first, others) = match whole.split_once(", ") {
        Some((first, _)) => (first, ", …"),
        None => (&*whole, ""),
    };
    // A range such as `gpu[101-130]` has no word to lose.
    let name_end = first.find('[').unwrap_or(first.len());
    let breaks = first[..name_end].match_indices(['-', '_', '.', '/']);
    let tails = breaks.map(|(position, _)| format!("…{}{others}", &first[position + 1..]));
    let mut choices = std::iter::once(format!("{first}{others}"))
        .chain(tails)
        .map(Text::from);
    choices
        .find(|text| text.width() <= room)
        .unwrap_or_else(|| whole.cut(room))
}
