//! A program that cannot start, or that finds no loader that it can use.

use crate::doctor::advice::place::is_distributions;
use crate::doctor::advice::{environment, packages};
use crate::doctor::code::FindingCode;
use crate::doctor::facts::Facts;
use crate::doctor::finding::{FixStep, Severity};
use crate::doctor::rules::draft::FindingDraft;
use crate::doctor::rules::libraries::replace_old_copy;
use crate::doctor::wording;
use crate::snapshot::loader_rules::{LOADER_LINK_NAME, LOADER_NAME, is_loader_file};
use crate::snapshot::{LinkerError, Program, linker};

pub fn does_not_start(facts: &Facts, program: &Program) -> Vec<FindingDraft> {
    let Some(error) = &program.start_error else {
        return Vec::new();
    };
    if error.is_lack_in_loader() {
        return vec![with_an_old_loader(facts, program, error)];
    }
    let file = error.file().unwrap_or(&program.name);
    if is_loader_file(file) && !matches!(error, LinkerError::VersionMissing { .. }) {
        let evidence = format!("The program is linked to OpenCL and cannot start, since {error}.");
        return vec![without_a_loader(facts, program, file).evidence(evidence)];
    }
    let fix = match error {
        LinkerError::NotFound { file } => packages::search(file, facts.host),
        LinkerError::VersionMissing { .. } => replace_old_copy(),
        _ => {
            FixStep::new("Start from the error that the program printed. Reinstalling it may help.")
        }
    };
    let summary = format!("The program cannot start, since {error}");
    vec![
        FindingDraft::new(
            FindingCode::ProgramDoesNotStart,
            Severity::Error,
            file,
            summary,
        )
        .fix(fix),
    ]
}

pub fn no_loader(facts: &Facts, program: &Program) -> Vec<FindingDraft> {
    let attempts = &program.failed_loaders;
    let Some(last) = attempts.last().filter(|_| program.drivers.is_empty()) else {
        return Vec::new();
    };
    if last.error.is_lack_in_loader() {
        return vec![with_an_old_loader(facts, program, &last.error)];
    }
    // The file in the error is the loader also where a library of the program's is linked to it.
    let missing = last.error.file().filter(|file| is_loader_file(file));
    let asked_for = missing.unwrap_or(&last.library);
    let evidence = attempts.iter().map(|attempt| {
        format!(
            "It opens {}, and that fails: {}.",
            attempt.library, attempt.error
        )
    });
    vec![without_a_loader(facts, program, asked_for).all_evidence(evidence)]
}

/// Toolkits bring loaders of their own, which may lack the newer functions of the API.
fn with_an_old_loader(facts: &Facts, program: &Program, error: &LinkerError) -> FindingDraft {
    let host = facts.host;
    let loader = program.loader.as_deref().unwrap_or(LOADER_NAME);
    let mut installed = host.libraries_named(LOADER_NAME);
    let fix =
        match installed.find(|other| other.target != loader && is_distributions(&other.target)) {
            Some(other) => {
                let advice = "Have the distribution's loader loaded in its place.";
                environment::set(advice, linker::PRELOAD, &other.path, host)
            }
            None => packages::LOADER.install("Install a current loader", host),
        };
    let summary = format!("The loader {loader} is too old for the program");
    FindingDraft::new(
        FindingCode::ProgramOldLoader,
        Severity::Error,
        loader,
        summary,
    )
    .evidence(format!("The dynamic linker gives up, since {error}."))
    .all_evidence(wording::setting_on(host, linker::SEARCH_PATH))
    .fix(fix)
    .explains_all_losses(facts)
}

/// `asked_for` is the name under which the program looks for the loader.
fn without_a_loader(facts: &Facts, program: &Program, asked_for: &str) -> FindingDraft {
    if let Some(bits) = program.other_word_size {
        return of_another_word_size(facts, program, bits);
    }
    if facts.loader.error.is_some() {
        // A machine without any loader has its own finding.
        under_another_name(facts, asked_for).unless_error_found()
    } else if asked_for == LOADER_LINK_NAME {
        without_the_link(facts)
    } else {
        under_another_name(facts, asked_for)
    }
}

fn of_another_word_size(facts: &Facts, program: &Program, bits: u8) -> FindingDraft {
    let summary = format!("The program is {bits}-bit, and there is no {bits}-bit OpenCL loader");
    let code = FindingCode::ProgramWordSize;
    let mut draft = FindingDraft::new(code, Severity::Error, &program.name, summary);
    if bits == 32 {
        draft = draft.fix(packages::LOADER_32_BIT.install("Install the 32-bit loader", facts.host));
    }
    draft.fix(use_matching_drivers(bits))
}

fn without_the_link(facts: &Facts) -> FindingDraft {
    let summary =
        format!("The program opens {LOADER_LINK_NAME}, and only {LOADER_NAME} is installed");
    let code = FindingCode::NoLoaderLink;
    FindingDraft::new(code, Severity::Error, LOADER_LINK_NAME, summary)
        .fix(packages::LOADER_LINK.install("Install the link", facts.host))
}

fn under_another_name(facts: &Facts, asked_for: &str) -> FindingDraft {
    let summary =
        format!("The program looks for the loader as {asked_for}, and finds none that works");
    let advice =
        "Tell the program where the loader is, or make a link to the loader under that name.";
    let working = facts.loader.path.as_ref();
    let code = FindingCode::ProgramNoLoader;
    FindingDraft::new(code, Severity::Error, asked_for, summary)
        .all_evidence(working.map(|path| format!("The loader {path} works.")))
        .fix(FixStep::new(advice))
}

pub fn use_matching_drivers(bits: u8) -> FixStep {
    FixStep::new(format!(
        "A {bits}-bit program can load only {bits}-bit drivers. Install such a build of the \
         driver too, which Debian and Ubuntu mark with :i386, or use another build of the program."
    ))
}
