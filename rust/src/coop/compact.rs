//! The flagged items, in order, at the front of the tile.

use super::counts::{Counts, then_counts};
use crate::Payload;
use crate::group::Shape;
use crate::group::call::{Options, Start};
use crate::group::tile::{Tile, tile_bytes};
use crate::items::{Beside, build, expect_alike, expect_blocked, items_of};
use crate::limit::Limit;
use crate::options::{FILL, VALID, accept};
use crate::scratch::{self, Need, Use};
use crate::target::Shared;
use core::marker::PhantomData;

pub struct Packed<G, P>(PhantomData<(G, P)>);

impl<G: Shape, P> Need for Packed<G, P> {
    const BYTES: usize = then_counts::<G>(tile_bytes::<G, P>());
    const USE: Use = Use::Packed;
}

/// Puts the thread's flagged items at the positions from `next` on in a tile, which all may then read.
///
/// # Safety
/// `memory` has room for the tile and is free, and `next` counts the flags of the lower ranks.
#[inline(always)]
pub unsafe fn pack<G: Shape, P: Payload>(x: P, flags: &[bool], mut next: u32, memory: Shared) -> Tile<P::Item> {
    let tile = Tile::new(memory, P::LEN);
    for (&item, &flag) in items_of(&x).iter().zip(flags) {
        if flag {
            // SAFETY: no other item has this position.
            unsafe { tile.at(next).set(item) };
            next += 1;
        }
    }
    G::barrier();
    tile
}

#[inline(always)]
pub fn compact<C, P, F>(call: C, x: P, flags: F) -> (P, usize)
where
    C: Options<Start: Start<P::Item>>,
    P: Payload,
    F: Payload<Item = bool>,
{
    const {
        accept::<C>(VALID | FILL);
        expect_blocked::<P>();
        expect_alike::<P, F>();
    }
    let settings = call.settings();
    let (rank, fill) = (C::Group::own_rank(), settings.start.init());
    let own = settings.tile::<P>().seen_from(rank * P::LEN as u32);
    let flags: Beside<P, bool> = build(|i| own.has(i as u32) && items_of(&flags)[i]);
    let memory = scratch::acquire::<C, Packed<C::Group, P>>(settings.scratch);

    // SAFETY: the scan is a barrier after the last call's reads, and just the first `count` positions are then written.
    let (values, count) = unsafe {
        let counts = Counts::ending::<C::Group>(memory, Packed::<C::Group, P>::BYTES);
        let (before, count) = counts.of_flags::<C::Group>(items_of(&flags));
        let (tile, packed) = (pack::<C::Group, P>(x, items_of(&flags), before, memory), Limit::first(count));
        (tile.read_first(rank, packed.seen_from(rank * P::LEN as u32), |i| fill.unwrap_or(items_of(&x)[i])), count)
    };
    scratch::release::<C>();
    (values, count as usize)
}
