//! Calls that move items between threads.

use crate::coop::{broadcast, compact, exchange, gather, scatter};
use crate::group::call::{Options, Start};
use crate::options::{Fill, Guarded};
use crate::{Items, Layout, Payload, Value};

/// Calls that move items between threads.
pub trait Moves: Options {
    /// What [`scatter`](Self::scatter), [`gather`](Self::gather) or [`compact`](Self::compact) gives where no item
    /// arrives.
    #[inline(always)]
    fn fill<T: Value>(self, value: T) -> Fill<Self, T> {
        Fill(self, value)
    }

    /// A [`scatter`](Self::scatter) drops the items whose ranks lie outside its tile.
    #[inline(always)]
    fn guarded(self) -> Guarded<Self> {
        Guarded(self)
    }

    /// The group's sequence in the layout of the result's type. It takes no valid count.
    #[inline(always)]
    fn exchange<T: Value, const N: usize, L: Layout>(self, x: Items<T, N, impl Layout>) -> Items<T, N, L> {
        exchange::exchange(self, x)
    }

    /// The sequence in which each valid item stands at the position that its rank names, in any layout.
    ///
    /// A position that no item is sent to has the fill, or else keeps its item. Of items with the same rank, an
    /// unspecified one arrives.
    ///
    /// # Panics
    /// If a valid item's rank lies outside the tile, unless the call is [`guarded`](Self::guarded).
    #[inline(always)]
    fn scatter<P: Payload>(self, x: P, ranks: impl Payload<Item: TryInto<u32>>) -> P
    where
        Self::Start: Start<P::Item>,
    {
        scatter::scatter(self, x, ranks)
    }

    /// For each item, the one at that position of the sequence, in any layout.
    ///
    /// # Panics
    /// If a position lies outside the valid items, unless there is a [`fill`](Self::fill) to give for it.
    #[inline(always)]
    fn gather<P: Payload>(self, x: P, positions: impl Payload<Item: TryInto<u32>>) -> P
    where
        Self::Start: Start<P::Item>,
    {
        gather::gather(self, x, positions)
    }

    /// For each of the n valid items, in any layout, item `(i + distance) mod n`. The others come back unchanged.
    #[inline(always)]
    fn rotate<P: Payload>(self, x: P, distance: isize) -> P {
        gather::rotate(self, x, distance)
    }

    /// The whole payload of one rank, which all threads name alike, in any layout. It takes no valid count.
    ///
    /// # Panics
    /// If the rank lies outside the group. Also if threads name different ranks, in a group that may be wider than a
    /// warp.
    #[inline(always)]
    fn broadcast<P: Payload>(self, x: P, rank: usize) -> P {
        broadcast::broadcast(self, x, rank)
    }

    /// `(values, count)`: the flagged valid items in their order, and their number. The positions after them have the
    /// fill, or else keep their items.
    #[inline(always)]
    fn compact<P: Payload>(self, x: P, flags: impl Payload<Item = bool>) -> (P, usize)
    where
        Self::Start: Start<P::Item>,
    {
        compact::compact(self, x, flags)
    }
}

impl<C: Options> Moves for C {}
