//! Cards that ROCm leaves out.

use super::hardware::use_rusticl;
use crate::analysis::doctor::case::Case;
use crate::analysis::doctor::finding::{Draft, Severity};
use crate::analysis::doctor::fix::Step;
use crate::analysis::doctor::gains::Gain;
use crate::analysis::doctor::gpus::{Loss, is_amd_gfx8};
use crate::model::{Gpu, Runtime, TrialKind, Vendor};

pub fn pre_vega(case: &Case) -> Vec<Draft> {
    let draft = |gain: &Gain| {
        case.proved(
            gain,
            Severity::Note,
            "ROC_ENABLE_PRE_VEGA",
            "ROCm lists GPUs older than Vega only when asked",
        )
        .evidence(gain.outcome())
        .fix(Step::new("Ask for them.").adopt(gain.trial))
    };
    case.gains(TrialKind::RocmPreVega).map(draft).collect()
}

pub fn skipped(case: &Case) -> Vec<Draft> {
    let is_unknown_to_kfd = |gpu: &Gpu| gpu.in_kfd_topology == Some(false);
    let draft = |loss: Loss| {
        case.loaded(Runtime::Rocm)?;
        let loss = loss.only(|gpu| is_amd_gfx8(gpu) || is_unknown_to_kfd(gpu))?;
        let evidence = if loss.gpus.iter().any(|gpu| is_unknown_to_kfd(gpu)) {
            "The kernel's compute driver, KFD, has skipped it. It does so for old chips, and where the slot has no PCIe \
             atomics; its lines in the kernel's log say which."
        } else {
            "It is of the generation before Vega, which ROCm has dropped."
        };
        let tried = case
            .trials(TrialKind::RocmPreVega)
            .next()
            .map(|_| "ROC_ENABLE_PRE_VEGA=1 does not bring it back.".to_owned());
        let draft = loss
            .blame_gpus("ROCm does not take this AMD GPU")
            .evidence(evidence)
            .evidences(tried);
        Some(draft.fix(use_rusticl(case, &loss)))
    };
    Vec::from_iter(case.loss(Vendor::Amd).and_then(draft))
}
