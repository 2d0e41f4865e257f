//! Calls on each item and its neighbour.

use crate::coop::neighbours;
use crate::group::call::{Options, Start};
use crate::items::Shaped;
use crate::options::{Edge, RestartAt};
use crate::order::{Difference, Equality};
use crate::{Payload, Value};

/// A flag for each item of `P`: a `bool`, or `Items` of them.
pub type Flags<P> = <P as Shaped>::FlagsOf;

/// Calls on each item and its neighbour. Items past the valid count come back unchanged, and their flags are false.
pub trait Neighbours: Options {
    /// The neighbouring tile's item, which the item at the end treats as any other neighbour.
    #[inline(always)]
    fn edge<T: Value>(self, value: T) -> Edge<Self, T> {
        Edge(self, value)
    }

    /// A scan starts again at each item whose flag is set, which is the first of its segment in the order of the scan.
    ///
    /// `init` applies to every segment, and `prefix` only to the items before the first flag. The aggregate covers the
    /// items from the last flag on. An exclusive scan needs `init` or a built-in operator.
    #[inline(always)]
    fn restart_at<H: Payload<Item = bool>>(self, flags: H) -> RestartAt<Self, H> {
        RestartAt(self, flags)
    }

    /// Each item's predecessor, and `edge` for the first. With `reverse`, its successor, and `edge` for the last.
    #[inline(always)]
    fn shift<P: Payload>(self, x: P, edge: P::Item) -> P {
        neighbours::shift(self, x, edge)
    }

    /// Each item minus its predecessor, or with `reverse` its successor. Integers wrap. An item with no such neighbour
    /// is unchanged. [`using`](super::Sorts::using) gives another function of `(item, neighbour)`.
    #[inline(always)]
    fn adjacent_difference<P: Payload>(self, x: P) -> P
    where
        Self::Start: Start<P::Item>,
        Self::Comparison: Difference<P::Item>,
    {
        neighbours::adjacent_difference(self, x)
    }

    /// Flags the first item, and each that differs from the one before it. Items are compared by `==`, so each NaN is a
    /// run of its own; or [`by`](super::Sorts::by) their keys; or [`using`](super::Sorts::using) `equal(earlier,
    /// later)`.
    #[inline(always)]
    fn head_flags<P: Payload>(self, x: P) -> Flags<P>
    where
        Self::Start: Start<P::Item>,
        Self::Comparison: Equality<P::Item>,
    {
        neighbours::flags(self, x, false)
    }

    /// Like [`head_flags`](Self::head_flags), for the last item and each that differs from the one after it.
    #[inline(always)]
    fn tail_flags<P: Payload>(self, x: P) -> Flags<P>
    where
        Self::Start: Start<P::Item>,
        Self::Comparison: Equality<P::Item>,
    {
        neighbours::flags(self, x, true)
    }
}

impl<C: Options> Neighbours for C {}
