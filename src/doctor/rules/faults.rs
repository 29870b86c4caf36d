//! Drivers that crash, hang or end the program, alone or beside another.
//!
//! Earlier stages have ruled out the causes that trials can prove, so what is left is the drivers' own.

use super::draft::FindingDraft;
use super::proof::{self, proved, weight_of_fault};
use super::{causes, clues};
use crate::doctor::advice::registration;
use crate::doctor::code::FindingCode;
use crate::doctor::facts::{Facts, Improvement, Symptom};
use crate::doctor::finding::{FixStep, Severity};
use crate::doctor::{advice, wording};
use crate::snapshot::{Driver, Fault, Stage, TrialKind, file_name, loader_rules};

/// A driver that has faults of its own.
#[derive(Clone, Copy)]
struct FaultyDriver<'a> {
    index: usize,
    driver: &'a Driver,
    first_fault: &'a Fault,
}

impl FaultyDriver<'_> {
    fn fails_like(&self, other: &Self) -> bool {
        let (own, other) = (self.first_fault, other.first_fault);
        own.call.stage == other.call.stage && own.failure == other.failure
    }

    fn fails_at_start(&self) -> bool {
        self.first_fault.call.stage <= Stage::ListDevices
    }

    /// The symptoms that its fault accounts for, beside its own failure.
    fn consequences(&self, facts: &Facts) -> Vec<Symptom> {
        let mut symptoms = Vec::new();
        if accounts_for_joint_fault(facts, self.first_fault) {
            symptoms.push(Symptom::JointFault);
        }
        if self.fails_at_start() {
            symptoms.extend(facts.losses_of(self.driver).iter().map(|loss| loss.symptom));
        }
        symptoms
    }
}

fn accounts_for_joint_fault(facts: &Facts, own: &Fault) -> bool {
    let is_at_exit = |fault: &Fault| fault.call.stage == Stage::Exit;
    facts
        .joint_fault
        .is_some_and(|joint| is_at_exit(joint) == is_at_exit(own))
}

pub fn of_drivers(facts: &Facts) -> Vec<FindingDraft> {
    let mut drafts = Vec::new();
    let mut groups: Vec<Vec<FaultyDriver>> = Vec::new();
    for (index, driver) in facts.drivers() {
        let Some(first_fault) = facts.faults[index].first() else {
            continue;
        };
        let faulty = FaultyDriver {
            index,
            driver,
            first_fault,
        };
        if let Some(draft) = with_a_cause(facts, &faulty) {
            drafts.push(draft);
            continue;
        }
        match groups.iter_mut().find(|group| group[0].fails_like(&faulty)) {
            Some(group) => group.push(faulty),
            None => groups.push(vec![faulty]),
        }
    }

    for group in groups {
        let is_one_library = group
            .iter()
            .all(|faulty| faulty.driver.library == group[0].driver.library);
        if is_one_library {
            drafts.extend(group.iter().map(|faulty| of_one_driver(facts, faulty)));
        } else {
            drafts.push(alike(facts, &group));
        }
    }
    drafts
}

fn with_a_cause(facts: &Facts, faulty: &FaultyDriver) -> Option<FindingDraft> {
    let fault = faulty.first_fault;
    if fault.call.stage == Stage::Exit {
        return None;
    }
    let draft = causes::find(facts, faulty.driver, &fault.output)?
        .evidence(format!(
            "The driver then {}.",
            wording::fault_in_full(fault)
        ))
        .at_least(Severity::Error);
    Some(
        draft
            .about([Symptom::Driver(faulty.index)])
            .explains([Symptom::JointFault]),
    )
}

