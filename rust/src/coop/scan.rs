//! Inclusive and exclusive scans.

use super::fold::{append, fold, join, scan_serially};
use super::levels;
use super::restarts::scan_segments;
use super::scan_ranks::{Request, scan_ranks};
use crate::Payload;
use crate::group::Shape;
use crate::group::call::{Options, Reply, Start};
use crate::items::{expect_alike, items_of_mut};
use crate::op::Apply;
use crate::options::{AGGREGATE, INIT, PREFIX, RESTART, REVERSE, Scanned, VALID, accept, has};

#[inline(always)]
pub fn scan<C, P, O, const EXCLUSIVE: bool>(call: C, mut values: P, mut op: O) -> Scanned<C, P>
where
    C: Options<Start: Start<P::Item>>,
    P: Payload,
    O: Apply<P::Item>,
{
    let request = const {
        accept::<C>(VALID | INIT | PREFIX | REVERSE | AGGREGATE | RESTART);
        assert!(!P::STRIPED, "cohort: a scan needs blocked items");
        let starts_itself = !EXCLUSIVE || O::IDENTITY.is_some() || has::<C>(INIT);
        if has::<C>(RESTART) {
            expect_alike::<P, C::Restarts>();
            assert!(
                starts_itself,
                "cohort: an exclusive scan that restarts needs init or an operator with an identity"
            );
        }
        assert!(
            starts_itself || has::<C>(PREFIX),
            "cohort: an exclusive scan needs init, prefix or an operator with an identity"
        );
        Request {
            reverse: has::<C>(REVERSE),
            before: EXCLUSIVE || P::LEN > 1 || has::<C>(RESTART),
            aggregate: has::<C>(AGGREGATE | PREFIX),
            prefix: has::<C>(PREFIX),
        }
    };
    let mut settings = call.settings();
    let tile = settings.tile::<P>();
    let (x, op, n) = (items_of_mut(&mut values), &mut op, P::LEN as u32);
    let mut aggregate = O::IDENTITY.unwrap_or(x[0]);
    if const { has::<C>(RESTART) } {
        if !tile.is_empty() {
            aggregate = scan_segments::<C, _, _, EXCLUSIVE>(settings, request, x, op, tile);
        }
        return C::Reply::of(values, aggregate);
    }

    let top = levels::enter::<C, P::Item, O, false>(settings.scratch);
    if !tile.is_empty() {
        let (own, ranks, start) = (tile.seen_from(C::Group::own_rank() * n), tile.runs_of(n), &mut settings.start);
        let scan = scan_ranks(&top, request, fold(x, op, own, request.reverse), op, ranks, start);
        let seed = if request.prefix { Some(scan.prefix) } else { start.init() };
        if request.before {
            let before = join(op, seed, scan.before);
            let before = if EXCLUSIVE { before.or(O::IDENTITY) } else { before };
            scan_serially(x, op, own, before, request.reverse, EXCLUSIVE);
        } else if own.has(0) {
            x[0] = append(op, seed, scan.through);
        }
        aggregate = scan.aggregate;
        levels::leave::<C>();
    }
    C::Reply::of(values, aggregate)
}
