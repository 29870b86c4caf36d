//! A file may end in the middle of its last entry: within a line, or between the rows of a list.

use super::super::format::Field;
use super::super::record::Fact;
use super::super::values;
use super::{Entry, Reader};
use crate::catalog::{extensions, query};
use crate::model::Value;

enum Ending {
    Whole,
    /// A report may well end here, for pasting often drops the last line break.
    Uncertain,
    Cut,
}

impl Reader<'_> {
    pub(super) fn close_last(&mut self, has_line_break: bool) {
        let Some(entry) = self.open.take() else {
            return;
        };
        let label = entry.line.label;
        match self.ending(&entry, has_line_break) {
            Ending::Whole => self.close(&entry),
            Ending::Uncertain => {
                self.close(&entry);
                self.draft.warn(format!(
                    "the file ends without a line break, so {label:?} may be cut short"
                ));
            }
            Ending::Cut => {
                self.keep_extra(label, &entry.as_written());
                self.draft.warn(format!(
                    "the file ends within {label:?}, which is therefore not recorded"
                ));
            }
        }
    }

    fn ending(&self, entry: &Entry, has_line_break: bool) -> Ending {
        let whole_if = |is_whole| if is_whole { Ending::Whole } else { Ending::Cut };
        let facts = entry.facts(self.format.words).unwrap_or_default();
        match (entry.line.field, facts.last()) {
            (Field::Loader(_), _) => whole_if(has_line_break || is_opencl_version(&entry.text)),
            // A bitfield is understood only with all its flags.
            (Field::Flags(..), _) | (_, None | Some(Fact { answer: Err(_), .. })) => Ending::Whole,
            (_, Some(fact)) if entry.has_rows() => {
                whole_if((has_line_break || entry.text.ends_with(')')) && self.has_all_items(fact))
            }
            (
                _,
                Some(Fact {
                    answer: Ok(value), ..
                }),
            ) if has_line_break || values::is_closed(value, &entry.text) => Ending::Whole,
            (_, Some(fact)) => {
                let ends_report =
                    self.format.last.is_none_or(|last| last == fact.id) || self.has_all_items(fact);
                if (ends_report || self.is_filtered()) && !ends_mid_name(fact) {
                    Ending::Uncertain
                } else {
                    Ending::Cut
                }
            }
        }
    }

    /// Whether a list is as long as another query says that it is.
    fn has_all_items(&self, fact: &Fact) -> bool {
        let told = |id| self.draft.device()?.value(id);
        match &fact.answer {
            Ok(Value::Numbers(sizes)) if fact.id == query!("CL_DEVICE_MAX_WORK_ITEM_SIZES") => {
                told(query!("CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS"))
                    == Some(&Value::Number(sizes.len() as u64))
            }
            Ok(Value::NameVersions(rows))
                if fact.id == query!("CL_DEVICE_EXTENSIONS_WITH_VERSION") =>
            {
                told(query!("CL_DEVICE_EXTENSIONS"))
                    .is_some_and(|plain| rows.len() >= plain.names().count())
            }
            _ => false,
        }
    }
}

/// Whether a list of extensions ends in only the first part of a name.
fn ends_mid_name(fact: &Fact) -> bool {
    let is_list = [
        query!("CL_DEVICE_EXTENSIONS"),
        query!("CL_PLATFORM_EXTENSIONS"),
    ]
    .contains(&fact.id);
    let is_part = |last: &str| {
        extensions::find(last).is_none()
            && extensions::EXTENSIONS
                .iter()
                .any(|known| known.name.starts_with(last))
    };
    is_list
        && fact
            .answer
            .as_ref()
            .is_ok_and(|list| list.names().last().is_none_or(is_part))
}

/// The loader's last line, such as `OpenCL 3.0`.
fn is_opencl_version(text: &str) -> bool {
    text.strip_prefix("OpenCL ")
        .is_some_and(|version| matches!(version.as_bytes(), [_, b'.', _]))
}
