//! A made-up tree, together with what drivers would answer on it.

use serde_json::{Value as Json, json};

use crate::doctor::examine::plan;
use crate::doctor::facts::Facts;
use crate::doctor::{Finding, Severity, diagnose, rules};
use crate::probe::host::fake_system::FakeSystem;
use crate::redact::Redactor;
use crate::snapshot::{DeviceSummary, Driver, DriverStatus, Snapshot, Trial, TrialKind};

pub const SLOT: &str = "0000:01:00.0";
pub const H200: (u16, u16) = (0x10de, 0x2335);
pub const NAVI: (u16, u16) = (0x1002, 0x744c);
pub const POLARIS: (u16, u16) = (0x1002, 0x67df);
pub const ARC: (u16, u16) = (0x8086, 0x56a0);
pub const COFFEE_LAKE: (u16, u16) = (0x8086, 0x3e9b);

pub struct Rig {
    pub tree: FakeSystem,
    pub snapshot: Snapshot,
    /// The GPU that [`Self::lose_gpu`] took away.
    lost: Vec<DeviceSummary>,
}

impl Rig {
    /// Debian with PoCL, and no GPU.
    pub fn plain() -> Self {
        let tree = FakeSystem::empty();
        tree.file("/etc/os-release", "PRETTY_NAME=\"Debian 13\"\nID=debian\n")
            .pci("0000:00:00.0", 0x06_0000, (0x8086, 1));
        tree.library("/usr/lib/libOpenCL.so.1")
            .link("/usr/lib/libOpenCL.so", "/usr/lib/libOpenCL.so.1");
        let loader = json!({
            "path": "/usr/lib/libOpenCL.so.1",
            "family": "ocl_icd",
            "vendors_folder": "/etc/OpenCL/vendors",
        });
        let snapshot = serde_json::from_value(json!({"loader": loader, "platforms": []})).unwrap();
        let mut rig = Self {
            tree,
            snapshot,
            lost: Vec::new(),
        };
        rig.driver(
            "libpocl.so.2",
            json!({"CL_DEVICE_NAME": "cpu", "CL_DEVICE_TYPE": ["CL_DEVICE_TYPE_CPU"]}),
        );
        rig
    }

    pub fn nvidia() -> Self {
        let mut rig = Self::plain();
        rig.gpu(SLOT, H200, "nvidia", "libnvidia-opencl.so.1");
        let real = "/usr/lib/libnvidia-opencl.so.580.95.05";
        rig.snapshot.drivers[1].path = Some(real.to_owned());
        rig.tree
            .library(real)
            .link("/usr/lib/libnvidia-opencl.so.1", real)
            .library("/usr/lib/libnvidia-nvvm.so.4");
        rig.tree
            .node("/dev/nvidia0")
            .node("/dev/nvidiactl")
            .node("/dev/nvidia-uvm");
        rig.nvidia_module("580.95.05");
        rig.checked()
    }

    /// NVIDIA's libraries are installed, and no module is bound to the card.
    pub fn nvidia_without_module() -> Self {
        let mut rig = Self::nvidia();
        rig.lose_gpu().tree.remove("/dev").remove("/proc/driver");
        rig.tree
            .remove(&format!("/sys/bus/pci/devices/{SLOT}/driver"));
        rig
    }

    pub fn amd(ids: (u16, u16)) -> Self {
        let mut rig = Self::plain();
        rig.gpu(SLOT, ids, "amdgpu", "libamdocl64.so");
        rig.tree.render_node("renderD128", SLOT).node("/dev/kfd");
        rig.tree.file(
            "/sys/class/kfd/kfd/topology/nodes/0/properties",
            "simd_count 0\ndevice_id 0\n",
        );
        rig.tree.file(
            "/sys/class/kfd/kfd/topology/nodes/1/properties",
            format!("device_id {}\n", ids.1),
        );
        rig.checked()
    }

