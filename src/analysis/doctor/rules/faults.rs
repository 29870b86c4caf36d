//! Drivers that crash, hang or end the program, alone or beside another.

use std::collections::HashSet;

use crate::analysis::doctor::case::Case;
use crate::analysis::doctor::finding::{Draft, Severity, Topic};
use crate::analysis::doctor::fix::Step;
use crate::analysis::doctor::gains::Gain;
use crate::analysis::doctor::wording;
use crate::model::{Driver, Fault, Runtime, Stage, TrialKind, Vendor, file_name};

pub fn of_one_driver(case: &Case) -> Vec<Draft> {
    let draft = |(index, driver): (usize, &Driver)| {
        let faults = &case.faults[index];
        let first = faults.first()?;
        let summary = format!("{} {}", file_name(&driver.library), wording::gist(first));
        let at_start = first.call.stage <= Stage::ListDevices;
        let spreads = at_start && case.snapshot.joint_fault.is_some();
        let vendor = driver
            .runtime()
            .and_then(Runtime::vendor)
            .filter(|_| at_start);
        let draft = Draft::new(severity(first), &driver.library, summary)
            .evidences(
                faults
                    .iter()
                    .map(|fault| format!("It {}.", wording::fault(fault))),
            )
            .evidences(spreads.then(|| {
                "The loader calls every driver, so this strikes every OpenCL program.".to_owned()
            }))
            .log(&first.output)
            .fix(Step::disable("Update the driver, or", case.host, driver));
        Some(
            draft
                .about([Topic::Driver(index)])
                .explains(vendor.map(Topic::Gpus)),
        )
    };
    case.drivers().filter_map(draft).collect()
}

/// By exit, a program has done its work.
fn severity(fault: &Fault) -> Severity {
    if fault.call.stage == Stage::Exit {
        Severity::Warning
    } else {
        Severity::Error
    }
}

pub fn together(case: &Case) -> Vec<Draft> {
    let Some(fault) = case.joint_fault() else {
        return Vec::new();
    };
    let at_exit = fault.call.stage == Stage::Exit;
    if case
        .faults
        .iter()
        .flatten()
        .any(|own| (own.call.stage == Stage::Exit) == at_exit)
    {
        return Vec::new();
    }
    let drivers = &case.snapshot.drivers;
    let cures = case
        .trials(TrialKind::LeftOut)
        .filter(|trial| trial.fault.is_none());
    let cures: HashSet<_> = cures.filter_map(|trial| trial.library.as_ref()).collect();
    let mut suspects: Vec<_> = drivers
        .iter()
        .filter(|driver| cures.contains(&driver.library))
        .collect();
    // The driver to give up is the one that costs the fewest devices.
    suspects.sort_by_cached_key(|driver| case.snapshot.devices_from(&driver.library).count());

    let clash = |names: String| {
        Draft::new(
            severity(fault),
            &names,
            format!("Drivers that work alone fail together: {names}"),
        )
    };
    let were_apart =
        case.snapshot.indexes_inferred || case.trials(TrialKind::Alone).next().is_some();
    let draft = match suspects.first() {
        Some(cheapest) => clash(wording::list(suspects.iter().map(|driver| driver.name()))).fix(Step::disable(
            "Until the drivers are updated,",
            case.host,
            cheapest,
        )),
        None if were_apart && drivers.len() > 1 => clash(wording::list(drivers.iter().map(Driver::name)))
            .fix(Step::new("Disable the drivers that you do not need, one at a time, by renaming their .icd files.")),
        None => Draft::new(severity(fault), "the loader", format!("OpenCL {}", wording::fault(fault))),
    };
    let llvm = fault.output.contains("registered more than once");
    let draft = draft
        .evidence(format!(
            "A program that loads them all {}.",
            wording::fault(fault)
        ))
        .evidences(llvm.then(|| "Two copies of LLVM have met in one process.".to_owned()))
        .evidences(
            suspects
                .iter()
                .map(|driver| format!("Without {}, the others start.", driver.name())),
        );
    vec![
        draft.log(&fault.output).explains(
            Vendor::ALL
                .map(Topic::Gpus)
                .into_iter()
                .filter(|_| !at_exit),
        ),
    ]
}

pub fn conflict(case: &Case) -> Vec<Draft> {
    let draft = |gain: &Gain| {
        let (index, driver) = case
            .drivers()
            .find(|(_, driver)| driver.library == gain.library())?;
        let others = case
            .drivers()
            .filter(|(at, other)| *at != index && other.path.is_some());
        let others = wording::any(others.map(|(_, other)| other.name()))?;
        let summary = format!(
            "{} works alone, and not beside the other drivers",
            file_name(&driver.library)
        );
        let alone = Step::new(
            "Use it alone, or update whichever driver brings the older copy of what they share.",
        )
        .run(
            "export OCL_ICD_VENDORS={} OCL_ICD_FILENAMES={}",
            &[gain.library(), gain.library()],
        );
        let draft = case
            .proved(gain, Severity::Warning, &driver.library, summary)
            .evidences(driver.error.as_ref().map(ToString::to_string))
            .evidence(format!("The others are {others}."))
            .evidence(gain.outcome_when("With it alone"));
        // A driver that died has lost its devices for that reason.
        driver.faults.is_empty().then(|| draft.fix(alone))
    };
    case.gains(TrialKind::Alone).filter_map(draft).collect()
}
