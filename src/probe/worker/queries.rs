//! Asks one platform or device the catalog's queries.

use super::api::{self, Handle, InfoCall};
use super::channel::Channel;
use super::decode::decode;
use crate::catalog::{Kind, QueryId, Scope, query};
use crate::model::{
    Answer, Attributes, Device, Failure, FailureKind, Platform, Subject, Unmet, Value,
};
use crate::probe::protocol::{Message, Place, Step};

pub struct Asker<'a> {
    place: Place,
    call: InfoCall<'a>,
    siblings: &'a [Handle],
}

/// A subject that remembers its answers, since they decide which further queries apply.
pub trait Remembers: Subject {
    fn attributes_mut(&mut self) -> &mut Attributes;
}

impl Remembers for Platform {
    fn attributes_mut(&mut self) -> &mut Attributes {
        &mut self.attributes
    }
}

impl Remembers for Device {
    fn attributes_mut(&mut self) -> &mut Attributes {
        &mut self.attributes
    }
}

impl<'a> Asker<'a> {
    pub fn new(place: Place, call: InfoCall<'a>, siblings: &'a [Handle]) -> Self {
        Self {
            place,
            call,
            siblings,
        }
    }

    pub fn ask_advertised(&self, subject: &mut impl Remembers, channel: &mut Channel) {
        let identity = subject.identity();
        let mut first = vec![
            identity.name,
            identity.version,
            identity.extensions,
            identity.versioned_extensions,
        ];
        first.extend((subject.scope() == Scope::Device).then_some(query!("CL_DEVICE_TYPE")));
        let rest = QueryId::in_scope(subject.scope())
            .filter(|id| !first.contains(id) && !id.needs_kernel());

        for id in first.iter().copied().chain(rest) {
            if subject.answer(id) != Answer::NotRecorded {
                continue;
            }
            let is_promised =
                subject.advertises(id) == Some(true) && subject.meets_condition(id) == Some(true);
            let kind = subject.kind_of(id);
            let answer =
                channel.attempt(Step::query(self.place, id), || match self.fetch(id, kind) {
                    // With the version or the extensions unknown, a refusal may well be right.
                    Err(Failure {
                        kind: FailureKind::Error,
                        ..
                    }) if !is_promised => Ok(None),
                    result => result.map(Some),
                });
            if let Some(value) = answer.flatten() {
                send(&value, channel);
                subject.attributes_mut().insert(id, value);
            }
        }
    }

    pub fn ask_unadvertised(&self, subject: &impl Subject, channel: &mut Channel) {
        let candidates = QueryId::in_scope(subject.scope()).filter(|id| {
            subject.answer(*id) == Answer::DoesNotApply(Unmet::NotAdvertised)
                && subject.meets_condition(*id) != Some(false)
                // To this driver the number may mean something else, and its reply hold no pointers.
                && !matches!(id.kind, Kind::TextPointers | Kind::Devices)
        });
        for id in candidates {
            let step = Step {
                unadvertised: true,
                ..Step::query(self.place, id)
            };
            if let Some(value) = channel.attempt(step, || self.fetch(id, id.kind)) {
                send(&value, channel);
            }
        }
    }

    /// Asks a query that is known to apply.
    pub fn ask(&self, id: QueryId, channel: &mut Channel) {
        if let Some(value) =
            channel.attempt(Step::query(self.place, id), || self.fetch(id, id.kind))
        {
            send(&value, channel);
        }
    }

    fn fetch(&self, id: QueryId, kind: Kind) -> Result<Value, Failure> {
        let bytes = match kind {
            // AMD refuses to tell the size of its list of peers.
            Kind::Devices => api::fetch_sized(&self.call, id.number, size_of_val(self.siblings))?,
            _ => api::fetch(&self.call, id.number)?,
        };
        decode(kind, &bytes, self.siblings)
    }
}

fn send(value: &Value, channel: &mut Channel) {
    if let Ok(json) = serde_json::value::to_raw_value(value) {
        channel.send(&Message::Answer(json));
    }
}
