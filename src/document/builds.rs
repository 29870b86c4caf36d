//! Words for a build of the user's program, which `build` and the explorer's cells share.

use std::time::Duration;

use super::{Span, Tone, View, values};
use crate::catalog::{KernelQuery, Unit};
use crate::snapshot::{BuildStatus, Value};

pub fn status_word(status: BuildStatus) -> &'static str {
    match status {
        BuildStatus::Ok => "built",
        BuildStatus::Failed => "failed",
        BuildStatus::Crashed => "crashed",
        BuildStatus::TimedOut => "timed out",
        BuildStatus::Unsupported => "unsupported",
    }
}

pub fn seconds(time: Duration) -> String {
    format!("{:.2} s", time.as_secs_f64())
}

pub fn kernel_label(query: KernelQuery, view: View) -> &'static str {
    match query {
        _ if view.api => query.row().name,
        // The catalog's label for this one speaks of our own test kernel.
        KernelQuery::PreferredWorkGroupSizeMultiple => "Preferred multiple",
        _ => query.row().label,
    }
}

/// What a kernel needs in one respect, beside what its device has.
#[derive(Clone, Debug, PartialEq)]
pub struct KernelAnswer {
    pub query: KernelQuery,
    /// `None` if the driver gave no answer.
    pub value: Option<Value>,
    pub limit: Option<u64>,
    pub is_over_limit: bool,
}

impl KernelAnswer {
    /// Such as `4 KiB of 32 KiB`, with a mark if it is over that limit.
    pub fn span(&self, view: View) -> Span {
        let value = self.value_span(view);
        match self.limit_text(view) {
            Some(limit) => value.tone.of(format!("{} {limit}", value.text)),
            None => value,
        }
    }

    pub fn value_span(&self, view: View) -> Span {
        let text = match &self.value {
            Some(Value::Number(number)) => amount(*number, self.query.row().unit, view),
            Some(Value::Numbers(sizes)) if sizes.iter().any(|size| *size != 0) => extent(sizes),
            Some(_) => return Tone::Faint.of("any"),
            None => return Tone::Faint.of("unknown"),
        };
        if self.is_over_limit {
            Tone::Bad.of(format!("! {text}"))
        } else {
            Tone::Plain.of(text)
        }
    }

    /// Such as `of 32 KiB`.
    pub fn limit_text(&self, view: View) -> Option<String> {
        let limit = self.limit.filter(|_| self.value.is_some())?;
        Some(format!("of {}", amount(limit, self.query.row().unit, view)))
    }

    /// The value alone, without its unit or the limit.
    pub fn bare(&self) -> Option<String> {
        match self.value.as_ref()? {
            Value::Number(number) => Some(number.to_string()),
            Value::Numbers(sizes) => Some(values::list(sizes.iter().map(u64::to_string), " ")),
            _ => None,
        }
    }
}

fn amount(number: u64, unit: Unit, view: View) -> String {
    if unit == Unit::Bytes && !view.exact_sizes {
        humansize::format_size(number, humansize::BINARY)
    } else {
        number.to_string()
    }
}

fn extent(sizes: &[u64]) -> String {
    values::list(sizes.iter().map(u64::to_string), "×")
}