fn of_one_driver(facts: &Facts, faulty: &FaultyDriver) -> FindingDraft {
    let FaultyDriver {
        index,
        driver,
        first_fault,
    } = *faulty;
    let summary = format!(
        "{} {}",
        file_name(&driver.library),
        wording::fault_in_brief(first_fault)
    );
    let faults = facts.faults[index].iter();
    let mut draft = FindingDraft::new(
        FindingCode::DriverFault,
        weight_of_fault(first_fault),
        &driver.library,
        summary,
    )
    .all_evidence(faults.map(|fault| format!("It {}.", wording::fault_in_full(fault))));
    draft = clues::lead_with(draft, &first_fault.output).log(&driver.output);
    let died_in = facts
        .trace_of(driver)
        .and_then(|trace| trace.died_in.as_ref());
    if let Some(part) = died_in.filter(|part| file_name(part) != file_name(&driver.library)) {
        let advice = "Replace that library with one from the driver's own release, or remove its \
                      package if it is an extra.";
        draft = draft
            .culprit(part)
            .evidence(format!(
                "That happens in the start-up code of {part}, which the driver opens."
            ))
            .fix(FixStep::new(advice));
    }
    if faulty.fails_at_start() && facts.snapshot.joint_fault.is_some() {
        draft =
            draft.evidence("The loader calls every driver, so this strikes every OpenCL program.");
    }
    draft = draft.fix(registration::disable(
        "Update the driver, or",
        driver,
        facts.host,
    ));
    if first_fault.call.stage != Stage::Exit {
        draft = clues::add(draft, facts, index, &first_fault.output);
    }
    draft
        .about([Symptom::Driver(index)])
        .explains(faulty.consequences(facts))
}

/// Unrelated drivers hardly ever break in the same way by themselves, so none of them is blamed.
fn alike(facts: &Facts, group: &[FaultyDriver]) -> FindingDraft {
    let fault = group[0].first_fault;
    let names = wording::list(group.iter().map(|faulty| faulty.driver.name()));
    let summary = format!(
        "Several drivers fail in the same way: each {}",
        wording::fault_in_brief(fault)
    );
    let advice = "Look for what they share: a library such as LLVM that was updated or damaged, \
                  the loader, or a limit set on the process. The kernel's log may name the \
                  library.";
    let mut draft = FindingDraft::new(
        FindingCode::DriversFailAlike,
        weight_of_fault(fault),
        "not known",
        summary,
    )
    .evidence(format!(
        "Each of {names} {}.",
        wording::fault_in_full(fault)
    ))
    .evidence("That points to a cause that they share, and no trial has found it.")
    .log(&fault.output)
    .fix(advice::read_kernel_log(advice, facts.host))
    .about(group.iter().map(|faulty| Symptom::Driver(faulty.index)));
    let mut drivers = facts.drivers();
    let has_sound_driver = drivers.any(|(_, driver)| !driver.failed() && facts.has_devices(driver));
    for faulty in group {
        draft = draft.explains(faulty.consequences(facts));
        if has_sound_driver {
            let lead = "To use the drivers that work in the meantime,";
            draft = draft.fix(registration::disable(lead, faulty.driver, facts.host).afterwards());
        }
    }
    clues::add(draft, facts, group[0].index, &fault.output)
}

pub fn together(facts: &Facts) -> Option<FindingDraft> {
    let fault = facts.joint_fault?;
    let mut first_faults = facts.faults.iter().filter_map(|faults| faults.first());
    if first_faults.any(|own| accounts_for_joint_fault(facts, own)) {
        return None;
    }
    let code = FindingCode::DriversFailTogether;
    let severity = weight_of_fault(fault);
    let suspects = drivers_whose_absence_helps(facts);
    let mut draft = match suspects.first() {
        Some(cheapest) => {
            let names = wording::list(suspects.iter().map(|driver| driver.name()));
            let summary = format!("Drivers that work alone fail together: {names}");
            FindingDraft::new(code, severity, names, summary).fix(registration::disable(
                "Until the drivers are updated,",
                cheapest,
                facts.host,
            ))
        }
        None => {
            let summary = format!(
                "With all drivers loaded, OpenCL {}",
                wording::fault_in_brief(fault)
            );
            FindingDraft::new(code, severity, "not known", summary)
                .evidence("No single driver was found to be the cause.")
                .fixes(without_layers(facts))
                .fix(without_a_culprit(facts))
        }
    };
    draft = draft.evidence(format!(
        "A program that loads them all {}.",
        wording::fault_in_full(fault)
    ));
    if fault.output.contains("registered more than once") {
        draft = draft.evidence("Two copies of LLVM have met in one process.");
    }
    for driver in suspects {
        draft = draft.evidence(format!("Without {}, the others work.", driver.name()));
    }
    // Where the drivers could not be tried apart, nothing is known of their GPUs.
    if fault.call.stage != Stage::Exit && !facts.snapshot.indexes_inferred {
        draft = draft.explains_all_losses(facts);
    }
    Some(draft.log(&fault.output).about([Symptom::JointFault]))
}

