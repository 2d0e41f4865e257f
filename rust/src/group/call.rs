//! What a collective is called on: a group, alone or with options. No public path leads here, which seals these traits.

use super::{Group, Shape};
use crate::Payload;
use crate::limit::Limit;
use crate::target::Shared;
use core::marker::PhantomData;

/// A group, and the options that have been added to it.
pub trait Options: Sized {
    type Group: Group;
    type Start;
    type Reply: Reply;
    const GIVEN: u8;
    const SCRATCH_BYTES: Option<usize>;

    fn settings(self) -> Settings<Self::Group, Self::Start>;
}

/// The options that have values.
pub struct Settings<G, S> {
    pub valid: Option<usize>,
    pub scratch: Option<Shared>,
    pub start: S,
    pub group: PhantomData<G>,
}

impl<G: Shape, S> Settings<G, S> {
    /// The items of the group's sequence that count.
    #[inline(always)]
    pub fn tile<P: Payload>(&self) -> Limit {
        Limit::of_tile(G::own_size() * P::LEN as u32, self.valid)
    }

    #[inline(always)]
    pub(crate) fn starting<New>(self, start: New) -> Settings<G, New> {
        Settings { valid: self.valid, scratch: self.scratch, start, group: self.group }
    }
}

/// What is folded in first.
#[diagnostic::on_unimplemented(message = "cohort: init or prefix is not of the items' type, `{T}`")]
pub trait Start<T> {
    #[inline(always)]
    fn init(&self) -> Option<T> {
        None
    }

    #[inline(always)]
    fn prefix(&mut self, aggregate: T) -> T {
        aggregate
    }
}

pub struct NoStart;
pub struct FromValue<T>(pub T);
pub struct FromFunction<F>(pub F);

/// The form of a scan's result.
pub trait Reply {
    type Of<P: Payload>;
    fn of<P: Payload>(values: P, aggregate: P::Item) -> Self::Of<P>;
}

pub enum ValuesOnly {}
pub enum AndAggregate {}

impl<T> Start<T> for NoStart {}

impl<T: Copy> Start<T> for FromValue<T> {
    #[inline(always)]
    fn init(&self) -> Option<T> {
        Some(self.0)
    }
}

impl<T, F: FnMut(T) -> T> Start<T> for FromFunction<F> {
    #[inline(always)]
    fn prefix(&mut self, aggregate: T) -> T {
        self.0(aggregate)
    }
}

impl Reply for ValuesOnly {
    type Of<P: Payload> = P;

    #[inline(always)]
    fn of<P: Payload>(values: P, _aggregate: P::Item) -> P {
        values
    }
}

impl Reply for AndAggregate {
    type Of<P: Payload> = (P, P::Item);

    #[inline(always)]
    fn of<P: Payload>(values: P, aggregate: P::Item) -> (P, P::Item) {
        (values, aggregate)
    }
}

impl<G: Shape> Options for G {
    type Group = G;
    type Start = NoStart;
    type Reply = ValuesOnly;
    const GIVEN: u8 = 0;
    const SCRATCH_BYTES: Option<usize> = None;

    #[inline(always)]
    fn settings(self) -> Settings<G, NoStart> {
        Settings { valid: None, scratch: None, start: NoStart, group: PhantomData }
    }
}
