//! Turns a record into a platform or a device of the model.
//!
//! Other programs ask more than applies. Each answer goes where a probe of that machine would put it.

use std::sync::Arc;

use super::record::Record;
use crate::catalog::{Kind, QueryId};
use crate::files::foreign::fact::ReportedAnswer;
use crate::files::foreign::values;
use crate::model::{Attributes, Device, Failures, Platform, Subject, Unadvertised, Value};

/// A subject's answers, with those that it does not advertise set apart.
#[derive(Default)]
struct SortedAnswers {
    attributes: Attributes,
    failures: Failures,
    unadvertised: Unadvertised,
}

pub fn into_device(record: Record, index: usize) -> Device {
    let (facts, extras) = record.into_contents();
    let mut device = Device {
        index,
        extras,
        ..Device::default()
    };
    for fact in facts {
        match fact.answer {
            ReportedAnswer::Exact(value) => device.attributes.insert(fact.id, value),
            ReportedAnswer::CutShort(list) => device.cut_short.insert(fact.id, list),
            ReportedAnswer::Failed(failure) => device.failures.insert(fact.id, failure),
            ReportedAnswer::Rounded { size, margin } => {
                device.attributes.insert(fact.id, Value::Number(size));
                device.rounded.insert(fact.id, margin);
            }
        }
    }
    let sorted = sort_answers(&device);
    Device {
        attributes: sorted.attributes,
        failures: sorted.failures,
        unadvertised: sorted.unadvertised,
        ..device
    }
}

pub fn into_platform(record: Record, index: usize, devices: Vec<Arc<Device>>) -> Platform {
    let (facts, extras) = record.into_contents();
    let mut platform = Platform {
        index,
        extras,
        devices,
        ..Platform::default()
    };
    for fact in facts {
        match fact.answer {
            ReportedAnswer::Exact(value) => platform.attributes.insert(fact.id, value),
            ReportedAnswer::CutShort(list) => platform.cut_short.insert(fact.id, list),
            ReportedAnswer::Failed(failure) => platform.failures.insert(fact.id, failure),
            // No query of a platform is a size.
            ReportedAnswer::Rounded { .. } => {}
        }
    }
    let sorted = sort_answers(&platform);
    Platform {
        attributes: sorted.attributes,
        failures: sorted.failures,
        unadvertised: sorted.unadvertised,
        ..platform
    }
}

fn sort_answers(subject: &impl Subject) -> SortedAnswers {
    let is_meaningful = |id| subject.meets_condition(id) != Some(false);
    let is_advertised = |id| subject.advertises(id) != Some(false);
    let mut sorted = SortedAnswers::default();
    for (id, value) in subject.attributes().iter() {
        if !is_meaningful(id) {
            continue;
        }
        let value = rename_bits(subject, id, value).unwrap_or_else(|| value.clone());
        if is_advertised(id) || id.listed_by_platform {
            sorted.attributes.insert(id, value);
        } else {
            sorted.unadvertised.attributes.insert(id, value);
        }
    }
    for (id, failure) in subject.failures().iter() {
        if is_meaningful(id) && is_advertised(id) {
            sorted.failures.insert(id, failure.clone());
        }
    }
    sorted
}

/// Names the bits of a value as the subject's version of the extension does. This cannot be done
/// while reading, because reports give that version last.
fn rename_bits(subject: &impl Subject, id: QueryId, value: &Value) -> Option<Value> {
    let layouts = [id.kind, id.earlier?.kind];
    let names = value.names().collect::<Vec<_>>().join("|");
    let mut groups = layouts.into_iter().filter_map(Kind::group);
    let bits = groups.find_map(|group| values::bits(group, &names, &[]))?;
    match subject.kind_of(id) {
        Kind::Bits(group) => Some(Value::Names(group.names_of_bits(bits))),
        _ => None,
    }
}
