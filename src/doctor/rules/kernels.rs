//! Devices that are listed, and on which a kernel does not build or run.

use super::draft::FindingDraft;
use super::{causes, clues, dependencies, writable_folders};
use crate::catalog::query;
use crate::doctor::advice::place::SoftwareSource;
use crate::doctor::advice::{environment, packages};
use crate::doctor::code::FindingCode;
use crate::doctor::facts::build_log::{MissingPiece, Provider};
use crate::doctor::facts::{Facts, Symptom, build_log, kernel_failure, kernel_log};
use crate::doctor::finding::{FixStep, Severity};
use crate::doctor::wording;
use crate::snapshot::{DeviceAt, Driver, Failure, Platform, Runtime, Stage, TrialKind};

const NVVM: &str = "libnvidia-nvvm.so.4";

/// How the kernel failed on a platform's devices, told by the first of them.
struct FailedKernel<'a> {
    at: DeviceAt<'a>,
    driver: Option<&'a Driver>,
    stage: Stage,
    failure: &'a Failure,
    log: String,
    /// A sentence for each device.
    evidence: Vec<String>,
}

impl<'a> FailedKernel<'a> {
    fn on(facts: &Facts<'a>, platform: &'a Platform) -> Option<Self> {
        let mut first = None;
        let mut evidence = Vec::new();
        for at in platform.devices().filter(|at| facts.is_selected(*at)) {
            if let Some((stage, failure)) = kernel_failure(at.device) {
                first.get_or_insert((at, stage, failure));
                let (verb, during) = (wording::verb(failure), wording::during(stage));
                evidence.push(format!(
                    "Device {} {verb} {during}: {}.",
                    at.address(),
                    failure.detail
                ));
            }
        }
        let (at, stage, failure) = first?;
        Some(Self {
            at,
            driver: facts.snapshot.driver_of(platform),
            stage,
            failure,
            log: kernel_log(at.device),
            evidence,
        })
    }

    fn runtime(&self) -> Option<Runtime> {
        self.driver?.runtime()
    }

    /// The release of LLVM that the driver was built with. Mesa and PoCL tell it in a name or a version.
    fn llvm_release(&self) -> Option<&'a str> {
        let texts = [
            self.at.device.name(),
            self.at.platform.text(query!("CL_PLATFORM_VERSION")),
        ];
        let (_, rest) = texts
            .into_iter()
            .flatten()
            .find_map(|text| text.split_once("LLVM "))?;
        rest.split('.')
            .next()
            .filter(|number| number.parse::<u8>().is_ok())
    }

    fn blame(&self, code: FindingCode, culprit: &str, summary: impl Into<String>) -> FindingDraft {
        self.put_down_to(FindingDraft::new(code, Severity::Error, culprit, summary))
    }

    fn put_down_to(&self, cause: FindingDraft) -> FindingDraft {
        cause
            .all_evidence(self.evidence.clone())
            .log(&self.log)
            .at_least(Severity::Error)
            .about([Symptom::Kernels(self.at.platform.index)])
    }
}

pub fn failed(facts: &Facts, platform: &Platform) -> Option<FindingDraft> {
    let kernel = FailedKernel::on(facts, platform)?;
    cause(facts, &kernel).or_else(|| Some(for_no_known_reason(facts, &kernel)))
}

fn cause(facts: &Facts, kernel: &FailedKernel) -> Option<FindingDraft> {
    // The fixes name the packages and the folders of Unix.
    if facts.host.is_windows() {
        return None;
    }
    // A file that could not be written is also one that the next tool misses.
    if let Some(draft) = writable_folders::behind(facts, kernel.driver, &kernel.log) {
        return Some(kernel.put_down_to(draft));
    }
    no_nvvm(facts, kernel)
        .or_else(|| missing_piece(facts, kernel))
        .or_else(|| unknown_target(facts, kernel))
        .or_else(|| Some(kernel.put_down_to(causes::find(facts, kernel.driver?, &kernel.log)?)))
}

fn no_nvvm(facts: &Facts, kernel: &FailedKernel) -> Option<FindingDraft> {
    let host = facts.host;
    let fails_silently = kernel.stage == Stage::BuildKernel && kernel.log.is_empty();
    let is_absent = host.is_linux() && host.libraries_named(NVVM).next().is_none();
    if kernel.runtime() != Some(Runtime::Nvidia) || !fails_silently || !is_absent {
        return None;
    }
    let advice = match host.sandbox {
        Some(_) => {
            "Bind the host's copy into the container, beside NVIDIA's other libraries. Apptainer \
             takes those that its nvliblist.conf names."
        }
        None => {
            "It is part of NVIDIA's driver. Reinstall that, or add the folder that holds it to \
             LD_LIBRARY_PATH."
        }
    };
    let summary = format!("NVIDIA's compiler, {NVVM}, is missing, so no kernel builds");
    let draft = kernel
        .blame(FindingCode::NvidiaNoNvvm, NVVM, summary)
        .evidence("The build log is empty, and the library is in none of the linker's folders.")
        .all_evidence(dependencies::namesakes(facts, NVVM));
    Some(draft.fix(FixStep::new(advice)))
}

fn missing_piece(facts: &Facts, kernel: &FailedKernel) -> Option<FindingDraft> {
    let piece = build_log::missing_piece(&kernel.log)?;
    let name = &piece.name;
    let (code, summary) = match piece.provider {
        Provider::Binutils => (
            FindingCode::PoclNoLinker,
            "The driver finds no linker, so it builds kernels and cannot run them".to_owned(),
        ),
        Provider::Libclc => (
            FindingCode::CloverNoLibclc,
            "Mesa lacks a file of libclc, so no kernel builds".to_owned(),
        ),
        _ => (
            FindingCode::BuildFileMissing,
            format!("The driver's compiler needs {name}, which is not there"),
        ),
    };
    Some(
        kernel
            .blame(code, name, summary)
            .fixes(provide(facts, kernel, &piece)),
    )
}

