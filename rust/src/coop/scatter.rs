//! Each item to the position that its thread names.

use super::gather::{below, fetch};
use crate::Payload;
use crate::group::Shape;
use crate::group::call::{Options, Start};
use crate::group::tile::{Tile, tile_bytes};
use crate::items::{Beside, build, expect_alike, items_of, position};
use crate::options::{FILL, GUARDED, VALID, accept, has};
use crate::scratch::{self, Need};
use crate::target::Shared;
use crate::words::Staging;
use core::marker::PhantomData;

const NOWHERE: u32 = u32::MAX;
const NO_SENDER: u16 = u16::MAX;

struct Targets<G, P>(PhantomData<(G, P)>);

impl<G: Shape, P: Payload> Need for Targets<G, P> {
    const BYTES: usize = tile_bytes::<G, P>();
}

#[inline(always)]
pub fn scatter<C, P, R>(call: C, x: P, ranks: R) -> P
where
    C: Options<Start: Start<P::Item>>,
    P: Payload,
    R: Payload<Item: TryInto<u32>>,
{
    const {
        accept::<C>(VALID | FILL | GUARDED);
        expect_alike::<P, R>();
        assert!((C::Group::MAX_SIZE as usize * P::LEN) < 1 << 16, "cohort: a scatter takes fewer than 65,536 items");
    }
    let settings = call.settings();
    let (sent, fill) = (settings.tile::<P>(), settings.start.init());
    let place = |i| position::<P>(C::Group::own_rank(), C::Group::own_size(), i);
    let to: Beside<P, u32> = build(|i| {
        if !sent.has(place(i)) {
            return NOWHERE;
        }
        let rank = below(items_of(&ranks)[i], C::Group::own_size() * P::LEN as u32);
        assert!(
            rank.is_some() || has::<C>(GUARDED),
            "cohort: scatter is given a rank outside its tile; guarded drops those"
        );
        rank.unwrap_or(NOWHERE)
    });
    let memory = scratch::acquire::<C, Targets<C::Group, P>>(settings.scratch);

    if const { matches!(size_of::<P::Item>(), 0 | 1 | 2 | 4 | 8) } {
        let background = build(|i| fill.unwrap_or(items_of(&x)[i]));
        // SAFETY: the memory is of that size, and the ranks are checked.
        return unsafe { send::<C::Group, P>(x, items_of(&to), background, memory) };
    }
    // Two items that are sent to one place in several accesses could mix. So each place learns its sender, and fetches.
    // SAFETY: the tile has more than two bytes for each item, the ranks are checked, and senders are positions.
    unsafe {
        let own: Beside<P, u16> = build(|i| place(i) as u16);
        let senders = send::<C::Group, _>(own, items_of(&to), build(|_| NO_SENDER), memory);
        let sender = |i: usize| Some(items_of(&senders)[i]).filter(|&sender| sender != NO_SENDER);
        let from: Beside<P, u32> = build(|i| sender(i).map_or(place(i), u32::from));
        let fetched = fetch::<C::Group, P>(x, items_of(&from), memory);
        build(|i| fill.filter(|_| sender(i).is_none()).unwrap_or(items_of(&fetched)[i]))
    }
}

/// # Safety
/// `memory` has room for the tile and is free. One access moves an item, and `to` has positions or `NOWHERE`.
#[inline(always)]
unsafe fn send<G: Shape, P: Payload>(x: P, to: &[u32], background: P, memory: Shared) -> P {
    let (tile, size) = (Tile::new(memory, P::LEN), size_of::<P::Item>());
    // SAFETY: barriers part the three steps, and the second leaves a whole item wherever it writes.
    let result = unsafe {
        tile.write_own::<G, P>(background);
        G::barrier();
        for (&item, &to) in items_of(&x).iter().zip(to) {
            if size > 0 && to != NOWHERE {
                tile.at(to).write_contended(size, Staging::new(item).start());
            }
        }
        G::barrier();
        tile.read_own::<G, P>()
    };
    G::barrier();
    result
}
