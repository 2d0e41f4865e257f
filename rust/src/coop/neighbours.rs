//! The item before or after each item: shift, adjacent_difference and the flags.

use crate::group::Shape;
use crate::group::call::{Options, SettingsOf, Start};
use crate::group::lanes::Lanes;
use crate::group::tile::tile_bytes;
use crate::items::{build, expect_blocked, items_of};
use crate::limit::Limit;
use crate::options::{BY, EDGE, REVERSE, USING, VALID, accept, has};
use crate::order::{Difference, Equality};
use crate::scratch::{self, Need};
use crate::target::Shared;
use crate::{Payload, Value};
use core::marker::PhantomData;

pub struct Ends<G, T>(PhantomData<(G, T)>);

impl<G: Shape, T> Need for Ends<G, T> {
    const BYTES: usize = if G::FITS_IN_WARP { 0 } else { tile_bytes::<G, T>() };
}

/// The value of the rank before the caller's, or after it. A placeholder where there is none.
#[inline(always)]
fn pass_along<C: Options, T: Value>(mut value: T, from_above: bool, given: Option<Shared>) -> T {
    let (rank, size) = (C::Group::own_rank(), C::Group::own_size());
    if const { C::Group::FITS_IN_WARP } {
        Lanes::of::<C::Group>().fetch(value, from_above, 1, Limit::all(size), |incoming| value = incoming);
    } else {
        let posts = scratch::acquire::<C, Ends<C::Group, T>>(given);
        let sender = if from_above { (rank + 1).min(size - 1) } else { rank.saturating_sub(1) };
        // SAFETY: each thread writes its own post, and all are written before the barrier.
        unsafe {
            posts.item::<T>(rank).set(value);
            C::Group::barrier();
            value = posts.item::<T>(sender).get();
        }
        C::Group::barrier();
    }
    value
}

struct Surroundings<P: Payload> {
    x: P,
    successors: bool,
    incoming: P::Item,
    edge: Option<P::Item>,
    own: Limit,
    is_first_rank: bool,
}

impl<P: Payload> Surroundings<P> {
    #[inline(always)]
    fn new<C: Options>(settings: &SettingsOf<C>, x: P, successors: bool, edge: Option<P::Item>) -> Self {
        const { expect_blocked::<P>() };
        let outgoing = items_of(&x)[if successors { 0 } else { P::LEN - 1 }];
        let incoming = pass_along::<C, _>(outgoing, successors, settings.scratch);
        let rank = C::Group::own_rank();
        let own = settings.tile::<P>().seen_from(rank * P::LEN as u32);
        Self { x, successors, incoming, edge, own, is_first_rank: rank == 0 }
    }

    /// Items past the valid count have no neighbour, nor has the one at the end without an edge.
    #[inline(always)]
    fn neighbour(&self, i: usize) -> Option<P::Item> {
        let (is_outer, next) = if self.successors { (i == P::LEN - 1, i + 1) } else { (i == 0, i.wrapping_sub(1)) };
        let at_end = if self.successors {
            (is_outer || !self.own.whole) && next as i32 == self.own.count
        } else {
            is_outer && self.is_first_rank
        };
        let inside = if is_outer { self.incoming } else { self.item(next) };
        if at_end { self.edge } else { Some(inside) }.filter(|_| self.own.has(i as u32))
    }

    #[inline(always)]
    fn item(&self, i: usize) -> P::Item {
        items_of(&self.x)[i]
    }
}

#[inline(always)]
pub fn shift<C: Options, P: Payload>(call: C, x: P, edge: P::Item) -> P {
    const { accept::<C>(VALID | REVERSE) };
    let around = Surroundings::new::<C>(&call.settings(), x, has::<C>(REVERSE), Some(edge));
    build(|i| around.neighbour(i).unwrap_or(around.item(i)))
}

#[inline(always)]
pub fn adjacent_difference<C, P>(call: C, x: P) -> P
where
    C: Options<Start: Start<P::Item>, Comparison: Difference<P::Item>>,
    P: Payload,
{
    const { accept::<C>(VALID | REVERSE | EDGE | USING) };
    let mut settings = call.settings();
    let around = Surroundings::new::<C>(&settings, x, has::<C>(REVERSE), settings.start.init());
    build(|i| around.neighbour(i).map_or(around.item(i), |other| settings.comparison.difference(around.item(i), other)))
}

#[inline(always)]
pub fn flags<C, P>(call: C, x: P, tails: bool) -> P::FlagsOf
where
    C: Options<Start: Start<P::Item>, Comparison: Equality<P::Item>>,
    P: Payload,
{
    const { accept::<C>(VALID | EDGE | USING | BY) };
    let mut settings = call.settings();
    let around = Surroundings::new::<C>(&settings, x, tails, settings.start.init());
    build(|i| match around.neighbour(i) {
        Some(next) if tails => !settings.comparison.equal(around.item(i), next),
        Some(previous) => !settings.comparison.equal(previous, around.item(i)),
        None => around.own.has(i as u32),
    })
}
