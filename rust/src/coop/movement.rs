//! Load and store: a tile between memory and the group's registers.

use super::wide_access::WideAccess;
use crate::group::Shape;
use crate::group::call::Options;
use crate::items::{items_of, position, spacing};
use crate::limit::Limit;
use crate::options::{VALID, accept, has};
use crate::words::Staging;
use crate::{Payload, SliceMut, Source};

/// The L1 cache merges the pieces of shorter runs by itself.
const SHORTEST_TRADED_LOAD: usize = 8;
/// Stores go through to the L2 cache, where half a sector costs as much as a whole one.
const SHORTEST_TRADED_STORE: usize = 2;

/// The items that count, all of which lie within a slice of `len`.
#[inline(always)]
fn checked_tile<C: Options, P: Payload>(call: C, len: usize) -> Limit {
    const { accept::<C>(VALID) };
    let tile = call.settings().tile::<P>();
    assert!(tile.count as usize <= len, "cohort: the slice is shorter than the items that count");
    tile
}

#[inline(always)]
pub fn load_whole<C: Options, P: Payload>(call: C, source: impl Source<P::Item>) -> P {
    const { assert!(!has::<C>(VALID), "cohort: a load with a valid count needs a fill; use load_or") };
    load(call, source, None)
}

/// `fill` is missing only for a whole tile.
#[inline(always)]
pub fn load<C: Options, P: Payload>(call: C, source: impl Source<P::Item>, fill: Option<P::Item>) -> P {
    let (first, len) = source.raw_parts();
    let tile = checked_tile::<C, P>(call, len);
    let (rank, size) = (C::Group::own_rank(), C::Group::own_size());
    let mut x = Staging::<P>::empty();
    if WideAccess::<C::Group, P, SHORTEST_TRADED_LOAD>::applies(first, tile) {
        // SAFETY: it applies, and the tile lies within the slice.
        unsafe { WideAccess::<C::Group, P, SHORTEST_TRADED_LOAD>::read(first, &mut x) }
    } else {
        let start = position::<P>(rank, size, 0);
        for i in 0..P::LEN {
            let step = i as u32 * spacing::<P>(rank, size);
            let item = match fill {
                Some(fill) if !tile.seen_from(start).has(step) => fill,
                // SAFETY: the item counts, so it lies within the slice.
                _ => unsafe { first.add(start as usize).add(step as usize).read() },
            };
            // SAFETY: a payload is an array of `LEN` items.
            unsafe { x.start().cast::<P::Item>().add(i).write(item) }
        }
    }
    // SAFETY: either way has written every item.
    unsafe { x.value() }
}

#[inline(always)]
pub fn store<C: Options, P: Payload>(call: C, slice: SliceMut<P::Item>, x: P) {
    let tile = checked_tile::<C, P>(call, slice.len);
    let (rank, size) = (C::Group::own_rank(), C::Group::own_size());
    if WideAccess::<C::Group, P, SHORTEST_TRADED_STORE>::applies(slice.first, tile) {
        // SAFETY: it applies, the tile lies within the slice, and the group's contract rules out a race.
        unsafe { WideAccess::<C::Group, P, SHORTEST_TRADED_STORE>::write(slice.first, &mut Staging::new(x)) }
    } else {
        let start = position::<P>(rank, size, 0);
        for (i, &item) in items_of(&x).iter().enumerate() {
            let step = i as u32 * spacing::<P>(rank, size);
            if tile.seen_from(start).has(step) {
                // SAFETY: the item counts, so it lies within the slice. The group's contract rules out a race.
                unsafe { slice.first.add(start as usize).add(step as usize).write(item) }
            }
        }
    }
}
