//! What the test kernels do in each group. `serial.rs` has the same as serial loops.

use crate::groups::Kind;
use crate::values::Sample;
use cohort::{Block, Blocked, Collectives, Group, Items, Layout, Scratch, SliceMut, Striped, block_index};
use core::marker::PhantomData;

/// One group's work.
pub trait Work {
    type Item: Sample;
    /// A thread's items of input, and its most items of output.
    const ITEMS: usize;
    const RESULTS: usize;

    /// Without `PARTIAL`, the calls take no valid count.
    fn run<G: Group, const PARTIAL: bool>(group: G, input: &[Self::Item], out: &mut Log<G, Self::Item>, valid: usize);
}

/// Gives each group its own input and output, `shift` items past an aligned address.
pub fn kernel<W: Work, G: Kind, const THREADS: usize, const PARTIAL: bool>(
    input: &[W::Item],
    output: SliceMut<W::Item>,
    valid: usize,
    shift: usize,
) {
    // SAFETY: all threads make the same calls, and each group stores only to its own output.
    let (block, group) = unsafe { (Block::<THREADS>::current(), G::enter()) };
    let first = block_index() * THREADS + block.rank() - group.rank();
    let mut out = Log { group, rest: output.skip(shift + first * W::RESULTS) };
    W::run::<G, PARTIAL>(group, &input[shift + first * W::ITEMS..], &mut out, valid);
}

/// Stores a group's results one after another.
pub struct Log<'a, G, T> {
    group: G,
    rest: SliceMut<'a, T>,
}

impl<'a, G: Group, T: Sample> Log<'a, G, T> {
    pub fn next(&mut self, items: usize) -> SliceMut<'a, T> {
        let place = self.rest;
        self.rest = place.skip(items * self.group.size());
        place
    }

    pub fn tile<const N: usize, L: Layout>(&mut self, x: Items<T, N, L>) {
        self.group.store(self.next(N), x);
    }

    pub fn each(&mut self, value: T) {
        self.group.write(self.next(1), self.group.rank(), value);
    }
}

/// Runs the body with `tile` as the group, with or without a valid count.
macro_rules! with_tile {
    ($group:ident, $valid:ident, |$tile:ident| $body:block) => {
        if PARTIAL {
            let $tile = $group.valid($valid);
            $body
        } else {
            let $tile = $group;
            $body
        }
    };
}
pub(crate) use with_tile;

/// Reduces to all, and with an initial value to the root.
pub struct Reduces<T, const N: usize, L = Blocked>(PhantomData<(T, L)>);

impl<T: Sample, const N: usize, L: Layout> Work for Reduces<T, N, L> {
    type Item = T;
    const ITEMS: usize = N;
    const RESULTS: usize = 2;

    fn run<G: Group, const PARTIAL: bool>(group: G, input: &[T], out: &mut Log<G, T>, valid: usize) {
        let x: Items<T, N, L> = group.load(input);
        with_tile!(group, valid, |tile| {
            out.each(tile.reduce(x, T::operator()));
            out.each(tile.init(input[0]).reduce_to_root(x, T::operator()).unwrap_or(input[group.rank()]));
        });
    }
}

/// Scans in both directions, with each way to start.
pub struct Scans<T, const N: usize>(PhantomData<T>);

impl<T: Sample, const N: usize> Work for Scans<T, N> {
    type Item = T;
    const ITEMS: usize = N;
    const RESULTS: usize = 4 * N + 2;

    fn run<G: Group, const PARTIAL: bool>(group: G, input: &[T], out: &mut Log<G, T>, valid: usize) {
        let x: Items<T, N> = group.load(input);
        let mut so_far = input[0];
        let mut chain = |aggregate| {
            let before = so_far;
            so_far = before.then(aggregate);
            before
        };
        with_tile!(group, valid, |tile| {
            out.tile(tile.inclusive_scan(x, T::operator()));
            let (values, aggregate) = tile.init(input[0]).reverse().with_aggregate().exclusive_scan(x, T::operator());
            out.tile(values);
            out.each(aggregate);
            out.tile(tile.prefix(&mut chain).exclusive_scan(x, T::operator()));
            out.tile(tile.reverse().prefix(&mut chain).inclusive_scan(x, T::operator()));
        });
        out.each(so_far);
    }
}

/// Loads in each layout, and stores in the same.
pub struct Moves<T, const N: usize>(PhantomData<T>);

impl<T: Sample, const N: usize> Work for Moves<T, N> {
    type Item = T;
    const ITEMS: usize = N;
    const RESULTS: usize = 6 * N;

    fn run<G: Group, const PARTIAL: bool>(group: G, input: &[T], out: &mut Log<G, T>, valid: usize) {
        with_tile!(group, valid, |tile| {
            let counted = &input[..valid.min(group.size() * N)];
            let blocked: Items<T, N> = tile.load_or(counted, input[0]);
            let striped: Items<T, N, Striped> = tile.load_or(counted, input[0]);
            // A round trip alone would hide items that go to the wrong thread.
            for i in 0..N {
                out.each(blocked[i]);
                out.each(striped[i]);
            }
            tile.store(out.next(2 * N), blocked);
            tile.store(out.next(2 * N), striped);
        });
    }
}

/// Counts twice into one total.
pub struct Counts<const BINS: usize, const K: usize, L = Blocked>(PhantomData<L>);

impl<const BINS: usize, const K: usize, L: Layout> Work for Counts<BINS, K, L> {
    type Item = i32;
    const ITEMS: usize = 3;
    const RESULTS: usize = K;

    fn run<G: Group, const PARTIAL: bool>(group: G, input: &[i32], out: &mut Log<G, i32>, valid: usize) {
        let x: Items<i32, 3, L> = group.load(input);
        with_tile!(group, valid, |tile| {
            let mut total = tile.histogram::<BINS, K>(x);
            total += tile.histogram::<BINS, K>(x.map(|sample| i64::from(sample) * 15));
            out.tile(total.map(|count| count as i32));
        });
    }
}

/// Different collectives in turn in the caller's scratch, and an exclusive scan that starts from the identity.
pub struct SharesScratch<const BYTES: usize>;

impl<const BYTES: usize> Work for SharesScratch<BYTES> {
    type Item = u32;
    const ITEMS: usize = 1;
    const RESULTS: usize = 3;

    fn run<G: Group, const PARTIAL: bool>(group: G, input: &[u32], out: &mut Log<G, u32>, valid: usize) {
        let x: u32 = group.load(input);
        let scratch = Scratch::<G, BYTES>::new(group);
        with_tile!(group, valid, |tile| {
            let call = tile.scratch(scratch);
            out.each(call.sum(x));
            out.tile(call.histogram::<32, 1>(x % 32));
            out.each(call.exclusive_sum(x));
        });
    }
}
