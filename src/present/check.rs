//! Why a device does not meet a requirement.

use super::values::{NOT_RECORDED, NOT_SUPPORTED, View};
use crate::analysis::check::{Requirement, Support, Target, support};
use crate::catalog::Unit;
use crate::model::{Answer, DeviceAt, Value};

/// What the device has in place of what is required.
pub fn actual(requirement: &Requirement, at: DeviceAt, view: View) -> String {
    match &requirement.target {
        Target::Query(id) => {
            let answer = at.subject(id.scope()).answer(*id);
            // A size that just misses its bound would look as if it met it.
            let exact = match answer {
                Answer::Value(Value::Number(bytes @ 1024..))
                    if id.unit == Unit::Bytes && !view.exact_sizes =>
                {
                    format!(" ({bytes} bytes)")
                }
                _ => String::new(),
            };
            format!("{}{exact}", view.answer(*id, answer).text)
        }
        Target::Capability(name) => match support(at, name) {
            Support::Yes(Some(version)) => format!("supported, version {version}"),
            Support::Yes(None) => "supported".to_owned(),
            Support::No => NOT_SUPPORTED.to_owned(),
            Support::NotRecorded => NOT_RECORDED.to_owned(),
        },
    }
}
