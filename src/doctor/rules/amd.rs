//! Cards that ROCm leaves out.

use super::draft::FindingDraft;
use super::rusticl::use_rusticl;
use crate::doctor::advice;
use crate::doctor::code::FindingCode;
use crate::doctor::facts::{Facts, Loss, Symptom};
use crate::doctor::gpus::MakerSupport;
use crate::snapshot::{Runtime, Vendor};

/// For someone who has installed ROCm for a card that it cannot drive.
pub fn never_supported(facts: &Facts, loss: &Loss) -> Option<FindingDraft> {
    let gpus = &loss.gpus;
    let is_beyond_rocm = gpus.vendor == Vendor::Amd && gpus.own_runtime().is_none();
    if !is_beyond_rocm || !facts.is_present(Runtime::Rocm) || gpus.mesa_driver().is_none() {
        return None;
    }
    let reason = match gpus.family() {
        Some(family) if family.support == MakerSupport::Never => {
            format!(
                "Its generation is {}, which no release of ROCm has supported.",
                family.name
            )
        }
        _ => "It runs on the radeon kernel driver, which ROCm cannot use.".to_owned(),
    };
    let summary = "ROCm does not support this AMD GPU";
    let rocm = facts
        .drivers()
        .filter(|(_, driver)| driver.runtime() == Some(Runtime::Rocm));
    let draft = FindingDraft::for_loss(facts, loss, FindingCode::RocmSkipsGpu, summary)
        .explains(rocm.map(|(index, _)| Symptom::Driver(index)));
    Some(draft.evidence(reason).fixes(use_rusticl(facts, loss)))
}

pub fn skipped_by_the_kernel(facts: &Facts, loss: &Loss) -> Option<FindingDraft> {
    let is_skipped = loss
        .gpus
        .card()
        .is_some_and(|card| card.in_kfd_topology == Some(false));
    if !is_skipped || facts.loaded_for(loss, Runtime::Rocm).is_none() {
        return None;
    }
    let summary = "ROCm does not take this AMD GPU";
    let evidence = "The kernel's compute driver, KFD, has skipped it. It does so for chips \
                        that it does not know, and where the slot has no PCIe atomics.";
    let advice = "The lines of kfd in the kernel's log say why. For PCIe atomics, move the \
                      card to a slot that the CPU serves directly.";
    let draft = FindingDraft::for_loss(facts, loss, FindingCode::RocmSkipsGpu, summary)
        .evidence(evidence)
        .fix(advice::read_kernel_log(advice, facts.host))
        .fixes(use_rusticl(facts, loss));
    Some(draft)
}
