//! Times work on the device, checks its result, and repeats it until it gets no faster.
//!
//! All times are the wall clock's, because the times in some drivers' events are made up.

use std::time::{Duration, Instant};

use crate::probe::step::Step;
use crate::probe::worker::channel::Channel;
use crate::probe::worker::ffi::SpeedKernels;
use crate::snapshot::{Failure, FailureKind};

/// A trial does at most this many times the work of the one before, in case that one's time misled.
const MOST_GROWTH: f64 = 16.0;
/// A rate must beat the best by this factor to count as a gain.
const GAIN: f64 = 1.005;
/// A trial lasts this many round trips to the device, so that they hardly count.
const ROUND_TRIPS_PER_TRIAL: u32 = 20;
/// A desktop stutters during a launch, and some systems reset a GPU that is busy for half a second.
const LONGEST_TRIAL: Duration = Duration::from_millis(20);

/// How hard to try for a figure.
#[derive(Clone, Copy)]
pub struct Effort {
    /// How long one trial should take.
    pub trial: Duration,
    /// How many trials in a row may bring no gain.
    pub patience: u32,
    /// No trial starts after this time.
    pub limit: Duration,
}

/// Work whose result was right, in any unit, and the time that it took.
#[derive(Clone, Copy)]
pub struct Trial {
    pub work: f64,
    pub time: Duration,
}

/// The device, ready to be measured.
pub struct Bench<'a> {
    pub kernels: &'a SpeedKernels<'a>,
    channel: &'a Channel,
    step: Step,
    /// What the device's running total must be.
    total: u32,
    /// How long a launch takes that does nothing. It is zero until that has been measured.
    round_trip: Duration,
}

impl Trial {
    pub fn rate(self) -> f64 {
        self.work / self.time.as_secs_f64().max(1e-9)
    }
}

impl<'a> Bench<'a> {
    /// `step` is announced before each piece of work.
    pub fn new(kernels: &'a SpeedKernels, channel: &'a Channel, step: Step) -> Self {
        Self {
            kernels,
            channel,
            step,
            total: 0,
            round_trip: Duration::ZERO,
        }
    }

    /// Tells the supervisor that the driver is being called.
    pub fn announced<T>(&self, calls: impl FnOnce() -> T) -> T {
        self.channel.make(self.step, calls)
    }

    /// Times what `enqueue` starts, which must add `sum` to the running total.
    pub fn time(
        &mut self,
        sum: u32,
        enqueue: impl FnOnce(&SpeedKernels) -> Result<(), Failure>,
    ) -> Result<Duration, Failure> {
        self.checked(sum, |kernels| time_to_finish(kernels, enqueue))
    }

    /// The median time from the launch of a kernel that does next to nothing to its end.
    pub fn measure_round_trip(&mut self, launches: u32) -> Result<Duration, Failure> {
        let mut times = self.checked(launches, |kernels| {
            let launch = |_| time_to_finish(kernels, |kernels| kernels.enqueue_count());
            (0..launches).map(launch).collect::<Result<Vec<_>, _>>()
        })?;
        times.sort();
        self.round_trip = times[times.len() / 2];
        Ok(self.round_trip)
    }

    /// The highest rate of several trials, which thereby warm the device up.
    ///
    /// `trial` is told how much work to do, and does as near to that as it can. The first trial
    /// goes by `expected_rate`, and does the least that is possible if that is zero.
    pub fn best_rate(
        &mut self,
        effort: Effort,
        expected_rate: f64,
        mut trial: impl FnMut(&mut Self, f64) -> Result<Trial, Failure>,
    ) -> Result<f64, Failure> {
        let length = effort.trial.max(self.round_trip * ROUND_TRIPS_PER_TRIAL);
        let seconds = length.min(LONGEST_TRIAL).as_secs_f64();
        let mut last = trial(self, expected_rate * seconds)?;
        let mut best = last.rate();

        // Some drivers compile a kernel at its first launch, so that one is outside the limit.
        let began = Instant::now();
        let mut trials_without_gain = 0;
        while trials_without_gain < effort.patience && began.elapsed() < effort.limit {
            last = trial(self, f64::min(best * seconds, last.work * MOST_GROWTH))?;
            if last.rate() > best * GAIN {
                trials_without_gain = 0;
            } else {
                trials_without_gain += 1;
            }
            best = best.max(last.rate());
        }
        Ok(best)
    }

    fn checked<T>(
        &mut self,
        sum: u32,
        launch: impl FnOnce(&SpeedKernels) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        let before = self.total;
        self.total = before.wrapping_add(sum);
        self.announced(|| {
            let outcome = launch(self.kernels)?;
            let added = self.kernels.read_total()?.wrapping_sub(before);
            if added != sum {
                let detail = format!("a wrong result ({added:#x} in place of {sum:#x})");
                return Err(Failure::new(FailureKind::BadReply, detail));
            }
            Ok(outcome)
        })
    }
}

pub fn time_to_finish(
    kernels: &SpeedKernels,
    enqueue: impl FnOnce(&SpeedKernels) -> Result<(), Failure>,
) -> Result<Duration, Failure> {
    let began = Instant::now();
    enqueue(kernels)?;
    kernels.finish()?;
    Ok(began.elapsed())
}
