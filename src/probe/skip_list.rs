//! The calls that a replacement worker leaves out, because earlier workers died or hung in them.

use serde::{Deserialize, Serialize};

use super::step::{Place, Step};

/// A call that went wrong in this many places is not made anywhere else on the same driver.
const FAULTS_PER_CALL: usize = 2;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct SkipList {
    /// The steps in which an earlier worker died, timed out or is still waiting.
    pub troubled_steps: Vec<Step>,
    /// The devices on which an earlier worker finished the slow work that needs a context.
    pub finished_devices: Vec<FinishedDevice>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FinishedDevice {
    pub place: Place,
    /// How many devices its platform had. In a list of another length, the place is another device.
    pub among: usize,
}

/// What a worker does about one step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StepChoice {
    Make,
    /// An earlier worker accounts for this very step.
    Omit,
    /// The same call went wrong on other devices. The step is reported as skipped.
    Skip,
}

impl SkipList {
    /// Whether an earlier worker died or hung in the task on one device, which is then over.
    pub fn has_failed_device_task(&self) -> bool {
        let mut steps = self.troubled_steps.iter();
        steps.any(|step| step.purpose.is_device_task())
    }

    pub fn choose(&self, step: Step) -> StepChoice {
        if self.troubled_steps.contains(&step) {
            return StepChoice::Omit;
        }
        let same_calls = self
            .troubled_steps
            .iter()
            .filter(|other| other.is_same_call(step));
        if same_calls.count() >= FAULTS_PER_CALL {
            StepChoice::Skip
        } else {
            StepChoice::Make
        }
    }
}
