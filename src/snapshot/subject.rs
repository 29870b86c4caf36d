//! What platforms and devices have in common: they answer queries, and some queries do not apply.

use std::ops::{Deref, DerefMut};

use serde::Serialize;

use super::property::Answer;
use super::{
    Attributes, Device, DeviceAt, Extra, Failures, Margins, Platform, Unadvertised, Value,
};
use crate::catalog::{Condition, Kind, QueryId, Scope, Version, query};

/// Why a query does not apply.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unmet {
    /// Neither the version nor an extension brings it.
    NotAdvertised,
    /// Its [`Condition`] does not hold.
    Condition,
    Handle,
}

/// The queries that tell what a subject is, and so which others apply.
pub struct Identity {
    pub name: QueryId,
    pub version: QueryId,
    pub extensions: QueryId,
    pub versioned_extensions: QueryId,
}

/// The replies of a platform or a device. Both dereference to it.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Subject {
    #[serde(skip)]
    pub scope: Scope,
    pub attributes: Attributes,
    #[serde(default)]
    pub failures: Failures,
    /// Queries that may apply and were not recorded. Any other that is in neither map does not apply.
    // Filled in only for writing: it follows from the attributes.
    #[serde(skip_deserializing, skip_serializing_if = "Vec::is_empty")]
    pub not_recorded: Vec<&'static str>,
    /// The items that were seen of lists that a report may have cut short. They prove no absence.
    #[serde(default, skip_serializing_if = "Attributes::is_empty")]
    pub cut_short: Attributes,
    #[serde(default, skip_serializing_if = "Unadvertised::is_empty")]
    pub unadvertised: Unadvertised,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub extras: Vec<Extra>,
    /// For each size that a report rounded, by how much the true value may differ either way.
    #[serde(default, skip_serializing_if = "Margins::is_empty")]
    pub rounded: Margins,
}

impl Subject {
    pub fn new(scope: Scope) -> Self {
        Self {
            scope,
            ..Self::default()
        }
    }

    /// The replies to the chosen queries, and nothing else.
    pub fn only(&self, keep: impl Fn(QueryId) -> bool + Copy) -> Self {
        Self {
            attributes: self.attributes.only(keep),
            failures: self.failures.only(keep),
            cut_short: self.cut_short.only(keep),
            rounded: self.rounded.only(keep),
            ..Self::new(self.scope)
        }
    }

    /// By how much the true value may differ from the stored one, if a report rounded it.
    pub fn rounding_margin(&self, id: QueryId) -> Option<u64> {
        self.rounded.get(id).copied()
    }

    pub fn identity(&self) -> Identity {
        match self.scope {
            Scope::Platform => Identity {
                name: query!("CL_PLATFORM_NAME"),
                version: query!("CL_PLATFORM_VERSION"),
                extensions: query!("CL_PLATFORM_EXTENSIONS"),
                versioned_extensions: query!("CL_PLATFORM_EXTENSIONS_WITH_VERSION"),
            },
            Scope::Device => Identity {
                name: query!("CL_DEVICE_NAME"),
                version: query!("CL_DEVICE_VERSION"),
                extensions: query!("CL_DEVICE_EXTENSIONS"),
                versioned_extensions: query!("CL_DEVICE_EXTENSIONS_WITH_VERSION"),
            },
        }
    }

    pub fn value(&self, id: QueryId) -> Option<&Value> {
        self.attributes.get(id)
    }

    /// The value, or as much of a list as was seen before it was cut short.
    pub fn seen(&self, id: QueryId) -> Option<&Value> {
        self.value(id).or(self.cut_short.get(id))
    }

    pub fn text(&self, id: QueryId) -> Option<&str> {
        match self.value(id)? {
            Value::Text(text) => Some(text),
            _ => None,
        }
    }

    pub fn number(&self, id: QueryId) -> Option<u64> {
        match self.value(id)? {
            Value::Number(number) => Some(*number),
            Value::Bool(set) => Some(u64::from(*set)),
            _ => None,
        }
    }

    pub fn name(&self) -> Option<&str> {
        self.text(self.identity().name)
    }

    pub fn version(&self) -> Option<Version> {
        Version::in_text(self.text(self.identity().version)?)
    }

    /// The list of extensions, with or without their versions, if it was recorded.
    pub fn extensions(&self) -> Option<&Value> {
        let identity = self.identity();
        self.value(identity.extensions)
            .or_else(|| self.value(identity.versioned_extensions))
    }

    /// Whether a list holds this name, if enough was recorded to tell.
    pub fn lists(&self, id: QueryId, name: &str) -> Option<bool> {
        if let Some(whole_list) = self.value(id) {
            return Some(whole_list.lists(name));
        }
        // A list that may be cut short proves that a name is there, and never that it is not.
        self.cut_short.get(id)?.lists(name).then_some(true)
    }

    /// Whether it has this extension, if enough was recorded to tell.
    pub fn has_extension(&self, name: &str) -> Option<bool> {
        let identity = self.identity();
        self.lists(identity.extensions, name)
            .or_else(|| self.lists(identity.versioned_extensions, name))
    }

    pub fn extension_version(&self, extension: &str) -> Option<Version> {
        match self.value(self.identity().versioned_extensions)? {
            Value::NameVersions(items) => {
                Some(items.iter().find(|item| item.name == extension)?.version)
            }
            _ => None,
        }
    }

    pub fn pci_address(&self) -> Option<&str> {
        self.text(query!("CL_DEVICE_PCI_BUS_INFO_KHR"))
            .or_else(|| self.text(query!("CL_DEVICE_TOPOLOGY_AMD")))
    }

