//! What a diagnosis is of, and what it leaves out.

use super::case::Case;
use super::gpus::{describe, on_the_bus};
use super::wording::list;
use crate::model::{Host, Origin};

pub fn system(host: &Host) -> Option<String> {
    let distribution = host
        .distribution
        .as_ref()
        .map(|distribution| distribution.name.clone());
    let kernel = host
        .kernel
        .as_ref()
        .map_or(host.os.clone(), |release| format!("{} {release}", host.os));
    let sandbox = host.sandbox.map(|sandbox| format!("in {}", sandbox.name()));
    let parts = distribution
        .into_iter()
        .chain([kernel, host.architecture.clone()])
        .chain(sandbox);
    (!host.os.is_empty()).then(|| list(parts))
}

pub fn unchecked(case: &Case) -> Vec<&'static str> {
    let (snapshot, host) = (case.snapshot, case.host);
    let is_known = snapshot.host.is_some();
    let is_untested = snapshot.devices().all(|at| at.device.self_test.is_none());
    let gaps = [
        (
            !is_known,
            "GPUs, device nodes, installed libraries and variables: this report has no host facts",
        ),
        (
            is_known && !host.is_linux(),
            "GPUs, device nodes and installed libraries: they are read on Linux only",
        ),
        (
            host.is_linux() && host.gpus.is_none(),
            "GPUs: the PCI bus was not seen",
        ),
        (
            snapshot.origin != Origin::Clexplore,
            "registrations and driver libraries: this report does not have them",
        ),
        (
            host.os == "windows",
            "drivers that are registered with a display adapter, and each driver alone",
        ),
        (
            case.is_untried(),
            "drivers alone, at exit and under other settings: no trials were made",
        ),
        (
            !case.devices.is_empty() && is_untested,
            "whether kernels run: no self-test was made",
        ),
    ];
    gaps.into_iter()
        .filter_map(|(applies, gap)| applies.then_some(gap))
        .collect()
}

/// Whoever asks for a device that is not there mostly misses a GPU, so this tells what was seen of those.
pub fn no_match(case: &Case) -> Option<String> {
    if case.selectors.is_empty()
        || case
            .selectors
            .iter()
            .any(|selector| selector.selects_any(case.snapshot))
    {
        return None;
    }
    let asked: Vec<_> = case
        .selectors
        .iter()
        .map(|selector| format!("'{selector}'"))
        .collect();
    let gpus = match on_the_bus(case.host)
        .map(|gpus| list(gpus.map(describe)))
        .as_deref()
    {
        _ if case.lists_gpu() => String::new(),
        None => ": OpenCL lists no GPU, and the PCI bus was not seen".to_owned(),
        Some("") => ": OpenCL lists no GPU, and the PCI bus has none that it could use".to_owned(),
        Some(gpus) => format!(": OpenCL lists no GPU, though the PCI bus has {gpus}"),
    };
    Some(format!("No device matches {}{gpus}.", asked.join(" or ")))
}
