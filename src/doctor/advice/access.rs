//! How to get at a GPU's device nodes: by joining a group, or by passing them into a sandbox.

use super::place::SoftwareSource;
use crate::doctor::finding::FixStep;
use crate::snapshot::{DeviceNode, Host, Sandbox, Vendor};

const GROUP_READ_WRITE: u32 = 0o060;
/// What Linux shows in place of a group that is not mapped into a container.
const UNMAPPED_GROUP: u32 = 65534;

const ROOTS_NODES: [&str; 3] = ["/dev/mem", "/dev/kmem", "/dev/port"];

pub fn let_read(path: &str, host: &Host) -> FixStep {
    let advice =
        "Unless it is meant to be private, let everyone read it and enter the folders above it.";
    FixStep::new(advice).run_as_root(host, "sudo chmod a+rX {}", &[path])
}

/// How the user, or the program that was asked about, comes to open a node.
pub fn open_up(node: &DeviceNode, host: &Host) -> FixStep {
    let group_id = node.group_id;
    if ROOTS_NODES.contains(&node.path.as_str()) {
        return FixStep::new(format!(
            "Run the program as root. Whoever may open {} controls the whole machine, so leave \
             its permissions as they are.",
            node.path
        ));
    }
    if host.sandbox == Some(Sandbox::Podman) && group_id != 0 {
        return FixStep::new(
            "Join the node's group on the host, and start the container with --group-add \
             keep-groups.",
        );
    }
    if group_id == UNMAPPED_GROUP {
        return map_group(host);
    }
    if group_id == 0 || node.mode & GROUP_READ_WRITE != GROUP_READ_WRITE {
        return FixStep::new(match host.sandbox {
            None => {
                "No group that you could join may use the node. The udev rule that sets its group \
                 and mode is missing or overridden."
            }
            Some(_) => {
                "No group that you could join may use the node. Give it a group and the mode 0660 \
                 on the host, or where it is passed in."
            }
        });
    }
    match (host.sandbox, &node.group) {
        (Some(Sandbox::Docker), _) => {
            FixStep::new(format!("Start the container with --group-add {group_id}."))
        }
        (Some(Sandbox::Kubernetes), _) => FixStep::new(format!(
            "Add {group_id} to supplementalGroups in the pod's security context."
        )),
        (Some(Sandbox::Flatpak | Sandbox::Snap | Sandbox::Apptainer), _) => FixStep::new(format!(
            "On the host, join the group with the id {group_id}, then log out and in again."
        )),
        (_, Some(group)) => join(group, node.group_is_joined, host),
        (_, None) => FixStep::new(format!(
            "Run the program as a member of the group with the id {group_id}."
        )),
    }
}

fn map_group(host: &Host) -> FixStep {
    let step = FixStep::new(
        "The node's group on the host is not mapped into this container, so no group in here can \
         open it.",
    );
    match host.sandbox {
        Some(Sandbox::Lxc) => step.adding(
            "On the host, pass the node in with the gid of the container's render group (Proxmox: \
             `dev0: PATH,gid=N`; Incus and LXD: a gpu device with `gid=N`), or map its group with \
             lxc.idmap.",
        ),
        _ => step.adding(
            "On the host, map that group into the container, or let everyone open the node.",
        ),
    }
}

fn join(group: &str, is_joined: bool, host: &Host) -> FixStep {
    let program = host.program.as_ref();
    let other_user = program.and_then(|program| program.user.as_deref());
    let afterwards = match program.and_then(|program| program.service.as_ref()) {
        Some(service) => format!("restart {service}"),
        None if other_user.is_some() => "start the program again".to_owned(),
        None => "log out and in again".to_owned(),
    };
    let user = other_user.or(host.user.as_deref());
    if is_joined && user == host.user.as_deref() {
        return FixStep::new(format!(
            "The user has been added to the group {group}, and that is not in effect yet: \
             {afterwards}."
        ));
    }
    if SoftwareSource::of(host) == SoftwareSource::NixOs {
        return FixStep::new(format!(
            "Add \"{group}\" to the user's extraGroups in configuration.nix, rebuild, and \
             {afterwards}."
        ));
    }
    match other_user {
        Some(user) => FixStep::new(format!(
            "Add {user} to the group {group}, then {afterwards}."
        ))
        .run_as_root(host, "sudo usermod -aG {} {}", &[group, user]),
        None => FixStep::new(format!("Join the group {group}, then {afterwards}."))
            .run(r#"sudo usermod -aG {} "$USER""#, &[group]),
    }
}

/// How a sandbox is given a maker's GPUs. `nodes` are the ones that it lacks.
pub fn pass_in(sandbox: Sandbox, vendor: Vendor, nodes: &[&str]) -> FixStep {
    let step = FixStep::new(format!(
        "Add this to the command that starts {}.",
        sandbox.name()
    ));
    let flags = match (sandbox, vendor) {
        (Sandbox::Docker, Vendor::Nvidia) => {
            "--gpus all -e NVIDIA_DRIVER_CAPABILITIES=compute,utility"
        }
        (Sandbox::Podman, Vendor::Nvidia) => "--device nvidia.com/gpu=all",
        (Sandbox::Docker | Sandbox::Podman, Vendor::Amd) => "--device /dev/kfd --device /dev/dri",
        (Sandbox::Docker | Sandbox::Podman, _) => {
            let outside_dri = nodes
                .iter()
                .copied()
                .find(|node| !node.starts_with("/dev/dri"));
            return step.run("--device {}", &[outside_dri.unwrap_or("/dev/dri")]);
        }
        (Sandbox::Apptainer, Vendor::Nvidia) => "--nv",
        (Sandbox::Apptainer, Vendor::Amd) => "--rocm",
        (Sandbox::Apptainer, _) => "--bind /dev/dri",
        (Sandbox::Flatpak, _) => "--device=all",
        (Sandbox::Snap, _) => return FixStep::new("Connect the snap's opengl interface."),
        (Sandbox::Kubernetes, _) => {
            return FixStep::new("Request a GPU in the pod's resource limits.");
        }
        (Sandbox::Lxc, _) => {
            return FixStep::new(
                "On the host, pass the nodes into the container (Proxmox: `dev0: PATH,gid=N`; \
                 Incus and LXD: a gpu device).",
            );
        }
        (Sandbox::Other, _) => return FixStep::new("Pass the GPU into the container."),
    };
    step.run(flags, &[])
}

/// How a container under WSL 2 is given the GPUs of Windows.
pub fn pass_in_wsl(sandbox: Sandbox) -> FixStep {
    let step = FixStep::new("Pass /dev/dxg into the container, and mount /usr/lib/wsl there.");
    match sandbox {
        Sandbox::Docker | Sandbox::Podman => {
            step.run("--device /dev/dxg -v /usr/lib/wsl:/usr/lib/wsl", &[])
        }
        _ => step,
    }
}
