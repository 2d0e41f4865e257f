//! Promises of `cohort::calls` that the comparisons with serial loops in `checks/` do not reach.

use cohort::calls::{Counter, Number};
use cohort::host::launch;
use cohort::prelude::*;
use std::array::from_fn;
use std::panic::{AssertUnwindSafe, catch_unwind};

fn in_block<const N: usize>(kernel: impl Fn(Block<N>) + Sync) {
    // SAFETY: in each test all threads make the same calls, and none stores.
    launch(1, N, || kernel(unsafe { Block::current() }));
}

fn panics<const N: usize>(reason: &str, kernel: fn(Block<N>)) {
    let payload = catch_unwind(AssertUnwindSafe(|| in_block(kernel))).expect_err(reason);
    let message = payload.downcast_ref::<&str>().copied().or(payload.downcast_ref::<String>().map(String::as_str));
    assert!(message.is_some_and(|message| message.contains(reason)), "{message:?} lacks {reason:?}");
}

#[test]
fn the_manual_is_right() {
    in_block::<4>(|group| {
        let x = [20, 50, 10, 50][group.rank()];
        // [sort]
        // x is 20, 50, 10, 50
        let falling = group.descending().sort(x); // 50, 50, 20, 10
        let (top, from) = group.top_k_by_key(x, group.rank(), 3); // 50, 50, 20 and 1, 3, 0
        let near = group.by(|x: i32| x.abs_diff(45)).sort(x); // 50, 50, 20, 10
        let (small, count) = group.fill(0).compact(x, x < 30); // 20, 10, 0, 0 and 2
        let runs = group.restart_at(group.head_flags(falling)).inclusive_sum(1); // 1, 2, 1, 1
        // [sort]
        let own = |all: [i32; 4]| all[group.rank()];
        assert_eq!([falling, near], [own([50, 50, 20, 10]); 2]);
        assert!(group.rank() == 3 || (top, from as i32) == (falling, own([1, 3, 0, 0])));
        assert_eq!((small, count, runs), (own([20, 10, 0, 0]), 2, own([1, 2, 1, 1])));
    });
}

#[test]
fn key_bits_count_in_the_order_of_floats() {
    in_block::<4>(|group| {
        let x = [f32::NAN, -0.0, 3.0, -f32::MIN_POSITIVE][group.rank()];
        assert_eq!(group.key_bits(31..32).sort_by_key(x, group.rank()).1, [3, 0, 1, 2][group.rank()]);
        assert_eq!(group.key_bits(30..32).descending().sort_by_key(x, group.rank()).1, [0, 2, 1, 3][group.rank()]);
    });
}

fn sorts_its_ends<T: Number + Sync + std::fmt::Debug>(rising: [T; 3]) {
    in_block::<1>(|alone| {
        let x = Items::<T, 3>::new([rising[2], rising[0], rising[1]]);
        assert_eq!(*alone.key_bits(0..8 * size_of::<T>() as u32).sort(x), rising);
    });
}

#[test]
fn each_width_of_number_has_digits() {
    sorts_its_ends([i8::MIN, -1, i8::MAX]);
    sorts_its_ends([isize::MIN, 0, isize::MAX]);
    sorts_its_ends([0, 1 << 64, u128::MAX]);
    sorts_its_ends([f64::NEG_INFINITY, -f64::MIN_POSITIVE, 0.0]);
}

#[test]
fn top_k_of_equal_keys_at_the_end_of_their_range_takes_the_first() {
    in_block::<34>(|block| {
        for k in [0, 32, 34, 67] {
            let places = Items::<_, 2>::new(from_fn(|i| 2 * block.rank() + i));
            let (_, found) = block.valid(67).top_k_by_key(places.map(|_| 0_u32), places, k);
            assert!((0..2).all(|i| places[i] >= k || found[i] == places[i]));
        }
    });
}

#[test]
fn functions_see_only_valid_items() {
    in_block::<35>(|block| {
        let (x, tile) = (Items::<_, 2>::new(from_fn(|i| 2 * block.rank() + i)), block.valid(67));
        let key = |item: usize| u8::try_from(66 - item).expect("the item is valid");
        let less = |a, b| key(a) < key(b);
        assert_eq!(tile.by(key).sort(x), tile.using(less).sort(x));
        assert_eq!([tile.by(key).argmin(x), tile.using(less).argmin(x)], [Some((66, 66)); 2]);
        assert_eq!(tile.by(key).tail_flags(x), tile.using(less).head_flags(x));
    });
}

#[test]
fn a_comparator_that_is_no_order_gives_items_of_the_tile() {
    for seed in 1..6_u32 {
        in_block::<11>(|block| {
            let mut state = seed.wrapping_mul(0x9e37_79b1) ^ block.rank() as u32;
            let less = |_, _| {
                state = state.wrapping_mul(747_796_405).wrapping_add(1);
                seed == 1 || state >> 31 == 0
            };
            let x = Items::<_, 6>::new(from_fn(|i| 6 * block.rank() + i));
            let (keys, values) = block.valid(66 - 7 * seed as usize).using(less).sort_by_key(x, x);
            assert!(keys == values && keys.iter().all(|&key| key < 66));
        });
    }
}

