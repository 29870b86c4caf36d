//! Reads a platform or a device, whose [`Subject`] has its fields in the same JSON object.
//!
//! serde's `flatten` would do this by copying each object into a buffer first. That is slow for a
//! fleet, and loses the line numbers of errors. So the subject's fields are taken out as they come
//! by, and the derived code reads the others.

use std::borrow::Cow;
use std::fmt;

use serde::de::value::MapAccessDeserializer;
use serde::de::{DeserializeSeed, Error, IntoDeserializer, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::attributes::Key;
use super::{Device, Platform, Subject};
use crate::catalog::Scope;

/// The members of an object, without those that belong to the subject.
struct OtherMembers<'a, M> {
    members: M,
    subject: &'a mut Subject,
    taken: Vec<Cow<'a, str>>,
}

impl<'a, 'de: 'a, M: MapAccess<'de>> MapAccess<'de> for OtherMembers<'a, M> {
    type Error = M::Error;

    fn next_key_seed<K>(&mut self, seed: K) -> Result<Option<K::Value>, M::Error>
    where
        K: DeserializeSeed<'de>,
    {
        let Self {
            members,
            subject,
            taken,
        } = self;
        while let Some(Key(name)) = members.next_key()? {
            match &*name {
                _ if taken.contains(&name) => {
                    return Err(Error::custom(format!("duplicate field `{name}`")));
                }
                "attributes" => subject.attributes = members.next_value()?,
                "failures" => subject.failures = members.next_value()?,
                "cut_short" => subject.cut_short = members.next_value()?,
                "unadvertised" => subject.unadvertised = members.next_value()?,
                "extras" => subject.extras = members.next_value()?,
                "rounded" => subject.rounded = members.next_value()?,
                _ => return seed.deserialize(name.into_deserializer()).map(Some),
            }
            taken.push(name);
        }
        if taken.iter().any(|name| name == "attributes") {
            Ok(None)
        } else {
            Err(Error::missing_field("attributes"))
        }
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value, M::Error> {
        self.members.next_value_seed(seed)
    }
}

/// Implements the traits with the functions that `#[serde(remote = "Self")]` has derived.
macro_rules! store_with_subject {
    ($owner:ident, $expected:literal) => {
        impl Serialize for $owner {
            fn serialize<S: Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
                $owner::serialize(self, output)
            }
        }

        impl<'de> Deserialize<'de> for $owner {
            fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
                struct OwnerVisitor;

                impl<'de> Visitor<'de> for OwnerVisitor {
                    type Value = $owner;

                    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                        f.write_str($expected)
                    }

                    fn visit_map<M: MapAccess<'de>>(self, members: M) -> Result<$owner, M::Error> {
                        let mut subject = Subject::new(Scope::$owner);
                        let others = OtherMembers {
                            members,
                            subject: &mut subject,
                            taken: Vec::new(),
                        };
                        let owner = $owner::deserialize(MapAccessDeserializer::new(others))?;
                        Ok($owner { subject, ..owner })
                    }
                }

                input.deserialize_map(OwnerVisitor)
            }
        }
    };
}

store_with_subject!(Platform, "a platform");
store_with_subject!(Device, "a device");
