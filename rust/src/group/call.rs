//! What a collective is called on: a group, alone or with options. No public path leads here, which seals these traits.

use super::{Group, Shape};
use crate::Payload;
use crate::limit::Limit;
use crate::order::Natural;
use crate::target::Shared;
use core::marker::PhantomData;
use core::ops::Range;

/// A group, and the options that have been added to it.
pub trait Options: Sized {
    type Group: Group;
    type Start;
    type Reply: Reply;
    type Comparison;
    /// A placeholder without `restart_at`.
    type Restarts: Payload<Item = bool>;
    const GIVEN: u32;
    const SCRATCH_BYTES: Option<usize>;

    fn settings(self) -> SettingsOf<Self>;
}

pub type SettingsOf<C> =
    Settings<<C as Options>::Group, <C as Options>::Start, <C as Options>::Comparison, <C as Options>::Restarts>;

/// The options that have values.
pub struct Settings<G, S, F, H> {
    pub valid: Option<usize>,
    pub scratch: Option<Shared>,
    pub key_bits: Option<Range<u32>>,
    pub start: S,
    pub comparison: F,
    pub restarts: H,
    pub group: PhantomData<G>,
}

impl<G: Shape, S, F, H> Settings<G, S, F, H> {
    /// The items of the group's sequence that count.
    #[inline(always)]
    pub fn tile<P: Payload>(&self) -> Limit {
        Limit::of_tile(G::own_size() * P::LEN as u32, self.valid)
    }

    #[inline(always)]
    pub(crate) fn starting<New>(self, start: New) -> Settings<G, New, F, H> {
        self.map(|_, comparison, restarts| (start, comparison, restarts))
    }

    #[inline(always)]
    pub(crate) fn comparing<New>(self, comparison: New) -> Settings<G, S, New, H> {
        self.map(|start, _, restarts| (start, comparison, restarts))
    }

    #[inline(always)]
    pub(crate) fn map<A, B, C>(self, f: impl FnOnce(S, F, H) -> (A, B, C)) -> Settings<G, A, B, C> {
        let Self { valid, scratch, key_bits, start, comparison, restarts, group } = self;
        let (start, comparison, restarts) = f(start, comparison, restarts);
        Settings { valid, scratch, key_bits, start, comparison, restarts, group }
    }
}

/// What is folded in first. A fill or an edge takes its place in the calls that have one.
#[diagnostic::on_unimplemented(message = "cohort: init, prefix, fill or edge is not of the items' type, `{T}`")]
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
    type Comparison = Natural;
    type Restarts = bool;
    const GIVEN: u32 = 0;
    const SCRATCH_BYTES: Option<usize> = None;

    #[inline(always)]
    fn settings(self) -> SettingsOf<G> {
        let (start, comparison) = (NoStart, Natural);
        Settings { valid: None, scratch: None, key_bits: None, start, comparison, restarts: false, group: PhantomData }
    }
}