#[test]
fn one_of_the_items_with_the_same_rank_arrives_whole() {
    in_block::<33>(|block| {
        let own = block.rank() as u64;
        let (a, b, c) = block.scatter((own, own, own), 5);
        assert!(a == b && b == c && (a == own || own == 5));
        assert!(block.fill(99).scatter(own, 5) < 33 || own != 5);
    });
}

#[test]
fn a_counter_may_be_of_any_type() {
    #[derive(Clone, Copy, Debug, PartialEq)]
    struct IsSeen(bool);
    impl Counter for IsSeen {
        fn from_count(count: u32) -> Self {
            Self(count > 0)
        }
    }
    in_block::<3>(|block| {
        assert_eq!(*block.histogram_of::<IsSeen, 3, 1>(1), [IsSeen(block.rank() == 1)]);
        let counts = block.histogram_of::<u8, 1, 1>(Items::<_, 100>::new([0; 100]));
        assert_eq!(*counts, [if block.rank() == 0 { 44 } else { 0 }]);
    });
}

/// The host reports an access past the end of a scratch.
#[test]
fn calls_keep_within_the_scratch_that_they_ask_for() {
    type G = Block<33>;
    type P = Items<u16, 2>;
    in_block::<33>(|block| {
        macro_rules! within {
            ($size:expr) => {
                block.scratch(Scratch::<_, { $size.bytes }>::new(block))
            };
        }
        let x = P::new(from_fn(|i| (2 * block.rank() + i) as u16));
        let falling = x.map(|item| 65 - item);
        assert_eq!(within!(ScratchSize::sort::<G, P>()).sort_by_key(falling, x), (x, falling));
        assert_eq!(within!(ScratchSize::small_sort::<G, P>()).small_scratch().sort(falling), x);
        assert_eq!(within!(ScratchSize::top_k::<G, P>()).top_k(x, 66), falling);
        assert_eq!(within!(ScratchSize::exchange::<G, P>()).scatter(x, falling), falling);
        assert_eq!(within!(ScratchSize::compact::<G, P>()).compact(x, x.map(|_| true)), (x, 66));
        assert_eq!(*within!(ScratchSize::broadcast::<G, P>()).broadcast(x, 32), [64, 65]);
        assert_eq!(*within!(ScratchSize::neighbours::<G, u16>()).edge(u16::MAX).adjacent_difference(x), [1, 1]);
        assert_eq!(within!(ScratchSize::argmin::<G, u16>()).argmin(falling), Some((0, 65)));
        let segments = within!(ScratchSize::restarting_scan::<G, u16>()).restart_at(x.map(|_| true));
        assert_eq!(segments.inclusive_sum(x), x);
        let counts = within!(ScratchSize::sorting_histogram::<G, P>(66)).by_sorting().histogram::<66, 2>(x);
        assert_eq!(*counts, [1, 1]);
    });
}

#[test]
fn bad_arguments_panic() {
    panics::<2>("a rank outside its tile", |block| _ = block.scatter(0, 2));
    panics::<2>("a rank outside its tile", |block| _ = block.scatter(0, 1_u64 << 32));
    panics::<2>("a position outside its valid items", |block| _ = block.valid(1).gather(0, block.rank()));
    panics::<2>("a position outside its valid items", |block| _ = block.gather(0, -1));
    panics::<2>("a rank outside its group", |block| _ = block.broadcast(0, 2));
    panics::<33>("name different ranks", |block| _ = block.broadcast(0, block.rank()));
    panics::<33>("name different ranks", |block| _ = block.broadcast(0, 32 - block.rank() / 32));
    panics::<2>("a k above the number of valid items", |block| _ = block.valid(1).top_k(0_u8, 2));
    panics::<2>("name different k", |block| _ = block.top_k(0_u8, block.rank()));
    panics::<33>("name different k", |block| _ = block.top_k(0_u8, block.rank()));
    panics::<2>("not a range of the key's bits", |block| _ = block.key_bits(0..9).sort(0_u8));
    panics::<2>("name different key_bits", |block| _ = block.key_bits(0..block.rank() as u32).sort(0_u8));
}

/// A program may have methods with these names for itself, and import all of the crate's root.
mod beside_the_programs_own {
    use cohort::*;

    trait Own: Group {
        fn sort(self, x: u32) -> u32 {
            self.sum(x)
        }
    }
    impl<G: Group> Own for G {}

    #[test]
    fn methods_do_not_collide() {
        super::in_block::<2>(|block| assert_eq!(block.sort(3), 6));
    }
}
