//! Asks a platform or a device those of the catalog's queries that apply to it.

use super::channel::Channel;
use super::decode::decode;
use super::ffi::{DeviceHandle, InfoCall};
use crate::catalog::{Kind, QueryId, query};
use crate::probe::results::identifying_queries;
use crate::probe::step::{Place, Purpose, Step};
use crate::snapshot::{Device, Failure, FailureKind, Platform, Subject, Unmet, Value};

const NAME_AND_TYPE: [QueryId; 2] = [query!("CL_DEVICE_NAME"), query!("CL_DEVICE_TYPE")];

pub struct DeviceAsker<'a> {
    pub place: Place,
    pub handle: DeviceHandle,
    pub platform: &'a Platform,
    /// All devices of the platform, to which a reply may refer.
    pub siblings: &'a [DeviceHandle],
    pub channel: &'a Channel,
}

pub fn describe_platform(place: Place, info: &InfoCall, channel: &Channel) -> Platform {
    let mut platform = Platform::default();
    for id in in_asking_order(&platform) {
        if let Some(value) =
            ask_if_it_applies(place, &platform, id, channel, |kind| fetch(info, id, kind))
        {
            platform.attributes.insert(id, value);
        }
    }
    platform
}

impl DeviceAsker<'_> {
    pub fn ask_name_and_type(&self, device: &mut Device) {
        for id in NAME_AND_TYPE {
            self.ask(device, id);
        }
    }

    pub fn ask_the_rest(&self, device: &mut Device) {
        for id in in_asking_order(device) {
            if !NAME_AND_TYPE.contains(&id) {
                self.ask(device, id);
            }
        }
    }

    /// Whether a query applies only because the device's platform lists its extension.
    fn applies_by_platform(&self, device: &Device, id: QueryId) -> bool {
        id.listed_by_platform
            && device.advertises(id) == Some(false)
            && self.platform.advertises(id) == Some(true)
    }

    fn ask(&self, device: &mut Device, id: QueryId) {
        if self.applies_by_platform(device, id) {
            let step = Step::query(self.place, id);
            if let Some(value) = ask(step, id, &self.handle.info(), self.channel) {
                device.attributes.insert(id, value);
            }
            return;
        }
        let fetch = |kind| match kind {
            Kind::TextPointers => self.handle.texts(id).map(Value::Names),
            Kind::Devices => self.handle.peers(id, self.siblings).map(Value::Numbers),
            _ => fetch(&self.handle.info(), id, kind),
        };
        if let Some(value) = ask_if_it_applies(self.place, device, id, self.channel, fetch) {
            device.attributes.insert(id, value);
        }
    }
}

/// First the queries that decide which others apply, and then those that identify the subject. A
/// worker that dies early has then reported nothing that could be put on the wrong device.
fn in_asking_order(subject: &Subject) -> Vec<QueryId> {
    let identity = subject.identity();
    let mut order = vec![
        identity.name,
        identity.version,
        identity.extensions,
        identity.versioned_extensions,
    ];
    let scope = subject.scope;
    for id in identifying_queries().chain(QueryId::in_scope(scope)) {
        if id.scope() == scope && !id.needs_kernel() && !order.contains(&id) {
            order.push(id);
        }
    }
    order
}

/// Asks the query and reports the answer. `fetch` is told the layout of this subject's reply.
fn ask_if_it_applies(
    place: Place,
    subject: &Subject,
    id: QueryId,
    channel: &Channel,
    fetch: impl FnOnce(Kind) -> Result<Value, Failure>,
) -> Option<Value> {
    if !subject.is_unanswered(id) {
        return None;
    }
    let is_promised =
        subject.advertises(id) == Some(true) && subject.meets_condition(id) == Some(true);
    let kind = subject.kind_of(id);
    if !is_promised && holds_pointers(kind) {
        return None;
    }
    let step = Step::query(place, id);
    let answer = channel.attempt(step, || match fetch(kind) {
        // While the version or the extensions are unknown, a refusal may well be right.
        Err(failure) if failure.kind == FailureKind::Error && !is_promised => Ok(None),
        result => result.map(Some),
    });
    let value = answer.flatten()?;
    channel.send_value(step, &value);
    Some(value)
}

/// Tries the queries that neither the subject's version nor its extensions promise.
pub fn try_unadvertised(place: Place, subject: &Subject, info: &InfoCall, channel: &Channel) {
    for id in QueryId::in_scope(subject.scope) {
        let is_unadvertised = subject.unmet(id) == Some(Unmet::NotAdvertised);
        if is_unadvertised && subject.meets_condition(id) != Some(false) && !holds_pointers(id.kind)
        {
            let step = Step::query(place, id).with_purpose(Purpose::Unadvertised);
            ask(step, id, info, channel);
        }
    }
}

/// Asks one query, whether it applies or not, and reports the answer.
pub fn ask(step: Step, id: QueryId, info: &InfoCall, channel: &Channel) -> Option<Value> {
    let value = channel.attempt(step, || fetch(info, id, id.kind))?;
    channel.send_value(step, &value);
    Some(value)
}

/// Such a query is asked only when it is promised. To another driver its number may mean something
/// else, and the reply may hold no pointers.
fn holds_pointers(kind: Kind) -> bool {
    matches!(kind, Kind::TextPointers | Kind::Devices)
}

fn fetch(info: &InfoCall, id: QueryId, kind: Kind) -> Result<Value, Failure> {
    let bytes = if id == query!("CL_DEVICE_GLOBAL_FREE_MEMORY_AMD") {
        // ROCm claims to have one number, and gives the second only if there is room for it.
        info.fetch_with_larger_buffer(id.number, 2 * size_of::<usize>())?
    } else {
        info.fetch(id.number)?
    };
    decode(kind, &bytes)
}
