//! Made-up `/sys`, `/proc`, `/dev` and `/etc` trees, for the hardware that tests cannot have.

use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown, symlink};
use std::path::PathBuf;

use rustix::process::{Uid, geteuid};

use super::gather_from;
use super::system_files::{OWN_WORD_SIZE, SystemFiles};
use crate::snapshot::{Host, Snapshot};

const NOBODY: u32 = 65534;
const RENDER_GROUP: u32 = 4242;

pub struct FakeSystem {
    files: SystemFiles,
    _folder: tempfile::TempDir,
}

impl FakeSystem {
    pub fn empty() -> Self {
        let folder = tempfile::Builder::new()
            .permissions(Permissions::from_mode(0o755))
            .tempdir()
            .unwrap();
        let root = folder.path().canonicalize().unwrap();
        fs::create_dir(root.join("tmp")).unwrap();
        fs::set_permissions(root.join("tmp"), Permissions::from_mode(0o777)).unwrap();
        Self {
            files: SystemFiles {
                root,
                variables: Default::default(),
            },
            _folder: folder,
        }
    }

    fn place(&self, path: &str) -> PathBuf {
        let place = self.files.path(path);
        fs::create_dir_all(place.parent().unwrap()).unwrap();
        let _ = fs::remove_file(&place);
        place
    }

    pub fn file(&self, path: &str, content: impl AsRef<[u8]>) -> &Self {
        fs::write(self.place(path), content).unwrap();
        self
    }

    pub fn link(&self, path: &str, target: &str) -> &Self {
        symlink(self.files.path(target), self.place(path)).unwrap();
        self
    }

    pub fn remove(&self, path: &str) -> &Self {
        let place = self.files.path(path);
        fs::remove_file(&place)
            .or_else(|_| fs::remove_dir_all(&place))
            .unwrap();
        self
    }

    /// Writes as much of a library as shows its word size.
    pub fn library(&self, path: &str) -> &Self {
        self.file(path, [0x7f, b'E', b'L', b'F', OWN_WORD_SIZE / 32])
    }

    pub fn pci(&self, address: &str, class: u32, (vendor, device): (u16, u16)) -> &Self {
        let folder = format!("/sys/bus/pci/devices/{address}");
        self.file(&format!("{folder}/class"), format!("{class:#08x}\n"));
        self.file(&format!("{folder}/vendor"), format!("{vendor:#06x}\n"));
        self.file(&format!("{folder}/device"), format!("{device:#06x}\n"))
    }

    pub fn gpu(&self, address: &str, ids: (u16, u16), driver: &str) -> &Self {
        let link = format!("/sys/bus/pci/devices/{address}/driver");
        self.pci(address, 0x03_0000, ids)
            .link(&link, &format!("/sys/bus/pci/drivers/{driver}"))
    }

    /// Makes a device node that everyone may open.
    pub fn node(&self, path: &str) -> &Self {
        self.file(path, "");
        fs::set_permissions(self.files.path(path), Permissions::from_mode(0o666)).unwrap();
        self
    }

    /// Makes the render node of a GPU that is part of the main chip.
    pub fn board_gpu(&self, name: &str, kernel_driver: &str) -> &Self {
        let link = format!("/sys/class/drm/{name}/device/driver");
        self.link(&link, &format!("/sys/bus/platform/drivers/{kernel_driver}"));
        self.node(&format!("/dev/dri/{name}"))
    }

    pub fn render_node(&self, name: &str, address: &str) -> &Self {
        let device = format!("/sys/class/drm/{name}/device");
        self.node(&format!("/dev/dri/{name}"))
            .link(&device, &format!("/sys/bus/pci/devices/{address}"))
    }

    /// Keeps a node for the group `render`, and from its owner.
    pub fn restrict(&self, path: &str) -> &Self {
        let place = self.files.path(path);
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
        self.files
            .variables
            .insert(name.to_owned(), value.to_owned());
        self
    }

    /// As a user other than root sees it. On Linux a thread can give up root by itself.
    pub fn describe(&self, snapshot: &Snapshot) -> Host {
        let describe = || {
            if geteuid().is_root() {
                rustix::thread::set_thread_uid(Uid::from_raw(NOBODY)).unwrap();
            }
            gather_from(&self.files, snapshot)
        };
        std::thread::scope(|scope| scope.spawn(describe).join().unwrap())
    }
}
