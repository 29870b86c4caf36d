//! Checks what platforms and devices report against the OpenCL specification.
//!
//! Each device is judged by its own version and profile. A rule is broken only by values that were
//! recorded: what is unknown, rounded or cut short breaks no rule that it might keep. Nothing is run,
//! so this is no conformance test.

mod agreements;
mod claim;
pub mod command;
mod device;
mod extensions;
mod guarantee;
mod lists;
mod minimums;
mod values;
mod versions;
pub mod view;
mod violation;
mod words;

pub use guarantee::{guarantee, guarantee_for};
pub use violation::{Violation, ViolationSeverity};

use self::device::AuditedDevice;
use crate::snapshot::{Device, Origin, Platform, Snapshot};

/// The result for one platform, or for one of its devices.
pub struct SubjectAudit<'a> {
    pub platform: &'a Platform,
    pub device: Option<&'a Device>,
    pub violations: Vec<Violation>,
    pub exemption: Option<Exemption>,
}

/// Why a device is not held against the specification, or not against all of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Exemption {
    /// The specification's minimums do not bind a custom device.
    CustomDevice,
    /// Nearly every rule depends on the version of OpenCL.
    UnknownVersion,
    /// The minimums depend on the profile. The other rules still apply.
    UnknownProfile,
}

/// Each platform, followed by its devices.
pub fn audit_snapshot(snapshot: &Snapshot) -> Vec<SubjectAudit<'_>> {
    let mut audits = Vec::new();
    for platform in &snapshot.platforms {
        audits.push(SubjectAudit {
            platform,
            device: None,
            violations: audit_platform(platform, snapshot.origin),
            exemption: None,
        });
        for device in &platform.devices {
            audits.push(SubjectAudit {
                platform,
                device: Some(device),
                violations: audit_device(device, snapshot.origin),
                exemption: exemption(device),
            });
        }
    }
    audits
}

fn exemption(device: &Device) -> Option<Exemption> {
    if device.has_type("CL_DEVICE_TYPE_CUSTOM") == Some(true) {
        return Some(Exemption::CustomDevice);
    }
    match AuditedDevice::of(device) {
        None => Some(Exemption::UnknownVersion),
        Some(audited) if audited.profile().is_none() => Some(Exemption::UnknownProfile),
        Some(_) => None,
    }
}

/// The rules that a device breaks, errors first. `origin` is that of its snapshot.
fn audit_device(device: &Device, origin: Origin) -> Vec<Violation> {
    let mut violations = audit_values(device);
    if matches!(exemption(device), None | Some(Exemption::UnknownProfile)) {
        violations.extend(values::refused_queries(device, origin));
    }
    violations.sort_by_key(|violation| violation.severity);
    violations
}

/// The rules that a device's answers break. This leaves out the queries that it refused.
pub fn audit_values(device: &Device) -> Vec<Violation> {
    if exemption(device) == Some(Exemption::CustomDevice) {
        return Vec::new();
    }
    let mut violations = versions::of_version_text(device);
    if let Some(audited) = AuditedDevice::of(device) {
        violations.extend(minimums::violations(audited));
        violations.extend(values::violations(audited));
        violations.extend(versions::of_languages(audited));
        violations.extend(extensions::violations(audited));
        violations.extend(agreements::violations(audited));
        violations.extend(lists::violations(device));
    }
    violations
}

/// The rules that a platform's own values break, errors first.
fn audit_platform(platform: &Platform, origin: Origin) -> Vec<Violation> {
    let mut violations = versions::of_version_text(platform);
    violations.extend(values::host_timer(platform));
    violations.extend(lists::violations(platform));
    violations.extend(values::refused_queries(platform, origin));
    violations.sort_by_key(|violation| violation.severity);
    violations
}
