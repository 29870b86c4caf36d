//! How to change a variable so that the change reaches the program.

use super::place::SoftwareSource;
use super::{shell, windows};
use crate::doctor::finding::FixStep;
use crate::doctor::wording;
use crate::snapshot::loader_rules::EnvironmentChanges;
use crate::snapshot::{Host, Sandbox};

pub fn set(advice: &str, name: &str, value: &str, host: &Host) -> FixStep {
    let changes = EnvironmentChanges::from([(name.to_owned(), Some(value.to_owned()))]);
    change(advice, &changes, host)
}

pub fn unset(advice: &str, name: &str, host: &Host) -> FixStep {
    change(
        advice,
        &EnvironmentChanges::from([(name.to_owned(), None)]),
        host,
    )
}

pub fn change(advice: &str, changes: &EnvironmentChanges, host: &Host) -> FixStep {
    let mut changes = changes.clone();
    changes.retain(|name, _| is_variable_name(name));
    let step = FixStep::new(advice);
    if host.is_windows() {
        return windows::change_variables(step, &changes);
    }
    let program = host.program.as_ref();

    if let Some(service) = program.and_then(|program| program.service.as_ref()) {
        return in_service(step, &changes, service, host);
    }
    if SoftwareSource::of(host) == SoftwareSource::Flatpak
        && let Some(id) = &host.flatpak_id
    {
        return in_flatpak(step, &changes, id);
    }
    let own_variables = program.map_or(&[][..], |program| &program.own_variables);
    let set_elsewhere = changes.keys().filter(|name| own_variables.contains(name));
    let step = match wording::list_if_any(set_elsewhere) {
        Some(names) => step.adding(&format!(
            "The program does not get {names} from this shell, so make the change in whatever \
             starts it."
        )),
        None => step,
    };
    let step = match for_the_container(&changes, host) {
        Some(sentence) => step
            .adding(&sentence)
            .adding("The lines below last only for this shell."),
        None => step,
    };
    in_shell(step, &changes)
}

/// A container gets its variables from whatever starts it, and reads no profile.
fn for_the_container(changes: &EnvironmentChanges, host: &Host) -> Option<String> {
    let (template, place, origin) = match host.sandbox? {
        Sandbox::Docker | Sandbox::Podman => (
            "-e {}={}",
            "the command that starts the container",
            "the container's -e options and the image's ENV lines",
        ),
        Sandbox::Apptainer => (
            "--env {}={}",
            "the command that starts Apptainer",
            "the shell that starts Apptainer and the image's %environment",
        ),
        Sandbox::Kubernetes => (
            "{}={}",
            "env in the pod's specification",
            "env in the pod's specification and the image's ENV lines",
        ),
        _ => return None,
    };
    let (mut options, mut unset) = (Vec::new(), Vec::new());
    for (name, value) in changes {
        match value {
            Some(value) => options.extend(shell::fill(template, &[name, value])),
            None => unset.push(name),
        }
    }
    let mut sentences = Vec::new();
    if !options.is_empty() {
        sentences.push(format!("Add `{}` to {place}.", options.join(" ")));
    }
    if let Some(names) = wording::list_if_any(unset) {
        sentences.push(format!("Take {names} out of {origin}."));
    }
    Some(sentences.join(" ")).filter(|text| !text.is_empty())
}

/// Has the dynamic linker search a library's folder for every program, where that can be set up.
pub fn add_to_linker_cache(library: &str, host: &Host) -> Option<FixStep> {
    const ADD_FOLDER: &str = r"printf '%s\n' {} | sudo tee -a /etc/ld.so.conf.d/opencl.conf";
    if !SoftwareSource::of(host).has_editable_files() {
        return None;
    }
    let (folder, _) = library.rsplit_once('/')?;
    let step = FixStep::new("Have the dynamic linker search that folder for every program.")
        .run_as_root(host, ADD_FOLDER, &[folder])
        .run_as_root(host, "sudo ldconfig", &[]);
    Some(step)
}

/// A snapshot may come from anyone, and a name is not quoted in a shell line.
fn is_variable_name(name: &str) -> bool {
    name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

fn in_shell(mut step: FixStep, changes: &EnvironmentChanges) -> FixStep {
    for (name, value) in changes {
        step = match value {
            Some(value) => step.run("export {}={}", &[name, value]),
            None => step.run("unset {}", &[name]),
        };
    }
    step
}

fn in_flatpak(step: FixStep, changes: &EnvironmentChanges, id: &str) -> FixStep {
    let mut step = step.adding("Run this on the host.");
    for (name, value) in changes {
        step = match value {
            Some(value) => step.run("flatpak override --user --env={}={} {}", &[name, value, id]),
            None => step.run("flatpak override --user --unset-env={} {}", &[name, id]),
        };
    }
    step
}

fn in_service(step: FixStep, changes: &EnvironmentChanges, service: &str, host: &Host) -> FixStep {
    let mut lines = Vec::new();
    for (name, value) in changes {
        lines.push(match value {
            Some(value) => format!("Environment={name}={value}"),
            None => format!("UnsetEnvironment={name}"),
        });
    }
    let lines = lines.join(" and ");
    step.adding(&format!("Add {lines} to the service, and restart it."))
        .run_as_root(host, "sudo systemctl edit {}", &[service])
}
