//! The program's part of a diagnosis.

use crate::doctor::chain::LinkContents;
use crate::snapshot::{Program, ProgramEvidence, ProgramState};

pub fn link(program: &Program) -> LinkContents {
    let name = &program.name;
    let mut contents = LinkContents::new(match &program.state {
        ProgramState::Running { pid } => format!("{name}, running as process {pid}"),
        ProgramState::Exited { status } => format!("{name}, which exited with status {status}"),
        ProgramState::Killed { signal } => format!("{name}, which was ended by {signal}"),
        ProgramState::Unknown => name.clone(),
    });
    contents.has_flaw = matches!(program.state, ProgramState::Killed { .. });
    if let Some(service) = &program.service {
        contents.add_remark(&format!("part of {service}"));
    }
    if let Some(user) = &program.user {
        contents.add_remark(&format!("user {user}"));
    }
    if let Some(bits) = program.other_word_size {
        contents.add_remark(&format!("{bits}-bit"));
    }
    if program.is_reproduced {
        contents.add_remark("the lines above were probed with its loader, libraries and variables");
    }
    contents
}

pub fn unchecked(program: &Program) -> Vec<&'static str> {
    let mut gaps = Vec::new();
    if program.seen_through == ProgramEvidence::Nothing && program.user.is_some() {
        gaps.push(
            "the program's libraries and variables: only root may read those of another user's \
             process",
        );
    } else if !program.is_reproduced {
        gaps.push(
            "the devices as the program itself gets them: the lines above were probed without its \
             loader and libraries",
        );
    } else if !program.variables_are_known {
        gaps.push(
            "variables that the program's launcher works out: it ended before they could be read",
        );
    }
    if program.service.is_some() {
        gaps.push(
            "the service's DevicePolicy and DeviceAllow settings, which can bar a device unseen",
        );
    }
    gaps
}
