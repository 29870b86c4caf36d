//! The probe, and then the trials that tell one cause of a missing device from another.
//!
//! On a healthy machine the first probe is all there is. [`plan`] says which trials are worth a
//! process, [`conditions`] makes one, and [`rounds`] puts them in order.

pub(super) mod conditions;
pub(super) mod plan;
pub(super) mod rounds;
mod system_calls;
pub(super) mod trace;

use std::time::Duration;

use self::conditions::Conditions;
use crate::probe::{Extent, ProbeError};
use crate::snapshot::Snapshot;

/// Probes this machine and adds host facts and trials. `status` is told what is going on.
pub fn examine(
    timeout: Duration,
    extent: Extent,
    mut status: impl FnMut(&str),
) -> Result<Snapshot, ProbeError> {
    rounds::examine_under(&Conditions::of_this_process(timeout, extent), &mut status)
}