    pub fn intel(ids: (u16, u16)) -> Self {
        let mut rig = Self::plain();
        rig.gpu(SLOT, ids, "i915", "libigdrcl.so");
        rig.tree.render_node("renderD128", SLOT);
        rig.checked()
    }

    /// An ARM board whose GPU runs on this kernel driver, with no OpenCL driver at all.
    pub fn board(kernel_driver: &str) -> Self {
        let mut rig = Self::plain();
        rig.tree.remove("/sys/bus");
        match kernel_driver {
            "mali" => rig.tree.node("/dev/mali0"),
            _ => rig.tree.board_gpu("renderD128", kernel_driver),
        };
        rig.without_pocl();
        rig
    }

    /// Registers a driver for a board's GPU.
    pub fn board_driver(&mut self, library: &str) -> &mut Self {
        let attributes =
            json!({"CL_DEVICE_NAME": "the GPU", "CL_DEVICE_TYPE": ["CL_DEVICE_TYPE_GPU"]});
        self.driver(library, attributes);
        self
    }

    /// Takes away the CPU's driver, so that a missing GPU leaves no device at all.
    pub fn without_pocl(&mut self) -> &mut Self {
        let pocl = self.snapshot.drivers.remove(0);
        self.tree
            .remove(&pocl.registration)
            .remove("/usr/lib/libpocl.so.2");
        self.snapshot.platforms.remove(0);
        for (index, platform) in self.snapshot.platforms.iter_mut().enumerate() {
            platform.index = index;
            platform.driver = Some(index);
        }
        self
    }

    /// Makes the package database say that this version is installed.
    pub fn package(&mut self, name: &str, version: &str) -> &mut Self {
        let entry = format!("Package: {name}\nStatus: install ok installed\nVersion: {version}\n");
        self.tree.file("/var/lib/dpkg/status", entry);
        self
    }

    /// Registers a driver whose platform has no device.
    pub fn idle_driver(&mut self, library: &str) -> &mut Self {
        self.driver(library, json!({}));
        self.snapshot.platforms.last_mut().unwrap().devices.clear();
        self
    }

    /// Sets what the last driver prints.
    pub fn prints(&mut self, output: &str) -> &mut Self {
        self.snapshot.drivers.last_mut().unwrap().output = output.to_owned();
        self
    }

    /// The advice of the first finding, all steps in one text.
    pub fn advice(&self) -> String {
        let steps = self.findings().remove(0).fix.into_iter();
        steps.map(|step| step.advice + "\n").collect()
    }

    fn checked(self) -> Self {
        assert_eq!(self.findings(), []);
        self
    }

    pub fn nvidia_module(&self, version: &str) {
        let banner = format!(
            "NVRM version: NVIDIA UNIX Open Kernel Module for x86_64  {version}  Release \
             Build\nGCC version: 12.2.0\n"
        );
        self.tree.file("/proc/driver/nvidia/version", banner);
    }

    pub fn gpu(&mut self, address: &str, ids: (u16, u16), kernel_driver: &str, library: &str) {
        self.tree.gpu(address, ids, kernel_driver);
        let attributes = json!({
            "CL_DEVICE_NAME": "the GPU",
            "CL_DEVICE_TYPE": ["CL_DEVICE_TYPE_GPU"],
            "CL_DEVICE_VENDOR_ID": ids.0,
            "CL_DEVICE_PCI_BUS_INFO_KHR": address,
        });
        self.driver(library, attributes);
    }

    fn driver(&mut self, library: &str, attributes: Json) {
        let index = self.snapshot.drivers.len();
        let registration = format!("/etc/OpenCL/vendors/{index}.icd");
        let path = format!("/usr/lib/{library}");
        self.tree
            .file(&registration, format!("{library}\n"))
            .library(&path);
        let driver = Driver::registered(&registration, library.to_owned());
        self.snapshot.drivers.push(Driver {
            status: DriverStatus::Ok,
            path: Some(path),
            ..driver
        });
        let device =
            json!({"index": 0, "attributes": attributes, "self_test": {"stage": "verify_result"}});
        let platform = json!({
            "index": index,
            "driver": index,
            "attributes": {"CL_PLATFORM_NAME": library},
            "devices": [device],
        });
        self.snapshot
            .platforms
            .push(serde_json::from_value(platform).unwrap());
    }

