//! What was seen to go wrong in the one program that `doctor` was asked about.
//!
//! Where the program's view could be probed, the other rules have explained most of it already. These
//! rules cover what only the program itself shows.

mod devices;
mod loader;
mod refusals;
mod remarks;
mod unseen;
mod usage;
mod variables;

use crate::doctor::facts::Facts;
use crate::doctor::rules::draft::FindingDraft;
use crate::snapshot::Program;

/// A rule that has something to say only where a program was examined.
type ProgramRule = fn(&Facts, &Program) -> Vec<FindingDraft>;

fn apply(facts: &Facts, rules: &[ProgramRule]) -> Vec<FindingDraft> {
    let Some(program) = &facts.host.program else {
        return Vec::new();
    };
    rules.iter().flat_map(|rule| rule(facts, program)).collect()
}

/// A variable that the program lacks. This must be ruled out before a driver is blamed.
pub fn lacks_variable(facts: &Facts) -> Vec<FindingDraft> {
    apply(facts, &[variables::only_in_the_shell])
}

/// The reasons why the program has fewer devices than the machine.
pub fn lost_devices(facts: &Facts) -> Vec<FindingDraft> {
    apply(
        facts,
        &[
            loader::does_not_start,
            loader::no_loader,
            devices::no_access,
            devices::sandboxed,
            devices::lacks_drivers,
            devices::sees_less,
        ],
    )
}

/// What the program did with the devices that it got, and what else is worth knowing.
pub fn remarks(facts: &Facts) -> Vec<FindingDraft> {
    apply(
        facts,
        &[
            refusals::refused,
            remarks::crashed,
            remarks::outdated,
            remarks::started_early,
            remarks::holds_no_gpu,
            usage::no_device,
            usage::passes_over_gpu,
            unseen::no_opencl,
        ],
    )
}