/// The driver to give up comes first. It is the one that costs the fewest devices.
fn drivers_whose_absence_helps<'a>(facts: &Facts<'a>) -> Vec<&'a Driver> {
    let cures = facts
        .trials(TrialKind::LeftOut)
        .filter(|trial| trial.fault.is_none());
    let left_out: Vec<_> = cures.filter_map(|trial| trial.library.as_ref()).collect();
    let mut suspects = Vec::from_iter(&facts.snapshot.drivers);
    suspects.retain(|driver| left_out.contains(&&driver.library));
    suspects.sort_by_cached_key(|driver| facts.count_devices_of(&driver.library));
    suspects
}

/// For layers that no trial could leave out, as on Windows.
fn without_layers(facts: &Facts) -> Option<FixStep> {
    let layers = &facts.host.layers;
    let place = layers
        .first()?
        .file
        .as_deref()
        .unwrap_or(loader_rules::LAYERS);
    let names = wording::list(layers.iter().map(|layer| &layer.library));
    let advice =
        format!("Try without the layers, which are in every program: {names}. See {place}.");
    let was_tried = facts.trials(TrialKind::WithoutLayer).next().is_some();
    (!was_tried).then(|| FixStep::new(advice))
}

fn without_a_culprit(facts: &Facts) -> FixStep {
    let mut alone = facts.trials(TrialKind::Alone);
    let working = alone.find(|trial| trial.fault.is_none() && !trial.devices.is_empty());
    match working.and_then(|trial| trial.sole_library()) {
        Some(library) => {
            let advice = "Load just the driver that you need. This one works alone.";
            registration::load_alone(advice, library, facts.loader, facts.host)
        }
        None if facts.lacks_trials() && facts.snapshot.host.is_none() => advice::ask_the_machine(),
        None => FixStep::new(
            "Update the loader and the drivers. If it happens only now and then, run doctor again.",
        ),
    }
}

pub fn conflict(facts: &Facts) -> Vec<FindingDraft> {
    let improvements = facts.improvements(TrialKind::Alone);
    improvements
        .filter_map(|improvement| better_alone(facts, improvement))
        .collect()
}

fn better_alone(facts: &Facts, improvement: &Improvement) -> Option<FindingDraft> {
    let library = improvement.library();
    let (_, driver) = facts
        .drivers()
        .find(|(_, driver)| driver.library == library)?;
    // A driver that died has lost its devices for that reason.
    if !driver.faults.is_empty() {
        return None;
    }
    let others = facts
        .snapshot
        .drivers
        .iter()
        .filter(|other| other.library != library && other.path.is_some());
    let others = wording::list_if_any(others.map(Driver::name))?;
    let summary = format!(
        "{} works alone, and not beside the other drivers",
        file_name(library)
    );
    let advice =
        "Use it alone, or update whichever driver brings the older copy of what they share.";
    let draft = proved(
        facts,
        improvement,
        FindingCode::DriverConflict,
        Severity::Warning,
        library,
        summary,
    )
    .all_evidence(driver.error.as_ref().map(ToString::to_string))
    .evidence(format!("The others are {others}."))
    .evidence(proof::outcome_when(facts, improvement, "With it alone"))
    .fix(registration::load_alone(
        advice,
        library,
        facts.loader,
        facts.host,
    ));
    Some(draft)
}
