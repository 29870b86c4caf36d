//! What one platform or device has to say in one row.
//!
//! A cell holds the fact and not its wording, so that sorting, colouring and CSV never have to read
//! display text, and so that switching the view needs no new rows.

use std::time::Duration;

use crate::catalog::{Combine, Unit, Version};
use crate::document::block::{Span, Tone};
use crate::document::builds::{self, KernelAnswer};
use crate::document::values::{self, NOT_RECORDED, NOT_SUPPORTED, View};
use crate::snapshot::property::{Tally, capability_version};
use crate::snapshot::{Answer, BuildStatus, Owner, Property, Value};

#[derive(Clone, Debug, PartialEq)]
pub enum Cell {
    /// A property's answer, unless one of the next two variants says it.
    Answer(Property, Answer, Option<Remark>),
    /// The device lacks the query, the extension, the feature or the channel order.
    Unsupported,
    NotRecorded,
    /// A text that is no property's answer.
    Words(String),
    /// The numbers of several devices, which differ slightly.
    Spread {
        property: Property,
        lowest: u64,
        highest: u64,
    },
    /// How many of several devices answer yes.
    Tally(Tally),
    /// Several devices have different values, and none of them holds for all.
    Varies,
    /// How the build of the user's program ended.
    Built(BuildStatus),
    Seconds(Duration),
    Kernel(KernelAnswer),
    /// There is nothing to show, and these words say why.
    Blank(&'static str),
}

/// What there is to say about an answer.
#[derive(Clone, Debug, PartialEq)]
pub enum Remark {
    /// The version of an extension or a feature.
    Version(Version),
    /// The device is older than the query, and its answer follows from others.
    Implied,
    /// The query does not apply, for this reason. The answer is what came of asking anyway.
    Unadvertised(String),
}

impl Cell {
    pub fn of<'a>(property: impl Into<Property>, owner: impl Into<Owner<'a>>) -> Self {
        let (property, owner) = (property.into(), owner.into());
        let version = match (&property, owner.innermost()) {
            (Property::Capability(name), Some(subject)) => capability_version(name, subject),
            _ => None,
        };
        let implied = property.is_implied(owner).then_some(Remark::Implied);
        let answer = property.answer(owner);
        Self::with_remark(property, answer, version.map(Remark::Version).or(implied))
    }

    pub fn of_answer(property: impl Into<Property>, answer: Answer) -> Self {
        Self::with_remark(property.into(), answer, None)
    }

    pub fn with_remark(property: Property, answer: Answer, remark: Option<Remark>) -> Self {
        match (&property, &answer) {
            (_, Answer::Unknown) => Self::NotRecorded,
            (_, Answer::NotSupported) => Self::Unsupported,
            (Property::Capability(_), Answer::Value(Value::Bool(false))) => Self::Unsupported,
            (Property::ChannelOrder(_), Answer::Value(types)) if types.is_blank() => {
                Self::Unsupported
            }
            _ => Self::Answer(property, answer, remark),
        }
    }

    /// The answer that it stands for. Of several devices' numbers, it is the lowest.
    pub fn answer(&self) -> Option<Answer> {
        match self {
            Self::Answer(_, answer, _) => Some(answer.clone()),
            Self::Unsupported => Some(Answer::NotSupported),
            Self::NotRecorded => Some(Answer::Unknown),
            Self::Spread { lowest, .. } => Some(Answer::Value(Value::Number(*lowest))),
            _ => None,
        }
    }

    /// The property and its value, if the cell has an exact one.
    pub fn exact(&self) -> Option<(&Property, &Value)> {
        match self {
            Self::Answer(property, Answer::Value(value), _) => Some((property, value)),
            _ => None,
        }
    }

    pub fn remark(&self) -> Option<&Remark> {
        match self {
            Self::Answer(_, _, remark) => remark.as_ref(),
            _ => None,
        }
    }

    pub fn has_value(&self) -> bool {
        match self {
            Self::Answer(_, answer, _) => answer.has_value() || answer.seen().is_some(),
            Self::Unsupported | Self::NotRecorded | Self::Blank(_) => false,
            Self::Kernel(answer) => answer.value.is_some(),
            _ => true,
        }
    }

    pub fn has_failed(&self) -> bool {
        matches!(self, Self::Answer(_, Answer::Failed(_), _))
    }

    pub fn is_rounded(&self) -> bool {
        matches!(self, Self::Answer(_, Answer::Rounded { .. }, _))
    }

    /// Whether the record is too incomplete to give the whole answer.
    pub fn is_unknown(&self) -> bool {
        matches!(
            self,
            Self::NotRecorded | Self::Answer(_, Answer::Partial(_), _)
        )
    }

