//! The first least or greatest item, and where it stands.

use super::levels::{self, Top};
use super::reduce::{reduce_lanes, reduce_ranks};
use crate::Payload;
use crate::group::Shape;
use crate::group::call::Options;
use crate::items::{items_of, position, ranks_with_items};
use crate::number::{Digits, Unsigned};
use crate::op::Minimum;
use crate::options::{BY, USING, VALID, accept};
use crate::order::Ranking;
use crate::target::{REDUCES_WARPS, WARP_SIZE};

#[derive(Clone, Copy)]
pub struct Indexed<T> {
    value: T,
    index: u32,
}

type Better<T> = fn(Indexed<T>, Indexed<T>) -> Indexed<T>;

#[inline(always)]
pub fn argmin<C, P, R, const GREATEST: bool>(call: C, x: P) -> Option<(P::Item, usize)>
where
    C: Options<Comparison = R>,
    P: Payload,
    R: Ranking<P::Item>,
{
    const { accept::<C>(VALID | USING | BY) };
    let settings = call.settings();
    let (x, rank, size) = (items_of(&x), C::Group::own_rank(), C::Group::own_size());
    let (tile, mut ranking) = (settings.tile::<P>(), settings.comparison);
    let top = levels::enter::<C, Indexed<P::Item>, Better<P::Item>, true>(settings.scratch);
    if tile.is_empty() {
        return None;
    }
    let mut beats = |a, b| if GREATEST { ranking.less(b, a, false) } else { ranking.less(a, b, true) };

    let mut best = Indexed { value: x[0], index: position::<P>(rank, size, 0) };
    for (i, &value) in x.iter().enumerate().skip(1) {
        let index = position::<P>(rank, size, i);
        if tile.has(index) && beats(value, best.value) {
            best = Indexed { value, index };
        }
    }

    let ranks = ranks_with_items::<P>(tile, size);
    if const { REDUCES_WARPS && C::Group::MAX_SIZE == WARP_SIZE && R::HAS_DIGITS && R::Key::KEY_BITS <= 32 }
        && let Top::Lanes(lanes) = top
    {
        // Two instructions find the winner, in place of ten shuffles.
        let holds = ranks.has(rank);
        let key = holds.then(|| ranking.key(best.value)).filter(|key| !key.is_unordered());
        let word = key.map_or(0, |key| if GREATEST { !key.ordinal() } else { key.ordinal() }.low_word());
        let wins = word == reduce_lanes(lanes, word, &mut Minimum, ranks, true);
        let first = reduce_lanes(lanes, if wins { best.index } else { u32::MAX }, &mut Minimum, ranks, true);
        let holder = if P::STRIPED { first % size } else { first / P::LEN as u32 };
        return Some((lanes.broadcast(best.value, holder), first as usize));
    }
    let mut better = |a: Indexed<P::Item>, b: Indexed<P::Item>| {
        let is_b = if !P::STRIPED || a.index < b.index { beats(b.value, a.value) } else { !beats(a.value, b.value) };
        if is_b { b } else { a }
    };
    let best = reduce_ranks(&top, best, &mut better, ranks, true);
    levels::leave::<C>();
    Some((best.value, best.index as usize))
}
