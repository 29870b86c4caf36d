//! The chart of one device's bandwidth by the size of the data. Each cache shows as a step.

use crate::explorer::draw::canvas::Canvas;
use crate::explorer::outline::speed::{spell_bandwidth, spell_size};
use crate::explorer::theme::Theme;
use crate::snapshot::BandwidthAtSize;

const PLOT_LINES: usize = 7;
/// The plot, and the sizes below it.
pub const LINES: usize = PLOT_LINES + 1;
/// A figure such as `28.4 TB/s`, a space and the axis.
const AXIS_WIDTH: usize = 11;
const WIDEST_STEP: usize = 9;

/// Draws it in the whole of the canvas.
pub fn draw(canvas: &mut Canvas, points: &[BandwidthAtSize], theme: Theme) {
    let highest = points
        .iter()
        .map(|point| point.bytes_per_second)
        .fold(0.0, f64::max);
    if highest <= 0.0 {
        return;
    }
    for y in 0..PLOT_LINES {
        canvas.write(AXIS_WIDTH - 1, y, "│", Theme::FAINT);
    }
    for (y, share) in [(0, 1.0), (PLOT_LINES / 2, 0.5)] {
        let label = format!(
            "{:>width$} ┤",
            spell_bandwidth(highest * share),
            width = AXIS_WIDTH - 2
        );
        canvas.write(0, y, &label, Theme::FAINT);
    }

    let step = (canvas.width().saturating_sub(AXIS_WIDTH) / points.len()).clamp(1, WIDEST_STEP);
    let column_width = (step - 1).max(1);
    let mut end_of_labels = 0;
    for (position, point) in points.iter().enumerate() {
        let x = AXIS_WIDTH + position * step;
        let area = canvas.rect(x, 0, column_width, PLOT_LINES);
        canvas
            .at(area)
            .column(point.bytes_per_second / highest, PLOT_LINES, theme.accent());
        let label = spell_size(point.bytes);
        if x > end_of_labels && x + label.len() <= canvas.width() {
            end_of_labels = canvas.write(x, PLOT_LINES, &label, Theme::FAINT);
        }
    }
}
