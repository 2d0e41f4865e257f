//! A thread's numbers as a queue: the one that comes first, and of equal ones the earliest, is at its head.

use crate::Payload;
use crate::coop::fold::fold;
use crate::items::{items_of, items_of_mut};
use crate::limit::Limit;
use crate::number::Unsigned;

pub trait Queue {
    type Ordinal: Unsigned;

    /// That of an empty queue is all ones, which a real key's may equal.
    fn head(&self) -> Self::Ordinal;
    fn is_empty(&self) -> bool;
    /// Takes the head of a queue that is not empty, and gives its index among the thread's keys.
    fn pop(&mut self) -> u32;
}

#[inline(always)]
fn least<U: Unsigned>(ordinals: &[U]) -> U {
    fold(ordinals, &mut U::least(), Limit::all(ordinals.len() as u32), false)
}

/// Costs nothing to make, and looks at all keys in each pop. It takes up to 32.
pub struct Searched<P: Payload> {
    ordinals: P,
    head: P::Item,
    /// A bit for each key.
    waiting: u32,
}

impl<P: Payload<Item: Unsigned>> Searched<P> {
    /// The ordinals after the first `count` are all ones.
    #[inline(always)]
    pub fn new(ordinals: P, count: u32) -> Self {
        Self { ordinals, head: least(items_of(&ordinals)), waiting: ((1_u64 << count) - 1) as u32 }
    }
}

impl<P: Payload<Item: Unsigned>> Queue for Searched<P> {
    type Ordinal = P::Item;

    #[inline(always)]
    fn head(&self) -> P::Item {
        self.head
    }

    #[inline(always)]
    fn is_empty(&self) -> bool {
        self.waiting == 0
    }

    #[inline(always)]
    fn pop(&mut self) -> u32 {
        let ordinals = items_of_mut(&mut self.ordinals);
        let equal = (0..P::LEN).fold(0, |bits, i| bits | u32::from(ordinals[i] == self.head) << i) & self.waiting;
        let taken = equal & equal.wrapping_neg();
        for (i, ordinal) in ordinals.iter_mut().enumerate() {
            if taken >> i & 1 != 0 {
                *ordinal = Unsigned::ALL_ONES;
            }
        }
        self.waiting ^= taken;
        self.head = least(ordinals);
        31 - taken.leading_zeros()
    }
}

/// Compares all pairs of keys once. A pop then only looks up the next.
pub struct Ranked<U, F> {
    /// The index of each waiting key in four bits, from the head on.
    indices: u64,
    waiting: u32,
    head: U,
    ordinal_at: F,
}

pub const MOST_RANKED: usize = 16;

impl<U: Unsigned, F: Fn(u32) -> U> Ranked<U, F> {
    /// The ordinals after the first `count` are all ones.
    #[inline(always)]
    pub fn new(ordinals: &[U], count: u32, ordinal_at: F) -> Self {
        let mut indices = 0;
        for (i, own) in ordinals.iter().enumerate().skip(1) {
            let precedes = |(j, other): (usize, &U)| u32::from(if j < i { other <= own } else { other < own });
            indices |= (i as u64) << (4 * ordinals.iter().enumerate().map(precedes).sum::<u32>());
        }
        Self { indices, waiting: count, head: least(ordinals), ordinal_at }
    }
}

impl<U: Unsigned, F: Fn(u32) -> U> Queue for Ranked<U, F> {
    type Ordinal = U;

    #[inline(always)]
    fn head(&self) -> U {
        self.head
    }

    #[inline(always)]
    fn is_empty(&self) -> bool {
        self.waiting == 0
    }

    #[inline(always)]
    fn pop(&mut self) -> u32 {
        let taken = self.indices as u32 % 16;
        self.indices >>= 4;
        self.waiting -= 1;
        let next = (self.ordinal_at)(self.indices as u32 % 16);
        self.head = if self.waiting == 0 { U::ALL_ONES } else { next };
        taken
    }
}
