//! Whether a device has an extension or an OpenCL C feature, and in which version.

use crate::catalog::{QueryId, Version, extensions, query};
use crate::snapshot::{Device, DeviceAt, Value};

/// The list with versions comes first, since it says more.
const EXTENSION_LISTS: &[QueryId] = &[
    query!("CL_DEVICE_EXTENSIONS_WITH_VERSION"),
    query!("CL_DEVICE_EXTENSIONS"),
];
const FEATURE_LISTS: &[QueryId] = &[query!("CL_DEVICE_OPENCL_C_FEATURES")];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Support {
    /// Devices before OpenCL 3.0 give no version.
    Yes(Option<Version>),
    No,
    NotRecorded,
}

/// `capability` is the full name of an extension or a feature, in any letter case.
pub fn support(at: DeviceAt, capability: &str) -> Support {
    let is_feature = extensions::is_feature(capability);
    let lists = if is_feature {
        FEATURE_LISTS
    } else {
        EXTENSION_LISTS
    };
    if let Some(listed) = find_listed(at.device, lists, capability) {
        return listed;
    }
    let name = extensions::find(capability).map_or(capability, |known| known.name);
    let has_it = if is_feature {
        at.device.has_feature(name)
    } else {
        at.device.has_extension(name)
    };
    match has_it {
        Some(true) => Support::Yes(None),
        Some(false) => Support::No,
        None => Support::NotRecorded,
    }
}

/// Looks in any letter case, since only the device can tell how it spells a name that no registry has.
fn find_listed(device: &Device, lists: &[QueryId], capability: &str) -> Option<Support> {
    let is_wanted = |name: &str| name.eq_ignore_ascii_case(capability);
    for id in lists {
        match device.value(*id).or(device.cut_short.get(*id)) {
            Some(Value::NameVersions(items)) => {
                if let Some(item) = items.iter().find(|item| is_wanted(&item.name)) {
                    return Some(Support::Yes(Some(item.version)));
                }
            }
            Some(list) if list.names().any(is_wanted) => return Some(Support::Yes(None)),
            _ => {}
        }
    }
    None
}
