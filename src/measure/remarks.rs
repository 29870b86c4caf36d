//! What a reader should know before trusting a device's figures.

use serde::Serialize;

use crate::snapshot::peak::fp32_peak;
use crate::snapshot::{DeviceAt, Figure, Measurement, MeasurementStatus, Sensors};

/// The estimate is rough and a card may be limited by design, so only a large gap is remarked on.
const LEAST_SHARE_OF_PEAK: f64 = 0.5;
const MOST_NAMES: usize = 3;

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Remark {
    pub code: RemarkCode,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum RemarkCode {
    Busy,
    BelowPeak,
    NarrowLink,
}

/// There are none for a device without figures.
pub fn remarks(at: DeviceAt) -> Vec<Remark> {
    let measurement = at.device.measurement.as_ref();
    let Some(measurement) = measurement.filter(|own| own.status == MeasurementStatus::Ok) else {
        return Vec::new();
    };
    let sensors = at.device.sensors.clone().unwrap_or_default();
    let texts = [
        (RemarkCode::Busy, busy(measurement, &sensors)),
        (RemarkCode::BelowPeak, below_peak(at, measurement)),
        (RemarkCode::NarrowLink, narrow_link(&sensors)),
    ];
    let remark = |(code, text): (_, Option<String>)| Some(Remark { code, text: text? });
    texts.into_iter().filter_map(remark).collect()
}

/// The measured speed in single precision, divided by the estimated peak.
pub fn share_of_peak(at: DeviceAt) -> Option<f64> {
    let speed = at.device.measurement.as_ref()?.figure(Figure::Fp32Speed)?;
    Some(speed / fp32_peak(at)?)
}

fn busy(measurement: &Measurement, sensors: &Sensors) -> Option<String> {
    if measurement.busy != Some(true) {
        return None;
    }
    let mut text = "The device was busy".to_owned();
    if let Some(load) = sensors.load {
        text += &format!(", at {load:.0}% load");
    }
    text += ", so these figures may be too low.";

    let mut names = Vec::new();
    for user in sensors.processes.iter().flatten() {
        if !names.contains(&user.to_string()) {
            names.push(user.to_string());
        }
    }
    if !names.is_empty() {
        let more = if names.len() > MOST_NAMES {
            " and others"
        } else {
            ""
        };
        names.truncate(MOST_NAMES);
        text += &format!(" It was in use by {}{more}.", names.join(", "));
    }
    Some(text)
}

fn below_peak(at: DeviceAt, measurement: &Measurement) -> Option<String> {
    let share = share_of_peak(at).filter(|share| *share < LEAST_SHARE_OF_PEAK)?;
    let causes = match measurement.busy {
        Some(true) => "The other work on the device is the likely cause.",
        Some(false) => {
            "Likely causes are a power or clock limit, heat, running on battery, or the driver's compiler."
        }
        None => {
            "Likely causes are another program on the device, a power or clock limit, heat, running on \
             battery, or the driver's compiler."
        }
    };
    let percent = (share * 100.0).floor();
    Some(format!(
        "Single precision reached only {percent}% of its estimated peak. {causes}"
    ))
}

fn narrow_link(sensors: &Sensors) -> Option<String> {
    let (link, best) = (sensors.pcie_link?, sensors.pcie_link_max?);
    (link.lanes < best.lanes).then(|| {
        format!(
            "The PCIe link has {} of the card's {} lanes, which slows uploads and downloads. Likely causes \
             are a slot with fewer lanes or with shared ones, a riser or an external enclosure, or a card \
             that is not fully seated.",
            link.lanes, best.lanes
        )
    })
}
