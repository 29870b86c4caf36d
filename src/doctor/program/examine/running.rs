//! What `/proc` tells about a running process.
//!
//! Of another user's process only `status`, `cgroup` and `mountinfo` can be read, unless root asks.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::credentials::Credentials;
use super::observation::{ProgramObservation, belongs_to_opencl};
use super::{environment, watcher};
use crate::doctor::program::applications;
use crate::probe::host::system;
use crate::probe::host::system_files::SystemFiles;
use crate::snapshot::loader_rules::Variables;
use crate::snapshot::{DeviceNode, Program, ProgramEvidence, ProgramState, Sandbox};

/// A word that each sandbox puts in the names of its control groups.
const CONTROL_GROUP_WORDS: [(&str, Sandbox); 6] = [
    ("kubepods", Sandbox::Kubernetes),
    ("libpod", Sandbox::Podman),
    ("docker", Sandbox::Docker),
    ("flatpak", Sandbox::Flatpak),
    ("/snap.", Sandbox::Snap),
    ("/lxc", Sandbox::Lxc),
];

/// Where `/proc/N/stat` has the time from the boot to the process's start, counted after the name.
const START_TIME_FIELD: usize = 19;
/// The unit of that time, which Linux keeps fixed for programs.
const TICKS_PER_SECOND: f64 = 100.0;

pub struct RunningProcess {
    pid: u32,
    name: String,
    credentials: Credentials,
}

impl RunningProcess {
    pub fn find(pid: u32) -> Option<Self> {
        let status = read(pid, "status").filter(|_| is_alive(pid))?;
        Some(Self {
            pid,
            name: field(&status, "Name:")?.to_owned(),
            credentials: Credentials::of_process(pid)?,
        })
    }

    pub fn observe(&self) -> ProgramObservation {
        let mut observation = ProgramObservation::default();
        let credentials = Some(&self.credentials).filter(|own| !own.are_our_own());
        observation.credentials = credentials.cloned();
        let program = &mut observation.program;
        program.name = self.name.clone();
        program.state = ProgramState::Running { pid: self.pid };
        program.user = credentials.map(|own| user_name(own.user_id));
        program.service = service(self.pid).filter(|unit| Some(unit) != own_service().as_ref());
        program.sandbox = self.sandbox();
        program.security_label = security_label(self.pid);
        program.has_own_call_filter = call_filters(self.pid) > call_filters(std::process::id());

        if let Some(files) = mapped_libraries(self.pid) {
            program.seen_through = ProgramEvidence::Mappings;
            for file in files {
                let name = file.trim_end_matches(" (deleted)");
                observation.libraries.loaded.push(name.to_owned());
                if name != file {
                    observation.libraries.replaced.push(name.to_owned());
                }
            }
        }
        let files = observation.libraries.loaded.iter();
        program.applications = applications::among(files.chain([&self.name]));
        // What it has changed since its start does not show here.
        if let Some(environ) = read(self.pid, "environ")
            && let Some(mut variables) = environment::variables_in(&environ)
            && program.sandbox.is_none()
            && !self.credentials.is_elevated
        {
            watcher::detach_from(&mut variables);
            program.variables_are_known = true;
            observation.variables = Some(variables);
            observation.working_folder = fs::read_link(format!("/proc/{}/cwd", self.pid)).ok();
        }
        observation
    }

    /// The sandbox that it runs in, if its root folder is not ours.
    fn sandbox(&self) -> Option<Sandbox> {
        if self.shares_mount("/") {
            return None;
        }
        let its_files = SystemFiles {
            root: self.root(),
            variables: Variables::new(),
        };
        let groups = read(self.pid, "cgroup").unwrap_or_default();
        let by_group = CONTROL_GROUP_WORDS
            .iter()
            .find(|(word, _)| groups.contains(word));
        let by_group = by_group.map(|(_, sandbox)| *sandbox);
        Some(
            system::sandbox(&its_files)
                .or(by_group)
                .unwrap_or(Sandbox::Other),
        )
    }

