//! Gather and rotate: each item from a position that its thread names.

use crate::Payload;
use crate::group::Shape;
use crate::group::call::{Options, Start};
use crate::group::lanes::Lanes;
use crate::group::tile::{Tile, tile_bytes};
use crate::items::{Beside, build, expect_alike, items_of, position};
use crate::options::{FILL, VALID, accept};
use crate::scratch::{self, Need};
use crate::target::Shared;
use crate::words::{Staging, Word};
use core::marker::PhantomData;

struct Sources<G, P>(PhantomData<(G, P)>);

impl<G: Shape, P: Payload> Need for Sources<G, P> {
    const BYTES: usize = if G::FITS_IN_WARP && P::LEN == 1 { 0 } else { tile_bytes::<G, P>() };
}

/// An integer as a position, if it is below `count`.
#[inline(always)]
pub fn below(index: impl TryInto<u32>, count: u32) -> Option<u32> {
    index.try_into().ok().filter(|&index| index < count)
}

/// The items at the positions `from(i)`. It ends with a barrier.
///
/// # Safety
/// `memory` has room for the tile and is free, and the positions lie in the tile.
#[inline(always)]
pub unsafe fn fetch<G: Shape, P: Payload>(x: P, from: &[u32], memory: Shared) -> P {
    let tile = Tile::new(memory, P::LEN);
    // SAFETY: each position has one writer, and all are written before the barrier.
    let result = unsafe {
        tile.write_own::<G, P>(x);
        G::barrier();
        build(|i| tile.at(from[i]).get())
    };
    G::barrier();
    result
}

/// Like [`fetch`], a word at a time, so that the scratch does not depend on the items' type.
///
/// # Safety
/// Likewise, with room for a tile of words.
#[inline(always)]
pub unsafe fn fetch_by_words<G: Shape, P: Payload>(x: P, from: &[u32], memory: Shared) -> P {
    let size = size_of::<P::Item>();
    if const { matches!(size_of::<P::Item>(), 1 | 2 | 4) } {
        // SAFETY: the caller's promise.
        return unsafe { fetch::<G, P>(x, from, memory) };
    }
    let mut x = Staging::new(x);
    for word in 0..size.div_ceil(4) {
        let (first, bytes) = (x.start().wrapping_add(4 * word), (size - 4 * word).min(4));
        // SAFETY: the copies keep within each item, and a word may hold any bytes.
        unsafe {
            let words: Beside<P, Word> = build(|i| {
                let mut word = Word::uninit();
                first.add(i * size).copy_to_nonoverlapping(word.as_mut_ptr().cast(), bytes);
                word
            });
            let words = fetch::<G, _>(words, from, memory);
            for i in 0..P::LEN {
                first.add(i * size).copy_from_nonoverlapping(items_of(&words)[i].as_ptr().cast(), bytes);
            }
        }
    }
    // SAFETY: all words of an item have come from one position.
    unsafe { x.value() }
}

/// # Safety
/// The positions lie in the tile.
#[inline(always)]
unsafe fn rearrange<C: Options, P: Payload>(x: P, from: Beside<P, u32>, given: Option<Shared>) -> P {
    if const { C::Group::FITS_IN_WARP && P::LEN == 1 } {
        return Lanes::of::<C::Group>().broadcast(x, items_of(&from)[0]);
    }
    // SAFETY: the caller's promise, and the memory is of that size.
    unsafe { fetch::<C::Group, P>(x, items_of(&from), scratch::acquire::<C, Sources<C::Group, P>>(given)) }
}

#[inline(always)]
pub fn gather<C, P, R>(call: C, x: P, positions: R) -> P
where
    C: Options<Start: Start<P::Item>>,
    P: Payload,
    R: Payload<Item: TryInto<u32>>,
{
    const {
        accept::<C>(VALID | FILL);
        expect_alike::<P, R>();
    }
    let settings = call.settings();
    let (count, fill) = (settings.tile::<P>().count as u32, settings.start.init());
    let sources: Beside<P, Option<u32>> = build(|i| below(items_of(&positions)[i], count));
    let source = |i: usize| items_of(&sources)[i];
    for i in 0..P::LEN {
        assert!(source(i).is_some() || fill.is_some(), "cohort: gather is given a position outside its valid items");
    }
    // SAFETY: the positions are checked.
    let values = unsafe { rearrange::<C, P>(x, build(|i| source(i).unwrap_or(0)), settings.scratch) };
    build(|i| fill.filter(|_| source(i).is_none()).unwrap_or(items_of(&values)[i]))
}

#[inline(always)]
pub fn rotate<C: Options, P: Payload>(call: C, x: P, distance: isize) -> P {
    const { accept::<C>(VALID) };
    let settings = call.settings();
    let tile = settings.tile::<P>();
    let (count, ahead) = (tile.count as u32, distance.rem_euclid(tile.count.max(1) as isize) as u32);
    let from = build(|i| match position::<P>(C::Group::own_rank(), C::Group::own_size(), i) {
        own if !tile.has(own) => own,
        own if own + ahead < count => own + ahead,
        own => own + ahead - count,
    });
    // SAFETY: each is the item's own position, or below the count.
    unsafe { rearrange::<C, P>(x, from, settings.scratch) }
}
