//! The timed kernels against the serial loops that the benchmark holds them to.

use checks::rounds::{compose_round, is_close, one_to_two, scan_round, sum_round};
use checks::timed::{self, COPY_ITEMS, ITEMS, THREADS};
use checks::values::{Affine, Random, Sample};
use cohort::SliceMut;

const ROUNDS: u32 = 3;

fn compare<T: Sample>(
    kernel: impl Fn(&[T], SliceMut<T>, u32) + Sync,
    items: usize,
    make: fn(u64) -> T,
    round: fn(&mut [T]),
    agree: fn(&T, &T) -> bool,
) {
    let mut random = Random(1);
    let mut input: Vec<_> = (0..2 * THREADS * items).map(|_| make(random.bits())).collect();
    let mut found = vec![make(0); input.len()];
    let output = SliceMut::new(&mut found);
    cohort::host::launch(2, THREADS, || kernel(&input, output, ROUNDS));
    (0..ROUNDS).for_each(|_| input.chunks_mut(THREADS * items).for_each(round));
    assert!(input.iter().zip(&found).all(|(expected, found)| agree(expected, found)));
}

#[test]
fn timed_kernels_equal_serial_loops() {
    compare(timed::block_sum, ITEMS, one_to_two, sum_round, is_close);
    compare(timed::block_reduce_closure, ITEMS, Affine::from_random, compose_round, Affine::eq);
    compare(timed::block_inclusive_sum, ITEMS, u32::from_random, scan_round, u32::eq);
    compare(|input, output, _| timed::copy(input, output), COPY_ITEMS, one_to_two, |_| {}, f32::eq);
}
