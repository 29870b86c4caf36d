//! Which drivers are in trouble, and how far a trial has to go to meet that trouble.

use super::{Facts, kernel_failure};
use crate::snapshot::{Driver, FailureKind, Fault, Runtime, Stage};

impl Facts<'_> {
    /// Whether a GPU is missing that this driver could list.
    pub fn lacks_gpu_for(&self, runtime: Runtime) -> bool {
        let mut losses = self.losses.iter();
        losses.any(|loss| loss.gpus.could_be_listed_by(runtime))
    }

    /// Whether a driver loads and lists nothing, although for all that is known it has something to list.
    pub fn is_oddly_idle(&self, driver: &Driver) -> bool {
        if driver.failed() || self.has_devices(driver) {
            return false;
        }
        match driver.runtime() {
            Some(runtime) if runtime.is_mesa() || runtime.vendor().is_some() => {
                let bus_says_nothing = self.host.gpus.is_none() || self.host.wsl.is_some();
                self.lacks_gpu_for(runtime) || (bus_says_nothing && !self.lists_gpu)
            }
            _ => true,
        }
    }

    /// Whether a driver fails in any way, or keeps its devices to itself.
    pub fn is_in_trouble(&self, driver: &Driver) -> bool {
        let has_failed = driver.failed() && !self.is_for_other_programs(driver);
        has_failed || self.fails_late(driver) || self.is_oddly_idle(driver)
    }

    /// Whether a driver fails at a stage that only a trial in full comes to.
    pub fn fails_late(&self, driver: &Driver) -> bool {
        let mut devices = self.snapshot.devices_from(&driver.library);
        devices.any(|at| kernel_failure(at.device).is_some()) || driver.faults.iter().any(is_late)
    }

    pub fn anything_fails_late(&self) -> bool {
        self.joint_fault.is_some_and(is_late)
            || self.drivers().any(|(_, driver)| self.fails_late(driver))
    }

    pub fn anything_is_wrong(&self) -> bool {
        self.joint_fault.is_some()
            || self.listed.is_empty()
            || self.drivers().any(|(_, driver)| self.is_in_trouble(driver))
    }

    /// Whether a GPU is listed, nothing fails, and no maker's GPUs are missing altogether.
    pub fn gpus_are_in_order(&self) -> bool {
        let is_none_lost = self.losses.iter().all(|loss| loss.gpus.others_are_listed);
        self.lists_gpu && is_none_lost && !self.anything_is_wrong()
    }

    /// Whether a trial with all drivers would wait for a call that has hung already.
    pub fn anything_hangs_early(&self) -> bool {
        self.joint_fault.is_some_and(is_early_hang) || self.snapshot.drivers.iter().any(hangs_early)
    }

    /// Whether one driver alone is to blame for such a hang, so that nothing shared need be tried.
    pub fn one_driver_hangs_early(&self) -> bool {
        let hanging = self.drivers().filter(|(_, driver)| hangs_early(driver));
        hanging.count() == 1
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
