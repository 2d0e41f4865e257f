//! What the host back end reports, and the checks that trap on a GPU.

use cohort::host::launch;
use cohort::{Block, Collectives, Group, Items, Scratch, SliceMut, Warp, block_count, block_index};

fn block<const N: usize>() -> Block<N> {
    // SAFETY: the tests that break the contract do so only by leaving a call out, which the host reports.
    unsafe { Block::current() }
}

#[test]
fn threads_know_their_places() {
    let mut places = [(0, 0, 0); 2 * 11];
    let out = SliceMut::new(&mut places);
    launch(2, 11, || {
        let part = block::<11>().partition::<4>();
        assert_eq!((block_count(), part.count()), (2, 3));
        part.write(out, block_index() * 11 + block::<11>().rank(), (part.index(), part.rank(), part.size()));
    });
    let expected = |i: usize| (i % 11 / 4, i % 11 % 4, if i % 11 < 8 { 4 } else { 3 });
    assert_eq!(places, std::array::from_fn(expected));
}

#[test]
#[should_panic(expected = "in block 1, thread 40 never arrives")]
fn a_thread_that_returns_early() {
    launch(2, 64, || {
        if (block_index(), block::<64>().rank()) != (1, 40) {
            block::<64>().sync();
        }
    });
}

#[test]
#[should_panic(expected = "thread 7 never arrives")]
fn a_lane_that_waits_elsewhere() {
    launch(1, 32, || {
        let block = block::<32>();
        if block.rank() != 7 {
            block.partition::<8>().sum(1.0);
        }
        block.sync();
    });
}

#[test]
#[should_panic(expected = "never arrives")]
fn lanes_in_different_collectives() {
    launch(1, 2, || {
        let block = block::<2>();
        if block.rank() == 0 { _ = block.sum(1_u32) } else { _ = block.sum(1_u64) }
    });
}

#[test]
#[should_panic(expected = "the kernel's own words")]
fn a_panic_releases_the_threads_that_wait() {
    launch(1, 40, || {
        assert!(block::<40>().rank() != 39, "the kernel's own words");
        block::<40>().sync();
    });
}

#[test]
#[should_panic(expected = "another size")]
fn a_block_of_another_size() {
    launch(1, 2, || _ = block::<3>());
}

#[test]
#[should_panic(expected = "the warp is partial")]
fn a_partial_warp() {
    // SAFETY: it makes no call.
    launch(1, 33, || _ = unsafe { Warp::current() });
}

#[test]
#[should_panic(expected = "1 to 1024 threads")]
fn too_many_threads() {
    launch(1, 1025, || {});
}

#[test]
#[should_panic(expected = "only within host::launch")]
fn no_launch() {
    block::<1>();
}

#[test]
#[should_panic(expected = "the slice is shorter")]
fn a_load_of_a_whole_tile_from_a_short_slice() {
    launch(1, 2, || _ = block::<2>().load::<Items<u32, 4>>(&[0; 7]));
}

#[test]
#[should_panic(expected = "the slice is shorter")]
fn a_load_past_the_end() {
    launch(1, 2, || _ = block::<2>().valid(6).load_or::<Items<u32, 4>>(&[0; 5], 0));
}

#[test]
fn a_store_past_the_end_writes_nothing() {
    let mut items = [0; 5];
    let out = SliceMut::new(&mut items);
    let store = || launch(1, 2, || block::<2>().valid(6).store(out, Items::<_, 4>::new([1; 4])));
    assert!(std::panic::catch_unwind(std::panic::AssertUnwindSafe(store)).is_err());
    assert_eq!(items, [0; 5]);
}

#[test]
#[should_panic(expected = "the index is past the end")]
fn a_write_past_the_end() {
    launch(1, 1, || block::<1>().write(SliceMut::new(&mut [0]), 1, 0));
}

#[test]
#[should_panic(expected = "skip passes the end")]
fn a_skip_past_the_end() {
    SliceMut::new(&mut [0]).skip(2);
}

#[test]
#[should_panic(expected = "do not cover the bins")]
fn a_last_part_with_too_few_counters() {
    launch(1, 5, || _ = block::<5>().partition::<4>().histogram::<4, 1>(0));
}

#[test]
#[should_panic(expected = "less aligned")]
fn misaligned_scratch() {
    launch(1, 1, || {
        let mut memory = [0_u128; 2];
        // SAFETY: the memory is this thread's own.
        unsafe { Scratch::<_, 1>::from_raw(block::<1>(), memory.as_mut_ptr().byte_add(4).cast()) };
    });
}
