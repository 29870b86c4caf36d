//! Maps keyed by query, and their JSON form, in which the catalog gives each key its type.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;

use serde::de::{Error, MapAccess, Visitor};
use serde::ser::SerializeMap;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::value::RawValue;

use super::{Failure, Shape, Value};
use crate::catalog::QueryId;

pub type Attributes = ByQuery<Value>;
pub type Failures = ByQuery<Failure>;
/// By how much each of some numbers may differ from the true value.
pub type Margins = ByQuery<u64>;

#[derive(Clone, Debug, PartialEq)]
pub struct ByQuery<T> {
    known: BTreeMap<QueryId, T>,
    /// Keys from a later catalog, carried along as JSON text.
    unknown: BTreeMap<String, String>,
}

impl<T> Default for ByQuery<T> {
    fn default() -> Self {
        Self {
            known: BTreeMap::new(),
            unknown: BTreeMap::new(),
        }
    }
}

impl<T> ByQuery<T> {
    pub fn get(&self, id: QueryId) -> Option<&T> {
        self.known.get(&id)
    }

    pub fn insert(&mut self, id: QueryId, item: T) {
        self.known.insert(id, item);
    }

    pub fn remove(&mut self, id: QueryId) -> Option<T> {
        self.known.remove(&id)
    }

    pub fn only(&self, keep: impl Fn(QueryId) -> bool) -> Self
    where
        T: Clone,
    {
        Self {
            known: self
                .iter()
                .filter(|(id, _)| keep(*id))
                .map(|(id, item)| (id, item.clone()))
                .collect(),
            ..Self::default()
        }
    }

    /// In catalog order.
    pub fn iter(&self) -> impl Iterator<Item = (QueryId, &T)> {
        self.known.iter().map(|(id, item)| (*id, item))
    }

    pub fn unknown(&self) -> impl Iterator<Item = (&String, &String)> {
        self.unknown.iter()
    }

    pub fn is_empty(&self) -> bool {
        self.known.is_empty() && self.unknown.is_empty()
    }
}

impl<T: Serialize> Serialize for ByQuery<T> {
    fn serialize<S: Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
        let mut map = output.serialize_map(None)?;
        self.iter()
            .try_for_each(|(id, item)| map.serialize_entry(id.name, item))?;
        for (name, json) in self.unknown() {
            map.serialize_entry(
                name,
                serde_json::from_str::<&RawValue>(json).map_err(serde::ser::Error::custom)?,
            )?;
        }
        map.end()
    }
}

/// What a [`ByQuery`] can hold.
pub trait Entry: Sized {
    fn read<'de, M: MapAccess<'de>>(id: QueryId, map: &mut M) -> Result<Self, M::Error>;
}

impl Entry for Value {
    fn read<'de, M: MapAccess<'de>>(id: QueryId, map: &mut M) -> Result<Self, M::Error> {
        map.next_value_seed(Shape::of(id.kind))
    }
}

impl Entry for Failure {
    fn read<'de, M: MapAccess<'de>>(_: QueryId, map: &mut M) -> Result<Self, M::Error> {
        map.next_value()
    }
}

impl Entry for u64 {
    fn read<'de, M: MapAccess<'de>>(_: QueryId, map: &mut M) -> Result<Self, M::Error> {
        map.next_value()
    }
}

/// Borrowed from the input where it has no escapes: a fleet has millions of keys.
#[derive(Deserialize)]
pub(super) struct Key<'a>(#[serde(borrow)] pub Cow<'a, str>);

impl<'de, T: Entry> Visitor<'de> for ByQuery<T> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object keyed by CL_ names")
    }

    fn visit_map<M: MapAccess<'de>>(mut self, mut map: M) -> Result<Self, M::Error> {
        while let Some(Key(name)) = map.next_key()? {
            let repeated = match QueryId::named(&name) {
                Some(id) => {
                    let item = T::read(id, &mut map)
                        .map_err(|error| Error::custom(format!("{name}: {error}")))?;
                    self.known.insert(id, item).is_some()
                }
                None => self
                    .unknown
                    .insert(
                        name.to_string(),
                        map.next_value::<Box<RawValue>>()?.to_string(),
                    )
                    .is_some(),
            };
            if repeated {
                return Err(Error::custom(format!("{name} is given twice")));
            }
        }
        Ok(self)
    }
}

impl<'de, T: Entry> Deserialize<'de> for ByQuery<T> {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        input.deserialize_map(Self::default())
    }
}

impl Serialize for QueryId {
    fn serialize<S: Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
        output.serialize_str(self.name)
    }
}

impl<'de> Deserialize<'de> for QueryId {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let Key(name) = Key::deserialize(input)?;
        Self::named(&name).ok_or_else(|| Error::custom(format!("unknown query {name}")))
    }
}
