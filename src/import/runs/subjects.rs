//! Turns a record into the answers of a platform or a device.
//!
//! Other programs ask more than applies. Each answer goes where a probe of that machine would put it.

use super::extension_lists;
use super::record::Record;
use super::run::RunWarnings;
use crate::catalog::{Kind, QueryId, Scope};
use crate::import::fact::ReportedAnswer;
use crate::import::values;
use crate::snapshot::{Attributes, Failures, Subject, Unadvertised, Value};

pub fn into_subject(mut record: Record, scope: Scope, warnings: &mut RunWarnings) -> Subject {
    let mut subject = Subject::new(scope);
    let ids = subject.identity();
    extension_lists::review(
        &mut record,
        ids.extensions,
        ids.versioned_extensions,
        warnings,
    );
    let (facts, extras) = record.into_contents();
    subject.extras = extras;
    for fact in facts {
        match fact.answer {
            ReportedAnswer::Exact(value) => subject.attributes.insert(fact.id, value),
            ReportedAnswer::CutShort(list) => subject.cut_short.insert(fact.id, list),
            ReportedAnswer::Failed(failure) => subject.failures.insert(fact.id, failure),
            ReportedAnswer::Rounded { size, margin } => {
                subject.attributes.insert(fact.id, Value::Number(size));
                subject.rounded.insert(fact.id, margin);
            }
        }
    }
    set_apart_unadvertised(subject)
}

fn set_apart_unadvertised(subject: Subject) -> Subject {
    let is_meaningful = |id| subject.meets_condition(id) != Some(false);
    let is_advertised = |id| subject.advertises(id) != Some(false);
    let mut attributes = Attributes::default();
    let mut failures = Failures::default();
    let mut unadvertised = Unadvertised::default();
    for (id, value) in subject.attributes.iter() {
        if !is_meaningful(id) {
            continue;
        }
        let value = rename_bits(&subject, id, value).unwrap_or_else(|| value.clone());
        if is_advertised(id) || id.listed_by_platform {
            attributes.insert(id, value);
        } else {
            unadvertised.attributes.insert(id, value);
        }
    }
    for (id, failure) in subject.failures.iter() {
        if is_meaningful(id) && is_advertised(id) {
            failures.insert(id, failure.clone());
        }
    }
    Subject {
        attributes,
        failures,
        unadvertised,
        ..subject
    }
}

/// Names the bits of a value as the subject's version of the extension does. This cannot be done
/// while reading, because reports give that version last.
fn rename_bits(subject: &Subject, id: QueryId, value: &Value) -> Option<Value> {
    let layouts = [id.kind, id.earlier?.kind];
    let names = value.names().collect::<Vec<_>>().join("|");
    let mut groups = layouts.into_iter().filter_map(Kind::group);
    let bits = groups.find_map(|group| values::bits(group, &names, &[]))?;
    match subject.kind_of(id) {
        Kind::Bits(group) => Some(Value::Names(group.names_of_bits(bits))),
        _ => None,
    }
}
