//! Takes in what workers do and say.

use std::time::Duration;

use super::state::{FIRST_WORKER, Supervisor};
use super::workers::Duty;
use crate::probe::event::{WorkerEvent, WorkerId};
use crate::probe::protocol::{Message, StepResult};
use crate::probe::step::{Owner, Step};

impl Supervisor {
    pub fn on_event(&mut self, now: Duration, id: WorkerId, event: WorkerEvent) {
        self.now = now;
        match event {
            WorkerEvent::Ended(exit) => self.on_exit(id, exit),
            // What a worker says after we have killed it counts for nothing.
            _ if !self.worker(id).is_running() => {}
            WorkerEvent::Printed(bytes) => self.worker_mut(id).record.add_printed(&bytes),
            WorkerEvent::Broken(reason) => self.on_own_failure(id, reason),
            WorkerEvent::Message(message) => self.on_message(id, message),
        }
        self.plan();
    }

    fn on_message(&mut self, id: WorkerId, message: Message) {
        let is_first = id == FIRST_WORKER;
        match message {
            Message::Begin(step) => self.on_begin(id, step),
            Message::Took(step, time) => self.on_took(id, step, time),
            Message::OwnFailure(reason) => self.on_own_failure(id, reason),
            // This worker runs only to show whether it crashes.
            _ if self.worker(id).assignment(Duty::Confirm).is_some() => {}
            Message::Result(step, result) => self.on_result(id, step, result),
            Message::Loader(loader) if is_first => self.loader = Some(loader),
            Message::Registered(drivers) if is_first => self.registered = drivers,
            Message::Loader(_) | Message::Registered(_) => {}
            Message::Inspected(index, driver) => {
                self.worker_mut(id).record.add_driver(index, driver)
            }
            Message::Platforms(owners) => self.worker_mut(id).record.set_platforms(&owners),
            Message::Started(owners) => self.on_started(id, &owners),
            Message::DeviceFinished(device) => {
                if let Some(owner) = device.place.owner()
                    && self.worker(id).assignment(Duty::Probe(owner)).is_some()
                {
                    self.work_on(owner).finished_devices.push(device);
                }
            }
            Message::OwnerFinished(owner) => self.on_owner_finished(id, owner),
        }
    }

    fn on_begin(&mut self, id: WorkerId, step: Step) {
        let now = self.now;
        let worker = self.worker_mut(id);
        let Some(duty) = worker.duty_of(step) else {
            return;
        };
        let Some(assignment) = worker.assignment_mut(duty) else {
            return;
        };
        let late_step = assignment.stalled_step();
        assignment.timer.begin(now, step);
        assignment.may_be_held_up = false;
        let slow_time = assignment.timer.slow_time;

        let Duty::Probe(owner) = duty else { return };
        let work = self.work_on(owner);
        work.slow_time = work.slow_time.max(slow_time);
        if let Some(late_step) = late_step {
            // The call was only slow. This worker takes over again from those that left it out.
            // If it dies, the next one must not pass over the device that they called finished.
            work.finished_devices
                .retain(|device| device.place != late_step.place);
            for other in &mut self.workers {
                if other.omitted_steps.contains(&late_step) {
                    other.abandon(duty);
                }
            }
        }
    }

    fn on_took(&mut self, id: WorkerId, step: Step, time: Duration) {
        let worker = self.worker_mut(id);
        if let Some(duty) = worker.duty_of(step)
            && let Some(assignment) = worker.assignment_mut(duty)
        {
            assignment.timer.reported_time = time;
        }
    }

    fn on_result(&mut self, id: WorkerId, step: Step, result: StepResult) {
        let worker = self.worker_mut(id);
        let Some(duty) = worker.duty_of(step) else {
            return;
        };
        if let Err(error) = worker.record.add_result(step, result) {
            return self.on_own_failure(id, format!("sent a garbled value ({error})"));
        }
        if let Duty::Probe(owner) = duty {
            let listing = worker.record.listing(owner);
            self.work_on(owner).add_listing(listing);
        }
    }

    fn on_started(&mut self, id: WorkerId, owners: &[Owner]) {
        let worker = self.worker_mut(id);
        worker.is_past_start_up = true;
        if worker.assignment(Duty::StartUp).is_none() {
            return;
        }
        worker.complete(Duty::StartUp);
        for &owner in owners {
            // If start-up was slow, the driver's own worker may have given it up meanwhile.
            if self.work_on(owner).given_up.is_some() {
                self.worker_mut(id).is_abandoned_in_part = true;
            } else {
                let assignment = self.new_assignment(Duty::Probe(owner));
                self.worker_mut(id).assignments.push(assignment);
            }
        }
        self.await_ending(id);
    }

    fn on_owner_finished(&mut self, id: WorkerId, owner: Owner) {
        let duty = Duty::Probe(owner);
        if self.worker(id).assignment(duty).is_none() {
            return;
        }
        self.worker_mut(id).complete(duty);
        if self.sees_too_little(id, owner) {
            self.on_seeing_too_little(id, owner);
        } else {
            self.accept_finished_work(id, owner);
        }
        self.await_ending(id);
    }

    /// Stops waiting for the other workers that are stalled in a call which this one got past.
    fn accept_finished_work(&mut self, id: WorkerId, owner: Owner) {
        let left_out = self.worker(id).omitted_steps.clone();
        let duty = Duty::Probe(owner);
        for other in &mut self.workers {
            let Some(assignment) = other.assignment(duty) else {
                continue;
            };
            let may_add_something = assignment
                .stalled_step()
                .is_some_and(|step| left_out.contains(&step));
            if assignment.timer.is_stalled && !may_add_something {
                other.abandon(duty);
            }
        }
        let work = self.work_on(owner);
        work.finished_without = Some(left_out);
        work.waits_for_rivals = false;
    }

    /// Waits for the end of a worker that has done all its work, if there is a reason to.
    fn await_ending(&mut self, id: WorkerId) {
        let worker = self.worker(id);
        if !worker.assignments.is_empty() || worker.is_abandoned_in_part {
            return;
        }
        // A driver that lists no device often prints why, and only its end shows that we have it all.
        let only_owner = worker.target.only_owner();
        let has_no_device =
            only_owner.is_some_and(|owner| worker.record.listing(owner).devices == 0);
        if has_no_device || worker.ending.unload || worker.ending.idle_until.is_some() {
            let assignment = self.new_assignment(Duty::End);
            self.worker_mut(id).assignments.push(assignment);
        }
    }
}
