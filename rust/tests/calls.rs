//! Promises of single calls that the comparisons with serial loops in `checks/` do not reach.

use cohort::host::launch;
use cohort::op::{BitAnd, BitOr, BitXor, Maximum, Minimum, Multiplies, Operator, Plus};
use cohort::{Block, Collectives, Group, Items, Scalar, Scratch, ScratchSize, SliceMut, Striped};
use std::sync::atomic::{AtomicPtr, AtomicUsize, Ordering::Relaxed};

fn in_block<const N: usize>(kernel: impl Fn(Block<N>) + Sync) {
    // SAFETY: in each test all threads make the same calls, and store only their own items.
    launch(1, N, || kernel(unsafe { Block::current() }));
}

#[test]
fn options_combine() {
    in_block::<32>(|block| {
        // [options]
        let (count, total) = block.valid(20).init(3).reverse().with_aggregate().inclusive_sum(1);
        let greatest = block.reduce_to_root(count, cohort::op::Maximum);
        let counts = block.histogram::<50, 2>(count);
        // [options]
        let rank = block.rank() as i32;
        assert_eq!((count, total), (if rank < 20 { 23 - rank } else { 1 }, 20));
        assert_eq!(greatest, (rank == 0).then_some(23));
        assert_eq!(*counts, [if rank == 1 { 12 } else { u32::from((4..=23).contains(&rank)) }, 0]);
    });
}

/// Checks an operator in a full warp and in a smaller group, which take different paths, and its identity.
fn check<T: Scalar + Sync + std::fmt::Debug>(op: impl Operator<T> + Copy + Sync, x: [T; 3], total: T, identity: T) {
    in_block::<32>(|block| {
        let own = x[block.rank() % 4 % 3];
        let part = block.partition::<4>();
        let found = [block.valid(3).reduce(own, op), part.valid(3).reduce(own, op), block.valid(0).reduce(own, op)];
        // Unlike `==`, this holds for NaN.
        assert_eq!(format!("{found:?}"), format!("{:?}", [total, total, identity]));
    });
}

#[test]
fn built_in_operators() {
    check(Plus, [100_i8, 100, -1], -57, 0);
    check(Plus, [u128::MAX, 2, 1 << 100], (1 << 100) + 1, 0);
    check(Multiplies, [1 << 31, 3_u32, 5], 1 << 31, 1);
    check(Multiplies, [0.5_f32, 3.0, -2.0], -3.0, 1.0);
    check(Minimum, [7, u32::MAX - 1, 9], 7, u32::MAX);
    check(Maximum, [7, u32::MAX - 1, 9], u32::MAX - 1, 0);
    check(Maximum, [-7_i8, 2, -9], 2, i8::MIN);
    check(Minimum, [-1.5_f32, -2.5, 3.0], -2.5, f32::INFINITY);
    check(BitAnd, [7_u16, 14, 6], 6, u16::MAX);
    check(BitOr, [1_i32, 3, 8], 11, 0);
    check(BitXor, [1_u8, 3, 8], 10, 0);
}

#[test]
fn extrema_keep_nan() {
    check(Minimum, [1.0, f32::NAN, 0.0], f32::NAN, f32::INFINITY);
    check(Maximum, [-f32::NAN, 1.0, 2.0], f32::NAN, f32::NEG_INFINITY);
    check(Minimum, [f64::NAN, 1.0, 0.0], f64::NAN, f64::INFINITY);
    check(Maximum, [1.0, 2.0, f64::NAN], f64::NAN, f64::NEG_INFINITY);
}

#[test]
fn an_operator_sees_only_neighbouring_valid_runs() {
    for valid in [1, 2, 67, 149] {
        in_block::<75>(|block| {
            let forward = |left: (usize, usize), right: (usize, usize)| {
                assert!(left.1 == right.0 && right.1 <= valid, "{left:?} meets {right:?}");
                (left.0, right.1)
            };
            let (rank, tile) = (block.rank(), block.valid(valid));
            let blocked = Items::<_, 2>::new([2 * rank, 2 * rank + 1]).map(|at| (at, at + 1));
            let striped = Items::<_, 2, Striped>::new([rank, rank + 75]).map(|at| (at, at + 1));
            assert_eq!(tile.reduce(blocked, forward), (0, valid));
            assert_eq!(tile.reduce(striped, forward), (0, valid));
            assert_eq!(tile.with_aggregate().inclusive_scan(blocked, forward).1, (0, valid));
            assert_eq!(tile.reverse().with_aggregate().inclusive_scan(blocked, |a, b| forward(b, a)).1, (0, valid));
        });
    }
}

#[test]
fn an_operator_may_own_and_change_what_it_captures() {
    static CALLS: AtomicUsize = AtomicUsize::new(0);
    in_block::<40>(|block| {
        let (modulus, mut calls) = (Box::new(7), 0);
        let counter = &mut calls;
        let add = move |a: usize, b: usize| {
            *counter += 1;
            (a + b) % *modulus
        };
        assert_eq!(block.reduce(block.rank(), add), 780 % 7);
        CALLS.fetch_add(calls, Relaxed);
    });
    assert!(CALLS.load(Relaxed) >= 39);
}

#[test]
fn items_of_no_size_and_of_many_bytes() {
    in_block::<40>(|block| {
        let nothing: Items<(), 2> = block.load(&[(); 80]);
        assert_eq!(block.reduce_to_root(nothing, |(), ()| ()).is_some(), block.rank() == 0);
        let x = Items::<_, 1>::new([[block.rank() as u16; 101]]);
        let sums = block.inclusive_scan(x, |a: [u16; 101], b: [u16; 101]| std::array::from_fn(|i| a[i] + b[i]));
        assert_eq!(sums[0], [(0..=block.rank() as u16).sum(); 101]);
    });
}

#[test]
fn a_tile_is_scanned_in_place() {
    let mut items = vec![1_u64; 400];
    let both = SliceMut::new(&mut items);
    in_block::<100>(|block| block.store(both, block.exclusive_sum(block.load::<Items<u64, 4>>(both))));
    assert!(items.into_iter().eq(0..400));
}

#[test]
fn calls_share_the_callers_scratch() {
    in_block::<64>(|block| {
        // [scratch]
        const NEED: ScratchSize = ScratchSize::reduce::<Block<64>, u64>().max(ScratchSize::histogram::<Block<64>>(100));
        let shared = block.scratch(Scratch::<_, { NEED.bytes }>::new(block));
        let total = shared.sum(1_u64);
        let counts = shared.histogram::<100, 2>(total);
        // [scratch]
        assert_eq!(*counts, [0, if block.rank() == 0 { 64 } else { 0 }]);
    });
}

#[test]
fn a_call_keeps_within_the_size_that_it_asks_for() {
    const BYTES: usize = ScratchSize::scan::<Block<131>, u64>().bytes;
    let mut memory = [0_u128; BYTES / 16 + 8];
    let first = AtomicPtr::new(memory.as_mut_ptr().cast());
    in_block::<131>(|block| {
        // SAFETY: only this block uses the memory, and only as scratch.
        let call = block.scratch(unsafe { Scratch::<_, BYTES>::from_raw(block, first.load(Relaxed)) });
        assert_eq!(call.prefix(|total| total).exclusive_sum(1_u64), 131 + block.rank() as u64);
    });
    let bytes: Vec<u8> = memory.iter().flat_map(|piece| piece.to_ne_bytes()).collect();
    assert_eq!(bytes[BYTES - 8..BYTES], 131_u64.to_ne_bytes());
    assert!(bytes[BYTES..].iter().all(|&byte| byte == 0));
}
