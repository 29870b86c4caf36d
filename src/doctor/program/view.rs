//! The program's part of a diagnosis.

use crate::doctor::chain::LinkContents;
use crate::doctor::wording;
use crate::document::{Block, Tone};
use crate::snapshot::{DeviceUsage, Program, ProgramEvidence, ProgramState, Usage, WaitEnd};

pub fn link(program: &Program) -> LinkContents {
    let name = &program.name;
    let mut contents = LinkContents::new(match &program.state {
        ProgramState::Running { pid } => format!("{name}, running as process {pid}"),
        ProgramState::Exited { status } => format!("{name}, which exited with status {status}"),
        ProgramState::Killed { signal } => format!("{name}, which was ended by {signal}"),
        ProgramState::Unknown => name.clone(),
    });
    let remarks = [
        match program.wait_end {
            Some(WaitEnd::Timeout) => Some("watched until --timeout ran out".to_owned()),
            Some(WaitEnd::Interrupt) => Some("watched until Ctrl-C".to_owned()),
            _ => None,
        },
        program
            .service
            .as_ref()
            .map(|unit| format!("part of {unit}")),
        program.user.as_ref().map(|user| format!("user {user}")),
        program.sandbox.map(|kind| format!("in {}", kind.name())),
        wording::list_if_any(confinements(program)).map(|list| format!("confined by {list}")),
        program.other_word_size.map(|bits| format!("{bits}-bit")),
    ];
    for remark in remarks.iter().flatten() {
        contents.add_remark(remark);
    }
    if program.is_reproduced {
        contents.add_remark("the lines above were probed with its loader, libraries and variables");
    }
    contents
}

/// What can keep a process from a device node whose permissions allow it.
pub fn confinements(program: &Program) -> Vec<String> {
    let mut found = Vec::new();
    if let Some(label) = &program.security_label {
        found.push(if label.ends_with(')') {
            format!("the AppArmor profile {label}")
        } else if label.matches(':').count() >= 2 {
            format!("the SELinux label {label}")
        } else {
            format!("the security label {label}")
        });
    }
    if program.has_own_call_filter {
        found.push("a seccomp filter".to_owned());
    }
    found
}

/// What the program did, to stand under its link of the chain.
pub fn usage(usage: &Usage) -> Vec<Block> {
    let line = |label: &str, text: String| Block::item(Tone::Faint, &format!("  {label:15}"), text);
    let mut all = Vec::from_iter(usage.devices.iter().chain(&usage.passed_over));
    all.sort_by_key(|own| own.device.address.as_ref().map(|text| (text.len(), text)));
    let listed = wording::list_if_any(all.iter().map(|own| own.device.label()));
    let mut blocks = vec![line("listed", listed.unwrap_or("no device".to_owned()))];

    blocks.extend(usage.devices.iter().map(|own| line("used", work_on(own))));
    // Where it used none, the finding on that has these lines, with the answers.
    for own in usage
        .passed_over
        .iter()
        .filter(|_| !usage.devices.is_empty())
    {
        if let Some(queries) = wording::list_if_any(&own.last_asked) {
            let text = format!("{}: asked last for {queries}", own.device.label());
            blocks.push(line("passed over", text));
        }
    }
    if let Some(functions) = wording::list_if_any(&usage.unfinished_calls) {
        blocks.push(line("last seen in", functions));
    }
    blocks
}

fn work_on(usage: &DeviceUsage) -> String {
    let built = match usage.builds {
        0 => format!("made {}", count(usage.contexts, "context")),
        builds => format!("built {}", count(builds, "program")),
    };
    let launched = count(usage.launches, "kernel");
    format!("{}: {built}, launched {launched}", usage.device.label())
}

/// `no kernel`, `1 kernel`, `1,204 kernels`.
fn count(number: u64, noun: &str) -> String {
    let mut text = wording::count(number as usize, noun);
    let digits = text.bytes().take_while(u8::is_ascii_digit).count();
    for position in (1..digits.saturating_sub(2)).rev().step_by(3) {
        text.insert(position, ',');
    }
    text
}

/// Why a program without any finding is still not all clear.
pub fn reservation(program: &Program) -> Option<&'static str> {
    if !program.usage.as_ref()?.has_launched() {
        Some("the program launched no kernel")
    } else {
        program.has_failed().then_some("the program failed")
    }
}

pub fn unchecked(program: &Program) -> Vec<&'static str> {
    let mut gaps = Vec::new();
    if program.seen_through == ProgramEvidence::Nothing && program.user.is_some() {
        gaps.push(
            "the program's libraries and variables: only root may read those of another user's \
             process",
        );
    } else if !program.is_reproduced && program.usage.is_none() {
        gaps.push(
            "the devices as the program itself gets them: the lines above were probed without its \
             loader and libraries",
        );
    } else if !program.variables_are_known {
        gaps.push("variables that the program's launcher works out: they could not be read");
    }
    match &program.usage {
        None if program.wait_end.is_none() => gaps.push(
            "whether the program uses a device: its calls are seen only by `doctor -- PROGRAM`",
        ),
        Some(usage) if usage.is_cut_short => {
            gaps.push("some of the program's calls: it did more than could be kept");
        }
        Some(usage) if !usage.devices.is_empty() && !usage.has_launched() => {
            gaps.push("whether the program's kernels run: it was not seen to launch one");
        }
        _ => {}
    }
    if program.service.is_some() {
        gaps.push(
            "the service's DevicePolicy and DeviceAllow settings, which can bar a device unseen",
        );
    }
    gaps
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn thousands_are_set_apart() {
        let counts = [0, 1, 999, 1204, 20_002, 1_234_567].map(|number| count(number, "k"));
        let expected = [
            "no k",
            "1 k",
            "999 ks",
            "1,204 ks",
            "20,002 ks",
            "1,234,567 ks",
        ];
        assert_eq!(counts, expected);
    }
}
