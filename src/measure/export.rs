//! Measurements as JSON and as CSV, with exact values.

use serde::Serialize;

use super::remarks::{Remark, remarks};
use crate::document::csv::{encode, inert};
use crate::document::machine;
use crate::snapshot::peak::fp32_peak;
use crate::snapshot::{DeviceAt, Figure, Measurement, Sensors};

#[derive(Serialize)]
pub struct Measurements<'a> {
    measurements: Vec<Entry<'a>>,
}

#[derive(Serialize)]
struct Entry<'a> {
    platform: usize,
    device: usize,
    name: &'a str,
    #[serde(flatten)]
    measurement: &'a Measurement,
    /// An estimate.
    fp32_peak: Option<f64>,
    sensors: Option<&'a Sensors>,
    remarks: Vec<Remark>,
}

impl<'a> Measurements<'a> {
    pub fn of(measured: &[(DeviceAt<'a>, &'a Measurement)]) -> Self {
        let entry = |&(at, measurement): &(DeviceAt<'a>, _)| Entry {
            platform: at.platform.index,
            device: at.device.index,
            name: machine::name(at.device),
            measurement,
            fp32_peak: fp32_peak(at),
            sensors: at.device.sensors.as_ref(),
            remarks: remarks(at),
        };
        Self {
            measurements: measured.iter().map(entry).collect(),
        }
    }

    /// A row for each device.
    pub fn csv(&self) -> csv::Result<Vec<u8>> {
        let mut header = ["platform", "device", "name", "status", "busy"]
            .map(String::from)
            .to_vec();
        header.extend(Figure::ALL.map(|figure| figure.name().replace('-', "_")));
        header.extend(["fp32_peak", "detail", "remarks"].map(String::from));
        encode(std::iter::once(header).chain(self.measurements.iter().map(Entry::record)))
    }
}

impl Entry<'_> {
    fn record(&self) -> Vec<String> {
        let measurement = self.measurement;
        let mut record = vec![
            self.platform.to_string(),
            self.device.to_string(),
            inert(self.name),
            measurement.status.words().replace(' ', "_"),
            cell(measurement.busy),
        ];
        record.extend(Figure::ALL.map(|figure| cell(measurement.figure(figure))));
        let remarks: Vec<_> = self
            .remarks
            .iter()
            .map(|remark| remark.text.as_str())
            .collect();
        record.extend([
            cell(self.fp32_peak),
            inert(&measurement.detail),
            inert(&remarks.join(" ")),
        ]);
        record
    }
}

/// What is not known is left empty.
fn cell(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}
