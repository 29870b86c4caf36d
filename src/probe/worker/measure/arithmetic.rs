//! Measures how fast a device multiplies and adds. `assets/measure/arithmetic.cl` has the kernel.

use std::time::Duration;

use super::shape::{Shape, VectorType};
use super::trials::{Bench, Effort, Trial};
use crate::snapshot::{Failure, Figure};

const EFFORT: Effort = Effort {
    trial: Duration::from_millis(8),
    patience: 4,
    limit: Duration::from_millis(200),
};
/// The first figure also wakes the device, whose clock can rise for half a second.
const FIRST_EFFORT: Effort = Effort {
    patience: 6,
    limit: Duration::from_millis(600),
    ..EFFORT
};
/// No chain starts above this, and no step takes it further from zero than its end.
const HIGHEST_START: u32 = 64;

/// How much one launch does.
struct Launch {
    groups: u32,
    blocks: u32,
    /// In each block.
    rounds: u32,
}

/// In operations a second. A multiplication and an addition are two.
pub fn measure(bench: &mut Bench, shape: &Shape, vector: VectorType) -> Result<f64, Failure> {
    let kernel = bench.announced(|| bench.kernels.arithmetic_kernel(vector))?;
    let effort = match vector.number.figure {
        Figure::Fp32Speed => FIRST_EFFORT,
        _ => EFFORT,
    };
    // The work is counted in rounds of one group.
    let rate = bench.best_rate(effort, 0.0, |bench, work| {
        let launch = Launch::of(work, shape, vector);
        let time = bench.time(launch.sum(shape, vector), |kernels| {
            kernels.enqueue_arithmetic(&kernel, launch.groups, launch.blocks, launch.rounds)
        })?;
        let work = f64::from(launch.groups) * f64::from(launch.blocks) * f64::from(launch.rounds);
        Ok(Trial { work, time })
    })?;
    let steps = shape.group_size * vector.lanes * shape.chains * shape.pairs_per_round * 2;
    Ok(rate * f64::from(steps) * 2.0)
}

impl Launch {
    /// More work first goes into more groups, and into more rounds once the device is full.
    fn of(work: f64, shape: &Shape, vector: VectorType) -> Self {
        let groups = (work as u32).clamp(1, shape.groups);
        let all_rounds = ((work / f64::from(groups)) as u32).max(1);
        let most_rounds = (vector.number.exact_up_to - HIGHEST_START) / shape.pairs_per_round;
        let blocks = all_rounds.div_ceil(most_rounds);
        Self {
            groups,
            blocks,
            rounds: all_rounds / blocks,
        }
    }

    /// What the kernel must add to the total, which wraps around.
    fn sum(&self, shape: &Shape, vector: VectorType) -> u32 {
        let items = self.groups * shape.group_size;
        let chains = u128::from(shape.chains);
        let lanes = u128::from(vector.lanes);
        let blocks = u128::from(self.blocks);

        // A lane ends at the sum of its item's, block's, chain's and own number, and its pairs of steps.
        let pairs = u128::from(self.rounds) * u128::from(shape.pairs_per_round);
        let of_block =
            chains * lanes * pairs + lanes * sum_below(chains) + chains * sum_below(lanes);
        let of_first_item = blocks * of_block + chains * lanes * sum_of_remainders(self.blocks);
        let of_item_numbers = blocks * chains * lanes * sum_of_remainders(items);
        // The first item counts twice.
        ((u128::from(items) + 1) * of_first_item + of_item_numbers) as u32
    }
}

/// 0 + 1 + 2 and so on, for this many numbers.
pub fn sum_below(count: u128) -> u128 {
    count * count.saturating_sub(1) / 2
}

/// The same for their remainders after division by 16.
fn sum_of_remainders(count: u32) -> u128 {
    u128::from(count / 16) * sum_below(16) + sum_below(u128::from(count % 16))
}
