//! Inclusive and exclusive scans.

use super::fold::{append, fold, join, scan_serially};
use super::levels::{self, Top};
use crate::group::Shape;
use crate::group::call::{NoStart, Options, Reply, Start};
use crate::group::lanes::Lanes;
use crate::group::level::{Level, Notice};
use crate::items::items_of_mut;
use crate::limit::Limit;
use crate::op::Apply;
use crate::options::{AGGREGATE, INIT, PREFIX, REVERSE, Scanned, has};
use crate::{Payload, Value};

/// Shuffles are never optimised away, so a caller says which results it wants. The others are placeholders.
#[derive(Clone, Copy)]
struct Request {
    reverse: bool,
    before: bool,
    aggregate: bool,
    prefix: bool,
}

impl Request {
    /// Whether `place` is among the first `count`, and is not the first of them to be scanned.
    #[inline(always)]
    fn follows_another(self, place: u32, count: Limit) -> bool {
        if self.reverse { (place as i32) < count.count - 1 } else { count.has(place) && place > 0 }
    }

    #[inline(always)]
    fn scanned_last(self, count: Limit) -> u32 {
        if self.reverse { 0 } else { (count.count - 1).max(0) as u32 }
    }
}

/// The scan of one value from each rank.
struct RankScan<T> {
    /// Missing at the first rank, and at ranks that hold no value.
    before: Option<T>,
    through: T,
    aggregate: T,
    /// What rank 0 got from the prefix function.
    prefix: T,
}

#[inline(always)]
pub fn scan<C, P, O, const EXCLUSIVE: bool>(call: C, mut values: P, mut op: O) -> Scanned<C, P>
where
    C: Options<Start: Start<P::Item>>,
    P: Payload,
    O: Apply<P::Item>,
{
    let request = const {
        assert!(!P::STRIPED, "cohort: a scan needs blocked items");
        assert!(
            !EXCLUSIVE || O::IDENTITY.is_some() || has::<C>(INIT | PREFIX),
            "cohort: an exclusive scan needs init, prefix or an operator with an identity"
        );
        Request {
            reverse: has::<C>(REVERSE),
            before: EXCLUSIVE || P::LEN > 1,
            aggregate: has::<C>(AGGREGATE | PREFIX),
            prefix: has::<C>(PREFIX),
        }
    };
    let mut settings = call.settings();
    let tile = settings.tile::<P>();
    let top = levels::enter::<C, P::Item, O, false>(settings.scratch);
    let (x, op, n) = (items_of_mut(&mut values), &mut op, P::LEN as u32);
    let mut aggregate = O::IDENTITY.unwrap_or(x[0]);

    if !tile.is_empty() {
        let (own, ranks, start) = (tile.seen_from(C::Group::own_rank() * n), tile.runs_of(n), &mut settings.start);
        let total = fold(x, op, own, request.reverse);
        let scan = match top {
            Top::Lanes(lanes) if const { C::Group::FITS_IN_WARP } => {
                scan_lanes(lanes, request, total, op, ranks, start)
            }
            Top::Block(level) if const { !C::Group::FITS_IN_WARP } => {
                scan_block(&level, request, total, op, ranks, start)
            }
            _ => unreachable!(),
        };
        let seed = if request.prefix { Some(scan.prefix) } else { start.init() };
        if request.before {
            let before = join(op, seed, scan.before);
            scan_serially(
                x,
                op,
                own,
                if EXCLUSIVE { before.or(O::IDENTITY) } else { before },
                request.reverse,
                EXCLUSIVE,
            );
        } else if own.has(0) {
            x[0] = append(op, seed, scan.through);
        }
        aggregate = scan.aggregate;
        levels::leave::<C>();
    }
    C::Reply::of(values, aggregate)
}

#[inline(always)]
fn scan_lanes<T: Value, O: Apply<T>>(
    lanes: Lanes,
    request: Request,
    value: T,
    op: &mut O,
    ranks: Limit,
    start: &mut impl Start<T>,
) -> RankScan<T> {
    let mut through = value;
    for step in 0..lanes.steps() {
        lanes.fetch(through, request.reverse, 1 << step, ranks, |earlier| through = op.apply(earlier, through));
    }
    let mut before = None;
    match O::UNDO {
        _ if !request.before || lanes.width == 1 => {}
        Some(undo) => before = request.follows_another(lanes.rank, ranks).then_some(undo(through, value)),
        None => lanes.fetch(through, request.reverse, 1, ranks, |earlier| before = Some(earlier)),
    }
    let aggregate = if request.aggregate { lanes.broadcast(through, request.scanned_last(ranks)) } else { value };
    let mut prefix = value;
    if request.prefix {
        if lanes.rank == 0 {
            prefix = start.prefix(aggregate);
        }
        prefix = lanes.broadcast(prefix, 0);
    }
    RankScan { before, through, aggregate, prefix }
}

#[inline(always)]
fn scan_block<G: Shape, T: Value>(
    level: &Level<G, T>,
    request: Request,
    value: T,
    op: &mut impl Apply<T>,
    ranks: Limit,
    start: &mut impl Start<T>,
) -> RankScan<T> {
    let over_rows = Request { before: true, prefix: false, ..request };
    let (member, members, own_ranks) = (level.member(), level.members(ranks), level.in_member(ranks));
    let inner = scan_lanes(member, Request { aggregate: false, ..over_rows }, value, op, own_ranks, &mut NoStart);
    level.post(member.rank == request.scanned_last(own_ranks), inner.through);

    G::barrier();
    if let Some(leader) = level.leader() {
        // Replies to each member with the total of those before it.
        let mut row = level.read_row(leader, members, value);
        let (own, rows) = (row.own, row.rows);
        let scan = scan_lanes(leader, over_rows, fold(row.items(), op, own, request.reverse), op, rows, &mut NoStart);
        scan_serially(row.items(), op, own, scan.before, request.reverse, true);
        level.write_replies(leader, &row);
        if request.aggregate && leader.rank == 0 {
            level.announce(Notice::Total, scan.aggregate);
            if request.prefix {
                level.announce(Notice::Prefix, start.prefix(scan.aggregate));
            }
        }
    }
    G::barrier();

    let has_reply = ranks.has(G::own_rank()) && request.follows_another(level.member_index(), members);
    let before = join(op, has_reply.then_some(level.collect()), inner.before);
    RankScan {
        before,
        through: if request.before { value } else { append(op, before, value) },
        aggregate: if request.aggregate { level.announced(Notice::Total) } else { value },
        prefix: if request.prefix { level.announced(Notice::Prefix) } else { value },
    }
}