fn provide(facts: &Facts, kernel: &FailedKernel, piece: &MissingPiece) -> Vec<FixStep> {
    let host = facts.host;
    let step = match piece.provider {
        Provider::Binutils => {
            packages::BINUTILS.install("Install the linker of binutils, or put it on PATH", host)
        }
        Provider::Lld => packages::LLD.install("Install LLVM's linker, lld", host),
        Provider::Gcc => {
            packages::GCC.install("Install gcc, which brings libgcc's development files", host)
        }
        Provider::CLibrary => {
            packages::C_LIBRARY.install("Install the C library's development files", host)
        }
        Provider::RocmDeviceLibraries => {
            packages::ROCM_DEVICE_LIBRARIES.install("Install ROCm's device libraries", host)
        }
        Provider::ClangHeaders => {
            packages::install_clang_headers(piece.clang_release().or(kernel.llvm_release()), host)
        }
        Provider::Libclc => packages::install_libclc(&piece.name, kernel.llvm_release(), host),
        Provider::Pocl => packages::POCL
            .in_debian_as("libpocl2-common")
            .reinstall("The file is part of PoCL, so reinstall that", host),
        Provider::Unknown => return vec![packages::search(&piece.name, host)],
    };
    let mut steps = vec![step];
    if piece.name.ends_with("mesa3d.bc") {
        let advice = "If libclc has no file for this GPU, use rusticl.";
        let mesa_driver = if piece.name.contains("r600") {
            "r600"
        } else {
            "radeonsi"
        };
        steps.push(environment::set(
            advice,
            "RUSTICL_ENABLE",
            mesa_driver,
            host,
        ));
    } else if !SoftwareSource::of(host).is_sealed() && piece.provider != Provider::Binutils {
        let mut search = packages::search(&piece.name, host);
        search.advice = "If that does not help, find the package that has the file, and reinstall \
                         it."
        .to_owned();
        steps.push(search.afterwards());
    }
    steps
}

fn unknown_target(facts: &Facts, kernel: &FailedKernel) -> Option<FindingDraft> {
    let target = build_log::unknown_target(&kernel.log)?;
    let name = kernel.at.device.name().unwrap_or("this device");
    let culprit = kernel.driver.map_or(name, |driver| &driver.library);
    let summary = format!("The driver's compiler, LLVM, does not know {name}");
    let advice = "Install a build of the driver that uses a newer LLVM, from your distribution's \
                  backports or from the driver's makers. In a virtual machine, first pass the \
                  host's CPU model through.";
    let settings = kernel.runtime().map_or(&[][..], Runtime::tuning_variables);
    let draft = kernel
        .blame(FindingCode::CompilerTooOld, culprit, summary)
        .evidence(format!(
            "It is asked to build for \"{target}\", and has no such target."
        ))
        .all_evidence(
            settings
                .iter()
                .filter_map(|name| wording::setting_on(facts.host, name)),
        );
    Some(draft.fix(FixStep::new(advice)))
}

fn for_no_known_reason(facts: &Facts, kernel: &FailedKernel) -> FindingDraft {
    let name = kernel.at.device.name().unwrap_or("a device");
    let summary = match kernel.stage {
        Stage::VerifyResult => format!("A kernel gives a wrong result on {name}"),
        stage => format!(
            "{name} {} {}",
            wording::verb(kernel.failure),
            wording::during(stage)
        ),
    };
    let culprit = kernel.driver.map_or(name, |driver| &driver.library);
    let draft = kernel.blame(FindingCode::SelfTestFailed, culprit, summary);
    let mut draft = clues::lead_with(draft, &kernel.log);
    let mut alone = facts.trials(TrialKind::Alone);
    if alone.any(|trial| {
        trial.sole_library() == Some(culprit) && trial.passed.contains(&kernel.at.into())
    }) {
        draft = draft.evidence(
            "It passed in a second try with this driver alone, so another driver or a passing \
             state is involved.",
        );
    }
    let advice = match kernel.stage {
        Stage::CreateContext if kernel.log.is_empty() => {
            "See whether another program holds the device or its memory. If none does, update the \
             driver."
        }
        _ if !kernel.log.is_empty() => {
            "The cause is not known. Start from what the driver said, and report it to the \
             driver's makers if that does not help."
        }
        _ => {
            "The cause is not known. Try another release of the driver, or report this to its \
             makers."
        }
    };
    let draft = draft.fix(FixStep::new(advice));
    match kernel
        .at
        .platform
        .driver
        .filter(|_| kernel.driver.is_some())
    {
        Some(index) => clues::add(draft, facts, index, &kernel.log),
        None => draft,
    }
}

/// The standard allows a device without a compiler, and FPGAs make use of that.
pub fn no_compiler(facts: &Facts) -> Option<FindingDraft> {
    let mut names = Vec::new();
    for at in facts.snapshot.devices().filter(|at| facts.is_selected(*at)) {
        if at.device.number(query!("CL_DEVICE_COMPILER_AVAILABLE")) == Some(0) {
            names.push(at.device.name().unwrap_or("a device"));
        }
    }
    let names = wording::list_if_any(names)?;
    let summary = format!("Only kernels that were built beforehand run on {names}");
    let evidence = "CL_DEVICE_COMPILER_AVAILABLE is false, so a build from source rightly gives \
                    error -3, CL_COMPILER_NOT_AVAILABLE.";
    Some(
        FindingDraft::new(FindingCode::NoCompiler, Severity::Note, names, summary)
            .evidence(evidence),
    )
}
