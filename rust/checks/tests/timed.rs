//! The timed kernels against the serial loops that the benchmark holds them to.

use checks::rounds::{
    compose_round, histogram_round, is_close, one_to_two, scan_round, sort_round, sum_round, top_k_round,
};
use checks::timed::{self, COPY_ITEMS, ITEMS, THREADS};
use checks::timed_sorts::{self, SELECTED_ITEMS, SORTED_ITEMS};
use checks::values::{Affine, Random, Sample};
use cohort::SliceMut;

fn compare<T: Sample>(
    kernel: impl Fn(&[T], SliceMut<T>, u32) + Sync,
    (blocks, items, rounds): (usize, usize, u32),
    make: fn(u64) -> T,
    round: fn(&mut [T]),
    agree: fn(&T, &T) -> bool,
) {
    let mut random = Random(1);
    let mut input: Vec<_> = (0..blocks * THREADS * items).map(|_| make(random.bits())).collect();
    let mut found = vec![make(0); input.len()];
    let output = SliceMut::new(&mut found);
    cohort::host::launch(blocks, THREADS, || kernel(&input, output, rounds));
    (0..rounds).for_each(|_| input.chunks_mut(THREADS * items).for_each(round));
    assert!(input.iter().zip(&found).all(|(expected, found)| agree(expected, found)));
}

#[test]
fn timed_kernels_equal_serial_loops() {
    compare(timed::block_sum, (2, ITEMS, 3), one_to_two, sum_round, is_close);
    compare(timed::block_reduce_closure, (2, ITEMS, 3), Affine::from_random, compose_round, Affine::eq);
    compare(timed::block_inclusive_sum, (2, ITEMS, 3), u32::from_random, scan_round, u32::eq);
    compare(|input, output, _| timed::copy(input, output), (2, COPY_ITEMS, 1), one_to_two, |_| {}, f32::eq);
}

#[test]
fn timed_sorts_equal_serial_loops() {
    compare(timed_sorts::block_sort, (1, SORTED_ITEMS, 1), u32::from_random, sort_round, u32::eq);
    compare(timed_sorts::block_histogram_sort, (1, SORTED_ITEMS, 2), u32::from_random, histogram_round, u32::eq);
    compare(timed_sorts::block_top_8, (1, SELECTED_ITEMS, 1), u32::from_random, top_k_round::<8>, u32::eq);
    compare(timed_sorts::block_top_50, (1, SELECTED_ITEMS, 1), u32::from_random, top_k_round::<50>, u32::eq);
}
