//! Measures one device with our own kernels, and reports each figure as it is known.

mod arithmetic;
mod memory;
mod shape;
mod transfer;
mod trials;

use std::time::Duration;

use self::memory::Room;
pub use self::shape::{PAGE_BYTES, Shape, VectorType};
use self::trials::Bench;
use super::channel::Channel;
use super::ffi::{BuildFailure, DeviceContext, DeviceHandle, SpeedKernels};
use crate::catalog::{Version, query};
use crate::probe::protocol::{MeasureTask, StepResult};
use crate::probe::step::{Purpose, Step};
use crate::snapshot::build_log::first_error_line;
use crate::snapshot::{
    BandwidthAtSize, Device, Failure, Figure, Measurement, MeasurementStatus, Stage,
};

/// The launch latency is the median of as many launches as fit in this time, within these numbers.
const LATENCY_TIME: Duration = Duration::from_millis(10);
const FEWEST_LAUNCHES: u32 = 5;
const MOST_LAUNCHES: u32 = 500;

/// The figures so far, and the way to the supervisor.
struct Results<'a> {
    measurement: Measurement,
    channel: &'a Channel,
    step: Step,
}

/// A failure, and the figure that was being measured.
type Setback = (Failure, Figure);

pub fn measure(task: &MeasureTask, handle: DeviceHandle, device: &Device, channel: &Channel) {
    let step = |stage| Step::new(task.device, stage).with_purpose(Purpose::Measurement);
    let mut results = Results {
        measurement: Measurement::default(),
        channel,
        step: step(Stage::RunKernel),
    };
    if let Some(reason) = why_unsupported(device) {
        return results.replace(Measurement::without_figures(
            MeasurementStatus::Unsupported,
            reason,
        ));
    }
    let Some(context) =
        channel.attempt(step(Stage::CreateContext), || DeviceContext::create(handle))
    else {
        return;
    };
    let shape = Shape::of(device);
    let build = || SpeedKernels::build(&context, &shape).map_err(with_first_error);
    let Some(kernels) = channel.attempt(step(Stage::BuildKernel), build) else {
        return;
    };

    let mut bench = Bench::new(&kernels, channel, results.step);
    let room = Room::on(device, task.free_memory);
    match measure_all(&mut bench, &shape, &room, &mut results) {
        Ok(()) => results.finish(),
        // The earlier figures go too: a device that fails one test is not to be trusted.
        Err((failure, figure)) => {
            let activity = format!("measuring {}", figure.name());
            results.replace(Measurement::from_failure(&failure, &activity));
        }
    }
}

fn why_unsupported(device: &Device) -> Option<&'static str> {
    let says_no = |id| device.number(id) == Some(0);
    if says_no(query!("CL_DEVICE_COMPILER_AVAILABLE")) {
        Some("it has no compiler")
    } else if says_no(query!("CL_DEVICE_AVAILABLE")) {
        Some("its driver says that it is not available")
    } else if device.version() == Some(Version::new(1, 0, 0)) {
        Some("the kernels need OpenCL 1.1")
    } else {
        None
    }
}

/// Adds the compiler's first complaint to the error's name.
fn with_first_error(BuildFailure { mut failure, log }: BuildFailure) -> Failure {
    if let Some(line) = first_error_line(&log).and_then(|position| log.lines().nth(position)) {
        let start: String = line.trim().chars().take(200).collect();
        failure.detail += &format!(" ({start})");
    }
    failure
}

fn measure_all(
    bench: &mut Bench,
    shape: &Shape,
    room: &Room,
    results: &mut Results,
) -> Result<(), Setback> {
    let in_figure = |figure| move |failure| (failure, figure);

    // This first look tells how long a trial has to be.
    let round_trip = bench.measure_round_trip(FEWEST_LAUNCHES);
    let round_trip = round_trip.map_err(in_figure(Figure::LaunchLatency))?;

    for &vector in &shape.types {
        let figure = vector.number.figure;
        let speed = arithmetic::measure(bench, shape, vector).map_err(in_figure(figure))?;
        results.add(figure, speed);
    }

    let sizes = &mut results.measurement.bandwidth_by_size;
    let data = memory::sweep(bench, shape, room, |bytes, rate| {
        sizes.push(BandwidthAtSize {
            bytes,
            bytes_per_second: to_four_digits(rate),
        });
    });
    let data = data.map_err(in_figure(Figure::MemoryBandwidth))?;
    match sizes.last().copied() {
        Some(largest) if room.is_beyond_caches(largest.bytes) => {
            results.add(Figure::MemoryBandwidth, largest.bytes_per_second);
        }
        _ => {
            let reason = "there was no room for more data than a cache may hold, so the memory's bandwidth is unknown";
            results.measurement.detail = reason.to_owned();
        }
    }

    let transfers = transfer::measure(bench, data).map_err(in_figure(Figure::UploadSpeed))?;
    results.add(Figure::UploadSpeed, transfers.upload);
    results.add(Figure::DownloadSpeed, transfers.download);

    let launches = LATENCY_TIME.div_duration_f64(round_trip) as u32;
    let latency = bench.measure_round_trip(launches.clamp(FEWEST_LAUNCHES, MOST_LAUNCHES));
    let latency = latency.map_err(in_figure(Figure::LaunchLatency))?;
    results.add(Figure::LaunchLatency, latency.as_secs_f64());
    Ok(())
}

/// Further digits would be noise.
fn to_four_digits(value: f64) -> f64 {
    format!("{value:.3e}").parse().unwrap_or(value)
}

impl Results<'_> {
    fn add(&mut self, figure: Figure, value: f64) {
        self.measurement.set_figure(figure, to_four_digits(value));
        self.send();
    }

    fn finish(mut self) {
        self.measurement.status = MeasurementStatus::Ok;
        self.send();
    }

    fn replace(mut self, measurement: Measurement) {
        self.measurement = measurement;
        self.send();
    }

    fn send(&self) {
        let result = StepResult::Measurement(Box::new(self.measurement.clone()));
        self.channel.send_result(self.step, result);
    }
}
