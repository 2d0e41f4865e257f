//! How a call compares items: as numbers, by a function of two, or by their keys. No public path leads here.

use crate::number::{Digits, Number, Unsigned};

pub struct Natural;
pub struct OnPairs<F>(pub F);
pub struct OnKeys<F>(pub F);

#[diagnostic::on_unimplemented(message = "cohort: `{T}` is no number, and no `by` or `using` puts it in order")]
pub(crate) trait Ranking<T> {
    /// A placeholder without `HAS_DIGITS`.
    type Key: Number;
    const HAS_DIGITS: bool = true;

    fn key(&mut self, item: T) -> Self::Key;

    /// The item that has this key, if it is its own.
    #[inline(always)]
    fn item(_key: Self::Key) -> Option<T> {
        None
    }

    /// NaNs are equal to each other, and at one end.
    #[inline(always)]
    #[expect(clippy::neg_cmp_op_on_partial_ord, reason = "it must hold for NaN")]
    fn less(&mut self, a: T, b: T, nan_is_least: bool) -> bool {
        let (a, b) = (self.key(a), self.key(b));
        !(a >= b) & !if nan_is_least { b } else { a }.is_unordered()
    }
}

#[diagnostic::do_not_recommend]
impl<T: Number> Ranking<T> for Natural {
    type Key = T;

    #[inline(always)]
    fn key(&mut self, item: T) -> T {
        item
    }

    #[inline(always)]
    fn item(key: T) -> Option<T> {
        Some(key)
    }
}

impl<T, K: Number, F: FnMut(T) -> K> Ranking<T> for OnKeys<F> {
    type Key = K;

    #[inline(always)]
    fn key(&mut self, item: T) -> K {
        self.0(item)
    }
}

impl<T, F: FnMut(T, T) -> bool> Ranking<T> for OnPairs<F> {
    type Key = u8;
    const HAS_DIGITS: bool = false;

    #[inline(always)]
    fn key(&mut self, _item: T) -> u8 {
        0
    }

    #[inline(always)]
    fn less(&mut self, a: T, b: T, _nan_is_least: bool) -> bool {
        self.0(a, b)
    }
}

/// A ranking and a direction.
pub(crate) struct Directed<R> {
    pub ranking: R,
    pub descending: bool,
}

impl<R> Directed<R> {
    /// Whether `a` comes strictly before `b`.
    #[inline(always)]
    pub fn before<T>(&mut self, a: T, b: T) -> bool
    where
        R: Ranking<T>,
    {
        if self.descending { self.ranking.less(b, a, false) } else { self.ranking.less(a, b, false) }
    }
}

impl Directed<Natural> {
    /// A number that is less for a key that comes earlier.
    #[inline(always)]
    pub fn ordinal<T: Number>(&self, key: T) -> T::Ordinal {
        if self.descending { key.ordinal() ^ Unsigned::ones(T::KEY_BITS) } else { key.ordinal() }
    }
}

pub(crate) trait Equality<T> {
    fn equal(&mut self, earlier: T, later: T) -> bool;
}

impl<T: PartialEq> Equality<T> for Natural {
    #[inline(always)]
    fn equal(&mut self, earlier: T, later: T) -> bool {
        earlier == later
    }
}

impl<T, K: PartialEq, F: FnMut(T) -> K> Equality<T> for OnKeys<F> {
    #[inline(always)]
    fn equal(&mut self, earlier: T, later: T) -> bool {
        self.0(earlier) == self.0(later)
    }
}

impl<T, F: FnMut(T, T) -> bool> Equality<T> for OnPairs<F> {
    #[inline(always)]
    fn equal(&mut self, earlier: T, later: T) -> bool {
        self.0(earlier, later)
    }
}

#[diagnostic::on_unimplemented(message = "cohort: `{T}` is no number, and no `using` subtracts it")]
pub(crate) trait Difference<T> {
    fn difference(&mut self, item: T, neighbour: T) -> T;
}

#[diagnostic::do_not_recommend]
impl<T: Number> Difference<T> for Natural {
    #[inline(always)]
    fn difference(&mut self, item: T, neighbour: T) -> T {
        item.minus(neighbour)
    }
}

impl<T, F: FnMut(T, T) -> T> Difference<T> for OnPairs<F> {
    #[inline(always)]
    fn difference(&mut self, item: T, neighbour: T) -> T {
        self.0(item, neighbour)
    }
}
