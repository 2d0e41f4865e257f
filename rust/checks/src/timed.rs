//! The kernels that the benchmark times. `peer.cu` has the same ones in C++.

use crate::values::{Affine, Sample};
use cohort::{Block, Collectives, Items, SliceMut, Value, block_index, export_kernel};

/// The size of a block.
pub const THREADS: usize = 256;
/// A thread's items in a reduce or scan.
pub const ITEMS: usize = 4;
/// A thread's items in the copy.
pub const COPY_ITEMS: usize = 16;

/// Feeds a result back so that the map stays invertible.
pub fn feed_map(x: Affine, result: Affine) -> Affine {
    Affine(x.0.wrapping_add(result.0.wrapping_mul(2)), x.1.wrapping_add(result.1))
}

/// The share of a sum that each item gains: little enough for floats to stay finite.
pub const GROWTH: f32 = 1.0 / (512 * THREADS * ITEMS) as f32;

/// A dependent loop in registers: each round feeds its results back into every item.
pub(crate) fn repeat<T: Value, const N: usize>(
    input: &[T],
    output: SliceMut<T>,
    rounds: u32,
    round: impl Fn(Block<THREADS>, Items<T, N>) -> Items<T, N>,
) {
    // SAFETY: all threads make the same calls, and each block stores its own tile.
    let block = unsafe { Block::current() };
    let start = block_index() * THREADS * N;
    let mut x = block.load(&input[start..]);
    for _ in 0..rounds {
        x = round(block, x);
    }
    block.store(output.skip(start), x);
}

/// Sums floats.
pub fn block_sum(input: &[f32], output: SliceMut<f32>, rounds: u32) {
    repeat::<_, ITEMS>(input, output, rounds, |block, x| {
        let total = block.sum(x);
        x.map(|item| item + total * GROWTH)
    });
}
export_kernel!(block_sum(input: &[f32], output: SliceMut<f32>, rounds: u32));

/// Composes maps.
pub fn block_reduce_closure(input: &[Affine], output: SliceMut<Affine>, rounds: u32) {
    repeat::<_, ITEMS>(input, output, rounds, |block, x| {
        let total = block.reduce(x, |first: Affine, later| first.then(later));
        x.map(|item| feed_map(item, total))
    });
}
export_kernel!(block_reduce_closure(input: &[Affine], output: SliceMut<Affine>, rounds: u32));

/// Scans integers.
pub fn block_inclusive_sum(input: &[u32], output: SliceMut<u32>, rounds: u32) {
    repeat::<_, ITEMS>(input, output, rounds, |block, x| {
        let sums = block.inclusive_sum(x);
        Items::new(core::array::from_fn(|i| x[i].wrapping_add(sums[i])))
    });
}
export_kernel!(block_inclusive_sum(input: &[u32], output: SliceMut<u32>, rounds: u32));

/// Loads and stores a tile.
pub fn copy(input: &[f32], output: SliceMut<f32>) {
    // SAFETY: all threads make the same calls, and each block stores its own tile.
    let block = unsafe { Block::<THREADS>::current() };
    let start = block_index() * THREADS * COPY_ITEMS;
    let x: Items<f32, COPY_ITEMS> = block.load(&input[start..]);
    block.store(output.skip(start), x);
}
export_kernel!(copy(input: &[f32], output: SliceMut<f32>));
