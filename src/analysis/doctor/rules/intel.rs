//! Intel's GPU driver, when it is too old for the kernel or too new for the GPU.

use super::hardware::use_rusticl;
use crate::analysis::doctor::case::Case;
use crate::analysis::doctor::finding::{Draft, Severity};
use crate::analysis::doctor::fix::Step;
use crate::analysis::doctor::gains::Gain;
use crate::analysis::doctor::gpus::{Loss, is_intel_gen8_to_11};
use crate::model::{Runtime, TrialKind, Vendor};

pub fn new_kernel(case: &Case) -> Vec<Draft> {
    let draft = |gain: &Gain| {
        case.proved(
            gain,
            Severity::Warning,
            gain.library(),
            "This release of Intel's driver finds no GPU on Linux 6.8 or later",
        )
        .evidences(
            case.host
                .kernel
                .as_ref()
                .map(|release| format!("The kernel is {release}.")),
        )
        .evidence(gain.outcome())
        .fix(Step::new("Upgrade Intel's compute runtime. Until then, set these.").adopt(gain.trial))
    };
    case.gains(TrialKind::IntelAddressSpace)
        .map(draft)
        .collect()
}

pub fn legacy(case: &Case) -> Vec<Draft> {
    let draft = |loss: Loss| {
        let driver = case.loaded(Runtime::IntelGpu)?;
        let has_legacy = case
            .drivers()
            .any(|(_, driver)| driver.library.contains("_legacy"));
        let loss = loss.only(|gpu| is_intel_gen8_to_11(gpu) && !has_legacy)?;
        let draft = loss
            .blame_gpus("Intel's driver has probably dropped this GPU")
            .evidence(format!(
                "{} loads, and offers no device for it.",
                driver.library
            ))
            .evidence("It is of Gen8 to Gen11, which releases after 24.35 do not support.");
        Some(draft.fix(install_legacy()).fix(use_rusticl(case, &loss)))
    };
    Vec::from_iter(case.loss(Vendor::Intel).and_then(draft))
}

pub fn install_legacy() -> Step {
    Step::new(
        "In place of a release after 24.35, install the legacy driver (Debian, Ubuntu: intel-opencl-icd-legacy1, from \
         Intel's compute-runtime releases; Arch: intel-compute-runtime-legacy, from the AUR).",
    )
}
