//! Sorts and top-k: which method each call takes, and how items and values follow their keys.
//!
//! A method puts a group's [`Keys`] in order. It starts with free memory, and ends with a barrier.

mod merge;
mod queues;
pub mod radix;
mod ranks;
mod select;
mod tournament;

use super::broadcast::is_agreed;
use super::gather::fetch_by_words;
use crate::Payload;
use crate::group::Shape;
use crate::group::call::{Options, SettingsOf};
use crate::group::tile::tile_bytes;
use crate::items::{Beside, build, expect_alike, expect_blocked, items_of};
use crate::limit::Limit;
use crate::number::{Counter, Digits, Number};
use crate::options::{ASCENDING, BY, DESCENDING, KEY_BITS, SMALL, USING, VALID, accept, has};
use crate::order::{Directed, Natural, Ranking};
use crate::scratch::{self, Need, largest};
use crate::target::Shared;
use core::marker::PhantomData;
use radix::Radix;

/// What a method moves. Only each key's origin goes with it, and all else is fetched once, at the end.
pub struct Keys<P: Payload> {
    pub keys: P,
    origins: Beside<P, u16>,
    /// Whether the origins move. It is a constant once a call is inlined.
    tracks: bool,
}

impl<P: Payload> Keys<P> {
    #[inline(always)]
    pub fn new<G: Shape>(keys: P, tracks: bool) -> Self {
        Self { keys, origins: own_positions::<G, P, u16>(), tracks }
    }
}

#[inline(always)]
fn own_positions<G: Shape, P: Payload, U: Counter>() -> Beside<P, U> {
    build(|i| U::from_count(G::own_rank() * P::LEN as u32 + i as u32))
}

/// What decides a call's method and scratch, besides its group and keys.
#[derive(Clone, Copy)]
pub struct Job {
    pub has_digits: bool,
    pub tracks: bool,
    pub has_key_bits: bool,
    pub is_small: bool,
    pub is_top_k: bool,
}

impl Job {
    /// A warp has few rounds to merge, and no barriers between them.
    const fn by_digits<G: Shape>(self) -> bool {
        self.has_digits && (!G::FITS_IN_WARP || self.has_key_bits)
    }

    const fn radix<G: Shape, P: Payload>(self) -> Radix {
        Radix::for_sort::<G, P>(self.tracks, self.is_small)
    }

    const fn may_play<G: Shape, P: Payload>(self) -> bool {
        self.has_digits && tournament::takes::<G, P>()
    }

    pub const fn bytes<G: Shape, P: Payload>(self) -> usize {
        let general = match (self.by_digits::<G>(), self.is_top_k) {
            (true, false) => self.radix::<G, P>().bytes,
            (true, true) => select::bytes::<G, P>(self.tracks),
            (false, _) => merge::bytes::<G, P>(),
        };
        let small_k = if self.is_top_k && self.may_play::<G, P>() { tournament::bytes::<G, P>() } else { 0 };
        let fetched = if self.tracks { tile_bytes::<G, Beside<P, u32>>() } else { 0 };
        largest(&[general, small_k, fetched, size_of::<u32>()])
    }
}

struct Call<C, P, const WITH_VALUES: bool, const TOP_K: bool>(PhantomData<(C, P)>);

type KeyOf<C, P> = <<C as Options>::Comparison as Ranking<<P as Payload>::Item>>::Key;

impl<C, P, const WITH_VALUES: bool, const TOP_K: bool> Call<C, P, WITH_VALUES, TOP_K>
where
    C: Options<Comparison: Ranking<P::Item>>,
    P: Payload,
{
    const JOB: Job = {
        let shared = VALID | BY | USING | ASCENDING | DESCENDING;
        accept::<C>(if TOP_K { shared } else { shared | KEY_BITS | SMALL });
        expect_blocked::<P>();
        assert!(!(has::<C>(KEY_BITS) && has::<C>(USING)), "cohort: key_bits needs numbers as keys, and no comparator");
        let job = Job {
            has_digits: !has::<C>(USING),
            tracks: WITH_VALUES || has::<C>(BY),
            has_key_bits: has::<C>(KEY_BITS),
            is_small: has::<C>(SMALL),
            is_top_k: TOP_K,
        };
        assert!(
            (C::Group::MAX_SIZE as usize * P::LEN) < 1 << 16 || !(job.has_digits || job.tracks),
            "cohort: a sort takes fewer than 65,536 items in a group"
        );
        job
    };
}

impl<C, P, const WITH_VALUES: bool, const TOP_K: bool> Need for Call<C, P, WITH_VALUES, TOP_K>
where
    C: Options<Comparison: Ranking<P::Item>>,
    P: Payload,
{
    const BYTES: usize = if Self::JOB.has_digits {
        Self::JOB.bytes::<C::Group, Beside<P, KeyOf<C, P>>>()
    } else {
        Self::JOB.bytes::<C::Group, P>()
    };
}

