//! Takes in what workers do and say.

use std::time::Duration;

use super::state::{FIRST_WORKER, Supervisor};
use super::timing::Pace;
use super::worker::{Access, Duty};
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
            _ if self.worker(id).has(Duty::Confirm) => {}
            Message::Result(step, result) => self.on_result(id, step, result),
            Message::Loader(loader) if is_first => self.loader = Some(loader),
            Message::Registered(drivers) if is_first => self.registered = drivers,
            Message::Loader(_) | Message::Registered(_) | Message::Sensors(_) => {}
            Message::Inspected(index, driver) => {
                self.worker_mut(id).record.add_driver(index, driver)
            }
            Message::Platforms(owners) => self.worker_mut(id).record.set_platforms(&owners),
            Message::Started(owners) => self.on_started(id, &owners),
            Message::DeviceFinished(device) => {
                if let Some(owner) = device.place.owner()
                    && self.worker(id).has(Duty::Probe(owner))
                {
                    self.work_on(owner).on_device_finished(device);
                }
            }
            Message::OwnerFinished(owner) => self.on_owner_finished(id, owner),
        }
    }

    fn on_begin(&mut self, id: WorkerId, step: Step) {
        let worker = &mut self.workers[id.0];
        let Some(duty) = worker.duty_of(step) else {
            return;
        };
        let Some(timer) = worker.timer_mut(duty) else {
            return;
        };
        let late_step = timer.stalled_step();
        timer.on_begin(self.now, step);
        let slow_time = timer.slow_time();

        if let Duty::Probe(owner) = duty {
            self.work_on(owner).on_slow_calls(slow_time);
            if let Some(late_step) = late_step {
                self.on_late_answer(owner, late_step);
            }
        }
    }

    /// A stalled call was only slow, so the workers that went on without it are not needed.
    fn on_late_answer(&mut self, owner: Owner, step: Step) {
        self.work_on(owner).on_late_answer(step);
        for worker in &mut self.workers {
            if worker.omitted_steps.contains(&step) {
                worker.on_abandoned(Duty::Probe(owner));
            }
        }
    }

    fn on_took(&mut self, id: WorkerId, step: Step, time: Duration) {
        let worker = self.worker_mut(id);
        if let Some(duty) = worker.duty_of(step)
            && let Some(timer) = worker.timer_mut(duty)
        {
            timer.on_took(time);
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
            self.work_on(owner).on_listing(listing);
        }
    }

    fn on_started(&mut self, id: WorkerId, owners: &[Owner]) {
        let is_for_all_drivers = self.worker(id).has(Duty::StartUp);
        self.worker_mut(id).on_started();
        if !is_for_all_drivers {
            return;
        }
        for &owner in owners {
            self.assign(id, Duty::Probe(owner));
            // If start-up was slow, the driver's own worker may have given it up meanwhile.
            if self.work_on(owner).is_given_up() {
                self.worker_mut(id).on_abandoned(Duty::Probe(owner));
            }
        }
        self.watch_ending(id);
    }

    fn on_owner_finished(&mut self, id: WorkerId, owner: Owner) {
        let worker = self.worker_mut(id);
        if !worker.has(Duty::Probe(owner)) {
            return;
        }
        worker.on_completed(Duty::Probe(owner));
        let access = worker.access();
        let left_out = worker.omitted_steps.clone();
        if self.has_seen_too_little(id, owner) {
            self.work_on(owner).on_seeing_too_little(access);
        } else {
            self.abandon_overtaken_workers(owner, &left_out);
            self.work_on(owner).on_finished(left_out);
        }
        self.watch_ending(id);
    }

    /// Whether the worker may have been refused devices that the owner has.
    fn has_seen_too_little(&self, id: WorkerId, owner: Owner) -> bool {
        let worker = self.worker(id);
        let listing = worker.record.listing(owner);
        // If a later worker has locked out the first, that one will list the devices itself.
        let may_be_locked_out =
            id != FIRST_WORKER && worker.access() == Access::Contested && listing.devices == 0;
        may_be_locked_out || listing < self.work[&owner].best_listing()
    }

    /// Stops waiting for the workers that are stalled in a call which a finished worker has made.
    fn abandon_overtaken_workers(&mut self, owner: Owner, left_out: &[Step]) {
        let duty = Duty::Probe(owner);
        for worker in &mut self.workers {
            let Some(timer) = worker.timer(duty) else {
                continue;
            };
            let may_add_something = timer
                .stalled_step()
                .is_some_and(|step| left_out.contains(&step));
            if timer.pace() != Pace::InTime && !may_add_something {
                worker.on_abandoned(duty);
            }
        }
    }

    fn watch_ending(&mut self, id: WorkerId) {
        if self.worker(id).has_ending_to_watch() {
            self.assign(id, Duty::End);
        }
    }
}
