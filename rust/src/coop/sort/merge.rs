//! A stable merge sort of a group's keys, by any comparator.
//!
//! Each thread sorts its own grain of keys. Then each round merges pairs of runs of `width` grains: a thread searches
//! for where its grain of the result begins in the two runs, and merges from there.
//!
//! Grains lie an odd number of keys apart in shared memory. The search goes by whole grains first, where neighbouring
//! threads read neighbouring grains and so different banks, and only its last steps fall within a grain.
//!
//! Every index is bounded by counts alone, whatever the comparator answers.

use super::{Keys, own_positions};
use crate::Payload;
use crate::coop::gather::fetch;
use crate::group::Shape;
use crate::group::lanes::Lanes;
use crate::items::{Beside, items_of, items_of_mut};
use crate::limit::Limit;
use crate::order::{Directed, Ranking};
use crate::target::{self, Shared, WARP_SIZE};
use core::marker::PhantomData;

pub const fn bytes<G: Shape, P: Payload>() -> usize {
    G::MAX_SIZE as usize * (P::LEN | 1) * size_of::<P::Item>()
}

/// Items past the limit stay where they are, and the comparator never sees them.
///
/// # Safety
/// `memory` has [`bytes`], and room for the origins if they are tracked. It is free, and is so again on return.
#[inline(always)]
pub unsafe fn sort<G: Shape, P: Payload>(
    x: &mut Keys<P>,
    order: &mut Directed<impl Ranking<P::Item>>,
    tile: Limit,
    memory: Shared,
) {
    let (rank, n) = (G::own_rank(), P::LEN as u32);
    let own = tile.seen_from(rank * n);
    sort_grain(x, order, own);
    let sync = |in_warps: bool| {
        if !G::FITS_IN_WARP && in_warps { Lanes::around::<G>(WARP_SIZE).sync() } else { G::barrier() }
    };
    let grains = Grains::<P> { memory, keys: PhantomData };
    // Unrolling makes each round's search a fixed one. Past a warp's five rounds, it takes too many registers.
    let mut width = if tile.whole && G::FIXED_SIZE && G::FITS_IN_WARP { 1 } else { target::opaque(1) };
    while ((width * n) as i32) < tile.count {
        let in_warps = 2 * width <= WARP_SIZE;
        let mut sources = own_positions::<G, P, u32>();
        // SAFETY: a thread writes its own grain, and syncs with all that read it. Sources are positions.
        unsafe {
            for i in 0..n {
                grains.cell(rank, i).set(items_of(&x.keys)[i as usize]);
            }
            sync(in_warps);
            if !own.is_empty() {
                grains.merge::<G>(width, &mut x.keys, &mut sources, order, tile);
            }
            sync(in_warps && !x.tracks && ((2 * width * n) as i32) < tile.count);
            if x.tracks {
                x.origins = fetch::<G, _>(x.origins, items_of(&sources), memory);
            }
        }
        width *= 2;
    }
}

/// Only neighbours are exchanged, which keeps equal keys in order.
#[inline(always)]
fn sort_grain<P: Payload>(x: &mut Keys<P>, order: &mut Directed<impl Ranking<P::Item>>, own: Limit) {
    #[inline(always)]
    fn swap_with_next<T: Copy>(x: &mut [T], i: usize, swaps: bool) {
        let (first, second) = (x[i], x[i + 1]);
        x[i] = if swaps { second } else { first };
        x[i + 1] = if swaps { first } else { second };
    }
    let (keys, origins) = (items_of_mut(&mut x.keys), items_of_mut(&mut x.origins));
    for _ in 0..P::LEN.div_ceil(2) {
        for step in 0..P::LEN - 1 {
            // First the even places, and then the odd ones.
            let i = if step < P::LEN / 2 { 2 * step } else { 2 * (step - P::LEN / 2) + 1 };
            let swaps = own.has(i as u32 + 1) && order.before(keys[i + 1], keys[i]);
            swap_with_next(keys, i, swaps);
            swap_with_next(origins, i, swaps);
        }
    }
}