    fn root(&self) -> PathBuf {
        PathBuf::from(format!("/proc/{}/root", self.pid))
    }

    fn shares_mount(&self, mount_point: &str) -> bool {
        mount_at(self.pid, mount_point) == mount_at(std::process::id(), mount_point)
    }

    /// Notes which of the machine's device nodes the process cannot get at.
    pub fn note_unreachable_nodes(&self, nodes: &[DeviceNode], program: &mut Program) {
        let open_files = self.open_files();
        program.open_nodes = open_files.map(|files| {
            let paths = nodes.iter().map(|node| node.path.clone());
            paths.filter(|path| files.contains(path)).collect()
        });
        for node in nodes {
            if self.lacks(&node.path) {
                program.absent_nodes.push(node.path.clone());
            } else if self.credentials.may_open(&node.path) == Some(false) {
                program.closed_nodes.push(node.path.clone());
            } else if self.has_missed(&node.path) == Some(true) {
                program.later_nodes.push(node.path.clone());
            }
        }
    }

    /// Whether a node was made after the process started, and the process does not have it open.
    fn has_missed(&self, node: &str) -> Option<bool> {
        let made_at = fs::metadata(node).ok()?.modified().ok()?;
        if made_at.elapsed().ok()? >= self.age()? {
            return Some(false);
        }
        Some(!self.open_files()?.contains(node))
    }

    /// A driver may map a node and then close its descriptor, so what is mapped counts too.
    fn open_files(&self) -> Option<HashSet<String>> {
        let descriptors = fs::read_dir(format!("/proc/{}/fd", self.pid)).ok()?;
        let links = descriptors.flatten().map(|entry| entry.path());
        let files = links.flat_map(fs::read_link);
        let files = files.map(|file| file.display().to_string());
        Some(files.chain(mapped_files(self.pid)?).collect())
    }

    /// How long ago the process started.
    fn age(&self) -> Option<Duration> {
        // The name may hold spaces, so the fields are counted from its closing bracket.
        let stat = read(self.pid, "stat")?;
        let (_, fields) = stat.rsplit_once(") ")?;
        let ticks: f64 = fields.split(' ').nth(START_TIME_FIELD)?.parse().ok()?;
        let uptime = fs::read_to_string("/proc/uptime").ok()?;
        let seconds: f64 = uptime.split(' ').next()?.parse().ok()?;
        Duration::try_from_secs_f64(seconds - ticks / TICKS_PER_SECOND).ok()
    }

    fn lacks(&self, node: &str) -> bool {
        let root = self.root();
        if root.join("dev").exists() {
            return !root.join(node.trim_start_matches('/')).exists();
        }
        // A container's nodes may be made inside it, where they do not show among the mounts.
        if !self.shares_mount("/") || self.shares_mount("/dev") {
            return false;
        }
        let mut below_dev = Path::new(node)
            .ancestors()
            .take_while(|path| *path != Path::new("/dev"));
        !below_dev.any(|path| mount_at(self.pid, &path.to_string_lossy()).is_some())
    }
}

fn mapped_files(pid: u32) -> Option<Vec<String>> {
    let maps = read(pid, "maps")?;
    let mut seen = HashSet::new();
    let paths = maps.lines().filter_map(|line| line.get(line.find('/')?..));
    let new_paths = paths.filter(|path| seen.insert(*path));
    Some(new_paths.map(String::from).collect())
}

fn mapped_libraries(pid: u32) -> Option<Vec<String>> {
    let mut files = mapped_files(pid)?;
    files.retain(|path| path.contains(".so"));
    Some(files)
}

pub fn uses_opencl(pid: u32) -> bool {
    let files = mapped_libraries(pid).unwrap_or_default();
    files.iter().any(|file| belongs_to_opencl(file))
}