    /// What tells a GPU under any driver: its PCI address or, failing that, a UUID that is not all zeroes.
    pub fn identity_of_gpu(&self) -> Option<&str> {
        if self.has_type("CL_DEVICE_TYPE_GPU") != Some(true) {
            return None;
        }
        let uuid = self.text(query!("CL_DEVICE_UUID_KHR"));
        let uuid = uuid.filter(|uuid| uuid.contains(|c| c != '0' && c != '-'));
        self.pci_address().or(uuid)
    }

    /// Whether `CL_DEVICE_TYPE` has this bit, if it was recorded.
    pub fn has_type(&self, constant: &str) -> Option<bool> {
        Some(self.value(query!("CL_DEVICE_TYPE"))?.lists(constant))
    }

    /// The layout of this subject's reply, which can depend on an extension's version.
    pub fn kind_of(&self, id: QueryId) -> Kind {
        match id.earlier {
            Some(earlier)
                if self
                    .extension_version(earlier.extension)
                    .is_some_and(|has| has < earlier.before) =>
            {
                earlier.kind
            }
            _ => id.kind,
        }
    }

    /// Whether the version or an extension brings the query, if enough was recorded to tell.
    pub fn advertises(&self, id: QueryId) -> Option<bool> {
        let by_version = match id.since {
            Some(since) if since == Version::new(1, 0, 0) => return Some(true),
            Some(since) => self.version().map(|version| version >= since),
            None => Some(false),
        };
        if by_version == Some(true) || id.extensions.is_empty() {
            return by_version;
        }
        let mut advertised = by_version;
        for extension in id.extensions {
            match self.has_extension(extension) {
                Some(true) => return Some(true),
                Some(false) => {}
                None => advertised = None,
            }
        }
        advertised
    }

    /// Whether the query's condition holds, if enough was recorded to tell.
    pub fn meets_condition(&self, id: QueryId) -> Option<bool> {
        match id.condition {
            Condition::Always => Some(true),
            Condition::Gpu => self.has_type("CL_DEVICE_TYPE_GPU"),
            Condition::Nonzero(name) => Some(self.number(QueryId::named(name)?)? != 0),
            Condition::HasBit(name, bit) => self.lists(QueryId::named(name)?, bit),
            Condition::Revision(extension, needed) => {
                Some(self.extension_version(extension)? >= needed)
            }
            Condition::BuiltKernel => {
                Some(self.number(query!("CL_DEVICE_COMPILER_AVAILABLE"))? != 0)
            }
        }
    }

    /// The queries that may apply and of which nothing is known.
    pub fn gaps(&self) -> Vec<&'static str> {
        let gaps = QueryId::in_scope(self.scope).filter(|id| self.is_unanswered(*id));
        gaps.map(|id| id.row().name).collect()
    }

    /// Whether the query may apply, and there is neither a whole value nor a failure for it.
    pub fn is_unanswered(&self, id: QueryId) -> bool {
        self.value(id).is_none() && self.failures.get(id).is_none() && self.unmet(id).is_none()
    }

    /// Why the query does not apply, if it is known not to and has no reply.
    pub fn unmet(&self, id: QueryId) -> Option<Unmet> {
        if self.value(id).is_some() || self.failures.get(id).is_some() {
            None
        } else if matches!(id.kind, Kind::Handle) {
            Some(Unmet::Handle)
        } else if self.advertises(id) == Some(false) {
            Some(Unmet::NotAdvertised)
        } else if self.meets_condition(id) == Some(false) {
            Some(Unmet::Condition)
        } else {
            None
        }
    }

    /// What the driver itself replied. Whatever asks what a device can do uses
    /// [`Property::answer`](super::Property::answer), which also knows what older devices imply.
    pub fn reply(&self, id: QueryId) -> Answer {
        match (self.value(id), self.rounded.get(id)) {
            (Some(&Value::Number(number)), Some(&margin)) => Answer::Rounded { number, margin },
            (Some(value), _) => Answer::Value(value.clone()),
            (None, _) if self.unmet(id).is_some() => Answer::NotSupported,
            (None, _) => match (self.failures.get(id), self.cut_short.get(id)) {
                (Some(failure), _) => Answer::Failed(failure.clone()),
                (None, Some(items)) => Answer::Partial(items.clone()),
                (None, None) => Answer::Unknown,
            },
        }
    }

    /// The opposite of [`Self::reply`].
    pub fn record(&mut self, id: QueryId, reply: Answer) {
        match reply {
            Answer::Value(value) => self.attributes.insert(id, value),
            Answer::Rounded { number, margin } => {
                self.attributes.insert(id, Value::Number(number));
                self.rounded.insert(id, margin);
            }
            Answer::Partial(items) => self.cut_short.insert(id, items),
            Answer::Failed(failure) => self.failures.insert(id, failure),
            Answer::NotSupported | Answer::Unknown => {}
        }
    }
}

impl<'a> DeviceAt<'a> {
    /// The platform or the device, whichever answers the queries of this scope.
    pub fn subject(self, scope: Scope) -> &'a Subject {
        match scope {
            Scope::Platform => self.platform,
            Scope::Device => self.device,
        }
    }
}

impl Deref for Platform {
    type Target = Subject;

    fn deref(&self) -> &Subject {
        &self.subject
    }
}

impl DerefMut for Platform {
    fn deref_mut(&mut self) -> &mut Subject {
        &mut self.subject
    }
}

impl Deref for Device {
    type Target = Subject;

    fn deref(&self) -> &Subject {
        &self.subject
    }
}

impl DerefMut for Device {
    fn deref_mut(&mut self) -> &mut Subject {
        &mut self.subject
    }
}
