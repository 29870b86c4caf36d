//! How to change a variable so that the change reaches the program.

use super::place::SoftwareSource;
use super::windows;
use crate::doctor::finding::FixStep;
use crate::doctor::wording;
use crate::snapshot::Host;
use crate::snapshot::loader_rules::EnvironmentChanges;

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
    in_shell(step, &changes)
}

/// Has the dynamic linker search a library's folder for every program, where that can be set up.
pub fn add_to_linker_cache(library: &str, host: &Host) -> Option<FixStep> {
    const ADD_FOLDER: &str = r"printf '%s\n' {} | sudo tee -a /etc/ld.so.conf.d/opencl.conf";
    if !SoftwareSource::of(host).has_editable_files() {
        return None;
    }
    let (folder, _) = library.rsplit_once('/')?;
    let step = FixStep::new("Or have the dynamic linker search that folder for every program.")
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