    /// Whether it says yes or no. For several devices, yes means all of them, and no means not all.
    pub fn yes_or_no(&self) -> Option<bool> {
        match self {
            Self::Answer(_, answer, _) => answer.yes_or_no(),
            Self::Built(status) => Some(*status == BuildStatus::Ok),
            Self::Tally(tally) if tally.lack > 0 => Some(false),
            Self::Tally(tally) if tally.unknown == 0 => Some(true),
            _ => None,
        }
    }

    /// The number, if it is a size, a count or a speed of which more is better.
    pub fn magnitude(&self) -> Option<u64> {
        let (property, number) = match self {
            Self::Answer(property, answer, _) => (property, answer.number()?),
            Self::Spread {
                property, lowest, ..
            } => (property, *lowest),
            _ => return None,
        };
        let more_is_better = property.combine() == Combine::Lowest && property.unit() != Unit::Hex;
        more_is_better.then_some(number)
    }

    pub fn span(&self, view: View) -> Span {
        match self {
            Self::Answer(property, answer, remark) => {
                let Span { text, tone } = view.answer(property, answer);
                match remark {
                    None => tone.of(text),
                    Some(Remark::Version(version)) => tone.of(version.to_string()),
                    // In the API's terms, it must not pass for the driver's own reply.
                    Some(Remark::Implied) if view.api => tone.of(format!("{text} (implied)")),
                    Some(Remark::Implied) => tone.of(text),
                    Some(Remark::Unadvertised(reason)) if *answer == Answer::NotSupported => {
                        tone.of(format!("{text}: {reason}"))
                    }
                    Some(Remark::Unadvertised(reason)) => {
                        tone.of(format!("{text} (not advertised: {reason})"))
                    }
                }
            }
            Self::Unsupported => Tone::Faint.of(NOT_SUPPORTED),
            Self::NotRecorded => Tone::Faint.of(NOT_RECORDED),
            Self::Words(words) => Tone::Plain.of(words.as_str()),
            Self::Spread {
                property,
                lowest,
                highest,
            } => {
                let lowest = view.value(property, &Value::Number(*lowest));
                let highest = view.value(property, &Value::Number(*highest));
                let sign = if lowest == highest { "" } else { "≥" };
                Tone::Plain.of(format!("{sign}{lowest}"))
            }
            Self::Tally(tally) => Tone::Plain.of(tally_in_words(*tally)),
            Self::Varies => Tone::Faint.of("varies"),
            Self::Built(status) => Tone::Plain.of(builds::status_word(*status)),
            Self::Seconds(time) => Tone::Plain.of(builds::seconds(*time)),
            Self::Kernel(answer) => answer.span(view),
            Self::Blank(reason) => Tone::Faint.of(*reason),
        }
    }

    /// The value as a script wants it, without units or remarks, if there is one.
    pub fn bare(&self, api: bool) -> Option<String> {
        match self {
            Self::Answer(_, _, Some(Remark::Version(version))) => Some(version.to_string()),
            Self::Answer(Property::Capability(_), ..) => Some(values::yes_no(true).to_owned()),
            Self::Answer(property @ Property::ChannelOrder(_), answer, _) => {
                Some(View::API.value(property, answer.seen()?))
            }
            Self::Answer(property, answer, _) => {
                let value = answer.seen().cloned().or(answer.value())?;
                Some(values::bare(property, &value, api))
            }
            Self::Spread { lowest, .. } => Some(lowest.to_string()),
            Self::Kernel(answer) => answer.bare(),
            _ if self.has_value() => Some(self.span(View::API).text.to_string()),
            _ => None,
        }
    }

    /// What [`Self::bare`] leaves unsaid: why there is no value, or why it is not the whole truth.
    pub fn caveat(&self) -> Option<String> {
        let words: &str = match (self, self.remark()) {
            _ if !self.has_value() => &self.span(View::API).text,
            (_, Some(Remark::Unadvertised(reason))) => &format!("not advertised: {reason}"),
            (_, Some(Remark::Implied)) => "implied: it follows from other answers",
            _ if self.is_rounded() => "approximate: the report rounded it",
            _ if self.is_unknown() => "cut short: the list may have more items",
            _ => return None,
        };
        Some(words.to_owned())
    }
}

/// Such as `all`, `none`, `6/10`, or `6/10 (1?)` if the answer of one device is unknown.
fn tally_in_words(tally: Tally) -> String {
    let devices = tally.devices();
    if tally.have == devices {
        "all".to_owned()
    } else if tally.lack == devices {
        "none".to_owned()
    } else if tally.unknown == 0 {
        format!("{}/{devices}", tally.have)
    } else {
        format!("{}/{devices} ({}?)", tally.have, tally.unknown)
    }
}
