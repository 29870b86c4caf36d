//! How fast a device really was, when clexplore ran its own kernels on it.

use serde::{Deserialize, Serialize};

use super::{Failure, FailureKind};

/// What came of measuring one device.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Measurement {
    pub status: MeasurementStatus,
    /// Why the status is not `ok`, or why a figure is missing although it is.
    #[serde(default)]
    pub detail: String,
    /// Whether something else was using the device, if that could be told.
    #[serde(default)]
    pub busy: Option<bool>,
    #[serde(default)]
    pub values: Figures,
    /// How fast ever larger amounts of data were read. Each cache shows as a step.
    #[serde(default)]
    pub bandwidth_by_size: Vec<BandwidthAtSize>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum MeasurementStatus {
    /// More figures are to come. Only a report of progress has this status.
    #[default]
    Running,
    Ok,
    /// The driver refused a call, or a kernel gave a wrong result.
    Failed,
    Crashed,
    TimedOut,
    /// The device cannot build the kernels.
    Unsupported,
    /// A name from a later release.
    #[serde(other)]
    Unknown,
}

/// Speeds are in operations or bytes a second, and the latency is in seconds.
/// A figure that was not measured, or whose result was not checked, is null.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Figures {
    fp32_speed: Option<f64>,
    fp64_speed: Option<f64>,
    fp16_speed: Option<f64>,
    int32_speed: Option<f64>,
    memory_bandwidth: Option<f64>,
    upload_speed: Option<f64>,
    download_speed: Option<f64>,
    launch_latency: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct BandwidthAtSize {
    pub bytes: u64,
    pub bytes_per_second: f64,
}

/// One thing that is measured.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Figure {
    Fp32Speed,
    Fp64Speed,
    Fp16Speed,
    Int32Speed,
    MemoryBandwidth,
    UploadSpeed,
    DownloadSpeed,
    LaunchLatency,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FigureUnit {
    FloatOperationsPerSecond,
    IntegerOperationsPerSecond,
    BytesPerSecond,
    Seconds,
}

impl Measurement {
    /// A measurement that gave no figure.
    pub fn without_figures(status: MeasurementStatus, detail: impl Into<String>) -> Self {
        Self {
            status,
            detail: detail.into(),
            ..Self::default()
        }
    }

    /// `activity` continues the word "while".
    pub fn from_failure(failure: &Failure, activity: &str) -> Self {
        let status = match failure.kind {
            FailureKind::Crashed | FailureKind::Exited => MeasurementStatus::Crashed,
            FailureKind::TimedOut | FailureKind::TooSlow => MeasurementStatus::TimedOut,
            _ => MeasurementStatus::Failed,
        };
        Self::without_figures(status, format!("{} while {activity}", failure.detail))
    }

    pub fn figure(&self, figure: Figure) -> Option<f64> {
        let mut values = self.values;
        *values.place_of(figure)
    }

    pub fn set_figure(&mut self, figure: Figure, value: f64) {
        *self.values.place_of(figure) = Some(value);
    }
}

impl MeasurementStatus {
    pub fn words(self) -> &'static str {
        match self {
            Self::Running => "measuring",
            Self::Ok => "ok",
            Self::Failed => "failed",
            Self::Crashed => "crashed",
            Self::TimedOut => "timed out",
            Self::Unsupported => "unsupported",
            Self::Unknown => "unknown",
        }
    }
}

impl Figures {
    fn place_of(&mut self, figure: Figure) -> &mut Option<f64> {
        match figure {
            Figure::Fp32Speed => &mut self.fp32_speed,
            Figure::Fp64Speed => &mut self.fp64_speed,
            Figure::Fp16Speed => &mut self.fp16_speed,
            Figure::Int32Speed => &mut self.int32_speed,
            Figure::MemoryBandwidth => &mut self.memory_bandwidth,
            Figure::UploadSpeed => &mut self.upload_speed,
            Figure::DownloadSpeed => &mut self.download_speed,
            Figure::LaunchLatency => &mut self.launch_latency,
        }
    }
}

