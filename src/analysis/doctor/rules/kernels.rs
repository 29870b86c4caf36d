//! Devices that are listed, and on which a kernel does not build or run.

use crate::analysis::doctor::case::Case;
use crate::analysis::doctor::finding::{Draft, Severity, Topic};
use crate::analysis::doctor::fix::Step;
use crate::analysis::doctor::health::kernel_failure;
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

fn troubles<'a>(case: &Case<'a>) -> impl Iterator<Item = Trouble<'a>> {
    case.snapshot.platforms.iter().filter_map(|platform| {
        let selected = platform.devices().filter(|at| case.is_selected(*at));
        let failed: Vec<_> = selected
            .filter_map(|at| Some((at, kernel_failure(at.device)?)))
            .collect();
        let evidence = failed.iter().map(|(at, (stage, failure))| {
            let (does, during) = (wording::does(failure), wording::during(*stage));
            format!(
                "Device {} {does} {during}: {}.",
                at.address(),
                failure.detail
            )
        });
        let &(at, (stage, failure)) = failed.first()?;
        Some(Trouble {
            at,
            stage,
            failure,
            log: log(at.device),
            evidence: evidence.collect(),
        })
    })
}

fn log(device: &Device) -> String {
    // clinfo prints the log under a banner, which makes each of its lines an extra.
    let lines = device
        .extras
        .iter()
        .skip_while(|extra| !extra.label.contains("CL_PROGRAM_BUILD_LOG"))
        .skip(1);
    device.self_test.as_ref().map_or_else(
        || lines.map(|it| wording::line(it) + "\n").collect(),
        |it| it.log.clone(),
    )
}

impl Trouble<'_> {
    fn blame(self, culprit: &str, summary: impl Into<String>) -> Draft {
        let draft = Draft::new(Severity::Error, culprit, summary).evidences(self.evidence);
        draft
            .log(&self.log)
            .about([Topic::Kernels(self.at.platform.index)])
    }
}

pub fn no_nvvm(case: &Case) -> Vec<Draft> {
    const NVVM: &str = "libnvidia-nvvm.so.4";
    let is_absent = case.host.is_linux() && case.host.libraries_named(NVVM).next().is_none();
    let fits = |trouble: &Trouble| {
        let is_nvidia = case
            .snapshot
            .driver_of(trouble.at.platform)
            .and_then(|it| it.runtime())
            == Some(Runtime::Nvidia);
        is_absent && is_nvidia && trouble.stage == Stage::BuildKernel && trouble.log.is_empty()
    };
    let advice = match case.host.sandbox {
        Some(_) => {
            "Bind the host's copy into the container, beside NVIDIA's other libraries. Apptainer takes those that its nvliblist.conf names."
        }
        None => {
            "It is part of NVIDIA's driver. Reinstall that, or add the folder that holds it to LD_LIBRARY_PATH."
        }
    };
    let draft = |trouble: Trouble| {
        trouble
            .blame(
                NVVM,
                format!("NVIDIA's compiler, {NVVM}, is missing, so no kernel builds"),
            )
            .evidence("The build log is empty, and the library is in none of the linker's folders.")
            .fix(Step::new(advice))
    };
    troubles(case).filter(fits).map(draft).collect()
}

pub fn no_libclc(case: &Case) -> Vec<Draft> {
    let draft = |trouble: Trouble| {
        let file = trouble
            .log
            .split(['\'', ' ', '\n'])
            .find(|word| word.ends_with("mesa3d.bc"))?
            .to_owned();
        // Debian has a libclc for each release of LLVM, which Mesa tells in the device's name.
        let llvm = trouble
            .at
            .device
            .name()
            .and_then(|name| name.split_once("LLVM ")?.1.split('.').next());
        let debian = llvm.map_or(packages::MESA.debian.to_owned(), |release| {
            format!("libclc-{release}")
        });
        let draft = trouble
            .blame(
                &file,
                "Clover lacks libclc's file for this GPU, so no kernel builds",
            )
            .fix(Package::new(&debian, "libclc", "libclc").install("Install libclc", case.host))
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
        let fix = packages::BINUTILS.install("Install a linker, or put it on PATH", case.host);
        trouble
            .blame(
                "ld",
                "PoCL finds no linker, so it builds kernels and cannot run them",
            )
            .fix(fix)
    };
    troubles(case)
        .filter(|trouble| trouble.log.contains(r#"Executable "ld" doesn't exist"#))
        .map(draft)
        .collect()
}

pub fn failed(case: &Case) -> Vec<Draft> {
    let draft = |trouble: Trouble| {
        let name = trouble.at.device.name().unwrap_or("a device");
        let summary = match trouble.stage {
            Stage::VerifyResult => format!("A kernel gives a wrong result on {name}"),
            stage => format!(
                "{name} {} {}",
                wording::does(trouble.failure),
                wording::during(stage)
            ),
        };
        let driver = case.snapshot.driver_of(trouble.at.platform);
        let advice = match trouble.stage {
            Stage::CreateContext => {
                "See whether another program holds the device or its memory. If none does, update the driver."
            }
            _ => "Update the driver, or report this to its makers.",
        };
        trouble
            .blame(driver.map_or(name, |driver| &driver.library), summary)
            .fix(Step::new(advice))
    };
    troubles(case).map(draft).collect()
}

/// The standard allows it, and FPGAs make use of that.
pub fn no_compiler(case: &Case) -> Vec<Draft> {
    let devices = case
        .snapshot
        .devices()
        .filter(|at| case.is_selected(*at))
        .map(|at| at.device);
    let lacking =
        devices.filter(|device| device.number(query!("CL_DEVICE_COMPILER_AVAILABLE")) == Some(0));
    let draft = |names: String| {
        Draft::new(
            Severity::Note,
            &names,
            format!("Only kernels that were built beforehand run on {names}"),
        )
        .evidence(
            "CL_DEVICE_COMPILER_AVAILABLE is false, so a build from source rightly gives error -3, \
             CL_COMPILER_NOT_AVAILABLE.",
        )
    };
    Vec::from_iter(
        wording::any(lacking.map(|device| device.name().unwrap_or("a device"))).map(draft),
    )
}
