//! Devices that are listed, and on which a kernel does not build or run.

use crate::analysis::doctor::case::Case;
use crate::analysis::doctor::finding::{Draft, Severity, Topic};
use crate::analysis::doctor::fix::Step;
use crate::analysis::doctor::packages::{self, Package};
use crate::analysis::doctor::wording;
use crate::catalog::query;
use crate::model::{Device, DeviceAt, Failure, Runtime, Stage, Subject};

/// How the kernel failed on a platform's devices, told by the first.
struct Trouble<'a> {
    at: DeviceAt<'a>,
    stage: Stage,
    failure: &'a Failure,
    log: String,
    /// A sentence for each device.
    evidence: Vec<String>,
}

fn troubles<'a>(case: &Case<'a>) -> impl Iterator<Item = Trouble<'a>> + use<'a> {
    case.snapshot.platforms.iter().filter_map(|platform| {
        let failed: Vec<_> = platform.devices().filter_map(|at| Some((at, outcome(at.device)?))).collect();
        let evidence = failed.iter().map(|(at, (stage, failure, _))| {
            format!(
                "Device {} {} {}: {}.",
                at.address(),
                wording::does(failure),
                wording::during(*stage),
                failure.detail
            )
        });
        let evidence = evidence.collect();
        let (at, (stage, failure, log)) = failed.into_iter().next()?;
        Some(Trouble { at, stage, failure, log, evidence })
    })
}

/// The self-test's failure or, in a report without one, a failure of the build that a query needed.
fn outcome(device: &Device) -> Option<(Stage, &Failure, String)> {
    if let Some(test) = &device.self_test {
        return Some((test.stage, test.failure.as_ref()?, test.log.clone()));
    }
    let unbuilt = ["CL_BUILD_PROGRAM_FAILURE", "CL_INVALID_PROGRAM_EXECUTABLE", "CL_INVALID_KERNEL_NAME"];
    let failure = device.failures.get(query!("CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE"))?;
    // clinfo prints the log under a banner, which makes each of its lines an extra.
    let lines = device.extras.iter().skip_while(|extra| !extra.label.contains("CL_PROGRAM_BUILD_LOG")).skip(1);
    let log = lines.map(|extra| format!("{} {}\n", extra.label, extra.value)).collect();
    unbuilt.iter().any(|name| failure.detail.contains(name)).then_some((Stage::BuildKernel, failure, log))
}

impl Trouble<'_> {
    fn blame(self, culprit: &str, summary: impl Into<String>) -> Draft {
        let draft = Draft::new(Severity::Error, culprit, summary).evidences(self.evidence);
        draft.log(&self.log).about([Topic::Kernels(self.at.platform.index)])
    }
}

pub fn no_nvvm(case: &Case) -> Vec<Draft> {
    const NVVM: &str = "libnvidia-nvvm.so.4";
    let is_absent = case.host.is_linux() && case.host.libraries_named(NVVM).next().is_none();
    let fits = |trouble: &Trouble| {
        let is_nvidia =
            case.snapshot.driver_of(trouble.at.platform).and_then(|it| it.runtime()) == Some(Runtime::Nvidia);
        is_absent && is_nvidia && trouble.stage == Stage::BuildKernel && trouble.log.is_empty()
    };
    let advice = match case.host.sandbox {
        Some(_) => {
            "Bind the host's copy into the container, beside NVIDIA's other libraries. Apptainer takes those that its nvliblist.conf names."
        }
        None => "It is part of NVIDIA's driver. Reinstall that, or add the folder that holds it to LD_LIBRARY_PATH.",
    };
    let draft = |trouble: Trouble| {
        trouble
            .blame(NVVM, format!("NVIDIA's compiler, {NVVM}, is missing, so no kernel builds"))
            .evidence("The build log is empty, and the library is in none of the linker's folders.")
            .fix(Step::new(advice))
    };
    troubles(case).filter(fits).map(draft).collect()
}

pub fn no_libclc(case: &Case) -> Vec<Draft> {
    let draft = |trouble: Trouble| {
        let file = trouble.log.split(['\'', ' ', '\n']).find(|word| word.ends_with("mesa3d.bc"))?.to_owned();
        // Debian has a libclc for each release of LLVM, which Mesa tells in the device's name.
        let llvm = trouble.at.device.name().and_then(|name| name.split_once("LLVM ")?.1.split('.').next());
        let debian = llvm.map_or(packages::MESA.debian.to_owned(), |release| format!("libclc-{release}"));
        let draft = trouble
            .blame(&file, "Clover lacks libclc's file for this GPU, so no kernel builds")
            .fix(Package::new(&debian, "libclc", "libclc").install("Install libclc", &case.host))
            .fix(
                Step::new("If libclc has no file for this GPU, use rusticl.")
                    .run("export RUSTICL_ENABLE=radeonsi", &[]),
            );
        Some(draft)
    };
    troubles(case).filter_map(draft).collect()
}

pub fn no_linker(case: &Case) -> Vec<Draft> {
    let draft = |trouble: Trouble| {
        let fix = packages::BINUTILS.install("Install a linker, or put it on PATH", &case.host);
        trouble.blame("ld", "PoCL finds no linker, so it builds kernels and cannot run them").fix(fix)
    };
    troubles(case).filter(|trouble| trouble.log.contains(r#"Executable "ld" doesn't exist"#)).map(draft).collect()
}

pub fn failed(case: &Case) -> Vec<Draft> {
    let draft = |trouble: Trouble| {
        let name = trouble.at.device.name().unwrap_or("a device");
        let summary = match trouble.stage {
            Stage::VerifyResult => format!("A kernel gives a wrong result on {name}"),
            stage => format!("{name} {} {}", wording::does(trouble.failure), wording::during(stage)),
        };
        let driver = case.snapshot.driver_of(trouble.at.platform);
        let advice = match trouble.stage {
            Stage::CreateContext => {
                "See whether another program holds the device or its memory. If none does, update the driver."
            }
            _ => "Update the driver, or report this to its makers.",
        };
        trouble.blame(driver.map_or(name, |driver| &driver.library), summary).fix(Step::new(advice))
    };
    troubles(case).map(draft).collect()
}
