//! Gives a property's answer on a device.

use super::{Answer, ImageSupport, Owner, Property, older_devices};
use crate::catalog::{QueryId, Version, extensions, query};
use crate::snapshot::{Subject, Value};

const FEATURES: QueryId = query!("CL_DEVICE_OPENCL_C_FEATURES");

impl Property {
    /// What is known of the property. That can be more than the driver replied, since a device
    /// has some things that it is too old to be asked about.
    pub fn answer<'a>(&self, owner: impl Into<Owner<'a>>) -> Answer {
        let owner = owner.into();
        let images = || owner.device.map(ImageSupport::of).unwrap_or_default();
        match self {
            Self::Query(id) => query_answer(*id, owner),
            Self::Derived(derived) => derived.work_out(owner),
            Self::Capability(name) => has_capability(name, owner).into(),
            Self::ImageFormats => images().plain_formats(),
            Self::ChannelOrder(channels) => images().data_types(channels),
        }
    }

    /// Whether its answer follows from older queries, because the device cannot be asked for it.
    pub fn is_implied<'a>(&self, owner: impl Into<Owner<'a>>) -> bool {
        match self {
            Self::Query(id) => older_devices::predates(*id, owner.into()),
            Self::Capability(name) if extensions::is_feature(name) => {
                older_devices::predates(FEATURES, owner.into())
            }
            _ => false,
        }
    }
}

fn query_answer(id: QueryId, owner: Owner) -> Answer {
    if older_devices::predates(id, owner) {
        return older_devices::implied_answer(id, owner);
    }
    match owner.subject(id.scope()) {
        Some(subject) => subject.reply(id),
        None => Answer::Unknown,
    }
}

fn has_capability(name: &str, owner: Owner) -> Option<bool> {
    let subject = owner.innermost()?;
    // Only the device can tell how it spells a name that no registry has, so any letter case will do.
    let mut listed = capability_lists(name, subject).flat_map(Value::names);
    if listed.any(|item| item.eq_ignore_ascii_case(name)) {
        Some(true)
    } else if extensions::is_feature(name) {
        owner.device?.has_feature(name)
    } else {
        subject.has_extension(name)
    }
}

/// The version of an extension or a feature. Devices before OpenCL 3.0 give none.
pub fn capability_version(name: &str, subject: &Subject) -> Option<Version> {
    capability_lists(name, subject).find_map(|list| match list {
        Value::NameVersions(items) => {
            let mut items = items.iter();
            let item = items.find(|item| item.name.eq_ignore_ascii_case(name))?;
            Some(item.version)
        }
        _ => None,
    })
}

/// As much as was seen of the lists in which this name would stand.
fn capability_lists<'a>(
    name: &str,
    subject: &'a Subject,
) -> impl Iterator<Item = &'a Value> + use<'a> {
    let identity = subject.identity();
    let lists = if extensions::is_feature(name) {
        [Some(FEATURES), None]
    } else {
        [
            Some(identity.extensions),
            Some(identity.versioned_extensions),
        ]
    };
    lists.into_iter().filter_map(|id| subject.seen(id?))
}
