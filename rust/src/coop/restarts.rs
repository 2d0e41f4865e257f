//! A scan that restarts at head flags, as a plain scan of flagged values.

use super::fold::{append, join};
use super::levels;
use super::scan_ranks::{Request, scan_ranks};
use crate::Value;
use crate::group::Shape;
use crate::group::call::{Options, SettingsOf, Start};
use crate::items::items_of;
use crate::limit::Limit;
use crate::op::Apply;
use crate::options::{RESTART, has};
use crate::scratch::{self, Need, Use};
use core::marker::PhantomData;

/// The total of a run of items from its last head on, and whether it has a head.
#[derive(Clone, Copy)]
pub struct Flagged<T> {
    value: T,
    has_head: u32,
}

struct OnFlagged<'a, S>(&'a mut S);

impl<T, S: Start<T>> Start<Flagged<T>> for OnFlagged<'_, S> {
    #[inline(always)]
    fn prefix(&mut self, aggregate: Flagged<T>) -> Flagged<T> {
        Flagged { value: self.0.prefix(aggregate.value), has_head: 0 }
    }
}

struct Posts<C, T>(PhantomData<(C, T)>);

impl<C: Options, T: Value> Need for Posts<C, T> {
    // The size is checked in every scan that mentions this code, even if it never runs it.
    const BYTES: usize = if has::<C>(RESTART) { levels::bytes::<C::Group, Flagged<T>>() } else { 0 };
    const USE: Use = levels::key::<C::Group, Flagged<T>>();
}

/// Scans a tile that is not empty in place, and returns the aggregate.
#[inline(always)]
pub fn scan_segments<C: Options<Start: Start<T>>, T: Value, O: Apply<T>, const EXCLUSIVE: bool>(
    mut settings: SettingsOf<C>,
    request: Request,
    x: &mut [T],
    op: &mut O,
    tile: Limit,
) -> T {
    let (heads, n) = (items_of(&settings.restarts), x.len());
    let own = tile.seen_from(C::Group::own_rank() * n as u32);
    let in_order = |step| if request.reverse { n - 1 - step } else { step };

    let mut total = Flagged { value: x[in_order(0)], has_head: 0 };
    for step in 0..n {
        let i = in_order(step);
        if own.has(i as u32) {
            let is_first = step == 0 || (request.reverse && !own.has(i as u32 + 1));
            total.value = if is_first || heads[i] { x[i] } else { op.apply(total.value, x[i]) };
            total.has_head |= u32::from(heads[i]);
        }
    }

    // SAFETY: automatic scratch is keyed by the level's plan, and `leave` ends the use of the caller's with a barrier.
    let top = unsafe { levels::within::<C::Group, _>(scratch::acquire::<C, Posts<C, T>>(settings.scratch)) };
    let mut restarting = |earlier: Flagged<T>, later: Flagged<T>| Flagged {
        value: if later.has_head != 0 { later.value } else { op.apply(earlier.value, later.value) },
        has_head: earlier.has_head | later.has_head,
    };
    let (ranks, init) = (tile.runs_of(n as u32), settings.start.init());
    let scan = scan_ranks(&top, request, total, &mut restarting, ranks, &mut OnFlagged(&mut settings.start));
    levels::leave::<C>();

    let follows_head = scan.before.is_some_and(|before| before.has_head != 0);
    let seed = if request.prefix && !follows_head { Some(scan.prefix.value) } else { init };
    let or_identity = |before: Option<T>| if EXCLUSIVE { before.or(O::IDENTITY) } else { before };
    let mut running = or_identity(join(op, seed, scan.before.map(|before| before.value)));
    for step in 0..n {
        let i = in_order(step);
        if own.has(i as u32) {
            let before = if heads[i] { or_identity(init) } else { running };
            let through = append(op, before, x[i]);
            x[i] = if EXCLUSIVE { before.unwrap_or(through) } else { through };
            running = Some(through);
        }
    }
    scan.aggregate.value
}
