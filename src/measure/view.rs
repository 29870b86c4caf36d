//! A device's measurement as a document.

use super::remarks::{remarks, share_of_peak};
use crate::document::{Block, Field, Text, Tone, machine};
use crate::snapshot::peak::fp32_peak;
use crate::snapshot::{DeviceAt, Figure, FigureUnit, Measurement, MeasurementStatus};

/// The length of the longest bar, in cells.
const BAR_WIDTH: f64 = 32.0;

pub fn document(at: DeviceAt, measurement: &Measurement) -> Vec<Block> {
    let mut blocks = vec![Block::title(machine::device_title(at))];
    if measurement.status != MeasurementStatus::Ok {
        let outcome = format!("{}: {}", measurement.status.words(), measurement.detail);
        blocks.push(Block::item(Tone::Bad, "✗", outcome));
        return blocks;
    }

    let fields = Figure::ALL.map(|figure| field(at, measurement, figure));
    blocks.push(Block::Fields(fields.into_iter().flatten().collect()));
    if !measurement.detail.is_empty() {
        let text = format!("A figure is missing: {}.", measurement.detail);
        blocks.push(Block::item(Tone::Warning, "!", text));
    }
    for remark in remarks(at) {
        blocks.push(Block::item(Tone::Warning, "!", remark.text));
    }
    if !measurement.bandwidth_by_size.is_empty() {
        blocks.push(Block::heading("Bandwidth by size of the data"));
        blocks.push(chart(measurement));
    }
    blocks
}

fn field(at: DeviceAt, measurement: &Measurement, figure: Figure) -> Option<Field> {
    let mut value = figure.unit().spell(measurement.figure(figure)?);
    if figure == Figure::Fp32Speed
        && let Some((share, peak)) = share_of_peak(at).zip(fp32_peak(at))
    {
        let peak = figure.unit().spell(peak);
        value += &format!(", {:.0}% of its estimated peak of {peak}", share * 100.0);
    }
    Some(Field::new(figure.label(), value))
}

/// Every second size, up to the largest, is enough to show the steps.
fn chart(measurement: &Measurement) -> Block {
    let points = &measurement.bandwidth_by_size;
    let rates = points.iter().map(|point| point.bytes_per_second);
    let highest = rates.fold(f64::MIN_POSITIVE, f64::max);
    let mut rows = Vec::new();
    for point in points.iter().rev().step_by(2).rev() {
        let cells = (point.bytes_per_second / highest * BAR_WIDTH).ceil() as usize;
        rows.push(vec![
            Tone::Plain.of(humansize::format_size(point.bytes, humansize::BINARY)),
            Tone::Plain.of(FigureUnit::BytesPerSecond.spell(point.bytes_per_second)),
            Tone::Faint.of("━".repeat(cells)),
        ]);
    }
    Block::Table(["Size", "Read at", ""].map(Text::from).to_vec(), rows)
}
