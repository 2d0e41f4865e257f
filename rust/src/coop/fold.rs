//! Reduce and scan within one thread: the serial loop that every level ends in.

use crate::limit::Limit;
use crate::op::Apply;

#[inline(always)]
pub fn append<T>(op: &mut impl Apply<T>, earlier: Option<T>, later: T) -> T {
    match earlier {
        Some(earlier) => op.apply(earlier, later),
        None => later,
    }
}

#[inline(always)]
pub fn join<T>(op: &mut impl Apply<T>, earlier: Option<T>, later: Option<T>) -> Option<T> {
    match later {
        Some(later) => Some(append(op, earlier, later)),
        None => earlier,
    }
}

/// The total of the first `count` items, or a placeholder if there are none.
#[inline(always)]
pub fn fold<T: Copy>(x: &[T], op: &mut impl Apply<T>, count: Limit, reverse: bool) -> T {
    let last = x.len() - 1;
    let mut total = x[if reverse { last } else { 0 }];
    for step in 1..x.len() {
        let i = if reverse { last - step } else { step };
        if count.has(i as u32) {
            total = if reverse && !count.has(i as u32 + 1) { x[i] } else { op.apply(total, x[i]) };
        }
    }
    total
}

/// Scans the first `count` items in place, going on from `running`. An exclusive scan leaves an item with nothing
/// before it alone.
#[inline(always)]
pub fn scan_serially<T: Copy>(
    x: &mut [T],
    op: &mut impl Apply<T>,
    count: Limit,
    running: Option<T>,
    reverse: bool,
    exclusive: bool,
) {
    let (mut total, mut begun) = (running.unwrap_or(x[0]), running.is_some());
    for step in 0..x.len() {
        let i = if reverse { x.len() - 1 - step } else { step };
        if count.has(i as u32) {
            let under_way = begun || (!reverse && step > 0);
            let before = if under_way { total } else { x[i] };
            total = if under_way { op.apply(total, x[i]) } else { x[i] };
            x[i] = if exclusive { before } else { total };
            begun = true;
        }
    }
}
