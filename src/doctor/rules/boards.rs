//! GPUs of ARM boards, each of which has two stacks of drivers that cannot be mixed.
//!
//! The maker's library works only with the maker's kernel driver, and Mesa's rusticl only with the
//! kernel driver that Linux itself has.

use super::draft::FindingDraft;
use super::rusticl::use_rusticl;
use crate::doctor::code::FindingCode;
use crate::doctor::facts::{Facts, Symptom};
use crate::doctor::finding::FixStep;
use crate::snapshot::Runtime;

pub fn library_for_another_kernel(facts: &Facts) -> Vec<FindingDraft> {
    let mut drafts = Vec::new();
    for loss in facts
        .losses
        .iter()
        .filter(|loss| loss.gpus.board_node().is_some())
    {
        let gpus = &loss.gpus;
        let Some(runtime) = gpus
            .vendor
            .runtime()
            .filter(|runtime| facts.is_present(*runtime))
        else {
            continue;
        };
        if gpus.own_runtime().is_some() {
            continue;
        }
        let (name, module) = (runtime.name(), gpus.kernel_driver().unwrap_or_default());
        let summary = format!("{name} cannot use the {module} kernel driver, which runs this GPU");
        let keep_library = format!(
            "To keep {name}, boot the board maker's kernel, and keep {module} from loading \
             there."
        );
        let mut draft =
            FindingDraft::for_loss(facts, loss, FindingCode::WrongKernelDriver, summary)
                .evidence(format!(
                    "That library needs its maker's own kernel driver. {module} is the one for \
                     Mesa."
                ))
                .fixes(use_rusticl(facts, loss))
                .fix(FixStep::new(keep_library));
        if let Some(library) = facts.installed(runtime) {
            draft = draft.culprit(&library.path);
        }
        for (index, driver) in facts
            .drivers()
            .filter(|(_, driver)| driver.runtime() == Some(runtime))
        {
            draft = draft.log(&driver.output).explains([Symptom::Driver(index)]);
        }
        drafts.push(draft);
    }
    drafts
}

/// What libmali prints when it was built for another chip, or for another release of the kernel driver.
const MALI_MISMATCHES: [&str; 2] = ["DDK is not compatible", "not of a compatible version"];

pub fn library_for_another_chip(facts: &Facts) -> Vec<FindingDraft> {
    let Some(driver) = facts.loaded(Runtime::Mali) else {
        return Vec::new();
    };
    if !MALI_MISMATCHES
        .iter()
        .any(|words| driver.output.contains(words))
    {
        return Vec::new();
    }
    let summary = "This build of libmali does not fit the board's GPU or its kernel driver";
    let advice = "Install the build of libmali for exactly this GPU and this kernel. The lines of \
                  mali in the kernel's log name both.";
    let draft = |loss| {
        FindingDraft::for_loss(facts, loss, FindingCode::WrongKernelDriver, summary)
            .culprit(&driver.library)
            .fix(FixStep::new(advice).run_as_root(facts.host, "sudo dmesg | grep -i mali", &[]))
    };
    facts
        .losses_of_runtime(Runtime::Mali)
        .into_iter()
        .map(draft)
        .collect()
}
