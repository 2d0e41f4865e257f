//! Top-k for a small k: finds one of the group's first numbers in each round.
//!
//! Each thread has a queue, and each warp knows the least of their heads. In a round the warps compare those, and only
//! the winner's warp looks for its next. Of equal ones, the earlier wins.

use super::Keys;
use super::queues::{MOST_RANKED, Queue, Ranked, Searched};
use crate::Payload;
use crate::coop::reduce::reduce_lanes;
use crate::group::Shape;
use crate::group::lanes::Lanes;
use crate::group::tile::{Tile, tile_bytes};
use crate::items::{Beside, build, items_of, items_of_mut};
use crate::limit::Limit;
use crate::number::{Number, Unsigned};
use crate::order::{Directed, Natural};
use crate::scratch::STATIC_SHARED_LIMIT;
use crate::target::{self, Shared, WARP_SIZE};

#[derive(Clone, Copy)]
struct Entry<U> {
    ordinal: U,
    /// Breaks ties. A warp with no keys left comes last.
    turn: u32,
}

/// A warp's least ordinal, and the lanes that hold it.
#[derive(Clone, Copy)]
struct Champion<U> {
    ordinal: U,
    lanes: u32,
}

/// From here on, the rounds cost more than the general method.
pub const fn most_rounds<G: Shape>() -> u32 {
    if G::FITS_IN_WARP && G::MAX_SIZE == WARP_SIZE { 16 } else { 12 }
}

const fn most_warps<G: Shape>() -> u32 {
    G::MAX_SIZE.div_ceil(WARP_SIZE)
}

/// The keys come first, and then two sets of entries, each at most twice as large as an ordinal.
const fn winners_at<G: Shape, P: Payload>() -> usize {
    let entries = if G::FITS_IN_WARP { 0 } else { 2 * most_warps::<G>() as usize };
    tile_bytes::<G, P>() + entries * 2 * size_of::<P::Item>().next_multiple_of(4)
}

pub const fn bytes<G: Shape, P: Payload>() -> usize {
    winners_at::<G, P>() + most_rounds::<G>() as usize * size_of::<u16>()
}

/// Whether a tournament takes these keys, and leaves room for automatic scratch.
pub const fn takes<G: Shape, P: Payload>() -> bool {
    G::MAX_SIZE > 1
        && P::LEN <= 32
        && bytes::<G, P>().next_multiple_of(16) * G::SIBLINGS as usize <= STATIC_SHARED_LIMIT
}

/// # Safety
/// `memory` has [`bytes`] and is free. `k` is the same in all threads, and from 1 to both [`most_rounds`] and the
/// number of keys that count.
#[inline(always)]
pub unsafe fn play<G: Shape, P: Payload<Item: Number>>(
    x: &mut Keys<P>,
    order: &mut Directed<Natural>,
    k: u32,
    own: Limit,
    memory: Shared,
) {
    let first = G::own_rank() * P::LEN as u32;
    let (parked, entries) = (Tile::new(memory, P::LEN), memory.past(const { tile_bytes::<G, P>() as u32 }));
    let winners = memory.past(const { winners_at::<G, P>() as u32 });
    let ordinals: Beside<P, _> =
        build(|i| if own.has(i as u32) { order.ordinal(items_of(&x.keys)[i]) } else { Unsigned::ALL_ONES });
    let count = own.window(0, P::LEN as u32, true).count as u32;

    // SAFETY: each round has one winner, which is a position in the tile, and all are written before the barrier.
    unsafe {
        parked.write_own::<G, P>(x.keys);
        // A warp alone pays for every pop, but in a block only one warp does.
        if const { G::FITS_IN_WARP && P::LEN <= MOST_RANKED } {
            let ordinal_at = |i| order.ordinal::<P::Item>(parked.at(first + i).get());
            play_rounds::<G>(Ranked::new(items_of(&ordinals), count, ordinal_at), first, k, entries, winners);
        } else {
            play_rounds::<G>(Searched::new(ordinals, count), first, k, entries, winners);
        }
        G::barrier();

        if first < k {
            for i in 0..P::LEN {
                let winner: u16 = winners.item::<u16>((first + i as u32).min(k - 1)).get();
                items_of_mut(&mut x.keys)[i] = parked.at(winner.into()).get();
                items_of_mut(&mut x.origins)[i] = winner;
            }
        }
    }
    G::barrier();
}

/// Writes the position of each round's winner. The caller's keys start at `first`.
#[inline(always)]
unsafe fn play_rounds<G: Shape>(mut queue: impl Queue, first: u32, k: u32, entries: Shared, winners: Shared) {
    let warp = Lanes::own_warp::<G>();
    let mut best = best_in(warp, &queue);
    for round in target::opaque(0)..k {
        // SAFETY: the caller's promise.
        unsafe {
            if G::FITS_IN_WARP || wins::<G, _>(warp, best, entries, round) {
                if best.lanes << (31 - target::lane()) == 1 << 31 {
                    winners.item::<u16>(round).set((first + queue.pop()) as u16);
                }
                best = best_in(warp, &queue);
            }
        }
    }
}

#[inline(always)]
fn best_in<Q: Queue>(warp: Lanes, queue: &Q) -> Champion<Q::Ordinal> {
    let ordinal = reduce_lanes(warp, queue.head(), &mut Q::Ordinal::least(), warp.present(), true);
    Champion { ordinal, lanes: warp.ballot((queue.head() == ordinal) & !queue.is_empty()) }
}

/// Whether the caller's warp has the best of all. Rounds use the two sets of entries in turn, and so need one barrier
/// each.
#[inline(always)]
unsafe fn wins<G: Shape, U: Unsigned>(warp: Lanes, best: Champion<U>, entries: Shared, round: u32) -> bool {
    let (index, warps) = (G::own_rank() / WARP_SIZE, G::own_size().div_ceil(WARP_SIZE));
    let entry = |warp: u32| entries.item::<Entry<U>>(round % 2 * most_warps::<G>() + warp);
    let own = Entry { ordinal: best.ordinal, turn: if best.lanes != 0 { index } else { most_warps::<G>() } };
    // SAFETY: the caller's promise.
    let beats_own = |other: u32| unsafe {
        let other: Entry<U> = entry(other).get();
        (other.ordinal < own.ordinal) | ((other.ordinal == own.ordinal) & (other.turn < own.turn))
    };
    if warp.rank == 0 {
        // SAFETY: the caller's promise.
        unsafe { entry(index).set(own) }
    }
    G::barrier();
    let loses = if warp.regular {
        beats_own(warp.rank.min(warps - 1))
    } else {
        (warp.rank..warps).step_by(warp.present().count as usize).any(beats_own)
    };
    warp.ballot(loses) == 0
}
