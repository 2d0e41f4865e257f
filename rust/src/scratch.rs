//! Where a collective's shared memory comes from: a static array, or the caller.

use crate::Group;
use crate::group::Shape;
use crate::group::call::Options;
use crate::group::level::Plan;
use crate::target::{Region, Shared};
use crate::words::WIDEST_ACCESS;
use core::marker::PhantomData;

pub const STATIC_SHARED_LIMIT: usize = 48 * 1024;

/// The scratch that one group needs for a collective, whatever its operator and options.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ScratchSize {
    /// At least 1.
    pub bytes: usize,
    /// A power of two.
    pub align: usize,
}

impl ScratchSize {
    /// For a reduce or sum of items of type `T`.
    pub const fn reduce<G: Group, T: Copy>() -> Self {
        Self::of(if G::FITS_IN_WARP { 0 } else { Plan::new::<T>(G::MAX_SIZE, false).bytes() })
    }

    /// For a scan of items of type `T`.
    pub const fn scan<G: Group, T: Copy>() -> Self {
        Self::reduce::<G, T>()
    }

    /// For a histogram.
    pub const fn histogram<G: Group>(bins: usize) -> Self {
        Self::of(counter_window::<G>(bins) * size_of::<u32>())
    }

    /// Enough for either collective.
    pub const fn max(self, other: Self) -> Self {
        if self.bytes < other.bytes { other } else { self }
    }

    pub(crate) const fn of(bytes: usize) -> Self {
        Self { bytes: if bytes == 0 { 1 } else { bytes }, align: WIDEST_ACCESS }
    }
}

pub const fn largest(sizes: &[usize]) -> usize {
    match *sizes {
        [] => 0,
        [first, ref rest @ ..] if first < largest(rest) => largest(rest),
        [first, ..] => first,
    }
}

/// A histogram counts bins a window at a time, so that a whole block's counters stay within 16 KiB.
pub const fn counter_window<G: Shape>(bins: usize) -> usize {
    let most = if G::SIBLINGS > 4096 { 1 } else { 4096 / G::SIBLINGS as usize };
    if bins < most { bins } else { most }
}

/// `BYTES` of shared memory for any sequence of one group's calls, through [`scratch`](crate::Collectives::scratch).
#[derive(Clone, Copy)]
pub struct Scratch<G, const BYTES: usize> {
    pub(crate) memory: Shared,
    group: PhantomData<G>,
}

impl<G: Group, const BYTES: usize> Scratch<G, BYTES> {
    /// Declares static shared memory, with a piece for each group of this type in the block.
    #[inline(always)]
    pub fn new(_group: G) -> Self {
        const { check_limit::<G, Self>() };
        Self { memory: declare::<G, Self>(), group: PhantomData }
    }

    /// Uses memory that the kernel has already.
    ///
    /// # Safety
    /// `first` points to `BYTES` of the block's shared memory; on the host, of any memory. While this value is in use,
    /// anything else that accesses them, a sibling group included, is kept apart from its calls by barriers.
    ///
    /// # Panics
    /// If `first` is less aligned than [`ScratchSize`] says.
    #[inline(always)]
    pub unsafe fn from_raw(_group: G, first: *mut u8) -> Self {
        assert!(
            first.addr().is_multiple_of(WIDEST_ACCESS),
            "cohort: the scratch is less aligned than ScratchSize says"
        );
        Self { memory: Shared::from_pointer(first), group: PhantomData }
    }
}

/// What one group needs. Calls with equal constants share automatic scratch, so each leaves it safe for the next.
pub trait Need {
    const BYTES: usize;
    /// What [`ScratchSize`] tells the caller to bring.
    const PROMISED: usize = Self::BYTES;
    const USE: Use = Use::Passing;
}

pub enum Use {
    Callers,
    Level {
        slot_bytes: u32,
        width: u32,
    },
    Counters {
        bins: u32,
    },
    /// Any call that ends its use with a barrier of the group.
    Passing,
    /// A broadcast, which starts with a barrier.
    Broadcast,
    /// A compaction, which starts with the scan at the end of its memory.
    Packed,
    /// An exchange in which each warp keeps to its own part.
    WithinWarps {
        grain_bytes: u32,
    },
}

impl<G, const BYTES: usize> Need for Scratch<G, BYTES> {
    const BYTES: usize = BYTES;
    const USE: Use = Use::Callers;
}

/// A piece for each sibling.
struct Pieces<G, N>(PhantomData<(G, N)>);

impl<G: Shape, N: Need> Region for Pieces<G, N> {
    const BYTES: usize = if N::BYTES == 0 { WIDEST_ACCESS } else { stride::<N>() * G::SIBLINGS as usize };
    const KEY: [u64; 3] = match N::USE {
        Use::Callers => [G::ID, 0, 0],
        Use::Counters { bins } => [G::ID, 0, bins as u64],
        Use::Level { slot_bytes, width } => [G::ID, width as u64, slot_bytes as u64],
        // No level is as wide as these.
        Use::Passing => [G::ID, 100, 0],
        Use::Broadcast => [G::ID, 101, 0],
        Use::Packed => [G::ID, 102, 0],
        Use::WithinWarps { grain_bytes } => [G::ID, 103, grain_bytes as u64],
    };
}

const fn stride<N: Need>() -> usize {
    N::BYTES.next_multiple_of(WIDEST_ACCESS)
}

const fn check_limit<G: Shape, N: Need>() {
    assert!(
        Pieces::<G, N>::BYTES <= STATIC_SHARED_LIMIT,
        "cohort: the scratch would pass 48 KiB of static shared memory"
    );
}

#[inline(always)]
fn declare<G: Shape, N: Need>() -> Shared {
    Shared::of::<Pieces<G, N>>().at(const { stride::<N>() as u32 } * G::sibling())
}

/// The memory for one call.
#[inline(always)]
pub fn acquire<C: Options, N: Need>(given: Option<Shared>) -> Shared {
    const {
        match C::SCRATCH_BYTES {
            Some(bytes) => assert!(bytes >= N::PROMISED, "cohort: the scratch is smaller than ScratchSize says"),
            None => check_limit::<C::Group, N>(),
        }
    }
    if const { C::SCRATCH_BYTES.is_some() } {
        given.expect("a size comes with memory")
    } else {
        declare::<C::Group, N>()
    }
}

/// The caller's scratch may go straight to another collective, which lays it out differently.
#[inline(always)]
pub fn release<C: Options>() {
    if C::SCRATCH_BYTES.is_some() {
        C::Group::barrier();
    }
}
