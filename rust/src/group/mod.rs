//! Groups of threads, and how each splits into the next level.

pub mod call;
pub mod lanes;
pub mod level;
pub mod tile;

use crate::order::Natural;
use crate::target::{self, MAX_BLOCK_THREADS, WARP_SIZE};
use crate::{SliceMut, Value};
use call::{NoStart, Options, ValuesOnly};
use core::marker::PhantomData;
use lanes::Lanes;

/// Threads that make [calls](crate::Collectives) together: a [`Block`], [`DynBlock`], [`Warp`] or [`Part`].
///
/// # Contract
///
/// [`Block::current`] and its like are `unsafe` because their caller vouches for the following, for the group, its
/// copies and its parts. All else is then safe.
///
/// 1. **The whole group is present.** When one of its threads calls [`sync`](Self::sync) or a collective, all of them
///    make that call, from the same place in the code, with the same valid count, slice and scratch. A function that is
///    passed to a collective makes no such call.
/// 2. **Stores do not race.** If a thread writes an item of a [`SliceMut`], no other thread of the launch reads or
///    writes that item, unless a `sync` of a group that holds both lies between.
pub trait Group: Shape + Options<Group = Self, Start = NoStart, Reply = ValuesOnly, Comparison = Natural> {
    /// The caller's place, from 0. In a block, x varies fastest.
    #[inline(always)]
    fn rank(self) -> usize {
        Self::own_rank() as usize
    }

    /// The number of threads.
    #[inline(always)]
    fn size(self) -> usize {
        Self::own_size() as usize
    }

    /// A barrier that also orders the group's memory accesses.
    #[inline(always)]
    fn sync(self) {
        Self::barrier();
    }

    /// The run of `N` ranks that holds the caller. Parts work independently of each other.
    ///
    /// A block splits by a power of two to 32, and a warp or part by any `N` to 32. Where `N` does not divide the
    /// group, the last part is smaller.
    #[inline(always)]
    fn partition<const N: usize>(self) -> Part<N, Self> {
        const {
            assert!(N >= 1 && N <= WARP_SIZE as usize, "cohort: a part has 1 to 32 threads");
            assert!(!Self::IS_BLOCK || N.is_power_of_two(), "cohort: a block splits by a power of two");
        }
        Part(PhantomData)
    }

    /// Writes one item. This is no collective: any thread may call it alone.
    ///
    /// # Panics
    /// If `index` is past the slice.
    #[inline(always)]
    fn write<T: Value>(self, slice: SliceMut<T>, index: usize, value: T) {
        assert!(index < slice.len, "cohort: the index is past the end of the slice");
        // SAFETY: the item is in bounds, and the contract rules out a race.
        unsafe { slice.first.add(index).write(value) }
    }
}

impl<G: Shape> Group for G {}

/// What the algorithms know about a kind of group.
pub(crate) trait Shape: Copy {
    const MIN_SIZE: u32;
    const MAX_SIZE: u32;
    /// The most groups of this kind in a block.
    const SIBLINGS: u32;
    /// Tells kinds apart, so that they never share memory.
    const ID: u64;
    const IS_BLOCK: bool = false;
    const FIXED_SIZE: bool = Self::MIN_SIZE == Self::MAX_SIZE;
    const FITS_IN_WARP: bool = Self::MAX_SIZE <= WARP_SIZE;

    fn own_rank() -> u32;
    fn sibling() -> u32;

    #[inline(always)]
    fn own_size() -> u32 {
        Self::MAX_SIZE
    }

    #[inline(always)]
    fn barrier() {
        if Self::IS_BLOCK { target::sync_block() } else { Lanes::of::<Self>().sync() }
    }
}

/// Whether every group of this kind is whole runs of `width` ranks.
pub(crate) const fn divides_by<G: Shape>(width: u32) -> bool {
    width == 1 || (G::FIXED_SIZE && G::MAX_SIZE.is_multiple_of(width))
}

/// Keeps a group with the thread that vouched for it.
type NotSend = PhantomData<*const ()>;

/// A block of `N` threads, any `N` to 1024, in 1, 2 or 3 dimensions.
#[derive(Clone, Copy, Debug)]
pub struct Block<const N: usize>(NotSend);

impl<const N: usize> Block<N> {
    /// The caller's block.
    ///
    /// # Safety
    /// The kernel keeps [the contract of a group](Group#contract).
    ///
    /// # Panics
    /// If the block was launched with another size.
    #[inline(always)]
    pub unsafe fn current() -> Self {
        assert!(target::block_threads() == Self::MAX_SIZE, "cohort: the block was launched with another size than N");
        Self(PhantomData)
    }
}

