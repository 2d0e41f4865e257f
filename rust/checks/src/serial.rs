//! What the test kernels must give, by serial loops.

use crate::kernels::{Counts, Moves, Reduces, Scans, SharesScratch, Work};
use crate::values::Sample;
use cohort::Layout;
use std::iter::repeat_n;

/// What a kernel leaves in one item of its output.
#[derive(Clone, Copy)]
pub enum Expected<T> {
    Is(T),
    Untouched,
    Unspecified,
}
use Expected::{Is, Unspecified, Untouched};

pub trait Serial: Work {
    /// The output of a group of `size` threads, of whose items `x` the first `valid` count.
    fn serial(x: &[Self::Item], size: usize, valid: usize) -> Vec<Expected<Self::Item>>;
}

fn total<T: Sample>(items: impl IntoIterator<Item = T>) -> Expected<T> {
    items.into_iter().reduce(T::then).or(T::IDENTITY).map_or(Unspecified, Is)
}

/// Scans the items at `order`, and returns all items and the last running total.
fn scan<T: Sample>(
    x: &[T],
    order: impl Iterator<Item = usize>,
    mut running: Option<T>,
    exclusive: bool,
) -> (Vec<Expected<T>>, Option<T>) {
    let mut results: Vec<_> = x.iter().copied().map(Is).collect();
    for i in order {
        let through = running.map_or(x[i], |before| before.then(x[i]));
        results[i] = Is(if exclusive { running.expect("an exclusive scan has a start") } else { through });
        running = Some(through);
    }
    (results, running)
}

pub fn count(samples: impl Iterator<Item = i64>, bins: usize, counters: usize) -> Vec<u32> {
    let mut counts = vec![0; counters];
    samples.filter(|sample| (0..bins as i64).contains(sample)).for_each(|sample| counts[sample as usize] += 1);
    counts
}

impl<T: Sample, const N: usize, L: Layout> Serial for Reduces<T, N, L> {
    fn serial(x: &[T], size: usize, valid: usize) -> Vec<Expected<T>> {
        let counted = x[..valid].iter().copied();
        let at_root = Is(counted.clone().fold(x[0], T::then));
        repeat_n(total(counted), size).chain([at_root]).chain(x[1..size].iter().copied().map(Is)).collect()
    }
}

impl<T: Sample, const N: usize> Serial for Scans<T, N> {
    fn serial(x: &[T], size: usize, valid: usize) -> Vec<Expected<T>> {
        let (third, so_far) = scan(x, 0..valid, Some(x[0]), true);
        let (fourth, so_far) = scan(x, (0..valid).rev(), so_far, false);
        [
            scan(x, 0..valid, None, false).0,
            scan(x, (0..valid).rev(), Some(x[0]), true).0,
            vec![total(x[..valid].iter().rev().copied()); size],
            third,
            fourth,
            so_far.into_iter().map(Is).collect(),
            vec![Is(x[0]); size - 1],
        ]
        .concat()
    }
}

impl<T: Sample, const N: usize> Serial for Moves<T, N> {
    fn serial(x: &[T], size: usize, valid: usize) -> Vec<Expected<T>> {
        let loaded = |place: usize| Is(if place < valid { x[place] } else { x[0] });
        let mut results = Vec::new();
        for i in 0..N {
            results.extend((0..size).map(|rank| loaded(rank * N + i)));
            results.extend((0..size).map(|rank| loaded(i * size + rank)));
        }
        for _layout in 0..2 {
            results.extend((0..2 * N * size).map(|place| if place < valid { Is(x[place]) } else { Untouched }));
        }
        results
    }
}

impl<const BINS: usize, const K: usize, L: Layout> Serial for Counts<BINS, K, L> {
    fn serial(x: &[i32], size: usize, valid: usize) -> Vec<Expected<i32>> {
        let samples = x[..valid].iter().flat_map(|&sample| [i64::from(sample), i64::from(sample) * 15]);
        count(samples, BINS, K * size).into_iter().map(|count| Is(count as i32)).collect()
    }
}

impl<const BYTES: usize> Serial for SharesScratch<BYTES> {
    fn serial(x: &[u32], size: usize, valid: usize) -> Vec<Expected<u32>> {
        let counts = count(x[..valid].iter().map(|&sample| i64::from(sample % 32)), 32, size);
        let sums = vec![total(x[..valid].iter().copied()); size];
        [sums, counts.into_iter().map(Is).collect(), scan(x, 0..valid, Some(0), true).0].concat()
    }
}
