//! How often each bin index occurs among a group's samples.

use crate::group::Shape;
use crate::group::call::Options;
use crate::items::{items_of, position};
use crate::options::accept;
use crate::scratch::{self, Need, Use, counter_window};
use crate::words::Word;
use crate::{Items, Payload, Striped};
use core::marker::PhantomData;

struct Counters<G, const BINS: usize>(PhantomData<G>);

impl<G: Shape, const BINS: usize> Need for Counters<G, BINS> {
    const BYTES: usize = counter_window::<G>(BINS) * size_of::<u32>();
    const USE: Use = Use::Counters { bins: BINS as u32 };
}

#[inline(always)]
pub fn histogram<C, P, const BINS: usize, const K: usize>(call: C, samples: P) -> Items<u32, K, Striped>
where
    C: Options,
    P: Payload<Item: TryInto<u32>>,
{
    let (bins, width) = const {
        accept::<C>(0);
        assert!(BINS >= 1 && BINS <= 1 << 26, "cohort: a histogram has 1 to 2^26 bins");
        assert!(K * C::Group::MAX_SIZE as usize >= BINS, "cohort: K counters a thread do not cover the bins");
        (BINS as u32, counter_window::<C::Group>(BINS) as u32)
    };
    let (rank, size, most) = (C::Group::own_rank(), C::Group::own_size(), C::Group::MAX_SIZE);
    assert!(K * size as usize >= BINS, "cohort: K counters a thread do not cover the bins");
    let settings = call.settings();
    let tile = settings.tile::<P>();
    let memory = scratch::acquire::<C, Counters<C::Group, BINS>>(settings.scratch);

    let mut counts = Items::new([0; K]);
    for pass in 0..bins.div_ceil(width) {
        let first = pass * width;
        let in_window = width.min(bins - first);
        // With one window, each thread clears just the counters that it read in the last call.
        if width < bins {
            C::Group::barrier();
        }
        for i in 0..width.div_ceil(C::Group::MIN_SIZE).min(K as u32) {
            let slot = i * size + rank;
            if (i + 1) * most <= width || slot < width {
                // SAFETY: the slot lies in the window, and until the barrier it is this thread's alone.
                unsafe { memory.at(4 * slot).write(&[Word::new(0)]) }
            }
        }
        C::Group::barrier();

        for (i, &sample) in items_of(&samples).iter().enumerate() {
            let slot = sample.try_into().unwrap_or(bins).wrapping_sub(first);
            if tile.has(position::<P>(rank, size, i)) && slot < in_window {
                // SAFETY: the slot lies in the window, and between the barriers threads only increment.
                unsafe { memory.at(4 * slot).increment() }
            }
        }
        C::Group::barrier();

        for i in 0..K as u32 {
            let slot = (i * size + rank).wrapping_sub(first);
            if (width == bins && (i + 1) * most <= bins) || slot < in_window {
                let mut word = [Word::uninit()];
                // SAFETY: the slot lies in the window and holds a count, which no other thread writes now.
                counts[i as usize] = unsafe {
                    memory.at(4 * slot).read(&mut word);
                    word[0].assume_init()
                };
            }
        }
    }
    scratch::release::<C>();
    counts
}
