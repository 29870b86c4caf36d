//! What one platform or device has to say in one row.
//!
//! A cell holds the fact and not its wording, so that sorting, colouring and CSV never have to read
//! display text, and so that switching the view needs no new rows.

use std::time::Duration;

use crate::catalog::constants::CHANNEL_TYPES;
use crate::catalog::{Combine, QueryId, Unit, Version};
use crate::document::block::{Span, Tone};
use crate::document::values;
use crate::document::values::{NOT_RECORDED, NOT_SUPPORTED, View};
use crate::fleet::{Holders, Observation};
use crate::kernels::view;
use crate::kernels::view::KernelAnswer;
use crate::snapshot::{BuildStatus, Failure, Subject, Value};

#[derive(Clone, Debug, PartialEq)]
pub enum Cell {
    /// The answer to a query.
    Exact(QueryId, Value),
    /// A size that a report rounded, so that the true value is only near it.
    Rounded(QueryId, u64),
    /// The items that were seen of a list that a report may have cut short.
    CutShort(QueryId, Value),
    /// An answer that was worked out from other rows.
    Words(String),
    /// The same, for a question whose answer is yes or no.
    YesOrNo(bool),
    /// The extension or feature is there, with its version if that is known.
    Supported(Option<Version>),
    Unsupported,
    /// The data types that images with one channel order can have.
    DataTypes(Vec<String>),
    Failed(Failure),
    NotRecorded,
    /// The sizes of several devices, which differ slightly.
    Spread {
        id: QueryId,
        lowest: u64,
        highest: u64,
    },
    /// How many of several devices answer yes.
    Tally(Holders),
    /// Several devices have different values, and none of them holds for all.
    Varies,
    /// How the build of the user's program ended.
    Built(BuildStatus),
    Seconds(Duration),
    Kernel(KernelAnswer),
    /// There is nothing to show, and these words say why.
    Blank(&'static str),
    /// The query does not apply, for this reason. The inner cell is what came of asking anyway.
    Unadvertised {
        attempt: Box<Cell>,
        reason: String,
    },
}

impl Cell {
    pub fn of_query(id: QueryId, subject: &Subject) -> Self {
        Self::of_observation(id, Observation::of(subject, id))
    }

    pub fn of_observation(id: QueryId, observation: Observation) -> Self {
        match observation {
            Observation::Exact(value) => Self::Exact(id, value),
            Observation::Rounded { number, .. } => Self::Rounded(id, number),
            Observation::CutShort(seen) => Self::CutShort(id, seen),
            Observation::Failed(failure) => Self::Failed(failure),
            Observation::DoesNotApply => Self::Unsupported,
            Observation::NotRecorded => Self::NotRecorded,
        }
    }

    /// `None` stands for an answer that is not known.
    pub fn of_yes_or_no(answer: Option<bool>) -> Self {
        answer.map_or(Self::NotRecorded, Self::YesOrNo)
    }

    pub fn has_value(&self) -> bool {
        match self {
            Self::Unsupported | Self::Failed(_) | Self::NotRecorded | Self::Blank(_) => false,
            Self::Kernel(answer) => answer.value.is_some(),
            Self::Unadvertised { attempt, .. } => attempt.has_value(),
            _ => true,
        }
    }

    /// Whether the record is too incomplete to give the whole answer.
    pub fn is_unknown(&self) -> bool {
        matches!(self, Self::NotRecorded | Self::CutShort(..))
    }

    /// Whether it says yes or no. For several devices, yes means all of them, and no means not all.
    pub fn yes_or_no(&self) -> Option<bool> {
        match self {
            Self::Exact(_, Value::Bool(answer)) | Self::YesOrNo(answer) => Some(*answer),
            Self::Supported(_) => Some(true),
            Self::Built(status) => Some(*status == BuildStatus::Ok),
            Self::Tally(holders) if holders.lack > 0 => Some(false),
            Self::Tally(holders) if holders.unknown == 0 => Some(true),
            _ => None,
        }
    }

    /// The number, if it is a size or a count of which more is better. Such numbers get bars.
    pub fn magnitude(&self) -> Option<u64> {
        let (id, number) = match self {
            Self::Exact(id, Value::Number(number)) | Self::Rounded(id, number) => (id, number),
            Self::Spread { id, lowest, .. } => (id, lowest),
            _ => return None,
        };
        (id.combine == Combine::Lowest && id.unit != Unit::Hex).then_some(*number)
    }

