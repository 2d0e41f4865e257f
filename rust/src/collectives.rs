//! The calls that a group makes together.

use crate::coop::{histogram, movement, reduce, scan};
use crate::group::call::{Options, Start};
use crate::op::{Operator, Plus};
use crate::options::{InScratch, Init, Prefix, Reverse, Scanned, Valid, WithAggregate};
use crate::{Items, Payload, Scratch, SliceMut, Source, Striped, Value};

/// The collectives of a [`Group`](crate::Group), and their options.
///
/// Every thread of the group makes the call, and no barrier is needed before or after it. Options come first, in any
/// order, as in `block.valid(n).reverse().inclusive_sum(x)`. One that does not apply is a compile error.
pub trait Collectives: Options {
    /// Only the first `count` items of the group's sequence count; it is clamped to the tile. The rest are never
    /// loaded, stored or shown to the operator, and a scan returns them unchanged.
    #[inline(always)]
    fn valid(self, count: usize) -> Valid<Self> {
        Valid(self, count)
    }

    /// A reduce or scan folds `value` in first, once.
    #[inline(always)]
    fn init<T: Value>(self, value: T) -> Init<Self, T> {
        Init(self, value)
    }

    /// In a scan, rank 0 calls `f(aggregate)` once, and its result is folded in first. This chains tiles. It is not
    /// called for an empty tile, and not allowed with `init`.
    #[inline(always)]
    fn prefix<T: Value, F: FnMut(T) -> T>(self, f: F) -> Prefix<Self, F> {
        Prefix(self, f)
    }

    /// Scans the valid items from the last: result i is `op(op(op(init, x[n - 1]), ...), x[i])`. The aggregate has that
    /// order too. For `shift` and `adjacent_difference`, an item's neighbour is the next one.
    #[inline(always)]
    fn reverse(self) -> Reverse<Self> {
        Reverse(self)
    }

    /// A scan returns `(values, aggregate)`. Every thread gets the fold of all valid items, without `init` or `prefix`.
    /// With none, that is the operator's identity, or else unspecified.
    #[inline(always)]
    fn with_aggregate(self) -> WithAggregate<Self> {
        WithAggregate(self)
    }

    /// Uses the caller's memory and declares none, at the cost of one more barrier. Less than
    /// [`ScratchSize`](crate::ScratchSize) says is a compile error.
    #[inline(always)]
    fn scratch<const BYTES: usize>(
        self,
        scratch: Scratch<Self::Group, BYTES>,
    ) -> InScratch<Self, Scratch<Self::Group, BYTES>> {
        InScratch(self, scratch)
    }

    /// The whole tile at the start of `source`, in the layout of the result's type. It is no barrier.
    ///
    /// # Panics
    /// If the slice is shorter than the tile.
    #[inline(always)]
    fn load<P: Payload>(self, source: impl Source<P::Item>) -> P {
        movement::load_whole(self, source)
    }

    /// Like [`load`](Self::load), with `fill` for the items past the valid count.
    ///
    /// # Panics
    /// If the slice is shorter than the items that count.
    #[inline(always)]
    fn load_or<P: Payload>(self, source: impl Source<P::Item>, fill: P::Item) -> P {
        movement::load(self, source, Some(fill))
    }

    /// Writes the group's items to the tile at the start of `slice`. It is no barrier.
    ///
    /// # Panics
    /// If the slice is shorter than the items that count.
    #[inline(always)]
    fn store<P: Payload>(self, slice: SliceMut<P::Item>, x: P) {
        movement::store(self, slice, x);
    }

    /// The fold of the group's sequence, in every thread. With no valid items it is `init`, else the operator's
    /// identity, else unspecified.
    #[inline(always)]
    fn reduce<P: Payload>(self, x: P, op: impl Operator<P::Item>) -> P::Item
    where
        Self::Start: Start<P::Item>,
    {
        reduce::reduce(self, x, op, true)
    }

    /// Like [`reduce`](Self::reduce), but only rank 0 gets the result, which saves the broadcast.
    #[inline(always)]
    fn reduce_to_root<P: Payload>(self, x: P, op: impl Operator<P::Item>) -> Option<P::Item>
    where
        Self::Start: Start<P::Item>,
    {
        reduce::reduce_to_root(self, x, op)
    }

    /// [`reduce`](Self::reduce) with [`Plus`].
    #[inline(always)]
    fn sum<P: Payload>(self, x: P) -> P::Item
    where
        Self::Start: Start<P::Item>,
        Plus: Operator<P::Item>,
    {
        self.reduce(x, Plus)
    }

    /// [`reduce_to_root`](Self::reduce_to_root) with [`Plus`].
    #[inline(always)]
    fn sum_to_root<P: Payload>(self, x: P) -> Option<P::Item>
    where
        Self::Start: Start<P::Item>,
        Plus: Operator<P::Item>,
    {
        self.reduce_to_root(x, Plus)
    }

    /// For each item, the fold of all items up to and including it. Striped items are a compile error.
    #[inline(always)]
    fn inclusive_scan<P: Payload>(self, x: P, op: impl Operator<P::Item>) -> Scanned<Self, P>
    where
        Self::Start: Start<P::Item>,
    {
        scan::scan::<_, _, _, false>(self, x, op)
    }

    /// For each item, the fold of all items before it. It needs `init`, `prefix` or a built-in operator. Striped items
    /// are a compile error.
    #[inline(always)]
    fn exclusive_scan<P: Payload>(self, x: P, op: impl Operator<P::Item>) -> Scanned<Self, P>
    where
        Self::Start: Start<P::Item>,
    {
        scan::scan::<_, _, _, true>(self, x, op)
    }

    /// [`inclusive_scan`](Self::inclusive_scan) with [`Plus`].
    #[inline(always)]
    fn inclusive_sum<P: Payload>(self, x: P) -> Scanned<Self, P>
    where
        Self::Start: Start<P::Item>,
        Plus: Operator<P::Item>,
    {
        self.inclusive_scan(x, Plus)
    }

    /// [`exclusive_scan`](Self::exclusive_scan) with [`Plus`].
    #[inline(always)]
    fn exclusive_sum<P: Payload>(self, x: P) -> Scanned<Self, P>
    where
        Self::Start: Start<P::Item>,
        Plus: Operator<P::Item>,
    {
        self.exclusive_scan(x, Plus)
    }

    /// How often each bin index occurs among the samples. One outside `0..BINS` is not counted.
    ///
    /// Counter i of thread r is that of bin `i * size + r`, and is zero past `BINS`. Tiles accumulate by `+=`.
    ///
    /// # Panics
    /// If `K` counters a thread do not cover the bins. Where the group's type shows that, it is a compile error.
    #[inline(always)]
    fn histogram<const BINS: usize, const K: usize>(
        self,
        samples: impl Payload<Item: TryInto<u32>>,
    ) -> Items<u32, K, Striped> {
        histogram::histogram::<_, _, u32, BINS, K>(self, samples)
    }
}

impl<C: Options> Collectives for C {}