impl<const N: usize> Shape for Block<N> {
    const MIN_SIZE: u32 = Self::MAX_SIZE;
    const MAX_SIZE: u32 = {
        assert!(N >= 1 && N <= MAX_BLOCK_THREADS as usize, "cohort: a block has 1 to 1024 threads");
        N as u32
    };
    const SIBLINGS: u32 = 1;
    // A launch has blocks of only one size.
    const ID: u64 = 1;
    const IS_BLOCK: bool = true;

    #[inline(always)]
    fn own_rank() -> u32 {
        let rank = target::thread_in_block();
        // SAFETY: `current` has checked the block's size.
        unsafe { core::hint::assert_unchecked(rank < Self::MAX_SIZE) };
        rank
    }

    #[inline(always)]
    fn sibling() -> u32 {
        0
    }
}

/// A block whose size is known only at run time. Its automatic scratch has room for 1,024 threads.
#[derive(Clone, Copy, Debug)]
pub struct DynBlock(NotSend);

impl DynBlock {
    /// The caller's block.
    ///
    /// # Safety
    /// The kernel keeps [the contract of a group](Group#contract).
    #[inline(always)]
    pub unsafe fn current() -> Self {
        Self(PhantomData)
    }
}

impl Shape for DynBlock {
    const MIN_SIZE: u32 = 1;
    const MAX_SIZE: u32 = MAX_BLOCK_THREADS;
    const SIBLINGS: u32 = 1;
    const ID: u64 = 3;
    const IS_BLOCK: bool = true;

    #[inline(always)]
    fn own_rank() -> u32 {
        target::thread_in_block()
    }

    #[inline(always)]
    fn sibling() -> u32 {
        0
    }

    #[inline(always)]
    fn own_size() -> u32 {
        target::block_threads()
    }
}

/// A full warp of 32 threads.
#[derive(Clone, Copy, Debug)]
pub struct Warp(NotSend);

impl Warp {
    /// The caller's warp.
    ///
    /// # Safety
    /// The kernel keeps [the contract of a group](Group#contract).
    ///
    /// # Panics
    /// In a partial warp. Use `block.partition::<32>()` there.
    #[inline(always)]
    pub unsafe fn current() -> Self {
        let last = target::thread_in_block() | (WARP_SIZE - 1);
        assert!(last < target::block_threads(), "cohort: the warp is partial; use block.partition::<32>()");
        Self(PhantomData)
    }
}

impl Shape for Warp {
    const MIN_SIZE: u32 = WARP_SIZE;
    const MAX_SIZE: u32 = WARP_SIZE;
    const SIBLINGS: u32 = MAX_BLOCK_THREADS / WARP_SIZE;
    const ID: u64 = 2;

    #[inline(always)]
    fn own_rank() -> u32 {
        target::lane()
    }

    #[inline(always)]
    fn sibling() -> u32 {
        target::thread_in_block() / WARP_SIZE
    }
}

/// A run of at most `N` ranks of the group `P`, from [`Group::partition`].
#[derive(Clone, Copy, Debug)]
pub struct Part<const N: usize, P>(PhantomData<P>);

impl<const N: usize, P: Group> Part<N, P> {
    /// This part's place among its parent's parts.
    #[inline(always)]
    pub fn index(self) -> usize {
        P::own_rank() as usize / N
    }

    /// The number of its parent's parts.
    #[inline(always)]
    pub fn count(self) -> usize {
        (P::own_size() as usize).div_ceil(N)
    }
}

impl<const N: usize, P: Shape> Shape for Part<N, P> {
    // A parent whose own size varies may leave any remainder.
    const MIN_SIZE: u32 = if P::FIXED_SIZE { (P::MAX_SIZE - 1) % N as u32 + 1 } else { 1 };
    const MAX_SIZE: u32 = if P::MAX_SIZE < N as u32 { P::MAX_SIZE } else { N as u32 };
    const SIBLINGS: u32 = P::SIBLINGS * P::MAX_SIZE.div_ceil(N as u32);
    const ID: u64 = P::ID * 33 + N as u64;

    #[inline(always)]
    fn own_rank() -> u32 {
        P::own_rank() % N as u32
    }

    #[inline(always)]
    fn sibling() -> u32 {
        P::sibling() * P::MAX_SIZE.div_ceil(N as u32) + P::own_rank() / N as u32
    }

    #[inline(always)]
    fn own_size() -> u32 {
        if Self::FIXED_SIZE {
            Self::MAX_SIZE
        } else {
            (P::own_size() - P::own_rank() / N as u32 * N as u32).min(N as u32)
        }
    }
}

/// The place of the caller's block in the launch, from 0. In a grid of several dimensions, x varies fastest.
#[inline(always)]
pub fn block_index() -> usize {
    target::block_in_grid()
}

/// The number of blocks in the launch.
#[inline(always)]
pub fn block_count() -> usize {
    target::grid_blocks()
}