fn security_label(pid: u32) -> Option<String> {
    let label = read(pid, "attr/current").or_else(|| read(pid, "attr/apparmor/current"))?;
    let label = label.trim_end_matches(['\0', '\n']);
    // SELinux calls every process `kernel` while it has no policy.
    let is_free = ["", "kernel", "_"].contains(&label) || label.contains("unconfined");
    (!is_free).then(|| label.to_owned())
}

/// The number of its seccomp filters. Kernels before 5.9 say only whether there is any.
fn call_filters(pid: u32) -> Option<u32> {
    let status = read(pid, "status")?;
    let number = field(&status, "Seccomp_filters:").or(field(&status, "Seccomp:"));
    number?.parse().ok()
}

fn read(pid: u32, file: &str) -> Option<String> {
    let bytes = fs::read(format!("/proc/{pid}/{file}")).ok()?;
    Some(String::from_utf8_lossy(&bytes).into_owned())
}

fn field<'a>(status: &'a str, label: &str) -> Option<&'a str> {
    let value = status.lines().find_map(|line| line.strip_prefix(label));
    value.map(str::trim)
}

/// False also for a process that has ended and that its parent has not yet waited for.
pub fn is_alive(pid: u32) -> bool {
    let status = read(pid, "status").unwrap_or_default();
    field(&status, "State:").is_some_and(|state| !state.starts_with(['Z', 'X']))
}

/// A process, its children, their children, and so on.
pub fn with_descendants(pid: u32) -> Vec<u32> {
    let mut parents = Vec::new();
    for entry in fs::read_dir("/proc").into_iter().flatten().flatten() {
        if let Ok(child) = entry.file_name().to_string_lossy().parse()
            && let Some(status) = read(child, "status")
            && let Some(Ok(parent)) = field(&status, "PPid:").map(str::parse::<u32>)
        {
            parents.push((child, parent));
        }
    }
    let mut family = vec![pid];
    let mut next = 0;
    while let Some(&member) = family.get(next) {
        let children = parents.extract_if(.., |(_, parent)| *parent == member);
        family.extend(children.map(|(child, _)| child));
        next += 1;
    }
    family
}

/// The device, and the folder on it, that a process has mounted at this place.
fn mount_at(pid: u32, mount_point: &str) -> Option<(String, String)> {
    // Of several mounts at one place, the last one covers the others.
    for line in read(pid, "mountinfo")?.lines().rev() {
        let fields: Vec<_> = line.split(' ').collect();
        if let [_, _, device, folder, place, ..] = fields[..]
            && place == mount_point
        {
            return Some((device.to_owned(), folder.to_owned()));
        }
    }
    None
}

fn service(pid: u32) -> Option<String> {
    let groups = read(pid, "cgroup")?;
    let mut units = groups.lines().filter_map(|line| line.rsplit('/').next());
    units
        .find(|unit| unit.ends_with(".service"))
        .map(String::from)
}

fn own_service() -> Option<String> {
    service(std::process::id())
}

pub fn user_name(user_id: u32) -> String {
    let name = SystemFiles::new(Variables::new()).user_name(user_id);
    name.unwrap_or_else(|| user_id.to_string())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_counts_as_missed_if_it_is_younger_than_the_process_and_not_open() {
        // The kernel gives a process's age in hundredths of a second.
        std::thread::sleep(Duration::from_millis(50));
        let process = RunningProcess::find(std::process::id()).unwrap();
        let (open_file, path) = tempfile::NamedTempFile::new().unwrap().into_parts();
        let node = path.canonicalize().unwrap().display().to_string();
        assert_eq!(process.has_missed(&node), Some(false));

        drop(open_file);
        assert_eq!(process.has_missed(&node), Some(true));
        let own_file = std::env::current_exe().unwrap().display().to_string();
        assert_eq!(process.has_missed(&own_file), Some(false));
    }
}
