//! The lowest level: a run of lanes within one warp, which talk by shuffles.

use super::{Shape, divides_by};
use crate::Value;
use crate::limit::Limit;
use crate::target::{self, ALL_LANES, Route, WARP_SIZE};
use crate::words::Staging;

#[derive(Clone, Copy)]
pub struct Lanes {
    /// The lanes that make each call together: these, and perhaps their neighbours.
    pub mask: u32,
    pub rank: u32,
    /// The most lanes in the run. Like `regular`, it is a constant once a call is inlined.
    pub width: u32,
    /// There are exactly `width`, a power of two, starting at a multiple of it.
    pub regular: bool,
}

#[inline(always)]
fn first_lanes(count: u32) -> u32 {
    ALL_LANES >> (WARP_SIZE - count)
}

impl Lanes {
    /// A group that fits in a warp.
    #[inline(always)]
    pub fn of<G: Shape>() -> Self {
        let (rank, width) = (G::own_rank(), G::MAX_SIZE);
        let first = if width == WARP_SIZE { 0 } else { target::lane() - rank };
        // A group of fixed size has only equal runs before it in its warp, so a power of two is aligned to itself.
        Self {
            mask: first_lanes(G::own_size()) << first,
            rank,
            width,
            regular: G::FIXED_SIZE && width.is_power_of_two(),
        }
    }

    /// The caller's run of `width` ranks in a block. Its whole warp makes each call together.
    #[inline(always)]
    pub fn around<G: Shape>(width: u32) -> Self {
        let (rank, size) = (G::own_rank(), G::own_size());
        let full = divides_by::<G>(WARP_SIZE) || rank < size / WARP_SIZE * WARP_SIZE;
        let mask = first_lanes(if full { WARP_SIZE } else { size % WARP_SIZE });
        Self { mask, rank: rank % width, width, regular: divides_by::<G>(width) }
    }

    /// The caller's warp in a block, or all of a narrower group.
    #[inline(always)]
    pub fn own_warp<G: Shape>() -> Self {
        if G::FITS_IN_WARP { Self::of::<G>() } else { Self::around::<G>(WARP_SIZE) }
    }

    /// The ranks of a run that has its mask to itself.
    #[inline(always)]
    pub fn present(self) -> Limit {
        if self.regular { Limit::all(self.width) } else { Limit::first(self.mask.count_ones()) }
    }

    /// The first warp of a block, for its own lanes.
    #[inline(always)]
    pub fn leading<G: Shape>() -> Self {
        let regular = G::MIN_SIZE >= WARP_SIZE;
        let mask = if regular { ALL_LANES } else { first_lanes(G::own_size().min(WARP_SIZE)) };
        Self { mask, rank: G::own_rank(), width: WARP_SIZE, regular }
    }

    /// The distances of a tree over the run are `1 << step` for each of these steps.
    #[inline(always)]
    pub fn steps(self) -> u32 {
        u32::BITS - (self.width - 1).leading_zeros()
    }

    #[inline(always)]
    pub fn sync(self) {
        if self.width > 1 {
            target::sync_lanes(self.mask);
        }
    }

    /// A bit for each of the calling lanes whose flag is set.
    #[inline(always)]
    pub fn ballot(self, flag: bool) -> u32 {
        // A GPU may add the votes of sibling parts.
        target::ballot(self.mask, flag) & self.mask
    }

    /// `f` of the value from `distance` ranks above or below, if both ranks are among the first `ranks`. Returning an
    /// `Option` for the caller to open would cost a selection for each word.
    #[inline(always)]
    pub fn fetch<T: Value>(self, value: T, above: bool, distance: u32, ranks: Limit, f: impl FnOnce(T)) {
        let (route, exists) = if above {
            (Route::Above(distance), (distance as i32) < ranks.count - self.rank as i32)
        } else {
            (Route::Below(distance), distance <= self.rank && ranks.has(self.rank))
        };
        let mut staging = Staging::new(value);
        target::shuffle(self.mask, route, staging.words());
        if exists {
            // SAFETY: a rank that exists has sent a `T`.
            f(unsafe { staging.value() });
        }
    }

    /// The value of the rank that differs from this one in `bit`, in a regular run.
    #[inline(always)]
    pub fn swap<T: Value>(self, value: T, bit: u32) -> T {
        self.take(value, Route::Across(bit))
    }

    /// The value of one of the run's ranks.
    #[inline(always)]
    pub fn broadcast<T: Value>(self, value: T, from_rank: u32) -> T {
        let first = if self.width == WARP_SIZE { 0 } else { target::lane() - self.rank };
        if self.width == 1 { value } else { self.take(value, Route::Lane(first + from_rank)) }
    }

    #[inline(always)]
    fn take<T: Value>(self, value: T, route: Route) -> T {
        let mut staging = Staging::new(value);
        target::shuffle(self.mask, route, staging.words());
        // SAFETY: both callers name a lane of the run, which has sent a `T`.
        unsafe { staging.value() }
    }
}
