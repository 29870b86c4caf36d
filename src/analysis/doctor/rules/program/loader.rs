//! A program that cannot start, or that finds no loader.

use crate::analysis::doctor::advice::packages;
use crate::analysis::doctor::code::FindingCode;
use crate::analysis::doctor::facts::Facts;
use crate::analysis::doctor::finding::{FixStep, Severity};
use crate::analysis::doctor::rules::draft::FindingDraft;
use crate::analysis::doctor::rules::libraries::replace_old_copy;
use crate::model::loader_rules::{LOADER_LINK_NAME, LOADER_NAME, is_loader_file};
use crate::model::{LinkerError, Program};

pub fn does_not_start(facts: &Facts, program: &Program) -> Vec<FindingDraft> {
    let Some(error) = &program.start_error else {
        return Vec::new();
    };
    let file = error.file().unwrap_or(&program.name);
    if is_loader_file(file) && !matches!(error, LinkerError::VersionMissing { .. }) {
        let evidence = format!("The program is linked to OpenCL and cannot start, since {error}.");
        return vec![without_a_loader(facts, program, file).evidence(evidence)];
    }
    let fix = match error {
        LinkerError::NotFound { file } => packages::search(file, facts.host),
        LinkerError::VersionMissing { .. } => replace_old_copy(),
        _ => FixStep::new("Reinstall the program."),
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
    let evidence = attempts.iter().map(|attempt| {
        format!(
            "It opens {}, and that fails: {}.",
            attempt.library, attempt.error
        )
    });
    vec![without_a_loader(facts, program, &last.library).all_evidence(evidence)]
}

/// `asked_for` is the name under which the program looks for the loader.
fn without_a_loader(facts: &Facts, program: &Program, asked_for: &str) -> FindingDraft {
    let host = facts.host;
    if let Some(bits) = program.other_word_size {
        let summary =
            format!("The program is {bits}-bit, and there is no {bits}-bit OpenCL loader");
        let mut draft = FindingDraft::new(
            FindingCode::ProgramWordSize,
            Severity::Error,
            &program.name,
            summary,
        );
        if bits == 32 {
            draft = draft.fix(packages::LOADER_32_BIT.install("Install the 32-bit loader", host));
        }
        return draft.fix(use_matching_drivers(bits));
    }
    let has_loader = facts.loader.error.is_none();
    let draft = if has_loader && asked_for == LOADER_LINK_NAME {
        let summary =
            format!("The program opens {LOADER_LINK_NAME}, and only {LOADER_NAME} is installed");
        FindingDraft::new(
            FindingCode::NoLoaderLink,
            Severity::Error,
            asked_for,
            summary,
        )
        .fix(packages::LOADER_LINK.install("Install the link", host))
    } else {
        let summary =
            format!("The program looks for the loader as {asked_for}, and finds none that works");
        let works = facts
            .loader
            .path
            .as_ref()
            .map(|path| format!("The loader {path} works."));
        FindingDraft::new(
            FindingCode::ProgramNoLoader,
            Severity::Error,
            asked_for,
            summary,
        )
        .all_evidence(works)
        .fix(FixStep::new(
            "Tell the program where the loader is, or make a link to the loader under that name.",
        ))
    };
    // A machine without any loader has its own finding.
    if has_loader {
        draft
    } else {
        draft.unless_error_found()
    }
}

pub fn use_matching_drivers(bits: u8) -> FixStep {
    FixStep::new(format!(
        "A {bits}-bit program can load only {bits}-bit drivers. Install such a build of the driver too, which \
         Debian and Ubuntu mark with :i386, or use another build of the program."
    ))
}
