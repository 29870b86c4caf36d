//! Made-up `/sys`, `/proc`, `/dev` and `/etc` trees, for the hardware that tests cannot have.

use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown, symlink};
use std::path::PathBuf;

use rustix::process::{Uid, geteuid};

use super::Machine;
use crate::model::{Host, Snapshot};

const NOBODY: u32 = 65534;
const RENDER_GROUP: u32 = 4242;

pub struct Tree {
    machine: Machine,
    _folder: tempfile::TempDir,
}

impl Tree {
    pub fn empty() -> Self {
        let folder = tempfile::Builder::new()
            .permissions(Permissions::from_mode(0o755))
            .tempdir()
            .unwrap();
        let root = folder.path().canonicalize().unwrap();
        Self {
            machine: Machine {
                root,
                os: "linux",
                environment: Default::default(),
            },
            _folder: folder,
        }
    }

    fn place(&self, path: &str) -> PathBuf {
        let place = self.machine.path(path);
        fs::create_dir_all(place.parent().unwrap()).unwrap();
        let _ = fs::remove_file(&place);
        place
    }

    pub fn file(&self, path: &str, content: impl AsRef<[u8]>) -> &Self {
        fs::write(self.place(path), content).unwrap();
        self
    }

    pub fn link(&self, path: &str, target: &str) -> &Self {
        symlink(self.machine.path(target), self.place(path)).unwrap();
        self
    }

    pub fn remove(&self, path: &str) -> &Self {
        let place = self.machine.path(path);
        fs::remove_file(&place)
            .or_else(|_| fs::remove_dir_all(&place))
            .unwrap();
        self
    }

    pub fn library(&self, path: &str) -> &Self {
        self.file(
            path,
            [
                0x7f,
                b'E',
                b'L',
                b'F',
                if cfg!(target_pointer_width = "64") {
                    2
                } else {
                    1
                },
            ],
        )
    }

    pub fn pci(&self, address: &str, class: u32, (vendor, device): (u16, u16)) -> &Self {
        self.file(
            &format!("/sys/bus/pci/devices/{address}/class"),
            format!("{class:#08x}\n"),
        )
        .file(
            &format!("/sys/bus/pci/devices/{address}/vendor"),
            format!("{vendor:#06x}\n"),
        )
        .file(
            &format!("/sys/bus/pci/devices/{address}/device"),
            format!("{device:#06x}\n"),
        )
    }

    pub fn gpu(&self, address: &str, ids: (u16, u16), driver: &str) -> &Self {
        let link = format!("/sys/bus/pci/devices/{address}/driver");
        self.pci(address, 0x03_0000, ids)
            .link(&link, &format!("/sys/bus/pci/drivers/{driver}"))
    }

    pub fn node(&self, path: &str) -> &Self {
        fs::set_permissions(
            self.file(path, "").machine.path(path),
            Permissions::from_mode(0o666),
        )
        .unwrap();
        self
    }

    pub fn render_node(&self, name: &str, address: &str) -> &Self {
        let device = format!("/sys/class/drm/{name}/device");
        self.node(&format!("/dev/dri/{name}"))
            .link(&device, &format!("/sys/bus/pci/devices/{address}"))
    }

    /// Keeps a node for the group `render`, and from its owner.
    pub fn restrict(&self, path: &str) -> &Self {
        let place = self.machine.path(path);
        if geteuid().is_root() {
            chown(&place, None, Some(RENDER_GROUP)).unwrap();
        }
        fs::set_permissions(&place, Permissions::from_mode(0o060)).unwrap();
        self.file(
            "/etc/group",
            format!("render:x:{}:\n", place.metadata().unwrap().gid()),
        )
    }

    pub fn set(&mut self, name: &str, value: &str) -> &mut Self {
        self.machine
            .environment
            .insert(name.to_owned(), value.to_owned());
        self
    }

    /// As a user other than root sees it. On Linux a thread can give up root by itself.
    pub fn describe(&self, snapshot: &Snapshot) -> Host {
        let describe = || {
            if geteuid().is_root() {
                rustix::thread::set_thread_uid(Uid::from_raw(NOBODY)).unwrap();
            }
            self.machine.describe(snapshot)
        };
        std::thread::scope(|scope| scope.spawn(describe).join().unwrap())
    }
}

#[test]
fn only_variables_that_concern_opencl_are_recorded() {
    let mut tree = Tree::empty();
    tree.set("NVIDIA_API_KEY", "secret")
        .set("SLURM_JOB_ID", "7")
        .set("CUDA_VISIBLE_DEVICES", "");
    let host = tree.describe(&Snapshot::default());
    assert_eq!(
        host.variables,
        [("CUDA_VISIBLE_DEVICES".to_owned(), String::new())].into()
    );
    assert_eq!(
        (host.scheduler.as_deref(), host.gpus),
        (Some("Slurm"), None)
    );
}

#[test]
fn a_vendors_folder_gives_away_nothing_but_registrations() {
    let tree = Tree::empty();
    tree.file("/etc/OpenCL/vendors/a.icd", "liba.so\r\n")
        .file("/etc/OpenCL/vendors/b.txt", "libb.so\n");
    tree.file("/etc/OpenCL/vendors/notes", "my password");
    let host = tree.describe(&Snapshot::default());
    let texts: Vec<_> = host.vendors_folders[0]
        .files
        .iter()
        .map(|file| file.text.as_deref().unwrap())
        .collect();
    assert_eq!(texts, ["liba.so\r\n", "libb.so\n"]);
}

#[test]
fn links_and_libraries_of_another_word_size_are_no_further_loaders() {
    let tree = Tree::empty();
    tree.file(
        "/etc/ld.so.conf.d/all.conf",
        "# both\n/usr/lib/other\n/opt/link\n",
    )
    .library("/usr/lib/libOpenCL.so.1");
    tree.file("/usr/lib/other/libOpenCL.so.1", b"\x7fELF\x09")
        .link("/opt/link/libOpenCL.so.1", "/usr/lib/libOpenCL.so.1");
    let targets: Vec<_> = tree
        .describe(&Snapshot::default())
        .libraries
        .into_iter()
        .map(|it| it.target)
        .collect();
    assert_eq!(targets, ["/usr/lib/libOpenCL.so.1"]);
}
