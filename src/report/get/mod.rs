//! `clexplore get`: prints one value for each device, in a form that a script can use as it is.

pub mod readings;

use std::path::PathBuf;

use anyhow::bail;
use serde::Serialize;

use self::readings::Reading;
use super::notes;
use crate::command::options::Common;
use crate::command::output;
use crate::command::source::Source;
use crate::command::verdict::Outcome;
use crate::document::{Text, View, machine, values};
use crate::snapshot::property::Basis;
use crate::snapshot::select::missing_addresses;
use crate::snapshot::{Answer, Failure, Owner, Property, Snapshot, Value};

const EXAMPLES: &str = "\
Examples:
  N=$(clexplore get max-compute-units -d gpu)
  clexplore get CL_DRIVER_VERSION node17.json
  clexplore get 'Global memory' -d 0:0
  clexplore get fp16
  clexplore get temperature -d gpu";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct GetArgs {
    /// A property such as max-compute-units, fp16 or fp32-speed, an extension, or any label that the explorer shows
    name: String,
    /// Read this snapshot or report instead of this machine; - is standard input
    file: Option<PathBuf>,
}

/// One item of `values` in the JSON form.
#[derive(Serialize)]
struct JsonReading<'a> {
    platform: Option<usize>,
    device: Option<usize>,
    value: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    margin: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    failure: Option<&'a Failure>,
}

/// What was asked for.
struct Question<'a> {
    typed: &'a str,
    /// A name that is no property may still be a label that the snapshot has.
    property: Result<Property, String>,
}

pub fn run(args: &GetArgs, common: &Common) -> Outcome {
    let question = Question {
        typed: &args.name,
        property: Property::named(&args.name),
    };
    let source = Source::open_for(args.file.as_deref(), &question.property, common)?;
    let question = question.confirmed_by(&source.snapshot)?;
    let snapshot = source.warn_and_select(&common.devices);
    let readings = question.read(&snapshot);
    for reading in &readings {
        question.note_what_is_amiss(reading);
    }
    if common.json {
        question.print_json(&readings)?;
    } else {
        question.print_lines(&readings, common.view())?;
    }

    // A platform has its own values even if it has no device.
    let mut selectors = common.devices.clone();
    if question.property.is_ok_and(|known| known.is_of_platform()) {
        selectors.retain(|selector| !selector.selects_any(&source.snapshot));
    }
    let nothing_is_missing = missing_addresses(&source.snapshot, &selectors).is_empty();
    let all_have_it = readings.iter().all(|reading| reading.answer.has_value());
    Ok((!readings.is_empty() && all_have_it && nothing_is_missing).into())
}