    pub fn span(&self, view: View) -> Span {
        match self {
            Self::Exact(id, value) => Tone::Plain.of(view.value(*id, value)),
            Self::Rounded(id, number) => {
                let size = view.value(*id, &Value::Number(*number));
                Tone::Plain.of(format!("≈{size}"))
            }
            Self::CutShort(_, Value::Names(seen)) if seen.is_empty() => {
                Tone::Warning.of("list cut short: there may be more")
            }
            Self::CutShort(id, seen) => {
                Tone::Plain.of(format!("{}, … (list cut short)", view.value(*id, seen)))
            }
            Self::Words(words) => Tone::Plain.of(words.as_str()),
            Self::YesOrNo(answer) => Tone::Plain.of(values::yes_no(*answer)),
            Self::Supported(Some(version)) => Tone::Plain.of(version.to_string()),
            Self::Supported(None) => Tone::Plain.of("yes"),
            Self::Unsupported => Tone::Faint.of(NOT_SUPPORTED),
            Self::DataTypes(types) if view.api => Tone::Plain.of(types.join(", ")),
            Self::DataTypes(types) => Tone::Plain.of(abbreviate_data_types(types)),
            Self::Failed(failure) => values::failed(failure),
            Self::NotRecorded => Tone::Faint.of(NOT_RECORDED),
            Self::Spread {
                id,
                lowest,
                highest,
            } => {
                let lowest = view.value(*id, &Value::Number(*lowest));
                let highest = view.value(*id, &Value::Number(*highest));
                let sign = if lowest == highest { "" } else { "≥" };
                Tone::Plain.of(format!("{sign}{lowest}"))
            }
            Self::Tally(holders) => Tone::Plain.of(tally_in_words(*holders)),
            Self::Varies => Tone::Faint.of("varies"),
            Self::Built(status) => Tone::Plain.of(view::status_word(*status)),
            Self::Seconds(time) => Tone::Plain.of(view::seconds(*time)),
            Self::Kernel(answer) => answer.span(view),
            Self::Blank(reason) => Tone::Faint.of(*reason),
            Self::Unadvertised { attempt, reason } => {
                let Span { text, tone } = attempt.span(view);
                match **attempt {
                    Self::Unsupported => tone.of(format!("{text}: {reason}")),
                    _ => tone.of(format!("{text} (not advertised: {reason})")),
                }
            }
        }
    }

    /// The value as a script wants it, without units or remarks, if there is one.
    pub fn bare(&self, api: bool) -> Option<String> {
        match self {
            Self::Exact(id, value) | Self::CutShort(id, value) => {
                Some(values::bare(*id, value, api))
            }
            Self::Rounded(_, number) | Self::Spread { lowest: number, .. } => {
                Some(number.to_string())
            }
            Self::Unadvertised { attempt, .. } => attempt.bare(api),
            Self::Kernel(answer) => answer.bare(),
            _ if self.has_value() => Some(self.span(View::API).text.to_string()),
            _ => None,
        }
    }

    /// What [`Self::bare`] leaves unsaid: why there is no value, or why it is not the whole truth.
    pub fn caveat(&self) -> Option<String> {
        match self {
            Self::Rounded(..) => Some("approximate: the report rounded it".to_owned()),
            Self::CutShort(..) => Some("cut short: the list may have more items".to_owned()),
            Self::Unadvertised { attempt, reason } if attempt.has_value() => {
                Some(format!("not advertised: {reason}"))
            }
            _ if self.has_value() => None,
            _ => Some(self.span(View::API).text.to_string()),
        }
    }
}

/// Such as `all`, `none`, `6/10`, or `6/10 (1?)` if the answer of one device is unknown.
fn tally_in_words(holders: Holders) -> String {
    let devices = holders.have + holders.lack + holders.unknown;
    if holders.have == devices {
        "all".to_owned()
    } else if holders.lack == devices {
        "none".to_owned()
    } else if holders.unknown == 0 {
        format!("{}/{devices}", holders.have)
    } else {
        format!("{}/{devices} ({}?)", holders.have, holders.unknown)
    }
}

/// Runs the widths of one family together, as in `unorm8/16, int8/16/32, float`.
fn abbreviate_data_types(types: &[String]) -> String {
    let mut families: Vec<(&str, Vec<&str>)> = Vec::new();
    let mut unknown = Vec::new();
    for name in types {
        let Some(constant) = CHANNEL_TYPES.named(name) else {
            unknown.push(name.clone());
            continue;
        };
        let words = constant.words;
        let first_digit = words.find(|c: char| c.is_ascii_digit());
        let (family, width) = words.split_at(first_digit.unwrap_or(words.len()));
        match families.iter_mut().find(|(known, _)| *known == family) {
            Some((_, widths)) => widths.push(width),
            None => families.push((family, vec![width])),
        }
    }
    let mut parts: Vec<String> = families
        .iter()
        .map(|(family, widths)| format!("{family}{}", widths.join("/")))
        .collect();
    parts.extend(unknown);
    parts.join(", ")
}