/// Without `WITH_VALUES`, the values are a placeholder, and without `TOP_K` so is `k`.
#[inline(always)]
pub fn put_in_order<C, P, V, const WITH_VALUES: bool, const TOP_K: bool>(call: C, x: P, values: V, k: usize) -> (P, V)
where
    C: Options<Comparison: Ranking<P::Item>>,
    P: Payload,
    V: Payload,
{
    const { expect_alike::<P, V>() };
    let (job, descending) =
        (Call::<C, P, WITH_VALUES, TOP_K>::JOB, has::<C>(DESCENDING) || (TOP_K && !has::<C>(ASCENDING)));
    let settings: SettingsOf<C> = call.settings();
    let (tile, mut ranking) = (settings.tile::<P>(), settings.comparison);
    let memory = scratch::acquire::<C, Call<C, P, WITH_VALUES, TOP_K>>(settings.scratch);
    let bits = settings.key_bits.unwrap_or(0..KeyOf::<C, P>::KEY_BITS);
    if const { has::<C>(KEY_BITS) } {
        let is_inside = bits.start <= bits.end && bits.end <= KeyOf::<C, P>::KEY_BITS;
        assert!(is_inside, "cohort: key_bits is not a range of the key's bits");
        // SAFETY: the memory is free.
        let is_same = unsafe { is_agreed::<C::Group>(bits.start << 8 | bits.end, memory) };
        assert!(is_same, "cohort: the threads of a sort name different key_bits");
    }
    if const { TOP_K } {
        assert!(k <= tile.count as usize, "cohort: top_k is given a k above the number of valid items");
        // SAFETY: the memory is free.
        assert!(unsafe { is_agreed::<C::Group>(k as u32, memory) }, "cohort: the threads of top_k name different k");
    }

    // SAFETY: the memory has the job's size, the arguments are checked, and origins are positions in the tile.
    unsafe {
        let (x, from): (P, Beside<P, u32>) = if const { has::<C>(USING) } {
            let mut sorted = Keys::new::<C::Group>(x, job.tracks);
            merge::sort::<C::Group, _>(&mut sorted, &mut Directed { ranking, descending }, tile, memory);
            (sorted.keys, build(|i| items_of(&sorted.origins)[i].into()))
        } else {
            let own = tile.seen_from(C::Group::own_rank() * P::LEN as u32);
            let keys: Beside<P, KeyOf<C, P>> = build(|i| {
                if own.has(i as u32) || !has::<C>(BY) { ranking.key(items_of(&x)[i]) } else { Counter::from_count(0) }
            });
            let mut sorted = Keys::new::<C::Group>(keys, job.tracks);
            let order = &mut Directed { ranking: Natural, descending };
            if const { TOP_K } {
                choose::<C::Group, _>(&mut sorted, order, job, k as u32, tile, memory);
            } else if const { Call::<C, P, WITH_VALUES, TOP_K>::JOB.by_digits::<C::Group>() } {
                let radix = const { Call::<C, P, WITH_VALUES, TOP_K>::JOB.radix::<C::Group, Beside<P, KeyOf<C, P>>>() };
                radix.sort::<C::Group, _>(&mut sorted, order, bits, own, memory);
            } else {
                merge::sort::<C::Group, _>(&mut sorted, order, tile, memory);
            }
            let from: Beside<P, u32> = build(|i| items_of(&sorted.origins)[i].into());
            if const { has::<C>(BY) } {
                (fetch_by_words::<C::Group, P>(x, items_of(&from), memory), from)
            } else {
                (build(|i| C::Comparison::item(items_of(&sorted.keys)[i]).unwrap_or(items_of(&x)[i])), from)
            }
        };
        (x, if const { WITH_VALUES } { fetch_by_words::<C::Group, V>(values, items_of(&from), memory) } else { values })
    }
}

/// Puts the first `k` numbers in order.
///
/// # Safety
/// `memory` has the job's size and is free. `k` is the same in all threads, and at most the limit.
#[inline(always)]
unsafe fn choose<G: Shape, P: Payload<Item: Number>>(
    x: &mut Keys<P>,
    order: &mut Directed<Natural>,
    job: Job,
    k: u32,
    tile: Limit,
    memory: Shared,
) {
    if k == 0 {
        return;
    }
    let own = tile.seen_from(G::own_rank() * P::LEN as u32);
    // SAFETY: the caller's promise.
    unsafe {
        if job.may_play::<G, P>() && k <= tournament::most_rounds::<G>() {
            tournament::play::<G, P>(x, order, k, own, memory);
        } else if const { G::FITS_IN_WARP } {
            merge::sort::<G, P>(x, order, tile, memory);
        } else {
            select::take::<G, P>(x, order, k, own, memory);
        }
    }
}
