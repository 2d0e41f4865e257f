//! The place of each blocked item in the stable order by one narrow digit, found by counters for each thread.
//!
//! Each thread counts its own items in a column of 16-bit counters, one for each digit. Read digit by digit, the
//! exclusive sum of all counters is the rank of each thread's first item with each digit. Two digits share a word, so
//! one scan ranks both halves of the digits at once.

use crate::Payload;
use crate::coop::counts::Counts;
use crate::group::tile::Tile;
use crate::group::{Shape, divides_by};
use crate::items::{build, items_of};
use crate::target::{self, Shared};

const LONGEST_COLUMN: usize = 16;

/// The counters of a whole block stay within 16 KiB.
pub const fn widest_digit<G: Shape>() -> u32 {
    match G::MAX_SIZE * G::SIBLINGS {
        ..=256 => 5,
        257..=512 => 4,
        _ => 3,
    }
}

pub const fn counter_bytes<G: Shape>(digit_bits: u32) -> usize {
    (G::MAX_SIZE as usize * size_of::<u16>()) << digit_bits
}

/// The ranks of the items whose digits are the bits of `mask` in `words`. They are a permutation of the tile.
///
/// # Safety
/// `memory` has [`counter_bytes`] and is free; it is so again after a barrier. The tile has fewer than 65,536 items,
/// and `mask` is below `1 << digit_bits`.
#[inline(always)]
pub unsafe fn rank<G: Shape, P: Payload<Item = u32>>(
    words: P,
    mask: u32,
    digit_bits: u32,
    memory: Shared,
    counts: Counts,
) -> P {
    let (rank, size, pairs) = (G::own_rank(), G::own_size(), 1_u32 << (digit_bits - 1));
    let counters = Tile::<u32>::new(memory, pairs as usize);
    let is_straight = divides_by::<G>(counters.period());
    let counter = |i: usize| {
        let (pair, half) = (items_of(&words)[i] & mask & (pairs - 1), (items_of(&words)[i] & mask & pairs) / pairs);
        let word =
            if is_straight { counters.offset(rank) + pair * 4 * size } else { counters.offset(pair * size + rank) };
        // In this order, one instruction both masks and merges each part.
        memory.at(target::opaque(word) | (2 * half))
    };

    // SAFETY: a thread keeps to its own column, then to its own grain, and then only reads, with barriers between.
    unsafe {
        for pair in 0..pairs {
            if is_straight { counters.at(rank).past(pair * 4 * size) } else { counters.at(pair * size + rank) }
                .set(0_u32);
        }
        let among_own: P = build(|i| {
            let earlier: u16 = counter(i).get();
            counter(i).set(earlier + 1);
            earlier.into()
        });
        G::barrier();

        let mut grain = counters.read_grain(rank, [0_u32; LONGEST_COLUMN]);
        let mut running = counts.of_halves::<G>(grain.iter().sum());
        for count in &mut grain {
            (*count, running) = (running, running + *count);
        }
        counters.write_grain(rank, grain);
        G::barrier();

        // LLVM would take a tile's halving of such a sum for an average, and compute it the long way.
        build(|i| target::opaque(items_of(&among_own)[i] + u32::from(counter(i).get::<u16>())))
    }
}
