//! A stable radix sort of a group's numbers, with one pass for each digit from the lowest.

use super::Keys;
use super::ranks::{counter_bytes, rank, widest_digit};
use crate::Payload;
use crate::coop::counts::{Counts, then_counts};
use crate::group::Shape;
use crate::group::tile::{Tile, tile_bytes};
use crate::items::{Beside, build, items_of};
use crate::limit::Limit;
use crate::number::{Number, Unsigned};
use crate::order::{Directed, Natural};
use crate::scratch::{STATIC_SHARED_LIMIT, largest};
use crate::target::{self, Shared};
use core::ops::Range;

/// The width of a sort's digits, and the layout of its memory.
#[derive(Clone, Copy)]
pub struct Radix {
    digit_bits: u32,
    /// The counters, the keys and their origins take turns in one piece of memory, which costs barriers.
    overlaid: bool,
    keys_at: u32,
    origins_at: u32,
    pub bytes: usize,
}

impl Radix {
    const fn new<G: Shape, P: Payload>(digit_bits: u32, tracks: bool, small: bool) -> Self {
        let (counters, keys) = (counter_bytes::<G>(digit_bits).next_multiple_of(16), tile_bytes::<G, P>());
        let origins = if tracks { tile_bytes::<G, Beside<P, u16>>() } else { 0 };
        let apart = then_counts::<G>(counters + keys + origins);
        if small || apart * G::SIBLINGS as usize > STATIC_SHARED_LIMIT / 2 {
            let bytes = then_counts::<G>(largest(&[counters, keys, origins]));
            Self { digit_bits, overlaid: true, keys_at: 0, origins_at: 0, bytes }
        } else {
            let (keys_at, origins_at) = (counters as u32, (counters + keys) as u32);
            Self { digit_bits, overlaid: false, keys_at, origins_at, bytes: apart }
        }
    }

    /// A fifth bit doubles the counters, which costs more than the pass that it saves.
    pub const fn for_sort<G: Shape, P: Payload>(tracks: bool, small: bool) -> Self {
        Self::new::<G, P>(if widest_digit::<G>() < 4 { widest_digit::<G>() } else { 4 }, tracks, small)
    }

    /// The fewest passes that cover a few bits share them evenly.
    pub const fn for_bits<G: Shape, P: Payload>(bits: u32) -> Self {
        Self::new::<G, P>(bits.div_ceil(bits.div_ceil(widest_digit::<G>())), false, false)
    }

    /// Sorts the keys within `own` by these bits of their ordinals.
    ///
    /// # Safety
    /// `self` is made for this group and these keys, of which there are fewer than 65,536. `memory` has its size and is
    /// free. `bits` lies within the key, and is the same in all threads.
    #[inline(always)]
    pub unsafe fn sort<G: Shape, P: Payload<Item: Number>>(
        self,
        x: &mut Keys<P>,
        order: &mut Directed<Natural>,
        bits: Range<u32>,
        own: Limit,
        memory: Shared,
    ) {
        let (whole_digits, digit) = ((bits.end - bits.start).is_multiple_of(self.digit_bits), self.digit_bits);
        // Two passes gain from constant shifts. More would only take room.
        let mut begin = if bits.end - bits.start <= 2 * digit { bits.start } else { target::opaque(bits.start) };
        while begin < bits.end {
            let mask = u32::ones(if whole_digits { digit } else { digit.min(bits.end - begin) });
            // Items past the limit have the last digit in every pass, so they stay where they are.
            let words: Beside<P, u32> =
                build(
                    |i| if own.has(i as u32) { (order.ordinal(items_of(&x.keys)[i]) >> begin).low_word() } else { !0 },
                );
            // SAFETY: the caller's promise. The ranks are a permutation, and barriers part all uses of one place.
            unsafe {
                let ranks = rank::<G, _>(words, mask, digit, memory, Counts::ending::<G>(memory, self.bytes));
                self.move_all::<G, P>(x, items_of(&ranks), memory);
            }
            begin += digit;
        }
        if !self.overlaid {
            G::barrier();
        }
    }

    #[inline(always)]
    unsafe fn move_all<G: Shape, P: Payload>(self, x: &mut Keys<P>, ranks: &[u32], memory: Shared) {
        let (keys, origins) =
            (Tile::new(memory.past(self.keys_at), P::LEN), Tile::new(memory.past(self.origins_at), P::LEN));
        let take_turns = || {
            if self.overlaid {
                G::barrier();
            }
        };
        // SAFETY: the caller's promise.
        unsafe {
            let send_origins =
                |x: &Keys<P>| (0..P::LEN).for_each(|i| origins.at(ranks[i]).set(items_of(&x.origins)[i]));
            take_turns();
            (0..P::LEN).for_each(|i| keys.at(ranks[i]).set(items_of(&x.keys)[i]));
            if x.tracks && !self.overlaid {
                send_origins(x);
            }
            G::barrier();
            x.keys = keys.read_own::<G, P>();
            if x.tracks {
                if self.overlaid {
                    G::barrier();
                    send_origins(x);
                    G::barrier();
                }
                x.origins = origins.read_own::<G, _>();
            }
            take_turns();
        }
    }
}
