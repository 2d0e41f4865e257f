//! Top-k in a block: selects the wanted numbers by their digits, packs them, and sorts only those.

use super::{Keys, merge};
use crate::Payload;
use crate::coop::compact::pack;
use crate::coop::counts::{Counts, sum_of_lower, then_counts};
use crate::group::Shape;
use crate::group::lanes::Lanes;
use crate::group::tile::{Tile, tile_bytes};
use crate::items::{Beside, build, items_of};
use crate::limit::Limit;
use crate::number::{Digits, Number, Unsigned};
use crate::order::{Directed, Natural};
use crate::scratch::largest;
use crate::target::{self, Shared, WARP_SIZE};

/// The counters of each of the first warp's lanes.
const GRAIN: usize = 8;
const COUNTER_BYTES: usize = WARP_SIZE as usize * GRAIN * size_of::<u32>();

/// The most keys that are ranked by comparing each with all. That work grows with the square of their number.
const FEW: u32 = 128;
/// How many of those a thread reads at once.
const BATCH: usize = 4;

/// The digit at which the counts pass the wanted number.
#[derive(Clone, Copy)]
struct Verdict {
    digit: u32,
    /// Of the keys with that digit.
    wanted: u32,
    present: u32,
}

pub const fn bytes<G: Shape, P: Payload>(tracks: bool) -> usize {
    let ordinals = (FEW as usize + BATCH) * size_of::<P::Item>().next_multiple_of(4);
    let origins = if tracks { tile_bytes::<G, Beside<P, u16>>() } else { 0 };
    let selecting = COUNTER_BYTES + size_of::<Verdict>();
    then_counts::<G>(largest(&[selecting, tile_bytes::<G, P>() + ordinals, origins, merge::bytes::<G, P>()]))
}

/// # Safety
/// `memory` has [`bytes`] and is free. `k` is the same in all threads, and from 1 to the number of keys that count.
#[inline(always)]
pub unsafe fn take<G: Shape, P: Payload<Item: Number>>(
    x: &mut Keys<P>,
    order: &mut Directed<Natural>,
    k: u32,
    own: Limit,
    memory: Shared,
) {
    let (rank, are_few) = (G::own_rank(), k <= FEW.min(G::own_size()));
    // SAFETY: exactly k keys are flagged, their places are a permutation, and barriers part all uses of one place.
    unsafe {
        let counts = Counts::ending::<G>(memory, bytes::<G, P>(x.tracks));
        let ordinals: Beside<P, _> = build(|i| order.ordinal(items_of(&x.keys)[i]));
        let flags = flag_least::<G, _>(ordinals, P::Item::KEY_BITS, own, k, memory, counts);
        let (flags, mut place) = (items_of(&flags), 0);
        let (first, _) = counts.of_flags::<G>(flags);

        let packed = pack::<G, P>(x.keys, flags, first, memory);
        x.keys = settle::<G, P>(packed, x.keys, k, are_few, |key| {
            let room = memory.past(const { tile_bytes::<G, P>() as u32 });
            place = sorted_place::<G, _>((rank < k).then(|| order.ordinal(key)), k, room);
            place
        });
        if x.tracks {
            let packed = pack::<G, _>(x.origins, flags, first, memory);
            x.origins = settle::<G, _>(packed, x.origins, k, are_few, |_| {
                G::barrier();
                place
            });
        }
        if !are_few {
            merge::sort::<G, P>(x, order, Limit::first(k), memory);
        }
    }
}

/// The thread's grain of the `k` packed items, and `rest` after those. If they are few, the thread of each first moves
/// it to the place that `find_place` gives after a barrier. A merge would leave that work to a few threads.
#[inline(always)]
unsafe fn settle<G: Shape, P: Payload>(
    packed: Tile<P::Item>,
    rest: P,
    k: u32,
    are_few: bool,
    find_place: impl FnOnce(P::Item) -> u32,
) -> P {
    let rank = G::own_rank();
    // SAFETY: the caller's promise.
    let grain = unsafe {
        if are_few {
            let item = packed.at(rank.min(k - 1)).get();
            let place = find_place(item);
            if rank < k {
                packed.at(place).set(item);
            }
            G::barrier();
        }
        packed.read_first(rank, Limit::first(k).seen_from(rank * P::LEN as u32), |i| items_of(&rest)[i])
    };
    G::barrier();
    grain
}

