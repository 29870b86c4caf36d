//! What keeps Intel's GPU driver from a GPU that it supports.

use super::draft::FindingDraft;
use crate::doctor::code::FindingCode;
use crate::doctor::facts::{Facts, Loss};
use crate::doctor::finding::FixStep;
use crate::snapshot::Runtime;

/// Without Resizable BAR, the firmware gives a card a window of this size.
const SMALL_BAR: u64 = 256 << 20;

pub fn small_bar(facts: &Facts, loss: &Loss) -> Option<FindingDraft> {
    let printed = &facts.loaded_for(loss, Runtime::IntelGpu)?.output;
    let driver_says_so = printed
        .split(|c: char| !c.is_alphanumeric())
        .any(|word| word == "BAR");
    let bar = loss.gpus.card().and_then(|card| card.largest_bar);
    let small_size = bar.filter(|size| *size <= SMALL_BAR);
    // Under i915 such a card is merely slow.
    let is_refused = small_size.is_some() && loss.gpus.kernel_driver() == Some("xe");
    if loss.gpus.is_integrated() || !(driver_says_so || is_refused) {
        return None;
    }
    let summary = "Intel's driver does not take this card without Resizable BAR";
    let window = small_size.map(|size| {
        format!(
            "The CPU sees only {} MiB of its memory at a time.",
            size >> 20
        )
    });
    let advice = "Enable Resizable BAR and Above 4G Decoding in the firmware's settings, and \
                      switch CSM off there.";
    let draft = FindingDraft::for_loss(facts, loss, FindingCode::IntelSmallBar, summary);
    Some(draft.all_evidence(window).fix(FixStep::new(advice)))
}

pub fn on_the_wrong_kernel_driver(facts: &Facts, loss: &Loss) -> Option<FindingDraft> {
    facts.loaded_for(loss, Runtime::IntelGpu)?;
    let family = loss.gpus.family()?;
    if loss.gpus.kernel_driver() != Some("xe") || family.kernel_driver != "i915" {
        return None;
    }
    let summary = "The Intel GPU is bound to xe, and Intel's OpenCL driver expects i915 for it";
    let advice = "Bind it to i915: take xe.force_probe and i915.force_probe=! out of the \
                      kernel's command line and /etc/modprobe.d, and reboot.";
    let draft = FindingDraft::for_loss(facts, loss, FindingCode::WrongKernelDriver, summary)
        .evidence(format!(
            "Its generation is {}, which xe takes only when it is forced to, as an experiment.",
            family.name
        ))
        .fix(FixStep::new(advice));
    Some(draft)
}
