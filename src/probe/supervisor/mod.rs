//! Decides which workers to start and to kill, and whom to blame for a fault.
//!
//! The supervisor is a pure state machine. Events and the time go in, and orders come out. It
//! touches no process and reads no clock, so its tests can play any order of events.
//!
//! One worker loads all drivers, as an application does, and calls them side by side. On a healthy
//! machine it is the only one. Otherwise:
//!
//! - If it **dies**, or stalls during start-up, each driver gets a worker of its own. Only a crash
//!   that happens again there is pinned on a driver.
//! - A driver's own worker that **dies** is replaced by one that leaves out the fatal call.
//! - A call that **stalls** is left to wait out the timeout, while a replacement goes on without
//!   it. Hangs are thus waited for side by side, and a call that was only slow loses nothing.
//! - A replacement that **sees less** than an earlier worker did is tried again once the earlier
//!   one is gone, because some drivers admit one process at a time.
//! - A driver whose **slow calls** add up to the timeout is given up, and keeps what it answered.
//!
//! An *owner* is whatever a platform belongs to, which is nearly always one driver. A worker's
//! *rival* is another of our processes that has the same driver loaded.
//!
//! Four small state machines hold all that changes. Each has an enum of states, private fields,
//! and one `on_…` function for each thing that can happen to it:
//!
//! | file | states | of what |
//! | --- | --- | --- |
//! | [`worker`] | `Life` | one process |
//! | [`timing`] | `Pace` | one series of calls in that process |
//! | [`owner`] | `NextWorker` | the work on one driver, over all processes |
//! | [`inquiry`] | `Inquiry` | the search for the cause of a crash with all drivers loaded |
//!
//! [`messages`], [`exits`] and [`deadlines`] decide what an event means, and tell those machines.
//! After each event, [`planning`] reads their states and gives the orders.

mod deadlines;
mod exits;
mod inquiry;
mod messages;
mod outcome;
mod owner;
mod planning;
mod state;
#[cfg(test)]
mod tests;
mod timing;
mod worker;

pub use state::Supervisor;
