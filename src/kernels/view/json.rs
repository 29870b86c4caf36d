//! The JSON of `build`. It has an entry for each file and device, even where twins shared one build.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::catalog::KernelQuery;
use crate::kernels::{DeviceBuild, excesses, macros};
use crate::snapshot::{BuildStatus, BuiltKernel, Device, Value};

#[derive(Default, Serialize)]
pub struct BuildsJson<'a> {
    builds: Vec<BuildJson<'a>>,
}

#[derive(Serialize)]
struct BuildJson<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<&'a str>,
    platform: usize,
    device: usize,
    name: Option<&'a str>,
    status: BuildStatus,
    #[serde(skip_serializing_if = "str::is_empty")]
    detail: &'a str,
    seconds: Option<f64>,
    /// The index of the identical device on which the build was made, if it is another.
    #[serde(skip_serializing_if = "Option::is_none")]
    built_on_device: Option<usize>,
    log: &'a str,
    kernels: Vec<KernelJson<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    macros: Option<MacrosJson>,
}

#[derive(Serialize)]
struct KernelJson<'a> {
    name: &'a str,
    attributes: BTreeMap<&'static str, Option<Value>>,
    over_limit: Vec<&'static str>,
}

#[derive(Serialize)]
struct MacrosJson {
    language: Option<String>,
    defined: Vec<String>,
    not_advertised: Vec<String>,
    not_defined: Vec<String>,
}

/// Which program was built.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum BuildSubject<'a> {
    File(&'a str),
    Macros,
}

impl<'a> BuildsJson<'a> {
    pub fn add(&mut self, results: &'a [DeviceBuild], subject: BuildSubject<'a>) {
        self.builds.extend(entries(results, subject));
    }
}

fn entries<'a>(results: &'a [DeviceBuild], subject: BuildSubject<'a>) -> Vec<BuildJson<'a>> {
    let mut builds = Vec::new();
    for DeviceBuild { devices, build } in results {
        let built_on = devices.first.device.index;
        for at in devices.all() {
            let mut entry = BuildJson {
                file: None,
                platform: at.platform.index,
                device: at.device.index,
                name: at.device.name(),
                status: build.status,
                detail: &build.detail,
                seconds: build.time.map(|time| time.as_millis() as f64 / 1000.0),
                built_on_device: (built_on != at.device.index).then_some(built_on),
                log: &build.log,
                kernels: Vec::new(),
                macros: None,
            };
            if let BuildSubject::File(name) = subject {
                entry.file = Some(name);
                entry.kernels = build
                    .kernels
                    .iter()
                    .map(|kernel| kernel_json(kernel, at.device))
                    .collect();
            } else if build.status == BuildStatus::Ok {
                entry.macros = Some(macros::report(devices.first.device, build).into());
            }
            builds.push(entry);
        }
    }
    builds.sort_by_key(|entry| (entry.platform, entry.device));
    builds
}

fn kernel_json<'a>(kernel: &'a BuiltKernel, device: &Device) -> KernelJson<'a> {
    let attributes = KernelQuery::ALL.map(|query| (query.row().name, kernel.value(query)));
    let over_limit = excesses(kernel, device)
        .into_iter()
        .map(|excess| excess.query().row().name);
    KernelJson {
        name: &kernel.name,
        attributes: attributes.into(),
        over_limit: over_limit.collect(),
    }
}

impl From<macros::MacroReport> for MacrosJson {
    fn from(report: macros::MacroReport) -> Self {
        Self {
            language: report.language.map(|version| version.to_string()),
            defined: report.defined,
            not_advertised: report.not_advertised,
            not_defined: report.not_defined,
        }
    }
}
