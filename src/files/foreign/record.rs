//! What a report says about one platform or one device.

use std::sync::Arc;

use super::values::{self, Words};
use crate::catalog::{Kind, QueryId, query};
use crate::model::{
    Attributes, Device, Extra, Failure, Failures, Platform, Subject, Unadvertised, Value,
};

/// A query and its answer.
pub struct Fact {
    pub id: QueryId,
    pub answer: Result<Value, Failure>,
}

impl Fact {
    pub fn new(id: QueryId, value: Value) -> Self {
        Self {
            id,
            answer: Ok(value),
        }
    }

    pub fn read(id: QueryId, text: &str, words: Words) -> Option<Self> {
        let mut kinds = std::iter::once(id.kind).chain(id.earlier.map(|earlier| earlier.kind));
        let answer = match values::failure(text) {
            Some(_) if matches!(id.kind, Kind::Handle) => return None,
            Some(failure) => Err(failure),
            None => Ok(kinds.find_map(|kind| values::parse(kind, text, words))?),
        };
        Some(Self { id, answer })
    }

    /// How many values it takes to hold it.
    pub fn size(&self) -> usize {
        match &self.answer {
            Ok(Value::Numbers(numbers)) => 1 + numbers.len(),
            Ok(value) => 1 + value.names().count(),
            Err(_) => 1,
        }
    }
}

#[derive(Default)]
pub struct Record {
    /// The index that the report gives, if it gives one.
    pub index: Option<usize>,
    attributes: Attributes,
    failures: Failures,
    pub extras: Vec<Extra>,
}

impl Record {
    pub fn at(index: Option<usize>) -> Self {
        Self {
            index,
            ..Self::default()
        }
    }

    pub fn add(&mut self, fact: Fact) {
        match fact.answer {
            Ok(value) => {
                self.failures.remove(fact.id);
                self.attributes.insert(fact.id, value);
            }
            Err(failure) if self.value(fact.id).is_none() => self.failures.insert(fact.id, failure),
            Err(_) => {}
        }
    }

    pub fn value(&self, id: QueryId) -> Option<&Value> {
        self.attributes.get(id)
    }

    pub fn has(&self, id: QueryId) -> bool {
        self.value(id).is_some() || self.failures.get(id).is_some()
    }

    /// Whether the report is past this record if it now answers `id`.
    pub fn would_repeat(&self, id: QueryId) -> bool {
        // `clinfo -a` prints this one under its old name and under its new one.
        self.has(id) && id != query!("CL_DEVICE_QUEUE_ON_HOST_PROPERTIES")
    }

    /// Whether the list has gone on to the next platform if it now answers `id`, even where this one lacks its start.
    pub fn is_platform_before(&self, id: QueryId) -> bool {
        const PROFILE: QueryId = query!("CL_PLATFORM_PROFILE");
        // Only AMD's clinfo prints anything before the name.
        let may_precede_name =
            |(other, _)| other == PROFILE || other == query!("CL_PLATFORM_VERSION");
        let is_out_of_order = id == query!("CL_PLATFORM_NAME")
            && !self.attributes.iter().all(may_precede_name)
            || id == PROFILE && self.has(query!("CL_PLATFORM_EXTENSIONS"));
        self.index.is_none() && (self.has(id) || is_out_of_order)
    }

    pub fn is_empty(&self) -> bool {
        self.attributes.is_empty() && self.failures.is_empty()
    }

    pub fn platform_name(&self) -> Option<&Value> {
        self.value(query!("CL_PLATFORM_NAME"))
    }

    pub fn is_only_a_name(&self) -> bool {
        self.index.is_none()
            && self.platform_name().is_some()
            && self.attributes.iter().nth(1).is_none()
    }

    /// Takes over what `other` says and this does not.
    pub fn absorb(&mut self, other: Self) {
        self.index = self.index.or(other.index);
        let values = other
            .attributes
            .iter()
            .map(|(id, value)| Fact::new(id, value.clone()));
        let failures = other.failures.iter().map(|(id, failure)| Fact {
            id,
            answer: Err(failure.clone()),
        });
        for fact in values.chain(failures) {
            if !self.has(fact.id) {
                self.add(fact);
            }
        }
        self.extras.extend(other.extras);
    }

    pub fn into_device(self, position: usize) -> Device {
        let Self {
            index,
            attributes,
            failures,
            extras,
        } = self;
        let all = Device {
            index: index.unwrap_or(position),
            attributes,
            failures,
            extras,
            ..Device::default()
        };
        let (attributes, failures, unadvertised) = sort_out(&all);
        Device {
            attributes,
            failures,
            unadvertised,
            ..all
        }
    }

    pub fn into_platform(self, position: usize, devices: Vec<Arc<Device>>) -> Platform {
        let Self {
            index,
            attributes,
            failures,
            extras,
        } = self;
        let index = index.unwrap_or(position);
        let all = Platform {
            index,
            attributes,
            failures,
            extras,
            devices,
            ..Platform::default()
        };
        let (attributes, failures, unadvertised) = sort_out(&all);
        Platform {
            attributes,
            failures,
            unadvertised,
            ..all
        }
    }
}

/// Other programs ask more than applies. Each answer goes where a probe of this machine would put it.
fn sort_out(subject: &impl Subject) -> (Attributes, Failures, Unadvertised) {
    let (mut attributes, mut failures, mut unadvertised) =
        <(Attributes, Failures, Unadvertised)>::default();
    let means_something = |id| subject.meets_condition(id) != Some(false);
    let is_advertised = |id| subject.advertises(id) != Some(false);
    for (id, value) in subject
        .attributes()
        .iter()
        .filter(|(id, _)| means_something(*id))
    {
        let place = if is_advertised(id) {
            &mut attributes
        } else {
            &mut unadvertised.attributes
        };
        place.insert(
            id,
            in_layout_of(subject, id, value).unwrap_or_else(|| value.clone()),
        );
    }
    for (id, failure) in subject
        .failures()
        .iter()
        .filter(|(id, _)| means_something(*id) && is_advertised(*id))
    {
        failures.insert(id, failure.clone());
    }
    (attributes, failures, unadvertised)
}

/// Renames the bits of a value for the version of the extension, which reports give last.
fn in_layout_of(subject: &impl Subject, id: QueryId, value: &Value) -> Option<Value> {
    let names = value.names().collect::<Vec<_>>().join("|");
    let bits = [id.kind, id.earlier?.kind]
        .into_iter()
        .find_map(|kind| values::bits(kind.group()?, &names, &[]))?;
    match subject.kind_of(id) {
        Kind::Bits(group) => Some(Value::Names(group.names_of_bits(bits))),
        _ => None,
    }
}
