//! WSL 2, where Windows lends its GPUs through `/dev/dxg` and the libraries in `/usr/lib/wsl`.

use super::draft::FindingDraft;
use crate::doctor::advice::{access, drivers};
use crate::doctor::code::FindingCode;
use crate::doctor::facts::Facts;
use crate::doctor::finding::{FixStep, Severity};
use crate::snapshot::{NodeKind, Runtime, Sandbox};

const NODE: &str = "/dev/dxg";
const LIBRARIES: &str = "/usr/lib/wsl";

pub fn no_gpu(facts: &Facts) -> Option<FindingDraft> {
    let host = facts.host;
    let has_node = host.has_node(NodeKind::Dxg);
    if facts.lists_gpu || (host.wsl.is_none() && !has_node) {
        return None;
    }
    let lacks_libraries = host.wsl.as_ref().is_some_and(|wsl| !wsl.has_libraries);
    let draft = match host.sandbox {
        Some(sandbox) if !has_node => not_passed_in(facts, sandbox, NODE),
        Some(sandbox) if lacks_libraries => not_passed_in(facts, sandbox, LIBRARIES),
        _ if !has_node => without_the_node(facts),
        _ => without_a_driver(facts),
    };
    Some(draft)
}

fn not_passed_in(facts: &Facts, sandbox: Sandbox, absent: &str) -> FindingDraft {
    let severity = facts.error_unless_usable(Severity::Warning);
    let summary = format!("Under WSL 2, the GPU is out of reach in {}", sandbox.name());
    let background = format!(
        "WSL 2 shares GPUs through {NODE} and the libraries in {LIBRARIES}, and not through \
         /dev/dri."
    );
    FindingDraft::new(FindingCode::NodeMissing, severity, absent, summary)
        .evidence(background)
        .evidence(format!("{absent} is absent in here."))
        .fix(access::pass_in_wsl(sandbox))
}

fn unreached(facts: &Facts) -> FindingDraft {
    let severity = facts.error_unless_usable(Severity::Warning);
    let summary = "Under WSL 2, no OpenCL driver reaches the GPU";
    FindingDraft::new(FindingCode::WslNoGpu, severity, NODE, summary)
}

fn without_the_node(facts: &Facts) -> FindingDraft {
    let advice = "Update the GPU's driver in Windows, and WSL itself with `wsl --update`.";
    unreached(facts)
        .evidence(format!(
            "WSL 2 shares GPUs through {NODE}, which is absent."
        ))
        .fix(FixStep::new(advice))
}

/// The GPU's maker cannot be seen from inside, so there is advice for each.
fn without_a_driver(facts: &Facts) -> FindingDraft {
    let for_intel = if facts.is_present(Runtime::IntelGpu) {
        let advice = "For an Intel GPU, update Intel's driver both in Windows and in here.";
        Some(FixStep::new(advice))
    } else {
        let advice = "For an Intel GPU, install Intel's driver";
        drivers::install(Runtime::IntelGpu, advice, facts.host)
    };
    let for_nvidia = "For an NVIDIA GPU there is no OpenCL driver under WSL 2, and NVIDIA's Linux \
                      driver must not be installed there. Run the program on Windows itself, or \
                      follow https://github.com/microsoft/WSL/issues/6951.";
    let evidence = format!(
        "WSL 2 shares GPUs through {NODE}. CUDA can work that way while OpenCL lists no GPU."
    );
    unreached(facts)
        .evidence(evidence)
        .fixes(for_intel)
        .fix(FixStep::new(for_nvidia))
}
