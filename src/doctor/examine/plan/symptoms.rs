//! What is wrong on a machine, as far as it decides which trials to make.

use crate::doctor::gpus::MissingGpus;
use crate::snapshot::{
    DeviceAt, DeviceSummary, Driver, FailureKind, Fault, Host, Loader, NodeKind, Runtime, Snapshot,
    Stage, Vendor,
};

pub struct Symptoms<'a> {
    pub snapshot: &'a Snapshot,
    pub host: &'a Host,
    pub loader: &'a Loader,
    pub missing: Vec<MissingGpus<'a>>,
}

impl<'a> Symptoms<'a> {
    pub fn of(snapshot: &'a Snapshot, host: &'a Host) -> Option<Self> {
        Some(Self {
            snapshot,
            host,
            loader: snapshot.loader.as_ref()?,
            missing: MissingGpus::find(snapshot, host),
        })
    }

    pub fn devices_of(&self, driver: &Driver) -> Vec<DeviceSummary> {
        let devices = self.snapshot.devices_from(&driver.library);
        devices.map(DeviceSummary::from).collect()
    }

    /// Whether a GPU is missing that this driver could list.
    pub fn lacks_gpu_for(&self, runtime: Runtime) -> bool {
        let mut missing = self.missing.iter();
        missing.any(|gpus| gpus.could_be_listed_by(runtime))
    }

    /// Whether a driver lists nothing, although for all that is known it has something to list.
    pub fn is_oddly_idle(&self, driver: &Driver) -> bool {
        if !self.devices_of(driver).is_empty() {
            return false;
        }
        match driver.runtime() {
            Some(runtime) if runtime.is_mesa() || runtime.vendor().is_some() => {
                let bus_says_nothing = self.host.gpus.is_none() || self.host.wsl.is_some();
                self.lacks_gpu_for(runtime) || (bus_says_nothing && !self.lists_gpu())
            }
            _ => true,
        }
    }

    /// Whether a driver fails in any way, or keeps its devices to itself.
    pub fn is_in_trouble(&self, driver: &Driver) -> bool {
        driver.failed() || self.fails_late(driver) || self.is_oddly_idle(driver)
    }

    /// Whether a driver fails at a stage that only a trial in full comes to.
    pub fn fails_late(&self, driver: &Driver) -> bool {
        let mut devices = self.snapshot.devices_from(&driver.library);
        devices.any(fails_self_test) || driver.faults.iter().any(is_late)
    }

    pub fn anything_fails_late(&self) -> bool {
        let mut drivers = self.snapshot.drivers.iter();
        self.snapshot.joint_fault.iter().any(is_late)
            || drivers.any(|driver| self.fails_late(driver))
    }

    pub fn anything_is_wrong(&self) -> bool {
        let mut drivers = self.snapshot.drivers.iter();
        self.snapshot.joint_fault.is_some()
            || !self.snapshot.has_devices()
            || drivers.any(|driver| self.is_in_trouble(driver))
    }

    /// Whether another loader or another folder could bring out a GPU.
    pub fn gpu_may_be_hidden(&self) -> bool {
        let has_a_driver = |gpus: &MissingGpus| {
            let runtime = gpus.own_runtime();
            runtime.is_some_and(|runtime| self.host.libraries_of(runtime).next().is_some())
        };
        let mut wholly_missing = self.missing.iter().filter(|gpus| !gpus.others_are_listed);
        !self.lists_gpu() || wholly_missing.any(has_a_driver)
    }

    /// Whether a GPU is listed, nothing fails, and no maker's GPUs are missing altogether.
    pub fn gpus_are_in_order(&self) -> bool {
        let is_none_lost = self.missing.iter().all(|gpus| gpus.others_are_listed);
        self.lists_gpu() && is_none_lost && !self.anything_is_wrong()
    }

    /// How many GPUs of a maker a driver could list at most, or 0 if that is not known.
    pub fn most_gpus_in_reach(&self, vendor: Vendor) -> usize {
        // A container sees the whole bus, and is given the nodes of only some of NVIDIA's GPUs.
        let nodes = self.host.nodes.iter();
        let nvidia_nodes = nodes
            .filter(|node| node.kind() == Some(NodeKind::NvidiaGpu))
            .count();
        if vendor == Vendor::Nvidia && nvidia_nodes > 0 {
            nvidia_nodes
        } else {
            self.host.gpus_of(vendor).count()
        }
    }

    fn lists_gpu(&self) -> bool {
        let mut devices = self.snapshot.devices();
        devices.any(|at| DeviceSummary::from(at).gpu)
    }

    /// Whether a trial with all drivers would wait for a call that has hung already.
    pub fn anything_hangs_early(&self) -> bool {
        self.snapshot.joint_fault.iter().any(is_early_hang)
            || self.snapshot.drivers.iter().any(hangs_early)
    }

    /// Whether a hang may have a cause that the drivers share, since no single one is to blame.
    pub fn hang_is_shared(&self) -> bool {
        let hanging = self
            .snapshot
            .drivers
            .iter()
            .filter(|driver| hangs_early(driver));
        self.anything_hangs_early() && hanging.count() != 1
    }
}

pub fn hangs_early(driver: &Driver) -> bool {
    driver.faults.iter().any(is_early_hang)
}

pub fn is_hang(fault: &Fault) -> bool {
    matches!(
        fault.failure.kind,
        FailureKind::TimedOut | FailureKind::TooSlow
    )
}

fn is_early_hang(fault: &Fault) -> bool {
    is_hang(fault) && !is_late(fault)
}

fn is_late(fault: &Fault) -> bool {
    fault.call.stage > Stage::Query
}

fn fails_self_test(at: DeviceAt) -> bool {
    let self_test = at.device.self_test.as_ref();
    self_test.is_some_and(|test| test.failure.is_some())
}