/// Where the caller's ordinal belongs in the stable order of those of the first `k` ranks.
#[inline(always)]
unsafe fn sorted_place<G: Shape, U: Unsigned>(own: Option<U>, k: u32, memory: Shared) -> u32 {
    let (rank, mut place) = (G::own_rank(), 0);
    // SAFETY: the last batch is filled up, with what comes before no key.
    unsafe {
        if let Some(own) = own {
            memory.item::<U>(rank).set(own);
            if rank == k - 1 {
                (1..BATCH as u32).for_each(|i| memory.item::<U>(rank + i).set(U::ALL_ONES));
            }
        }
        G::barrier();
        let Some(own) = own else { return 0 };
        let mut first = target::opaque(0);
        while first < k {
            let others: [U; BATCH] = memory.item::<U>(first).get();
            for (i, &other) in others.iter().enumerate() {
                place += u32::from((other < own) | ((other == own) & (first + (i as u32) < rank)));
            }
            first += BATCH as u32;
        }
    }
    place
}

/// Flags the `k` least numbers of `bits` bits within the limit, and of equal ones the earliest.
///
/// It narrows the range that holds the k-th, one digit at a time from the highest. All threads count the keys in the
/// range by their next digit, and the first warp finds the digit at which the counts pass k.
#[inline(always)]
unsafe fn flag_least<G: Shape, P: Payload<Item: Unsigned>>(
    keys: P,
    bits: u32,
    own: Limit,
    k: u32,
    memory: Shared,
    counts: Counts,
) -> Beside<P, bool> {
    let (keys, leads, leaders) = (items_of(&keys), G::own_rank() < WARP_SIZE, G::own_size().min(WARP_SIZE));
    let (counters, verdict) = (Tile::<u32>::new(memory, GRAIN), memory.past(COUNTER_BYTES as u32));
    let digit_bits = (leaders * GRAIN as u32).ilog2();
    // The range is the 2^shift values from `low`. A key below it wraps round to above it.
    let (mut low, mut shift) = (P::Item::from(0), target::opaque(bits));
    let mut last = Verdict { digit: 0, wanted: k, present: 0 };
    // SAFETY: threads add to the counters, the leaders judge and clear them, and all read the verdict, between
    // barriers.
    unsafe {
        if leads {
            counters.write_grain(G::own_rank(), [0_u32; GRAIN]);
        }
        G::barrier();
        loop {
            let width = digit_bits.min(shift);
            shift -= width;
            for (i, key) in keys.iter().enumerate() {
                let digit = key.minus(low) >> shift;
                if own.has(i as u32) && digit < (1 << width).into() {
                    counters.at(digit.low_word()).add(1);
                }
            }
            G::barrier();
            if leads {
                judge(Lanes::leading::<G>(), leaders, counters, last.wanted, verdict);
            }
            G::barrier();
            last = verdict.get();
            low = low ^ (P::Item::from(last.digit) << shift);
            if shift == 0 || last.wanted == last.present {
                break;
            }
        }
    }

    if last.wanted == last.present {
        let high = low ^ !(P::Item::ALL_ONES << shift);
        return build(|i| own.has(i as u32) && keys[i] <= high);
    }
    let ties: Beside<P, bool> = build(|i| own.has(i as u32) && keys[i] == low);
    let (mut earlier, _) = counts.of_flags::<G>(items_of(&ties));
    build(|i| {
        let is_tie = items_of(&ties)[i];
        earlier += u32::from(is_tie);
        if is_tie { earlier <= last.wanted } else { own.has(i as u32) && keys[i] < low }
    })
}

/// Also clears the counters for the next digit.
#[inline(always)]
unsafe fn judge(leader: Lanes, leaders: u32, counters: Tile<u32>, wanted: u32, verdict: Shared) {
    // SAFETY: each lane keeps to its own grain, and the counts pass `wanted` at exactly one digit.
    unsafe {
        leader.sync(); // Spares the shuffles a test for divergence, and the code for that case.
        let counts = counters.read_grain(leader.rank, [0_u32; GRAIN]);
        counters.write_grain(leader.rank, [0_u32; GRAIN]);
        let mut left = wanted.wrapping_sub(sum_of_lower(leader, leaders, counts.iter().sum()));
        for (i, &present) in counts.iter().enumerate() {
            if left.wrapping_sub(1) < present {
                verdict.set(Verdict { digit: leader.rank * GRAIN as u32 + i as u32, wanted: left, present });
            }
            left = left.wrapping_sub(present);
        }
    }
}
