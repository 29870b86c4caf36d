//! A made-up tree, together with what drivers would answer on it.

use serde_json::{Value as Json, json};

use crate::analysis::doctor::{Finding, Severity, diagnose};
use crate::analysis::redact::redact;
use crate::model::{DeviceSummary, Driver, DriverStatus, Snapshot, Trial, TrialKind};
use crate::probe::host::tree::Tree;

pub const SLOT: &str = "0000:01:00.0";
pub const H200: (u16, u16) = (0x10de, 0x2335);
pub const NAVI: (u16, u16) = (0x1002, 0x744c);
pub const POLARIS: (u16, u16) = (0x1002, 0x67df);
pub const ARC: (u16, u16) = (0x8086, 0x56a0);
pub const COFFEE_LAKE: (u16, u16) = (0x8086, 0x3e9b);

pub struct Rig {
    pub tree: Tree,
    pub snapshot: Snapshot,
    /// The GPU that [`Self::lose_gpu`] took away.
    lost: Vec<DeviceSummary>,
}

impl Rig {
    /// Debian with PoCL, and no GPU.
    pub fn plain() -> Self {
        let tree = Tree::empty();
        tree.file("/etc/os-release", "PRETTY_NAME=\"Debian 13\"\nID=debian\n")
            .pci("0000:00:00.0", 0x06_0000, (0x8086, 1));
        tree.library("/usr/lib/libOpenCL.so.1")
            .link("/usr/lib/libOpenCL.so", "/usr/lib/libOpenCL.so.1");
        let loader = json!({"path": "/usr/lib/libOpenCL.so.1", "family": "ocl_icd", "vendors_folder": "/etc/OpenCL/vendors"});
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

    fn checked(self) -> Self {
        assert_eq!(self.findings(), []);
        self
    }

    pub fn nvidia_module(&self, version: &str) {
        let banner = format!(
            "NVRM version: NVIDIA UNIX Open Kernel Module for x86_64  {version}  Release Build\nGCC version: 12.2.0\n"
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
        let (registration, path) = (
            format!("/etc/OpenCL/vendors/{index}.icd"),
            format!("/usr/lib/{library}"),
        );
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
        let platform = json!({"index": index, "driver": index, "attributes": {"CL_PLATFORM_NAME": library}, "devices": [device]});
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
        let planned =
            crate::probe::planned_trials(&self.snapshot, &self.tree.describe(&self.snapshot));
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
            Trial { devices, ..trial }
        };
        self.snapshot.trials = planned.into_iter().map(outcome).collect();
        self
    }

    pub fn findings(&self) -> Vec<Finding> {
        let snapshot = Snapshot {
            host: Some(self.tree.describe(&self.snapshot)),
            ..self.snapshot.clone()
        };
        let findings = diagnose(&snapshot, &[]).unwrap().findings;
        assert_eq!(
            diagnose(&redact(&snapshot), &[]).unwrap().findings,
            findings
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
        assert_eq!(
            Vec::from_iter(findings.iter().map(|it| (it.severity, it.code.name()))),
            [(severity, code)]
        );
        findings[0]
            .fix
            .iter()
            .flat_map(|step| step.commands.clone())
            .collect()
    }
}
