//! What the timed kernels do to one tile, by serial loops.

use crate::timed::{GROWTH, feed_map};
use crate::values::{Affine, Sample};

/// Whether two floats differ only by the rounding of many rounds.
pub fn is_close(expected: &f32, found: &f32) -> bool {
    (expected - found).abs() <= 5e-5 * expected.abs()
}

/// A float from 1 to 2.
pub fn one_to_two(bits: u64) -> f32 {
    1.0 + (bits >> 40) as f32 / (1 << 24) as f32
}

/// A round of `block_sum`.
pub fn sum_round(x: &mut [f32]) {
    let total = x.iter().copied().map(f64::from).sum::<f64>() as f32;
    x.iter_mut().for_each(|item| *item += total * GROWTH);
}

/// A round of `block_reduce_closure`.
pub fn compose_round(x: &mut [Affine]) {
    let total = x.iter().copied().fold(Affine(1, 0), Affine::then);
    x.iter_mut().for_each(|item| *item = feed_map(*item, total));
}

/// A round of `block_inclusive_sum`.
pub fn scan_round(x: &mut [u32]) {
    let mut through = 0_u32;
    for item in x {
        through = through.wrapping_add(*item);
        *item = item.wrapping_add(through);
    }
}
