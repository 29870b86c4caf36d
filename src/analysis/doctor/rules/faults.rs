//! Drivers that crash, hang or end the program, alone or beside another.

use crate::analysis::doctor::case::{Case, Gain};
use crate::analysis::doctor::finding::{Draft, Severity, Topic};
use crate::analysis::doctor::fix::Step;
use crate::analysis::doctor::wording;
use crate::model::{Change, Driver, Fault, Runtime, Stage, Vendor, file_name};

pub fn of_one_driver(case: &Case) -> Vec<Draft> {
    let draft = |(index, driver): (usize, &Driver)| {
        let faults = faults_of(case, driver);
        let first = faults.first()?;
        let (name, stage) = (file_name(&driver.library), first.call.stage);
        let summary = format!("{name} {} {}", wording::does(&first.failure), wording::during(stage));
        let at_start = stage <= Stage::ListDevices;
        let spreads = at_start && case.snapshot.joint_fault.is_some();
        let vendor = driver.runtime().and_then(Runtime::vendor).filter(|_| at_start);
        let draft = Draft::new(severity(first), &driver.library, summary)
            .evidences(faults.iter().map(|fault| format!("It {}.", wording::fault(fault))))
            .evidences(
                spreads.then(|| "The loader calls every driver, so this strikes every OpenCL program.".to_owned()),
            )
            .log(&first.output)
            .fix(Step::disable("Update the driver, or", &case.host, driver));
        Some(draft.about([Topic::Driver(index)]).explains(vendor.map(Topic::Gpus)))
    };
    case.drivers().filter_map(draft).collect()
}

/// All but those that the self-test reports.
fn faults_of<'a>(case: &Case<'a>, driver: &'a Driver) -> Vec<&'a Fault> {
    let ended_self_test = |fault: &Fault| {
        let struck =
            case.snapshot.devices_from(&driver.library).filter(|at| Some(at.device.index) == fault.call.device);
        struck.filter_map(|at| at.device.self_test.as_ref()).any(|test| test.stage == fault.call.stage)
    };
    let alone = case.alone(&driver.library).and_then(|trial| trial.fault.as_ref());
    let at_exit = alone.filter(|fault| fault.call.stage == Stage::Exit);
    driver.faults.iter().filter(|fault| !ended_self_test(fault)).chain(at_exit).collect()
}

/// By exit, a program has done its work.
fn severity(fault: &Fault) -> Severity {
    if fault.call.stage == Stage::Exit { Severity::Warning } else { Severity::Error }
}

pub fn together(case: &Case) -> Vec<Draft> {
    let at_exit = case.trials(Change::NormalExit).filter_map(|trial| trial.fault.as_ref());
    let mut faults = case.snapshot.joint_fault.iter().chain(at_exit.filter(|fault| fault.call.stage == Stage::Exit));
    let Some(fault) = faults.next() else { return Vec::new() };
    let is_alike = |own: &&Fault| (own.call.stage == Stage::Exit) == (fault.call.stage == Stage::Exit);
    if case.drivers().any(|(_, driver)| faults_of(case, driver).iter().any(is_alike)) {
        return Vec::new();
    }
    let cures: Vec<_> = case.trials(Change::LeftOut).filter(|trial| trial.fault.is_none()).collect();
    let cures_it = |driver: &&Driver| cures.iter().any(|trial| trial.library.as_ref() == Some(&driver.library));
    let mut suspects: Vec<_> = case.snapshot.drivers.iter().filter(cures_it).collect();
    let without = suspects.iter().map(|driver| format!("Without {}, the others start.", driver.name()));
    let evidence: Vec<_> =
        [format!("A program that loads them all {}.", wording::fault(fault))].into_iter().chain(without).collect();
    // The driver to give up is the one that costs the fewest devices.
    suspects.sort_by_key(|driver| case.snapshot.devices_from(&driver.library).count());
    let fix = match suspects.first() {
        Some(driver) => Step::disable("Until the drivers are updated,", &case.host, driver),
        None => Step::new("Disable the drivers that you do not need, one at a time, by renaming their .icd files."),
    };
    let were_apart = case.snapshot.indexes_inferred || case.trials(Change::Alone).next().is_some();
    if suspects.is_empty() && were_apart {
        suspects.extend(&case.snapshot.drivers);
    }
    let names = wording::list(suspects.iter().map(|driver| driver.name()));
    let draft = match suspects.len() {
        0 | 1 if cures.is_empty() => {
            Draft::new(severity(fault), "the loader", format!("OpenCL {}", wording::fault(fault)))
        }
        _ => Draft::new(severity(fault), &names, format!("Drivers that work alone fail together: {names}")).fix(fix),
    };
    let llvm = fault.output.contains("registered more than once");
    let draft =
        draft.evidences(evidence).evidences(llvm.then(|| "Two copies of LLVM have met in one process.".to_owned()));
    vec![
        draft
            .log(&fault.output)
            .explains(Vendor::ALL.map(Topic::Gpus).into_iter().filter(|_| fault.call.stage != Stage::Exit)),
    ]
}

pub fn conflict(case: &Case) -> Vec<Draft> {
    let draft = |gain: Gain| {
        let (index, driver) = case.drivers().find(|(_, driver)| driver.library == gain.library())?;
        let others = case.drivers().filter(|(at, other)| *at != index && other.path.is_some());
        let others = Some(wording::list(others.map(|(_, other)| other.name()))).filter(|names| !names.is_empty())?;
        let summary = format!("{} works alone, and not beside the other drivers", file_name(&driver.library));
        let alone = Step::new("Use it alone, or update whichever driver brings the older copy of what they share.")
            .run("export OCL_ICD_VENDORS={} OCL_ICD_FILENAMES={}", &[gain.library(), gain.library()]);
        let draft = case
            .proved(&gain, Severity::Warning, &driver.library, summary)
            .evidences(driver.error.clone())
            .evidence(format!("The others are {others}."))
            .evidence(gain.outcome_when("With it alone"));
        // A driver that died has lost its devices for that reason.
        driver.faults.is_empty().then(|| draft.fix(alone))
    };
    case.gains(Change::Alone).filter_map(draft).collect()
}
