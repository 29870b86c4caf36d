//! What a diagnosis is of, and what it leaves out.

use super::facts::Facts;
use super::{program, wording};
use crate::snapshot::{Host, Origin};

/// `Debian 13, linux 6.12, x86_64, in Docker`.
pub fn system(host: &Host) -> Option<String> {
    if host.os.is_empty() {
        return None;
    }
    let mut parts = Vec::new();
    if let Some(distribution) = &host.distribution {
        parts.push(distribution.name.clone());
    }
    parts.push(match &host.kernel {
        Some(release) => format!("{} {release}", host.os),
        None => host.os.clone(),
    });
    parts.push(host.architecture.clone());
    if let Some(sandbox) = host.sandbox {
        parts.push(format!("in {}", sandbox.name()));
    }
    Some(wording::list(parts))
}

pub fn unchecked(facts: &Facts) -> Vec<&'static str> {
    let (snapshot, host) = (facts.snapshot, facts.host);
    let mut gaps = Vec::new();
    if snapshot.host.is_none() {
        gaps.push(
            "GPUs, device nodes, installed libraries and variables: this report has no host facts",
        );
    } else if host.display_adapters.is_some() {
        gaps.push("the state of graphics drivers, and Microsoft's compatibility pack for OpenCL: they are not read on Windows");
    } else if !host.is_linux() {
        gaps.push("GPUs, device nodes and installed libraries: they are read on Linux only");
    } else if host.gpus.is_none() && host.board_gpus.is_empty() {
        gaps.push("GPUs: the PCI bus was not seen");
    }
    if snapshot.origin != Origin::Clexplore {
        gaps.push("registrations and driver libraries: this report does not have them");
    }
    // The first release recorded neither.
    if host.is_windows() && host.display_adapters.is_none() {
        gaps.push("drivers that are registered with a display adapter, and each driver alone");
    }
    if facts.lacks_trials() {
        gaps.push("drivers alone, at exit and under other settings: no trials were made");
    }
    if snapshot.has_devices() && snapshot.devices().all(|at| at.device.self_test.is_none()) {
        gaps.push("whether kernels run: no self-test was made");
    }
    if let Some(program) = &host.program {
        gaps.extend(program::view::unchecked(program));
    }
    gaps
}

/// A sentence for selectors that match nothing. Whoever asks for a device that is not there mostly
/// misses a GPU, so it tells what was seen of those.
pub fn no_match(facts: &Facts) -> Option<String> {
    let selectors = facts.selectors;
    let any_matches = selectors
        .iter()
        .any(|selector| selector.selects_any(facts.snapshot));
    if selectors.is_empty() || any_matches {
        return None;
    }
    let quoted: Vec<_> = selectors
        .iter()
        .map(|selector| format!("'{selector}'"))
        .collect();
    let lead = format!("No device matches {}", quoted.join(" or "));
    if facts.lists_gpu {
        return Some(format!("{lead}."));
    }
    if let Some(adapters) = &facts.host.display_adapters {
        let names = wording::list_if_any(adapters.iter().map(|adapter| &adapter.name));
        let names = names.unwrap_or_else(|| "no display adapter".to_owned());
        return Some(format!(
            "{lead}: OpenCL lists no GPU, and Windows has {names}."
        ));
    }
    let on_the_bus = wording::list_if_any(facts.host.compute_gpus().map(wording::gpu));
    let bus = match on_the_bus {
        Some(gpus) => format!("though the PCI bus has {gpus}"),
        None if facts.host.gpus.is_none() => "and the PCI bus was not seen".to_owned(),
        None => "and the PCI bus has none that it could use".to_owned(),
    };
    Some(format!("{lead}: OpenCL lists no GPU, {bus}."))
}
