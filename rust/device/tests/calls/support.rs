use std::fmt::Debug;
use std::ops::Range;

use cohort_device::{Comparison, Element, ErrorKind, Function, Operation, Predicate, Result, Stream};

pub const SIZES: [usize; 4] = [0, 1, 37, 9001];

pub struct Random(u64);

impl Random {
    pub fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as usize % limit
    }

    pub fn list<T>(&mut self, len: usize, limit: usize, convert: impl Fn(usize) -> T) -> Vec<T> {
        (0..len).map(|_| convert(self.below(limit))).collect()
    }

    pub fn ints(&mut self, len: usize, limit: usize) -> Vec<i32> {
        self.list(len, limit, |x| x as i32)
    }

    /// Whole numbers, whose sums are exact in any order.
    pub fn floats(&mut self, len: usize, limit: usize) -> Vec<f32> {
        self.list(len, limit, |x| x as f32)
    }

    pub fn flags(&mut self, len: usize) -> Vec<bool> {
        self.list(len, 3, |x| x != 0)
    }

    /// Empty, short and long segments that cover the rows.
    pub fn offsets(&mut self, rows: usize) -> Vec<i32> {
        let mut offsets = vec![0, 0];
        while let Some(&last) = offsets.last().filter(|&&last| last < rows as i32) {
            let longest = if self.below(40) == 0 { 3000 } else { 9 };
            offsets.push((last + self.below(longest) as i32).min(rows as i32));
        }
        offsets
    }

    /// Every other segment, from the last one on.
    pub fn bounds(&mut self, rows: usize) -> (Vec<i32>, Vec<i32>) {
        self.offsets(rows).windows(2).rev().step_by(2).map(|pair| (pair[0], pair[1])).unzip()
    }

    pub fn steps(&mut self, len: usize) -> Vec<Affine> {
        (0..len).map(|_| Affine { scale: self.below(99) as u32 * 2 + 1, shift: self.below(99) as u32 }).collect()
    }

    pub fn spans(&mut self, len: usize) -> Vec<Span> {
        (0..len).map(|_| Span { begin: self.below(20) as i32, end: self.below(20) as i32 }).collect()
    }
}

/// Runs a test for each size, on data from `COHORT_SIM_SEED`.
pub fn for_each_size(test: impl Fn(&Stream, &mut Random, usize) -> Result<()>) {
    let seed = std::env::var("COHORT_SIM_SEED").map_or(1, |text| text.parse().unwrap_or(1));
    let (gpu, mut random) = (Stream::new().unwrap(), Random(seed));
    for size in SIZES {
        println!("{size} items, with the seed {seed}");
        test(&gpu, &mut random, size).unwrap();
    }
}

pub fn ranges(offsets: &[i32]) -> Vec<Range<usize>> {
    offsets.windows(2).map(|pair| pair[0] as usize..pair[1] as usize).collect()
}

pub fn ranges_between(begins: &[i32], ends: &[i32]) -> Vec<Range<usize>> {
    begins.iter().zip(ends).map(|(&begin, &end)| begin as usize..end as usize).collect()
}

pub fn runs_of<T>(keys: &[T], equal: impl Fn(&T, &T) -> bool) -> Vec<Range<usize>> {
    let mut end = 0;
    let range_of = |run: &[T]| {
        end += run.len();
        end - run.len()..end
    };
    keys.chunk_by(equal).map(range_of).collect()
}

/// The positions of a stable sort.
pub fn order_by<K: Ord>(rows: Range<usize>, key: impl Fn(usize) -> K) -> Vec<usize> {
    let mut order: Vec<_> = rows.collect();
    order.sort_by_key(|&row| key(row));
    order
}

pub fn rows_at<T: Copy>(values: &[T], columns: usize, rows: &[usize]) -> Vec<T> {
    rows.iter().flat_map(|row| &values[row * columns..][..columns]).copied().collect()
}

pub fn as_i64(positions: &[usize]) -> Vec<i64> {
    positions.iter().map(|&at| at as i64).collect()
}

pub fn mean(items: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = items.len() as f64;
    items.sum::<f64>() / count
}

#[track_caller]
pub fn assert_close<T: Copy + Into<f64>>(found: Vec<T>, expected: impl IntoIterator<Item = f64>) {
    let expected: Vec<_> = expected.into_iter().collect();
    assert_eq!(found.len(), expected.len());
    for (at, (found, expected)) in found.into_iter().map(Into::<f64>::into).zip(expected).enumerate() {
        let is_close = found == expected || (found - expected).abs() <= 1e-4 * expected.abs();
        assert!(is_close || (found.is_nan() && expected.is_nan()), "item {at} is {found}, and not {expected}");
    }
}

#[track_caller]
pub fn assert_fails<T: Debug>(result: Result<T>, kind: ErrorKind, cause: &str) {
    let error = result.unwrap_err();
    assert!(error.kind() == kind && error.to_string().contains(cause), "{error:?}");
}

#[track_caller]
pub fn assert_refused<T: Debug>(result: Result<T>, cause: &str) {
    assert_fails(result, ErrorKind::BadArgument, cause);
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct Affine {
    pub scale: u32,
    pub shift: u32,
}
// SAFETY: it holds only numbers.
unsafe impl Element for Affine {}

impl Affine {
    pub const IDENTITY: Self = Self { scale: 1, shift: 0 };

    pub fn then(self, next: Self) -> Self {
        let shift = self.shift.wrapping_mul(next.scale).wrapping_add(next.shift);
        Self { scale: self.scale.wrapping_mul(next.scale), shift }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct Span {
    pub begin: i32,
    pub end: i32,
}
// SAFETY: it holds only numbers.
unsafe impl Element for Span {}

impl Span {
    pub fn length(self) -> i32 {
        self.end - self.begin
    }
}

/// A function from one of the texts in tests/capi, since the cache goes by the exact text.
fn shared<F>(text: &str, name: &str) -> Function<F> {
    let (_, rest) = include_str!("../../../../tests/capi/plans.hpp").split_once(&format!("{text} = R\"(")).unwrap();
    // SAFETY: those functions only compute, and the tests' numbers are too small to overflow.
    unsafe { Function::from_source(name, rest.split_once(")\";").unwrap().0) }
}

pub fn then() -> Operation<Affine> {
    shared("affine_source", "then")
}

pub fn shorter() -> Comparison<Span> {
    shared("span_source", "shorter")
}

pub fn has_items() -> Predicate<Span> {
    shared("has_items_source", "has_items")
}

/// These two share a text, so one call can have both.
pub fn then_and_same_begin() -> (Operation<Affine>, Comparison<Span>) {
    (shared("tagged_source", "then"), shared("tagged_source", "same_tag"))
}