impl Figure {
    /// In the order in which they are measured and shown.
    pub const ALL: [Self; 8] = [
        Self::Fp32Speed,
        Self::Fp64Speed,
        Self::Fp16Speed,
        Self::Int32Speed,
        Self::MemoryBandwidth,
        Self::UploadSpeed,
        Self::DownloadSpeed,
        Self::LaunchLatency,
    ];

    /// What a user types to name it.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Fp32Speed => "fp32-speed",
            Self::Fp64Speed => "fp64-speed",
            Self::Fp16Speed => "fp16-speed",
            Self::Int32Speed => "int32-speed",
            Self::MemoryBandwidth => "memory-bandwidth",
            Self::UploadSpeed => "upload-speed",
            Self::DownloadSpeed => "download-speed",
            Self::LaunchLatency => "launch-latency",
        }
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Fp32Speed => "Single precision",
            Self::Fp64Speed => "Double precision",
            Self::Fp16Speed => "Half precision",
            Self::Int32Speed => "32-bit integers",
            Self::MemoryBandwidth => "Memory bandwidth",
            Self::UploadSpeed => "Upload",
            Self::DownloadSpeed => "Download",
            Self::LaunchLatency => "Launch latency",
        }
    }

    pub fn unit(self) -> FigureUnit {
        match self {
            Self::Fp32Speed | Self::Fp64Speed | Self::Fp16Speed => {
                FigureUnit::FloatOperationsPerSecond
            }
            Self::Int32Speed => FigureUnit::IntegerOperationsPerSecond,
            Self::MemoryBandwidth | Self::UploadSpeed | Self::DownloadSpeed => {
                FigureUnit::BytesPerSecond
            }
            Self::LaunchLatency => FigureUnit::Seconds,
        }
    }
}

impl FigureUnit {
    /// To three digits, such as `65.2 TFLOPS`, `4.34 TB/s` or `9.10 µs`.
    pub fn spell(self, value: f64) -> String {
        const LARGE: &[&str] = &["", "k", "M", "G", "T", "P"];
        let (mut number, prefixes, unit) = match self {
            Self::FloatOperationsPerSecond => (value, LARGE, "FLOPS"),
            Self::IntegerOperationsPerSecond => (value, LARGE, "OPS"),
            Self::BytesPerSecond => (value, LARGE, "B/s"),
            Self::Seconds => (value * 1e9, &["n", "µ", "m", ""][..], "s"),
        };
        // Each limit is the number that would be rounded up to one more digit.
        let mut prefix = 0;
        while number >= 999.5 && prefix + 1 < prefixes.len() {
            number /= 1000.0;
            prefix += 1;
        }
        let decimals = match number {
            ..9.995 => 2,
            ..99.95 => 1,
            _ => 0,
        };
        format!("{number:.decimals$} {}{unit}", prefixes[prefix])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn figures_are_spelled_to_three_digits() {
        for (figure, value, words) in [
            (Figure::Fp32Speed, 6.524e13, "65.2 TFLOPS"),
            (Figure::Fp32Speed, 999.7e9, "1.00 TFLOPS"),
            (Figure::Int32Speed, 99.96e6, "100 MOPS"),
            (Figure::MemoryBandwidth, 4.341e12, "4.34 TB/s"),
            (Figure::LaunchLatency, 9.1e-6, "9.10 µs"),
            (Figure::LaunchLatency, 0.25, "250 ms"),
        ] {
            assert_eq!(figure.unit().spell(value), words);
        }
    }

    #[test]
    fn each_figure_is_saved_under_its_name() {
        for figure in Figure::ALL {
            let mut measurement = Measurement::default();
            measurement.set_figure(figure, 2.5);
            let saved = serde_json::to_value(&measurement).unwrap();
            assert_eq!(saved["values"][figure.name().replace('-', "_")], 2.5);
            assert_eq!(measurement.figure(figure), Some(2.5));
        }
    }
}