/// All threads' keys in shared memory.
struct Grains<P> {
    memory: Shared,
    keys: PhantomData<P>,
}

impl<P: Payload> Grains<P> {
    const N: u32 = P::LEN as u32;
    const STRIDE: u32 = Self::N | 1;

    #[inline(always)]
    fn cell(&self, grain: u32, i: u32) -> Shared {
        self.memory.item::<P::Item>(grain * Self::STRIDE).past(i * size_of::<P::Item>() as u32)
    }

    /// How many keys of the run from the grain `left` are among the first `grain` grains of it and the next run merged.
    /// That one has `count` keys.
    ///
    /// # Safety
    /// Both runs are written, and have more keys than those grains.
    #[inline(always)]
    unsafe fn split(
        &self,
        (left, width): (u32, u32),
        grain: u32,
        count: Limit,
        order: &mut Directed<impl Ranking<P::Item>>,
    ) -> u32 {
        let (n, most, right) = (Self::N, grain.min(width), left + width + grain);
        // SAFETY: the tests before each use keep it within its run.
        let key = |grain, i| unsafe { self.cell(grain, i).get::<P::Item>() };
        let mut passed = grain.saturating_sub(count.runs_of(n).count as u32);
        let mut step = width;
        while step > 0 {
            let next = passed + step;
            if next <= most && !order.before(key(right - next, 0), key(left + next - 1, n - 1)) {
                passed = next;
            }
            step /= 2;
        }

        let mut more = 0;
        if passed < most {
            let in_right_grain = count.seen_from((grain - passed - 1) * n);
            for bit in (0..n.next_power_of_two().ilog2()).rev() {
                let next = more + (1 << bit);
                if (n.is_power_of_two() || next < n)
                    && (!in_right_grain.has(n - next)
                        || !order.before(key(right - passed - 1, n - next), key(left + passed, next - 1)))
                {
                    more = next;
                }
            }
        }
        passed * n + more
    }

    /// # Safety
    /// The grains of the caller's pair of runs are written, and it has keys within the limit.
    #[inline(always)]
    unsafe fn merge<G: Shape>(
        &self,
        width: u32,
        keys: &mut P,
        sources: &mut Beside<P, u32>,
        order: &mut Directed<impl Ranking<P::Item>>,
        tile: Limit,
    ) {
        let (rank, n) = (G::own_rank(), Self::N);
        let grain = rank & (2 * width - 1);
        let middle = (rank - grain + width) * n;
        let count = tile.window(middle, width * n, G::FIXED_SIZE && G::MAX_SIZE.is_power_of_two()).count;
        if count == 0 {
            return;
        }

        // SAFETY: the caller's promise.
        let taken = unsafe { self.split((rank - grain, width), grain, Limit { count, whole: tile.whole }, order) };
        let end = middle + count as u32;
        let (mut left, mut right) = (middle - width * n + taken, middle + grain * n - taken);
        // A run that is used up reads a key of this pair that is never compared.
        let key_at = |place: u32| {
            let place = place.min(end - 1);
            // SAFETY: the place lies in the pair of runs.
            unsafe { self.memory.item::<P::Item>(place + place / n * (Self::STRIDE - n)).get::<P::Item>() }
        };
        let (mut left_key, mut right_key) = (key_at(left), key_at(right));
        let own = tile.seen_from(rank * n);
        for i in 0..P::LEN {
            if own.has(i as u32) {
                let from_right = right < end && (left >= middle || order.before(right_key, left_key));
                let source = if from_right { right } else { left };
                items_of_mut(keys)[i] = if from_right { right_key } else { left_key };
                items_of_mut(sources)[i] = source;
                let next = key_at(source + 1);
                if from_right {
                    (right, right_key) = (source + 1, next);
                } else {
                    (left, left_key) = (source + 1, next);
                }
            }
        }
    }
}
