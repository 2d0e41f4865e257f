//! Calls that find or count items.

use super::Counter;
use crate::coop::{argmin, histogram, vote};
use crate::group::call::Options;
use crate::options::BySorting;
use crate::order::Ranking;
use crate::{Items, Payload, Striped};

/// Calls that find or count items, in any layout.
pub trait Tallies: Options {
    /// A histogram sorts its samples first, and adds each thread's runs at once. The tile has fewer than 65,536.
    #[inline(always)]
    fn by_sorting(self) -> BySorting<Self> {
        BySorting(self)
    }

    /// [`histogram`](crate::Collectives::histogram), with counters of type `T`.
    #[inline(always)]
    fn histogram_of<T: Counter, const BINS: usize, const K: usize>(
        self,
        samples: impl Payload<Item: TryInto<u32>>,
    ) -> Items<T, K, Striped> {
        histogram::histogram::<_, _, T, BINS, K>(self, samples)
    }

    /// `(value, position)` of the first least valid item, or of the first NaN, in every thread. `None` if there is
    /// none.
    ///
    /// Items are compared as by the [sorts](super::Sorts).
    #[inline(always)]
    fn argmin<P: Payload>(self, x: P) -> Option<(P::Item, usize)>
    where
        Self::Comparison: Ranking<P::Item>,
    {
        argmin::argmin::<_, _, _, false>(self, x)
    }

    /// Like [`argmin`](Self::argmin), for the greatest item.
    #[inline(always)]
    fn argmax<P: Payload>(self, x: P) -> Option<(P::Item, usize)>
    where
        Self::Comparison: Ranking<P::Item>,
    {
        argmin::argmin::<_, _, _, true>(self, x)
    }

    /// Whether any valid flag is set, in every thread.
    #[inline(always)]
    fn any(self, flags: impl Payload<Item = bool>) -> bool {
        vote::finds(self, flags, true)
    }

    /// Whether all valid flags are set, in every thread. With none, they are.
    #[inline(always)]
    fn all(self, flags: impl Payload<Item = bool>) -> bool {
        !vote::finds(self, flags, false)
    }
}

impl<C: Options> Tallies for C {}
