//! GPUs of ARM boards, each of which has two stacks of drivers that cannot be mixed.
//!
//! The maker's library works only with the maker's kernel driver, and Mesa's rusticl only with the
//! kernel driver that Linux itself has.

use super::draft::FindingDraft;
use super::rusticl::use_rusticl;
use crate::doctor::code::FindingCode;
use crate::doctor::facts::{Facts, Loss, Symptom};
use crate::doctor::finding::FixStep;
use crate::snapshot::Runtime;

pub fn library_for_another_kernel(facts: &Facts, loss: &Loss) -> Option<FindingDraft> {
    loss.gpus.board_node()?;
    let gpus = &loss.gpus;
    let runtime = gpus
        .vendor
        .runtime()
        .filter(|runtime| facts.is_present(*runtime))?;
    if gpus.own_runtime().is_some() {
        return None;
    }
    let (name, module) = (runtime.name(), gpus.kernel_driver().unwrap_or_default());
    let summary = format!("{name} cannot use the {module} kernel driver, which runs this GPU");
    let keep_library = format!(
        "To keep {name}, boot the board maker's kernel, and keep {module} from loading \
             there."
    );
    let mut draft = FindingDraft::for_loss(facts, loss, FindingCode::WrongKernelDriver, summary)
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
    Some(draft)
}

/// What libmali prints when it was built for another chip, or for another release of the kernel driver.
const MALI_MISMATCHES: [&str; 2] = ["DDK is not compatible", "not of a compatible version"];

pub fn library_for_another_chip(facts: &Facts, loss: &Loss) -> Option<FindingDraft> {
    let driver = facts.loaded_for(loss, Runtime::Mali)?;
    let was_printed = |words: &&str| driver.output.contains(words);
    if !MALI_MISMATCHES.iter().any(was_printed) {
        return None;
    }
    let summary = "This build of libmali does not fit the board's GPU or its kernel driver";
    let advice = "Install the build of libmali for exactly this GPU and this kernel. The lines of \
                  mali in the kernel's log name both.";
    let fix = FixStep::new(advice).run_as_root(facts.host, "sudo dmesg | grep -i mali", &[]);
    let draft = FindingDraft::for_loss(facts, loss, FindingCode::WrongKernelDriver, summary);
    Some(draft.culprit(&driver.library).fix(fix))
}
