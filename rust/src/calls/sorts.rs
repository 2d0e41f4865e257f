//! Calls that put items in order.

use crate::Payload;
use crate::coop::sort::put_in_order;
use crate::group::call::Options;
use crate::options::{Ascending, By, Descending, KeyBits, SmallScratch, Using};
use crate::order::Ranking;
use core::ops::Range;

/// Calls that put items in order. All are stable in both directions: of equal keys, the earlier comes first.
///
/// Keys are [numbers](super::Number), unless the call has [`by`](Self::by) or [`using`](Self::using). Each comes back
/// with the bits that it had.
pub trait Sorts: Options {
    /// Compares items by what `key` gives for each. For an order, that is a [number](super::Number).
    #[inline(always)]
    fn by<T, K, F: FnMut(T) -> K>(self, key: F) -> By<Self, F> {
        By(self, key)
    }

    /// The call's function of two items: `less` for an order, `equal` for flags, or what takes a difference.
    ///
    /// `less` is a strict weak order. If it is not, the results are unspecified items of the tile.
    #[inline(always)]
    fn using<T, R, F: FnMut(T, T) -> R>(self, function: F) -> Using<Self, F> {
        Using(self, function)
    }

    /// The least key comes first. This is the default of the sorts.
    #[inline(always)]
    fn ascending(self) -> Ascending<Self> {
        Ascending(self)
    }

    /// The greatest key comes first. This is the default of top-k.
    #[inline(always)]
    fn descending(self) -> Descending<Self> {
        Descending(self)
    }

    /// A sort of numbers looks only at these bits, and takes fewer passes.
    ///
    /// They count from the lowest bit of an unsigned number that has the keys' order: an unsigned key itself, or a
    /// signed one with its sign bit flipped. For a float it is the top bit alone, plus or minus the magnitude; NaN is
    /// all ones. The sort panics if the range lies outside the key, or differs between threads.
    #[inline(always)]
    fn key_bits(self, bits: Range<u32>) -> KeyBits<Self> {
        KeyBits(self, bits.start, bits.end)
    }

    /// A radix sort takes less scratch, for more barriers.
    #[inline(always)]
    fn small_scratch(self) -> SmallScratch<Self> {
        SmallScratch(self)
    }

    /// The valid keys in order. The others stay where they are.
    #[inline(always)]
    fn sort<P: Payload>(self, keys: P) -> P
    where
        Self::Comparison: Ranking<P::Item>,
    {
        put_in_order::<_, _, _, false, false>(self, keys, keys, 0).0
    }

    /// `(keys, values)`, both in the order of the keys.
    #[inline(always)]
    fn sort_by_key<P: Payload, V: Payload>(self, keys: P, values: V) -> (P, V)
    where
        Self::Comparison: Ranking<P::Item>,
    {
        put_in_order::<_, _, _, true, false>(self, keys, values, 0)
    }

    /// The `k` greatest keys, from the greatest on, at the first `k` positions. The others hold unspecified items.
    ///
    /// # Panics
    /// If `k` is above the number of valid keys, or differs between threads.
    #[inline(always)]
    fn top_k<P: Payload>(self, keys: P, k: usize) -> P
    where
        Self::Comparison: Ranking<P::Item>,
    {
        put_in_order::<_, _, _, false, true>(self, keys, keys, k).0
    }

    /// `(keys, values)`: [`top_k`](Self::top_k), with each key's value.
    #[inline(always)]
    fn top_k_by_key<P: Payload, V: Payload>(self, keys: P, values: V, k: usize) -> (P, V)
    where
        Self::Comparison: Ranking<P::Item>,
    {
        put_in_order::<_, _, _, true, true>(self, keys, values, k)
    }
}

impl<C: Options> Sorts for C {}