impl Question<'_> {
    /// Refuses a name that neither the catalog nor the snapshot knows.
    fn confirmed_by(mut self, snapshot: &Snapshot) -> anyhow::Result<Self> {
        if let Ok(property) = &self.property
            && property.is_unheard_of()
            && !readings::any_is_yes(&self.read(snapshot))
        {
            let name = property.key();
            self.property = Err(format!(
                "{name} is not in the Khronos registry, and no device has it"
            ));
        }
        match &self.property {
            Err(message) if self.read(snapshot).is_empty() => bail!("{message}"),
            _ => Ok(self),
        }
    }

    fn read<'a>(&self, snapshot: &'a Snapshot) -> Vec<Reading<'a>> {
        let Ok(property) = &self.property else {
            return readings::of_other_label(self.typed, snapshot);
        };
        let mut readings = readings::of_property(property, snapshot);
        if self.wants_words() {
            for reading in &mut readings {
                if reading.answer.seen().is_some() {
                    let words = View::PLAIN.answer(property, &reading.answer).text;
                    reading.answer = Answer::Value(Value::Text(words.to_string()));
                }
            }
        }
        readings
    }

    /// A worked-out row that is named by its label, as `Precision` is, gives the row's text.
    fn wants_words(&self) -> bool {
        let Ok(Property::Derived(row)) = &self.property else {
            return false;
        };
        let is_worked_out = matches!(row.basis, Basis::Queries | Basis::SelfTest);
        let is_number = row.shape.is_numeric();
        is_worked_out && !is_number && row.has_label(self.typed) && !row.has_name(self.typed)
    }

    fn name(&self) -> String {
        match &self.property {
            Ok(property) if self.wants_words() => property.label().to_owned(),
            Ok(property) => property.key().into_owned(),
            Err(_) => self.typed.to_owned(),
        }
    }

    fn note_what_is_amiss(&self, reading: &Reading) {
        let subject = format!("{}: {}", title(reading.owner), self.name());
        match &reading.answer {
            Answer::Value(_) => {}
            Answer::Rounded { margin, .. } => output::warn(format_args!(
                "{subject}: the report rounded this value, so it may be off by up to {margin}"
            )),
            _ => output::note(format_args!("{subject}: {}", self.why_missing(reading))),
        }
    }

    fn why_missing(&self, Reading { owner, answer }: &Reading) -> String {
        let property = self.property.as_ref().ok();
        let unmet = property.and_then(Property::query).and_then(|id| {
            let unmet = owner.subject(id.scope())?.unmet(id)?;
            Some(notes::reason(id, unmet))
        });
        let sensors = owner.device.and_then(|device| device.sensors.as_ref());
        match (answer, property.map(Property::basis), unmet) {
            (Answer::Failed(failure), ..) => values::failed(failure).text.to_string(),
            (Answer::NotSupported, _, Some(reason)) => {
                format!("the query does not apply: {reason}")
            }
            (Answer::NotSupported, ..) => values::NOT_SUPPORTED.to_owned(),
            (Answer::Partial(_), _, Some(_)) => "only a part of this list is known".to_owned(),
            (Answer::Partial(_), ..) => "the report may have cut this list short".to_owned(),
            (_, Some(Basis::Sensors), _) if sensors.is_some_and(|now| now.asleep) => {
                "the device is asleep, and was not woken".to_owned()
            }
            (_, Some(Basis::Sensors), _) if sensors.is_some() => "no sensor gives it".to_owned(),
            _ => values::NOT_RECORDED.to_owned(),
        }
    }

    fn print_json(&self, readings: &[Reading]) -> anyhow::Result<()> {
        let values: Vec<_> = readings.iter().map(JsonReading::of).collect();
        output::print_json(&serde_json::json!({ "name": self.name(), "values": values }))
    }

    /// A device without the value gets an empty line, which keeps the others in their places.
    fn print_lines(&self, readings: &[Reading], view: View) -> anyhow::Result<()> {
        if !readings.iter().any(|reading| reading.answer.has_value()) {
            return Ok(());
        }
        let mut lines = String::new();
        for reading in readings {
            let line = match (reading.answer.value(), &self.property) {
                (Some(value), Ok(property)) => values::bare(property, &value, view.api),
                (Some(Value::Text(text)), Err(_)) => text,
                _ => String::new(),
            };
            lines.push_str(&Text::from(line));
            lines.push('\n');
        }
        output::print(lines)
    }
}

impl<'a> JsonReading<'a> {
    fn of(Reading { owner, answer }: &'a Reading) -> Self {
        Self {
            platform: owner.platform.map(|platform| platform.index),
            device: owner.device.map(|device| device.index),
            value: answer.value(),
            margin: answer.margin(),
            failure: match answer {
                Answer::Failed(failure) => Some(failure),
                _ => None,
            },
        }
    }
}

fn title(owner: Owner) -> String {
    match (owner.at(), owner.platform) {
        (Some(at), _) => machine::device_title(at),
        (None, Some(platform)) => format!("{} {}", platform.index, machine::name(platform)),
        (None, None) => "the machine".to_owned(),
    }
}