    /// The last driver loads, and gives no platform.
    pub fn lose_gpu(&mut self) -> &mut Self {
        self.lost = self
            .snapshot
            .platforms
            .pop()
            .unwrap()
            .devices()
            .map(DeviceSummary::from)
            .collect();
        self.snapshot.drivers.last_mut().unwrap().status = DriverStatus::NoPlatform;
        self
    }

    /// The loader no longer knows of the last driver.
    pub fn unregister(&mut self) -> &mut Self {
        let driver = self.lose_gpu().snapshot.drivers.pop().unwrap();
        if driver.registration.ends_with(".icd") {
            self.tree.remove(&driver.registration);
        }
        self
    }

    /// Makes the trials that the probe would plan. The GPU comes back in those of one kind, if any.
    pub fn try_all(&mut self, cure: Option<TrialKind>) -> &mut Self {
        self.snapshot.trials.clear();
        let planned = plan::first_round(&Facts::new(&self.with_host(), &[]));
        let outcome = |trial: Trial| {
            let mut devices: Vec<_> = match &trial.library {
                Some(library) => self
                    .snapshot
                    .devices_from(library)
                    .map(DeviceSummary::from)
                    .collect(),
                None => self.snapshot.devices().map(DeviceSummary::from).collect(),
            };
            devices.extend(
                self.lost
                    .iter()
                    .filter(|_| Some(trial.change) == cure)
                    .cloned(),
            );
            let working_drivers = Vec::from_iter(trial.library.clone());
            Trial {
                devices,
                working_drivers,
                ..trial
            }
        };
        let first_probe = Trial::new(TrialKind::NormalExit);
        let trials = [first_probe].into_iter().chain(planned);
        self.snapshot.trials = trials.map(outcome).collect();
        self
    }

    pub fn with_host(&self) -> Snapshot {
        Snapshot {
            host: Some(self.tree.describe(&self.snapshot)),
            ..self.snapshot.clone()
        }
    }

    /// Also asserts that neither redaction nor the order of a stage's rules changes them.
    pub fn findings(&self) -> Vec<Finding> {
        let snapshot = self.with_host();
        let findings = diagnose(&snapshot, &[]).findings;
        assert_eq!(
            diagnose(
                &Redactor::default().redact_snapshot(&snapshot).snapshot,
                &[]
            )
            .findings,
            findings
        );
        let backwards = rules::apply_backwards(&Facts::new(&snapshot, &[]));
        assert_eq!(backwards.len(), findings.len(), "{backwards:#?}");
        assert!(
            backwards.iter().all(|finding| findings.contains(finding)),
            "{backwards:#?}"
        );
        findings
    }

    #[track_caller]
    pub fn assert_quiet(&self) {
        assert_eq!(self.problems(), []);
    }

    fn problems(&self) -> Vec<Finding> {
        self.findings()
            .into_iter()
            .filter(|finding| finding.severity != Severity::Note)
            .collect()
    }

    /// Asserts that there is one finding of this weight or, for an error or a warning, of either. Gives its commands.
    #[track_caller]
    pub fn assert_only(&self, severity: Severity, code: &str) -> Vec<String> {
        let findings = if severity == Severity::Note {
            self.findings()
        } else {
            self.problems()
        };
        let found: Vec<_> = findings
            .iter()
            .map(|finding| (finding.severity, finding.code.name()))
            .collect();
        assert_eq!(found, [(severity, code)], "{findings:#?}");
        findings[0]
            .fix
            .iter()
            .flat_map(|step| step.commands.clone())
            .collect()
    }
}
