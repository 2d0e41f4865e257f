//! What the timed kernels do to one tile, by serial loops.

use crate::timed::{GROWTH, THREADS, feed_map};
use crate::timed_sorts::{SORTED_ITEMS, key_of, stir};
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

/// A round of `block_sort`.
pub fn sort_round(x: &mut [u32]) {
    let mut sorted = x.to_vec();
    sorted.sort_unstable();
    x.iter_mut().zip(sorted).for_each(|(word, key)| *word = stir(*word, key));
}

/// A round of `block_histogram_sort`.
pub fn histogram_round(x: &mut [u32]) {
    let mut counts = [0; THREADS];
    x.iter().for_each(|&word| counts[word as usize % THREADS] += 1);
    x.iter_mut().enumerate().for_each(|(i, word)| *word = word.wrapping_add(counts[i / SORTED_ITEMS]));
}

/// A round of `block_top_k`.
pub fn top_k_round<const K: usize>(x: &mut [u32]) {
    let mut keys: Vec<_> = x.iter().copied().map(key_of).collect();
    keys.sort_unstable_by(|a, b| b.total_cmp(a));
    x.iter_mut().enumerate().for_each(|(i, word)| *word = stir(*word, if i < K { keys[i].to_bits() } else { 1 }));
}
