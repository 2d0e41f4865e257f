//! The sorting kernels that the benchmark times. `peer.cu` has the same ones in C++.
//!
//! Items are random words. A round stirs its results back in, so the next round's data is as random.

use crate::timed::{THREADS, repeat};
use cohort::export_kernel;
use cohort::prelude::*;
use core::array::from_fn;

/// A thread's items in a sort or histogram.
pub const SORTED_ITEMS: usize = 8;
/// A thread's items in top-k.
pub const SELECTED_ITEMS: usize = 16;

/// One instruction.
pub fn stir(word: u32, result: u32) -> u32 {
    word.wrapping_mul(0x9e37_79b1).wrapping_add(result)
}

/// Floats are spread evenly on both sides of zero.
pub fn key_of(word: u32) -> f32 {
    word as i32 as f32
}

fn stir_each(x: Items<u32, SORTED_ITEMS>, results: Items<u32, SORTED_ITEMS>) -> Items<u32, SORTED_ITEMS> {
    Items::new(from_fn(|i| stir(x[i], results[i])))
}

/// Sorts the words.
pub fn block_sort(input: &[u32], output: SliceMut<u32>, rounds: u32) {
    repeat(input, output, rounds, |block, x| stir_each(x, block.sort(x)));
}
export_kernel!(block_sort(input: &[u32], output: SliceMut<u32>, rounds: u32));

/// Sorts them in less scratch.
pub fn block_small_sort(input: &[u32], output: SliceMut<u32>, rounds: u32) {
    repeat(input, output, rounds, |block, x| stir_each(x, block.small_scratch().sort(x)));
}
export_kernel!(block_small_sort(input: &[u32], output: SliceMut<u32>, rounds: u32));

/// Counts the words' low bytes, and adds to each word the count of its thread's bin.
pub fn block_histogram_sort(input: &[u32], output: SliceMut<u32>, rounds: u32) {
    repeat::<_, SORTED_ITEMS>(input, output, rounds, |block, x| {
        let counts = block.by_sorting().histogram::<THREADS, 1>(x.map(|word| word as u8));
        x.map(|word| word.wrapping_add(counts[0]))
    });
}
export_kernel!(block_histogram_sort(input: &[u32], output: SliceMut<u32>, rounds: u32));

fn block_top_k<const K: usize>(input: &[u32], output: SliceMut<u32>, rounds: u32) {
    repeat::<_, SELECTED_ITEMS>(input, output, rounds, |block, x| {
        let top = block.top_k(x.map(key_of), K);
        let own = K as i32 - (block.rank() * SELECTED_ITEMS) as i32;
        Items::new(from_fn(|i| stir(x[i], if (i as i32) < own { top[i].to_bits() } else { 1 })))
    });
}

/// Finds the 8 greatest floats.
pub fn block_top_8(input: &[u32], output: SliceMut<u32>, rounds: u32) {
    block_top_k::<8>(input, output, rounds);
}
export_kernel!(block_top_8(input: &[u32], output: SliceMut<u32>, rounds: u32));

/// Finds the 50 greatest.
pub fn block_top_50(input: &[u32], output: SliceMut<u32>, rounds: u32) {
    block_top_k::<50>(input, output, rounds);
}
export_kernel!(block_top_50(input: &[u32], output: SliceMut<u32>, rounds: u32));
