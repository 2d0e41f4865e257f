//! The same sequence in another layout.

use crate::Payload;
use crate::group::Shape;
use crate::group::call::Options;
use crate::group::lanes::Lanes;
use crate::group::tile::{Tile, tile_bytes};
use crate::items::{build, items_of};
use crate::options::{SCRATCH, accept, has};
use crate::scratch::{self, Need, Use};
use crate::target::WARP_SIZE;
use core::marker::PhantomData;

struct Crossing<G, P, Q>(PhantomData<(G, P, Q)>);

impl<G: Shape, P: Payload, Q: Payload> Crossing<G, P, Q> {
    const MOVES_NOTHING: bool = P::LEN == 1
        || G::MAX_SIZE == 1
        || (P::STRIPED == Q::STRIPED && (P::BY_WARPS == Q::BY_WARPS || G::FITS_IN_WARP));
    /// Items that stay in their warp need no barrier of the group.
    const WITHIN_WARPS: bool = !G::FITS_IN_WARP && P::STRIPED == P::BY_WARPS && Q::STRIPED == Q::BY_WARPS;
}

impl<G: Shape, P: Payload, Q: Payload> Need for Crossing<G, P, Q> {
    const BYTES: usize = if Self::MOVES_NOTHING { 0 } else { tile_bytes::<G, P>() };
    const USE: Use =
        if Self::WITHIN_WARPS { Use::WithinWarps { grain_bytes: size_of::<P>() as u32 } } else { Use::Passing };
}

/// `P` and `Q` differ at most in layout.
#[inline(always)]
pub fn exchange<C: Options, P: Payload, Q: Payload<Item = P::Item>>(call: C, x: P) -> Q {
    const { accept::<C>(0) };
    if const { Crossing::<C::Group, P, Q>::MOVES_NOTHING } {
        return build(|i| items_of(&x)[i]);
    }
    let within_warps = Crossing::<C::Group, P, Q>::WITHIN_WARPS;
    let sync = |only_warp| if only_warp { Lanes::around::<C::Group>(WARP_SIZE).sync() } else { C::Group::barrier() };
    let tile = Tile::new(scratch::acquire::<C, Crossing<C::Group, P, Q>>(call.settings().scratch), P::LEN);
    // SAFETY: each layout gives each position to one thread, and all that write a thread's positions sync with it.
    let result = unsafe {
        tile.write_own::<C::Group, P>(x);
        sync(within_warps);
        tile.read_own::<C::Group, Q>()
    };
    sync(within_warps && !has::<C>(SCRATCH));
    result
}
