//! How often each bin index occurs among a group's samples.

use super::sort::Keys;
use super::sort::radix::Radix;
use crate::group::Shape;
use crate::group::call::Options;
use crate::items::{Shaped, build, items_of, position};
use crate::limit::Limit;
use crate::number::{Counter, Number};
use crate::options::{SORTING, VALID, accept, has};
use crate::order::{Directed, Natural};
use crate::scratch::{self, Need, Use, counter_window, largest};
use crate::target::Shared;
use crate::{Items, Payload, Striped};
use core::marker::PhantomData;

/// A key for each sample. The order of samples does not matter, so any layout serves as blocked.
type Grain<P, Key> = <P as Shaped>::BlockedOf<Key>;

/// The bits that tell bins apart. A sample that does not count may sort among those of a bin, which only splits its
/// runs.
const fn sorted_bits(bins: usize) -> u32 {
    if bins < 2 { 1 } else { bins.next_power_of_two().ilog2() }
}

const fn is_narrow(bins: usize) -> bool {
    bins <= u16::MAX as usize
}

const fn radix<G: Shape, P: Payload>(bins: usize) -> Radix {
    let bits = sorted_bits(bins);
    if is_narrow(bins) { Radix::for_bits::<G, Grain<P, u16>>(bits) } else { Radix::for_bits::<G, Grain<P, u32>>(bits) }
}

pub const fn bytes<G: Shape, P: Payload>(bins: usize, sorts: bool) -> usize {
    largest(&[counter_window::<G>(bins) * size_of::<u32>(), if sorts { radix::<G, P>(bins).bytes } else { 0 }])
}

struct Counters<C, P, const BINS: usize>(PhantomData<(C, P)>);

impl<C: Options, P: Payload, const BINS: usize> Need for Counters<C, P, BINS> {
    const BYTES: usize = bytes::<C::Group, P>(BINS, has::<C>(SORTING));
    const USE: Use = if has::<C>(SORTING) { Use::Passing } else { Use::Counters { bins: BINS as u32 } };
}

#[inline(always)]
pub fn histogram<C, P, T, const BINS: usize, const K: usize>(call: C, samples: P) -> Items<T, K, Striped>
where
    C: Options,
    P: Payload<Item: TryInto<u32>>,
    T: Counter,
{
    let sorts = const {
        accept::<C>(VALID | SORTING);
        assert!(BINS >= 1 && BINS <= 1 << 26, "cohort: a histogram has 1 to 2^26 bins");
        assert!(K * C::Group::MAX_SIZE as usize >= BINS, "cohort: K counters a thread do not cover the bins");
        assert!(
            !has::<C>(SORTING) || (C::Group::MAX_SIZE as usize * P::LEN) < 1 << 16,
            "cohort: a histogram sorts fewer than 65,536 samples"
        );
        has::<C>(SORTING)
    };
    let (rank, size) = (C::Group::own_rank(), C::Group::own_size());
    assert!(K * size as usize >= BINS, "cohort: K counters a thread do not cover the bins");
    let settings = call.settings();
    let tile = settings.tile::<P>();
    let memory = scratch::acquire::<C, Counters<C, P, BINS>>(settings.scratch);

    let mut bins: Grain<P, u32> = build(|i| {
        let bin = items_of(&samples)[i].try_into().ok();
        bin.filter(|_| tile.has(position::<P>(rank, size, i))).unwrap_or(BINS as u32)
    });
    // SAFETY: the memory is of that size. A sort ends with a barrier, and so does the call that it is part of.
    let counts = unsafe {
        if const { has::<C>(SORTING) && is_narrow(BINS) } {
            bins = sorted::<C::Group, P, u16, BINS>(bins, memory);
        } else if const { has::<C>(SORTING) } {
            bins = sorted::<C::Group, P, u32, BINS>(bins, memory);
        }
        count::<C::Group, BINS, K>(items_of(&bins), sorts, memory)
    };
    if sorts {
        C::Group::barrier()
    } else {
        scratch::release::<C>()
    }
    counts.map(T::from_count)
}

#[inline(always)]
unsafe fn sorted<G: Shape, P: Payload, Key: Number + Into<u32>, const BINS: usize>(
    bins: Grain<P, u32>,
    memory: Shared,
) -> Grain<P, u32> {
    let keys: Grain<P, Key> = build(|i| Key::from_count(items_of(&bins)[i].min(BINS as u32)));
    let (mut x, order) = (Keys::new::<G>(keys, false), &mut Directed { ranking: Natural, descending: false });
    let (radix, bits) = const { (radix::<G, P>(BINS), sorted_bits(BINS)) };
    // SAFETY: the caller's promise.
    unsafe { radix.sort::<G, _>(&mut x, order, 0..bits, Limit::all(P::LEN as u32), memory) };
    build(|i| items_of(&x.keys)[i].into())
}

/// With `by_runs`, a thread adds each run of equal bins at once. Sorted bins then cause almost no contention.
#[inline(always)]
unsafe fn count<G: Shape, const BINS: usize, const K: usize>(
    samples: &[u32],
    by_runs: bool,
    memory: Shared,
) -> Items<u32, K, Striped> {
    let (bins, width) = const { (BINS as u32, counter_window::<G>(BINS) as u32) };
    let (rank, size, most) = (G::own_rank(), G::own_size(), G::MAX_SIZE);
    let mut counts = Items::new([0; K]);
    for pass in 0..bins.div_ceil(width) {
        let first = pass * width;
        let in_window = width.min(bins - first);
        // With one window, each thread clears just the counters that it read in the last call.
        if width < bins {
            G::barrier();
        }
        for i in 0..width.div_ceil(G::MIN_SIZE).min(K as u32) {
            let slot = i * size + rank;
            if (i + 1) * most <= width || slot < width {
                // SAFETY: the slot lies in the window, and until the barrier it is this thread's alone.
                unsafe { memory.item::<u32>(slot).set(0_u32) }
            }
        }
        G::barrier();

        let mut run = 0;
        for (i, &sample) in samples.iter().enumerate() {
            let (slot, ends_run) = (sample.wrapping_sub(first), !by_runs || samples.get(i + 1) != Some(&sample));
            run += 1;
            if ends_run & (slot < in_window) {
                // SAFETY: the slot lies in the window, and between the barriers threads only add.
                unsafe { memory.item::<u32>(slot).add(run) }
            }
            run *= u32::from(!ends_run);
        }
        G::barrier();

        for i in 0..K as u32 {
            let slot = (i * size + rank).wrapping_sub(first);
            if (width == bins && (i + 1) * most <= bins) || slot < in_window {
                // SAFETY: the slot lies in the window and holds a count, which no other thread writes now.
                counts[i as usize] = unsafe { memory.item::<u32>(slot).get() };
            }
        }
    }
    counts
}
