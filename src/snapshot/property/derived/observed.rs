//! The properties that come from running a kernel, measuring, reading a sensor or looking at the machine.

use super::{Basis, Derived, row};
use crate::catalog::{Combine, Unit};
use crate::snapshot::peak::fp32_peak;
use crate::snapshot::property::{Answer, Owner};
use crate::snapshot::{
    Failure, FailureKind, Figure, Host, MeasurementStatus, Sensors, Shape, Value,
};

const SPEED_WORDS: &[&str] = &["speed", "fast", "flops", "performance", "benchmark"];

pub static RUNS_A_KERNEL: Derived = row(
    "Runs a kernel",
    "Whether a small test kernel was built, ran and gave the right result.",
    |owner| passed_self_test(owner).into(),
)
.name("works")
.synonyms(&["works", "test", "self-test"])
.basis(Basis::SelfTest);

pub static FP32_SPEED: Derived = speed(
    Figure::Fp32Speed,
    "Single-precision speed",
    "The fastest that this device multiplied and added 32-bit floats, in a burst. The result was checked.",
    |owner| measured(Figure::Fp32Speed, owner),
)
.unit(Unit::Flops);

pub static FP64_SPEED: Derived = speed(
    Figure::Fp64Speed,
    "Double-precision speed",
    "The fastest that this device multiplied and added 64-bit floats, in a burst. The result was checked.",
    |owner| measured(Figure::Fp64Speed, owner),
)
.unit(Unit::Flops);

pub static FP16_SPEED: Derived = speed(
    Figure::Fp16Speed,
    "Half-precision speed",
    "The fastest that this device multiplied and added 16-bit floats, in a burst. The result was checked.",
    |owner| measured(Figure::Fp16Speed, owner),
)
.unit(Unit::Flops);

pub static INT32_SPEED: Derived = speed(
    Figure::Int32Speed,
    "Integer speed",
    "The fastest that this device multiplied and added 32-bit integers, in a burst. The result was checked.",
    |owner| measured(Figure::Int32Speed, owner),
)
.unit(Unit::Operations);

pub static MEMORY_BANDWIDTH: Derived = speed(
    Figure::MemoryBandwidth,
    "Memory bandwidth",
    "How fast a kernel read a buffer that is larger than the caches.",
    |owner| measured(Figure::MemoryBandwidth, owner),
)
.unit(Unit::BytesPerSecond);

pub static UPLOAD_SPEED: Derived = speed(
    Figure::UploadSpeed,
    "Upload speed",
    "How fast data went from the host's memory to the device.",
    |owner| measured(Figure::UploadSpeed, owner),
)
.unit(Unit::BytesPerSecond);

pub static DOWNLOAD_SPEED: Derived = speed(
    Figure::DownloadSpeed,
    "Download speed",
    "How fast data came from the device to the host's memory.",
    |owner| measured(Figure::DownloadSpeed, owner),
)
.unit(Unit::BytesPerSecond);

pub static LAUNCH_LATENCY: Derived = speed(
    Figure::LaunchLatency,
    "Launch latency",
    "How long the host waited for a kernel that does next to nothing.",
    |owner| measured(Figure::LaunchLatency, owner),
)
.value(Shape::Real, Combine::Highest)
.unit(Unit::Seconds);

pub static FP32_PEAK: Derived = row(
    "Estimated peak",
    "An estimate from the compute units, their lanes and the clock, of the most 32-bit float operations a second.",
    |owner| owner.at().and_then(fp32_peak).map(whole_number).into(),
)
.name("fp32-peak")
.synonyms(SPEED_WORDS)
.value(Shape::Number, Combine::Lowest)
.unit(Unit::Flops);

pub static LOAD: Derived = sensor(
    "Load",
    "The share of the time in which the device was working.",
    |owner| read(owner, |now| now.load.map(whole_number)),
)
.synonyms(&["usage", "utilization", "utilisation", "busy"])
.unit(Unit::Percent);

pub static MEMORY_IN_USE: Derived = sensor(
    "Memory in use",
    "How much of the device's memory all programs together had taken.",
    |owner| read(owner, |now| now.memory_in_use.map(Value::Number)),
)
.unit(Unit::Bytes);

pub static TEMPERATURE: Derived = sensor("Temperature", "How hot the chip was.", |owner| {
    read(owner, |now| {
        Some(Value::Signed(now.temperature?.round() as i32))
    })
})
.value(Shape::Signed, Combine::Never)
.unit(Unit::Celsius);

pub static POWER: Derived = sensor("Power", "How much power the card was drawing.", |owner| {
    read(owner, |now| now.power.map(whole_number))
})
.synonyms(&["watts"])
.unit(Unit::Watts);

