//! Reduce, to every thread or to rank 0.

use super::fold::{append, fold};
use super::levels::{self, Top};
use crate::group::Shape;
use crate::group::call::{Options, Start};
use crate::group::lanes::Lanes;
use crate::group::level::{Level, Notice};
use crate::items::{items_of, position, ranks_with_items, spacing};
use crate::limit::Limit;
use crate::op::Apply;
use crate::options::{INIT, VALID, accept};
use crate::target::{self, WARP_SIZE};
use crate::{Payload, Value};

/// Without `to_all`, ranks other than 0 get a placeholder.
#[inline(always)]
pub fn reduce<C, P, O>(call: C, x: P, mut op: O, to_all: bool) -> P::Item
where
    C: Options<Start: Start<P::Item>>,
    P: Payload,
    O: Apply<P::Item>,
{
    const {
        accept::<C>(VALID | INIT);
        assert!(
            !P::BY_WARPS || O::COMMUTES || C::Group::FITS_IN_WARP,
            "cohort: a block reduces warp-striped items only with a built-in operator"
        );
    }
    let settings = call.settings();
    let (tile, init) = (settings.tile::<P>(), settings.start.init());
    let top = levels::enter::<C, P::Item, O, true>(settings.scratch);
    if tile.is_empty() {
        return init.or(O::IDENTITY).unwrap_or(items_of(&x)[0]);
    }
    let mut total = reduce_items(&top, x, &mut op, tile, to_all);
    if to_all || C::Group::own_rank() == 0 {
        total = append(&mut op, init, total);
    }
    levels::leave::<C>();
    total
}

#[inline(always)]
pub fn reduce_to_root<C, P>(call: C, x: P, op: impl Apply<P::Item>) -> Option<P::Item>
where
    C: Options<Start: Start<P::Item>>,
    P: Payload,
{
    let total = reduce(call, x, op, false);
    (C::Group::own_rank() == 0).then_some(total)
}

#[inline(always)]
fn reduce_items<G: Shape, P: Payload, O: Apply<P::Item>>(
    top: &Top<G, P::Item>,
    x: P,
    op: &mut O,
    tile: Limit,
    to_all: bool,
) -> P::Item {
    let (x, n, rank, size) = (items_of(&x), P::LEN as u32, G::own_rank(), G::own_size());
    if const { !P::STRIPED } {
        let own = fold(x, op, tile.seen_from(rank * n), false);
        reduce_ranks(top, own, op, tile.runs_of(n), to_all)
    } else if const { O::COMMUTES } {
        let (first, apart) = (position::<P>(rank, size, 0), spacing::<P>(rank, size));
        let mut own = x[0];
        for i in 1..n {
            if tile.seen_from(first).has(i * apart) {
                own = op.apply(own, x[i as usize]);
            }
        }
        reduce_ranks(top, own, op, ranks_with_items::<P>(tile, size), to_all)
    } else {
        // A thread's items are not neighbours in the sequence, so order takes one reduction for each stripe.
        let mut total = x[0];
        for i in 0..n {
            if tile.has(i * size) {
                let stripe = reduce_ranks(top, x[i as usize], op, tile.window(i * size, size, true), to_all);
                total = if i > 0 && (to_all || rank == 0) { op.apply(total, stripe) } else { stripe };
            }
        }
        total
    }
}

/// The total of one value from each of the first `ranks` ranks.
#[inline(always)]
pub fn reduce_ranks<G: Shape, T: Value>(
    top: &Top<G, T>,
    value: T,
    op: &mut impl Apply<T>,
    ranks: Limit,
    to_all: bool,
) -> T {
    match top {
        Top::Lanes(lanes) if const { G::FITS_IN_WARP } => reduce_lanes(*lanes, value, op, ranks, to_all),
        Top::Block(level) if const { !G::FITS_IN_WARP } => reduce_block(level, value, op, ranks, to_all),
        _ => unreachable!(),
    }
}

#[inline(always)]
pub fn reduce_lanes<T: Value, O: Apply<T>>(lanes: Lanes, mut value: T, op: &mut O, ranks: Limit, to_all: bool) -> T {
    if const { O::INSTRUCTION.is_some() }
        && let (Some(instruction), Some(identity), WARP_SIZE) = (O::INSTRUCTION, O::IDENTITY, lanes.width)
    {
        let word = (instruction.to_word)(if ranks.has(lanes.rank) { value } else { identity });
        (instruction.from_word)(target::reduce_lanes(lanes.mask, instruction.reduction, word))
    } else if const { O::SYMMETRIC } && lanes.regular && ranks.whole {
        for step in 0..lanes.steps() {
            value = op.apply(value, lanes.swap(value, 1 << step));
        }
        value
    } else {
        for step in 0..lanes.steps() {
            lanes.fetch(value, true, 1 << step, ranks, |later| value = op.apply(value, later));
        }
        if to_all { lanes.broadcast(value, 0) } else { value }
    }
}

#[inline(always)]
fn reduce_block<G: Shape, T: Value>(
    level: &Level<G, T>,
    mut value: T,
    op: &mut impl Apply<T>,
    ranks: Limit,
    to_all: bool,
) -> T {
    let member = level.member();
    level.post(member.rank == 0, reduce_lanes(member, value, op, level.in_member(ranks), false));
    G::barrier();
    if level.leads() {
        let leader = Lanes::leading::<G>();
        let mut row = level.read_row(leader, level.members(ranks), value);
        let (own, rows) = (row.own, row.rows);
        value = reduce_lanes(leader, fold(row.items(), op, own, false), op, rows, false);
        if to_all && leader.rank == 0 {
            level.announce(Notice::Total, value);
        }
    }
    G::barrier();
    if to_all { level.announced(Notice::Total) } else { value }
}
