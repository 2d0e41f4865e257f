//! The scan of one value from each rank.

use super::fold::{append, fold, join, scan_serially};
use super::levels::Top;
use crate::Value;
use crate::group::Shape;
use crate::group::call::{NoStart, Start};
use crate::group::lanes::Lanes;
use crate::group::level::{Level, Notice};
use crate::limit::Limit;
use crate::op::Apply;

/// Shuffles are never optimised away, so a caller says which results it wants. The others are placeholders.
#[derive(Clone, Copy)]
pub struct Request {
    pub reverse: bool,
    pub before: bool,
    pub aggregate: bool,
    pub prefix: bool,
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

pub struct RankScan<T> {
    /// Missing at the first rank, and at ranks that hold no value.
    pub before: Option<T>,
    pub through: T,
    pub aggregate: T,
    /// What rank 0 got from the prefix function.
    pub prefix: T,
}

#[inline(always)]
pub fn scan_ranks<G: Shape, T: Value>(
    top: &Top<G, T>,
    request: Request,
    value: T,
    op: &mut impl Apply<T>,
    ranks: Limit,
    start: &mut impl Start<T>,
) -> RankScan<T> {
    match top {
        Top::Lanes(lanes) if const { G::FITS_IN_WARP } => scan_lanes(*lanes, request, value, op, ranks, start),
        Top::Block(level) if const { !G::FITS_IN_WARP } => scan_block(level, request, value, op, ranks, start),
        _ => unreachable!(),
    }
}

#[inline(always)]
pub fn scan_lanes<T: Value, O: Apply<T>>(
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
    if level.leads() {
        let leader = Lanes::leading::<G>();
        // Replies to each member with the total of those before it.
        let mut row = level.read_row(leader, members, value);
        let (own, rows) = (row.own, row.rows);
        let scan = scan_lanes(leader, over_rows, fold(row.items(), op, own, request.reverse), op, rows, &mut NoStart);
        scan_serially(row.items(), op, own, scan.before, request.reverse, true);
        level.write_replies(&row);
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