pub static PCIE_LINK: Derived = sensor(
    "PCIe link",
    "The generation and the lanes of the link to the host. An idle link slows down.",
    |owner| read(owner, |now| Some(Value::Text(now.pcie_link?.to_string()))),
)
.value(Shape::Text, Combine::Never);

pub static USED_BY: Derived = sensor(
    "Used by",
    "The processes that were using the device, the heaviest first.",
    |owner| read(owner, process_names),
)
.synonyms(&["processes"])
.value(Shape::Names, Combine::Never);

pub static TAKEN_AT: Derived = row(
    "Taken at",
    "When the snapshot was taken, in UTC.",
    |owner| {
        let time = owner.machine.and_then(|machine| machine.taken_at.clone());
        time.map(Value::Text).into()
    },
)
.value(Shape::Text, Combine::Never)
.basis(Basis::Machine);

pub static KERNEL_VERSION: Derived = row(
    "Kernel version",
    "The release of the operating system's kernel, whose modules drive the GPUs.",
    |owner| host_fact(owner, |host| &host.kernel),
)
.name("kernel-version")
.value(Shape::Text, Combine::Same)
.basis(Basis::Machine);

pub static NVIDIA_MODULE: Derived = row(
    "NVIDIA module version",
    "The version of NVIDIA's kernel module, which its libraries must match.",
    nvidia_module,
)
.name("nvidia-module-version")
.value(Shape::Text, Combine::Same)
.basis(Basis::Machine);

const fn speed(
    figure: Figure,
    label: &'static str,
    meaning: &'static str,
    work_out: fn(Owner) -> Answer,
) -> Derived {
    row(label, meaning, work_out)
        .name(figure.name())
        .synonyms(SPEED_WORDS)
        .value(Shape::Number, Combine::Lowest)
        .basis(Basis::Measurement)
}

const fn sensor(
    label: &'static str,
    meaning: &'static str,
    work_out: fn(Owner) -> Answer,
) -> Derived {
    row(label, meaning, work_out)
        .value(Shape::Number, Combine::Never)
        .basis(Basis::Sensors)
}

/// No measurement or sensor is exact to less than one of its units.
fn whole_number(number: f64) -> Value {
    Value::Number(number.round() as u64)
}

fn measured(figure: Figure, owner: Owner) -> Answer {
    let arithmetic = match figure {
        Figure::Fp64Speed => Some(&super::FP64),
        Figure::Fp16Speed => Some(&super::FP16),
        _ => None,
    };
    let Some(measurement) = owner.device.and_then(|device| device.measurement.as_ref()) else {
        return Answer::Unknown;
    };
    let failed = |kind| Answer::Failed(Failure::new(kind, &measurement.detail));
    match (measurement.figure(figure), measurement.status) {
        (Some(seconds), _) if figure == Figure::LaunchLatency => {
            Answer::Value(Value::Real(seconds.into()))
        }
        (Some(rate), _) => Answer::Value(whole_number(rate)),
        _ if arithmetic.is_some_and(|row| row.work_out(owner).yes_or_no() == Some(false)) => {
            Answer::NotSupported
        }
        (None, MeasurementStatus::Failed) => failed(FailureKind::Error),
        (None, MeasurementStatus::Crashed) => failed(FailureKind::Crashed),
        (None, MeasurementStatus::TimedOut) => failed(FailureKind::TimedOut),
        (None, _) => Answer::Unknown,
    }
}

fn read(owner: Owner, value_of: fn(&Sensors) -> Option<Value>) -> Answer {
    let sensors = owner.device.and_then(|device| device.sensors.as_ref());
    sensors.and_then(value_of).into()
}

fn process_names(now: &Sensors) -> Option<Value> {
    let names = now.processes.as_ref()?.iter().map(ToString::to_string);
    Some(Value::Names(names.collect()))
}

fn passed_self_test(owner: Owner) -> Option<bool> {
    Some(owner.device?.self_test.as_ref()?.failure.is_none())
}

fn host_fact(owner: Owner, fact: fn(&Host) -> &Option<String>) -> Answer {
    let host = owner.machine.and_then(|machine| machine.host.as_ref());
    let text = host.and_then(|host| fact(host).clone());
    text.map(Value::Text).into()
}

/// A sandbox can hide a module that is loaded, so there its absence proves nothing.
fn nvidia_module(owner: Owner) -> Answer {
    let host = owner.machine.and_then(|machine| machine.host.as_ref());
    let would_be_seen = host.is_some_and(|host| host.os == "linux" && host.sandbox.is_none());
    match host_fact(owner, |host| &host.nvidia_module) {
        Answer::Unknown if would_be_seen => Answer::NotSupported,
        answer => answer,
    }
}
